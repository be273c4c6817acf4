"""An arm against the control: what a trial's table and its JSON both report."""

from __future__ import annotations

from fractions import Fraction

from exactbeta.core.numbers.conversions import HALF
from exactbeta.model.rates.rate import Rate
from exactbeta.model.results.groups import Interval
from exactbeta.model.results.result import Result

LEVEL = Fraction(95, 100)
"""Of every interval in such a report."""


def against(rate: Rate, control: Rate, highest: bool) -> dict[str, tuple[Result, Interval]]:
    """Each contrast's centre and interval. A ratio's centre is its median, since it may have no mean."""
    difference, lift = rate - control, rate / control - 1
    ratios = {"lift": lift} if highest else {"lift": lift, "efficacy": -lift}
    found = {"difference": (difference.mean(), difference.interval(LEVEL))}
    return found | {key: (gap.quantile(HALF), gap.interval(LEVEL)) for key, gap in ratios.items()}
