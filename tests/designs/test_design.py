"""What a design says of itself, what it refuses, and how its numbers behave."""

import copy
import math
import pickle
import random
from decimal import Decimal
from fractions import Fraction as F

import pytest
import sympy
from flint import fmpq

from exactbeta import Beta, Design, ExactBetaError, Mixture, P, Prior, SameAs, Trial, check, odds_ratio
from exactbeta.core.paths.worst import never_negative
from exactbeta.errors import LimitError, UndecidedError

A, B = Prior(1, 1, name="A"), Prior(1, 1, name="B")
RATES = {"A": 0.3, "B": 0.5}
TIED = Trial({"A": Beta(1, 1), "B": SameAs("A")})


def text(subject):
    return " ".join(subject.render().split())


def test_the_whole_rule_is_shown():
    mixture = Mixture([(1, F(1, 2)), (3, Prior(2, 5))], name="B")
    options = {"burn_in": 4, "power": 2, "clip": 0.1, "higher_is_better": False, "futility": 0.05, "efficacy": 0.99}
    design = Design(mixture <= A - 0.1, 30, 0.9, looks=[20, 10], monitor="predictive", **options)
    for shown in (text(design), text(design.at(0.3))):
        for fact in (
            "θ_A, the rate of arm A, is Beta(1, 1)",
            "is exactly 0.5 with probability 1/4 or Beta(2, 5) with probability 3/4",
            "At most 30 patients",
            "its rate is the lower. A fair coin breaks a tie",
            "q²/(q² + (1 − q)²)",
            "between 0.1 and 0.9",
            "first 4 patients",
            "After 10 and 20 patients, compute the predictive probability",
            "futility if this probability is strictly below 0.05",
            "strictly above 0.99",
            "P(θ_B ≤ θ_A − 0.1) > 0.9. Equality is not enough",
        ):
            assert fact in shown


