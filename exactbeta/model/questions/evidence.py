"""What data say between hypotheses: a mixture's weights, and Bayes factors."""

from __future__ import annotations

import math
from dataclasses import replace
from typing import TypeAlias, final

from exactbeta.core.numbers.real import Real
from exactbeta.document.blocks import Phrase, phrase
from exactbeta.errors import InputError
from exactbeta.model.marginals import History, Marginal
from exactbeta.model.names import Names, distribution, number, weight_of_part, written_part
from exactbeta.model.parts import Point
from exactbeta.model.questions.base import POSITIVE, Bounds, Question, Situated
from exactbeta.model.questions.comparison import Compare
from exactbeta.model.questions.contrast import Band
from exactbeta.model.questions.ranges import Within
from exactbeta.model.questions.ranking import Best
from exactbeta.model.updating import likelihood
from exactbeta.notation.tree import Expr, Sym, chain

Hypothesis: TypeAlias = Compare | Within | Band | Best
"""An event about the rates themselves."""

_ZERO, _ONE = Real.of(0), Real.of(1)


@final
class Weight(Question):
    """The probability of one component of a mixture, counted from 0."""

    index: int

    def value(self) -> Real:
        return self.rate.mixing.weights[self.index]

    def label(self, names: Names) -> Expr:
        return Sym("w", str(self.index + 1))

    def subject(self, names: Names) -> Phrase:
        part = self.rate.parts[self.index]
        if isinstance(part, Point) and self.rate.parts.count(part) == 1:
            return names.phrase("{posterior} probability that {} is exactly {}", names.rate(0), written_part(part))
        if any(isinstance(other, Point) for other in self.rate.parts):
            return names.phrase("{posterior} {}", weight_of_part(self.rate.parts, self.index))
        return names.phrase("{posterior} weight of component {} ({})", str(self.index + 1), written_part(part))

    def meaning(self, names: Names) -> Phrase:
        if any(isinstance(part, Point) for part in self.rate.parts):
            return phrase("Each probability is a degree of belief about the rate, {}.", names.given())
        return phrase(
            "A component's weight is the probability that the rate comes from that component, {}.", names.given()
        )


class Factor(Question):
    """A Bayes factor: how many times as probable the data are under one hypothesis as under another."""

    def label(self, names: Names) -> Expr:
        return Sym("K")

    def meaning(self, names: Names) -> Phrase:
        return (
            "A Bayes factor is the posterior odds divided by the prior odds. A factor above 1 favours the first "
            "hypothesis, and a factor below 1 favours the second. Do not read it as a probability.",
        )

    def bounds(self) -> Bounds:
        return POSITIVE


def _ratio(first: Real, second: Real) -> Real:
    if second == _ZERO:
        which = "both hypotheses rule" if first == _ZERO else "the second hypothesis rules"
        raise InputError(f"{which} these outcomes out, so the Bayes factor has no finite value; check the counts")
    return first / second


@final
class TwoPriors(Situated, Factor):
    """The rates are two hypotheses about one rate, which gave these outcomes."""

    successes: int
    failures: int

    def value(self) -> Real:
        return _ratio(*(likelihood(rate, self.successes, self.failures) for rate in self.rates))

    def hypothesis(self, j: int) -> Phrase:
        match self.rates[j].parts:
            case (Point(p),):
                return (chain(Sym("θ"), number(p)),)
            case (part,):
                return (chain(Sym("θ"), "~", written_part(part)),)
        return phrase("the prior {}", distribution(self.rates[j]))

    def noun(self, names: Names) -> Phrase:
        return phrase("Bayes factor for {} against {}", self.hypothesis(0), self.hypothesis(1))

    def setting(self, names: Names) -> Phrase:
        return phrase("with {}", names.tally(self.successes, self.failures))


def history_of(rate: Marginal) -> History:
    if rate.history is None and not rate.is_prior:
        raise InputError(
            "a Bayes factor needs each rate's prior and counts on record; "
            "build the posterior with Prior(a, b).update(...) or Trial.from_counts"
        ).or_in_text("give each rate as a prior and its counts, as in update(Beta(2,3), 7 of 10)")
    return rate.history or History(rate, 0, 0)


@final
class OddsGained(Factor):
    """An event's posterior odds over its prior odds."""

    event: Hypothesis

    def after(self) -> Hypothesis:
        return replace(self.event, rates=self.rates)

    def before(self) -> Hypothesis:
        """Rates that were updated from one prior are independent copies of it, unless they are tied."""
        priors: list[Marginal] = []
        for rate in self.rates:
            twin = next(j for j, other in enumerate(self.rates) if other.is_twin(rate))
            priors.append(priors[twin] if twin < len(priors) else history_of(rate).prior.afresh())
        return replace(self.event, rates=tuple(priors))

    def value(self) -> Real:
        before, after = self.before().value(), self.after().value()
        if before in (_ZERO, _ONE):
            raise InputError("the prior makes this event certain or impossible, so no data can change its odds")
        return _ratio(after * (1 - before), (1 - after) * before)

    def subject(self, names: Names) -> Phrase:
        return phrase("Bayes factor for {} against its opposite", names.glossed(self.event.condition(names)))


@final
class SeparateRates(Factor):
    """A rate for each arm, against one rate for all, whose prior is `shared`."""

    shared: Marginal

    def counts(self) -> list[tuple[Marginal, int, int]]:
        """Each arm's prior and outcomes; and last, the shared prior with all the outcomes."""
        arms = [(past.prior, int(past.successes), int(past.failures)) for past in map(history_of, self.rates)]
        return [*arms, (self.shared, sum(s for _, s, _ in arms), sum(f for _, _, f in arms))]

    def value(self) -> Real:
        *apart, together = (likelihood(*counted) for counted in self.counts())
        return _ratio(math.prod(apart, start=_ONE), together)

    def subject(self, names: Names) -> Phrase:
        return ("Bayes factor for separate rates against one shared rate",)
