import re

import pytest

from exactbeta import Beta, ExactBetaError, Mixture, P, SameAs, Trial, check, explain
from tests.benchmarks import working
from tests.checker import fuzzing

R = P(Beta(3, 2) > Beta(2, 3))

DISPLAYED = {
    (2, 1, 1, 2): [
        r"P(X>Y) =2\frac{B(3,2)}{B(2,1)}",
        r"+\frac{B(4,1)}{B(2,1)}",
        r"=2\frac{1/12}{1/2}+\frac{1/4}{1/2}",
        r"=\frac{1}{3}+\frac{1}{2}",
        r"=\frac{5}{6}\approx 0.8333.",
    ],
    (3, 2, 2, 3): [
        r"\begin{aligned} P(X>Y) &=6\frac{B(5,4)}{B(3,2)} +4\frac{B(6,3)}{B(3,2)} +\frac{B(7,2)}{B(3,2)}\\",
        r"&=6\frac{1/280}{1/12} +4\frac{1/168}{1/12} +\frac{1/56}{1/12}\\",
        r"&=\frac{9}{35}+\frac{2}{7}+\frac{3}{14}",
        r"=\frac{53}{70}\approx 0.7571. \end{aligned}",
    ],
    (0.5, 1, 1, 1): [r"P(X>Y) =\frac{B(3/2,1)}{B(1/2,1)}", r"=\frac{2/3}{2}", r"=\frac{1}{3}\approx 0.3333."],
}


@pytest.mark.slow
@pytest.mark.parametrize("shapes", DISPLAYED)
def test_displayed_calculations_and_every_change_of_one_number(shapes):
    event, lines = Beta(*shapes[:2]) > Beta(*shapes[2:]), DISPLAYED[shapes]
    assert check(event, " ".join(lines)).correct and check(event, "\n".join(lines)).correct
    for i, line in enumerate(lines):
        for number in re.finditer(r"\d+(\.\d+)?", line):
            changed = number[0][:-1] + str((int(number[0][-1]) + 2) % 10)
            spoiled = [*lines[:i], line[: number.start()] + changed + line[number.end() :], *lines[i + 1 :]]
            verdict = check(event, "\n".join(spoiled))
            assert not verdict.correct and verdict.line == i + 1, spoiled


def test_a_slip_is_followed_through_and_a_second_is_found():
    verdict = check(
        R,
        """B(3,2) = 1/12
        B(6,3) = 1/186
        P(X>Y) = 6B(5,4)/B(3,2) + 4B(6,3)/B(3,2) + B(7,2)/B(3,2)
        = 6(1/280)/(1/12) + 4(1/186)/(1/12) + (1/56)/(1/12)
        = 9/35 + 8/31 + 3/14
        = 0.739""",
    )
    assert [(x.line, x.status) for x in verdict.lines] == [
        (1, "holds"),
        (2, "wrong"),
        (3, "holds"),
        (4, "follows"),
        (5, "follows"),
        (6, "wrong"),
    ]
    assert "B(6,3) is 1/168, not 1/186" in verdict.render()


@pytest.mark.parametrize(
    ("text", "correct", "line"),
    [
        ("P(X>Y) = 0.257 + 0.286 + 0.214 = 0.757", True, None),
        ("P(X>Y) = 0.257 + 0.296 + 0.214 = 0.767", False, 1),
        ("P(Y>X) = 17/70\nP(X>Y) = 1 - 17/70 = 53/70", True, None),
        ("B(5,4) = 1/281\nP(X>Y) = 53/70", None, 1),
        ("B(5,4) = 1/281", False, 1),
        ("6*12/280 = 9/35", None, None),
        ("B(5,4) = 1/280", None, None),
        ("P(X>Y) = 53/70 > 1/2", True, None),
        ("P(X>Y) = 0.757 > 0.5, so X is probably better", True, None),
        ("P = 53/70\n0 < 53/70 < 1", True, None),
        ("P(X>Y) > 53/70", None, 1),
        ("P(X>Y) < 0.757", None, 1),
        ("It is not 53/70", None, None),
        ("The mean at 1/2 is about 0.6.\nP(X>Y) = 53/70", True, None),
        ("The chance that 0 < X - Y < 1.5 is about 0.757", True, None),
        ("F_Y(x - 0.6) = 6(x-0.6)^2 - 8(x-0.6)^3 + 3(x-0.6)^4\nP = 53/70", True, None),
        ("0.757 to 3 decimal places", True, None),
        ("0.757 (exactly 53/70)", True, None),
        ("53 out of 70", True, None),
        ("t = 3 @ 4\nP(X>Y) = 53/70", None, None),
        ("9/35 + 2/7 + 3/15\n53/70", None, None),
        ("P(X>Y) = 53/70\nw = 1/0", None, 2),
        ("P(X>Y) = B(0,0) = 53/70", None, 1),
        ("B(5,4) = 4!3!/8! = 1/280\nP(X>Y) = ∫₀¹ 12x²(1-x)(6x² - 8x³ + 3x⁴) dx = 53/70", True, None),
    ],
)
def test_verdicts(text, correct, line):
    verdict = check(R, text)
    assert (verdict.correct, verdict.line) == (correct, line)