def test_other_rules_are_shown():
    assert "higher posterior mean. A fair coin breaks a tie" in text(Design(B > A, 5, 0.9, "greedy"))
    assert "A fair coin assigns each patient" in text(Design(B > A, 5, 0.9, "equal"))
    fixed = text(Design(B > A, {"A": 10, "B": 20}, 0.9, looks=[15], futility=0.1))
    assert "30 patients: 10 on arm A and 20 on arm B" in fixed and "After 5 on arm A and 10 on arm B" in fixed
    assert "After 5, 6, 7, …, 39 patients" in text(Design(A > 0.2, 40, 0.9, looks=range(5, 41), futility=0.1))


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: Design(B > A, 20, 0.9, looks=[10, 30], futility=0.1), "past the end"),
        (lambda: Design(A > 0.2, 20, 0.9, looks=range(1, 10**12), futility=0.1), "past the end"),
        (lambda: Design(B > A, 20, 0.9, looks=[10], futility=0.6, efficacy=0.5), "is above efficacy"),
        (lambda: Design(B > A, 20, 0.9, looks=[10]), "nothing can stop"),
        (lambda: Design(B > A, 20, 0.9, futility=0.1), "give looks"),
        (lambda: Design(B > A, 20, 0.9, looks=[0], futility=0.1), "no data"),
        (lambda: Design(B > A, 20, 0.9, looks=10, futility=0.1), "as a list"),
        (lambda: Design(B > A, {"A": 5, "C": 5}, 0.9), "no arm 'C'"),
        (lambda: Design(B > A, {"A": 5}, 0.9), "'B' is missing"),
        (lambda: Design(B > A, {"A": 5, "B": 5}, 0.9, "thompson"), "sizes are fixed"),
        (lambda: Design(B > A, {"A": 5, "B": 5}, 0.9, looks=[5], futility=0.1), "does not split"),
        (
            lambda: Design(B > A, {"A": 5, "B": 5}, 0.9, looks=[{"A": 3, "B": 1}, {"A": 2, "B": 4}], futility=0.1),
            "at least as many",
        ),
        (lambda: Design(A > 0.2, 20, 0.9, burn_in=2), "one arm"),
        (lambda: Design(B > A, 20, 0.9, burn_in=21), "longer than the trial"),
        (lambda: Design(B > A, 20, 0.9, clip=0.9), "cannot exceed 1/2"),
        (lambda: Design(B > A, 20, 0.9, clip=(0.2, 0.9)), "add up to 1"),
        (lambda: Design(B > A, 20, 0.9, power=-1), "power must lie"),
        (lambda: Design(B > A, 20, 0.9, "greedy", power=0), "Thompson"),
        (lambda: Design(B > A, 20, 0.9, "urn"), "allocation must be"),
        (lambda: Design(B > A, 20, 0.9, monitor="bayes"), "monitor must be"),
        (lambda: Design(B > A, 20, 95), "threshold must lie"),
        (lambda: Design(B > A, 20, 1), "strictly between"),
        (lambda: Design(B > A, 100, 0.9).at(RATES, exact=True), "no fractions"),
        (lambda: Design(A > 0.2, 9, 0.9, higher_is_better="no"), "True or False"),
        (lambda: check(Design(B > A, 2, 0.9).at(RATES), "0.3"), "one of its numbers"),
        (lambda: Design(B > A, 0, 0.9), "at least 1"),
        (lambda: Design(B > A, 10**30, 0.9), "limited to 300"),
        (lambda: Design(B > A, {"A": 1001, "B": 3}, 0.9), "each arm of a design is limited to 1,000"),
        (lambda: Design(B > A, 20, 0.9, looks=[20], futility=0.1), "fewer than 20"),
        (lambda: Design(B > A, 20, 0.9, looks=[5, 10], futility=[0.1, 0.2]), "same at every look"),
        (lambda: Design(P(B > A), 20, 0.9), "needs an event"),
        (lambda: Design((B > A) & (Prior(1, 1) < B), 20, 0.9), "one or two rates"),
        (lambda: Design(TIED["A"] > TIED["B"], 20, 0.9), "independent"),
        (lambda: Design(Prior(2, 2, name="A") > A, 20, 0.9), "name of its own"),
        (lambda: Design(Beta(sympy.Symbol("a"), 1) > A, 20, 0.9), "numbers"),
        (lambda: Design(Mixture([(1, 0), (1, 1)]) > 0.5, 20, 0.9), "rules out"),
        (lambda: Design(B > A, 20, 0.9).at({"A": 0.3}), "missing from the true rates"),
        (lambda: Design(B > A, 20, 0.9).at({"A": 0.3, "C": 0.3}), "no arm 'C'"),
        (lambda: Design(B > A, 20, 0.9).at({"A": 0.3, "B": 30}), "between 0 and 1"),
        (lambda: Design(B > A, 20, 0.9).at([0.3, 0.5]), "by name"),
        (lambda: Design(B > A, 20, 0.9).at(RATES).allocated["C"], "no arm 'C'"),
        (lambda: Design(B > A, 20, 0.9).boundaries(), "for one arm"),
        (lambda: Design((A > 0.2) & (A < 0.4), 20, 0.9).boundaries(), "two bounds"),
        (lambda: Design(B > A, 20, 0.9).chance_of_success({"A": "1/2", "B": "1/2"}), "fixed sizes"),
        (lambda: Design(A > 0.2, 20, 0.9).chance_of_success("5 of 21"), "ends at 20"),
        (lambda: Design(B > A, {"A": 5, "B": 5}, 0.9).chance_of_success("1 of 2"), "by arm"),
        (lambda: Design(odds_ratio(B, A) > 2, 5, 0.9).type_one_error(), "curved"),
        (lambda: Design(B > A + 2, 5, 0.9).type_one_error(), "no boundary"),
        (lambda: Design(Prior(0.5, 0.5) > Prior(0.5, 0.5), 5, 0.9).at(0.3, exact=True), "no fractions"),
    ],
)
def test_a_contradiction_is_named(make, cause):
    with pytest.raises(ExactBetaError, match=cause):
        make()


@pytest.mark.parametrize(("event", "most"), [(B > A, 300), (A > 0.2, 2000)])
def test_limits(event, most):
    assert f"{most:,} patients" in text(Design(event, most, 0.9))
    with pytest.raises(LimitError, match=f"{most:,}"):
        Design(event, most + 1, 0.9)


def test_the_largest_fixed_sizes():
    """So large a trial is near its normal approximation: Φ(0.05/0.02092 − 1.96) = 0.666."""
    table = Design(B > A, {"A": 1000, "B": 1000}, 0.975).at({"A": 0.3, "B": 0.35})
    assert float(table.success) == pytest.approx(0.666, abs=0.003) and table.successes == 650
    with pytest.raises(LimitError, match="1,000"):
        Design(B > A, {"A": 1000, "B": 1001}, 0.9)


@pytest.fixture(scope="module")
def pair():
    """One number, as a fraction and from floats."""
    design = Design(B > A, 18, 0.9)
    return design.at(RATES).success, design.at(RATES, exact=False).success


