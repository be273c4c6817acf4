"""Seeded random results, of every quantity."""

import operator
from fractions import Fraction

import sympy

from exactbeta import Beta, Design, Mixture, P, Prior, SameAs, Trial, bayes_factor, calc, odds_ratio
from exactbeta.model.trials.table import against


def small_shape(random, kind):
    if kind == "mixed":
        kind = random.choice(["whole", "half", "tenths"])
    whole = random.randint(1, 6)
    return {"whole": whole, "half": whole - Fraction(1, 2), "tenths": Fraction(random.randint(3, 69), 10)}[kind]


def any_result(random, shape=None, arms=4):
    """A result, a per-arm mapping or an interval. `shape` draws one shape; `arms` is the most in a trial."""
    kind = random.choice(["whole", "whole", "half", "tenths", "mixed"])

    def rate():
        return Beta(*((shape or (lambda r: small_shape(r, kind)))(random) for _ in "ab"))

    def trial():
        names = ["A", "B", "C", "arm four", *map(str, range(5, arms + 1))][: random.randint(2, arms)]
        higher = random.random() < 0.7
        apart = Trial({name: rate() for name in names}, higher)
        tied = Trial({name: SameAs("A") if name == "B" else rate() for name in names}, higher)
        updated = apart if shape else apart.update("A", successes=2, failures=1)
        return random.choice([apart, apart, updated, tied, Trial.mixture([("1/3", tied), ("2/3", apart)])])

    def over_time():
        if k < 3:
            arms = trial()
            return arms.replay([(random.choice(list(arms)), random.randint(0, 1)) for _ in range(3)]).probability
        if k == 3:
            return Design(x > point, 9, 0.7).chance_of_success("2 of 3")
        return random.choice(Design(x > rate(), k - 2, point, "greedy").at({"X": 0.3, "Y": point}).results)

    def of_arm(mapping):
        return random.choice([mapping, random.choice(list(mapping.values()))])

    def between_arms(t):
        return P(random.choice([t["A"] > t["B"], t["A"] >= t["B"], t["A"] > t["B"] + "1/10", t["B"] > 0.4]))

    def predicted(t):
        return t.predictive(random.choice([t.allocation(), t.allocation("greedy"), {"A": "1/4", "B": "3/4"}, "B"]))

    def counts():
        return {"successes": random.randint(0, 6), "failures": random.randint(0, 6)}

    def prior():
        return Prior(*rate().shapes)

    def mixture(points=True):
        pool = [prior(), prior(), *[Fraction(random.randint(1, 9), 10) for _ in range(3 * points)]]
        return Mixture([(random.randint(1, 4), part) for part in random.sample(pool, 2 + points)]).update(**counts())

    def bell(least=1):
        """Shapes above 1 have one mode, and above 2 give a ratio its variance."""
        return Beta(*(s + least for s in rate().shapes))

    def gap(make=rate):
        u, v = make(), make()
        return random.choice([u - v, u - v, u / v, u / v - 1, 1 - u / v, odds_ratio(u, v), 100 * (v - u)])

    def moment(of):
        return random.choice([of.mean, of.variance, of.std])()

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
            lambda: random.choice([x.std, x.median, prior().update(**counts()).mean])(),
            lambda: bell().mode(),
            lambda: bell().interval(point, kind="hdi"),
            lambda: random.choice([x.pdf, x.cdf])(sympy.Symbol("x")),
            lambda: random.choice([moment(x.future(k + 1)), x.future(k + 1).interval(0.8)]),
            over_time,
            lambda: moment(gap(lambda: bell(2))),
            lambda: random.choice([gap().quantile, gap().interval, gap().cdf, gap(bell).pdf])(point),
            lambda: P(random.choice([abs(gap()) < point, abs(gap()) >= point, gap() > point])),
            lambda: mixture().weights,
            lambda: random.choice([moment, lambda m: m.quantile(point), lambda m: P(m.future(3) >= 2)])(mixture()),
            lambda: P(random.choice([mixture() >= Fraction(k + 2, 10), mixture() >= mixture(), mixture(False) > x])),
            lambda: bayes_factor(random.choice([point, prior(), mixture()]), prior(), **counts()),
            lambda: bayes_factor(prior().update(**counts()) > random.choice([point, prior().update(**counts())])),
            lambda: Trial.from_counts({name: counts() for name in "ABC"[: 2 + k % 2]}, prior()).bayes_factor(),
            lambda: any_calculation(random, X=bell(4), Y=bell(4)),
            lambda: any_calculation(random, X=bell(4), Y=random.choice([rate(), mixture(False)])),
            lambda: calc(f"smallest(n, mean(update(Beta({k + 1}, 1), 0 of n)) < {point})"),
        ]
    )()


def any_function(random):
    """Text for a function of X, and perhaps of Y. Its square has a mean if the shapes of X are above 4."""
    point = Fraction(random.randint(1, 9), 10)
    of_x = ["X", "X^2", "(1 - X)", "1/X", "X/(1 - X)", "sqrt(X)", "log(X)", "log(X/(1 - X))", "(2 + 3X)^2"]
    cut = [f"abs(X - {point})", f"max(X, {point})", "min(X, 1 - X)", "future(X, 3)"]
    first, second = random.choice(of_x + cut), random.choice(["Y", "(1 - Y)^2", "X", "3"])
    return random.choice(
        [first, f"{first} - 2*{second}", f"({first})*{second}", "max(X - Y, 0)"][: random.randint(3, 4)]
    )