TWO = Trial.from_counts({"A": "4/6", "B": "2/6"})
THREE = Trial({"A": Beta(3, 2), "B": Beta(2, 3), "C": Beta(2, 2)})
MIRRORED = Trial([Beta(2, 1), Beta(1, 2)])


@pytest.mark.parametrize(
    ("subject", "text", "line"),
    [
        (TWO.means()["A"], "s=4, f=2\nm_A = (1+s)/(2+s+f) = 5/8", None),
        (TWO.means()["A"], "a=1, b=1, s=4, f=2\n(a+s)/(a+b+s+f) = 5/8", None),
        (TWO.means()["A"], "P(Y_new = 1 | H) = 5/8", None),
        (TWO.means()["A"], "Posterior: Beta(5,3)\nP = 5/8", None),
        (TWO.means()["A"], "Posterior: Beta(4,2)\nP = 5/8", 1),
        (TWO.best()["A"], "θ_A ~ Beta(3,5), θ_B ~ Beta(5,3)\nq_A = 0.857", 1),
        (THREE.best()["A"], "P(A>B) = 53/70\nP(A>C) = 22/35\nP(A>B and A>C) = 0.536", None),
        (THREE.best()["A"], "P(A>B)*P(A>C) = 0.536", 1),
        (Beta(5, 3).future(2) >= 1, "P(K=0) = 3/8*4/9 = 1/6\nP(K>=1) = 1 - 1/6 = 5/6", None),
        (MIRRORED.predictive(MIRRORED.allocation()), r"\sum_j r_j m_j = 11/18", None),
    ],
)
def test_working_for_other_quantities(subject, text, line):
    verdict = check(subject, text)
    assert (verdict.correct, verdict.line) == (None if line else True, line), verdict


def test_an_ambiguous_line_says_how_it_was_read():
    verdict = check(R, "1/B(5,4) = 8!/4!3! = 280\nP = 53/70")
    assert verdict.correct and "divides by all of it" in " ".join(verdict.render().split())


@pytest.mark.parametrize(
    ("question", "text", "method"),
    [
        ("3 2 2 3", "P(X>Y) = 9/35 + 2/7 + 3/14 = 53/70", "sum"),
        ("3 2 2 3", "P(Y>X) = 6/35 + 1/14 = 17/70\nP(X>Y) = 53/70", "sum"),
        ("3 2 2 3", "P(X>Y) = (36 + 16 + 1)/70 = 53/70", "fisher"),
        ("3 2 2 2", "P(X>Y) = g(2,2,2,2) + h(2,2,2,2)/2 = 22/35", "recurrence"),
        ("2 1 1 2", "P(X>Y) = ∫ 2x(2x - x^2) dx = 5/6", "integral"),
        ("2 1 1 2", "P(X>Y) = 2E[X] - E[X^2] = 5/6", "moments"),
        ("2 2 2 2", "By symmetry, P(X>Y) = 1/2", "symmetry"),
        ("P(Beta(5,3) > 1/2)", "1 - pbeta(0.5, 5, 3) = 0.7734", "cdf"),
        ("P(Beta(5,3) > 1/2)", "P = (1 + 7 + 21 + 35 + 35)/128 = 99/128", "binomial tail"),
        ("P(future(Beta(6,4), 5) >= 4)", "36/143 + 18/143 = 54/143", "beta-binomial"),
        ("mean(Beta(9,5))", "9/(9 + 5) = 9/14", "formula"),
        ("predictive(Beta(2,1), Beta(1,2))", "(5/6)(2/3) + (1/6)(1/3) = 11/18", "weighted average"),
        ("3 2 2 3", "P(X>Y) = 50/70 + 3/70 = 53/70", None),
        ("3 2 2 3", "P(X>Y) = ∫ f_X(x) F_Y(x) dx = 53/70", None),
        ("3 2 2 3", "53/70", None),
    ],
)
def test_the_method_is_named(question, text, method):
    verdict = check(working.asked(question), text)
    assert (verdict.correct, verdict.method, verdict.as_dict()["method"]) == (True, method, method)


