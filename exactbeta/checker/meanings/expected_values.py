"""The values that the known routes to an answer pass through.

They are floats, for they decide nothing about right and wrong: they recognise a method, account for a value that a
sentence mentions, and show where an answer that has been proved wrong first went astray.
"""

from __future__ import annotations

import itertools
import math
import operator
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from exactbeta.checker.meanings.evidence import evidence
from exactbeta.checker.meanings.identities import SAMPLES
from exactbeta.checker.meanings.setting import Setting
from exactbeta.core.arms import one_arm
from exactbeta.core.numbers.conversions import Number, Shapes, float_log_beta, whole
from exactbeta.core.numbers.rounding import to_float
from exactbeta.model import questions as q

Outline = tuple[float, ...]
Terms = dict[Number, float]
"""The coefficient of each power of x."""

BY_HAND = 60  # nobody writes out a sum or a polynomial for shapes that total more
_CUSTOMARY = (0.5, 0.05, 0.95, 0.025, 0.975, 0.9, 0.99, 0.01, 1.96)  # levels, and an even chance


@dataclass(frozen=True)
class Route:
    """A method, and terms that are all on the page if it was followed."""

    method: str
    terms: tuple[float, ...]


@dataclass
class ExpectedValues:
    headlines: list[float] = field(default_factory=list)
    """What a conclusion may mention: the question's numbers, the answer and its complement, each rate's summaries."""
    answers: list[float] = field(default_factory=list)
    given: list[float] = field(default_factory=list)
    """The thresholds and the levels that the question gives, or that people usually quote."""
    numbers: list[float] = field(default_factory=list)
    functions: list[Outline] = field(default_factory=list)
    factors: list[float] = field(default_factory=list)
    """Those that the answer is a product or a quotient of."""
    ingredients: list[float] = field(default_factory=list)
    """The factors of the answer's terms."""
    routes: list[Route] = field(default_factory=list)

    def add_sum(self, method: str, terms: Sequence[float], scale: float = 1) -> None:
        """A sum, with and without its constant factor, and its partial sums from either end."""
        for factor in {1, scale}:
            scaled = [term / factor for term in terms]
            self.routes.append(Route(method, tuple(scaled)))
            self.numbers += [*scaled, *itertools.accumulate(scaled), *itertools.accumulate(reversed(scaled))]


def beta(a: Number, b: Number) -> float:
    return math.exp(float_log_beta(float(a), float(b)))


def expected_values(setting: Setting, priors: Sequence[Shapes]) -> ExpectedValues:
    marks = ExpectedValues()
    answer = to_float(setting.answer)
    arms = [shapes for arm in setting.order[:4] for _, shapes in setting.components(arm)][:4]
    marks.answers = list(map(to_float, setting.roots))
    levels = [
        x for p in map(float, [setting.level] if setting.level else []) for x in (p, 1 - p, (1 - p) / 2, (1 + p) / 2)
    ]
    marks.given = [*map(float, setting.points), *levels, *_CUSTOMARY]
    marks.headlines += [
        answer,
        1 - answer,
        *marks.answers,
        *marks.given,
        *(float(x) for x in setting.constants if not whole(x)),
    ]
    marks.headlines += [marks.answers[-1] - answer]
    if isinstance(path := setting.question, q.Assignments) and len(path.visits) <= BY_HAND:
        factors = list(map(to_float, path.factors()))
        marks.factors += factors
        marks.headlines += [*factors, *(1 - x for x in factors), *itertools.accumulate(factors, operator.mul)]
    shapes_ = [x for arm in arms for x in arm]
    marks.numbers += [
        float(x)
        for a, b in arms
        for u, v in [*priors[:4], *setting.priors[:4]]
        for x in (u, v, u + v, a - u, b - v, a + b - u - v)
    ]
    marks.numbers += (
        [float(x) for a, b in arms for x in (a, b, a - 1, b - 1, a + b - 1, a + b - 2, a + b + 1, a + 1)]
        + [float(sum(shapes_) - k) for k in (0, 1, 2)]
        + [0, 1, setting.ahead]
    )
    marks.headlines += [float(1 - x) for x in setting.points] + ([answer / (1 - answer)] if answer < 1 else [])
    marks.headlines += [x for shapes in {*arms, *priors[:4], *setting.priors[:4]} for x in _summaries(*shapes)]
    marks.headlines += _of_data(arms, [*priors[:4], *setting.priors[:4]])
    if setting.kind == "Mean" and setting.arms == len(arms) == 1:
        marks.ingredients += [x for prior in {*priors[:4], *setting.priors} for x in _shrinkage(arms[0], prior)]
    marks.headlines += [float(setting.ahead * a / (a + b)) for a, b in arms]
    _of_evidence(marks, setting)
    _of_mixtures(marks, setting)
    variance = sum(_variance(a, b) for a, b in arms)  # of a difference
    marks.numbers += [variance, math.sqrt(variance)]
    small = [shapes for shapes in arms if sum(shapes) <= BY_HAND and min(shapes) > 1e-3]
    for shapes in small:
        _one_rate(marks, shapes, setting)
    for first, second in itertools.permutations(small, 2):
        _pair(marks, first, second)
    if len(small) == setting.arms > 1:
        _arms(marks, setting, small)
    return marks


