"""A trial that is yet to run."""

from __future__ import annotations

from collections.abc import Mapping

from exactbeta.core.paths.plans import State
from exactbeta.designs import rules, wording
from exactbeta.designs.boundaries import Boundaries
from exactbeta.designs.operating import Operating
from exactbeta.designs.planned import Planned
from exactbeta.designs.summing import Sums
from exactbeta.designs.type_one import WorstCase, type_one_error
from exactbeta.errors import InputError, UsageError, quoted
from exactbeta.model.questions.planning import Characteristic, Measure, arms_of
from exactbeta.model.results.result import Result, budget_for, result
from exactbeta.model.trials.arms import by_arm, true_rates
from exactbeta.reading.values import inputs
from exactbeta.reading.values.counts import read_counts


class Design(Planned):
    """A trial of one or two arms, which succeeds if the event's final probability is above `threshold`.

    The event's rates are the priors. `patients` is the total, or a mapping from each arm to a fixed size.

    `allocation` is "thompson" (the default), "greedy" or "equal". The first `burn_in` patients go by a fair coin,
    `power` tempers Thompson's probabilities, and `clip` is each arm's least chance.

    After each number of patients in `looks`, the trial stops if the `monitor`ed probability, "posterior" or
    "predictive", is below `futility` or above `efficacy`.

    >>> from exactbeta import Design, Prior
    >>> A, B = Prior(1, 1, name="A"), Prior(1, 1, name="B")
    >>> Design(B > A, patients=2, threshold=0.8).at({"A": 0.3, "B": 0.5}).success
    7/40
    """

    def __init__(
        self,
        event: object,
        patients: object,
        threshold: object,
        allocation: str | None = None,
        *,
        burn_in: object = None,
        power: object = None,
        clip: object = None,
        higher_is_better: bool = True,
        looks: object = None,
        futility: object = None,
        efficacy: object = None,
        monitor: str = "posterior",
    ) -> None:
        aim = rules.read_aim(event, higher_is_better)
        allocating = {"allocation": allocation, "burn_in": burn_in, "power": power, "clip": clip}
        plan = rules.read_plan(aim, arms_of(aim), patients, looks, higher_is_better, **allocating)
        super().__init__(Sums(rules.read_protocol(aim, plan, threshold, monitor, futility, efficacy)))

    def at(self, rates: object, exact: bool | None = None) -> Operating:
        """What to expect at these true rates: a mapping by arm, or one number for every arm.

        It has `success`, `futility`, `efficacy`, `patients`, `successes` and `allocated[arm]`. They are fractions
        for a small design. `exact=True` insists on that, and `exact=False` goes straight to decimals.

        >>> from exactbeta import Prior
        >>> Design(Prior(1, 1) > 0.5, patients=4, threshold=0.9).at(0.5).success
        1/16
        """
        budget_for(exact)
        return Operating(self.sums, true_rates(rates, self.protocol.arms), exact)

    def type_one_error(self) -> WorstCase:
        """The largest chance of success outside the event or on its boundary. Its `rates` say where that is.

        >>> from exactbeta import Prior
        >>> worst = Design(Prior(1, 1) > Prior(1, 1), patients=2, threshold=0.8).type_one_error()
        >>> f"{worst:.6f}", worst.rates["X"]
        ('0.125000', Fraction(1, 2))
        """
        return type_one_error(self.sums)

    def chance_of_success(self, counts: object) -> Result:
        """The predictive probability of success at the end, from counts such as "16 of 23", or a mapping by arm.

        It ignores the looks, as predictive monitoring does, and says so if the rule stops the trial at these counts.

        >>> from exactbeta import Prior
        >>> Design(Prior(1, 1) > 0.5, patients=4, threshold=0.9).chance_of_success("2 of 2")
        3/5
        """
        protocol, state = self.protocol, self._state(counts)
        value = self.sums.decisions.predictive(state)
        asked = Characteristic(
            protocol.rates, protocol, Measure.FINAL_SUCCESS, value, state=state, stopped=self._stopped(state)
        )
        return result(value, asked)

    def _stopped(self, state: State) -> str:
        (s1, f1), (s2, f2) = state
        if (s1 + f1, s2 + f2) in self.protocol.plan.stages[:-1]:
            for why, states in zip(("futility", "efficacy"), self.sums.decisions.verdicts(s1 + f1, s2 + f2)):
                if states[s1, s2]:
                    return why
        return ""

    def _state(self, counts: object) -> State:
        plan, arms = self.protocol.plan, self.protocol.arms
        if plan.rule:
            raise InputError(
                "the chance of final success needs one arm or fixed sizes; give patients as a mapping by arm"
            ).or_in_text("give the sizes, as in --patients A=50,B=50")
        named = isinstance(counts, Mapping) and not (len(arms) == 1 and {"successes", "failures"} & set(counts))
        if not named and len(arms) == 2:
            example = dict.fromkeys(sorted(arms), "2/5")
            raise UsageError(f"give the counts by arm; write such as {example}").or_in_text(
                f"write such as {rules.as_option(example)}"
            )
        given = [counts]
        if named and isinstance(counts, Mapping):
            historical: dict[object, object] = {arm: "0 of 0" for arm, size in zip(arms, plan.stages[-1]) if not size}
            given = by_arm({**historical, **counts}, arms, "the counts")
        state = [inputs.whole_outcomes(*read_counts(value), None) for value in given]
        for arm, (s, f), size in zip(arms, state, plan.stages[-1]):
            if s + f > size:
                whose = f"arm {quoted(arm)}" if len(arms) == 2 else "the trial"
                raise InputError(f"the counts have {s + f:,} patients, but {whose} ends at {size:,}; check them")
        return (*state, (0, 0))[:2]

    def boundaries(self) -> Boundaries:
        """For one arm: at each look and the end, the largest count that fails and the smallest that succeeds.

        >>> from exactbeta import Prior
        >>> Design(Prior(1, 1) > 0.5, patients=10, threshold=0.9, looks=[4], futility=0.1).boundaries()[4]
        (0, None)
        """
        return Boundaries(self.sums)

    def as_dict(self) -> dict[str, object]:
        """The whole rule, ready for JSON."""
        return wording.as_dict(self.protocol)
