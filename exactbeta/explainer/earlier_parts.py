"""The quantities that a problem's later parts take from its earlier ones, and the letters that stand for them."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from exactbeta.core.numbers.real import Real
from exactbeta.document.blocks import Phrase, listed, phrase, say
from exactbeta.explainer.already_explained import Fact, Noted, Piece, Quoted, if_all_known, if_known, once
from exactbeta.explainer.derivation import Step, step
from exactbeta.explainer.equations import Length, equation
from exactbeta.model import questions as q
from exactbeta.model.names import Names, written_part
from exactbeta.notation import numerals
from exactbeta.notation.tree import Chain, Sym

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


def defined(question: q.AnyArmQuestion, names: Names, arms: Iterable[int]) -> Piece:
    """What the question's label stands for."""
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
    each = [replace(question, arm=j) if isinstance(question, q.ArmQuestion) else question for j in values]
    lines = [equation(one.label(names), *length.links(value)) for one, value in zip(each, values.values())]
    for one in steps:
        yield replace(one, pieces=(if_all_known(facts, (), one.pieces),))
    named = defined(question, names, values) if isinstance(question, q.AnyArmQuestion) else None
    recalled = [named, *reminders(facts, lines)]
    yield step("recall", "", if_all_known(facts, recalled, map(Noted, facts)))


def reminders(facts: Sequence[Fact], values: Sequence[Chain]) -> list[Piece]:
    """Sentences that recall the values that are known, and where they were found."""
    return [if_known(fact, [Quoted(value)]) for fact, value in zip(facts, values)]
