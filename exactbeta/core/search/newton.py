"""Roots of increasing functions: Newton's method inside a bracket, ended by a certificate."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable

from flint import arb

from exactbeta.core.numbers.conversions import precision, within
from exactbeta.errors import UndecidedError
from exactbeta.progress import Progress

_STEPS = 200  # bisection alone locates a logit of 10^14 to 60 bits in under 100
_FIRST_BITS = 100  # a value to fewer bits is hardly cheaper
_GROWTH = 4  # the next point has twice the correct bits of this one, and its step must double them again
_MORE_BITS = 32  # added whenever the function is too flat for the bits in use
_MOST_EXTRA = 512  # past this the function is taken to be flat


class OutOfRangeError(Exception):
    """The root lies below (side = -1) or above (+1) every point that may be tried."""

    def __init__(self, side: int) -> None:
        self.side = side


class Equation(ABC):
    """value(u) = target, where the value increases with u."""

    far: float
    """No root is sought further from 0."""

    guard: int
    """The bits that u and the arithmetic on it need, beyond those of a value."""

    @abstractmethod
    def sides(self, u: arb, bits: int) -> tuple[arb, arb]:
        """The value at the exact point u, and the target."""

    @abstractmethod
    def slope(self, around: arb) -> arb:
        """A ball that holds the derivative at every point of `around`."""

    def step(self, u: arb, value: arb, target: arb) -> arb:
        """The next point to try. A tail's logarithm is nearly straight, so the step is taken on that."""
        return u - (value / target).log() * value / self.slope(u)


class Bracket:
    """Where a root may still be."""

    def __init__(self, low: arb | float, high: arb | float) -> None:
        self.low, self.high = arb(low), arb(high)

    def narrow(self, u: arb, excess: arb) -> None:
        if excess > 0:
            self.high = u
        elif excess < 0:
            self.low = u

    def keep(self, u: arb) -> arb:
        """The centre of u if that is inside; otherwise a middle that halves the digits of a far end."""
        if u.is_finite() and self.low < u.mid() < self.high:
            return u.mid()
        return ((self.low.asinh() + self.high.asinh()) / 2).sinh().mid()


def certified(equation: Equation, u: arb, excess: arb) -> arb | None:
    """The root, if u - excess/slope(U) lies inside an interval U about u: by the mean value theorem it is there."""
    around = u + within(2 * excess / equation.slope(u))
    if not around.rad() < 1:
        return None
    root = u - excess / equation.slope(around)
    return root if root.is_finite() and around.contains(root) else None


def solve(equation: Equation, start: arb, bits: int, work: int) -> arb:
    """The root to within 2^-bits, starting with values to `work` bits."""
    bracket = Bracket(-1.1 * equation.far, 1.1 * equation.far)  # a little wider, so that bisection gets past `far`
    u, correct, most = start.mid(), 0, work + _MOST_EXTRA
    with Progress("solving", work.bit_length()) as progress:
        for _ in range(_STEPS):
            used = min(work, _FIRST_BITS + _GROWTH * correct)
            with precision(work + equation.guard):
                value, target = equation.sides(u, used)
                excess = value - target
                root = certified(equation, u, excess)
                if root is not None and root.rad() < arb(2) ** -bits:
                    return root
                if abs(u) > equation.far and excess * u < 0:
                    raise OutOfRangeError(1 if u > 0 else -1)
                bracket.narrow(u, excess)
                correct = max(0, (target + within(excess)).rel_accuracy_bits())
                if not excess.contains(0):
                    u = bracket.keep(equation.step(u, value, target))
                elif used == work:
                    work += _MORE_BITS
                else:
                    correct = max(correct, used)
            if work > most:
                break
            progress.advance()
    raise UndecidedError("the distribution is too flat here to locate this point; ask for a nearby probability")


def secant(rising: Callable[[arb], arb], bracket: Bracket, start: arb, bits: int, margin: float = 0) -> arb:
    """A point at which the function is within 2^-bits of 0, with no proof; or one within `margin` of an end."""
    low, high, small = bracket.low, bracket.high, arb(2) ** -bits
    u = bracket.keep(start)
    value = rising(u).asinh()  # the log of a far tail is too steep for a secant
    move = arb(-0.1 if value > 0 else 0.1)
    sizes = [arb.pos_inf()] * 3  # a search that has not halved its value in three steps bisects
    for _ in range(_STEPS + bits):
        bracket.narrow(u, value)
        sizes.append(abs(value))
        if sizes[-1] < small or value.contains(0) or bracket.high - bracket.low < small:
            break
        if bracket.low > high - margin or bracket.high < low + margin:
            break
        before, previous = u, value
        u = bracket.keep(u + move if 2 * sizes[-1] < sizes[-4] else arb.nan())
        value = rising(u).asinh()
        move = (-value * (u - before) / (value - previous)).mid()
    return u


def squeeze(rising: Callable[[arb], arb], low: arb, high: arb, start: arb, bits: int) -> Bracket:
    """A bracket round the root of a function that changes sign once between low and high, proved by its signs.

    It aims at a width of 2^-bits, and needs `squeezing_bits` of precision in force.
    """
    bracket = Bracket(low, high)
    u = secant(rising, bracket, start, 2 * bits)  # twice the bits, as the function may be flat
    for side in (-1, 1):
        probe = (u + side * arb(2) ** -(bits + 1)).mid()
        if bracket.low < probe < bracket.high:
            bracket.narrow(probe, rising(probe))
    return bracket


def squeezing_bits(bits: int) -> int:
    return 2 * bits + 100  # logs of densities reach 10^24, which is 80 bits
