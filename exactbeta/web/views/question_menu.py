"""The questions that the form offers, each as a pattern of QUESTION text."""

from __future__ import annotations

from string import Formatter
from typing import NamedTuple

TYPED, REPLAY = "typed", "replay"

NUMBERS = {
    "margin": "By",
    "within": "Within",
    "level": "Level",
    "threshold": "The value",
    "least": "At least",
    "count": "Out of",
}
"""The label of each box for a number. Each keeps its own text, whichever question is chosen."""

EXAMPLES = (
    "X ~ update(Beta(2,3), 7 of 10); mean(X), sd(X), interval(X, 0.9)",
    "X ~ Beta(3,2), Y ~ Beta(2,3); P(X > Y | X > 1/2)",
    "X ~ Beta(5,3); P(future(X, 5) >= 4)",
    "X ~ Beta(a,b); mean(1/X)",
    "smallest(n, P(update(Beta(1,1), 0 of n) < 0.05) >= 0.95)",
    "6 B(5,4)/B(3,2)",
)
"""The typed questions that the page offers to click."""


class MenuQuestion(NamedTuple):
    """A question in the menu. Its pattern has {first} and {second} for chosen arms, {arms} for all, and the NUMBERS."""

    label: str
    pattern: str

    @property
    def blanks(self) -> list[str]:
        """The names in the pattern's braces."""
        return [name for _, name, _, _ in Formatter().parse(self.pattern) if name]

    @property
    def fewest_arms(self) -> int:
        return 2 if {"second", "arms"} & set(self.blanks) else 1


GROUPS = {
    "Two arms": {
        "greater": MenuQuestion("Is one rate higher?", "P({first} > {second})"),
        "margin": MenuQuestion("Is it higher by a margin?", "P({first} > {second} + {margin})"),
        "close": MenuQuestion("Are the rates close?", "P(abs({first} - {second}) < {within})"),
        "difference": MenuQuestion("Interval for the difference", "interval({first} - {second}, {level})"),
        "ratio": MenuQuestion("Interval for the ratio", "interval({first} / {second}, {level})"),
        "odds": MenuQuestion("Interval for the odds ratio", "interval(odds_ratio({first}, {second}), {level})"),
    },
    "All the arms": {
        "best": MenuQuestion("Which arm is best?", "best({arms})"),
        "loss": MenuQuestion("Expected loss of each arm", "loss({arms})"),
        "thompson": MenuQuestion("Thompson allocation", "thompson({arms})"),
        REPLAY: MenuQuestion("Patient by patient", "thompson({arms})"),
        "factor": MenuQuestion("Bayes factor: do rates differ?", "bayes_factor({arms})"),
    },
    "One arm": {
        "posterior": MenuQuestion("The posterior", "posterior({first})"),
        "above": MenuQuestion("Is the rate above a value?", "P({first} > {threshold})"),
        "below": MenuQuestion("Is the rate below a value?", "P({first} < {threshold})"),
        "mean": MenuQuestion("Mean", "mean({first})"),
        "mode": MenuQuestion("Mode", "mode({first})"),
        "median": MenuQuestion("Median", "median({first})"),
        "sd": MenuQuestion("Standard deviation", "sd({first})"),
        "interval": MenuQuestion("Equal-tailed interval", "interval({first}, {level})"),
        "hdi": MenuQuestion("Highest-density interval", "hdi({first}, {level})"),
        "next": MenuQuestion("Will the next patient succeed?", "predictive({first})"),
        "future": MenuQuestion("Future successes", "P(future({first}, {count}) >= {least})"),
    },
    "Anything else": {TYPED: MenuQuestion("Type a question…", "")},
}
MENU = {key: question for group in GROUPS.values() for key, question in group.items()}


def fields_shown(key: str) -> list[str]:
    """The fields of the form that a question of the menu uses."""
    if key == TYPED:
        return [TYPED, "lower"]
    fields = ["names", "data", "prior", "lower", *(name for name in MENU[key].blanks if name != "arms")]
    if key == REPLAY:
        return [*fields, "patients"]
    return [*fields, "control"] if MENU[key].fewest_arms > 1 else fields