def _of_evidence(marks: ExpectedValues, setting: Setting) -> None:
    factors, others = evidence(setting)
    marks.factors += factors
    marks.ingredients += others
    marks.numbers += [*factors, *others]
    if setting.is_bayes_factor and marks.headlines[0]:
        marks.headlines += [1 / marks.headlines[0], marks.headlines[0] / (1 + marks.headlines[0])]


def _of_mixtures(marks: ExpectedValues, setting: Setting) -> None:
    """The weights, and the terms of the mean."""
    for arm in range(min(setting.arms, 2)):
        means = [(weight, a / (a + b)) for weight, (a, b) in setting.components(arm)] + list(setting.masses(arm))
        if 1 < len(means) <= BY_HAND:
            pairs = [(to_float(weight), float(mean)) for weight, mean in means]
            marks.headlines += [x for pair in pairs for x in pair] + [sum(w * m for w, m in pairs)]
            marks.numbers += [w * m for w, m in pairs]
            marks.ingredients += [x for pair in pairs for x in pair]


def _variance(a: Number, b: Number) -> float:
    return float(a * b / ((a + b) ** 2 * (a + b + 1)))


def _summaries(a: Number, b: Number) -> Iterator[float]:
    mean, variance = float(a / (a + b)), _variance(a, b)
    yield from (mean, 1 - mean, variance, math.sqrt(variance))
    if min(a, b) >= 1 and a + b > 2:
        yield float((a - 1) / (a + b - 2))


def _of_data(arms: Sequence[Shapes], priors: Sequence[Shapes]) -> Iterator[float]:
    for (a, b), (alpha, beta_) in itertools.product(arms, priors):
        if (trials := a + b - alpha - beta_) > 0:
            yield from (float((a - alpha) / trials), float(trials / (a + b)), float((alpha + beta_) / (a + b)))
    for first, second in itertools.permutations([float(a / (a + b)) for a, b in arms], 2):
        yield from (first - second, first / second, first / second - 1)


def _shrinkage(shapes: Shapes, prior: Shapes) -> list[float]:
    """The ingredients of a mean that is found by weighting the prior's mean and the proportion."""
    if (trials := sum(shapes) - sum(prior)) <= 0:
        return []
    weight = float(sum(prior) / sum(shapes))
    return [weight, 1 - weight, float(prior[0] / sum(prior)), float((shapes[0] - prior[0]) / trials)]


def _density(a: Number, b: Number) -> Terms:
    """Nothing unless b is whole, for only then is it a sum of powers."""
    powers = range(int(b)) if whole(b) else ()
    return {a - 1 + k: (-1) ** k * math.comb(int(b) - 1, k) / beta(a, b) for k in powers}


def _integrated(terms: Terms) -> Terms:
    return {power + 1: c / float(power + 1) for power, c in terms.items()}


def _times(first: Terms, second: Terms) -> Terms:
    product: Terms = {}
    for (p, c), (r, d) in itertools.product(first.items(), second.items()):
        product[p + r] = product.get(p + r, 0) + c * d
    return {power: c for power, c in sorted(product.items()) if abs(c) > 1e-9}