@pytest.mark.parametrize(
    ("text", "parts"),
    [
        ("P(X>Y) = 9/35 + 2/7 + 3/14 = 53/70", (True, True, True, "sum")),
        ("P(X>Y) = 9/35 + 2/7 + 3/14 = 51/70", (False, False, False, "sum")),
        ("B(5,4) = 4!3!/8! = 1/281\nP(X>Y) = 53/70", (None, True, False, None)),
        ("P(Y>X) = 6/35 + 1/14 = 17/70", (None, None, True, None)),
        ("t = 3 @ 4\nP(X>Y) = 53/70", (None, True, None, None)),
    ],
)
def test_answer_arithmetic_and_method_are_judged_apart(text, parts):
    verdict = check(R, text)
    assert (verdict.correct, verdict.answer, verdict.arithmetic, verdict.method) == parts


def said(verdict):
    return " ".join(verdict.render().split())


def test_the_other_question_is_named():
    assert "stops at P(Y > X) = 17/70" in said(check(R, "P(Y>X) = 6/35 + 1/14 = 17/70"))
    assert "stops at E[X] = 3/5" in said(check(R, "E[X] = 3/(3 + 2) = 3/5"))


def test_a_formula_that_holds_only_here_is_not_confirmed():
    verdict = check(Beta(3, 1) > Beta(2, 2), "P(X>Y) = (a + b)/(a + c) = 4/5")
    assert verdict.correct is None and "not for others" in said(verdict)
    assert check(Beta(3, 1) > Beta(1, 1), "P(X>Y) = a/(a + b) = 3/4").correct


def test_what_is_unread_does_not_join_its_neighbours():
    verdict = check(Beta(5, 3) > 0.5, "B(5,3) = 1/105\n\\mystery{3}\n= 99/128")
    assert verdict.correct is None


@pytest.mark.parametrize("format", ["text", "latex", "markdown"])
@pytest.mark.parametrize("shapes", [(3, 2, 2, 3), (1.5, 0.5, 1, 2), (320, 682, 322, 680)])
def test_a_whole_derivation_with_its_prose(shapes, format):
    event = Beta(*shapes[:2]) > Beta(*shapes[2:])
    verdict = check(event, explain(event).render(format))
    assert (verdict.correct, verdict.method) == (True, "sum"), verdict


@pytest.mark.slow
@pytest.mark.parametrize(
    "text",
    [
        "1+" * 60_000,
        "1/2 = " * 15_000 + "1/2",
        "(" * 101 + "1" + ")" * 101,
        "9^9^9",
        "(10^9)!",
        "1e999999999",
        "2" + "^2" * 500,
        "1" + "/2" * 5000,
        "(((3!)!)!)!",
        r"\sum_{j=1}^{10^9} j",
        r"\sum_{i=1}^{4000}\sum_{j=1}^{4000} (i+j)",
        "∫ (1+x+x^2)^1999 dx",
        "Γ(10^9)",
    ],
    ids=lambda text: text[:12],
)
def test_what_is_too_large_is_refused(text):
    with pytest.raises(ExactBetaError):
        check(R, text)


@pytest.mark.slow
def test_fuzzing():
    outcomes = {getattr(fuzzing.attempt(seed), "correct", "refused") for seed in range(400)}
    assert outcomes >= {False, None}


def test_the_edit_that_mends_a_program_is_named():
    verdict = check(Beta(5, 3) > 0.5, ">>> post = stats.beta(3, 5)\n>>> post.sf(0.5)\n0.2265625")
    assert (verdict.line, verdict.suspect) == (None, 1) and "with 5, 3 in place of 3, 5" in said(verdict)


def test_the_distribution_of_the_writers_own_variable():
    page = "U = 1 - X, so U ~ Beta({})\nP(X>Y) = 53/70"
    assert [check(R, page.format(shapes)).correct for shapes in ("2,3", "2,4")] == [True, None]


@pytest.mark.parametrize(("moment", "correct"), [("9/20", True), ("12/35", None)])
def test_moments_of_a_mixture_with_a_point_mass(moment, correct):
    """By hand: (3/7)(1/4) + (4/7)(3/5) = 9/20, and 9/20 − (9/14)² = 9/245."""
    coin = Mixture([(3, 0.5), (4, Beta(3, 1))])
    assert check(coin.variance(), f"E[θ²] = {moment}\nVar(θ) = 9/245").correct is correct


