"""The calculator's language. The stored values come from mpmath's quadrature; the others are worked by hand."""

import json
import pickle
import subprocess
import sys
from decimal import Decimal
from fractions import Fraction as F
from pathlib import Path

import mpmath
import pytest
import sympy
from click.testing import CliRunner

from exactbeta import Beta, ExactBetaError, P, Prior, Trial, calc, check, explain, verify
from exactbeta.cli import main
from exactbeta.core.numbers.real import Real
from exactbeta.model import substitution

CASES = json.loads((Path(__file__).parent / "questions.json").read_text("utf-8"))
X, Y = Beta(3, 2, name="X"), Beta(2, 3, name="Y")  # densities 12x²(1 − x) and 12y(1 − y)²
U, V, W = (Beta(1, 1, name=name) for name in "UVW")  # so that events are areas in the unit square or cube


def stored(key):
    return [pytest.param(case["question"], case[key], id=case["question"]) for case in CASES if key in case]


def command(*words):
    return CliRunner().invoke(main, ["calc", *words])


@pytest.mark.parametrize(("text", "value"), stored("value"))
def test_stored_values(text, value):
    values = value if isinstance(value, list) else [value]
    wanted = [Decimal(f"{Decimal(x):.24e}") for x in values]
    found, printed = calc(text), json.loads(command(text, "--digits", "25", "--json").output)
    assert [x.decimal(25) for x in (found if isinstance(value, list) else [found])] == wanted
    assert [Decimal(x["decimal"]) for x in printed.get("answers", [printed])] == wanted


@pytest.mark.parametrize(("text", "formula"), stored("formula"))
def test_stored_formulas(text, formula):
    assert sympy.simplify(calc(text).exact - sympy.sympify(formula)) == 0
    assert json.loads(command(text, "--json").output)["exact"] in command(text).output
    assert check(calc(text), formula).correct and check(calc(text), f"2*({formula})").correct is False


@pytest.mark.slow
@pytest.mark.parametrize(("text", "reason"), stored("refused"))
def test_stored_refusals(text, reason):
    with pytest.raises(ExactBetaError, match=reason):
        calc(text)
    assert command(text).exit_code == 2


@pytest.mark.slow
@pytest.mark.parametrize("text", [case["question"] for case in CASES if "refused" not in case])
def test_every_stored_answer_is_explained_and_verified(text):
    answer = calc(text)
    report = verify(answer)
    assert explain(answer)[-1].kind == "answer" and report.passed
    assert any(one.passed and not one.name.endswith("bounds") for one in report.checks)


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("1/2 + 1/3", F(5, 6)),
        ("c = B(3,2); 1/c", 12),
        ("Z = B(3,2); P(Z > 1/2)", F(11, 16)),
        ("size = 4; post ~ update(Beta(1,1), 3 of size); 2post_mean; post_mean = mean(post)", F(4, 3)),
        ("D = U - V; variance(D)", F(1, 6)),
        ("mean(UV)", F(1, 4)),
        ("P(U > V > W)", F(1, 6)),
        ("P(U + V > 3/2)", F(1, 8)),
        ("P(U > V + W)", F(1, 6)),
        ("P(U > 1/2 or V > 1/2)", F(3, 4)),
        ("P(U > 1/2 and not (V > 1/2 or W > 1/2))", F(1, 8)),
        ("P(U < max(V, W))", F(2, 3)),
        ("P(U(1 - U) > 3/16)", F(1, 2)),
        ("P(|U - V| < 1/2 | U < 1/2)", F(3, 4)),
        ("P(U > 3/4 | U > 1/2)/P(V > 3/4 given V > 1/4)", F(3, 2)),
        ("P(U > mean(X))", F(2, 5)),
        ("mean(max(U, V, W)), 0", (F(3, 4), 0)),
        ("mean(min(U, V))", F(1, 3)),
        ("mean((U - mean(U))^4)", F(1, 80)),
        ("mean(log(U))", -1),
        ("S ~ Binomial(3, U); P(S != 1)", F(3, 4)),
        ("P(future(U, 1) + future(V, 1) = 1)", F(1, 2)),
        ("sum(k=0 to 2) k P(future(U, 2) = k)", 1),
        ("Σ_{j=1}^{4} j^2", 30),
        ("∫_0^1 x pdf(X, x) dx", F(3, 5)),
        ("mean(cdf(Y, X))", F(53, 70)),
        ("pbeta(1/2, 3, 2) + dbinom(1, 2, 1/2) + qbeta(1/4, 2, 1)", F(21, 16)),
        ("median(1/U)", 2),
        ("P(1 - (1 - U)^2 > 3/4)", F(1, 2)),
        ("variance(future(U, 5000)/5000)", F(5002, 12 * 5000)),
        ("log(100)/log(10) + log(4) - 2 log(2)", 2),
        ("P(new > 1/2) where new ~ Beta(3,2)", F(11, 16)),
        ("Z ~ update(Beta(1,1), 0 of n); smallest(n, mean(Z) < 0.1)", 9),
        ("smallest(n, mean(update(Beta(1,1), 3 of n)) < 1/2)", 7),
        ("smallest(n, (n - 5)^2 < 2)", 4),
        ("mean(Prior(mean=0.4, variance=0.02))", F(2, 5)),
    ],
)
def test_text(text, value):
    assert calc(text, X=X, Y=Y, U=U, V=V, W=W) == value


