"""The standard worked examples and comprehension questions, each by a call or two."""

import re
from fractions import Fraction as F

import pytest
import sympy

from exactbeta import Beta, ExactBetaError, P, SameAs, Trial, explain, verify


def text(subject, **options):
    return " ".join(explain(subject, **options).render().split())


def test_two_terms_and_the_direct_check():
    assert P(Beta(2, 1) > Beta(1, 2)) == F(5, 6)
    assert "1/3 + 1/2 = 5/6 ≈ 0.8333" in text(Beta(2, 1) > Beta(1, 2))
    direct = text(Beta(2, 1) > Beta(1, 2), method="integral")
    assert "2x(2x − x²)" in direct and "4/3 − 1/2" in direct


def test_three_terms():
    shown = text(Beta(3, 2) > Beta(2, 3))
    for part in [
        "4! 3!/8! = 1/280",
        "5! 2!/8! = 1/168",
        "6! 1!/8! = 1/56",
        "9/35 + 2/7 + 3/14 = 53/70 ≈ 0.7571",
    ]:
        assert part in shown
    assert "mirrored shapes" in shown


def test_a_fractional_shape():
    assert P(Beta(1 / 2, 1) > Beta(1, 1)) == Beta(1 / 2, 1).mean() == F(1, 3)
    assert "(2/3)/2 = 1/3" in text(Beta(1 / 2, 1) > Beta(1, 1))


def test_which_cdf_appears():
    assert "∫₀¹ f_X(x) F_Y(x) dx" in text(Beta(3, 2) > Beta(2, 3))


def test_the_sum_applies_but_factorials_do_not():
    shown = text(Beta(1.5, 2) > Beta(2, 3))
    assert "binomial tail" in shown and "Factorials do not apply, because 3/2" in shown and "145/273" in shown
    with pytest.raises(ExactBetaError, match=r"needs both shapes of one rate.*apply are recurrence, series"):
        explain(Beta(1.5, 2) > Beta(2.5, 3), method="sum")


def test_identical_and_uniform_rates():
    assert P(Beta(2.7, 4) > Beta(2.7, 4)) == P(Beta(2.7, 4) < Beta(2.7, 4)) == F(1, 2)
    assert "∫₀¹ x dx = 1/2" in text(Beta(1, 1) > Beta(1, 1), method="integral")


def test_the_recommended_checks():
    assert [check.passed for check in verify(Beta(3, 2) > Beta(2, 3)).checks] == [True] * 6


def test_three_probabilities():
    trial = Trial({"1": Beta(2, 1), "2": Beta(1, 2)})
    assert dict(trial.best()) == dict(trial.allocation()) == {"1": F(5, 6), "2": F(1, 6)}
    assert dict(trial.means()) == {"1": F(2, 3), "2": F(1, 3)} and trial.predictive("2") == F(1, 3)
    assert trial.predictive(trial.allocation()) == F(11, 18)
    assert dict(trial.allocation("greedy")) == {"1": 1, "2": 0}
    assert "r₁ m₁ + r₂ m₂" in text(trial.predictive(trial.allocation()))
    assert "This average is the posterior mean" in text(trial.predictive("1"))
    assert "is best" in trial.best()["1"].statement and "future patient" in trial.predictive("1").statement


def test_updating():
    trial = Trial.from_counts({"A": "4 successes, 2 failures", "B": "2 successes, 4 failures"})
    assert (trial["A"], trial["B"]) == (Beta(5, 3), Beta(3, 5))
    assert (trial.means()["A"], trial.predictive("B")) == (F(5, 8), F(3, 8))
    assert "Beta(1 + 4, 1 + 2) = Beta(5, 3)" in text(trial["A"])


def test_a_certain_tie():
    tied = Trial({"1": Beta(2, 2), "2": SameAs("1")})
    assert list(tied.best().values()) == [1, 1]
    assert list(tied.allocation().values()) == list(tied.means().values()) == [F(1, 2)] * 2
    assert "the total exceeds 1" in text(tied.best())


def test_the_theorem_from_the_densities_on():
    a, b, c, d = sympy.symbols("a b c d")
    shown = text(Beta(a, b) > Beta(c, d))
    lines = [
        "f_X(x) = x^(a−1) (1 − x)^(b−1)/B(a,b)",
        "B(a,b) = ∫₀¹ t^(a−1) (1 − t)^(b−1) dt",
        "∫₀¹ f_X(x) F_Y(x) dx",
        "dy dx",
        "cancels the first part",
        "n!/((c − 1)! (d − 1)!) = 1/B(c,d)",
        "the same derivative",
        "= B(a + j, b + n − j)",
    ]
    assert [shown.index(line) for line in lines] == sorted(shown.index(line) for line in lines)
    assert r"\binom{c + d - 1}{j}\,\frac{" in explain(Beta(a, b) > Beta(c, d))[-1].render("latex")


@pytest.mark.parametrize("shapes", [sympy.symbols("a b"), (2.7, 4), (3, 2)])
def test_identical_rates_need_only_symmetry(shapes):
    shown = text(Beta(*shapes) > Beta(*shapes))
    assert "P(X > Y) = P(Y > X) = 1/2" in shown and "integer" not in shown and "Σ" not in shown


def test_against_a_uniform_rate():
    shown = text(Beta(1 / 2, 1) > Beta(1, 1))
    assert "B(r,1) = 1/r" in shown and "E[X]" in shown


def test_the_densities_and_cdf_of_the_first_example():
    shown = text(Beta(2, 1) > Beta(1, 2), method="integral")
    assert "= 2x " in shown and "2(1 − y)" in shown and "1 − (1 − x)² = 2x − x²" in shown


def test_an_update_is_prior_times_likelihood():
    shown = text(Beta(2, 3).update(successes=7, trials=10))
    assert "x^(2−1) (1 − x)^(3−1) · x⁷(1 − x)³ = x^(9−1) (1 − x)^(6−1)" in shown and "θ | data ~ Beta(9, 6)" in shown


def test_gamma_values_cancel_on_the_page():
    shown = text(Beta(1.5, 4) > Beta(3, 3))
    assert "Γ(9/2) Γ(6)/Γ(21/2) = 5!/((9/2)(11/2)(13/2)(15/2)(17/2)(19/2)) = 512/415701" in shown
    shown = text(Beta(1.5, 0.5) > Beta(2, 2))
    assert "((3/2)(5/2)(1/2))/(2 · 3 · 4) = 5/64" in shown and "π" not in shown


def test_ties_define_their_letters():
    shown = text(Trial({"A": Beta(2, 1), "B": SameAs("A"), "C": Beta(1, 2)}).best())
    assert "q_A = P(θ_A ≥ max(θ_B,θ_C))" in shown and "Write w for" in shown and "g(" not in shown


@pytest.mark.parametrize("event", [Beta(23, 4) > 0.85, Beta(30, 20).future(100) >= 60, Beta(30, 45) > Beta(28, 20)])
def test_long_fractions_give_way_to_decimals(event):
    assert not re.search(r"(?<![.\d])\d{21}", text(event))


def test_a_series_for_the_upper_tail_is_not_subtracted_back():
    steps = explain(Beta(8.5, 2.5) > 0.85)
    assert [step.title for step in steps[2:]] == ["Evaluate the upper tail", "Answer"]


def test_an_interval_explains_its_ends_together():
    assert text(Beta(5, 3).interval()).count("A computer finds") == 1
