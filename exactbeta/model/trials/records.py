"""A trial's table as plain values, for JSON."""

from __future__ import annotations

from collections.abc import Mapping

from exactbeta.errors import InputError
from exactbeta.model import questions as q
from exactbeta.model.rates.rate import Rate
from exactbeta.model.rates.summary import record
from exactbeta.model.results.answering import ask_every_arm
from exactbeta.model.trials.control import LEVEL, against


def records(
    rates: tuple[Rate, ...], highest: bool, missing: Mapping[str, int], control: Rate | None
) -> list[dict[str, object]]:
    """A dict for each arm."""
    questions: dict[str, q.AnyArmQuestion] = {
        "best": q.Best(rates, 0, highest),
        "mean": q.Mean(rates, 0, highest),
        "expected_loss": q.Loss(rates, 0, highest),
        "predictive": q.Mean(rates, 0, highest, True),
    }
    columns = {key: ask_every_arm(question).as_dict() for key, question in questions.items()}
    found = []
    for rate in rates:
        name, past = str(rate.name), rate.history
        arm: dict[str, object] = {"name": name, **record(rate)}
        if past:
            arm |= {"successes": past.successes, "failures": past.failures, "missing": missing[name]}
            arm["prior"] = record(past.prior)
        arm |= {key: column[name] for key, column in columns.items()}
        arm["interval"] = rate.interval(LEVEL).as_dict()
        if control is not None and rate is not control:
            arm |= _contrasts(rate, control, highest)
        found.append(arm)
    return found


def _contrasts(rate: Rate, control: Rate, highest: bool) -> dict[str, object]:
    try:
        found = against(rate, control, highest)
    except InputError:  # the mean exists even where ties or point masses leave no interval
        return {"difference": {"mean": (rate - control).mean().as_dict()}}
    return {
        key: {"mean" if key == "difference" else "median": centre.as_dict(), **interval.as_dict()}
        for key, (centre, interval) in found.items()
    }