@pytest.mark.parametrize(
    ("text", "holds"),
    [
        ("P(X > Y) > 0.75 and n < 20", True),
        ("P(X > Y) > 0.76 or not n = 12", False),
        ("n == 3*4", True),
        ("0.5 < mean(X) <= 0.6", True),
        ("n > 13 and mean(update(X, 13 of n)) > 0", False),
    ],
)
def test_a_comparison_of_answers_is_true_or_false(text, holds):
    truth = calc(text, X=X, Y=Y, n=12)
    assert bool(truth) is holds and repr(truth) == str(holds) and truth.as_dict()["holds"] is holds
    assert check(truth, "yes").correct is holds and explain(truth)[-1].kind == "answer"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("variance(1/Y)", "the variance is infinite"),
        ("mean(1/U - 1/(1 - U))", "infinite or undefined"),
        ("mean(exp(X))", "no exact mean"),
        ("P(X + exp(X) > 2)", "cannot be solved"),
        ("1/2 mean(X)", r"^'1/2 mean\(X\)' has two readings"),
        ("median(X(1 - X))", "only rises or only falls"),
        ("log(mean(X) - 1)", "undefined"),
        ("1 + interval(X)", "several values"),
        ("X + Y", "no one number"),
        ("mean(X)^(10^9)", "too large|300,000 digits"),
        ("mean((1 + X)^100000)", "too long"),
        ("sum(k=0 to 10^9) P(future(X, 5) = k)", "too many terms"),
        ("smallest(n, smallest(k, k > n) > 3)", "search within a search"),
        ("smallest(n, n > 9, 5)", "no n up to the limit of 5"),
        ("q = 1 - q; q", "defined by itself"),
        ("q = 1; q = 2; q", "defined twice"),
        ("mean(X) + rate", "rate has no value"),
        ("ppf(X, 0.5)", "quantile"),
        ("pnorm(0.5, 0.4, -sd(X))", "must be positive"),
        ("pnorm(0.5, mean=0.4, sd=1)", "takes no names"),
        ("sum(k=1 to inf) 1/2^k", "infinity cannot be used"),
        ("; ".join(["a0 = mean(X)", *(f"a{i + 1} = a{i}*a{i}" for i in range(20)), "a20"]), "too long"),
    ],
)
def test_refusals(text, message):
    with pytest.raises(ExactBetaError, match=message):
        calc(text, X=X, Y=Y, U=U)


