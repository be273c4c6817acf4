"""P(X < Y) for any positive shapes, as a series of positive terms with a proved error bound.

Write g = P(X > Y), s = a+b+c+d, h = B(a+c, b+d)/(B(a,b) B(c,d)) and w = h/(ad). Three moves raise g:

    slide: (a+1, b-1, c-1, d+1)    adds (s-1) w    and multiplies w by (b-1)(c-1)/((a+1)(d+1))
    a + 1                          adds d w        and multiplies w by (a+b)(a+c)/(s (a+1))
    d + 1                          adds a w        and multiplies w by (d+b)(d+c)/(s (d+1))

Sliding while b and c allow it, then raising a and d in turn, takes g to 1, so the additions total 1 - g.

Rounding. With ad ≥ bc every multiplier is below 1, so after n moves in fixed point w is at most n units low.

Tail. Raising a multiplies h by 1 - (d - bc/a)/s. In each round s grows by 2 and d - bc/a by at least 1, so that
fraction stays above the smaller of its present value and 1/2; likewise y = (a + 1 - bc/d)/(s + 1) when d is raised.
What remains is therefore at most the geometric series (a + d) w / min(y, 1/2).
"""

from __future__ import annotations

import math
from typing import TypeVar

from flint import arb, fmpz

from exactbeta.core.numbers.conversions import SPARE_BITS, Number, guard_bits, precision, within
from exactbeta.core.numbers.gamma import Gammas, gammas
from exactbeta.progress import Progress

_Exact = TypeVar("_Exact", int, Number)

_SHORT_BITS = 1500  # below this, Python's own integers are quicker than FLINT's


def step_size(a: Number, b: Number, c: Number, d: Number) -> Gammas:
    """h = B(a+c, b+d) / (B(a,b) B(c,d))."""
    return gammas((a + c, b + d, a + b, c + d), (a + b + c + d, a, b, c, d))


def tail_bound(a: _Exact, b: _Exact, c: _Exact, d: _Exact, one: int = 1) -> tuple[_Exact, _Exact]:
    """(p, q) such that 1 - g ≤ w p/q, where ad ≥ bc and the shapes are counted in units of 1/`one`."""
    gap, size = (a + one) * d - b * c, (a + b + c + d + one) * d
    return (a + d) * max(size, 2 * gap), gap


def _scale(bits: int, moves: float, size: int) -> int:
    """The bits of the fixed point: the roundings add up to about moves² × size units."""
    return bits + 2 * int(moves).bit_length() + size.bit_length()


def _error(moves: int, s: int, w: int | fmpz, p: int, q: int) -> int | fmpz:
    """Each move added at most s times a w that was at most `moves` low; the tail starts from such a w too."""
    return moves * moves * s + (w + moves) * p // q + 1


def cost(shapes: tuple[Number, Number, Number, Number], bits: int) -> float:
    """Nominal microseconds, fitted to timings. The slides follow a normal curve, from z deviations past its peak."""
    a, b, c, d = map(float, shapes)
    spread = 1 / math.sqrt(1 / a + 1 / b + 1 / c + 1 / d)
    z = math.log(a * d / (b * c)) * spread
    return 25 + spread * (math.sqrt(z * z + 1.6 * bits) - z) * 0.16 * (1 + bits / 2000)


def last_moves(shapes: tuple[Number, Number, Number, Number], bits: int) -> float:
    """Roughly the moves after the slides. They are many if b or c is too small to slide on, and the other is huge."""
    a, b, c, d = map(float, shapes)
    size = (a + b + c + d) * bits
    return min(math.sqrt(size), size / max(a, d)) if min(b, c) < bits else 0


def below(shapes: tuple[Number, Number, Number, Number], bits: int) -> arb:
    """An enclosure of P(X < Y), for shapes with ad ≥ bc."""
    one = math.lcm(*(x.denominator for x in shapes))
    a, b, c, d = (x.numerator * (one // x.denominator) for x in shapes)
    s = a + b + c + d
    spread = math.sqrt(1 / (one / a + one / b + one / c + one / d))
    expected = 1.3 * spread * math.sqrt(bits) + 2 * bits  # moves: slides fall like a normal tail, the rest by halves
    scale = _scale(bits, expected, (s + bits * one) // max(a, d))
    with precision(bits + guard_bits(s / one)):
        logs = [(arb(x) / one).lgamma() for x in (a + c, b + d, a + b, c + d, s, a, b, c, d)]
        unit = (sum(logs[:4]) - sum(logs[4:], arb(0))).exp() * one / (a * d)

    w: int | fmpz = 1 << scale if bits < _SHORT_BITS else fmpz(1) << scale
    slid: int | fmpz = 0
    moves = 0
    slides = (min(b, c) - 1) // one
    enough = bits + max(int(spread).bit_length() - 1, 0)
    # Moves go in runs, of a sixteenth of those made so far, since the test for stopping costs more than a move.
    # A run is capped so that the progress bar keeps moving.
    with Progress("series", expected) as progress:
        while moves < slides and w << enough > slid:
            count = min(slides - moves, 16 + moves // 16, 4096)
            span = count * one
            rising = range(a + one, a + span + 1, one), range(d + one, d + span + 1, one)
            falling = range(b - one, 0, -one), range(c - one, 0, -one)
            for a, d, b, c in zip(*rising, *falling):
                slid += w
                w = w * (b * c) // a // d
            moves += count
            progress.advance(count)

        added = slid * (s - one)
        while True:
            p, q = tail_bound(a, b, c, d, one)
            if w * p << bits <= added * q:
                break
            count = min(12 + moves // 16, 1024)
            for _ in range(count):
                added += w * d
                w = w * ((a + b) * (a + c)) // (s * (a + one))
                a += one
                s += one
                added += w * a
                w = w * ((d + b) * (d + c)) // (s * (d + one))
                d += one
                s += one
            moves += 2 * count
            progress.advance(2 * count)

    with precision(bits + SPARE_BITS):
        return unit * (arb(added) + within(arb(_error(moves, s, w, p, q)))) / (fmpz(1) << scale)
