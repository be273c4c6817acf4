"""The built-in topics, which topics.toml writes as a teacher would, and how they are dealt out to variants."""

from __future__ import annotations

import itertools
import tomllib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from functools import lru_cache
from importlib.resources import files

from exactbeta.classroom.problems.choosing import Pool
from exactbeta.classroom.problems.part_options import Options
from exactbeta.classroom.problems.problem import Problem
from exactbeta.classroom.problems.template import Draft
from exactbeta.classroom.problems.template_table import PROBLEM_KEYS, read_template
from exactbeta.classroom.problems.varying import Values, rank
from exactbeta.classroom.stored_tables import Keys
from exactbeta.errors import InputError
from exactbeta.model.names import written_part
from exactbeta.notation.printers import as_text

DIFFICULTIES = "easy", "medium", "hard"

_STRIDE = 37  # between problems of one topic on a sheet: more than a class has variants

_FILE = tomllib.loads(
    files("exactbeta.classroom.problems").joinpath("topics.toml").read_text("utf-8"), parse_float=Decimal
)
_SETTINGS: list[Values] = [setting | _FILE["phrases"] for setting in _FILE["setting"]]

TOPICS: tuple[str, ...] = tuple(_FILE["topic"])
"""Simplest first."""


@lru_cache(maxsize=128)
def _pool(topic: str, difficulty: str, seed: int) -> Pool:
    keys = Keys({"words": _FILE["words"]} | _FILE["topic"][topic][difficulty], PROBLEM_KEYS)
    return Pool(read_template(keys, Options(), topic, _SETTINGS[0]), seed, topic)


@dataclass(frozen=True)
class Generated:
    """A place on a sheet for a problem on a topic."""

    topic: str
    difficulty: str
    options: Options | None = field(default=None, compare=False)
    """Those of a teacher's file, in place of the topic's own."""

    def problem(self, sheet: Sequence[object], position: int, seed: int, variant: int) -> Problem:
        """`sheet` has every place, so that no two get the same problem, nor two topics the same data."""
        places = tuple(place for place in sheet if isinstance(place, Generated))
        before = sum(isinstance(place, Generated) for place in sheet[:position])
        index = _dealt(places, seed, variant)[-1][before]
        setting = _SETTINGS[(rank(seed, variant) + position) % len(_SETTINGS)]
        pool = _pool(self.topic, self.difficulty, seed)
        made = Draft(pool.template, setting | pool.different(index + 1)[index]).problem()
        if self.options is None:
            return made
        return replace(made, parts=tuple(replace(x, options=self.options.fitted(x.asked)) for x in made.parts))

    def stride(self, wanted: int, seed: int) -> int:
        """How far apart in the pool this many places start."""
        pool = _pool(self.topic, self.difficulty, seed)
        available = len(pool.different(wanted * _STRIDE)) if wanted > 1 else _STRIDE
        if available < wanted:
            raise InputError(
                f"only {available} different {self.difficulty} problems exist on the topic {self.topic}, and this "
                f"sheet needs {wanted}; ask for fewer, or add topics"
            )
        return available // wanted


@lru_cache(maxsize=4096)
def _data(place: Generated, seed: int, index: int) -> frozenset[object]:
    """The rates as they are given, and as distributions: two problems that share either look alike."""
    pool = _pool(place.topic, place.difficulty, seed)
    givens = Draft(pool.template, pool.different(index + 1)[index]).givens
    distributions = (" ".join(as_text(written_part(x)) for x in rate.parts) for rate in givens.named.values())
    return frozenset(tuple(sorted(texts)) for texts in (givens.rates.values(), distributions))


@lru_cache(maxsize=2 * _STRIDE)
def _dealt(places: tuple[Generated, ...], seed: int, variant: int) -> tuple[tuple[int, ...], ...]:
    """Each place's index in its pool, for the variants of a class up to this one.

    A place takes its pool in order. What would repeat another problem on the sheet waits for the next variant.
    """
    earlier = _dealt(places, seed, variant - 1) if (variant - 1) % _STRIDE else ()
    row: list[int] = []
    for k, place in enumerate(places):
        start = variant - 1 - len(earlier) + places[:k].count(place) * place.stride(places.count(place), seed)
        beside = list(zip(places, row))
        taken = {index for other, index in beside if other == place}
        seen = {x for other, index in beside if other != place for x in _data(other, seed, index)}
        row.append(_next(place, seed, start, [done[k] for done in earlier], taken, seen))
    return *earlier, tuple(row)


def _next(place: Generated, seed: int, start: int, had: list[int], taken: set[int], seen: set[object]) -> int:
    """The first from `start` that the place has not `had`, that is not `taken`, and whose data are not `seen`."""
    pool = _pool(place.topic, place.difficulty, seed)
    fallback: list[tuple[int, int, int]] = []
    for count in itertools.count(start):
        size = len(pool.different(count + 1))
        if count - start >= size:
            break
        if (index := count % size) not in taken:
            if index not in had and not (seen and seen & _data(place, seed, index)):
                return index
            fallback.append((had.count(index), count, index))
    return min(fallback)[-1]


def problems(count: int, seed: int, variant: int, topics: Sequence[str], difficulty: str) -> Iterator[Problem]:
    """Built-in problems, in as even a mix as the count allows.

    All the variants of a seed get the same mix, so that they are alike. Each difficulty has a mix of its own.
    """
    draw = (seed,) if difficulty == "medium" else (seed, difficulty)
    shuffled = sorted(topics, key=lambda topic: rank(*draw, topic))
    chosen = sorted((shuffled[i % len(shuffled)] for i in range(count)), key=TOPICS.index)
    sheet = [Generated(topic, difficulty) for topic in chosen]
    return (place.problem(sheet, position, seed, variant) for position, place in enumerate(sheet))