def test_operators_build_what_text_does():
    pairs = {
        "mean(X/(1 - X))": (X / (1 - X)).mean(),
        "variance(2X - Y)": (2 * X - Y).variance(),
        "P(X > Y | X > 1/2)": P(X > Y, given=X > 0.5),
        "P(not X > Y)": P(~(X > Y)),
        "P(X > 1/2 or Y > 1/2)": P((X > 0.5) | (Y > 0.5)),
        "9 P(X > Y)": 9 * P(X > Y),
        "1 - P(X > Y)": 1 - P(X > Y),
    }
    for text, built in pairs.items():
        assert explain(calc(text, X=X, Y=Y)).render() == explain(built).render()
        assert pickle.loads(pickle.dumps(built)).statement == built.statement


def solution(text):
    return " ".join(explain(calc(text, X=X, Y=Y)).render().split())


@pytest.mark.parametrize(
    ("text", "right", "wrong"),
    [
        ("mean(update(Beta(a,b), s of n))", "(a+s)/(a+b+n)", "(a+2)/(a+b+n)"),
        ("P(future(Beta(2,1), n) = k)", "2(k+1)/((n+1)(n+2))", "4/((n+1)(n+2))"),
        ("mean(update(Beta(1,1), s of m))", "(1+s)/(2+m)", "(1+s)/(1+m)"),
        ("P(Beta(1,1) < c)", "c", "1 - c"),
        ("update(Beta(a,b), s of n)", "Beta(s+a, n-s+b)", "Beta(a+2, b+n-s)"),
    ],
)
def test_a_formula_must_hold_at_other_counts_too(text, right, wrong):
    assert [check(calc(text), x).correct for x in (right, wrong)] == [True, False]


def test_a_wrong_fraction_with_its_decimal_is_diagnosed():
    assert check(X > Y, "23/70 ≈ 0.328571").mistakes[0].name == "dropped_coefficients"


def test_the_verdict_on_a_formula_states_the_formula():
    for answer in ("a/(a + 2)", "3/5"):
        assert "is a/(a + 2)" in check(calc("mean(Beta(a, 2))"), answer).as_dict()["message"]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (
            "smallest(n, P(update(Beta(1,4), 0 of n) < 0.1) >= 0.95)",
            "P(θ < 0.1) ≥ 0.95 (where θ ~ Beta(1, 4 + n)) is 25",  # 0.9²⁹ < 0.05 < 0.9²⁸
        ),
        ("m = 20; Z ~ update(Beta(1,1), s of m); smallest(s, mean(Z) > 1/2)", "(where Z ~ Beta(1 + s, 21 − s)) is 11"),
        ("smallest(n, mean(update(Beta(1,1), 3 of n)) < 1/2)", "(where θ ~ Beta(4, n − 2)) is 7"),
        ("smallest(n, mean(update(X, n of n)) > 0.8)", "Beta(3 + n, 2)) is 6"),
        (
            "smallest(n, mean(update(mixture(0.5 point(1/4) + 0.5 point(3/4)), n of n)) > 0.72)",  # odds of 3ⁿ > 47/3
            "> 0.72 (where θ has the distribution (1/2) point(0.25) + (1/2) point(0.75), updated with n of n) is 3",
        ),
        ("smallest(n, sd(Prior(mean=0.3, size=n)) < 0.1)", "size = n)) < 0.1 is 21"),
        ("Phi(mean(X - Y)/sd(X - Y))", "Substitute Φ(E[X − Y]/sd(X − Y)) = Φ((1/5)/(√2/5)) ≈ Φ(0.707107) ≈ 0.7602"),
        ("pnorm(0.5, mean(X), sd(X))", "Φ(−0.5) ≈ 0.3085"),
        ("Phi(1/sqrt(2))", "≈ Φ(0.707107) ≈ 0.760250"),
        ("dbinom(2, 3, 0.6)", "C(3,2) · 0.6²(1 − 0.6)¹ = 54/125"),
        ("pbinom(1, 3, 0.6)", "C(3,j) · 0.6^j (1 − 0.6)^(3−j) = 44/125"),
        ("P(mixture(1 point(1/2) + 1 X) = 1/2)", "the chances are"),
    ],
)
def test_a_solution_reads_as_a_textbook_would(text, words):
    assert words in solution(text)