def test_only_certain_digits_are_shown(pair):
    exact, rough = pair
    for truth, found in ((exact, rough), (1 - exact, 1 - rough), (exact / (1 - exact), rough / (1 - rough))):
        shown = Decimal(repr(found).removeprefix("≈ "))
        count = len(shown.as_tuple().digits)
        assert 9 <= count < 15 and shown == truth.decimal(count) == found.decimal()
        assert found.as_dict()["decimal"] == str(shown) == f"{found:+}"[1:] and found.exact is None
    assert float(rough) == pytest.approx(float(exact), rel=1e-12) and round(rough, 6) == float(round(exact, 6))
    assert abs(sympy.sympify(rough) - exact) < 1e-11 and hash(rough) == hash(rough)


def test_what_is_not_certain_is_refused(pair):
    exact, rough = pair
    assert exact - F(1, 10**10) < rough < exact + F(1, 10**10) and rough == rough
    for doubtful in (lambda: rough.decimal(15), lambda: f"{rough:.16f}", lambda: rough == exact, lambda: rough > exact):
        with pytest.raises(UndecidedError, match="known only to within"):
            doubtful()


def test_an_answer_is_judged_only_as_far_as_the_number_is_known(pair):
    exact, rough = pair
    for answer in (rough, float(rough), str(exact.decimal(4)), str(rough.decimal()), f"P = {exact.decimal(6)}"):
        assert check(rough, answer).correct
    assert check(rough, str((exact + F(1, 10**8)).decimal(10))).correct is False
    for answer in (str(exact.decimal(20)), F(exact), f"P = {exact.decimal(20)}"):
        assert check(rough, answer).correct is None


def test_a_tiny_chance_keeps_its_digits():
    design = Design(A > 0.5, 400, 0.975, looks=[200], futility=0.001)
    tiny = design.at(0.01).success
    assert tiny.decimal(9) == design.at(0.01, exact=True).success.decimal(9) and 0 < tiny < F(1, 10**300)
    unresolved = design.at(0.01, exact=False).success
    assert repr(unresolved).startswith("≈ 0 (0 to 8") and float(unresolved) == 0


def test_a_far_tail_is_not_written_out():
    x, y = Prior(1e9, 3e9), Prior(3e9, 1e9)
    share = Design(x > y, 1, 0.9).at({"X": 0.3, "Y": 0.1}).allocated["X"]
    assert share.decimal(9) == P(x > y).decimal(9) and share.decimal().adjusted() < -(10**8)


def test_what_cannot_vary_is_exact():
    table = Design(B > A, 40, 0.95).at(0.3)
    assert (table.patients, table.successes, table.allocated["A"], table.futility) == (40, 12, 20, 0)
    assert Design(B > A, 40, 0.95).at({"A": 1, "B": 0}).success == 0


def test_a_low_rate_mirrors_a_high_one():
    options = {"looks": [10, 20], "futility": 0.2, "efficacy": 0.99}
    high, low = Design(Prior(2, 3) > 0.3, 30, 0.9, **options), Design(Prior(3, 2) < 0.7, 30, 0.9, **options)
    assert {n: (n - x, n - y) for n, (x, y) in high.boundaries().items()} == low.boundaries()
    assert high.at(0.4).success == low.at(0.6).success
    assert f"≥ {low.boundaries()[10][0]} ≤ {low.boundaries()[10][1]}" in text(low.boundaries())


def test_the_worst_case_of_two_patients():
    """Success needs one success on B and one failure on A: p(1 − p) × (1/2 · 1/3 + 1/2 · 2/3)."""
    worst = Design(B > A, 2, 0.8).type_one_error()
    assert worst.decimal(6) == Decimal("0.125000") and worst.rates == {"A": F(1, 2), "B": F(1, 2)}
    assert Design(B > A, 4, 0.95).type_one_error() == 0


def test_the_worst_case_of_two_bounds():
    design = Design((A > 0.2) & (A < 0.6), 30, 0.8)
    assert design.type_one_error() == max(design.at(0.2).success, design.at(0.6).success)
    design = Design(abs(B - A) < 0.3, {"A": 8, "B": 20}, 0.8)
    grid = [
        design.at({"A": F(k, 100), "B": F(k + d, 100)}).success
        for d in (-30, 30)
        for k in range(101)
        if 0 <= k + d <= 100
    ]
    assert float(max(grid)) <= float(design.type_one_error()) * (1 + 1e-8) < float(max(grid)) * 1.01


