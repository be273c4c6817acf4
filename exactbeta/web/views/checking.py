"""The Check view: the working as it was read, with each line's mark and advice beside it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from exactbeta.checker.checking import check
from exactbeta.checker.markup.latex import GAP
from exactbeta.checker.markup.lines import lines_of
from exactbeta.checker.statements.statement import LEADS, RESTATES
from exactbeta.checker.verdict import LineVerdict, Side, Verdict
from exactbeta.document.blocks import Block, Phrase, listed, phrase, say
from exactbeta.document.html import escape
from exactbeta.errors import InputError
from exactbeta.model import questions as q
from exactbeta.model.marginals import History, Marginal
from exactbeta.model.names import Names, distribution, written
from exactbeta.model.question_text import Asked
from exactbeta.model.rates.rate import Rate
from exactbeta.model.results.groups import Interval, PerArm
from exactbeta.model.results.result import Result
from exactbeta.web.messages import Reply, Request, blaming
from exactbeta.web.views import markup
from exactbeta.web.views.form_subject import Subject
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


def on_check(request: Request) -> Reply:
    """The question, and the verdict. With no final answer, the checker looks for one in the working."""
    given, answer, working = Subject(request), request.text("answer"), request.text("working")
    subject, html = _checkable(given.answer()), {}
    if isinstance(subject, PerArm):
        by_position = {str(i): name for i, name in enumerate(subject)}
        html["whose"] = markup.options(by_position.items(), request.text("whose"))
        subject = subject[by_position.get(request.text("whose"), by_position["0"])]
    html["asked"] = markup.blocks([_task(subject)])
    with blaming("working" if working.strip() else "final"):
        if answer.strip() and working.strip():
            html["verdict"] = _verdict_by_line(working, check(subject, answer, working=working))
        elif working.strip():
            html["verdict"] = _verdict_by_line(working, check(subject, working))
        elif answer.strip():
            verdict = check(subject, answer)
            html["verdict"] = markup.judged(verdict.correct, markup.blocks(verdict.document().blocks))
    return {"html": html, "typed": given.typed}


def _checkable(subject: Asked) -> Result | Interval | Rate | PerArm:
    if isinstance(subject, Result | Interval | Rate | PerArm):
        return subject
    with blaming(TYPED):
        raise InputError("one value, interval or posterior is checked at a time; ask for one of those")


def _task(subject: Result | Interval | Rate) -> Block:
    """What is given, and what is to be found."""
    if isinstance(subject, Rate):
        rate, past = Names([subject]).rate(0), subject.history
        if past is None:
            return say("State the distribution of {}.", rate, lead="Question.")
        return say("From {}, find the posterior of {}.", _prior_and_counts(past), rate, lead="Question.")
    names = Names(subject.asked.rates)
    wanted = subject.title() if isinstance(subject, Interval) else subject.asked.subject(names)
    if isinstance(subject.asked, q.TwoPriors):
        return say("Find the {}.", wanted, lead="Question.")
    is_bayes_factor = isinstance(subject.asked, q.OddsGained | q.SeparateRates)
    givens = [_given(phrase("{}", symbol), rate, is_bayes_factor) for symbol, rate in zip(names.symbols, names.rates)]
    return say("With {}, find the {}.", listed(givens), wanted, lead="Question.")


def _prior_and_counts(past: History) -> Phrase:
    counts = written(past.successes, past.successes + past.failures)
    return phrase("the prior {} and {} of {}", distribution(past.prior), *counts)


def _given(symbol: Phrase, rate: Marginal, is_bayes_factor: bool) -> Phrase:
    """A rate as the question gives it. A Bayes factor needs its prior and counts too."""
    stated = phrase("{} ∼ {}", symbol, distribution(rate))
    if is_bayes_factor and rate.history:
        return phrase("{} (from {})", stated, _prior_and_counts(rate.history))
    return stated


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