def test_only_a_sum_is_called_a_sum():
    for text in ("mean(100 X)", "mean(1/(1 - X))", "mean(2 X Y)"):
        assert "sum" not in solution(text).replace("assum", "") and "Add" not in solution(text)
    assert "The mean of a sum" in solution("mean(X + X^2)")


def test_a_report_keeps_the_case_of_a_label():
    assert "E[X]: quadrature" in str(verify(calc("2 mean(X)", X=X)))


def test_long_arithmetic_on_results_stays_a_number():
    assert sum([P(X > Y)] * 7000) == 5300


def test_a_prior_from_its_mode_and_a_quantile():
    prior = calc("Prior(mode=0.9, Q(0.05) = 0.7)")
    assert prior.shapes == (F("15.03"), F("2.559"))  # mpmath's findroot gives 15.0342 and 2.55936
    assert verify(prior).passed and "mode" in explain(prior).render()
    assert Prior.from_mode(1, quantile={0.125: 0.5}).shapes == (3, 1)


def test_follow_through_by_substitution():
    def again(text, earlier, value):
        found = substitution.with_answers(calc(text, X=X, Y=Y), [(calc(earlier, X=X, Y=Y), Real.of(value))])
        return found and found.answer

    assert again("q = P(X > Y); q/(1 - q)", "P(X > Y)", F(3, 4)) == 3
    assert again("10 (1 - P(X > Y))", "1 - P(X > Y)", F(1, 5)) == 2
    assert again("mean(X) + 2 sd(X)", "variance(X)", F(1, 100)) == F(4, 5)
    assert again("P(X > 3/4 | X > 1/2)", "P(X > 1/2)", F(1, 2)) == F(67, 128)
    assert again("P(X > mean(Y))", "mean(Y)", F(1, 2)) == F(11, 16)
    assert bool(again("P(X > Y) > 0.9", "P(X > Y)", F(19, 20)))
    assert again("mean(X) + 1", "mean(Y)", 0) is None
    assert again("P(Y > X)", "P(X > Y)", F(3, 4)) == again("P(X < 1/2)", "P(X > 1/2)", F(3, 4)) == F(1, 4)
    assert again("variance(X)", "sd(X)", F(1, 4)) == F(1, 16)
    assert again("mean(X - Y)", "mean(X)", F(1, 2)) == F(1, 2) - F(2, 5)
    assert again("sd(X - Y)", "variance(X)", F(3, 25)) == F(2, 5)  # Var(Y) is 1/25
    assert again("predictive(X, Y)", "P(X > Y)", F(3, 4)) == F(3, 4) * F(3, 5) + F(1, 4) * F(2, 5)


@pytest.mark.slow
def test_a_numeric_question_imports_no_heavy_library():
    script = "import sys, exactbeta; exactbeta.calc('X ~ Beta(3,2); sd(log(X)) + 1').statement; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert not {"sympy", "numpy", "mpmath"} & set(loaded)


@pytest.mark.parametrize(
    ("text", "formula"),
    [
        ("mode(update(Beta(a,b), s of n))", "(a + s - 1)/(a + b + n - 2)"),
        ("P(future(Beta(1,1), n) = k)", "1/(n + 1)"),
        ("P(future(update(Beta(1,1), n of n), m) = m)", "(n + 1)/(n + m + 1)"),
        ("P(future(Beta(a,b), 2) >= 1)", "1 - b*(b + 1)/((a + b)*(a + b + 1))"),
        ("P(future(Beta(a,b), 2) = 3)", "0"),
        ("variance(future(Beta(a,b), n))", "n*a*b*(a + b + n)/((a + b)**2*(a + b + 1))"),
        ("Z ~ Beta(1,1); mean(Z | future(Z, n) = k)", "(k + 1)/(n + 2)"),
        ("P(u < Beta(2,1) < t)", "t**2 - u**2"),
        ("P(Beta(a,1) > 1/2)", "1 - 2**-a"),
        ("B(a + 1, b)/B(a,b)", "a/(a + b)"),
    ],
)
@pytest.mark.slow
def test_formulas_in_symbols(text, formula):
    answer = calc(text)
    assert sympy.simplify(answer.exact - sympy.sympify(formula)) == 0
    assert verify(answer).passed and explain(answer)[-1].kind == "answer"


