"""The quantities that a problem's later parts take from its earlier ones, and the letters that stand for them."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import TypeVar

from exactbeta.core.numbers.real import Real
from exactbeta.document.blocks import Phrase, listed, phrase, say
from exactbeta.explainer.already_explained import Fact, Piece, Quoted, if_known, once
from exactbeta.explainer.derivation import Step, only_once
from exactbeta.explainer.equations import Length
from exactbeta.model import questions as q
from exactbeta.model.names import Names, written_part
from exactbeta.notation import numerals
from exactbeta.notation.tree import Chain, Sym

_Asked = TypeVar("_Asked", bound=q.Question)
_LISTED = 3  # symbols, beyond which a list of them is tedious


def joint(names: Names) -> Hashable:
    """Equal for rates that have the same names and the same joint distribution."""
    parts = {part: i for i, part in enumerate(dict.fromkeys(part for rate in names.rates for part in rate.parts))}
    mixings = [rate.mixing for rate in names.rates]
    weights = tuple(numerals.rounded(w, 15) for mixing in dict.fromkeys(mixings) for w in mixing.weights)
    rates = tuple((rate.name, mixings.index(rate.mixing), *map(parts.get, rate.parts)) for rate in names.rates)
    return rates, weights, tuple(map(written_part, parts))


def letter(names: Names, symbol: Sym, meaning: Phrase, for_each: bool) -> Piece:
    """A sentence that defines a letter, such as: write q_A for the probability that page A is best."""
    others = [names.of(symbol.name, j) for j in range(len(names.rates)) if names.tags[j] != symbol.sub]
    rest = listed(others) if len(others) <= _LISTED else phrase("the other values of {}", Sym(symbol.name))
    ending = phrase(" Define {} in the same way.", rest) if for_each else ()
    topic = Fact((symbol, tuple(rate.name for rate in names.rates)))
    return once(topic, say("Write {} for the {}.{}", symbol, meaning, ending))


def arm_of(question: q.Question) -> int:
    """The arm that the question is about; or 0, if it is not about an arm."""
    return question.arm if isinstance(question, q.ArmQuestion) else 0


def about(question: _Asked, arm: int) -> _Asked:
    """The same question about this arm, if it is about an arm at all."""
    return replace(question, arm=arm) if isinstance(question, q.ArmQuestion) else question


def defined(question: q.Question, names: Names, arms: Iterable[int]) -> Piece:
    """What the label stands for, if the question is about an arm."""
    if not isinstance(question, q.ArmQuestion):
        return None
    first, *others = arms
    one = replace(question, arm=first)
    label = one.label(names)
    return letter(names, label, one.subject(names), bool(others)) if isinstance(label, Sym) else None


def unless_found(
    question: q.AnyQuestion, names: Names, values: Mapping[int, Real], steps: Iterable[Step], length: Length
) -> Iterator[Step]:
    """The steps, or where each value was found if earlier parts have found them all."""
    options = [(key, x) for key, x in vars(question).items() if key not in ("rates", "arm")]
    known = type(question), *options, joint(names)
    facts = [Fact((known, j)) for j in values]
    lines = [length.equation(about(question, j).label(names), value) for j, value in values.items()]
    return only_once(facts, steps, [defined(question, names, values), *reminders(facts, lines)])


def reminders(facts: Sequence[Fact], values: Sequence[Chain]) -> list[Piece]:
    """Sentences that recall the values that are known, and where they were found."""
    return [if_known(fact, [Quoted(value)]) for fact, value in zip(facts, values)]