def test_one_arm_is_a_binomial_tail():
    n, p = 500, F(random.Random(1).randint(20, 30), 100)
    design = Design(Prior(0.5, 0.5) > 0.2, n, 0.95)
    least = next(s for s in range(n) if P(Beta(s + 0.5, n - s + 0.5) > 0.2) > 0.95)
    assert design.at(p).success == sum(math.comb(n, k) * p**k * (1 - p) ** (n - k) for k in range(least, n + 1))


def test_copies(pair):
    single = Design(A > 0.2, 10, 0.9)
    for subject in (pair[1], single, single.boundaries(), single.at(0.3), single.type_one_error()):
        assert repr(pickle.loads(pickle.dumps(subject))) == repr(copy.deepcopy(subject)) == repr(subject)


def test_many_looks_of_fixed_sizes_are_given_as_totals():
    even = Design(B > A, {"A": 20, "B": 40}, 0.9, looks=range(3, 60, 3), futility=0.1)
    assert "After 3, 6, 9, …, 57 patients, split between the arms in the same proportion as at the end" in text(even)
    uneven = Design(B > A, {"A": 5, "B": 5}, 0.9, looks=[2, {"A": 2, "B": 4}], futility=0.1)
    assert "After 1 on arm A and 1 on arm B, again after 2 on arm A and 4 on arm B, compute" in text(uneven)


def test_a_bad_outcome_is_not_called_a_success():
    assert "expected number of events" in text(Design(B < A, 4, 0.8, higher_is_better=False).at(RATES))
    assert "Succeeds if events are" in text(Design(A < 0.3, 9, 0.8, higher_is_better=False).boundaries())
    assert "expected number of successes" in text(Design(B < A, 4, 0.8).at(RATES))


def test_a_number_equals_itself_computed_again():
    table, again = (Design(B > A, 25, 0.9).at(RATES) for _ in range(2))
    for one, other in zip(table.results, again.results):
        assert one == other == pickle.loads(pickle.dumps(one)) == copy.deepcopy(one) and len({one, other}) == 1
    assert Design(B > A, 25, 0.9).type_one_error() == Design(B > A, 25, 0.9).type_one_error()


def test_numbers_that_only_share_their_floats_are_not_called_equal():
    design = Design(B > A, 25, 0.9)
    with pytest.raises(UndecidedError):
        assert design.at(F(3, 10)).success == design.at(F(3, 10) + F(1, 10**40)).success


def test_a_worst_case_at_a_short_decimal_is_a_fraction():
    """Two patients succeed with chance θ(1 − θ)/2 under Thompson sampling, and θ(1 − θ) with one on each arm."""
    assert Design(B > A, 2, 0.8).type_one_error() == F(1, 8)
    assert repr(Design(B > A, {"A": 1, "B": 1}, 0.8).type_one_error()) == "1/4 (at θ_A = 1/2 and θ_B = 1/2)"
    certain = Design(B > A, 4, 0.8)
    assert certain.type_one_error() == certain.at(1).success == F(1, 5)  # one of five equally likely splits
    assert Design(B > A, {"A": 30, "B": 30}, 0.01).type_one_error() == 1


def test_a_worst_case_elsewhere_is_enclosed():
    """θ(1 − θ)² is largest at 1/3, where it is 4/27."""
    worst = Design(B > A, {"A": 2, "B": 1}, 0.85).type_one_error()
    assert worst.exact is None and float(worst) == pytest.approx(4 / 27, rel=1e-8)


@pytest.mark.parametrize(
    ("polynomial", "expected"),
    [
        (lambda t: 0 * t, True),
        (lambda t: t * (1 - t) * (3 * t - 1) ** 2, True),
        (lambda t: (t * t + 1) * (2 - t * t), True),
        (lambda t: (10 * t - 1) * (5 * t - 1), False),
        (lambda t: (8 * t - 1) ** 2 - fmpq(2, 10**40), False),
        (lambda t: -t, False),
    ],
)
def test_a_dip_between_the_nodes_is_found(polynomial, expected):
    assert never_negative([polynomial(fmpq(k, 4)) for k in range(5)]) is expected


def test_the_worst_rates_of_a_ratio_are_short_decimals():
    assert all(10**6 * rate % 1 == 0 for rate in Design(B / A > 1.5, 12, 0.7).type_one_error().rates.values())


def test_one_digit_is_singular():
    # 40/(3 × 10^300) = 1/(75 × 10^297)
    assert "a fraction of 1 digit over 299" in repr(Design(A > 0.5, 40, 0.95).at("1/3e300").successes)
