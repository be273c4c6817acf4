"""What a student took an earlier part's answer to be: their own distributions and numbers."""

from __future__ import annotations

import contextlib
import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

from exactbeta.classroom.marking.cells.judging import judge
from exactbeta.classroom.marking.cells.naming import by_name, values_by_name
from exactbeta.classroom.marking.cells.scheme import StoredPart
from exactbeta.classroom.marking.report import Mark, Status
from exactbeta.classroom.problems import claims
from exactbeta.classroom.problems.answers import is_formula
from exactbeta.classroom.problems.givens import Wanted, in_symbols
from exactbeta.classroom.resembling import DISTRIBUTION
from exactbeta.core.numbers.real import Real
from exactbeta.errors import InputError
from exactbeta.mistakes.in_counts import prior_of
from exactbeta.model import questions as q
from exactbeta.model.rates.beta import Beta
from exactbeta.model.rates.mixture import Mixture
from exactbeta.model.rates.rate import Rate
from exactbeta.model.results.groups import Interval, PerArm, Weights
from exactbeta.model.results.result import Result, result
from exactbeta.notation.statements import split

_SHAPE = re.compile(r"\d+(?:\.\d+)?(?:/\d+)?")
_VALUE = re.compile(r"(?<![\w.])[-−]?(?:\d*[.,/]\d+(?:[eE]-?\d+)?(?: ?%)?|\d+ ?%)")
GUESSES = 0, 0.5, 1
"""The values that can be given without reading the sheet."""
_NEAR_SHAPES = 2  # in all: a slip in counting, or in adding the prior
_NEAR_VALUE = 0.15  # relative: a slip in one term of a sum
_LAST_VALUES = 4  # of an accepted answer, among which its rounded form is sought