def any_calculation(random, **rates):
    point, f = Fraction(random.randint(1, 9), 10), any_function(random)
    monotone = random.choice(["X/(1 - X)", "log(X/(1 - X))", "1 - X^2", "1/X", "sqrt(X)"])
    texts = [
        f"{random.choice(['mean', 'mean', 'variance', 'sd'])}({f})",
        f"mean({f})",
        f"mean(X | {random.choice([f'X > {point}', 'future(X, 3) < 2', 'X > Y'])})",
        f"P({random.choice(['not X > Y', f'abs(X - 1/2) > {point / 2}', f'X > {point} or Y > {point}'])})",
        f"P({random.choice(['X > Y', 'future(X, 3) = 2', f'X < {point}'])} | X > {point / 2})",
        random.choice([f"quantile({monotone}, {point})", f"interval({monotone}, {point})"]),
        random.choice(["1 - P(X > Y)", "mean(X) + 1.96 sd(X)", "exp(mean(X - Y)/sd(X - Y)/1000)", "6 B(5,4)/B(3,2)"]),
    ]
    return calc(random.choice(texts), **rates)


def any_design(random, shape):
    """A design with any options and priors, of up to 40 patients, and true rates for it."""

    def prior(name):
        parts = [Prior(shape(random), shape(random), name=name), Prior(1, 1), Fraction(random.randint(1, 9), 10)]
        return random.choice([parts[0], parts[0], Prior(0.5, 0.5, name=name), Mixture(zip((1, 2, 1), parts), name)])

    a, b, n, level = prior("A"), prior("B"), random.randint(2, 40), Fraction(random.randint(1, 19), 20)
    kind, options = random.choice(["one arm", "fixed", "thompson", "thompson", "greedy", "equal"]), {}
    event = random.choice([a > level, a <= level]) if kind == "one arm" else random.choice([b > a, b <= a])
    if kind != "one arm" and random.random() < 0.3:
        event, n = random.choice([b > a + 0.1, b < 0.8 * a, abs(b - a) < 0.2]), 2 + n // 5
    if kind not in ("one arm", "fixed"):
        options |= {"allocation": kind, "higher_is_better": random.random() < 0.7}
    if kind == "thompson":
        options |= random.choice([{}, {"power": 0.5}, {"power": 3, "clip": 0.1}, {"burn_in": n // 2}])
    if random.random() < 0.5:
        look = {"A": n // 2, "B": 1} if kind == "fixed" else n // 2
        options |= {"looks": [look], "futility": 0.1, "efficacy": 0.97}
        options["monitor"] = random.choice(["posterior", "predictive"])
    design = Design(event, {"A": n, "B": n // 2 + 1} if kind == "fixed" else n, random.choice([0.6, 0.95]), **options)
    return design, {arm: Fraction(random.randint(0, 20), 20) for arm in design.protocol.arms}


def any_study(random, shape, arms):
    """What `any_result` leaves out, since it is no single result or is too slow for a property test."""

    def prior(least=0):
        return Prior(shape(random) + least, shape(random) + least)

    def counts():
        return {"successes": int(shape(random)) // 4, "failures": int(shape(random)) // 4}

    def mixture(least=0):
        return Mixture([(random.randint(1, 4), prior(least)) for _ in "ab"])

    def trial(most):
        given = {f"arm {j}": counts() for j in range(random.randint(2, most))}
        shared = random.choice(["uniform", "jeffreys", prior()])
        return Trial.from_counts(given, shared, higher_is_better=random.random() < 0.7, control="arm 0")

    def against_control():
        arms_ = trial(arms)
        repr(arms_)
        found = against(arms_.rates[-1], arms_.rates[0], arms_.higher_is_better)
        return random.choice(random.choice(list(found.values())))

    def path():
        start = trial(4)
        rates, rule = {arm: random.random() for arm in start}, random.choice(["thompson", "thompson", "greedy"])
        found = start.run(rates, random.randint(1, 8), random.randint(0, 99), rule)
        repr(found)
        return random.choice([found.probability, found[-1].allocation, found[-1].predictive])

    def fitted():
        """Through two quantiles of a known Beta, so that there is a fit."""
        while True:
            known, levels = prior(), [Fraction(k, 20) for k in sorted(random.sample(range(1, 20), 2))]
            points = [known.quantile(p).decimal(15) for p in levels]
            if 1e-300 < points[0] < points[1] < 1 - 1e-9:
                return Prior.from_quantiles(dict(zip(levels, points)), random.choice([4, 12]))

    def of_design():
        design, rates = any_design(random, shape)
        asks = [design.type_one_error, lambda: design.at(rates), lambda: design.at(rates)]
        if not design.protocol.plan.rule:
            asks.append(lambda: design.chance_of_success(dict.fromkeys(rates, "1 of 2")))
        return random.choice(asks + [design.boundaries] * (len(rates) == 1))()

    point, n = Fraction(random.randint(1, 19), 20), round(10 ** random.uniform(0, 5))
    return random.choice(
        [
            of_design,
            of_design,
            against_control,
            path,
            fitted,
            lambda: Prior.from_mean(point, size=20 * shape(random) % 10**10),
            lambda: Prior.from_mode(point, size=2 + shape(random)),
            lambda: prior().update(**counts()),
            lambda: prior().update(**counts()).summary(),
            lambda: prior().future(n),
            lambda: trial(arms).bayes_factor(),
            lambda: bayes_factor(random.choice([point, mixture()]), prior(), **counts()),
            lambda: mixture().update(**counts()).weights,
            lambda: mixture(1).mode(),
            lambda: mixture(1).update(**counts()).interval(point, kind="hdi"),
            lambda: random.choice([operator.sub, operator.truediv, odds_ratio])(mixture(), prior()).quantile(point),
        ]
    )()


def singly(subject):
    if hasattr(subject, "values"):
        return list(subject.values())
    return list(subject) if isinstance(subject, tuple) else [subject]
