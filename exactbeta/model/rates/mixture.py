"""A rate that is one of several distributions, each with a probability."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import Self

from exactbeta import limits
from exactbeta.core.numbers import rounding
from exactbeta.core.numbers.conversions import Number
from exactbeta.core.numbers.real import Real, exact_if_affordable
from exactbeta.document.blocks import Document, table, words
from exactbeta.document.display import Displayable
from exactbeta.errors import InputError, LimitError, UsageError, quoted
from exactbeta.model import questions as q
from exactbeta.model.marginals import Basis, MixedMarginal, Mixing, basis_of
from exactbeta.model.names import Names, written_part
from exactbeta.model.parts import Part, Point
from exactbeta.model.rates.beta import Beta, spelled
from exactbeta.model.rates.prior import Prior
from exactbeta.model.rates.rate import Rate, checked_name
from exactbeta.model.results import columns
from exactbeta.model.results.groups import Weights
from exactbeta.model.results.result import Result, result
from exactbeta.model.updating import normalised
from exactbeta.notation import printers
from exactbeta.reading.values import inputs

_SPELLED_OUT = 12  # components that a repr lists


def _weight(given: object) -> Real:
    weight = given.value if isinstance(given, Result) else Real.of(inputs.number(given, "a weight"))
    if rounding.sign(weight) < 0:
        raise InputError(f"a weight cannot be negative, but one is {quoted(given)}")
    return weight


def _weighted_parts(component: object) -> list[tuple[Real, Part]]:
    """A mixture within a mixture is spread out."""
    if not isinstance(component, Rate):
        return [(Real.of(1), Point(inputs.probability(component, "a point mass")))]
    if basis_of([component]) is not Basis.NUMBERS:
        raise InputError("a component must be a number, or a Beta or Mixture whose shapes are numbers")
    copied = component.afresh()
    return list(zip(copied.mixing.weights, copied.parts))


class Mixture(Rate, MixedMarginal, Displayable):
    """A rate that has each distribution with a given weight, as (weight, component). A number is a point mass.

    Weights are relative. It is called a prior until it is updated, unless a component is a posterior `Beta`.

    >>> from exactbeta import Mixture, Prior
    >>> coin = Mixture([(1/2, 1/2), (1/2, Prior(1, 1))])
    >>> coin.update(successes=2, trials=2).weights
    (3/7, 4/7)
    """

    _internal = "of"

    def __init__(self, components: Iterable[tuple[object, object]], name: str | None = None) -> None:
        listed = isinstance(components, Iterable) and not isinstance(components, Mapping | str)
        pairs = list(components) if listed else []
        if not pairs or not all(isinstance(pair, Sequence) and len(pair) == 2 for pair in pairs):
            raise UsageError("give a mixture as [(weight, component), ...], where a component is a Beta or a number")
        if len(pairs) > limits.COMPONENTS:
            raise LimitError(f"a mixture is limited to {limits.COMPONENTS:,} components; use a coarser grid")
        weighted = [(_weight(w) * share, part) for w, component in pairs for share, part in _weighted_parts(component)]
        if all(size == Real.of(0) for size, _ in weighted):
            raise InputError("every weight is 0; give at least one component a positive weight")
        super().__init__(tuple(part for _, part in weighted), Mixing(normalised([size for size, _ in weighted])))
        self.name = checked_name(name)
        self.is_prior = all(component.is_prior for _, component in pairs if isinstance(component, Rate))

    @classmethod
    def of(cls, parts: tuple[Part, ...], mixing: Mixing) -> Self:
        made = object.__new__(cls)
        MixedMarginal.__init__(made, parts, mixing)
        return made

    @property
    def weights(self) -> Weights:
        """Each component's probability, as a result."""
        values = exact_if_affordable(self.mixing.weights, None)
        return Weights(result(value, q.Weight((self,), i)) for i, value in enumerate(values))

    @property
    def components(self) -> tuple[Beta | Number, ...]:
        """Each component in order: a Beta, or the number at which a point mass lies."""
        kind = Prior if self.is_prior else Beta
        return tuple(part.p if isinstance(part, Point) else kind(*part.shapes) for part in self.parts)

    def document(self) -> Document:
        header = "Component", words(Names([self]).phrase("{posterior} weight")).capitalize()
        rows = zip(map(written_part, self.parts), columns.values(self.weights))
        return Document((), (table(header, list(rows), decimals=[1]),))

    def __repr__(self) -> str:
        if len(self.parts) > _SPELLED_OUT:
            return f"a Mixture of {len(self.parts):,} components; see its weights and components"
        weights = [
            printers.as_text(short) if (short := w.written(digits=9)) else words(w.shown(6, 0)) for w in self.weights
        ]
        components = [repr(x) if isinstance(x, Beta) else spelled(x) for x in self.components]
        name = self._name_argument()
        return printers.legible(f"Mixture([{', '.join(f'({w}, {x})' for w, x in zip(weights, components))}]{name})")
