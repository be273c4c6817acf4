"""Questions as text, such as "P(Beta(3,2) > Beta(2,3) + 1/10)"."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import TypeAlias

from exactbeta.errors import InputError
from exactbeta.model.four_shapes import FORMS, read_shapes
from exactbeta.model.rate_text import RateReader, TextScope, calls, remedies_in_text
from exactbeta.model.rates.factors import bayes_factor, no_hypotheses
from exactbeta.model.rates.future import Future
from exactbeta.model.rates.mixture import Mixture
from exactbeta.model.rates.rate import Rate
from exactbeta.model.rates.summary import SummaryTable
from exactbeta.model.rates.uncertain import Uncertain
from exactbeta.model.results.answering import P
from exactbeta.model.results.groups import Answer
from exactbeta.model.results.result import Result
from exactbeta.model.text_words import defined_names, parse_words
from exactbeta.model.trials.arms import SameAs
from exactbeta.model.trials.trial import Trial
from exactbeta.notation import printers
from exactbeta.notation.evaluate import Unknown, shown
from exactbeta.notation.statements import split
from exactbeta.notation.tree import Call, Chain, Expr, Sym

Asked: TypeAlias = Answer | Rate | Future | SummaryTable
"""What a question can ask for."""

_OF_ONE: dict[str, Callable[[Uncertain], Result]] = {
    "mean": Uncertain.mean,
    "E": Uncertain.mean,
    "Var": Uncertain.variance,
    "sd": Uncertain.std,
    "median": Uncertain.median,
}
_OF_A_RATE: dict[str, Callable[[Rate], Asked]] = {
    "mode": Rate.mode,
    "predictive": Rate.predictive,
    "posterior": lambda rate: rate,
}


def read_question(
    text: str,
    exact: bool | None = None,
    rates: Mapping[str, Rate] | None = None,
    trial: Trial | None = None,
    higher_is_better: bool = True,
) -> Asked:
    """Four shapes, or a quantity, which definitions such as X ~ Beta(3,2) may precede.

    `rates` are known by name. A question about arms of `trial` keeps its ties and its direction.
    Any other arms are ranked as `higher_is_better` says.
    """
    if (answer := read_shapes(text, exact)) is not None:
        return answer
    names = {*(rates or {}), *defined_names(text)}
    remedy = "give a number, or first define the rate, as in X ~ Beta(3,2); P(X > 1/2)"
    scope = TextScope(text, f"give a number, or one of the rates: {', '.join(rates)}" if rates else remedy, names)
    reader = QuestionReader({Sym(name): rate for name, rate in (rates or {}).items()}, scope)
    reader.trial, reader.higher_is_better = trial, higher_is_better
    asked = [node for part in split(text.strip().rstrip(".?")) if not reader.define(node := parse_words(part, names))]
    if not asked and len(reader.rates) == 2:
        return P(reader.event(Chain(tuple(reader.rates), (">",))), exact)
    if not asked and len(reader.rates) == 1:
        return reader.rate(*reader.rates)
    if len(asked) != 1:
        raise InputError(f"ask one question at a time; {FORMS}")
    return reader.answer(asked[0], exact)


class QuestionReader(RateReader):
    """Builds a question from its tree."""

    trial: Trial | None = None
    higher_is_better = True

    def _trial(self, args: tuple[Expr, ...]) -> Trial:
        names = [printers.as_text(arg) if isinstance(arg, Sym) else str(i) for i, arg in enumerate(args, 1)]
        if len(set(names)) < len(names):
            raise InputError("an arm appears twice; for a tie with the first arm, write same(1)")
        if self.trial is not None and set(names) <= set(self.trial):
            return self.trial.among(names)
        arms: list[Rate | SameAs] = [
            SameAs(printers.as_text(arg.args[0])) if isinstance(arg, Call) and arg.name == "same" else self.rate(arg)
            for arg in args
        ]
        return Trial(dict(zip(names, arms)), self.higher_is_better)

    @remedies_in_text()
    def answer(self, node: Expr, exact: bool | None = None) -> Asked:
        if isinstance(node, Chain):
            return P(self.event(node), exact)
        if not isinstance(node, Call):
            raise Unknown(f"{shown(node)} is not a question; {FORMS}")
        name, args = node.name, node.args
        if name == "P":
            return P(self.joint_event(args), exact)
        of_trials: dict[str, Callable[[Trial], Answer]] = {
            "best": lambda trial: trial.best(exact),
            "loss": lambda trial: trial.expected_loss(exact),
            "allocation": lambda trial: trial.allocation(exact=exact),
            "thompson": lambda trial: trial.allocation(exact=exact),
            "greedy": lambda trial: trial.allocation("greedy"),
            "predictive": lambda trial: trial.predictive(trial.allocation(exact=exact), exact),
            "mean": lambda trial: trial.means(),
        }
        if name in of_trials and len(args) > 1:
            return of_trials[name](self._trial(args))
        if name == "path":
            return self._path(args)
        if name == "BF":
            return self._bayes_factor(args, exact)
        if name in ("future", "update", "prior", "mixture") or (name == "posterior" and len(args) > 1):
            made = self.operand(node)
            assert isinstance(made, Rate | Future)
            return made
        return self._summary(node, exact)

    def _path(self, args: tuple[Expr, ...]) -> Result:
        """The arms, and then each patient in turn: path(A, B, success(A), failure(B))."""
        visits = [arg for arg in args if isinstance(arg, Call) and arg.name in ("success", "failure")]
        arms = args[: len(args) - len(visits)]
        if not visits or any(len(x.args) != 1 or x.args[0] not in arms for x in visits) or set(visits) & set(arms):
            raise InputError("name the arms and then list the patients, as in path(A, B, success(A), failure(B))")
        trial = self._trial(arms)
        names = dict(zip(arms, trial))
        return trial.replay([(names[x.args[0]], x.name == "success") for x in visits]).probability

    def _uncertain(self, node: Expr) -> Uncertain:
        if not isinstance(value := self.operand(node), Uncertain):
            raise Unknown(f"{shown(node)} is not a rate such as Beta(5, 3)")
        return value

    def _summary(self, node: Call, exact: bool | None) -> Asked:
        name, (of, *rest) = node.name, node.args
        match name, rest:
            case _, [] if name in _OF_ONE:
                return _OF_ONE[name](self._uncertain(of))
            case _, [] if name in _OF_A_RATE:
                return _OF_A_RATE[name](self.rate(of))
            case "weights", []:
                if not isinstance(mixture := self.rate(of), Mixture):
                    raise Unknown(f"{shown(of)} has no weights; give such as mixture(0.5 point(1/2) + 0.5 Beta(2,2))")
                return mixture.weights
            case "pdf", [x]:
                return self._uncertain(of).pdf(self.scope.number(x), exact)
            case "cdf", [x]:
                return self._uncertain(of).cdf(self.scope.number(x), exact)
            case "quantile", [p]:
                return self._uncertain(of).quantile(self.scope.number(p))
            case "interval" | "hdi", [] | [_]:
                level = self.scope.number(rest[0]) if rest else 0.95
                return self._uncertain(of).interval(level, "hdi" if name == "hdi" else "equal")
            case "summary", [] | [_]:
                return self.rate(of).summary(self.scope.number(rest[0]) if rest else 0.95)
        raise Unknown(f"{shown(node)} is not a question; {FORMS}")

    def _bayes_factor(self, args: tuple[Expr, ...], exact: bool | None) -> Result:
        """The Bayes factor of an event; of two hypotheses, with counts; or of separate rates for some arms."""
        if isinstance(args[0], Chain):
            return bayes_factor(self.joint_event(args), exact=exact)
        if len(args) != 3 or not calls(args[2], "counts"):
            if len(args) == 1 or not self.is_uncertain(args[0]):
                raise no_hypotheses()
            return self._trial(args).bayes_factor(exact=exact)
        successes, failures = self.counts(args[2])
        return bayes_factor(*map(self.operand, args[:2]), successes=successes, failures=failures, exact=exact)
