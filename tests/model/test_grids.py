"""Discrete rates against one another, by listing every combination of their points."""

import random
from fractions import Fraction as F
from itertools import product
from math import prod

import pytest

from exactbeta import Mixture, P, Trial, verify


def some_grid(draw):
    pairs = [(draw.randint(1, 5), F(draw.randint(1, 5), 5)) for _ in range(draw.randint(1, 4))]
    return [(F(w, sum(w for w, _ in pairs)), p) for w, p in pairs]


def average(arms, value):
    return sum(prod(w for w, _ in picks) * value(*(p for _, p in picks)) for picks in product(*arms))


@pytest.mark.parametrize("seed", range(20))
def test_rankings(seed):
    draw = random.Random(seed)
    arms, top = [some_grid(draw) for _ in range(draw.randint(2, 4))], draw.choice([max, min])
    trial, j = Trial(list(map(Mixture, arms)), higher_is_better=top is max), draw.randrange(len(arms))
    for found, value in [
        (trial.best(), lambda *x: x[j] == top(x)),
        (trial.expected_loss(), lambda *x: abs(x[j] - top(x))),
        (trial.allocation(), lambda *x: F(x[j] == top(x), x.count(top(x)))),
        (trial.allocation(ties="first"), lambda *x: x.index(top(x)) == j),
    ]:
        assert found[str(j + 1)] == average(arms, value)
        assert verify(found)["quadrature"].passed


@pytest.mark.parametrize("seed", range(20))
def test_events_and_moments(seed):
    draw = random.Random(seed)
    arms = [some_grid(draw) for _ in range(3)]
    rates = list(map(Mixture, arms))
    for event in [
        lambda x, y, z: x > y,
        lambda x, y, z: x <= y,
        lambda x, y, z: x < 2 * y - F(1, 5),
        lambda x, y, z: (x > y) & (x > z),
        lambda x, y, z: abs(x - y) <= F(1, 5),
        lambda x, y, z: abs(x - y) > F(1, 5),
        lambda x, y, z: 1 - x / y >= F(1, 2),
        lambda x, y, z: 1 - x / y < 0,
    ]:
        assert P(event(*rates)) == average(arms, event)
    gap, mean = rates[0] - rates[1], average(arms, lambda x, y, z: x - y)
    assert (gap.mean(), gap.variance()) == (mean, average(arms, lambda x, y, z: (x - y - mean) ** 2))


@pytest.mark.slow
def test_grids_too_fine_to_list():
    X, Y, Z = (Mixture([(1, F(k, 1000)) for k in range(1001)]) for _ in range(3))
    assert P(X > Y) == F(500, 1001) and verify(X > Y)["simulation"].passed
    assert list(Trial([X, Y, Z]).allocation().values()) == [F(1, 3)] * 3
