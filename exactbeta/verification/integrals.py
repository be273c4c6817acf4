"""Each question as its defining integral."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import assert_never

from exactbeta.core.numbers.conversions import Number, Shapes
from exactbeta.model import questions as q
from exactbeta.model.cases import cases, independent
from exactbeta.model.marginals import Marginal
from exactbeta.model.parts import Part, Point, Variable
from exactbeta.verification.integrator import NO_INTEGRAL, Integrator, density
from exactbeta.verification.outcome import as_mpf
from exactbeta.verification.peaks import log_cdf
from exactbeta.verification.quadrature import Mpf, TooHard, mp, real

_BINOMIAL_TERMS = 2000  # that are added one by one for a point mass

_LONGEST_PATH = 30  # patients, each of whom needs a mesh of their own


def tie_share(question: q.Best | q.Allocation | q.Loss, parts: Sequence[Part], j: int) -> Number:
    """The tie rules, written again from their definitions."""
    tied = [i for i, part in enumerate(parts) if part == parts[j]]
    if isinstance(question, q.Allocation):
        return int(j == min(tied)) if question.ties == "first" else Fraction(1, len(tied))
    return int(tied == [j]) if isinstance(question, q.Best) and question.strict else 1


def _shapes(part: Part) -> Shapes:
    if isinstance(part, Point):
        raise TooHard("a point mass involves no integral")
    return part.shapes


def _averaged(rates: Sequence[Marginal], in_case: Callable[[tuple[Part, ...]], Mpf]) -> Mpf:
    return mp.fsum(as_mpf(weight) * in_case(parts) for weight, parts in cases(rates))


def _pair(parts: Sequence[Part]) -> tuple[Shapes, Shapes]:
    if parts[0] is parts[1]:
        raise TooHard(NO_INTEGRAL)
    return _shapes(parts[0]), _shapes(parts[1])


def density_of(rate: Marginal, x: Mpf) -> Mpf:
    return _averaged([rate], lambda parts: density(*_shapes(parts[0]), x))


def mass_at_end(rate: Marginal, distance: Mpf, at_zero: bool) -> Mpf:
    """The mass within a distance of 0, or of 1, that is too small to write out."""

    def in_case(parts: Sequence[Part]) -> Mpf:
        if isinstance(part := parts[0], Point):
            return mp.mpf(real(part.p if at_zero else 1 - part.p) < distance)
        return mp.exp(log_cdf(*part.shapes[:: 1 if at_zero else -1])(mp.log(distance), -distance))

    return _averaged([rate], in_case)


class Integrals(Integrator):
    def value(self, question: q.AnyQuestion) -> Mpf:
        match question:
            case q.Policy():
                return self._policy(question)
            case q.Mean():
                return _averaged([question.rate], lambda parts: self.power(parts[0], 1))
            case q.Allocation() if question.rule != "thompson":
                return self._fixed_share(question)
            case q.Best() | q.Allocation() | q.Loss():
                return _averaged(question.rates, lambda parts: self._contest(question, parts))
            case q.Compare() | q.Within() | q.Band() | q.Successes():
                return _averaged(question.rates, lambda parts: self._event(question, parts))
            case q.Expectation() | q.Variance() | q.Deviation():
                return self._moment(question)
            case q.Density():
                return self._density(question)
            case q.InSymbol():
                return self.value(question.at_sample())
            case q.Weight() | q.TwoPriors() | q.OddsGained() | q.SeparateRates():
                return self._evidence(question)
            case q.Assignments():
                if len(question.visits) > _LONGEST_PATH:
                    raise TooHard("the path is too long to integrate each of its allocations")
                return mp.fprod(self.value(question.allocation(t)) for t in range(len(question.visits)))
            case q.Characteristic():
                raise TooHard("this value is a sum over paths, and no integral")
            case q.Calculation() | q.Average() | q.Search():
                raise TooHard("this value has checks of its own")
            case q.Quantile() | q.DensestEnd() | q.Mode():
                raise TooHard("this value is a root, and no integral")
            case _:
                assert_never(question)

    def _policy(self, question: q.Policy) -> Mpf:
        rule, arms = question.allocation, range(len(question.rates))
        shares = [as_mpf(question.shares[j]) if rule is None else self.value(replace(rule, arm=j)) for j in arms]
        return mp.fdot(shares, [self.value(q.Mean(question.rates, j, True)) for j in arms])

    def _fixed_share(self, question: q.Allocation) -> Mpf:
        """An arm's allocation, from the definitions of the rules, with each mean a/(a + b) in 120 bits."""
        means = [
            mp.fsum(
                as_mpf(weight) * real(part.p if isinstance(part, Point) else Fraction(part.a, part.a + part.b))
                for weight, (part,) in cases([rate])
            )
            for rate in question.rates
        ]
        best = max(means) if question.highest else min(means)
        gaps = [abs(m - best) / best if m != best else 0 for m in means]
        if question.rule == "greedy" and any(0 < gap < 1e-14 for gap in gaps):
            raise TooHard("the means are too close to be ordered here")
        chosen = [j for j, gap in enumerate(gaps) if not gap or question.rule == "equal"]
        if question.rule == "greedy" and question.ties == "first":
            return mp.mpf(question.arm == min(chosen))
        return mp.mpf(question.arm in chosen) / len(chosen)

    def _contest(self, question: q.Best | q.Allocation | q.Loss, parts: Sequence[Part]) -> Mpf:
        if len(points := [part.p for part in parts if isinstance(part, Point)]) == len(parts):
            own = points[question.arm]
            gap = max(points) - own if question.highest else own - min(points)
            if isinstance(question, q.Loss):
                return real(gap)
            return mp.zero if gap else real(tie_share(question, parts, question.arm))
        distinct = list(dict.fromkeys(parts))
        arms = tuple((a, b) if question.highest else (b, a) for a, b in map(_shapes, distinct))
        value = self.of_arm(arms, distinct.index(parts[question.arm]), isinstance(question, q.Loss))
        return value * real(tie_share(question, parts, question.arm))

    def _event(self, event: q.Compare | q.Within | q.Band | q.Successes, parts: Sequence[Part]) -> Mpf:
        match event:
            case q.Compare():
                return self._compare(event, *parts)
            case q.Within(_, low, high, strict_low, strict_high):
                return self._within(
                    parts[0], -1 if low is None else low, 2 if high is None else high, strict_low, strict_high
                )
            case q.Band():
                return self._band(event.on_base(), *_pair(parts))
            case q.Successes(_, n, low, high):
                if isinstance(part := parts[0], Variable):
                    return self.successes(part.shapes, n, low, high)
                if high - low > _BINOMIAL_TERMS:
                    raise TooHard("the binomial sum is too long")
                counts = range(low, min(high, n) + 1)
                return mp.fsum(mp.binomial(n, k) * self.power(part, k, n - k) for k in counts)
            case _:
                assert_never(event)

    def _within(self, part: Part, low: Number, high: Number, strict_low: bool = True, strict_high: bool = True) -> Mpf:
        if isinstance(part, Variable):
            return self.mass(part.shapes, low, high)
        return mp.mpf(
            (low < part.p if strict_low else low <= part.p) and (part.p < high if strict_high else part.p <= high)
        )

    def _compare(self, event: q.Compare, x: Part, y: Part) -> Mpf:
        ratio, margin = event.ratio, event.margin
        if not event.above:
            x, y, ratio, margin = y, x, Fraction(1, ratio), Fraction(-margin, ratio)
        if isinstance(y, Point):
            return self._within(x, ratio * y.p + margin, 2, event.strict)
        if isinstance(x, Point):
            return self._within(y, -1, Fraction(x.p - margin, ratio))
        if x is not y:
            return self.exceeds(x.shapes, y.shapes, ratio, margin)
        if ratio == 1:  # tied rates: the event is that (1 - ratio) θ exceeds the margin
            return mp.mpf(margin < 0 if event.strict else margin <= 0)
        edge = Fraction(margin, 1 - ratio)
        return self.mass(x.shapes, edge, 1) if ratio < 1 else self.mass(x.shapes, 0, edge)

    def _band(self, band: q.Band, x: Shapes, y: Shapes) -> Mpf:
        """The probability of a band, from the tails that are small, so that little cancels."""
        scale, low, high = band.of.scale, band.low, band.high
        if low is not None and high is not None and low >= high:
            raise TooHard(NO_INTEGRAL)
        under, over = (0 if t is None else tail(scale, x, y, t) for tail, t in ((self.below, low), (self.above, high)))
        if band.outside:
            return under + over
        if low is not None and under > over:
            whole, less = self.above(scale, x, y, low), over
        else:
            whole, less = mp.one if high is None else self.below(scale, x, y, high), under
        if less > 0.99 * whole:
            raise TooHard("the two tails cancel")
        return whole - less

    def _factors(self, of: q.AnyQuantity, parts: Sequence[Part]) -> list[tuple[Part, int, int]]:
        """The independent terms θ^p (1 - θ)^r that the quantity is made of."""
        if not isinstance(of, q.Contrast):
            return [(parts[0], 1, 0)]
        if isinstance(parts[0], Variable) and parts[0] is parts[1]:
            raise TooHard(NO_INTEGRAL)
        x, y = {"difference": ((1, 0), (1, 0)), "ratio": ((1, 0), (-1, 0)), "odds ratio": ((1, -1), (-1, 1))}[of.scale]
        return [(parts[0], *x), (parts[1], *y)]

    def _mean_and_variance(self, of: q.AnyQuantity, parts: Sequence[Part], spread: bool) -> tuple[Mpf, Mpf]:
        """Each variance is integrated about its own mean, so that nothing cancels."""
        factors = self._factors(of, parts)
        means = [self.power(*factor) for factor in factors]
        variances = [self.power(*factor, m) if spread else mp.zero for factor, m in zip(factors, means)]
        m, v = means[0], variances[0]
        match of:
            case q.TheRate():
                return m, v
            case q.FutureCount(n):
                return n * m, n * self.power(parts[0], 1, 1) + n**2 * v
            case q.Contrast(scale, slope, shift):
                n, w = means[1], variances[1]
                m, v = (m - n, v + w) if scale == "difference" else (m * n, v * w + v * n**2 + w * m**2)
                return real(slope) * m + real(shift), real(slope) ** 2 * v
            case _:
                assert_never(of)

    def _moment(self, question: q.Expectation | q.Variance | q.Deviation) -> Mpf:
        spread = not isinstance(question, q.Expectation)
        found = [
            (as_mpf(w), *self._mean_and_variance(question.of, parts, spread)) for w, parts in cases(question.rates)
        ]
        mean = mp.fsum(w * m for w, m, _ in found)
        variance = mp.fsum(w * (v + (m - mean) ** 2) for w, m, v in found)
        if not spread:
            return mean
        return variance if isinstance(question, q.Variance) else mp.sqrt(variance)

    def _density(self, question: q.Density) -> Mpf:
        if not isinstance(of := question.of, q.Contrast):
            return density_of(question.rate, real(question.x))
        t = of.on_base(question.x)
        return _averaged(question.rates, lambda parts: self.contrast_density(of.scale, *_pair(parts), t)) / abs(
            real(of.slope)
        )

    def _likelihood(self, prior: Marginal, s: int, f: int) -> Mpf:
        return _averaged([prior], lambda parts: self.power(parts[0], s, f))

    def _evidence(self, question: q.AnyEvidence) -> Mpf:
        match question:
            case q.Weight(_, i):
                if (past := question.rate.history) is None:
                    raise TooHard("a weight that was given involves no integral")
                s, f, prior = int(past.successes), int(past.failures), past.prior
                return (
                    as_mpf(prior.mixing.weights[i]) * self.power(prior.parts[i], s, f) / self._likelihood(prior, s, f)
                )
            case q.TwoPriors(rates, s, f):
                return self._likelihood(rates[0], s, f) / self._likelihood(rates[1], s, f)
            case q.SeparateRates():
                *apart, together = (self._likelihood(*counted) for counted in question.counts())
                return mp.fprod(apart) / together
            case q.OddsGained():
                return self._odds(question.after()) / self._odds(question.before())
            case _:
                assert_never(question)

    def _odds(self, event: q.Hypothesis) -> Mpf:
        if (chance := self.value(event)) <= 0.99:
            return chance / (1 - chance)
        if not (others := opposites(event)):
            raise TooHard("the event is too nearly certain for its odds to be integrated")
        return chance / mp.fsum(map(self.value, others))


def opposites(question: q.AnyQuestion) -> list[q.AnyQuestion]:
    """Questions whose values add up to 1 less this one's; or none."""
    if not independent(question.rates):
        return []
    if isinstance(question, q.Compare):
        return [replace(question, above=not question.above)]
    if isinstance(question, q.Within) or (isinstance(question, q.Band) and not question.outside):
        outside = (None, question.low), (question.high, None)
        return [replace(question, low=low, high=high) for low, high in outside if (low, high) != (None, None)]
    if isinstance(question, q.Best | q.Allocation):
        return [replace(question, arm=j) for j in range(len(question.rates)) if j != question.arm]
    return []
