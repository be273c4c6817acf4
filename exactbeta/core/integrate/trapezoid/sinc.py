"""σ(k) = 1/2 + Si(πk)/π: how much of the sinc function about a node lies below the k-th node after it."""

from __future__ import annotations

import math
from functools import lru_cache

from flint import arb, arb_poly

from exactbeta.core.numbers.conversions import precision
from exactbeta.progress import Progress

LARGEST = 1.09
"""No |σ| is above σ(1) = 1.0895."""

_TILE = 2e7  # bits in the masses of one product, which takes some forty times as much memory
_GRAIN = 64  # precisions are rounded up to whole words, so that nearby ones share a table


@lru_cache(4)  # a first try and its retry, at two numbers of digits
def _table(bits: int) -> tuple[list[arb], list[arb]]:
    """σ(k) and σ(-k) for k = 0, 1, ..., as far as they have been needed."""
    return [], []


def weights(first: int, stop: int, bits: int) -> list[arb]:
    """σ(k) for first ≤ k < stop."""
    bits += -bits % _GRAIN
    after, before = _table(bits)
    if (count := max(stop, 1 - first)) > len(before):
        with precision(bits), Progress("weights", count - len(before)) as progress:
            pi = arb.pi()
            for k in range(len(before), count):
                share = (pi * k).si() / pi
                after[k:], before[k:] = [0.5 + share], [0.5 - share]
                progress.advance()
    return before[max(1, 1 - stop) : max(1, 1 - first)][::-1] + after[max(0, first) : max(0, stop)]


def running(masses: list[arb], first: int, stop: int, bits: int) -> list[arb]:
    """Σ_k masses[k] σ(n - k) for first ≤ n < stop."""
    if len(masses) * bits <= _TILE:
        return _product(masses, first, stop, bits)
    size = math.ceil(len(masses) / math.ceil(len(masses) * bits / _TILE))
    masses = [(mass + 1) - 1 for mass in masses]  # the error is absolute, and fixed point halves a product's length
    sums: list[arb] = []
    for n in range(first, stop, size):
        end = min(stop, n + size)
        parts = [_product(masses[k : k + size], n - k, end - k, bits) for k in range(0, len(masses), size)]
        sums += [sum(column, arb(0)) for column in zip(*parts)]
    return sums


def _product(masses: list[arb], first: int, stop: int, bits: int) -> list[arb]:
    last = len(masses) - 1
    product = arb_poly(masses) * arb_poly(weights(first - last, stop, bits))
    sums: list[arb] = product.right_shift(last).truncate(stop - first).coeffs()
    return sums
