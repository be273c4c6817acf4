"""Seeded random results, of every quantity."""

from fractions import Fraction

from exactbeta import Beta, P, SameAs, Trial


def small_shape(random, kind):
    if kind == "mixed":
        kind = random.choice(["whole", "half", "tenths"])
    whole = random.randint(1, 6)
    return {"whole": whole, "half": whole - Fraction(1, 2), "tenths": Fraction(random.randint(3, 69), 10)}[kind]


def any_result(random, shape=None):
    """A result, a per-arm mapping or an interval. `shape` draws one shape."""
    kind = random.choice(["whole", "whole", "half", "tenths", "mixed"])

    def rate():
        return Beta(*((shape or (lambda r: small_shape(r, kind)))(random) for _ in "ab"))

    def trial():
        names = ["A", "B", "C", "arm four"][: random.randint(2, 4)]
        higher = random.random() < 0.7
        apart = Trial({name: rate() for name in names}, higher)
        tied = Trial({name: SameAs("A") if name == "B" else rate() for name in names}, higher)
        updated = apart if shape else apart.update("A", successes=2, failures=1)
        return random.choice([apart, apart, updated, tied, Trial.mixture([("1/3", tied), ("2/3", apart)])])

    def of_arm(mapping):
        return random.choice([mapping, random.choice(list(mapping.values()))])

    def between_arms(t):
        return P(random.choice([t["A"] > t["B"], t["A"] >= t["B"], t["A"] > t["B"] + "1/10", t["B"] > 0.4]))

    def predicted(t):
        return t.predictive(random.choice([t.allocation(), t.allocation("greedy"), {"A": "1/4", "B": "3/4"}, "B"]))

    x, point, k = rate(), Fraction(random.randint(1, 19), 20), random.randint(0, 6)
    margin, ratio = Fraction(random.randint(-6, 6), 10), random.choice([Fraction(1, 2), Fraction(3, 2), 2])
    return random.choice(
        [
            lambda: P(x > rate()),
            lambda: P(x < rate()),
            lambda: P(x > rate() + margin),
            lambda: P(x < ratio * rate()),
            lambda: P(x > ratio * rate() + margin),
            lambda: P((x > rate()) & (x > rate())),
            lambda: P(x > point),
            lambda: P((x > point / 2) & (x < point)),
            lambda: x.cdf(point),
            lambda: x.pdf(point),
            lambda: x.quantile(point),
            lambda: x.interval(0.9),
            x.mean,
            x.variance,
            lambda: P(random.choice([x.future(6) >= k, x.future(6) == k, x.future(6) < k])),
            lambda: of_arm(trial().best()),
            lambda: of_arm(trial().means()),
            lambda: of_arm(trial().expected_loss()),
            lambda: of_arm(
                trial().allocation(random.choice(["thompson", "greedy", "equal"]), random.choice(["uniform", "first"]))
            ),
            lambda: predicted(trial()),
            lambda: between_arms(trial()),
            lambda: trial()["A"].variance(),
            lambda: trial()["B"].quantile(point),
        ]
    )()


def singly(subject):
    if hasattr(subject, "values"):
        return list(subject.values())
    return list(subject) if isinstance(subject, tuple) else [subject]