def _complement(terms: Terms) -> Terms:
    return {0: 1.0} | {power: -c for power, c in terms.items()} if terms else {}


def _terms_at(terms: Terms, x: float) -> list[float]:
    return [c * x ** float(power) for power, c in terms.items()]


def _curves(a: Number, b: Number) -> tuple[Outline, Outline]:
    density = tuple(float(x) ** float(a - 1) * float(1 - x) ** float(b - 1) / beta(a, b) for x in SAMPLES)
    return density, tuple(to_float(one_arm.cdf(a, b, x)) for x in SAMPLES)


def _one_rate(marks: ExpectedValues, shapes: Shapes, setting: Setting) -> None:
    a, b = shapes
    size = beta(a, b)
    density, cdf = _curves(a, b)
    marks.functions += [
        density,
        cdf,
        *(tuple(1 - y for y in cdf), tuple(y * size for y in cdf), tuple(y * size for y in density)),
    ]
    for u, v in [(0, 0), *setting.priors[:2]]:  # the likelihood, and the prior's kernel
        marks.functions += [
            tuple(float(x) ** float(p) * float(1 - x) ** float(r) for x in SAMPLES)
            for p, r in ((a - u, b - v), (u - 1, v - 1))
        ]
    if setting.kind == "Mode":
        slope = tuple(y * float((a - 1) / x - (b - 1) / (1 - x)) for x, y in zip(SAMPLES, density))
        marks.functions += [slope, tuple(y * size for y in slope)]
    marks.numbers += [
        size,
        1 / size,
        float(a + b),
        float(a * b),
        *(float(a + b) ** 2 * k for k in (1, float(a + b + 1))),
    ]
    marks.numbers += [math.gamma(x + k) for x in (a, b, a + b) for k in range(8)] + [math.pi, math.sqrt(math.pi)]
    marks.numbers += [math.gamma(x + k) / math.gamma(x) for x in (a, b, a + b) for k in range(2, 7)]
    for i, k in itertools.product(range(5), repeat=2):
        marks.numbers += [beta(a + i, b + k), beta(a + i, b + k) / size] if i * k == 0 else []
    marks.numbers += [float((x + k) / (a + b + k)) for x in shapes for k in range(6)] + [float(a / (a + b)) ** 2]
    if setting.kind in ("Mean", "Variance"):
        squares = (a * b, (a + b) ** 2, a + b + 1, (a + b) ** 2 * (a + b + 1))
        marks.factors += map(float, (a, a + b) if setting.kind == "Mean" else squares)
    elif setting.patients is not None:
        marks.factors += [float((x + k) / (a + b + k)) for x in shapes for k in range(min(setting.patients, 6))]
    elif shapes == setting.shapes[setting.order[0]]:
        marks.factors += [size, 1 / size]
    for x in [float(x) for x in setting.points if 0 < x < 1]:
        below = to_float(one_arm.cdf(a, b, next(p for p in setting.points if float(p) == x)))
        marks.headlines += [below, 1 - below]
        marks.numbers += [y**k for y in (x, 1 - x) for k in (*range(1, int(a + b) + 1), float(a), float(b))]
        marks.add_sum("integral", _terms_at(_integrated(_density(a, b)), x), 1 / size)
        marks.add_sum("integral", _terms_at(_integrated(_density(b, a)), 1 - x), 1 / size)
        if whole(a, b):
            n = int(a + b - 1)
            terms = [math.comb(n, j) * x**j * (1 - x) ** (n - j) for j in range(n + 1)]
            for part in (terms[int(a) :], terms[: int(a)]):
                marks.add_sum("binomial tail", part, x**n)
    if setting.patients is not None and setting.patients <= BY_HAND:
        others = [k for k in range(setting.patients + 1) if k not in setting.counts]
        chances = [math.comb(setting.patients, k) * beta(a + k, b + setting.patients - k) for k in setting.counts]
        marks.factors += [chances[0] / size] if chances and math.isclose(min(chances), max(chances)) else []
        for counts in (setting.counts, others):
            _beta_binomial(marks, "beta-binomial", shapes, setting.patients, counts)
            marks.functions.append(tuple(_binomial(counts, setting.patients, float(x)) for x in SAMPLES))


