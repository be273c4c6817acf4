"""The float tables keep the error that they claim, at sizes and shapes where floats are under strain."""

import random
from fractions import Fraction as F

import numpy as np
import pytest

from exactbeta import Beta, Design, P, Prior
from exactbeta.core.numbers.conversions import precision
from exactbeta.core.paths.arithmetic import BITS, FLOATS
from exactbeta.core.paths.order import DEEP_FLOOR, OrderChances
from exactbeta.core.paths.posteriors import ArmPrior, Posteriors, Tail

SHAPES = [
    (1, 1, 1, 1),
    (F(1, 2), F(1, 2), F(23, 10), F(7, 10)),
    (F(1, 10**6), F(1, 10**6), F(1, 10**6), 3),
    (1, 10**6, 2, 10**6),
    (3000, 7000, 1, 1),
    (300, 700, 700, 300),
]


def posteriors(a, b, most):
    return Posteriors(FLOATS, ArmPrior((1,), ((a, b),)), most)


@pytest.mark.parametrize("shapes", SHAPES)
def test_both_orders(shapes):
    (a, b, c, d), draw = shapes, random.Random(1)
    with precision(BITS):
        order = OrderChances(posteriors(a, b, 300), posteriors(c, d, 300), 300)
        for n1, n2 in ((0, 0), (0, 17), (150, 150), (299, 1), (40, 90)):
            tables = order.at_sizes(n1, n2, np.zeros(2))
            for s1, s2 in ((0, n2), (n1, 0), (draw.randint(0, n1), draw.randint(0, n2))):
                x, y = Beta(a + s1, b + n1 - s1), Beta(c + s2, d + n2 - s2)
                for table, event in zip(tables, (x > y, x < y)):
                    truth = float(P(event, exact=False))
                    assert abs(table[s1, s2] - truth) <= truth * order.roundings(n1 + n2) * 2**-53 + 2 * DEEP_FLOOR


@pytest.mark.parametrize("shapes", SHAPES)
def test_both_tails(shapes):
    (a, b), xs = shapes[:2], [F(1, 10**6), F(3, 10), F(99, 100)]
    with precision(BITS):
        for above in (False, True):
            tail = Tail(posteriors(a, b, 2000), 0, xs, above)
            for n, s in ((0, 0), (7, 2), (1200, 350), (2000, 0), (2000, 1985)):
                for found, x in zip(tail.row(n)[s], xs):
                    rate = Beta(a + s, b + n - s)
                    truth = float(P(rate > x if above else rate < x, exact=False))
                    assert abs(found - truth) <= truth * 10_040 * 2**-53 + 1e-99


def test_floats_enclose_the_fractions_of_a_longer_trial():
    design = Design(Prior(1, 1) > Prior(2, 3), 24, 0.9, looks=[8, 16], futility=0.2, efficacy=0.99, clip=0.1)
    exact, rough = (design.at({"X": 0.55, "Y": 0.35}, exact) for exact in (True, False))
    for truth, found in zip(exact.results, rough.results, strict=True):
        assert isinstance(truth, F) and found.decimal() == truth.decimal(len(found.decimal().as_tuple().digits))
