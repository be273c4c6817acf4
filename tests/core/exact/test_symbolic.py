import itertools
from fractions import Fraction

import pytest
import sympy
from sympy.abc import a, b, c, d, f, s

from exactbeta import Beta, ExactBetaError, P, check, explain, verify
from tests import oracles


def test_a_factored_rational_function():
    top = a * (a + 1) * (a**2 + 4 * a * b + 5 * a + 6 * b**2 + 14 * b + 6)
    assert P(Beta(a, b) > Beta(2, 3)).exact == top / ((a + b) * (a + b + 1) * (a + b + 2) * (a + b + 3))


@pytest.mark.parametrize("hidden", [p for p in itertools.product([0, 1], repeat=4) if any(p)])
def test_formulas_take_the_right_values(hidden):
    values = dict(zip((a, b, c, d), (3, 5, 2, 4)))
    shapes = [symbol if hide else value for hide, (symbol, value) in zip(hidden, values.items())]
    formula = P(Beta(*shapes[:2]) > Beta(*shapes[2:])).exact
    assert Fraction(formula.subs(values).doit()) == oracles.finite_sum(3, 5, 2, 4)


def test_update_mean_and_assumptions():
    assert Beta(a, b).update(successes=s, failures=f).mean().exact == (a + s) / (a + b + s + f)
    assert "c and d are integers" in " ".join(explain(Beta(a, b) > Beta(c, d)).render().split())
    m, n = sympy.symbols("m n", positive=True, integer=True)
    assert "Assume" not in explain(Beta(2, 3) > Beta(m, n)).render()


def test_checking_and_verifying_a_formula():
    answer = P(Beta(a, b) > Beta(1, 1))
    assert verify(answer).passed and check(answer, "a/(a+b)").correct
    assert check(answer, "b/(a+b)").correct is False


def test_what_cannot_be_done_in_symbols_is_refused():
    for attempt in (
        lambda: float(Beta(a, 1).mean()),
        lambda: Beta(sympy.sqrt(2), 1),
    ):
        with pytest.raises(ExactBetaError):
            attempt()