def _binomial(counts: Sequence[int], n: int, x: float) -> float:
    return sum(math.comb(n, k) * x**k * (1 - x) ** (n - k) for k in counts)


def _beta_binomial(marks: ExpectedValues, method: str, shapes: Shapes, n: int, counts: Sequence[int]) -> None:
    a, b = shapes
    values = [beta(a + j, b + n - j) for j in counts]
    marks.numbers += [*(math.comb(n, j) for j in counts), *(value / beta(a, b) for value in values)]
    marks.numbers += [*values, *(1 / value for value in values)]
    marks.routes.append(Route(method, tuple(values)))
    marks.numbers += [math.gamma(x) for j in counts for x in (a + j, b + n - j, a + b + n)]
    marks.add_sum(method, [math.comb(n, j) * value / beta(a, b) for j, value in zip(counts, values)], 1 / beta(a, b))


def _pair(marks: ExpectedValues, first: Shapes, second: Shapes) -> None:
    (a, b), (c, d) = first, second
    if whole(c, d):
        n = int(c + d - 1)
        for counts in (range(int(c), n + 1), range(int(c))):
            _beta_binomial(marks, "sum", first, n, counts)
    if whole(a):  # the sum over the first shape, which A/B testing uses
        marks.add_sum("sum", [beta(c + i, b + d) / (float(b + i) * beta(1 + i, b) * beta(c, d)) for i in range(int(a))])
        marks.numbers += [x for i in range(int(a)) for x in (beta(c + i, b + d), beta(1 + i, b))]
    if whole(a, b, c, d):
        u, v, w = int(a + b - 1), int(c + d - 1), int(a + c - 1)
        terms = [math.comb(u, int(a) - 1 - k) * math.comb(v, int(c) + k) for k in range(int(min(a, d)))]
        marks.add_sum("fisher", [term / math.comb(u + v, w) for term in terms], 1 / math.comb(u + v, w))
    (density, _), (_, cdf) = _curves(a, b), _curves(c, d)
    below = _integrated(_density(c, d))
    for curve, factor in ((cdf, below), (tuple(1 - y for y in cdf), _complement(below))):
        product = tuple(u * v for u, v in zip(density, curve))
        terms_of = _integrated(_times(_density(a, b), factor))
        area = tuple(sum(_terms_at(terms_of, float(x))) for x in SAMPLES)
        marks.functions += [tuple(y * k for y in ys) for ys in (product, area) for k in (1, beta(a, b))]
        marks.add_sum("integral", list(terms_of.values()), 1 / beta(a, b))
        moments = [beta(a + power, b) / beta(a, b) for power in factor]
        marks.numbers += [*moments, *(beta(a + power, b) for power in factor)]
        marks.ingredients += moments if factor is below else ()
        marks.add_sum("moments", [k * moment for k, moment in zip(factor.values(), moments)])


def _arms(marks: ExpectedValues, setting: Setting, arms: Sequence[Shapes]) -> None:
    best, means = ([to_float(setting.of_arm(letter, arm)) for arm in range(setting.arms)] for letter in "qm")
    marks.headlines += best
    if setting.kind == "Policy":
        shares = [to_float(setting.of_arm("r", arm)) for arm in range(setting.arms)]
        marks.ingredients += [*means, *shares]
        marks.add_sum("weighted average", [share * mean for share, mean in zip(shares, means)])
    for own in arms if len(arms) > 2 else ():
        others = [other for other in arms if other is not own]
        terms = _density(*own)
        for other in others:
            terms = _times(terms, _integrated(_density(*other)))
        cdfs = tuple(map(math.prod, zip(*(_curves(*other)[1] for other in others))))
        marks.functions += [cdfs, tuple(u * v for u, v in zip(cdfs, _curves(*own)[0]))]
        area = _integrated(terms)
        marks.functions.append(tuple(sum(_terms_at(area, float(x))) for x in SAMPLES))
        marks.add_sum("integral", list(area.values()))
