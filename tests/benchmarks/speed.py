"""Times the public interface beside its peers, and prints the table of the README here.

python -m tests.benchmarks.speed [part of a function's name ...]
"""

import compileall
import itertools
import math
import random
import resource
import statistics
import subprocess
import sys
import tempfile
import time
import warnings
from fractions import Fraction
from functools import partial
from pathlib import Path

import exactbeta
from exactbeta import Beta, Design, P, Prior, Trial, Worksheet, check, explain, odds_ratio
from exactbeta.document import formats
from exactbeta.document.spreadsheet import to_csv
from exactbeta.notation import printers

draw = random.Random()  # other inputs in every run, so that nothing can be tuned to them


def arms(count, n, rate=0.3, prior=1):
    """Fresh arms of n patients near this rate, so that no answer is ever cached."""
    successes = [max(0, round(draw.gauss(rate * n, math.sqrt(rate * (1 - rate) * n)))) for _ in range(count)]
    return [(s + prior, n - s + prior) for s in successes]


def jeffreys_arms(count, n):
    """Arms with half-integer shapes. Each has its own size, from 0.7 n to 1.4 n, and its own rate near a random one."""
    rate, flipped = 0.02 * 25 ** draw.random(), draw.random() < 0.5  # log-uniform from 2% to 50%, or 1 less that
    each = [(round(n * 2 ** draw.uniform(-0.5, 0.5)), rate * draw.uniform(0.8, 1.25)) for _ in range(count)]
    return [arms(1, size, 1 - own if flipped else own, 0.5)[0] for size, own in each]


KINDS = {arms: "", jeffreys_arms: ", half-integer shapes, any rate"}


