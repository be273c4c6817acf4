"""Checks of the calculator's answers: a formula's arithmetic in mpmath, and a mean by quadrature and by draws."""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from exactbeta.core.numbers import rounding
from exactbeta.core.numbers.real import Real
from exactbeta.errors import InputError
from exactbeta.model import questions as q
from exactbeta.model.cases import cases
from exactbeta.model.draws import JointDraws, simulated
from exactbeta.model.expressions.slots import AnswerSlot, Constant, rate_slots
from exactbeta.model.marginals import Floats
from exactbeta.model.parts import Part, Point, Variable
from exactbeta.model.results.averaging import NoAverage
from exactbeta.model.results.result import Result
from exactbeta.notation.tree import Expr, walk
from exactbeta.verification.outcome import UNSEEN, Outcome, as_mpf, digits
from exactbeta.verification.plain_values import Numbers, PlainValues, complement
from exactbeta.verification.quadrature import Mpf, TooHard, log_beta, mp, real

_NODES, _WEIGHTS = np.polynomial.legendre.leggauss(8)
_FARTHEST = 200  # logit, so that the cube of a rate's reciprocal is still a float
_AGREE = 1e-7  # of the mean size of the function
_SUMS = (400, 400, 12)  # integrals that one check may take, on no, one and two rates
_DRAWS = 200_000


def _answers(question: q.Written) -> dict[Expr, Numbers]:
    def precise(value: Real) -> Mpf:
        mantissa, exponent = rounding.closest(value, 110).mid().man_exp()
        return mp.ldexp(mp.mpf(int(mantissa)), int(exponent))

    given: dict[Expr, Numbers] = {x: precise(x.value) for x in walk(question.tree) if isinstance(x, Constant)}
    return given | {AnswerSlot(i): precise(value) for i, value in enumerate(question.answers)}


def arithmetic(results: Sequence[Result]) -> Outcome:
    """The formula again, from the values of its leaves, each of which has checks of its own."""
    return min(map(_arithmetic, results), key=lambda outcome: [False, None, True].index(outcome[0]))


def _arithmetic(answer: Result) -> Outcome:
    question, known = answer.asked, answer.value
    assert isinstance(question, q.Calculation)
    if known.is_limited():
        return None, "too few digits are known"
    try:
        leaves = _answers(question)
        found = mp.mpf((values := PlainValues(leaves)).of(question.tree))
        with mp.workprec(90):  # what this loses shows whether 120 bits were enough
            rough = mp.mpf(PlainValues({slot: +x for slot, x in leaves.items()}).of(question.tree))
    except TooHard as reason:
        return None, str(reason)
    except (ZeroDivisionError, TypeError, ValueError):
        return None, "too much cancels in this formula"
    expected = as_mpf(known)
    if question.is_claim:
        if min((abs(gap) for gap in values.switches), default=1) < 1e-25:
            return None, "the two sides are too close for this check"
        return bool(found == expected), f"in mpmath, the comparison {'holds' if found else 'fails'}"
    if abs(found - expected) <= 1e-12 * abs(expected) or (not expected and abs(found) < 1e-25):
        return True, "the same formula, in mpmath, agrees to 12 digits"
    if not found or abs(found - rough) > 1e-6 * abs(found):
        return None, "too much cancels in this formula"
    return False, f"the same formula, in mpmath, is {digits(found)}"


def _edges(v: Variable, fineness: int) -> Floats:
    """Logits that crowd round the peak and round 0, and thin out in the tails."""
    a, b = float(v.a), float(v.b)
    spread, meshes = min(math.sqrt(1 / a + 1 / b), 2), []
    for centre, scale, step in ((math.log(a / b), spread, 0.3), (0, 2, 0.6)):
        reach = math.asinh(2 * _FARTHEST / scale)
        meshes.append(centre + scale * np.sinh(np.arange(-reach, reach, step / fineness)))
    return np.unique(np.clip(np.concatenate(meshes), -_FARTHEST, _FARTHEST))


def _density(v: Variable, z: Floats) -> Floats:
    """The density of the logit."""
    logs = -float(v.a) * np.logaddexp(0, -z) - float(v.b) * np.logaddexp(0, z)
    return np.asarray(np.exp(logs - float(log_beta(v.a, v.b))))


