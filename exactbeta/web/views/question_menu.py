"""The questions that the form offers, each as a pattern of QUESTION text."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

TYPED, REPLAY = "typed", "replay"


class Field(NamedTuple):
    label: str
    usual: str = ""
    """What it holds when the question is chosen. {0} and {1} are the names of the first two arms."""


@dataclass(frozen=True)
class Ask:
    """In the pattern, {first} and {second} are chosen arms, {arms} is all of them, and the rest are typed numbers."""

    label: str
    pattern: str
    typed: Mapping[str, Field] = field(default_factory=dict)
    """The fields to type in, by id."""

    @property
    def numbers(self) -> dict[str, Field]:
        return {key: typed for key, typed in self.typed.items() if f"{{{key}}}" in self.pattern}

    @property
    def fewest_arms(self) -> int:
        return 2 if "{second}" in self.pattern or "{arms}" in self.pattern else 1

    @property
    def fields(self) -> dict[str, Field]:
        """The controls that the form shows, by id."""
        if not self.pattern:
            return {TYPED: Field("The question as text")}
        found = {"arms": Field(""), "prior": Field(""), **self.typed}
        if "{first}" in self.pattern:
            found["first"] = Field("This arm" if "{second}" in self.pattern else "Arm")
        if "{second}" in self.pattern:
            found["second"] = Field("Against")
        if self.fewest_arms > 1 and "patients" not in self.typed:
            found["control"] = Field("Control, for the table")
        return found


_LEVEL = {"value": Field("Level", "0.95")}

GROUPS = {
    "Two arms": {
        "greater": Ask("Is one rate higher?", "P({first} > {second})"),
        "margin": Ask("Is it higher by a margin?", "P({first} > {second} + {value})", {"value": Field("By", "0.1")}),
        "close": Ask(
            "Are the rates close?", "P(abs({first} - {second}) < {value})", {"value": Field("Within", "0.05")}
        ),
        "difference": Ask("Interval for the difference", "interval({first} - {second}, {value})", _LEVEL),
        "ratio": Ask("Interval for the ratio", "interval({first} / {second}, {value})", _LEVEL),
        "odds": Ask("Interval for the odds ratio", "interval(odds_ratio({first}, {second}), {value})", _LEVEL),
    },
    "All the arms": {
        "best": Ask("Which arm is best?", "best({arms})"),
        "loss": Ask("Expected loss of each arm", "loss({arms})"),
        "thompson": Ask("Thompson allocation", "thompson({arms})"),
        REPLAY: Ask(
            "Patient by patient",
            "thompson({arms})",
            {"patients": Field("The patients who follow, in order", "{0} S\n{1} F\n{0} S")},
        ),
        "factor": Ask("Bayes factor: do rates differ?", "bayes_factor({arms})"),
    },
    "One arm": {
        "posterior": Ask("The posterior", "posterior({first})"),
        "above": Ask("Is the rate above a value?", "P({first} > {value})", {"value": Field("Above", "0.5")}),
        "below": Ask("Is the rate below a value?", "P({first} < {value})", {"value": Field("Below", "0.5")}),
        "mean": Ask("Mean", "mean({first})"),
        "mode": Ask("Mode", "mode({first})"),
        "median": Ask("Median", "median({first})"),
        "sd": Ask("Standard deviation", "sd({first})"),
        "interval": Ask("Equal-tailed interval", "interval({first}, {value})", _LEVEL),
        "hdi": Ask("Highest-density interval", "hdi({first}, {value})", _LEVEL),
        "next": Ask("Will the next patient succeed?", "predictive({first})"),
        "future": Ask(
            "Future successes",
            "P(future({first}, {count}) >= {value})",
            {"value": Field("At least", "7"), "count": Field("Out of", "10")},
        ),
    },
    "Anything else": {TYPED: Ask("Type a question…", "")},
}
ASKS = {key: ask for group in GROUPS.values() for key, ask in group.items()}
