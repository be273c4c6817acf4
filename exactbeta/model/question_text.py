"""The calculator: questions as text, such as "X ~ Beta(3,2); mean(X) + 1.96 sd(X)"."""

from __future__ import annotations

import copy
import re
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, TypeAlias

from exactbeta import limits
from exactbeta.errors import InputError, LimitError, UndecidedError
from exactbeta.model import questions as q
from exactbeta.model.distribution_text import MAKERS
from exactbeta.model.expressions.slots import has_rates, is_condition
from exactbeta.model.four_shapes import FORMS, read_shapes
from exactbeta.model.marginals import Basis
from exactbeta.model.names import written
from exactbeta.model.rate_text import Meaning, RateReader, calls, remedies_in_text
from exactbeta.model.rates.beta import Beta
from exactbeta.model.rates.future import Future
from exactbeta.model.rates.mixture import Mixture
from exactbeta.model.rates.rate import Rate
from exactbeta.model.rates.summary import SummaryTable
from exactbeta.model.rates.uncertain import Function, Uncertain, held
from exactbeta.model.results.answering import ask
from exactbeta.model.results.composing import P
from exactbeta.model.results.groups import Answer
from exactbeta.model.results.result import Result
from exactbeta.model.results.several import Answers
from exactbeta.model.search_text import with_slots
from exactbeta.model.text_words import NAME, is_symbol, parse_words
from exactbeta.notation import printers
from exactbeta.notation.evaluate import Unknown, shown
from exactbeta.notation.statements import split
from exactbeta.notation.tree import (
    Call,
    Chain,
    Expr,
    Num,
    Sym,
    call,
    children,
    expr,
    walk,
)
from exactbeta.progress import Progress
from exactbeta.reading.values import inputs

if TYPE_CHECKING:
    from exactbeta.model.trials.trial import Trial

OneAnswer: TypeAlias = Answer | Rate | Future | SummaryTable
Asked: TypeAlias = OneAnswer | Answers
"""What a question can ask for."""

_MOMENTS = {"E": Uncertain.mean, "Var": Uncertain.variance, "sd": Uncertain.std}
_OF_ARMS: dict[str, Callable[[Trial, bool | None], Answer]] = {
    "best": lambda trial, exact: trial.best(exact),
    "loss": lambda trial, exact: trial.expected_loss(exact),
    "allocation": lambda trial, exact: trial.allocation(exact=exact),
    "thompson": lambda trial, exact: trial.allocation(exact=exact),
    "greedy": lambda trial, exact: trial.allocation("greedy"),
    "predictive": lambda trial, exact: trial.predictive(trial.allocation(exact=exact), exact),
    "E": lambda trial, exact: trial.means(),
}
_SUMMARIES = "median", "mode", "weights", "pdf", "cdf", "quantile", "qbeta", "interval", "hdi", "summary"
_QUESTIONS = frozenset([*_MOMENTS, *_OF_ARMS, *_SUMMARIES, "P", "BF", "path", "smallest"])
_DEFINED = rf"(?:^|[;,\n]|\band\b|\bwhere\b|smallest *\() *({NAME}) *(?:[~∼=]|(?<=\w),)"


def calc(text: str, /, **rates: object) -> Asked:
    """Answer a QUESTION, exactly. Each keyword names a rate, a number or an earlier result that the text can use.

    The text may use arithmetic, define names, and ask for several answers. `explain`, `check` and `verify` take what
    it gives.

    >>> from exactbeta import Beta, calc
    >>> calc("X ~ Beta(3,2), Y ~ Beta(2,3); q = P(X > Y); q/(1 - q)")
    53/17
    >>> calc("mean(X/(1 - X)), P(X > 3/4 | X > t)", X=Beta(3, 2), t=0.5)
    (3, 67/176)
    >>> calc("smallest(n, P(update(Beta(1,1), 0 of n) < 0.05) >= 0.95)")
    58
    """
    if not isinstance(text, str):
        raise InputError('calc needs text, such as "mean(Beta(5,3))"; give rates by name, as in calc("mean(X)", X=X)')
    copies: dict[int, Rate] = {}
    for name, rate in rates.items():
        if isinstance(rate, Rate) and rate.name is None and id(rate) not in copies:
            copies[id(rate)] = copy.copy(rate)
            copies[id(rate)].name = name
    return read_question(text, rates={name: copies.get(id(value), value) for name, value in rates.items()})


