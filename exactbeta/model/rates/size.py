"""The absolute value of a quantity."""

from __future__ import annotations

from typing import NoReturn

from exactbeta.errors import UsageError
from exactbeta.model import questions as q
from exactbeta.model.rates.operands import constant
from exactbeta.model.rates.uncertain import Uncertain


class Size(Uncertain):
    """An absolute value, which can only be compared with a number."""

    def __init__(self, of: Uncertain) -> None:
        self.of = of

    def quantity(self) -> NoReturn:
        raise UsageError("abs(...) can only be compared with a number, as in P(abs(X - Y) < 0.05)")

    def _compare(self, other: object, above: bool, strict: bool) -> q.Event:
        t, open_ends = constant(other), strict != above
        inside = self.of._compare(-t, True, open_ends) & self.of._compare(t, False, open_ends)
        if isinstance(inside, q.Band):  # in the user's own form, such as X/Y - 1
            rates, of = self.of.quantity()
            assert isinstance(of, q.Contrast)
            return q.Band(rates, -t, t, open_ends, open_ends, of=of, outside=above)
        if above:
            opposite = "<=" if strict else "<"
            raise UsageError(
                "on one rate, abs(...) can only be bounded above; "
                f"ask for the opposite event, with {opposite}, and subtract its probability from 1"
            )
        return inside

    def __repr__(self) -> str:
        return "an absolute value; compare it with a number, as in abs(X - Y) < 0.05"