@dataclass(frozen=True, eq=False)
class Earlier:
    """A part of the same problem that has been marked, and was not blank."""

    part: StoredPart
    cell: str
    """Without what it says of arms that were not asked about."""
    mark: Mark
    accepted: Wanted | None = None
    """The answer that the cell was found to give: the true one, or one that follows from a slip."""
    asides: Mapping[str, str] = field(default_factory=dict)
    """What the cell says of the other arms' posteriors."""
    repeats: str = ""
    """The slip that it showed to have been made with the other arms too."""

    @property
    def is_right(self) -> bool:
        return self.mark.status is Status.RIGHT

    @property
    def is_believable(self) -> bool:
        """Whether the answer could have come from this student's own numbers, by one slip at most."""
        asked = self.part.asked
        if self.mark.status is not Status.WRONG:
            return self.mark.marks is not None
        own = self.rates.get(self.decides[0]) if self.decides else None
        if isinstance(asked, Beta) and is_formula(asked):
            return isinstance(own, Beta) and self.is_posterior and _is_miscombined(own, asked)
        if isinstance(asked, Beta):
            stated = _beta(self.cell)
            if stated is None or stated.shapes == (1, 1) or (self.is_posterior and stated.shapes == prior_of(asked)):
                return False
            return bool(self.mark.mistakes) or _is_near_shapes(
                self.in_order.get(self.decides[0], stated) if self.decides else stated, asked
            )
        values = [x for k in range(len(self.truths)) for x in self.numbers(k)[-1:]]
        if values and all(result(x) in GUESSES for x in values):
            return False
        if self.mark.mistakes:
            return True
        if isinstance(own, Mixture) and isinstance(asked, Weights | Mixture):
            pairs = list(zip(own.weights, asked if isinstance(asked, Weights) else asked.weights))
        else:
            pairs = [(result(x), truth) for k, truth in enumerate(self.truths) for x in self.numbers(k)[-1:]]
        scale = max((abs(float(truth)) for _, truth in pairs), default=0)
        return bool(pairs) and all(abs(float(x) - float(truth)) <= _NEAR_VALUE * scale for x, truth in pairs)

    @cached_property
    def decides(self) -> list[str]:
        """The rates whose posterior, prior or weights the part asks for, or settles through a Bayes factor."""
        asked, named = self.part.asked, self.part.givens.named
        if not isinstance(asked, str) and is_formula(asked) and not isinstance(asked, Beta):
            return []
        if isinstance(asked, Result):
            return [name for name, x in named.items() if _favoured(asked, x) is not None]
        rate = asked.asked.rate if isinstance(asked, Weights) else asked
        if not isinstance(rate, Rate):
            return []
        updated = [name for name, x in named.items() if not rate.history and x.history and x.history.prior == rate]
        return [name for name, x in named.items() if x.is_twin(rate)][:1] or updated

    @property
    def is_posterior(self) -> bool:
        asked, named = self.part.asked, self.part.givens.named
        return isinstance(asked, Beta) and any(named[name].is_twin(asked) for name in self.decides)

    @cached_property
    def rates(self) -> dict[str, Rate]:
        """The rates of `decides`, as the student has them. There are none if the cell does not show them."""
        asked, named = self.part.asked, self.part.givens.named
        if self.mark.status is Status.REVIEW or not self.decides:
            return {}
        if isinstance(asked, Result):
            return self._reweighted(asked)
        if isinstance(asked, Weights | Mixture):
            return self._mixture(asked if isinstance(asked, Weights) else asked.weights)
        read = _beta_in_symbols if isinstance(asked, Beta) and is_formula(asked) else _beta
        if (own := self.accepted if isinstance(self.accepted, Beta) else read(self.cell)) is None:
            return {}
        own = Beta(own.a, own.b)
        if self.is_posterior:
            asides = self.asides if self.accepted is None else {}  # a slip that cost nothing here is not followed
            return {self.decides[0]: own} | {arm: x for arm, text in asides.items() if (x := _beta(text))}
        pasts = {name: past for name in self.decides if (past := named[name].history) and not self.is_right}
        return {name: own.update(successes=x.successes, failures=x.failures) for name, x in pasts.items()}

    @cached_property
    def in_order(self) -> dict[str, Rate]:
        """Another reading of a wrong posterior: a bare list of distributions, one for each arm in turn."""
        pieces, arms = split(self.cell, r"[;,\n]| and "), self.part.givens.named
        if self.accepted is None and self.rates and self.is_posterior and 1 < len(arms) == len(pieces):
            listed = [own for piece in pieces if DISTRIBUTION.fullmatch(piece.strip(" .")) and (own := _beta(piece))]
            return dict(zip(arms, listed)) if len(listed) == len(arms) else {}
        return {}

    def _reweighted(self, factor: Result) -> dict[str, Rate]:
        """The mixtures, with the student's Bayes factor in place of the true one."""
        own = [x for x in map(result, self.numbers(0)[-1:]) if x > 0]
        found: dict[str, Rate] = {}
        for name in self.decides if own else ():
            rate = self.part.givens.named[name]
            assert isinstance(rate, Mixture)
            weights = [w * own[0] / factor if k == _favoured(factor, rate) else w for k, w in enumerate(rate.weights)]
            found[name] = Mixture(zip(weights, rate.components))
        return found

    def _mixture(self, weights: Weights) -> dict[str, Rate]:
        rate = self.part.givens.named[self.decides[0]]
        if isinstance(rate, Mixture) and (found := values_by_name(names := by_name(weights), self.cell)):
            with contextlib.suppress(InputError):
                own = [claims.number(re.split("[=≈]", found[0][name])[-1]) for name in names]
                return {self.decides[0]: Mixture(zip(own, rate.components))}
        return {}

    @property
    def truths(self) -> list[Result]:
        """The numbers that the part asks for."""
        return _results(self.part.asked)

    def truths_for(self, rates: Mapping[str, Rate]) -> list[Result]:
        """The numbers that the part asks for, if these distributions stood in for the true ones."""
        if not (rates and self.truths and self.part.ask):
            return self.truths
        with contextlib.suppress(InputError):
            return _results(replace(self.part.givens, instead=rates).answer(self.part.ask))
        return []

    def numbers(self, k: int) -> list[Real]:
        """The values that may have been carried on for the kth of those; none, if the cell does not show it."""
        asked, text = self.part.asked, "" if isinstance(self.part.asked, Interval) else self.cell
        if isinstance(asked, PerArm):
            found = values_by_name(asked, text)
            text = found[0][list(asked)[k]] if found else ""
        if self.accepted is not None:
            exact = _results(self.accepted)[k]
            rounded = [x for x in _VALUE.findall(text)[-_LAST_VALUES:] if judge(exact, x).correct]
            return list(dict.fromkeys([exact.value, *_values(rounded)]))
        if self.mark.status is Status.REVIEW:
            return []
        # A fraction, and then the decimal that it was rounded to: either may have been carried on.
        last = re.sub(r"\n\s*(?=[=≈])", " ", text.strip().rstrip(".")).rpartition("\n")[2]
        alone = _VALUE.findall(text)
        return _values(re.split(r"[=≈]|\\approx", last)[-2:]) or _values(alone if len(alone) == 1 else [])