def seconds(work, inputs):
    """The median over the inputs, after one run to load what it needs."""
    work(inputs[0])
    times = []
    for given in inputs[1:]:
        start = time.perf_counter()
        work(given)
        times.append(time.perf_counter() - start)
    return sorted(times)[len(times) // 2]


def in_turn(ours, theirs, inputs, their_inputs=None):
    """The median CPU time of each. They take turns in short runs, so that a busy machine slows both alike."""
    sides = (ours, inputs, []), (theirs, their_inputs or inputs, [])
    for start in range(0, len(inputs), 10):
        for work, given, times in sides:
            for each in given[start : start + 10]:
                began = time.process_time()
                work(each)
                times.append(time.process_time() - began)
    return [statistics.median(times[1:]) for _, _, times in sides]


def pari(program, calls, repeat):
    script = f"default(parisizemax, 4*10^9);\n{program}\n" + "".join(
        f'start = getabstime(); for(i = 1, {repeat}, r = {call}); print(getabstime() - start, " ", r * 1.);\n'
        for call in calls
    )
    lines = subprocess.run(["gp", "-q"], input=script, capture_output=True, text=True, check=True).stdout.splitlines()
    times = sorted(int(line.split()[0]) / 1000 / repeat for line in lines)
    return times[len(times) // 2], lines[-1].split(maxsplit=1)[1]


def two_arms(pair, exact=None):
    return P(Beta(*pair[0]) > Beta(*pair[1]), exact)


def exact_two_arms():
    program = (
        "g(a,b,c,d) = my(t = binomial(a+b-1,a-1) * binomial(c+d-1,c), s = 0); "
        "for(k = 0, min(a,d)-1, s += t; t = t * ((a-1-k)*(d-1-k)) \\ ((b+1+k)*(c+1+k))); "
        "s / binomial(a+b+c+d-2, a+c-1);"
    )
    for power, target, runs, repeat in ((4, 2, 9, 10), (5, 8, 5, 1), (6, 40, 1, 1)):
        inputs = [arms(2, 10**power) for _ in range(runs + 3)]
        peer, value = pari(program, [f"g{(*x, *y)}" for x, y in inputs[-runs:]], repeat)
        assert math.isclose(float(value), two_arms(inputs[-1]))
        yield (
            f"exact, two arms, n = 10^{power}",
            "PARI/GP, sum by term ratios",
            seconds(two_arms, inputs),
            peer,
            target,
        )


def floor():
    from flint import fmpz

    def binomials(pair):
        (a, b), (c, d) = pair
        top = fmpz.bin_uiui(a + b - 1, a - 1) * fmpz.bin_uiui(c + d - 1, c)
        return (top + 1).gcd(fmpz.bin_uiui(a + b + c + d - 2, a + c - 1))

    inputs = [arms(2, 10**6) for _ in range(6)]
    yield (
        "exact, two arms, n = 10^6",
        "three binomials and a gcd",
        seconds(two_arms, inputs),
        seconds(binomials, inputs),
        1 / 3,
    )


def smallest():
    from sympy import stats

    def peer(pair):
        return stats.P(stats.Beta("X", *pair[0]) > stats.Beta("Y", *pair[1]))

    ours = seconds(two_arms, [((3, 2), (2, 3))] * 2000)
    yield "exact, (3,2,2,3)", "sympy.stats", ours, seconds(peer, [((2, 1), (1, 2)), ((3, 2), (2, 3))]), 10_000


def best(shapes, exact=None):
    return Trial([Beta(*arm) for arm in shapes]).best(exact)


def exact_many_arms():
    program = (
        "q(v) = my(f = [x^(s[1]-1) * (1-x)^(s[2]-1) * binomial(s[1]+s[2]-1, s[1]) * s[1] | s <- v], "
        "F = [intformal(p) | p <- f]); "
        "vector(#v, j, subst(intformal(f[j] * vecprod(F[^j])), x, 1))[1];"
    )
    for count in (3, 5):
        inputs = [arms(count, 1000) for _ in range(4)]
        peer, value = pari(program, [f"q({[list(arm) for arm in shapes]})" for shapes in inputs[1:]], 1)
        assert math.isclose(float(value.replace(" ", "")), best(inputs[-1])["1"])
        yield f"exact, {count} arms, n = 1,000", "PARI/GP, polynomials", seconds(best, inputs), peer, 8


def fifty_digits():
    import mpmath

    def peer(pair):
        with mpmath.workdps(50):
            a, b, c, d = (mpmath.mpf(x.numerator) / x.denominator for arm in pair for x in arm)
            scale = mpmath.beta(a, b)
            return (
                mpmath.quad(lambda x: x ** (a - 1) * (1 - x) ** (b - 1) * mpmath.betainc(c, d, 0, x, True), [0, 1])
                / scale
            )

    inputs = [[[Fraction(draw.randrange(101, 9999, 2), 100) for _ in "ab"] for _ in "XY"] for _ in range(40)]
    ours = seconds(lambda pair: two_arms(pair).decimal(50), inputs)
    yield "50 digits, fractional shapes", "mpmath.quad", ours, seconds(peer, inputs[:10]), 200


def fifteen_digits():
    from cprior._lib.cprior import beta_cprior
    from scipy import integrate, special

    def peer(pair):
        """Written with care: scalar special functions, and a range of ten standard deviations each way."""
        (a, b), (c, d) = pair
        mean, scale = a / (a + b), special.betaln(a, b)
        reach = 10 * math.sqrt(mean * (1 - mean) / (a + b + 1))
        return integrate.quad(
            lambda x: math.exp((a - 1) * math.log(x) + (b - 1) * math.log1p(-x) - scale) * special.betainc(c, d, x),
            max(0, mean - reach),
            min(1, mean + reach),
        )

    for n in (100, 1000, 10_000, 100_000, 10**9):
        inputs = [arms(2, n) for _ in range(200 if n < 10**9 else 30)]
        with warnings.catch_warnings(action="ignore"):  # at 10^9 the peer's floats fall short of its tolerance
            ours, theirs = in_turn(lambda pair: two_arms(pair, False).decimal(15), peer, inputs)
        yield f"15 digits, two arms, n = {n:,}", "scipy.integrate.quad", ours, theirs, 2
        if n == 1000:
            compiled = seconds(lambda pair: beta_cprior(*pair[1], *pair[0]), inputs)
            yield f"15 digits, two arms, n = {n:,}", "cprior, compiled float sum", ours, compiled, None


def fifteen_digits_many_arms():
    from cprior.models import BernoulliModel, BernoulliMVTest

    def peer(shapes):
        test = BernoulliMVTest({chr(65 + j): BernoulliModel(alpha=a, beta=b) for j, (a, b) in enumerate(shapes)})
        return [test.probability_vs_all(method="quad", variant=name) for name in test.models]

    for count in (3, 10):
        inputs = [arms(count, 1000) for _ in range(30)]
        yield f"15 digits, {count} arms, n = 1,000", "cprior, quad", *in_turn(best_digits, peer, inputs), 5


def best_digits(shapes, digits=15):
    return [q.decimal(digits) for q in best(shapes, False).values()]


def hundred_digits():
    inputs = [arms(3, 1000) for _ in range(20)]
    assert all(
        abs(float(ours) - float(bare)) < 1e-15 for ours, bare in zip(best_digits(inputs[0]), bare_rule(inputs[0], 100))
    )
    times = in_turn(lambda shapes: best_digits(shapes, 100), lambda shapes: bare_rule(shapes, 100), inputs)
    yield "100 digits, 3 arms, n = 1,000", "the trapezoid rule with no bounds", *times, 1 / 2


def bare_rule(shapes, digits):
    """The same sums on the same nodes, with no tails, no error terms, no rounding and no interface."""
    from flint import arb

    from exactbeta.core.integrate.trapezoid import field, grids, sinc
    from exactbeta.core.numbers.conversions import decimal_bits, precision

    rule = field.cheapest(shapes, decimal_bits(digits), math.inf)
    with precision(rule.bits):
        nodes = rule.grid.nodes(rule.first, rule.window.stop)
        masses = [grids.ArmOnGrid(arm, rule.grid).masses(nodes) for arm in shapes]
        cdfs = [sinc.running(each, 0, len(each), rule.bits) for each in masses]
        return [sum(map(math.prod, zip(masses[j], *cdfs[:j], *cdfs[j + 1 :])), arb(0)) for j in range(len(shapes))]


def unequal_arms():
    unequal = [[arms(1, round(10 ** draw.uniform(1, 7)))[0] for _ in range(200)] for _ in range(6)]
    times = in_turn(best_digits, best_digits, unequal, [arms(200, 10**4) for _ in unequal])
    yield "15 digits, 200 arms of 10 to 10^7 patients", "200 arms of 10^4", *times, 1 / 3
    for low, high in ((0.01, 0.02), (0.02, 0.05), (0.05, 0.1)):
        kinds = [(draw.uniform(low, high), draw.choice((1, 0.5))) for _ in range(6)]
        unequal = [[arms(1, round(10 ** draw.uniform(1, 7)), *kind)[0] for _ in range(200)] for kind in kinds]
        times = in_turn(best_digits, best_digits, unequal, [arms(200, 5000, *kind) for kind in kinds])
        yield f"the same, at a rate from {low:.0%} to {high:.0%}", "200 arms of 5,000", *times, 1 / 3

    def apart(size):
        return [[arms(1, size(), draw.uniform(0.01, 0.1), prior)[0] for _ in range(200)] for prior in (1, 1, 0.5, 0.5)]

    def shown(shapes):
        return repr(best(shapes))

    times = in_turn(shown, shown, apart(lambda: round(10 ** draw.uniform(1, 7))), apart(lambda: 5000))
    yield "the same as displayed, each arm at its own rate from 1% to 10%", "200 arms of 5,000", *times, 1 / 3


def small_margin():
    def margin(exact):
        return lambda pair: P(Beta(*pair[0]) - Beta(*pair[1]) > 0.1, exact).decimal(15)

    times = in_turn(margin(False), margin(True), [arms(2, 10) for _ in range(100)])
    yield "15 digits, a margin, n = 10, `exact=False`", "its exact value", *times, 1 / 2


def intervals():
    from scipy import integrate, optimize, special

    # Each contrast, its value at two rates, and the rate X at which it is t when Y is y.
    scales = {
        "X − Y": (lambda x, y: x - y, lambda x, y: x - y, lambda t, y: y + t),
        "X/Y": (lambda x, y: x / y, lambda x, y: x / y, lambda t, y: y * t),
        "the odds ratio": (odds_ratio, lambda x, y: x * (1 - y) / (y * (1 - x)), lambda t, y: t * y / (1 - y + t * y)),
    }

    def bulk(a, b, deviations):
        mean = a / (a + b)
        reach = deviations * math.sqrt(mean * (1 - mean) / (a + b + 1))
        return max(1e-9, mean - reach), min(1 - 1e-9, mean + reach)

    def peer(pair, value, rate):
        """Written with care, as for two arms, and with a bracket of three standard deviations on each rate."""
        (a, b), (c, d) = pair
        scale, (x, y) = special.betaln(c, d), (bulk(*arm, 3) for arm in pair)

        def integrand(y, t):
            density = math.exp((c - 1) * math.log(y) + (d - 1) * math.log1p(-y) - scale)
            return density * special.betainc(a, b, min(1, max(0, rate(t, y))))

        def miss(t, p):
            return integrate.quad(integrand, *bulk(c, d, 10), args=(t,))[0] - p

        return [optimize.brentq(miss, value(x[0], y[1]), value(x[1], y[0]), args=(p,)) for p in (0.025, 0.975)]

    def ours(pair, contrast):
        return [end.decimal(15) for end in contrast(Beta(*pair[0]), Beta(*pair[1])).interval(0.95)]

    rows = [*itertools.product(scales, (100, 10_000), [arms]), ("X − Y", 10_000, jeffreys_arms)]
    for name, n, fresh in rows:
        contrast, value, rate = scales[name]
        works = partial(ours, contrast=contrast), partial(peer, value=value, rate=rate)
        pair = fresh(2, n)
        assert all(abs(float(x) - y) < 1e-6 for x, y in zip(*(work(pair) for work in works)))
        times = in_turn(*works, [fresh(2, n) for _ in range(60)])
        yield f"95% interval of {name}, 15 digits, n = {n:,}{KINDS[fresh]}", "`brentq` on `quad`", *times, 2


def hdi():
    from scipy import optimize, stats

    def peer(arm):
        def width(p):
            return stats.beta.ppf(p + 0.95, *arm) - stats.beta.ppf(p, *arm)

        p = optimize.minimize_scalar(width, bounds=(0, 0.05), method="bounded", options={"xatol": 1e-10}).x
        return stats.beta.ppf([p, p + 0.95], *arm)

    def ours(arm):
        return [end.decimal(15) for end in Beta(*arm).interval(0.95, kind="hdi")]

    for n, fresh in ((100, arms), (10_000, arms), (1000, jeffreys_arms)):
        (arm,) = fresh(1, n)
        assert all(abs(float(x) - y) < 1e-6 for x, y in zip(ours(arm), peer(arm)))
        times = in_turn(ours, peer, list(dict.fromkeys(fresh(1, n)[0] for _ in range(200))))
        yield f"95% HDI, 15 digits, n = {n:,}{KINDS[fresh]}", "`minimize_scalar` on `beta.ppf`", *times, 2


def run(command):
    subprocess.run(command, check=True, capture_output=True)


def cold_start():
    compileall.compile_dir(Path(exactbeta.__file__).parent, quiet=1)  # as pip does on installing
    text = "X ~ Beta(3,2), Y ~ Beta(2,3); 1 - P(X > Y), mean(X/(1 - X))"
    commands = {
        "`calc 3 2 2 3`": ["calc", "3", "2", "2", "3"],
        "`calc` with QUESTION text": ["calc", "P(Beta(3,2) > Beta(2,3))"],
        "`calc` with arithmetic and a moment": ["calc", text],
        "`check --answer`": ["check", "3", "2", "2", "3", "--answer", "0.757"],
    }
    for work, words in commands.items():
        sides = ["-m", "exactbeta", *words], ["-c", "import sympy"]
        times = [[process_seconds([sys.executable, *side]) for side in sides] for _ in range(12)]
        yield f"{work}, from cold", "`import sympy`", *map(statistics.median, zip(*times)), 2


def process_seconds(command):
    """The CPU time of a command."""
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    run(command)
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before


def moments():
    import sympy
    from sympy import stats

    # Each is asked with operators, as SymPy has no text. Ours is on the left.
    half = sympy.Rational(1, 2)
    questions = {
        "mean(X/(1 - X))": (lambda X, Y: (X / (1 - X)).mean(), lambda X, Y: stats.E(X / (1 - X))),
        "variance(10 + 20X + 4X^2)": (
            lambda X, Y: (10 + 20 * X + 4 * X**2).variance(),
            lambda X, Y: stats.variance(10 + 20 * X + 4 * X**2),
        ),
        "variance(X*Y)": (lambda X, Y: (X * Y).variance(), lambda X, Y: stats.variance(X * Y)),
        "mean(X given X > 1/2)": (lambda X, Y: X.mean(given=X > 0.5), lambda X, Y: stats.E(X, half < X)),
        "P(X > 3/4 given X > 1/2)": (
            lambda X, Y: P(X > 0.75, given=X > 0.5),
            lambda X, Y: stats.P(3 * half / 2 < X, half < X),
        ),
    }
    for text, (own, peer) in questions.items():
        inputs = [[(draw.randint(2, 20), draw.randint(2, 20)) for _ in "XY"] for _ in range(10)]

        def ours(pair, own=own):
            return own(Beta(*pair[0]), Beta(*pair[1]))

        def theirs(pair, peer=peer):
            sympy.core.cache.clear_cache()
            return peer(stats.Beta("X", *pair[0]), stats.Beta("Y", *pair[1])).doit()

        assert math.isclose(float(theirs(inputs[0])), ours(inputs[0]))
        yield f"`{text}`, shapes to 20", "sympy.stats", *in_turn(ours, theirs, inputs), 100


def abridged():
    for n, runs in ((100, 20), (10**4, 20), (10**6, 4), (10**9, 4)):
        inputs = [arms(2, n) for _ in range(runs)]
        ours = seconds(lambda pair: explain(Beta(*pair[0]) > Beta(*pair[1])).render(), inputs)
        allowed = 2 * seconds(lambda pair: float(two_arms(pair)), inputs) + 0.02
        yield f"`explain` and its text, n = {n:,}", "twice `P`, plus 20 ms", ours, allowed, 1


def checking():
    def event(pair):
        return Beta(*pair[0]) > Beta(*pair[1])

    inputs = [arms(2, 1000) for _ in range(10)]
    theirs = seconds(lambda pair: explain(event(pair)).render(), inputs)
    pages = [(pair, explain(event(pair)).render()) for pair in inputs]
    assert check(event(pages[0][0]), pages[0][1]).correct
    ours = seconds(lambda page: check(event(page[0]), page[1]), pages)
    yield "`check` of a whole derivation, n = 1,000", "its `explain`", ours, theirs, 1 / 20


def worksheets():
    import typst

    seeds = itertools.count(1)

    def ours(variants):
        with tempfile.TemporaryDirectory() as folder:
            options = f"worksheet --variants {variants} --seed {next(seeds) % 2} --format pdf --out {folder}"
            run([sys.executable, "-m", "exactbeta", *options.split()])

    sheets = [Worksheet.generate(variant=v, seed=0) for v in range(1, 31)]
    sources = [
        formats.render(sheet.document(key), "typst", whole=True).encode() for sheet in sheets for key in (False, True)
    ]
    start = time.perf_counter()
    for source in sources:
        typst.compile(source, ignore_system_fonts=True)
    bare, thirty = time.perf_counter() - start, seconds(ours, [1, 30])
    yield "30 sheets and solutions as PDF, from cold", "60 bare Typst compilations", thirty, bare, 1 / 2
    yield "300 sheets and solutions as PDF", "ten times 30 sheets", seconds(ours, [1, 300]), 10 * thirty, 1


def marking():
    """A third of the answers are wrong. A page of working is the whole derivation of a student's last answer."""
    topics = ["prediction", "does-it-apply", "finite-sum", "thompson"]
    sheets = [Worksheet.generate(4, 1, variant, topics) for variant in range(1, 301)]
    parts = [[part for problem in sheet.problems for part in problem.parts] for sheet in sheets]
    assert len(parts[0]) == 10

    def cell(answer, worked=False):
        wrong = draw.random() < 1 / 3
        if isinstance(answer, bool):
            return "yes" if answer != wrong else "no"
        if isinstance(answer, Beta):
            return f"Beta({answer.a + wrong}, {answer.b})"
        if worked:
            return "\n".join(map(printers.as_text, explain(answer).equations)) + " = 0.123" * wrong
        return f"{1 - answer if wrong else answer:.4f}"

    with tempfile.TemporaryDirectory() as folder:
        command, answers = [sys.executable, "-m", "exactbeta"], Path(folder, "answers.csv")
        options = f"worksheet --variants 300 --count 4 --seed 1 --topic {' --topic '.join(topics)} --format text"
        written = seconds(run, [[*command, *options.split(), "--force", "--out", folder]] * 2)

        def marked(header, rows):
            answers.write_bytes(to_csv([["variant", *(part.label for part in header)], *rows]))
            return seconds(run, [[*command, "mark", folder, answers, "--force", "-o", f"{folder}/marks.csv"]] * 2)

        for worked, ending in ((False, ""), (True, ", one a page of working")):
            rows = [[k, *(cell(p.answer, worked and p is own[-1]) for p in own)] for k, own in enumerate(parts, 1)]
            work = f"`mark`, 300 students and 10 parts{ending}"
            yield work, "writing their sheets as text", marked(parts[0], rows), written, 1
        pages = marked(parts[0][-1:], [[row[0], row[-1]] for row in rows[:200]])
        imports = 10 * seconds(run, [[sys.executable, "-c", "import sympy"]] * 6)
        yield "`mark`, 200 students with a page of working each", "ten runs of `import sympy`", pages, imports, 1


def designs():
    import numpy as np

    a, b = Prior(1, 1, name="A"), Prior(1, 1, name="B")

    def simulation(rates):
        """Only the trials: their final decisions, which would cost more, are left out."""
        generator, trials = np.random.default_rng(0), np.arange(100_000)
        shapes = np.ones((2, 2, len(trials)))
        for _ in range(100):
            arm = generator.beta(shapes[:, 0], shapes[:, 1]).argmax(axis=0)
            shapes[arm, 1 * (generator.random(len(trials)) >= np.take(rates, arm)), trials] += 1

    def figures(design, rates):
        table = design.at(dict(zip("AB", rates)))
        return str(table.success), str(table.successes)

    pairs = [(draw.randint(20, 40) / 100, draw.randint(41, 60) / 100) for _ in range(50)]
    first = seconds(lambda rates: figures(Design(b > a, 100, 0.95), rates), pairs[:6])
    yield "Thompson design, n = 100", "100,000 trials in NumPy", first, seconds(simulation, pairs[:4]), 3
    design = Design(b > a, 100, 0.95)
    more = seconds(lambda many: [figures(design, rates) for rates in many], [pairs] * 4)
    yield "the same at 50 more pairs of rates", "the first pair", more, first, 1


def boundaries():
    def ours(p):
        options = {"looks": range(1, 36), "monitor": "predictive", "futility": 0.1, "efficacy": 0.9}
        return Design(Prior(1, 1) > p, 36, 0.9, **options).boundaries()

    def peer(p):
        def predictive(s, n):
            now = Beta(1 + s, 1 + n - s).future(36 - n)
            return sum(P(now == k) for k in range(37 - n) if P(Beta(1 + s + k, 37 - s - k) > p) > 0.9)

        return {n: [predictive(s, n) for s in range(n + 1)] for n in range(1, 36)}

    rates = [k / 100 for k in range(20, 30)]
    yield (
        "predictive boundaries, n = 36, every look",
        "a loop over `P`",
        seconds(ours, rates),
        seconds(peer, rates[:3]),
        50,
    )


def replay():
    def ours(patients):
        path = Trial({"A": Prior(1, 1), "B": Prior(1, 1)}).replay(patients)
        return [turn.allocation["A"] for turn in path], path.probability

    def peer(patients):
        rates, chances = {"A": Beta(1, 1), "B": Beta(1, 1)}, []
        for arm, outcome in patients:
            chances.append(P(rates["A"] > rates["B"]))
            rates[arm] = rates[arm].update(successes=outcome, trials=1)
        return chances

    inputs = [[(draw.choice("AB"), int(draw.random() < 0.3)) for _ in range(100)] for _ in range(40)]
    yield "`replay`, two arms, n = 100", "a loop over `P`", seconds(ours, inputs), seconds(peer, inputs), 1


def duration(time):
    return next(
        (f"{time / size:.3g} {unit}" for size, unit in ((1, "s"), (1e-3, "ms")) if time >= size),
        f"{time * 1e6:.3g} µs",
    )


def main(wanted):
    print("| Work | Beside | Ours | Theirs | Theirs ÷ ours | Target | Met |\n" + "| --- " * 7 + "|")
    for rows in (
        exact_two_arms,
        floor,
        smallest,
        exact_many_arms,
        fifty_digits,
        fifteen_digits,
        fifteen_digits_many_arms,
        hundred_digits,
        unequal_arms,
        small_margin,
        intervals,
        hdi,
        cold_start,
        moments,
        abridged,
        checking,
        worksheets,
        marking,
        designs,
        boundaries,
        replay,
    ):
        if wanted and not any(word in rows.__name__ for word in wanted):
            continue
        for work, peer, ours, theirs, target in rows():
            ratio = theirs / ours
            goal = f"{round(target, 2):,g} | {'yes' if ratio >= target else '**no**'}" if target else "none | "
            print(
                f"| {work} | {peer} | {duration(ours)} | {duration(theirs)} | {ratio:,.{2 * (ratio < 10)}f} | {goal} |",
                flush=True,
            )


if __name__ == "__main__":
    main(sys.argv[1:])
