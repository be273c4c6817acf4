"""What a question knows of a rate: it is one Beta variable, a mixture, or a set of draws."""

from __future__ import annotations

import copy
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from enum import Enum
from typing import TYPE_CHECKING, NoReturn, Self, TypeAlias

from exactbeta.completion import Completed
from exactbeta.core.numbers.real import Real
from exactbeta.errors import InputError
from exactbeta.model.parts import Part, Variable
from exactbeta.model.words import USUAL, Words
from exactbeta.reading.values.inputs import Shape, is_symbolic

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

Floats: TypeAlias = "NDArray[np.float64]"


@dataclass(frozen=True)
class History:
    prior: Marginal
    successes: Shape
    failures: Shape


@dataclass(frozen=True, eq=False)
class Mixing:
    """The weights of a mixture's cases. Rates that share this object are in the same case together."""

    weights: tuple[Real, ...]


CERTAIN = Mixing((Real.of(1),))


class Marginal(Completed):
    """One rate's part in a joint distribution. The arms of one trial share a `source`."""

    _internal = "afresh among_others as_arm has_formula history in_trial is_prior is_twin learnt letter mixing "
    _internal += "parts same_as source variable variables with_parts words"

    source: object
    parts: tuple[Part, ...]
    """What the rate is in each case of its mixing."""
    mixing = CERTAIN
    name: str | None = None
    letter = "θ"
    """The symbol of this rate where it is the only one and has no name."""
    history: History | None = None
    is_prior = False
    in_trial = False
    among_others = False
    """Whether it is one of several rates in a formula, so that its density and CDF need a subscript."""
    has_formula = True
    words: Words = USUAL

    def with_parts(self, parts: tuple[Part, ...], mixing: Mixing) -> Self:
        """A copy with another distribution of the same kind."""
        changed = copy.copy(self)
        changed.parts, changed.mixing = parts, mixing
        return changed

    @property
    def variables(self) -> tuple[Variable, ...]:
        return tuple(part for part in self.parts if isinstance(part, Variable))

    def same_as(self, other: Marginal) -> bool:
        """Whether these are one rate, rather than two arms that may tie."""
        if self.source is other.source:
            return self.name == other.name
        return any(variable in other.variables for variable in self.variables)

    def is_twin(self, other: Marginal) -> bool:
        """Whether these are equal in every case."""
        return self.mixing is other.mixing and self.parts == other.parts

    def worded(self, words: object) -> Self:
        """The same rate, spoken of in a problem's own nouns; `words` is as for `explain`.

        >>> from exactbeta import Beta
        >>> Beta(5, 3).worded({"unit": "batch", "success": "clears"}).predictive().statement
        'The predictive probability that the next batch clears is 5/8 = 0.625.'
        """
        same = copy.copy(self)
        same.words = Words.of(words, self.words)
        return same

    def learnt(self, history: History | None) -> Self:
        """This rate, now that it is a posterior."""
        self.history, self.is_prior = history, False
        return self

    def afresh(self) -> Self:
        """An independent rate with the same distribution."""
        new: dict[Part, Part] = {v: Variable(v.a, v.b) for v in self.variables}
        mixing = CERTAIN if self.mixing is CERTAIN else Mixing(self.mixing.weights)
        copied = self.with_parts(tuple(new.get(part, part) for part in self.parts), mixing)
        copied.source = object()
        return copied

    def as_arm(self, name: str, source: object, words: Words) -> Self:
        arm = copy.copy(self)
        arm.name, arm.source, arm.words, arm.in_trial = name, source, words, True
        return arm


class BetaMarginal(Marginal):
    def __init__(self, variable: Variable) -> None:
        self.source = self.variable = variable

    @property
    def shapes(self) -> tuple[Shape, Shape]:
        """The pair (a, b)."""
        return self.variable.shapes

    @property
    def parts(self) -> tuple[Part, ...]:
        return (self.variable,)

    @parts.setter
    def parts(self, parts: tuple[Part, ...]) -> None:
        (variable,) = parts
        assert isinstance(variable, Variable)
        self.variable = variable

    @property
    def variables(self) -> tuple[Variable, ...]:
        return (self.variable,)


class MixedMarginal(Marginal):
    def __init__(self, parts: tuple[Part, ...], mixing: Mixing) -> None:
        self.parts, self.mixing, self.source = parts, mixing, mixing


class DrawnMarginal(Marginal):
    has_formula = False

    def __init__(self, draws: Floats) -> None:
        self.draws, self.source = draws, object()

    @property
    def parts(self) -> NoReturn:  # type: ignore[override]
        raise InputError("this needs a formula for the distribution, and only draws are known; use Beta rates")

    mixing = parts

    @property
    def variables(self) -> tuple[Variable, ...]:
        return ()


def shapes_of(rate: Marginal) -> tuple[Shape, Shape]:
    if not isinstance(rate, BetaMarginal):
        raise InputError("this needs a rate that is one Beta distribution, not a mixture or draws")
    return rate.shapes


def law_of(rate: Marginal) -> Hashable:
    """What two rates with one distribution have in common."""
    return rate.mixing.weights, tuple(part.shapes if isinstance(part, Variable) else part for part in rate.parts)


class Basis(Enum):
    """What some rates are known by, which decides what kind of result they give."""

    NUMBERS = "numbers"
    SYMBOLS = "symbols"
    DRAWS = "draws"


def basis_of(rates: Sequence[Marginal]) -> Basis:
    if any(isinstance(rate, DrawnMarginal) for rate in rates):
        return Basis.DRAWS
    if any(is_symbolic(v.a) or is_symbolic(v.b) for rate in rates for v in rate.variables):
        return Basis.SYMBOLS
    return Basis.NUMBERS