def test_a_certain_tie():
    tied = Trial({"1": Beta(2, 2), "2": SameAs("1")})
    page = "θ1 = θ2 = Θ ~ Beta(2,2)\nP(θ1 = θ2) = 1\nq1 = P(θ1 ≥ θ2) = {}\nr1 = r2 = 1/2\nm1 = 2/(2+2) = 0.5"
    for asked in (tied.best(), tied.allocation(), tied.means()):
        assert check(asked["1"], page.format("1")).correct
        assert check(asked["1"], page.format("1/2")).line == 3


def test_one_diagnosis_is_not_said_twice():
    verdict = check(Beta(8, 4).mean(), "7/10")
    assert "sample proportion was given" in said(verdict) and "prior was left out" not in said(verdict)


def test_a_slip_that_is_carried_into_a_formula_is_not_a_new_one():
    verdict = check(R, "B(6,3) = 1/186\nP(X>Y) = 6B(5,4)/B(3,2) + 4B(6,3)/B(3,2) + B(7,2)/B(3,2)\n= 9/35 + 8/31 + 3/14")
    assert [x.status for x in verdict.lines] == ["wrong", "holds", "follows"]


def test_what_is_worked_from_a_wrong_posterior_follows():
    new, old = (Beta(1, 1).update(successes=s, trials=n) for s, n in ((2, 3), (0, 2)))
    verdict = check(new > old, "a ~ Beta(3,2)\nb ~ Beta(1,2)\nP(a>b) = 1 - E[(1-a)^2] = 1 - 6/30\n= 0.8")
    assert verdict.correct is False and [x.status for x in verdict.lines] == ["holds", "wrong", "follows", "follows"]


@pytest.mark.parametrize(("kernel", "line"), [("p^4 (1-p)^4", None), ("p^5 (1-p)^4", 1)])
def test_a_kernel_is_checked(kernel, line):
    verdict = check(Beta(3, 1).update(successes=2, trials=6).mean(), f"posterior ∝ {kernel}\nmean = 5/10")
    assert (verdict.correct, verdict.line) == (None if line else True, line)


def test_a_guess_is_called_a_guess():
    verdict = check(R, "t2 = 6*12/280 = 9/35\nt3 = 4*12/168 = 2/7\nt4 = 4*12/56 = 6/7\ntotal 9/35 + 2/7 + 6/7 = 7/5")
    assert (verdict.correct, verdict.line, verdict.suspect, verdict.arithmetic) == (False, None, 3, True)
    assert "Look at line 3" in said(verdict) and "Line 3 does not hold" not in said(verdict)


def test_the_answer_and_the_working_are_reported_apart():
    verdict = check(R, "53/70", working="B(5,4) = 1/280\nB(6,3) = 1/186\nB(7,2) = 1/56\n\nThen add them.")
    assert (verdict.correct, verdict.answer, verdict.line) == (None, True, 2)
    assert [(x["line"], x["status"]) for x in verdict.as_dict()["lines"]] == [
        (1, "holds"),
        (2, "wrong"),
        (3, "holds"),
        (5, "words"),
    ]
    message = verdict.as_dict()["message"]
    assert message.startswith("The answer is right.") and "Lines 1 and 3 hold." in message
    assert "Line 2 does not hold as it was read: B(6,3) is 1/168, not 1/186." in message
    assert "Line 5 was not checked: it has words, a definition or a value on its own." in message


@pytest.mark.parametrize(
    ("answer", "text", "correct"),
    [
        ("0.757", "6*12/280 = 9/35\n9/35 + 2/7 = 19/35", True),
        ("0.243", "P(X>Y) = 9/35 + 2/7 + 3/14 = 53/70", False),
        ("53/70", "So the probability is 0.243.", None),
        ("0.757 or 0.243", "B(5,4) = 1/280", None),
        ("0.8", "B(5,4) = 1/281", None),
    ],
)
def test_a_separate_answer_is_the_final_answer(answer, text, correct):
    assert check(R, answer, working=text).correct is correct


@pytest.mark.parametrize("name", ["P", "P(X > Y)"])
def test_a_right_first_line_is_not_blamed_for_the_next(name):
    verdict = check(R, "51/70", working=f"{name} = 9/35 + 2/7 + 3/14\n= 51/70")
    assert (verdict.line, verdict.suspect) == (2, None) and "Line 1 holds" in str(verdict)
