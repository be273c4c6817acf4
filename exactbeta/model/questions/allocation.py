"""Where the next patient goes, and how that patient is expected to fare."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from typing import final

from flint import fmpq_poly

from exactbeta.core.numbers import rounding
from exactbeta.core.numbers.conversions import Number
from exactbeta.core.numbers.real import Real, total
from exactbeta.document.blocks import Phrase, phrase
from exactbeta.model import discrete_rates
from exactbeta.model.cases import mean
from exactbeta.model.marginals import Basis, BetaMarginal, basis_of
from exactbeta.model.names import FUTURE, Names
from exactbeta.model.parts import Part
from exactbeta.model.questions.base import A_FORECAST, ArmQuestion, Heading, Situated
from exactbeta.model.questions.ranking import Best, Contest
from exactbeta.notation.tree import Expr, call, chain
from exactbeta.reading.values.inputs import Symbolic

RULES = {"thompson": "Thompson sampling", "greedy": "the greedy rule", "equal": "equal allocation"}
TIES = "uniform", "first"


@final
class Mean(Situated, ArmQuestion):
    """An arm's mean rate; if `predictive`, read as the next patient's chance."""

    predictive: bool = False

    @property
    def basis(self) -> Basis:
        return basis_of([self.rate])

    def value(self) -> Real:
        return mean(self.rate)

    def for_every_arm(self) -> list[Real]:
        return [mean(rate) for rate in self.rates]

    def formula(self) -> Symbolic:
        from exactbeta.core.exact import symbolic

        return symbolic.mean(*self.rate.shapes) if isinstance(self.rate, BetaMarginal) else super().formula()

    def label(self, names: Names) -> Expr:
        return names.of("m", self.arm) if len(self.rates) > 1 else call("E", names.symbols[0])

    def noun(self, names: Names) -> Phrase:
        if not self.predictive:
            return names.phrase("{posterior} mean of {}", names.rate(self.arm))
        return names.phrase("predictive probability {}", names.future(self._arm_to_name(names)))

    def setting(self, names: Names) -> Phrase:
        return names.setting(self._arm_to_name(names)) if self.predictive else ()

    def _arm_to_name(self, names: Names) -> int | None:
        return self.arm if len(self.rates) > 1 or names.is_arm(0) else None

    def meaning(self, names: Names) -> Phrase:
        if len(self.rates) > 1:
            return names.phrase(
                "A mean describes one {arm} alone. It does not say how likely that {arm} is to be best."
            )
        if self.predictive:
            return A_FORECAST
        return names.phrase("The mean is the rate averaged over the {distribution}. It is also {chance}.")

    def heading(self, names: Names) -> Heading:
        if self.predictive:
            where = "for" if names.words.own else "on"
            asks = names.phrase("What is the chance {} {} this {arm}?", names.future(), where)
            if names.words.does:
                asks = names.phrase("For this {arm}, what is the chance {}?", names.future())
            return Heading(names.words.text("Next {unit}"), names.phrase("predictive probability for each {arm}"), asks)
        asks = names.phrase("What is this {arm}'s {rate}, averaged over the {distribution}?")
        return Heading("Mean", names.phrase("{posterior} means"), asks)


@final
class Allocation(Contest):
    """The chance that a rule, one of `RULES`, sends the next patient to an arm."""

    rule: str
    ties: str

    def tie_share(self, parts: Sequence[Part], j: int) -> Number:
        return Fraction(1, parts.count(parts[j])) if self.ties == "uniform" else int(parts.index(parts[j]) == j)

    def on_grids(self, arms: Sequence[discrete_rates.DiscreteRate]) -> list[Real]:
        return discrete_rates.highest(arms, lambda i, j: fmpq_poly([0, 1] if self.ties == "uniform" else [int(i < j)]))

    def for_every_arm(self) -> list[Real]:
        if self.rule == "thompson":
            return super().for_every_arm()
        return [Real.of(share) for share in self.fixed_shares([mean(rate) for rate in self.rates])]

    def leaders(self, means: Sequence[Real]) -> list[int]:
        """The arms with the best mean."""
        side, top = 1 if self.highest else -1, means[0]
        for other in means[1:]:
            if rounding.sign(other - top) == side:
                top = other
        return [j for j, m in enumerate(means) if rounding.sign(m - top) == 0]

    def fixed_shares(self, means: Sequence[Real]) -> list[Fraction]:
        """The greedy and equal rules, which involve no draw."""
        chosen = list(range(len(means)))
        if self.rule == "greedy":
            chosen = self.leaders(means)[: 1 if self.ties == "first" else None]
        return [Fraction(j in chosen, len(chosen)) for j in range(len(means))]

    def as_best(self) -> Best:
        """The question that Thompson sampling answers where there are no ties."""
        return Best(self.rates, self.arm, self.highest)

    def two_arm_order(self) -> tuple[int, int] | None:
        return self.as_best().two_arm_order() if self.rule == "thompson" else None

    def label(self, names: Names) -> Expr:
        return names.of("r", self.arm)

    def subject(self, names: Names) -> Phrase:
        return names.phrase("probability that {} assigns the next {unit} to {}", RULES[self.rule], names.arm(self.arm))

    def meaning(self, names: Names) -> Phrase:
        return names.phrase(
            "An allocation probability is the chance that the {arm} is chosen. Do not read it as {chance}."
        )

    def heading(self, names: Names) -> Heading:
        asks = names.phrase("How likely is {} to send the next {unit} to this {arm}?", RULES[self.rule])
        return Heading("Allocation", names.phrase("allocation to each {arm}"), asks)


@final
class Policy(Situated):
    """The chance of a success for a patient who goes to each arm with the given probability."""

    shares: tuple[Real, ...]
    highest: bool
    allocation: Allocation | None
    """The rule that gave the shares, if one did."""

    def value(self) -> Real:
        return total(share * mean(rate) for share, rate in zip(self.shares, self.rates))

    def label(self, names: Names) -> Expr:
        return call("P", chain(FUTURE, 1))

    @property
    def _rule(self) -> str:
        return "the given allocation probabilities" if self.allocation is None else RULES[self.allocation.rule]

    def noun(self, names: Names) -> Phrase:
        if names.words.does:
            return names.phrase("predictive probability {}", names.future())
        return names.phrase("predictive probability of {outcome} for a {unit} assigned by {}", self._rule)

    def setting(self, names: Names) -> Phrase:
        return phrase("under {}", self._rule) if names.words.does else ()

    def meaning(self, names: Names) -> Phrase:
        return names.phrase(
            "The answer predicts one outcome, before the {arm} is chosen. It does not say which {arm} is best."
        )
