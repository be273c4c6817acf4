"""Problems worded from results, for a teacher who gives no wording or only a story."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import cast

from exactbeta import limits
from exactbeta.classroom.problems.claims import Claim, Comparison
from exactbeta.classroom.problems.givens import Givens, Query, Wanted
from exactbeta.classroom.problems.problem import Part, Problem
from exactbeta.classroom.teacher_text import wording
from exactbeta.core.numbers.real import Real
from exactbeta.document.blocks import Block, Paragraph, Phrase, listed, phrase, say, table
from exactbeta.errors import InputError
from exactbeta.explainer.mixtures import tied_arms
from exactbeta.model import questions as q
from exactbeta.model.cases import independent
from exactbeta.model.marginals import BetaMarginal, History, Marginal, shapes_of
from exactbeta.model.names import Names, beta_of, nouns_for_parts, number, written, written_parts
from exactbeta.model.parts import Point
from exactbeta.model.rates.prior import CentreFit, Prior, QuantileFit
from exactbeta.model.rates.rate import Rate
from exactbeta.model.results.groups import Answer, Interval, PerArm, Weights
from exactbeta.model.results.result import result
from exactbeta.model.rewording import reworded
from exactbeta.model.subjects import answer_of
from exactbeta.model.words import USUAL
from exactbeta.notation.tree import Chain


def words_of(text: str) -> dict[str, str]:
    """A trial's usual nouns, where the text itself has them."""
    pairs = {"arm": USUAL.arm, "arms": USUAL.arms}, {"unit": USUAL.unit, "units": USUAL.units}
    used = (pair for pair in pairs if re.search(rf"\b({'|'.join(pair.values())})\b", text, re.IGNORECASE))
    return {key: word for pair in used for key, word in pair.items()}


def task(asked: Wanted, glossed: set[Phrase] | None = None) -> Paragraph:
    """The words that ask for it. `glossed` collects what a problem's earlier parts have said of its symbols."""
    glossed = set() if glossed is None else glossed
    if isinstance(asked, Comparison):
        return Paragraph(asked.question(_without_repeat(asked.gloss(), asked.gloss(), glossed)))
    if isinstance(asked, Claim):
        return Paragraph(asked.question())
    if isinstance(asked, Prior) and asked.fit:
        return say("Find the Beta prior that has {}.", listed(_beliefs(asked.fit)))
    if isinstance(asked, Rate):
        names = Names([asked])
        rate = names.rate(0) if names.is_arm(0) else names.phrase("the {rate} {}", names.symbols[0])
        return names.say("Find the {distribution} of {}.", rate)
    question = asked.asked
    names = Names(question.rates)
    if isinstance(asked, Interval):
        what = asked.title()
    elif isinstance(asked, Weights):
        noun = nouns_for_parts(question.rate.parts)[0]
        what = names.phrase(
            "{posterior} {} of each {}, in the order given", "weight" if noun == "component" else "probability", noun
        )
    else:
        what = asked.asked.heading(names).title if isinstance(asked, PerArm) else question.subject(names)
    if isinstance(asked, PerArm) and isinstance(question, q.Allocation):
        what = names.phrase("probability that {} assigns the next {unit} to each {arm}", q.RULES[question.rule])
    if isinstance(question, q.Assignments):
        return _path_task(question, names)
    if names.rates:
        what = _without_repeat(what, names.glossed(names.symbols[0])[1:], glossed)
    return say("Find the {}.{}", what, _conventions(question, names))


def _path_task(question: q.Assignments, names: Names) -> Paragraph:
    outcomes = names.words.failure, names.words.success
    visits = [phrase("{} for {}", outcomes[outcome], names.arm(arm)) for arm, outcome in question.visits]
    return names.say(
        "Each {unit} is assigned by {}. The results, in order, are: {}. Each assignment had a probability, given the "
        "results before it. Find the product of these probabilities.{}",
        q.RULES[question.rule],
        listed(visits),
        _conventions(question, names),
    )


def _without_repeat(what: Phrase, gloss: Phrase, glossed: set[Phrase]) -> Phrase:
    if not gloss or what[-len(gloss) :] != gloss:
        return what
    if gloss in glossed:
        return what[: -len(gloss)]
    glossed.add(gloss)
    return what


def _beliefs(fit: CentreFit | QuantileFit) -> list[Phrase]:
    if isinstance(fit, QuantileFit):
        mode = [] if fit.mode is None else [phrase("mode {}", number(fit.mode))]
        return mode + [phrase("probability {} below {}", *written(p, x)) for p, x in fit.points]
    if fit.variance:
        return [phrase("mean {}", number(fit.value)), phrase("variance {}", number(fit.variance))]
    spread = (
        phrase("standard deviation {}", number(fit.sd))
        if fit.sd
        else phrase("shapes that add up to {}", number(fit.size))
    )
    return [phrase("{} {}", fit.centre, number(fit.value)), spread]