def test_a_posterior_in_symbols_is_judged_by_algebra():
    posterior = calc("posterior(update(Beta(a,b), s of n))")
    verdicts = [check(posterior, text).correct for text in ("Beta(s + a, n + b - s)", "Beta(a + s, b + n)", "a + s")]
    assert verdicts == [True, False, None]


def test_a_long_denominator_is_shown_with_its_decimal():
    answer = P(Beta(9, 6) > 0.5)
    assert (repr(answer), str(answer), repr(P(X > Y))) == ("12911/16384 ≈ 0.788025", "12911/16384", "53/70")


@pytest.mark.parametrize(("guess", "ours"), [("sd", "std"), ("ppf", "quantile"), ("rvs", "sample")])
def test_a_guessed_name_is_told_ours(guess, ours):
    with pytest.raises(AttributeError, match=rf"use \.{ours}\("):
        getattr(X, guess)


def test_samples_follow_the_distribution():
    draws = X.sample(4000, seed=1)
    assert draws == X.sample(4000, seed=1) and abs(sum(x > 0.5 for x in draws) / 4000 - 11 / 16) < 0.03


@pytest.mark.parametrize("higher_is_better", [True, False])
def test_a_simulated_path_shows_the_draws_that_chose_each_arm(higher_is_better):
    path = Trial({"A": Prior(1, 1), "B": Prior(1, 1)}, higher_is_better).run(0.4, 12, seed=3)
    best = max if higher_is_better else min
    assert all(turn.arm == best(turn.draws, key=turn.draws.get) for turn in path) and "Draw A" in path.render()


@pytest.mark.slow
@pytest.mark.parametrize("bound", ["0.01", "0.0999", "0.1005"])
def test_a_comparison_within_a_range_at_a_websites_sizes(bound):
    mp = mpmath.mp.clone()
    mp.dps = 20
    (a, b), (c, d) = (20_100, 179_900), (20_000, 180_000)
    # Both rates are within 0.008, which is 12 standard deviations, of 0.1.
    edges = mp.linspace(max(mp.mpf(bound), mp.mpf("0.092")), mp.mpf("0.108"), 9)

    def density(x):
        return mp.exp((a - 1) * mp.log(x) + (b - 1) * mp.log1p(-x) - mp.log(mp.beta(a, b)))

    def below(x):
        """P(Y < x), as the binomial tail from c successes in c + d − 1."""
        n, total, j = c + d - 1, 0.0, c
        term = float(mp.binomial(n, c) * x**c * (1 - x) ** (n - c))
        while term > 1e-17 * total:
            total, term, j = total + term, term * (n - j) / (j + 1) * float(x) / float(1 - x), j + 1
        return total

    def area(function):
        return mp.quad(function, edges, method="gauss-legendre", maxdegree=3)

    found = calc(f"P(X > Y | X > {bound})", X=Beta(a, b), Y=Beta(c, d))
    assert float(found) == pytest.approx(float(area(lambda x: density(x) * below(x)) / area(density)), rel=1e-9)


def test_a_long_root_is_kept_in_the_value_and_left_out_of_the_sentence():
    spread = (Beta(30, 20) - Beta(21, 33)).std()  # √(2/425 + 7/1620)
    assert repr(spread).startswith("√21131/1530 ≈") and "√" not in spread.statement and "0.09501" in spread.statement
