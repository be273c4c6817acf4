"""Which of several arms has the best rate, and what choosing another costs."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import replace
from typing import final

from flint import fmpq_poly

from exactbeta.core.numbers.conversions import Number, Shapes
from exactbeta.core.numbers.real import Real
from exactbeta.document.blocks import Phrase, listed, phrase
from exactbeta.model import discrete_rates
from exactbeta.model.cases import blended, cases, independent
from exactbeta.model.names import Names
from exactbeta.model.parts import Part, Point, Variable
from exactbeta.model.questions import best_with_point_mass
from exactbeta.model.questions.base import ArmQuestion, Event, Heading, inequality
from exactbeta.notation.tree import Expr, call, chain


def oriented(variables: Sequence[Variable], highest: bool) -> list[Shapes]:
    """The lowest θ is the highest 1 - θ, which has the shapes exchanged."""
    return [(v.a, v.b) if highest else (v.b, v.a) for v in variables]


class Contest(ArmQuestion):
    """A question whose value, in each case, comes from the distinct parts alone and is then shared among ties."""

    def among(self, parts: Sequence[Part]) -> list[Real]:
        """The value for each of these distinct parts, where the highest is best: by default, its chance of that."""
        from exactbeta.core.arms import many_arms

        shapes = [part.shapes for part in parts if isinstance(part, Variable)]
        if len(shapes) == len(parts):
            return many_arms.best(shapes)
        variables, top = _beside_points(parts)
        chances: dict[Part, Real] = dict(zip(variables, best_with_point_mass.highest(variables, top)))
        chances[Point(top)] = best_with_point_mass.below(variables, top)
        return [chances.get(part, Real.of(0)) for part in parts]

    def tie_share(self, parts: Sequence[Part], j: int) -> Number:
        """How much of its part's value goes to arm j."""
        return 1

    @abstractmethod
    def on_grids(self, arms: Sequence[discrete_rates.DiscreteRate]) -> list[Real]:
        """The value for each of these independent discrete rates, where the highest is best."""

    def in_case(self, parts: Sequence[Part]) -> list[Real]:
        distinct = list(dict.fromkeys(parts))
        values = dict(zip(distinct, self.among(distinct if self.highest else list(map(_mirrored, distinct)))))
        return [values[part] * self.tie_share(parts, j) for j, part in enumerate(parts)]

    def for_every_arm(self) -> list[Real]:
        if arms := discrete_rates.grids(self.rates):
            return self.on_grids(arms if self.highest else [arm.mirrored() for arm in arms])
        weighted = cases(self.rates)
        best_with_point_mass.check_size(parts for _, parts in weighted)
        weights = [weight for weight, _ in weighted]
        return [blended(weights, values) for values in zip(*(self.in_case(parts) for _, parts in weighted))]


def _mirrored(part: Part) -> Part:
    return Point(1 - part.p) if isinstance(part, Point) else Variable(part.b, part.a)


def _beside_points(parts: Sequence[Part]) -> tuple[list[Variable], Number]:
    """Where some parts are point masses: the Beta variables, and the highest point."""
    return [x for x in parts if isinstance(x, Variable)], max(x.p for x in parts if isinstance(x, Point))


@final
class Best(Contest, Event):
    """The event that no other arm has a better rate; or if `strict`, every other has a worse one."""

    strict: bool = False

    def tie_share(self, parts: Sequence[Part], j: int) -> Number:
        return int(parts.count(parts[j]) == 1) if self.strict else 1

    def on_grids(self, arms: Sequence[discrete_rates.DiscreteRate]) -> list[Real]:
        return discrete_rates.highest(arms, lambda i, j: fmpq_poly([int(not self.strict)]))

    def two_arm_order(self) -> tuple[int, int] | None:
        if len(self.rates) != 2 or not independent(self.rates):
            return None
        return (0, 1) if self.highest == (self.arm == 0) else (1, 0)

    def condition(self, names: Names) -> Expr:
        others = [symbol for j, symbol in enumerate(names.symbols) if j != self.arm]
        rival = call("max" if self.highest else "min", *others) if len(others) > 1 else others[0]
        return chain(names.symbols[self.arm], inequality(self.highest, self.strict), rival)

    def label(self, names: Names) -> Expr:
        return super().label(names) if self.strict else names.of("q", self.arm)

    def subject(self, names: Names) -> Phrase:
        if self.strict and not names.alike:
            return super().subject(names)
        if self.strict:
            others = listed([names.rate(j) for j in range(len(self.rates)) if j != self.arm])
            claim = phrase("{} {} {}", names.rate(self.arm), "exceeds" if self.highest else "is below", others)
        else:
            claim = names.phrase(
                "{} is best" + ("" if self.highest else " (has the lowest {rate})"), names.arm(self.arm)
            )
        return names.phrase("{posterior} probability that {}", claim)

    def meaning(self, names: Names) -> Phrase:
        return meaning_of_ranking(names)

    def heading(self, names: Names) -> Heading:
        asks = names.phrase(
            "How likely is it that this {arm} has the {} {rate}?", "highest" if self.highest else "lowest"
        )
        return Heading("P(best)", names.phrase("probability that each {arm} is best"), asks)

    def joined(self, other: Event) -> Event | None:
        alike = isinstance(other, Best) and (self.highest, self.strict) == (other.highest, other.strict)
        if not alike or not self.rate.same_as(other.rate):
            return None
        new = [rate for rate in other.rates if not any(map(rate.same_as, self.rates))]
        return replace(self, rates=(*self.rates, *new))


def meaning_of_ranking(names: Names) -> Phrase:
    return names.phrase(
        "The answer compares the rates, {}. Do not read it as {chance}, or as a p-value.", names.given()
    )


@final
class Loss(Contest):
    """The expected distance from an arm's rate to the best rate."""

    def among(self, parts: Sequence[Part]) -> list[Real]:
        from exactbeta.core.arms import many_arms

        shapes = [part.shapes for part in parts if isinstance(part, Variable)]
        if len(shapes) == len(parts):
            return many_arms.expected_losses(shapes)
        best = best_with_point_mass.mean_of_highest(*_beside_points(parts))
        return [best - part.moment(1) for part in parts]

    def on_grids(self, arms: Sequence[discrete_rates.DiscreteRate]) -> list[Real]:
        return discrete_rates.losses(arms)

    def label(self, names: Names) -> Expr:
        return names.of("L", self.arm)

    def subject(self, names: Names) -> Phrase:
        return phrase("expected loss from choosing {}", names.arm(self.arm))

    def meaning(self, names: Names) -> Phrase:
        return (
            "An expected loss is on the same scale as the rates. It allows for how likely the choice is to be wrong, "
            "and for how much is lost if it is wrong.",
        )

    def heading(self, names: Names) -> Heading:
        gap = "fall short of the highest" if self.highest else "exceed the lowest"
        asks = names.phrase("By how much, on average, does this {arm}'s {rate} {}?", gap)
        return Heading("Expected loss", names.phrase("expected loss of each {arm}"), asks)
