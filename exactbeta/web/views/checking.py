"""The Check view: the working as it was read, with each line's mark and advice beside it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from exactbeta.checker.checking import check
from exactbeta.checker.markup.latex import GAP
from exactbeta.checker.markup.lines import lines_of
from exactbeta.checker.statements.statement import LEADS, RESTATES
from exactbeta.checker.verdict import LineVerdict, Side, Verdict
from exactbeta.document.blocks import Block, Phrase, capitalised, listed, phrase, say, words
from exactbeta.document.html import escape
from exactbeta.model import questions as q
from exactbeta.model.marginals import History
from exactbeta.model.names import Names, distribution, written
from exactbeta.model.question_text import Asked
from exactbeta.model.rate_text import remedies_in_text
from exactbeta.model.rates.rate import Rate
from exactbeta.model.results.formula import Truth
from exactbeta.model.results.groups import Answer, Interval, PerArm
from exactbeta.model.results.result import Result
from exactbeta.web.messages import FieldError, Reply, Request, blaming
from exactbeta.web.views import markup
from exactbeta.web.views.form_subject import Subject, each_answer
from exactbeta.web.views.question_menu import TYPED

# Each status's style, sign and name.
_STATUSES = {
    "wrong": ("wrong", "✗", "Wrong"),
    "unread": ("unsure", "?", "Not confirmed"),
    "follows": ("unsure", "↳", "Follows"),
    "holds": ("right", "✓", "Holds"),
    "words": ("", "–", "Not checked"),
}
_LINKS_IN_WORDS = {RESTATES: "that is,", LEADS: "gives", "~": "∼"}


class _Choice(NamedTuple):
    """An entry of the menu "Which to check"."""

    label: str
    subject: Asked


def on_check(request: Request) -> Reply:
    """The question, and the verdict. With no final answer, the checker looks for one in the working."""
    given, answer, working = Subject(request), request.text("answer"), request.text("working")
    choices, whose, html = _choices(given.answer()), request.text("whose"), {}
    subject = choices.get(whose, next(iter(choices.values()))).subject
    if len(choices) > 1:
        html["whose"] = markup.options(((key, choice.label) for key, choice in choices.items()), whose)
    html["asked"] = markup.blocks([_task(subject)])
    with blaming("working" if working.strip() else "final"), remedies_in_text():
        if answer.strip() and working.strip():
            html["verdict"] = _verdict_by_line(working, check(subject, answer, working=working))
        elif working.strip():
            html["verdict"] = _verdict_by_line(working, check(subject, working))
        elif answer.strip():
            verdict = check(subject, answer)
            html["verdict"] = markup.judged(verdict.correct, markup.blocks(verdict.document().blocks))
    return {"html": html, "typed": given.typed}


def _choices(answer: Asked) -> dict[str, _Choice]:
    """What can be checked, by its value in the menu. Several answers can be checked together if all are numbers.

    An arm's value is its position. An answer's is not a number, so that neither is taken for the other in a later
    question.
    """
    if isinstance(answer, PerArm):
        return {str(i): _Choice(*pair) for i, pair in enumerate(zip(answer, answer.results))}
    asked = each_answer(answer)
    each = {
        f"answer-{n}": _Choice(f"{n}. {_label(one)}", one)
        for n, one in enumerate(asked, 1)
        if isinstance(one, Answer | Rate)
    }
    if not each:
        raise FieldError(TYPED, "a table is not checked; ask for one of its values")
    if len(each) > 1 and all(isinstance(one, Answer) and not one.results[0].symbolic for one in asked):
        return {"all": _Choice("All the answers", answer), **each}
    return each


def _label(one: Answer | Rate) -> str:
    if isinstance(one, Rate):
        return words(phrase("The distribution of {}", Names([one]).rate(0)))
    first, *others = _wanted(one)
    return words(phrase("The {}{}", _title(first), ", and so on" if others else ""))


def _wanted(answer: Answer) -> Sequence[Result | Interval]:
    return [answer] if isinstance(answer, Interval) else answer.results


def _task(subject: Asked) -> Block:
    """What is given, and what is to be found."""
    if isinstance(subject, Rate):
        rate, past = Names([subject]).rate(0), subject.history
        if past is None:
            return say("State the distribution of {}.", rate, lead="Question.")
        return say("From {}, find the posterior of {}.", _prior_and_counts(past), rate, lead="Question.")
    wanted = [part for one in each_answer(subject) if isinstance(one, Answer) for part in _wanted(one)]
    givens = list(dict.fromkeys(given for one in wanted for given in _givens(one.asked)))
    if isinstance(subject, Truth):
        task = phrase("say whether the {} is true.", _title(subject))
    else:
        order = " Give them in that order." if len(wanted) > 1 else ""
        task = phrase("find {}.{}", listed([phrase("the {}", _title(one)) for one in wanted]), order)
    if givens:
        return say("With {}, {}", listed(givens), task, lead="Question.")
    return say("{}", (capitalised(str(task[0])), *task[1:]), lead="Question.")


def _title(wanted: Result | Interval) -> Phrase:
    return wanted.title() if isinstance(wanted, Interval) else wanted.asked.subject(Names(wanted.asked.rates))


def _prior_and_counts(past: History) -> Phrase:
    counts = written(past.successes, past.successes + past.failures)
    return phrase("the prior {} and {} of {}", distribution(past.prior), *counts)


def _givens(question: q.AnyQuestion) -> Iterator[Phrase]:
    """Each rate as the question gives it. A Bayes factor needs the prior and the counts too."""
    if isinstance(question, q.TwoPriors):
        return
    names = Names(question.rates)
    for symbol, rate in zip(names.symbols, names.rates):
        stated = phrase("{} ∼ {}", symbol, distribution(rate))
        if isinstance(question, q.OddsGained | q.SeparateRates) and rate.history:
            stated = phrase("{} (from {})", stated, _prior_and_counts(rate.history))
        yield stated


def _verdict_by_line(working: str, verdict: Verdict) -> str:
    """The verdict, then the lines. What is said of one line stands beside it."""
    sides: defaultdict[int, list[Side]] = defaultdict(list)
    for side in verdict.read:
        sides[side.line].append(side)
    summary = markup.judged(verdict.correct, markup.blocks(replace(verdict, report=()).document().blocks))
    texts = {line.number: line.text for line in lines_of(working)}
    rows = (_line_html(x, texts.get(x.line, ""), sides[x.line], x.line == verdict.suspect) for x in verdict.lines)
    return f'{summary}<h3>Line by line</h3><ol class="lines">{"".join(rows)}</ol>'


def _line_html(line: LineVerdict, text: str, sides: Sequence[Side], suspect: bool) -> str:
    """One line: its text, its mathematics as that was read, and its status with the reason."""
    tone, sign, status = _STATUSES[line.status]
    said = [say("{}", line.reason, lead=f"{status}:" if line.reason else status)]
    if suspect:
        said.append(say("The error may start on this line."))
    return (
        f'<li class="{tone}" data-status="{line.status}"><span class="number">{line.line}</span>'
        f'<span class="sign" aria-hidden="true">{sign}</span><div class="read">'
        f'<span class="as-typed">{escape(text.replace(GAP, " "))}</span>{"".join(_as_read(sides))}</div>'
        f'<div class="advice">{markup.blocks(said)}</div></li>'
    )


def _as_read(sides: Sequence[Side]) -> Iterator[str]:
    """The pieces of a line as it was read: its labels, signs and formulas."""
    for i, side in enumerate(sides):
        link = _LINKS_IN_WORDS.get(side.sign, side.sign)
        if i and (side.label or not link):
            yield '<span class="apart"></span>'
        if side.label:
            yield f'<span class="words">{escape(side.label)}</span>'
        if link[:1].isalpha():
            yield f'<span class="words">{link}</span>'
        elif link:
            yield f'<math><mo lspace="0" rspace="0">{escape(link)}</mo></math>'
        yield (
            f"<code>{escape(side.text.replace(GAP, ' '))}</code>" if side.tree is None else markup.formula(side.tree)
        )
