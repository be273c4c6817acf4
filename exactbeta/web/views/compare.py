"""The Compare view. The answer, the derivation and the plot are separate requests, the quickest first."""

from __future__ import annotations

from collections.abc import Sequence

from exactbeta.document import formats
from exactbeta.document.blocks import Block, Phrase, phrase
from exactbeta.errors import InputError, quoted
from exactbeta.explainer import Derivation, explain
from exactbeta.model.names import Names, distribution
from exactbeta.model.question_text import OneAnswer
from exactbeta.model.rate_text import remedies_in_text
from exactbeta.model.rates.beta import Beta
from exactbeta.model.rates.mixture import Mixture
from exactbeta.model.rates.prior import Prior
from exactbeta.model.rates.rate import Rate
from exactbeta.model.results.formula import Truth
from exactbeta.model.results.groups import Answer, Interval, PerArm
from exactbeta.model.results.result import Result
from exactbeta.model.results.several import Answers
from exactbeta.notation.tree import Chain, Expr, chain
from exactbeta.web.messages import Reply, Request, blaming, download
from exactbeta.web.views import markup
from exactbeta.web.views.form_subject import Subject, each_answer

_DIGITS = 6
_PANELS = 2  # that fit side by side, and leave the table in sight
_LONGEST_FRACTION = 12  # digits in a fraction that fits a phone's screen beside its decimal


def on_answer(request: Request) -> Reply:
    subject = Subject(request)
    answer, replay = subject.quick_answer(), subject.replay
    shown = "".join(map(_answer_html, each_answer(answer)))
    return {
        "html": {"answer": markup.blocks(replay.heading() if replay else ()) + shown},
        "typed": subject.typed,
        "methods": isinstance(answer, Answer) and answer.asked.two_arm_order() is not None,
        "patients": replay and {"done": replay.done, "total": replay.total},
    }


def on_table(request: Request) -> Reply:
    subject = Subject(request)
    blocks: Sequence[Block] = ()
    if subject.replay:
        blocks = subject.replay.table()
    elif subject.trial and subject.form.ask != "posterior":
        blocks = subject.trial.document().blocks
    elif subject.rates:
        blocks = subject.rates[subject.form.names[subject.form.position("first")]].summary().document().blocks
    return {"html": {"table": markup.blocks(blocks)}}


def _equation(result: Result) -> Phrase:
    label = result.asked.label(Names(result.asked.rates))
    *sign, value = result.shown(_DIGITS, _LONGEST_FRACTION)
    assert isinstance(value, Expr)
    if isinstance(value, Chain):
        return (value if label == value.members[0] else Chain((label, *value.members), ("=", *value.signs)),)
    return (chain(label, "≈", value) if sign else chain(label, value),)


def _interval_ends(interval: Interval) -> Phrase:
    (*rounded, low), (*rounded_too, high) = (end.brief(_DIGITS, _LONGEST_FRACTION) for end in interval)
    return phrase("≈ {} to {}" if rounded else "{} to ≈ {}" if rounded_too else "{} to {}", low, high)


def _answer_html(answer: OneAnswer) -> str:
    if isinstance(answer, Rate) and not isinstance(answer, Mixture):
        return markup.headline(phrase("{} ∼ {}", Names([answer]).symbols[0], distribution(answer)))
    first, *rest = blocks = Answers([answer]).document().blocks
    if isinstance(answer, Result | Interval) and not isinstance(answer, Truth):
        value = _equation(answer) if isinstance(answer, Result) else _interval_ends(answer)
        return markup.headline(value) + markup.blocks(blocks)
    return markup.blocks([*rest, first] if isinstance(answer, PerArm) else blocks)  # its meaning above its table


def _was_given(answer: object) -> bool:
    """Whether an answer is a Beta that was neither updated nor fitted."""
    return isinstance(answer, Beta) and not answer.history and not (isinstance(answer, Prior) and answer.fit)


@remedies_in_text()
def _derivation(request: Request) -> Derivation:
    answer = Subject(request).answer()
    if all(map(_was_given, each_answer(answer))):
        return Derivation(("This distribution was given, so there is nothing to derive.",), ())
    if isinstance(answer, Answers):
        return explain(Answers(one for one in answer if not _was_given(one)))
    if not request.text("method"):
        return explain(answer)
    with blaming("method"):
        return explain(answer, request.text("method"))


def on_steps(request: Request) -> Reply:
    return {"html": {"steps": markup.titled(_derivation(request).document())}}


def on_download(request: Request) -> Reply:
    format = request.text("format")
    if format not in formats.ALL_SUFFIXES:
        raise InputError(f"there is no format {quoted(format)}; choose from {', '.join(formats.ALL_SUFFIXES)}")
    content = formats.to_bytes(_derivation(request).document(), format)
    return download(f"derivation{formats.ALL_SUFFIXES[format]}", content)


def on_plot(request: Request) -> Reply:
    from exactbeta.plots.layout import figure
    from exactbeta.plots.panels import panels

    answer = Subject(request).quick_answer()
    try:
        shown = panels(answer)[:_PANELS]
    except InputError:  # a formula in symbols, or plain arithmetic, has no picture
        shown = []
    return {"html": {"plot": markup.blocks(list(map(figure, shown)))}}
