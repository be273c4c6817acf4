"""True rates that show a design at work, where the user has named none."""

from __future__ import annotations

from fractions import Fraction

from exactbeta.core.numbers.conversions import HALF, Number, plain
from exactbeta.designs.decisions import region_of
from exactbeta.model.questions.planning import Protocol

_RIVAL = Fraction(3, 10)  # a usual response rate
_EFFECT = Fraction(1, 5)  # a usual gain to plan for


def typical_rates(protocol: Protocol) -> list[tuple[Number, ...]]:
    """Rates on the boundary of the event, and then rates some way to the side that it favours."""
    region = region_of(protocol.event)
    edge, upwards = region.edges[0], (region.low is not None) != region.outside
    rival = _RIVAL if upwards else HALF
    firsts = edge.at(rival), edge.at(rival) + (_EFFECT if upwards else -_EFFECT)
    return [(plain(min(1, max(0, p))), rival)[: len(protocol.rates)] for p in firsts]