def _crossings(switches: Callable[[Floats], list[Floats]], edges: Floats) -> Floats:
    """For each row of edges: the first, second and last place at which each switch changes sign, by halving."""
    found = []
    for i, values in enumerate(switches(edges)):
        changes = np.diff(np.broadcast_to(values, edges.shape) > 0, axis=-1)
        order = changes.cumsum(axis=-1)
        for k in range(1, min(int(order.max()), 3) + 1):
            at = (order >= (k if k < 3 else order[..., -1:])).argmax(axis=-1)[..., None]
            low, high = np.take_along_axis(edges, at, -1), np.take_along_axis(edges, at + 1, -1)
            start = switches(low)[i] > 0
            for _ in range(36):
                middle = (low + high) / 2
                same = (switches(middle)[i] > 0) == start
                low, high = np.where(same, middle, low), np.where(same, high, middle)
            found.append(low)
    return np.sort(np.concatenate([edges, *found], axis=-1), axis=-1)


def _points(low: Floats, high: Floats) -> tuple[Floats, Floats]:
    half = (high - low)[..., None] / 2
    return low[..., None] + half * (1 + _NODES), half * _WEIGHTS


class _Integral:
    """The mean of the function and that of its size, in one case and at one value of each future count."""

    def __init__(self, question: q.Average, parts: Sequence[Part], counts: dict[Expr, int], fineness: int) -> None:
        self._question, self._parts, self._counts, self._fineness = question, parts, counts, fineness
        self._slots, self._answers = rate_slots(question.tree), _answers(question)
        self.variables = list(dict.fromkeys(v for x in self._slots if isinstance(v := parts[x.place], Variable)))

    def _at(self, *logits: Floats) -> tuple[Floats, list[Floats]]:
        known = dict(self._answers)
        chance: Numbers = 1.0
        for slot in self._slots:
            if isinstance(part := self._parts[slot.place], Point):
                x, rest = real(part.p), real(1 - part.p)
            else:
                z = logits[self.variables.index(part)]
                x, rest = 1 / (1 + np.exp(-z)), 1 / (1 + np.exp(z))
            if slot.patients is None:
                known |= {slot: x, complement(slot): rest}
                continue
            n, k = slot.patients, self._counts[slot]
            known[slot], share = mp.mpf(k), float(math.comb(n, k)) * x**k * rest ** (n - k)
            chance = chance * (share if isinstance(share, np.ndarray) else float(share))
        values = PlainValues(known)
        value = np.asarray(values.of(self._question.tree), float) * chance if np.any(chance) else np.zeros(1)
        return value, [x for x in values.switches if isinstance(x, np.ndarray)]

    def _inner(self, z: Floats) -> Floats:
        """At each outer logit: the integrals of the function and of its size over the inner variable, if any."""
        if len(self.variables) == 1:
            value = np.broadcast_to(self._at(z)[0], z.shape)
            return np.array([value, abs(value)])
        v, outer = self.variables[1], z.reshape(-1, 1)
        edges = np.tile(_edges(v, self._fineness), (len(outer), 1))
        edges = _crossings(lambda y: self._at(outer, y)[1], edges)
        y, weights = _points(edges[:, :-1], edges[:, 1:])
        weights = weights * _density(v, y)
        terms = np.where(weights > 0, self._at(outer[..., None], y)[0] * weights, 0)
        return np.array([terms.sum(axis=(1, 2)), abs(terms).sum(axis=(1, 2))]).reshape(2, *z.shape)

    def _panels(self, low: Floats, high: Floats) -> Floats:
        z, weights = _points(low, high)
        weights = weights * _density(self.variables[0], z)
        return np.asarray(np.where(weights > 0, self._inner(z) * weights, 0).sum(axis=-1))

    def value(self) -> Floats:
        """Outer panels are halved wherever that still changes them."""
        if not self.variables:
            return np.array([value := self._at()[0].item(), abs(value)])
        others = [np.array(0.1)] * (len(self.variables) - 1)
        edges = _crossings(lambda z: self._at(z, *others)[1], _edges(self.variables[0], self._fineness))
        low, high = edges[:-1], edges[1:]
        whole, found = self._panels(low, high), np.zeros(2)
        size = whole[1].sum()
        if whole[1][[0, -1]].sum() > 1e-10 * size:
            raise TooHard("the tails are too long for a mesh of floats")
        for _ in range(12):
            middle = (low + high) / 2
            left, right = self._panels(low, middle), self._panels(middle, high)
            rough = abs(left + right - whole)[0] > 1e-10 * size
            found += (left + right)[:, ~rough].sum(axis=1)
            if not rough.any():
                return found
            low, high = np.r_[low[rough], middle[rough]], np.r_[middle[rough], high[rough]]
            whole = np.concatenate([left[:, rough], right[:, rough]], axis=1)
            if len(low) > 400:
                break
        raise TooHard("the quadrature does not settle")


