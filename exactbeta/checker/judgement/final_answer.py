"""Judging one final answer, and naming the mistakes that lead to it."""

from __future__ import annotations

import re
from dataclasses import replace
from functools import lru_cache

from exactbeta.checker.meanings import tolerance
from exactbeta.checker.meanings.scope import Meanings
from exactbeta.checker.verdict import Verdict
from exactbeta.core import rounding
from exactbeta.core.real import Real
from exactbeta.document.blocks import Phrase, phrase
from exactbeta.mistakes import Mistake, slips
from exactbeta.model.questions import AnyQuestion
from exactbeta.notation import numerals, printers
from exactbeta.notation.evaluate import literal, ten_to
from exactbeta.notation.tree import Call, Expr, Frac, Neg, Num, Sym, expr, walk

TRUNCATED = Mistake("truncated", "the decimal was truncated, not rounded", "Look at the next digit before dropping it.")
PERCENTAGE = Mistake(
    "percentage_without_sign", "this is a percentage without its sign", "Add the % sign, or divide by 100."
)
_NO_FIT = ("No known mistake leads to this value; look for a slip in the arithmetic.",)
_TOO_FEW = ("With three or more significant digits, the likely mistake could be named.",)
# Two digits would match one of a dozen mistakes by chance about one time in eight. A question has only one or two of
# these, which give the answer to another question, so two digits are enough for them.
_CONFUSIONS = ("best_for_mean", "mean_for_best", "reversed_comparison", "wrong_tail", "mode_for_mean")
_PRINTABLE = re.compile(f"[A-Za-z0-9]*|[{''.join(numerals.GREEK.values())}πΓ√!]")
_ZERO = Real.of(0)


def brief(node: Expr) -> Phrase:
    """The user's mathematics, if it is short enough to repeat. With an unusual name in it, it is repeated as text."""
    text = printers.as_text(node)
    if len(text) > 70:
        return ("this expression",)
    named = [name for part in walk(node) if isinstance(part, Sym | Call) for name in (part.name, part.sub)]
    return (node,) if all(map(_PRINTABLE.fullmatch, named)) and "|" not in text else (text,)


def is_numeral(node: Expr) -> bool:
    if isinstance(node, Neg):
        return is_numeral(node.of)
    return isinstance(node, Num) or (
        isinstance(node, Frac) and all(isinstance(x, Num) for x in (node.top, node.bottom))
    )


def judge(node: Expr, scope: Meanings, places: int | None) -> Verdict:
    truth, value = scope.setting.truth, scope.real(node)
    if not truth.value.is_limited() and tolerance.equal(value, truth.value):
        return Verdict(True, phrase("{}", truth.sentence()), remarks=_unreduced(node))
    side, digits = (-1, node.of) if isinstance(node, Neg) else (1, node)
    number = digits if isinstance(digits, Num) and tolerance.is_decimal(digits) else None
    allowed = tolerance.slack(node, scope)
    if isinstance(digits, Num) and not number and tolerance.significant_digits(digits) > 1:
        allowed = tolerance.unit(digits) / 2  # 365 for 365.2
    if places is not None and allowed != _ZERO:
        allowed = ten_to(-places) / 2
        number = Num(format(rounding.fixed(value * side, places), "f")) if number else None
        if number and not tolerance.close(value, truth.value, allowed):
            value = literal(number) * side  # a longer decimal is judged by what it rounds to

    agrees = tolerance.close(value, truth.value, allowed)
    if number and number.cut_short:
        agrees = tolerance.truncates(number, truth.value * side) or tolerance.close(value, truth.value, allowed / 2)
    if number and places is None and tolerance.significant_digits(number) < 2:
        fit = "though the answer rounds to it" if agrees else "but the answer does not round to it"
        summary = phrase("{} has too few digits to judge, {}. Give at least two significant digits.", node, fit)
        return Verdict(None, summary, mistakes=() if agrees else _fits(value, _ZERO, scope))
    precision = "at the precision given" if places is None else f"to {places} decimal places"
    if agrees:
        return Verdict(True, phrase("{} {} agrees with that {}.", truth.sentence(), _capital(brief(node)), precision))

    right = truth.shown(max(4, min(tolerance.significant_digits(number) + 2, 30)) if number else 4, 12)
    summary = phrase("The answer is {}, not {}.", right, brief(node))
    if isinstance(digits, Num) and tolerance.close(scope.real(node), truth.value, tolerance.slack(node, scope)):
        return Verdict(False, summary, remarks=((f"It is right as far as it goes, but must be right {precision}.",),))
    telling = number is None or tolerance.significant_digits(number) >= 3 or tolerance.places(number) >= 3
    found = _of_form(number, digits, scope, truth.value * side) + _diagnosis(value, allowed, scope, telling)
    return Verdict(False, summary, mistakes=found, remarks=() if found else (_NO_FIT if telling else _TOO_FEW,))


