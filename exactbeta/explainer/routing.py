"""`explain`: a subject into its opening, its working and its answer."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import cast

from exactbeta.core.numbers.real import Real
from exactbeta.designs.planned import Planned
from exactbeta.document.blocks import Phrase, listed, phrase, say
from exactbeta.errors import InputError
from exactbeta.explainer.already_explained import Noted, if_all_known, in_lecture
from exactbeta.explainer.answer_step import answer_step
from exactbeta.explainer.derivation import Derivation, Step, assemble, step
from exactbeta.explainer.earlier_parts import arm_of, joint
from exactbeta.explainer.equations import Length
from exactbeta.explainer.many_arms import decisions
from exactbeta.explainer.mixtures import evidence, tied_arms
from exactbeta.explainer.one_rate import fitting, future_counts, quantiles
from exactbeta.explainer.shared_steps.update import given_data, posterior_line, printed, stated, symbols, update
from exactbeta.explainer.steps_by_question import working
from exactbeta.explainer.two_arms import methods
from exactbeta.model import questions as q
from exactbeta.model.cases import independent
from exactbeta.model.marginals import Basis, BetaMarginal, MixedMarginal, basis_of, shapes_of
from exactbeta.model.names import Names, beta_of
from exactbeta.model.rates.beta import Beta
from exactbeta.model.rates.future import Future
from exactbeta.model.rates.mixture import Mixture
from exactbeta.model.rates.prior import Prior
from exactbeta.model.rates.summary import SummaryTable
from exactbeta.model.results.groups import Answer, Interval, PerArm, Weights
from exactbeta.model.results.several import Answers
from exactbeta.model.rewording import reworded
from exactbeta.model.subjects import answer_of
from exactbeta.model.trials.trial import Trial
from exactbeta.notation.tree import chain
from exactbeta.reading.values import inputs

_WITH_OWN_PRIORS = q.TwoPriors | q.SeparateRates | q.AnyOverTime  # whose working states the priors


def explain(
    subject: object,
    method: str | None = None,
    detail: str = "full",
    terms: int | str | None = None,
    words: object = None,
) -> Derivation:
    """The worked solution for a result or a group of them, an event, a trial, or an updated or fitted rate.

    It also takes a rate's summary, future successes, a path and a design.

    `method`, for two arms, is "sum", "integral", "recurrence", "fisher" or "series". `detail` is "full", "brief"
    or "hint". A long sum is abridged unless `terms` is "all", or the number of terms to show. `words` gives the
    problem's nouns, as in {"arm": "page", "unit": "visitor", "units": "visitors", "success": "signs up"}.

    >>> from exactbeta import Beta, explain
    >>> steps = explain(Beta(3, 2) > Beta(2, 3))
    >>> steps[-2]
    7. Add the terms
       Use a common denominator:
    <BLANKLINE>
          P(X > Y) = 9/35 + 2/7 + 3/14 = (18 + 20 + 15)/70 = 53/70
    """
    inputs.choice(detail, "detail", ("full", "brief", "hint"))
    if terms is not None and terms != "all":
        inputs.integer(terms, 'terms, unless it is "all",', 1, 10**9)
    if isinstance(subject, Planned) and method is None:
        from exactbeta.explainer.over_time import designs

        return designs.whole(subject, words, detail, Length.of(terms))
    return assemble(*derive(reworded(subject, words), method, Length.of(terms)), detail)


def derive(subject: object, method: str | None, length: Length) -> tuple[Phrase, list[Step]]:
    """A title, and steps that have not yet been told to any reader."""
    if method is not None:
        inputs.choice(method, "method", tuple(methods.METHODS))
    if isinstance(subject, Prior) and subject.fit and method is None:
        return ("Fitting the prior",), list(fitting.steps(subject, subject.fit))
    if isinstance(subject, Future | SummaryTable) and method is None:
        return _several(subject, length)
    if isinstance(subject, Answers):
        return ("The answers",), _in_turn(subject, method, length)
    if isinstance(subject, Mixture):
        title, (*steps, last) = derive(subject.weights, method, length)
        whole = evidence.posterior(subject)
        return title, [*steps, replace(last, pieces=(in_lecture(*last.pieces, booklet=[whole]),)) if whole else last]
    if isinstance(subject, Beta) and method is None:
        return ("The posterior update",), _update(subject)
    if isinstance(subject, Trial):
        return ("The trial, step by step",), _trial(subject, method, length)
    answer = answer_of(subject, "explain")
    names = Names(answer.asked.rates)
    steps = [*_opening(answer.asked, names, length, method), *_solution(answer, names, method, length)]
    return phrase("The {}", _title(answer, names)), steps


def _title(answer: Answer, names: Names) -> Phrase:
    if isinstance(answer, PerArm):
        return answer.asked.heading(names).title
    if isinstance(answer, Weights):
        return names.phrase("{posterior} weights")
    return answer.title() if isinstance(answer, Interval) else answer.asked.subject(names)


def _several(subject: Future | SummaryTable, length: Length) -> tuple[Phrase, list[Step]]:
    """The working for each entry of a table, and then the table."""
    entries: list[Answer]
    if isinstance(subject, Future):
        title, entries = "The predictive distribution", [subject.mean(), subject.std()]
    else:
        title, entries = "The summary", list(list(subject.values())[-1].values())
    names = Names(entries[0].asked.rates)
    steps = list(_opening(entries[0].asked, names, length))
    blocks = subject.document().blocks
    if isinstance(subject, Future):
        steps.append(future_counts.distribution(subject, names))
    steps += [one for entry in entries for one in _solution(entry, names, None, length)[:-1]]
    return (title,), [*steps, step("answer", "Answer", *blocks)]


def _in_turn(answers: Answers, method: str | None, length: Length) -> list[Step]:
    """The working for each, with no step told twice, and then all the answers."""
    given = [one for one in answers if isinstance(one, Beta) and not one.history and not getattr(one, "fit", None)]
    solutions = [derive(one, method, length)[1] for one in answers if not any(one is x for x in given)]
    steps: list[Step] = []
    for one in (one for solution in solutions for one in solution[:-1]):
        if not one.blocks or all(one.blocks != earlier.blocks for earlier in steps):
            steps.append(one)
    return [*steps, step("answer", "Answers", *(piece for solution in solutions for piece in solution[-1].pieces))]


def _update(rate: Beta) -> list[Step]:
    names = Names([rate])
    if (updated := update(names, asked=True)) is None:
        raise InputError("this Beta has not been updated, so there is nothing to derive; try explain(X.mean())")
    posterior = chain(given_data(names.symbols[0]), "~", beta_of(rate.a, rate.b))
    words = say("The posterior is {}. This assumes the prior above, and that the outcomes are independent.", posterior)
    assert rate.history
    briefly = say("The posterior is {}.", posterior_line(names, 0, rate.history))
    return [updated, step("answer", "Answer", in_lecture(words, booklet=[briefly]))]


def _trial(trial: Trial, method: str | None, length: Length) -> list[Step]:
    names, ranking = Names(trial.rates), trial.best()
    *steps, last = _solution(ranking, names, method, length)
    steps = [
        *_opening(ranking.asked, names, length, method),
        *steps,
        replace(last, title=names.words.text("Which {arm} is best")),
    ]
    if basis_of(trial.rates) is Basis.SYMBOLS:
        return steps
    success = trial.predictive(trial.allocation())
    if (policy := success.asked).basis is Basis.NUMBERS:
        assert isinstance(policy, q.Policy) and policy.allocation is not None
        if simple := independent(trial.rates):
            steps.append(decisions.thompson(policy.allocation, names, dict(enumerate(policy.shares)), length))
        steps += decisions.policy(policy, names, length, simple)
    return [*steps, replace(answer_step(success, names, length, ()), title=names.words.text("The next {unit}"))]


def _opening(question: q.AnyQuestion, names: Names, length: Length, method: str | None = None) -> Iterator[Step]:
    if isinstance(question, _WITH_OWN_PRIORS):
        return
    if isinstance(question, q.Calculation) and (
        not independent(names.rates) or any(isinstance(leaf, _WITH_OWN_PRIORS) for leaf in question.leaves)
    ):
        firsts = {joint(Names(leaf.rates)): leaf for leaf in reversed(question.leaves)}
        for leaf in reversed(firsts.values()):
            yield from _opening(cast(q.AnyQuestion, leaf), Names(leaf.rates), length)
        return
    if not names.rates:
        return
    for j, rate in enumerate(names.rates):
        if isinstance(rate, MixedMarginal) and rate.history and not any(map(rate.is_twin, names.rates[:j])):
            yield from evidence.bayes_table(names, j, length)
            if len(names.rates) == 1:
                return
    if isinstance(question, q.Mean) and not independent(names.rates) and isinstance(question.rate, BetaMarginal):
        yield tied_arms.assumptions(names)
        return
    if updated := update(names):
        yield updated
    symbolic = basis_of(names.rates) is Basis.SYMBOLS
    if not independent(names.rates):
        yield tied_arms.assumptions(names)
    elif len(names.rates) > 1 or symbolic or not updated:
        yield _givens(names, _of_symbols(question, method) if symbolic else ())


def _givens(names: Names, of_symbols: Phrase) -> Step:
    arms = range(len(names.rates))
    facts, several = [stated(names, j) for j in arms], len(arms) > 1
    rates = "The rates are {}, and they are independent.{}" if several else "The rate is {}.{}"
    if names.stage == "prior":
        rates = "The priors are {}, and they are independent.{}" if several else "The prior is {}.{}"
    laws = listed([names.distribution(j) for j in arms])
    short = say("Here {}.{}", laws, " The rates are independent." if several else "")
    unless_printed = if_all_known([printed(names.distribution(j)) for j in arms], (), [short])
    booklet = [
        symbols(names),
        if_all_known(facts, (), [unless_printed]),
        say("{}", of_symbols[1:]) if of_symbols else None,
    ]
    pieces = in_lecture(say(rates, names.givens(), of_symbols), booklet=booklet)
    return step("assumptions", "What is assumed", pieces, *map(Noted, facts))


def _of_symbols(question: q.AnyQuestion, method: str | None) -> Phrase:
    from exactbeta.explainer.two_arms import theorem

    shapes = q.two_arm_shapes(question)
    side = theorem.summed_side(shapes) if shapes else None
    by_symmetry = method is None and shapes is not None and shapes[:2] == shapes[2:]
    integers = shapes[side : side + 2] if shapes and side is not None and not by_symmetry else ()
    priors = [rate.history.prior if rate.history else rate for rate in question.rates]  # counts only add to these
    assumed = theorem.assumed([x for rate in priors for x in shapes_of(rate)], integers)
    return phrase(" {}", assumed.parts) if assumed else ()


def _solution(answer: Answer, names: Names, method: str | None, length: Length) -> list[Step]:
    question = answer.asked
    if method is not None and question.two_arm_order() is None:
        raise InputError("method= is only for P(X > Y) with two independent rates; leave it out here")
    if question.basis is Basis.DRAWS:
        steps = [tied_arms.from_draws(answer)]
    elif isinstance(answer, Interval) and isinstance(question, q.Calculation):
        from exactbeta.explainer.calculator import formulas

        steps = list(formulas.interval(answer, names, length))
    elif isinstance(answer, Interval) and not answer.densest:
        ends = [(end.asked, end.value) for end in answer if isinstance(end.asked, q.Quantile)]
        steps = list(quantiles.steps(names, ends))
    else:
        values = {arm_of(r.asked): Real.of(0) if r.symbolic else r.value for r in answer.results}
        steps = list(working(question, names, values, method, length))
    earlier = [equation for done in steps for equation in done.equations]
    return [*steps, answer_step(answer, names, length, earlier)]