def _by_quadrature(question: q.Average, fineness: int) -> Floats:
    slots = [slot for slot in rate_slots(question.tree) if slot.patients is not None]
    ranges, weighted = [range((slot.patients or 0) + 1) for slot in slots], cases(question.rates)
    found = np.zeros(2)
    for (weight, parts), counts in itertools.product(weighted, itertools.product(*ranges)):
        one = _Integral(question, parts, dict(zip(slots, counts)), fineness)
        if len(one.variables) > 2 or len(weighted) * math.prod(map(len, ranges)) > _SUMS[len(one.variables)]:
            raise TooHard("it would take too many integrals")
        if any(v.a + v.b > 10**6 or min(v.a, v.b) < 0.13 for v in one.variables):
            raise TooHard("the shapes are too extreme for a mesh of floats")
        found += one.value() * rounding.to_float(weight)
    return found


def quadrature(results: Sequence[Result]) -> Outcome:
    """A disagreement counts only if a finer mesh confirms it."""
    question, expected, earlier = results[0].asked, as_mpf(results[0].value), math.nan
    assert isinstance(question, q.Average)
    for fineness in (1, 2):
        with np.errstate(all="ignore"):
            found, size = _by_quadrature(question, fineness)
        if not math.isfinite(size) or (expected and size < 1e-30):
            break
        if abs(found - expected) <= _AGREE * size:
            return True, "the defining integral, by Gauss's rule, agrees to 7 digits of its size"
        if abs(found - earlier) <= _AGREE * size / 100 and size > 1e-6:
            return False, f"an integral is {found:.10g} where it should be {digits(expected)}"
        earlier = found
    return None, "the value is too extreme for a mesh of floats"


def observed(question: q.Average, drawn: JointDraws, random: np.random.Generator) -> Floats:
    """The function in each draw. Their average has a standard error only if the function's square has a mean."""
    try:
        if question.kind != "P":
            replace(question, tree=question.tree**2).value()
        known = _answers(question)
        for slot in rate_slots(question.tree):
            x, rest = drawn.values[slot.place], drawn.value(-drawn.keys[slot.place])
            if slot.patients is None:
                known |= {slot: x, complement(slot): rest}
            else:
                known[slot] = 1.0 * random.binomial(slot.patients, x)
        with np.errstate(all="ignore"):
            seen = np.asarray(PlainValues(known).of(question.tree), float)
    except (InputError, TooHard):
        raise NoAverage("an average of draws has no known standard error here; ask for the value itself") from None
    has_points = any(isinstance(part, Point) for rate in question.rates for part in rate.parts)
    if has_points or min(min(v.shapes) for rate in question.rates for v in rate.variables) < 0.3:
        raise NoAverage("floats cannot tell such draws from a bound; ask for the value itself")
    if not np.isfinite(seen).all():
        raise NoAverage("some draws of this function are too large for a float; ask for the value itself")
    return np.broadcast_to(seen, (drawn.count,))


def simulation(results: Sequence[Result]) -> Outcome:
    question, random = results[0].asked, np.random.default_rng(0)
    assert isinstance(question, q.Average)
    seen = observed(question, simulated(question.rates, _DRAWS, random), random)
    squares = (seen - seen.mean()) ** 2
    error = math.sqrt(squares.mean() / _DRAWS)
    if error <= 1e-12 * abs(seen.mean()) or squares.max() * 10 * UNSEEN > squares.sum():  # a few draws decide it
        return None, f"{_DRAWS:,} draws are too few to judge this value"
    gap = abs(seen.mean() - float(results[0]))
    return bool(gap <= 5 * error), f"{seen.mean():.4g} ± {error:.2g}, from {_DRAWS:,} draws"
