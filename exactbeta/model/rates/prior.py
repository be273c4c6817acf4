"""Priors, given by their shapes or fitted to what is believed."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal, Self

from exactbeta.core.numbers import rounding
from exactbeta.core.numbers.conversions import Number, plain
from exactbeta.errors import InputError, quoted
from exactbeta.model.marginals import History
from exactbeta.model.rates.beta import Beta, spelled
from exactbeta.notation import printers
from exactbeta.reading.values import inputs

_MOST_DIGITS = 30  # far more than any belief has


@dataclass(frozen=True)
class CentreFit:
    """A prior's mean or mode, and its size a + b, which came from `sd` or `variance` if one is given."""

    centre: Literal["mean", "mode"]
    value: Number
    size: Number
    sd: Number | None = None
    variance: Number | None = None


@dataclass(frozen=True)
class QuantileFit:
    points: tuple[tuple[Number, Number], ...]
    """Each probability with its quantile."""
    digits: int
    mode: Number | None = None
    """Where only one quantile was given."""


def _inside(value: object, name: str) -> Number:
    if not 0 < (read := inputs.number(value, name)) < 1:
        raise InputError(f"{name} must lie strictly between 0 and 1, but it is {quoted(value)}")
    return read


def _above(value: object, name: str, least: int, why: str = "") -> Number:
    if (read := inputs.number(value, name)) <= least:
        raise InputError(f"{name} must be above {least}{why}, but it is {quoted(value)}")
    return read


class Prior(Beta):
    """A Beta that every sentence and plot calls a prior. Updating it gives a posterior.

    >>> from exactbeta import Prior
    >>> Prior(2, 3).update(successes=7, trials=10)
    Beta(9, 6)
    >>> Prior(2, 3).mean().statement
    'The prior mean of θ is 2/5 = 0.4.'
    """

    _internal = "fit"

    is_prior = True
    fit: CentreFit | QuantileFit | None = None

    def learnt(self, history: History | None) -> Beta:  # type: ignore[override]
        posterior = object.__new__(Beta)
        vars(posterior).update({name: value for name, value in vars(self).items() if name != "fit"})
        return posterior.learnt(history)

    @classmethod
    def _fitted(cls, a: Number, b: Number, fit: CentreFit | QuantileFit, name: str | None) -> Self:
        prior = cls(a, b, name)
        prior.fit = fit
        return prior

    @classmethod
    def from_mean(
        cls, mean: object, *, sd: object = None, variance: object = None, size: object = None, name: str | None = None
    ) -> Self:
        """The prior with this mean, and this standard deviation, this variance or this `size`, which is a + b.

        >>> Prior.from_mean(0.3, sd=0.1), Prior.from_mean(0.3, variance=0.01), Prior.from_mean(0.3, size=20)
        (Prior(6, 14), Prior(6, 14), Prior(6, 14))
        """
        m = _inside(mean, "the mean")
        if sum(x is not None for x in (sd, variance, size)) != 1:
            raise InputError("give either sd=, variance= or size= beside the mean")
        spread = None if sd is None else _above(sd, "sd", 0)
        square = None if variance is None else _above(variance, "variance", 0)
        if spread is not None and spread**2 >= m * (1 - m):
            raise InputError(
                f"no Beta with mean {quoted(mean)} has sd {quoted(sd)}; "
                f"it must be below √(mean × (1 − mean)) ≈ {float(m * (1 - m)) ** 0.5:.4g}"
            )
        if square is not None and square >= m * (1 - m):
            raise InputError(
                f"no Beta with mean {quoted(mean)} has variance {quoted(variance)}; "
                f"it must be below mean × (1 − mean) ≈ {float(m * (1 - m)):.4g}"
            )
        wanted = square if spread is None else spread**2
        n = _above(size, "size", 0) if wanted is None else plain(Fraction(m * (1 - m), wanted) - 1)
        return cls._fitted(m * n, (1 - m) * n, CentreFit("mean", m, n, spread, square), name)

    @classmethod
    def from_mode(
        cls,
        mode: object,
        *,
        size: object = None,
        quantile: Mapping[object, object] | None = None,
        digits: int = 4,
        name: str | None = None,
    ) -> Self:
        """The prior whose density peaks at `mode`, with a + b = `size`; or with one `quantile`, as {probability: rate}.

        Shapes that are fitted to a quantile have `digits` significant digits.

        >>> Prior.from_mode(0.25, size=10), Prior.from_mode(0.9, quantile={0.05: 0.7})
        (Prior(3, 7), Prior(15.03, 2.559))
        """
        m = inputs.probability(mode, "the mode")
        if (size is None) == (quantile is None):
            raise InputError("give either size= or quantile= beside the mode")
        if quantile is None:
            n = _above(size, "size", 2, " for the density to have a peak")
            return cls._fitted(m * (n - 2) + 1, (1 - m) * (n - 2) + 1, CentreFit("mode", m, n), name)
        from exactbeta.core.search.mode_fitting import from_mode

        if not isinstance(quantile, Mapping) or len(quantile) != 1:
            raise InputError("give exactly one quantile beside the mode, as {probability: rate}, such as {0.05: 0.7}")
        digits = inputs.integer(digits, "digits", 1, _MOST_DIGITS)
        (point,) = ((_inside(p, "a probability"), _inside(x, "a quantile")) for p, x in quantile.items())
        return cls._fitted(*from_mode(m, *point, digits), QuantileFit((point,), digits, m), name)

    @classmethod
    def from_quantiles(cls, quantiles: Mapping[object, object], digits: int = 4, name: str | None = None) -> Self:
        """The prior with two given quantiles, as {probability: rate}. Its shapes have `digits` significant digits.

        >>> Prior.from_quantiles({0.5: 0.3, 0.9: 0.5}, digits=3)
        Prior(3.26, 7.19)
        """
        from exactbeta.core.search.fitting import from_quantiles

        if not isinstance(quantiles, Mapping) or len(quantiles) != 2:
            raise InputError("give exactly two quantiles, as {probability: rate}, such as {0.5: 0.3, 0.9: 0.5}")
        digits = inputs.integer(digits, "digits", 1, _MOST_DIGITS)
        first, second = sorted((_inside(p, "a probability"), _inside(x, "a quantile")) for p, x in quantiles.items())
        a, b = (plain(Fraction(rounding.significant(shape, digits))) for shape in from_quantiles(first, second))
        return cls._fitted(a, b, QuantileFit((first, second), digits), name)

    def __repr__(self) -> str:
        shapes = spelled(self.a, self.b, simple=1 if isinstance(self.fit, QuantileFit) else 4)
        return printers.legible(f"Prior({shapes}{self._name_argument()})")