@remedies_in_text()
def read_question(
    text: str,
    exact: bool | None = None,
    rates: Mapping[str, object] | None = None,
    trial: Trial | None = None,
    higher_is_better: bool = True,
) -> Asked:
    """Four shapes; or what is wanted, with any definitions such as X ~ Beta(3,2) or q = P(X > Y).

    `rates` are rates, numbers and results that are known by name. A question about arms of `trial` keeps its ties and
    its direction. Any other arms are ranked as `higher_is_better` says.
    """
    if (answer := read_shapes(text, exact)) is not None:
        return answer
    given, text = rates or {}, re.sub(r",?\s+where\s", "; ", text)
    names = {*given, *(name for name in re.findall(_DEFINED, text) if len(name) == 1 or not is_symbol(name))}
    reader = QuestionReader({Sym(name): _given(name, value) for name, value in given.items()})
    reader.trial, reader.higher_is_better, reader.takes_symbols = trial, higher_is_better, True
    reader.remedy = "give a number, or first define the rate, as in X ~ Beta(3,2); P(X > 1/2)"
    if given:
        reader.remedy = f"give a number, or one of the rates: {', '.join(given)}"
    parts = split(re.sub(r"\bwhere\b", ";", text).strip().rstrip(".?"))
    if len(parts) > limits.STATEMENTS:
        raise LimitError(f"this text has more than {limits.STATEMENTS:,} statements; ask it in parts")
    statements = [(parse_words(part, names), "==" in part) for part in parts]
    asked = [node for node, compares in statements if compares or not reader.define(node)]
    reader.settle_definitions(asked)
    answers = [reader.answer(node, exact) for node in asked or [reader.implied_question()]]
    return Answers(answers) if answers[1:] else answers[0]


def _given(name: str, value: object) -> Meaning:
    return value if isinstance(value, Uncertain | q.Proposition | Result) else held(value, name)


