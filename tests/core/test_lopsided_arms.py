"""A huge shape beside a small one, where the series for P(X > Y) needs hundreds of thousands of moves."""

from fractions import Fraction

import pytest

from exactbeta import Beta, P
from exactbeta.core.exact import series
from exactbeta.core.numbers.conversions import precision


@pytest.mark.parametrize(
    "shapes",
    [
        (Fraction(683, 20), Fraction(231, 20_000_000), 124_400_000, Fraction(2031, 2)),
        (Fraction(39, 2), Fraction(1, 3_000_000), 412_000_000, Fraction(85, 4)),
    ],
)
def test_the_panels_take_over_and_agree_with_the_series(shapes):
    found = P(Beta(*shapes[:2]) < Beta(*shapes[2:]), exact=False).value
    assert [atom.rule(64) for atom in found.terms] == ["panels"]
    with precision(100):
        assert found.ball(64).overlaps(series.below(shapes, 64)) and found.ball(64).rel_accuracy_bits() >= 56