def _conventions(question: q.AnyQuestion, names: Names) -> Phrase:
    said: Phrase = ()
    if isinstance(question, q.Allocation) and not independent(question.rates):
        if question.ties == "uniform":
            said += (" Ties are broken at random.",)
        else:
            said += names.phrase(" A tie goes to the {arm} that is listed first.")
    if isinstance(question, q.Policy) and question.allocation is None:
        shares = [phrase("{} for {}", result(s).shown(4), names.arm(j)) for j, s in enumerate(question.shares)]
        said += phrase(" The probabilities of assignment are {}.", listed(shares))
    if isinstance(question, q.ArmQuestion | q.Policy | q.Assignments) and not question.highest:
        said += (" A lower rate is better.",)
    return said


def problems_of(subject: object, ask: str | None = None) -> list[Problem]:
    """A problem for each of its results. `ask` is the QUESTION text that it was read from."""
    asked = _in_nouns_of(subject, "")
    picks: list[tuple[Answer | Rate, str, str]] = [(asked, "", "")]
    if isinstance(asked, PerArm):
        picks = [(value, arm, "") for arm, value in asked.items()]
    elif isinstance(asked, Interval):
        picks = [(asked.low, "", "low"), (asked.high, "", "high")]
    return [
        Problem(
            "own",
            _data(_given(value)),
            (Part((task(value),), value, ask=Query(ask, arm, end) if ask else None),),
            Givens(words={}) if ask else None,
        )
        for value, arm, end in picks
    ]


def told(key: object, subjects: object) -> Problem:
    """A story, and one result or a list of them as its parts. The data follow it, so that it can always be solved."""
    story = key if isinstance(key, str) else ""
    several = isinstance(subjects, list | tuple) and not isinstance(subjects, Interval | Weights)
    asked = [_in_nouns_of(x, story) for x in (cast(Sequence[object], subjects) if several else [subjects])]
    if not 0 < len(asked) <= limits.PARTS:
        raise InputError(f"a story needs from 1 to {limits.PARTS} results to ask for, but it has {len(asked)}")
    rates: list[Marginal] = []
    for rate in (rate for value in sorted(asked, key=lambda x: -len(_given(x))) for rate in _given(value)):
        if not any(rate.same_as(other) for other in rates):
            rates.append(rate)
    if len(asked) > 1 and len(rates) > 1 and any(rate.name is None for rate in rates):
        raise InputError('name the rates of a problem with several parts, as in Beta(3, 2, name="new")')
    glossed: set[Phrase] = set()
    parts = tuple(Part((task(value, glossed),), value) for value in asked)
    return Problem("own", (*wording.blocks(story), *_data(rates)), parts)


def _in_nouns_of(subject: object, story: str) -> Answer | Rate:
    """Arms and patients are for the arms of a trial with no story, or for a story that has them."""
    asked = subject if isinstance(subject, Rate) else answer_of(subject, "make a problem of")
    if not isinstance(asked, Rate) and asked.results[0].sampled:
        raise InputError("a result from draws cannot be set as a problem; use Beta posteriors")
    rate = _rates(asked)[0]
    if rate.words.own or (rate.in_trial and not story):
        return asked
    return cast(Answer | Rate, reworded(asked, words_of(story)))


def _rates(asked: Answer | Rate) -> Sequence[Marginal]:
    return (asked,) if isinstance(asked, Rate) else asked.asked.rates


def _weight(weight: Real) -> Phrase:
    exact = result(weight).written()
    return (exact,) if exact else result(weight).shown(15)


def _given(asked: Answer | Rate) -> Sequence[Marginal]:
    """The rates to describe before the question; none where the question itself says all."""
    fitted = isinstance(asked, Prior) and asked.fit
    return () if fitted or (not isinstance(asked, Rate) and isinstance(asked.asked, q.TwoPriors)) else _rates(asked)


def _mixture_and_data(names: Names, past: History) -> Paragraph:
    theta, shown = names.symbols[0], written_parts(past.prior.parts)
    shares = [
        phrase("{} to {}", _weight(weight), Chain((theta, shown[part]), ("=" if isinstance(part, Point) else "~",)))
        for weight, part in zip(past.prior.mixing.weights, past.prior.parts)
    ]
    data = names.tally(past.successes, past.failures)
    return names.say("The prior of {} gives probability {}. The data are {}.", names.rate(0), listed(shares), data)


def _data(rates: Sequence[Marginal]) -> tuple[Block, ...]:
    if not rates:
        return ()
    names, pasts = Names(rates), [rate.history for rate in rates]
    if len(rates) == 1 and (past := pasts[0]) and len(past.prior.parts) > 1:
        return (_mixture_and_data(names, past),)
    if not independent(rates):
        return tied_arms.assumptions(names).blocks
    several = len(rates) > 1
    if not all(past and isinstance(past.prior, BetaMarginal) for past in pasts):
        return (say("Let {}{}.", names.givens(), ", independently" if several else ""),)
    rows: list[list[Phrase]] = [
        [names.arm(j), (beta_of(*shapes_of(past.prior)),), *((x,) for x in written(past.successes, past.failures))]
        for j, past in enumerate(pasts)
        if past
    ]
    outcomes = names.words.successes.capitalize(), names.words.failures.capitalize()
    words = "The table gives the prior and the data."
    if several:
        words = "The table gives the prior and the data for each rate. The priors are independent."
    return say(words), table(("Rate", "Prior", *outcomes), rows)