def _favoured(factor: Result, rate: Rate) -> int | None:
    """If the number is the Bayes factor between a mixture's two components: the one whose odds it multiplied."""
    prior = rate.history.prior if rate.history else None
    if not (isinstance(factor.question, q.TwoPriors) and isinstance(rate, Mixture) and isinstance(prior, Mixture)):
        return None
    before, after = prior.weights, rate.weights
    pairs = ((0, 1), (1, 0)) if len(before) == len(after) == 2 else ()
    return next((k for k, j in pairs if after[k] * before[j] == factor * before[k] * after[j]), None)


def _is_near_shapes(own: Rate, truth: Beta) -> bool:
    if not isinstance(own, Beta):
        return False
    return abs(float(own.a - truth.a)) + abs(float(own.b - truth.b)) <= _NEAR_SHAPES or _is_miscombined(own, truth)


def _is_miscombined(own: Beta, truth: Beta) -> bool:
    """Whether the shapes are exchanged, or are the student's own counts put together wrongly."""
    (a, b), (alpha, beta) = truth.shapes, prior_of(truth)
    s, f = a - alpha, b - beta
    return own.shapes in ((b, a), (a, b + s), (s + 1, f + 1), (s + beta, f + alpha))


def _results(asked: Wanted | str) -> list[Result]:
    return list(asked.results) if isinstance(asked, Result | PerArm | Interval) and not is_formula(asked) else []


def _values(texts: list[str]) -> list[Real]:
    values = []
    for text in texts:
        with contextlib.suppress(InputError):
            values.append(claims.number(re.sub(r"^(-?\d+),(?=\d+ ?%?$)", r"\1.", text.strip(" '$"))).value)
    return values


def _beta_in_symbols(cell: str) -> Beta | None:
    with contextlib.suppress(InputError):
        if isinstance(found := in_symbols(re.split(r"[~∼]", cell)[-1].strip(" .$\n")), Beta):
            return found
    return None


def _beta(cell: str) -> Beta | None:
    """The cell's last distribution, or the numbers that end its last two clauses. A later part must bear it out."""
    if written := DISTRIBUTION.findall(cell):
        clauses = shapes = re.split(";" if ";" in written[-1] else ",", written[-1])
    else:
        clauses = [clause for clause in re.split(r"[,;\n]|\band\b", cell) if _SHAPE.search(clause)][-2:]
        shapes = _SHAPE.findall(cell) if len(clauses) == 1 else [_SHAPE.findall(clause)[-1] for clause in clauses]
    if len(shapes) != 2:
        return None
    if re.match(r"\s*(?:b|β|\\?beta)\s*=", clauses[0]):
        shapes = shapes[::-1]
    try:
        a, b = (claims.number(x.rpartition("=")[2].replace("\\ ", "").replace(",", ".")) for x in shapes)
        return Beta(a, b)
    except InputError:
        return None