def _capital(parts: Phrase) -> Phrase:
    return (parts[0].capitalize(),) if parts[0] == "this expression" else phrase("The value {}", parts)


def _unreduced(node: Expr) -> tuple[Phrase, ...]:
    match node:
        case Frac(Num() as top, Num() as bottom) if not (tolerance.is_decimal(top) or tolerance.is_decimal(bottom)):
            value = (literal(top) / literal(bottom)).constant
            if value.q != literal(bottom).constant and numerals.size(Real(value)) < 30:
                return (phrase("In lowest terms, {} is {}.", brief(node), expr(value)),)
    return ()


def _of_form(number: Num | None, node: Expr, scope: Meanings, truth: Real) -> tuple[Mistake, ...]:
    if number and tolerance.truncates(number, truth):
        return (TRUNCATED,)
    if isinstance(node, Num) and not node.percent and tolerance.significant_digits(node) > 1:
        percent = replace(node, percent=True)
        if tolerance.close(literal(percent), truth, tolerance.slack(percent, scope)):
            return (PERCENTAGE,)
    return ()


def _diagnosis(value: Real, allowed: Real, scope: Meanings, telling: bool) -> tuple[Mistake, ...]:
    fitting = _fits(value, allowed, scope)
    if telling:
        return fitting
    exactly = _fits(value, _ZERO, scope)
    return tuple(mistake for mistake in fitting if mistake in exactly or mistake.name in _CONFUSIONS)


@lru_cache(maxsize=256)  # a class gives many answers to each question
def _slips(question: AnyQuestion) -> list[tuple[Mistake, Real]]:
    return slips(question)


def _fits(value: Real, allowed: Real, scope: Meanings) -> tuple[Mistake, ...]:
    fitting = (
        mistake
        for mistake, wrong in _slips(scope.setting.question)
        if tolerance.close(value, wrong, allowed) and not tolerance.equal(wrong, scope.setting.answer)
    )
    return tuple(dict.fromkeys(fitting))


def other_question(head: Expr, node: Expr, is_labelled: bool, scope: Meanings) -> Phrase:
    """Which question a wrong answer is the right answer to, if that can be told."""
    setting = scope.setting
    value, allowed = scope.real(node), tolerance.slack(node, scope)
    asked = phrase("but the question asks for the {}.", setting.describe(setting.question))
    if tolerance.close(allowed, _ZERO, ten_to(-2) / 2):
        for other in setting.neighbours():
            if tolerance.close(value, other.value, allowed):
                return phrase("That is the {}, {}", other.subject, asked)
        if getattr(setting.label, "name", "") == "P" and tolerance.close(value, 1 - setting.answer, allowed):
            return phrase("That is the probability of the opposite event, {}", asked)
    if is_labelled and isinstance(head, Call) and head != setting.label:
        return phrase("The working ends on {}, {}", brief(head), asked)
    return ()
