"""A product of values that are all near 1 keeps the digits of its distance from 1."""

from fractions import Fraction as F

import pytest

from exactbeta.core.numbers.gamma import gammas
from exactbeta.core.numbers.products import product
from exactbeta.core.numbers.real import Real
from exactbeta.core.numbers.rounding import significant


@pytest.mark.parametrize("count", [2, 9])
def test_a_product_within_a_hair_of_one(count):
    hair = Real.of(gammas(powers=[(10, -(10**6))]))
    found = product([1 - hair * k for k in range(1, count + 1)])
    assert significant(1 - found, 20) == significant(hair * (count * (count + 1) // 2), 20)


def test_its_exact_form_and_its_second_order():
    small = Real.of(gammas(powers=[(10, -5)]))
    found, expected = product([1 - small, 1 + 3 * small]), (1 - F(1, 10**5)) * (1 + F(3, 10**5))
    assert found.solve() == Real.of(expected) and significant(found, 30) == significant(Real.of(expected), 30)
