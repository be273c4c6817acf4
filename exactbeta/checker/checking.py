"""`check`: an answer, some working, or both, against whatever a question gives."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace

from exactbeta import limits
from exactbeta.checker.answers.numbers import Ends, Numbers
from exactbeta.checker.answers.posterior import MixturePosterior, Posterior
from exactbeta.checker.answers.targets import Target
from exactbeta.checker.meanings.setting import Setting
from exactbeta.checker.verdict import LineVerdict, Verdict
from exactbeta.core.numbers.conversions import Number
from exactbeta.document.blocks import phrase
from exactbeta.errors import InputError, UndecidedError, UsageError, quoted
from exactbeta.model import instances
from exactbeta.model.marginals import Basis, basis_of
from exactbeta.model.names import beta_of
from exactbeta.model.rates.beta import Beta
from exactbeta.model.rates.future import Future
from exactbeta.model.rates.mixture import Mixture
from exactbeta.model.rates.rate import Rate
from exactbeta.model.rates.summary import SummaryTable
from exactbeta.model.results.composing import P
from exactbeta.model.results.formula import Formula
from exactbeta.model.results.groups import Answer, Interval, PerArm
from exactbeta.model.results.result import Result
from exactbeta.model.results.several import Answers
from exactbeta.model.subjects import answer_of
from exactbeta.notation import parser, printers
from exactbeta.notation.tree import Call, Chain, Num, Sym, call, free_symbols
from exactbeta.reading.values import inputs

# Most answers are one of these, and need not be parsed.
_NUMERAL = re.compile(r" *(- ?)?(?:(\d{1,30})/([1-9]\d{0,29})|(\d{1,3}\.\d{1,12})( ?%)?)\s*", re.ASCII)


def check(subject: object, answer: object, places: int | None = None, *, working: str | None = None) -> Verdict:
    """Judge a final answer, a page of working, or both.

    The subject is whatever a question gives: a result or an event, a posterior, an interval, or a value for each arm.
    A fraction is an exact claim. A decimal or a percentage is judged at the precision typed, or at `places`.

    With `working`, `answer` is the final answer. Without it, `answer` may be a whole page, and the final answer is
    found in that page. The verdict's `correct` is True, False, or None where nothing was proved.

    >>> from exactbeta import Beta, check
    >>> event = Beta(3, 2) > Beta(2, 3)
    >>> check(event, "75.7%").correct, check(event, "23/70").mistakes[0].name
    (True, 'dropped_coefficients')
    >>> verdict = check(event, "53/70", working="B(5,4) = 1/280\\nB(6,3) = 1/186")
    >>> verdict.correct, verdict.answer, verdict.line, [line.status for line in verdict.lines]
    (None, True, 2, ['holds', 'wrong'])
    """
    if places is not None:
        places = inputs.integer(places, "places", 0, limits.DIGITS)
    if working is not None and not isinstance(working, str):
        raise UsageError(f"the working must be text, but it is {quoted(working)}")
    if isinstance(subject, Beta) and basis_of([subject]) is Basis.SYMBOLS:
        if working:
            raise UsageError("working for a distribution in symbols cannot be checked; give the answer alone")
        return _in_symbols(subject, answer)
    targets = list(_targets(subject, places))
    verdicts = [_judge(target, answer, working) for target in targets]
    verdict, target = next((x for x in zip(verdicts, targets) if not x[0].correct), (verdicts[0], targets[0]))
    if target.setting.given and isinstance(truth := answer_of(subject, "check"), Formula):
        return _of_formula(truth, answer, verdict, target.setting.given, bool(working))
    return verdict


def _of_formula(
    truth: Formula, answer: object, sampled: Verdict, given: Mapping[Sym, Number], has_working: bool
) -> Verdict:
    """The verdict on an answer in symbols. Algebra decides where it can, and otherwise the `sampled` verdict stands."""
    same = None
    with suppress(InputError):
        node = parser.parse(str(answer))
        node = node.members[-1] if isinstance(node, Chain) and set(node.signs) == {"="} else node
        if set() < free_symbols(node) <= given.keys():
            same = instances.equals(truth.exact, node)
    verdict = sampled
    if same is not None and not has_working and "=" not in str(answer):
        verdict = Verdict(same, (), () if same else sampled.mistakes, answer=same)
    elif same is False and sampled.answer:
        verdict = replace(sampled, correct=False, answer=False)
    else:
        tried = ", ".join(f"{printers.as_text(symbol)} = {value}" for symbol, value in given.items())
        verdict = replace(verdict, remarks=(*verdict.remarks, (f"The symbols were given sample values ({tried}).",)))
    if verdict.answer is verdict.correct is not None:
        words = "The answer is right. {}" if verdict.answer else "{} Your answer is not equal to that."
        verdict = replace(verdict, summary=phrase(words, truth.sentence()))
    return verdict


def _in_symbols(rate: Beta, answer: object) -> Verdict:
    """A distribution in symbols is judged by algebra on its two shapes."""
    right = beta_of(*rate.shapes)
    with suppress(InputError):
        stated = parser.parse(re.split(r"[~∼]|\\sim\b", str(answer))[-1].strip(" .$\n"))
        if isinstance(stated, Call) and stated.name in ("Beta", "B") and len(shapes := stated.args) == 2:
            same = [instances.equals(shape, x) for shape, x in zip(rate.shapes, shapes)]
            if all(same):
                return Verdict(True, phrase("The answer is right. The distribution is {}.", right), answer=True)
            if False in same:
                return Verdict(
                    False, phrase("The distribution is {}, not {}.", right, call("Beta", *shapes)), answer=False
                )
    return Verdict(None, ("Give one distribution, as Beta(…, …), with a formula for each shape.",))


def _judge(target: Target, answer: object, working: str | None) -> Verdict:
    try:
        verdict = _judge_answer(target, answer)
        if working is None or not working.strip():
            return verdict
        return _judge_text(target, working, verdict)
    except UndecidedError:
        if not (truth := target.setting.truth).value.is_limited():
            raise
        return Verdict(None, phrase("That is too fine to judge: the answer is certain only as {}.", truth.shown(15)))


def _judge_answer(target: Target, answer: object) -> Verdict:
    if not isinstance(answer, str):
        given = target.judge_given(answer)
        return replace(given, answer=given.correct)
    if isinstance(target, Numbers) and (verdict := target.judge_choice(answer)) is not None:
        return replace(verdict, answer=verdict.correct)
    if isinstance(target, Numbers) and len(target.truths) == 1 and (numeral := _NUMERAL.fullmatch(answer)):
        minus, top, bottom, decimal, percent = numeral.groups()
        node = Num(decimal, percent=bool(percent)) if decimal else Num(top) / Num(bottom)
        verdict = target.judge([-node if minus else node])
        line = LineVerdict(1, "unread" if verdict.correct is None else "holds" if verdict.correct else "wrong")
        return replace(verdict, answer=verdict.correct, line=1 if line.status == "wrong" else None, lines=(line,))
    if not answer.strip():
        raise InputError("there is nothing to check; give an answer or some working")
    return _judge_text(target, answer)


def _judge_text(target: Target, text: str, separate: Verdict | None = None) -> Verdict:
    from exactbeta.checker.facts import judge_text  # a bare number need not load the readers of prose and programs

    parser.check_length(text)
    return judge_text(text, target, separate)


def _targets(subject: object, places: int | None) -> Iterator[Target]:
    """What is asked for. A result in symbols gives several targets, with different sample values."""
    if isinstance(subject, Rate):
        if not isinstance(subject, Beta | Mixture) or basis_of([subject]) is not Basis.NUMBERS:
            raise UsageError("a distribution that is known only by draws cannot be checked as a whole; check its mean")
        if isinstance(subject, Beta) or subject.variables:
            yield Posterior(subject) if isinstance(subject, Beta) else MixturePosterior(subject, places)
            return
        subject = subject.weights
    truth = subject if isinstance(subject, Future | SummaryTable | Answers) else answer_of(subject, "check")
    if isinstance(truth, Interval):
        yield Ends(truth, places)
    elif isinstance(truth, Result):
        yield from (Numbers({"": x}, Setting(x, given=values), places) for x, values in instances.of(truth))
    else:
        named = _named(truth)
        if any(x.symbolic for x in named.values()):
            raise UsageError('formulas in symbols are checked one at a time, as in trial.means()["A"]')
        yield Numbers(named, Setting(*named.values()), places)


def _named(truth: PerArm | tuple[Result, ...] | Future | SummaryTable | Answers) -> dict[str, Result]:
    """Several numbers in the order in which they are shown, each under its title."""
    if isinstance(truth, PerArm):
        return dict(zip(truth, truth.results))
    if isinstance(truth, Future):
        return {str(k): P(truth == k) for k in truth.counts()}
    if isinstance(truth, SummaryTable):
        column = dict(list(truth.values())[-1])
        ends = column.pop("interval", None)
        named = {key: x for key, x in column.items() if isinstance(x, Result)}
        return named | (dict(zip(("lower", "upper"), ends)) if isinstance(ends, Interval) else {})
    if not all(isinstance(x, Answer) for x in truth):
        raise UsageError("a distribution or a table is checked by itself; ask for it alone")
    numbers = [x for one in truth if isinstance(one, Answer) for x in one.results]
    return {str(i): x for i, x in enumerate(numbers, 1)}