class QuestionReader(RateReader):
    """Adds the questions, whose answers can be parts of a formula."""

    trial: Trial | None = None
    higher_is_better = True
    _is_searching = False

    def define(self, node: Expr) -> bool:
        """Record the statement, if it is a definition. To say that a given name has some value is a comparison."""
        match node:
            case Chain((Chain(_, first), *_) as members, ("and", *_)) if "~" in first:
                return all(map(self.define, members))
            case Chain((Sym() as name, value, *others), ("~" | "=" as sign, *signs)):
                if name in self.named and sign == "=" and not calls(value, *MAKERS):
                    return False
                if name in self.named or name in self.definitions:
                    raise InputError(f"{shown(name)} is defined twice; give each value a name of its own")
                if sign == "~" and isinstance(value, Call) and value.name in ("B", "C"):  # C is "Binomial"
                    value = Call("Beta", value.args) if value.name == "B" else Call("future", value.args[::-1])
                if sign == "~" and not calls(value, "future", *MAKERS):
                    raise Unknown(f"{shown(value)} is not a distribution; use = for a value, or such as X ~ Beta(3,2)")
                self.definitions[name] = Chain((value, *others), tuple(signs)) if others else value
                return True
        return False

    def settle_definitions(self, asked: list[Expr]) -> None:
        """X = B(3,2) is a rate, unless arithmetic is done with it. A definition that is never used is still checked."""

        def in_arithmetic(node: Expr) -> set[Expr]:
            return set() if self.is_call(node) else {node}.union(*map(in_arithmetic, children(node)))

        formulas = [x for x in (*asked, *self.definitions.values()) if not is_condition(x)]
        for name, value in self.definitions.items():
            if isinstance(value, Call) and value.name == "B" and not any(name in in_arithmetic(x) for x in formulas):
                self.definitions[name] = Call("Beta", value.args)
        used = set().union(*map(self.letters, asked))
        for name in self.definitions:
            if name not in used:
                self.lookup(name)

    def implied_question(self) -> Expr:
        """Where nothing is asked: P(X > Y) for two rates, and otherwise the last definition."""
        names = [*self.named] if not self.definitions else [*self.definitions]
        rates = [name for name in names if isinstance(self.lookup(name), Rate)]
        if len(names) == len(rates) == 2:
            return Chain(tuple(rates), (">",))
        if not names or (len(rates) > 1 and names[-1] in rates):
            raise InputError(f"nothing is asked here; {FORMS}")
        return names[-1]

    @remedies_in_text()
    def answer(self, node: Expr, exact: bool | None = None) -> OneAnswer:
        while isinstance(node, Sym) and calls(self.definitions.get(node, node), *_QUESTIONS):
            node = self.definitions[node]
        found = self._asked(node, exact) if isinstance(node, Call) and node.name in _QUESTIONS else self.meaning(node)
        match found:
            case q.Proposition():
                return P(found, exact)
            case Expr():
                if (isinstance(found, Sym) or is_condition(found)) and (error := self._lacking(found)):
                    raise error
                return ask(q.Calculation.of(found), exact)
            case Rate() | Future():
                return found
            case Uncertain():
                raise Unknown(f"{shown(node)} is uncertain, and so is no one number; ask for its mean or its interval")
        return found

    def is_call(self, node: Expr) -> bool:
        return calls(node, *_QUESTIONS) or super().is_call(node)

    def called(self, node: Call) -> Meaning | None:
        """An answer within a formula is worked out exactly only if the whole is."""
        return self._asked(node, False) if node.name in _QUESTIONS else super().called(node)

    def _asked(self, node: Call, exact: bool | None) -> Meaning:
        name, args, given = node.name, node.args, None
        if isinstance(first := args[0], Chain) and first.signs == ("|",):
            if name not in ("P", *_MOMENTS):
                raise Unknown("only P, mean, variance and sd take a condition; ask for such as P(X < 0.8 | X > 0.5)")
            args, given = first.members[:1], self.event(first.members[1])
        match name, args:
            case "P", _:
                return P(self.event(*args), exact, given=given)
            case _, (of,) if name in _MOMENTS:
                return _MOMENTS[name](self.uncertain(of), given)
            case _, (_, _, *_) if name in _OF_ARMS:
                return _OF_ARMS[name](self._trial(args), exact)
            case "path", _:
                return self._path(args)
            case "BF", _:
                return self._bayes_factor(args, exact)
            case "smallest", _:
                return self._smallest(args)
        return self._summary(node, exact)

    def _summary(self, node: Call, exact: bool | None) -> Meaning:
        of, *rest = node.args
        match node.name, rest:
            case "median", []:
                return self.uncertain(of).median()
            case "mode", []:
                return self.rate(of).mode()
            case "predictive", []:
                return self.rate(of).predictive()
            case "weights", []:
                if not isinstance(mixture := self.rate(of), Mixture):
                    raise Unknown(f"{shown(of)} has no weights; give such as mixture(0.5 point(1/2) + 0.5 Beta(2,2))")
                return mixture.weights
            case "pdf" | "cdf", [x]:
                return self._curve(node.name, self.uncertain(of), x, exact)
            case "quantile", [p]:
                return self.uncertain(of).quantile(self.number(p))
            case "qbeta", [a, b]:
                return Beta(self.shape(a), self.shape(b)).quantile(self.number(of))
            case "interval" | "hdi", [] | [_]:
                level = self.number(rest[0]) if rest else 0.95
                return self.uncertain(of).interval(level, "hdi" if node.name == "hdi" else "equal")
            case "summary", [] | [_]:
                return self.rate(of).summary(self.number(rest[0]) if rest else 0.95)
        raise Unknown(f"{shown(node)} is not a question, as it has the wrong number of arguments; {FORMS}")

    def _curve(self, name: str, of: Uncertain, at: Expr, exact: bool | None) -> Meaning:
        """A density or a CDF. Where its argument is a rate, an answer or a variable of integration, it is a formula."""
        x = self.held(at)
        is_typed = all(isinstance(part, Num) or children(part) for part in walk(x) if not isinstance(part, Call))
        if is_typed or (isinstance(x, Sym) and self.lookup(x) is None):
            return (of.pdf if name == "pdf" else of.cdf)(self.shape(at), exact)
        if isinstance(of, Beta):
            tree = call("dbeta" if name == "pdf" else "I", x, *written(of.a, of.b))
            return Function(tree) if has_rates(x) else tree
        if name == "pdf":
            return of.pdf(self.number(at), exact)
        return P(q.Condition(Chain((of.held(), self.formula(at)), ("≤",))), exact)

    def _trial(self, args: tuple[Expr, ...]) -> Trial:
        from exactbeta.model.trials.arms import SameAs
        from exactbeta.model.trials.trial import Trial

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

    def _path(self, args: tuple[Expr, ...]) -> Result:
        """The arms, and then each patient in turn: path(A, B, success(A), failure(B))."""
        visits = [arg for arg in args if isinstance(arg, Call) and arg.name in ("success", "failure")]
        arms = args[: len(args) - len(visits)]
        if not visits or any(len(x.args) != 1 or x.args[0] not in arms for x in visits) or set(visits) & set(arms):
            raise InputError("name the arms and then list the patients, as in path(A, B, success(A), failure(B))")
        trial = self._trial(arms)
        names = dict(zip(arms, trial))
        return trial.replay([(names[x.args[0]], x.name == "success") for x in visits]).probability

    def _bayes_factor(self, args: tuple[Expr, ...], exact: bool | None) -> Result:
        """The Bayes factor of an event; of two hypotheses, with counts; or of separate rates for some arms."""
        from exactbeta.model.rates.factors import bayes_factor, no_hypotheses

        if isinstance(args[0], Chain):
            return bayes_factor(self.event(*args), exact=exact)
        if len(args) != 3 or not isinstance(args[2], Chain):
            if len(args) == 1 or not self.is_uncertain(args[0]):
                raise no_hypotheses()
            return self._trial(args).bayes_factor(exact=exact)
        successes, failures = self.counts(args[2])
        hypotheses = [self.rate(x) if self.is_uncertain(x) else self.number(x) for x in args[:2]]
        return bayes_factor(*hypotheses, successes=successes, failures=failures, exact=exact)

    def _smallest(self, args: tuple[Expr, ...]) -> Result:
        """Every number is tried in turn, since the condition may fail again after it has held."""
        if len(args) not in (2, 3) or not isinstance(n := args[0], Sym) or n not in self.letters(args[1]):
            raise Unknown("smallest needs a letter and a condition on it; write such as smallest(n, 0.9^n < 0.05)")
        if self._is_searching:
            raise LimitError("a search within a search would take too long; ask for one at a time")
        limit = (
            inputs.integer(self.number(args[2]), "the limit", 0, limits.LONGEST_SEARCH) if args[2:] else limits.SEARCH
        )
        tries: list[tuple[int, q.Calculation]] = []
        errors: list[InputError] = []
        with Progress("searching", limit + 1) as progress:
            for k in range(limit + 1):
                progress.advance()
                try:
                    tried = self._claim_at(n, k, args[1])
                    holds = bool(tried.value().constant)
                except (Unknown, LimitError, UndecidedError):
                    raise
                except InputError as error:  # as with 3 of n, where n is 2
                    errors[1:] = [error]
                    continue
                tries = [*tries[-1:], (k, tried)]
                if holds:
                    wording = with_slots(self, args[1], n, k, tried.rates)
                    return ask(q.Search((), n, k, tuple(tries), bool(errors), *wording))
        if not tries:
            raise errors[-1]
        raise InputError(
            f"no {shown(n)} up to the limit of {limit:,} meets the condition; check it, or give a higher limit, "
            f"as in smallest({shown(n)}, ..., {min(10 * limit, limits.LONGEST_SEARCH)})"
        )

    def _claim_at(self, variable: Sym, k: int, condition: Expr) -> q.Calculation:
        reader = self.supposing(variable, expr(k))
        reader._is_searching = True
        if has_rates(tree := reader.condition(condition)):
            raise Unknown("smallest needs a condition on numbers; compare such as P(X < 0.05) with 0.95")
        if (claim := q.Calculation.of(tree)).basis is not Basis.NUMBERS:
            raise self._lacking(tree) or Unknown(
                f"only {shown(variable)} can be left open; give the other symbols values"
            )
        return claim
