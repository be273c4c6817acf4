"""`check`: an answer or a page of working, against a result, a posterior or an interval."""

from __future__ import annotations

import math
import numbers
import re
from collections.abc import Callable
from dataclasses import replace
from decimal import Decimal
from typing import Any

from flint import fmpq

from exactbeta import limits
from exactbeta.checker.judgement import editing, final_answer, page, pairs
from exactbeta.checker.judgement.conclusion import Conclusion
from exactbeta.checker.judgement.marking import Marker
from exactbeta.checker.markup.lines import lines_of
from exactbeta.checker.meanings.scope import Meanings
from exactbeta.checker.meanings.setting import Setting
from exactbeta.checker.statements.page import statements_of
from exactbeta.checker.verdict import Verdict
from exactbeta.core import rounding
from exactbeta.document.blocks import phrase
from exactbeta.errors import InputError, UndecidedError, UsageError, quoted
from exactbeta.model import instances
from exactbeta.model.marginals import Basis, basis_of
from exactbeta.model.rates.beta import Beta
from exactbeta.model.rates.rate import Rate
from exactbeta.model.results.formula import Formula
from exactbeta.model.results.groups import Interval
from exactbeta.model.results.result import Result
from exactbeta.model.subjects import answer_of
from exactbeta.notation import numerals, parser, printers
from exactbeta.notation.tree import Expr, Num, expr
from exactbeta.reading import inputs

# Most answers are one of these, and need no stage but the last.
_NUMERAL = re.compile(r"\s*(- ?)?(?:(\d{1,30})/([1-9]\d{0,29})|(\d{1,3}\.\d{1,12})( ?%)?)\s*", re.ASCII)
_FLOAT_DIGITS = 13  # the later digits of a float are noise


def check(subject: object, answer: object, places: int | None = None) -> Verdict:
    """Judge a final answer, or a page of working, as a tutor would.

    The subject is a result, an event, a posterior or an interval. A fraction is an exact claim. A decimal or a
    percentage is judged at the precision typed, or at `places`. The verdict has `correct` (None if undecided), `line`
    (the first wrong one), the `method` that was recognised, and the likely `mistakes`.

    >>> from exactbeta import Beta, check
    >>> event = Beta(3, 2) > Beta(2, 3)
    >>> check(event, "75.7%").correct, check(event, "23/70").mistakes[0].name
    (True, 'dropped_coefficients')
    >>> check(event, "B(5,4) = 1/280\\nB(6,3) = 1/186")
    Not correct. The first slip is on line 2.
    <BLANKLINE>
    Line 2 is wrong: B(6,3) is 1/168, not 1/186.
    """
    if places is not None:
        places = inputs.integer(places, "places", 0, limits.DIGITS)
    if isinstance(subject, Rate):
        return _check_posterior(subject, answer)
    truth = answer_of(subject, "check")
    if isinstance(truth, Interval):
        return _check_interval(truth, answer, places)
    if not isinstance(truth, Result):
        raise UsageError('check one value at a time, as in trial.best()["A"] or mixture.weights[0]')
    if not truth.symbolic and truth.value.is_limited():
        return _check_limited(truth, answer, places)
    verdicts = []
    for instance, values in instances.of(truth):
        verdict = _check_result(Setting(instance, values), answer, places)
        if isinstance(truth, Formula):
            tried = ", ".join(f"{printers.as_text(symbol)} = {value}" for symbol, value in values.items())
            verdict = replace(
                verdict, remarks=(*verdict.remarks, (f"The symbols were given sample values ({tried}).",))
            )
        verdicts.append(verdict)
    return next((verdict for verdict in verdicts if not verdict.correct), verdicts[0])


def _check_limited(truth: Result, answer: object, places: int | None) -> Verdict:
    try:
        return _check_result(Setting(truth), answer, places)
    except UndecidedError:
        return Verdict(None, phrase("That is too fine to judge: the answer is certain only as {}.", truth.shown(15)))


def _check_result(setting: Setting, answer: object, places: int | None) -> Verdict:
    if not isinstance(answer, str):
        return _alone(final_answer.judge(_as_notation(answer, setting.truth), Meanings(setting, {}), places))
    if numeral := _NUMERAL.fullmatch(answer):
        minus, top, bottom, decimal, percent = numeral.groups()
        node = Num(decimal, percent=bool(percent)) if decimal else Num(top) / Num(bottom)
        verdict = _alone(final_answer.judge(-node if minus else node, Meanings(setting, {}), places))
        line = answer[: numeral.start(4 if decimal else 2)].count("\n") + 1
        return replace(verdict, line=line) if verdict.correct is False else verdict
    return _check_page(setting, answer, lambda marker: Conclusion(marker, places))


def _alone(verdict: Verdict) -> Verdict:
    return replace(verdict, answer=verdict.correct)


def _check_posterior(truth: Rate, answer: object) -> Verdict:
    if not isinstance(truth, Beta) or basis_of([truth]) is not Basis.NUMBERS:
        raise UsageError("only a Beta with numbers for shapes can be checked as a whole; check its mean or a weight")
    if isinstance(answer, str):
        return _check_page(Setting(truth.mean()), answer, lambda marker: pairs.OfPosterior(marker, truth))
    given = answer if isinstance(answer, Beta) else Beta(*_two(answer, "text, a Beta or its two shapes"))
    return _alone(pairs.judge_posterior(given.shapes, truth))


def _check_interval(truth: Interval, answer: object, places: int | None) -> Verdict:
    if isinstance(answer, str):
        return _check_page(
            Setting(truth.low, upper=truth.high), answer, lambda marker: pairs.OfInterval(marker, truth, places)
        )
    low, high = map(_as_notation, _two(answer, "text or its two ends"), truth)
    return _alone(pairs.judge_interval(low, high, truth, places))


def _two(answer: object, forms: str) -> tuple[object, object]:
    if not isinstance(answer, tuple | list) or len(answer) != 2:
        raise InputError(f"the answer must be {forms}, but it is {quoted(answer)}")
    return answer[0], answer[1]


def _check_page(setting: Setting, text: str, conclude: Callable[[Marker], Conclusion]) -> Verdict:
    parser.check_length(text)
    if not text.strip():
        raise InputError("there is nothing to check; give an answer or some working")
    lines = lines_of(text)
    words = [(line.number, word) for line in lines for word in re.findall(r"[^\W\d_]{3,}", line.text)]
    return editing.relocated(page.judge(setting, statements_of(lines), words, conclude), lines, setting)


def _as_notation(answer: Any, truth: Result) -> Expr:
    if isinstance(answer, Result):
        return answer.written(answer.budget, 10**5) or numerals.decimal(answer.decimal())
    if isinstance(answer, numbers.Rational) and not isinstance(answer, bool):
        return expr(fmpq(int(answer.numerator), int(answer.denominator)))
    if hasattr(answer, "free_symbols") and not answer.is_Number:
        return numerals.formula(answer)
    try:
        number = Decimal(str(answer))
    except ArithmeticError:
        number = Decimal("nan")
    if not number.is_finite():
        raise InputError(f"the answer must be text or a finite number, but it is {quoted(answer)}")
    if isinstance(answer, float) and len(number.as_tuple().digits) > _FLOAT_DIGITS:
        close = math.isclose(answer, float(truth), rel_tol=10**-_FLOAT_DIGITS)
        return numerals.decimal(
            rounding.certain(truth.value, _FLOAT_DIGITS) if close else Decimal(f"{answer:.{_FLOAT_DIGITS - 1}e}")
        )
    return numerals.decimal(number)
