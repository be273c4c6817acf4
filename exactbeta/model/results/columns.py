"""Results as the columns of a table: decimals to one number of places, with fractions only where all are short."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal

from exactbeta.core.numbers import rounding
from exactbeta.core.numbers.real import Real
from exactbeta.document.blocks import Phrase, phrase
from exactbeta.errors import UndecidedError
from exactbeta.model.results.groups import Interval
from exactbeta.model.results.result import Result
from exactbeta.notation import numerals
from exactbeta.notation.tree import Expr, Neg, Num, chain

PLACES = 4  # as in statistical tables
_MOST_PLACES = 12  # enough to resolve an interval from 2e10 patients
_SHORT = 4  # digits in a fraction that a reader can take in at a glance
_WIDEST = 10**9  # a larger value is given to three significant digits


def places_for(intervals: Sequence[Interval], least: int = PLACES) -> int:
    """Enough places for two digits of the narrowest interval's width, and a third in most."""
    widths = [float(high) - float(low) for low, high in intervals if low > -_WIDEST and high < _WIDEST]
    needed = [2 - Decimal(width).adjusted() for width in widths if width > 0]
    return min(max([least, *needed]), _MOST_PLACES)


def _fixed(value: Real, places: int) -> Expr:
    if not -_WIDEST < rounding.roughly(value).mid() < _WIDEST:
        return numerals.rounded(value, 3)
    try:
        number = rounding.fixed(value, places)
    except UndecidedError:
        number = rounding.fixed(value, places + 1)
    digits = Num(format(number.copy_abs(), "f"))
    return Neg(digits) if number < 0 else digits


def decimal(result: Result, places: int) -> Phrase:
    """A value that would round onto one of its bounds, without being there, is given as within a unit of it."""
    if result.sampled or result.symbolic:
        return result.shown(PLACES, 0)
    shown, unit = _fixed(result.value, places), Real.of(1) / 10**places
    low, high = result.asked.bounds()
    for bound, sign, step in ((low, "< ", unit), (high, "> ", -unit)):
        if bound is not None and result.value != Real.of(bound) and shown == _fixed(Real.of(bound), places):
            return sign, _fixed(step + bound, places)
    return (shown,)


def percentage(result: Result, places: int) -> Phrase:
    """`places` are those of the number itself."""
    shown = _fixed(result.value * 100, places - 2)
    size = shown.of if isinstance(shown, Neg) else shown
    assert isinstance(size, Num)
    return (Neg(replace(size, percent=True)) if isinstance(shown, Neg) else replace(size, percent=True),)


def values(results: Sequence[Result], places: int = PLACES) -> list[Phrase]:
    fractions = [_short_fraction(result) for result in results]
    decimals = [decimal(result, places) for result in results]
    cells: list[Phrase] = []
    for result, fraction, (shown, *more) in zip(results, fractions, decimals):
        if not fraction or more or isinstance(shown, str):
            return decimals
        solved = result.value.solve().constant
        sign = "≈" if (solved * 10**places).q > 1 else "="
        cells.append((shown if solved.q == 1 else chain(fraction, sign, shown),))
    return cells


def _short_fraction(result: Result) -> Expr | None:
    if result.symbolic or (form := result.value.exact_form()) is None or not form.rational:
        return None
    return result.written(digits=_SHORT)


def spans(intervals: Sequence[Interval], places: int, percent: bool = False) -> list[Phrase]:
    def end(result: Result) -> Phrase:
        return percentage(result, places) if percent else (_fixed(result.value, places),)

    return [phrase("{} to {}", end(low), end(high)) for low, high in intervals]
