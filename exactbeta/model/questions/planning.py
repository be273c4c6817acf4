"""The rule of a trial that is yet to run, and the numbers that describe it. `designs` computes them."""

from __future__ import annotations

from dataclasses import dataclass, replace
from enum import Enum
from typing import TYPE_CHECKING, TypeAlias, assert_never, final

from exactbeta.core.numbers.conversions import Number
from exactbeta.core.numbers.real import Real
from exactbeta.document.blocks import Phrase, listed, phrase
from exactbeta.model.marginals import Marginal
from exactbeta.model.names import Names, written
from exactbeta.model.questions.base import UNIT, Bounds, Question
from exactbeta.model.questions.comparison import Compare
from exactbeta.model.questions.contrast import Band
from exactbeta.model.questions.ranges import Within
from exactbeta.model.updating import updated
from exactbeta.notation import printers
from exactbeta.notation.tree import Expr, Sym, chain

if TYPE_CHECKING:
    from exactbeta.core.paths.plans import Plan, State

Aim: TypeAlias = Compare | Within | Band
"""An event that a trial can set out to show."""


def arms_of(event: Aim) -> list[str]:
    """A rate with no name goes by its symbol."""
    return [rate.name or printers.as_text(symbol) for rate, symbol in zip(event.rates, Names(event.rates).symbols)]


@dataclass(frozen=True, eq=False)
class Protocol:
    """The rates of `event` are the priors.

    At a look, `futility` and `efficacy` are cut-offs for the probability in `monitor`: posterior or predictive.
    """

    event: Aim
    plan: Plan
    threshold: Number
    monitor: str
    futility: Number | None
    efficacy: Number | None

    @property
    def rates(self) -> tuple[Marginal, ...]:
        return self.event.rates

    @property
    def arms(self) -> list[str]:
        return arms_of(self.event)

    @property
    def order(self) -> list[int]:
        """The positions of the arms, in the order of their names."""
        return sorted(range(len(self.rates)), key=self.arms.__getitem__)

    @property
    def predicts(self) -> bool:
        """Whether any look tests a predictive probability."""
        return self.monitor == "predictive" and len(self.plan.analyses) > 1

    def in_state(self, state: State) -> Aim:
        """The event, on the posteriors."""
        return replace(self.event, rates=tuple(updated([x], 0, *counts)[0] for x, counts in zip(self.rates, state)))


class Measure(Enum):
    SUCCESS = "success"
    FUTILITY = "futility"
    EFFICACY = "efficacy"
    PATIENTS = "patients"
    SUCCESSES = "successes"
    ALLOCATED = "allocated"
    TYPE_ONE = "type_one_error"
    FINAL_SUCCESS = "chance_of_success"


@final
class Characteristic(Question):
    """A number of a design, at the `truth` about its rates; or for the final success, from a `state`."""

    protocol: Protocol
    measure: Measure
    found: Real
    truth: tuple[Number, ...] = ()
    arm: int = 0
    state: State = ()
    nearly: bool = False
    """Whether the type I error at the true rates, `truth`, is only within one part in a million of its maximum."""
    stopped: str = ""
    """Why a look at `state` stops the trial: "futility", "efficacy", or nothing if it goes on."""

    @property
    def is_count(self) -> bool:
        """Whether this is an expected number, rather than a chance."""
        return self.measure in (Measure.PATIENTS, Measure.SUCCESSES, Measure.ALLOCATED)

    def value(self) -> Real:
        return self.found

    def label(self, names: Names) -> Expr:
        match self.measure:
            case Measure.SUCCESS | Measure.FUTILITY | Measure.EFFICACY:
                return Sym("P", self.measure.value)
            case Measure.PATIENTS:
                return Sym("E", "n")
            case Measure.SUCCESSES:
                return Sym("E", "s")
            case Measure.ALLOCATED:
                return Sym("E", f"n{names.tags[self.arm]}")
            case Measure.TYPE_ONE:
                return Sym("α")
            case Measure.FINAL_SUCCESS:
                return Sym("P", "final")
            case _:
                assert_never(self.measure)

    def noun(self, names: Names) -> Phrase:
        match self.measure:
            case Measure.SUCCESS:
                return ("chance that the trial succeeds",)
            case Measure.FUTILITY | Measure.EFFICACY:
                return (f"chance of stopping early for {self.measure.value}",)
            case Measure.PATIENTS:
                return names.phrase("expected number of {units}")
            case Measure.SUCCESSES:
                return names.phrase("expected number of {successes}")
            case Measure.ALLOCATED:
                return names.phrase("expected number of {units} on {}", names.arm(self.arm))
            case Measure.TYPE_ONE:
                event = self.protocol.event.condition(names)
                return phrase("largest chance of success outside the event {} or on its boundary", event)
            case Measure.FINAL_SUCCESS:
                if len(self.protocol.plan.analyses) > 1:
                    return ("predictive probability that the trial would succeed if it ignored its looks",)
                return ("predictive probability that the trial succeeds at its end",)
            case _:
                assert_never(self.measure)

    def at_truth(self, names: Names) -> Phrase:
        values = written(*self.truth)
        return listed([chain(names.symbols[j], values[j]) for j in self.protocol.order])

    def so_far(self, names: Names) -> Phrase:
        counts = [f"{s} of {s + f}" for s, f in self.state]
        if len(self.rates) == 1:
            return (counts[0],)
        return listed([phrase("{} on {}", counts[j], names.arm(j)) for j in self.protocol.order])

    def subject(self, names: Names) -> Phrase:
        if self.measure is Measure.FINAL_SUCCESS:
            stop = f", where the rule stops it for {self.stopped}" if self.stopped else ""
            return phrase("{} (after {}{})", self.noun(names), self.so_far(names), stop)
        if self.measure is not Measure.TYPE_ONE:
            return phrase("{} (if {})", self.noun(names), self.at_truth(names))
        nearly = ", to one part in a million," if self.nearly else ""
        return phrase("{} (reached{} at {})", self.noun(names), nearly, self.at_truth(names))

    def caveat(self, names: Names) -> Phrase:
        if self.measure is Measure.TYPE_ONE:
            return phrase("{} {}", "near" if self.nearly else "at", self.at_truth(names))
        if self.stopped:
            return (f"if the trial went on, but its rule stops it here for {self.stopped}",)
        if self.measure is Measure.FINAL_SUCCESS and len(self.protocol.plan.analyses) > 1:
            return ("if the trial ignored its looks",)
        return ()

    def meaning(self, names: Names) -> Phrase:
        if self.measure is Measure.FINAL_SUCCESS:
            return ("The answer averages over the outcomes still to come. It assumes that the trial runs to its end.",)
        return ("The answer describes many repeats of the trial, with fixed true rates. It is not a posterior belief.",)

    def bounds(self) -> Bounds:
        return Bounds(0, self.protocol.plan.patients) if self.is_count else UNIT
