"""Published figures, and hard inputs with values to 30 digits."""

import json
from decimal import Decimal
from fractions import Fraction
from pathlib import Path

import pytest

from exactbeta import Beta, P, Trial

CASES = json.loads(Path(__file__).with_name("reference.json").read_text())


@pytest.mark.slow
@pytest.mark.parametrize("exact", [None, False])
@pytest.mark.parametrize("case", CASES, ids=lambda case: f"{case['quantity']}{case['arms']}")
def test_thirty_digits(case, exact):
    arms = [Beta(*shapes) for shapes in case["arms"]]
    if case["quantity"] in ("greater", "margin"):
        assert P(arms[0] > arms[1] + case.get("margin", 0), exact).decimal(30) == Decimal(case["value"])
    else:
        results = getattr(Trial(arms), case["quantity"])(exact).values()
        assert [r.decimal(30) for r in results] == list(map(Decimal, case["value"]))


def test_michigan_ecmo_trial():
    assert Trial.from_counts({"ECMO": "11 of 11", "conventional": "0 of 1"}).best()["ECMO"] == Fraction(90, 91)


def test_inputs_on_which_other_tools_failed():
    assert list(Trial.from_counts(["100/50,000", "100/50,000"]).best().values()) == [Fraction(1, 2)] * 2
    best = Trial.from_counts(["441/73,737", "285/88,398", "1,068/205,234"]).best()
    assert (f"{best['1']:.5f}", f"{best['2']:.1e}", f"{best['3']:.5f}") == ("0.99301", "8.9e-20", "0.00699")
    with pytest.raises(ValueError, match=r"successes \(1\) cannot exceed trials \(0\)"):
        Trial.from_counts(["1/0", "1/2"])
    assert Beta(206, 385).cdf(0.55).decimal(26) == Decimal("0.99999999999999999999996571")
    assert Beta(0.05, 3).cdf(0.0005).decimal(10) == Decimal("0.7359375898")
    assert Beta(600, 600).pdf(0.5).decimal(10) == Decimal("27.63377432")
    assert Beta(75, 66334470).quantile(0.9999999999997369).decimal(3) == Decimal("2.34e-6")
