import copy
import decimal
import json
import math
import pickle
import sys
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal
from fractions import Fraction

import flint
import mpmath
import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st

from exactbeta import Beta, Design, P, Prior, Trial, check, explain, verify
from exactbeta.core.numbers.real import Real
from exactbeta.model.results.result import result


def test_a_rational_result_is_a_fraction():
    r = P(Beta(3, 2) > Beta(2, 3))
    assert isinstance(r, Fraction) and r == Fraction(53, 70) == r.exact and r == sympy.Rational(53, 70)
    assert {Fraction(53, 70): 1}[r] == 1 and sympy.sympify(r) == sympy.Rational(53, 70)
    assert (repr(1 - r), repr(r * 2), repr(r**2), repr(sum([r, r]))) == (
        "17/70",
        "53/35",
        "2809/4900 ≈ 0.573265",
        "53/35",
    )
    assert (f"{r:.1%}", f"{r:>8.3f}", f"{r:.2e}", f"{r:g}", f"{r:>7}") == (
        "75.7%",
        "   0.757",
        "7.57e-01",
        "0.757143",
        "  53/70",
    )
    assert 0.75 < r < Decimal("0.76") and r + 0.5 == 53 / 70 + 0.5 and round(r, 2) == Fraction(76, 100)
    assert r._repr_latex_() == r"$\displaystyle \frac{53}{70}$"


def test_an_irrational_result_is_a_number():
    r = P(Beta(1.5, 0.5) > Beta(0.5, 1.5))
    assert float(r) == pytest.approx(0.5 + 4 / math.pi**2, rel=1e-15) and r == pytest.approx(0.9052847)
    assert Fraction(9, 10) < r < 0.91 and r != 0.9 and (round(r, 3), int(r), math.ceil(r)) == (0.905, 0, 1)
    assert r + P(Beta(1.5, 0.5) < Beta(0.5, 1.5)) == 1
    assert repr(1 - r).startswith("1/2 − 4/π² ≈ 0.0947") and sympy.sympify(r) == r.exact
    with mpmath.workdps(60):
        assert abs(mpmath.mpmathify(r) - 0.5 - 4 / mpmath.pi**2) < 1e-59


@given(st.fractions(), st.integers(-400, 400), st.integers(1, 40))
def test_rounding_agrees_with_the_decimal_module(x, exponent, digits):
    x *= Fraction(10) ** exponent
    assert result(Real.of(x)).decimal(digits) == decimal.Context(prec=digits).divide(x.numerator, x.denominator)


@pytest.mark.parametrize("exact", [None, False])
def test_nothing_displays_as_zero_or_one_unless_it_is(exact):
    r = P(Beta(1300, 100) > Beta(100, 1300), exact)
    assert repr(r).startswith("≈ 1 − 2.44861974698157e-533") and "1 − 2.449e-533" in r.statement
    assert repr(1 - r).startswith("≈ 2.44861974698157e-533") and 0 < 1 - r < r < 1


def test_a_fraction_of_a_hundred_thousand_digits():
    limit = sys.get_int_max_str_digits()
    r = P(Beta(120_001, 280_000) > Beta(119_900, 280_100))
    assert r.denominator.bit_length() > 100_000 * math.log2(10)
    for value in (r, 1 - r, -r, abs(r), pickle.loads(pickle.dumps(r)), copy.deepcopy(r)):
        assert len(repr(value)) == len(str(value)) == len(f"{value}") < 100 and "digits" in value._repr_latex_()
    assert pickle.loads(pickle.dumps(r)) == r and f"{r:.3f}" == f"{float(r):.3f}"
    top, bottom = json.loads(json.dumps(r.as_dict()))["exact"].split("/")
    assert (int(flint.fmpz(top)), int(flint.fmpz(bottom))) == (r.numerator, r.denominator)
    assert sys.get_int_max_str_digits() == limit


def test_pickles_keep_the_question():
    trial = Trial([Beta(3.5, 7.5), Beta(2.5, 8.5), Beta(3, 11)])
    for r in (
        P(Beta(3, 2) > Beta(2, 3)),
        trial.best()["2"],
        Beta(5, 3).quantile(0.1),
        Beta(sympy.Symbol("a"), 2).mean(),
    ):
        statement = r.statement
        again = pickle.loads(pickle.dumps(r))
        assert again == r and again.statement == statement and explain(again).render() == explain(r).render()


def work(seed):
    x, y = Beta(2.3 + seed, 4.5), Beta(1.75, 3 + seed)
    answers = [P(x > y), P(x > y + 0.1), x.quantile(0.3), *Trial([x, y, Beta(2.5, 2.5)]).best().values()]
    shown = [(str(r.decimal(20 + 10 * seed)), f"{r:.12%}", repr(r)) for r in answers]
    return (
        shown,
        verify(answers[0]).render(),
        check(answers[0], "0.512").render(),
        explain(answers[0]).render(),
    )


@pytest.mark.slow
def test_threads_and_the_callers_precision_change_nothing():
    expected = [work(seed) for seed in range(6)]
    with ThreadPoolExecutor(6) as pool:
        assert list(pool.map(work, range(6))) == expected
    with mpmath.workdps(3), decimal.localcontext(prec=2, rounding=decimal.ROUND_UP), flint.ctx.workprec(20):
        assert work(1) == expected[1]
        assert (mpmath.mp.dps, flint.ctx.prec, decimal.getcontext().prec) == (3, 20, 2)


def test_an_arm_in_a_remark_stays_text_in_jupyter():
    worst = Design(Prior(1, 1, name="$5 off") > Prior(1, 1, name="B"), 30, 0.9).type_one_error()
    shown = worst._repr_latex_()
    assert "near" in shown and r"\theta_{1}" in shown and "θ" not in shown and shown.count("$") == 2


def test_every_digit_of_a_decimal_that_ends_is_not_called_rounded():
    assert Beta(5, 3).mean().equation(15, every_digit=True) == "E[θ] = 5/8 = 0.625"
    assert Beta(5, 3).mean().equation(2, every_digit=True) == "E[θ] = 5/8 ≈ 0.62"
    assert Beta(5, 3).future(8).mean().equation(15, every_digit=True) == "E[S] = 5"
    assert P(Beta(40, 1) < 0.1).equation() == "P(θ < 0.1) = 1e-40"
