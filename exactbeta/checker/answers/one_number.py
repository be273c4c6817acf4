"""Comparing one written number with the true one, at the precision that was written."""

from __future__ import annotations

from dataclasses import replace

from exactbeta.checker.answers import known_mistakes
from exactbeta.checker.meanings import tolerance
from exactbeta.checker.quoting import brief
from exactbeta.checker.verdict import Verdict
from exactbeta.core.numbers import rounding
from exactbeta.core.numbers.real import Real
from exactbeta.document.blocks import Phrase, phrase
from exactbeta.mistakes import Mistake
from exactbeta.model.results.result import Result
from exactbeta.notation import numerals
from exactbeta.notation.evaluate import Scope, literal, ten_to
from exactbeta.notation.tree import Expr, Frac, Neg, Num, expr

_TOO_FEW = ("Give three or more significant digits, and your mistake may be recognised.",)
_CLOSE = ("Your value is very close. If you rounded on the way, keep more digits until the end.",)
_ZERO = Real.of(0)


def is_right(node: Expr, truth: Result, scope: Scope, places: int | None) -> bool | None:
    """Whether the number is right.

    None for a decimal of one digit that is near the truth, since many values round to it; and for 49900 beside 49932.2.
    """
    value, number = scope.real(node), _decimal(node)
    if not truth.value.is_limited() and tolerance.equal(value, truth.value):
        return True
    if number and places is None and tolerance.significant_digits(number) < 2:
        size = -truth.value if isinstance(node, Neg) else truth.value
        rounds = tolerance.close(value, truth.value, tolerance.unit(number) / 2)
        return None if rounds or tolerance.truncates(number, size) else False
    allowed = _allowed(node, scope, places)
    if _may_be_rounded(_size(node), value, truth) and not tolerance.close(value, truth.value, allowed):
        return None
    if number and number.cut_short:
        size = -truth.value if isinstance(node, Neg) else truth.value
        return tolerance.truncates(number, size) or tolerance.close(value, truth.value, allowed / 2)
    if number and places is not None:  # a longer decimal is also judged by what it rounds to
        rounded = scope.real(numerals.decimal(rounding.fixed(value, places)))
        return tolerance.close(value, truth.value, allowed) or tolerance.close(rounded, truth.value, allowed)
    return tolerance.close(value, truth.value, allowed)


def judge(node: Expr, truth: Result, scope: Scope, places: int | None) -> Verdict:
    """The verdict on a number, with the known mistakes that lead to it."""
    right, value, number = is_right(node, truth, scope, places), scope.real(node), _decimal(node)
    if right is None:
        more = "at least two significant digits" if number else "more significant digits"
        return Verdict(None, phrase("{} has too few digits to judge. Give {}.", node, more))
    precision = "to the digits that you gave" if places is None else f"to {places} decimal places"
    if right:
        exact = not truth.value.is_limited() and tolerance.equal(value, truth.value)
        summary = phrase("The answer is right{}. {}", "" if exact else f", {precision}", truth.sentence())
        return Verdict(True, summary, remarks=_unreduced(node))
    digits = tolerance.significant_digits(number) if number else 0
    summary = phrase("The answer is {}, not {}.", truth.shown(max(4, min(digits + 2, 30)), 12), brief(node))
    if number and digits > 1 and is_right(node, truth, scope, None):
        return Verdict(False, summary, remarks=((f"Your digits are right, but give the answer {precision}.",),))
    telling = number is None or digits >= 3 or tolerance.places(number) >= 3
    allowed = _allowed(node, scope, places) if digits != 1 else _ZERO
    found = _of_form(node, truth, scope) + known_mistakes.leading_to(value, allowed, truth, telling)
    if number and digits >= 3 and not found and tolerance.close(value, truth.value, tolerance.unit(number) * 5):
        return Verdict(False, summary, remarks=(_CLOSE,))
    return Verdict(False, summary, found, () if found or telling else (_TOO_FEW,))


def _size(node: Expr) -> Expr:
    return node.of if isinstance(node, Neg) else node


def _may_be_rounded(size: Expr, value: Real, truth: Result) -> bool:
    """Whether a whole number's last zeros may only hold places. They do not if the answer is itself whole."""
    if (
        not isinstance(size, Num)
        or tolerance.is_decimal(size)
        or (truth.value.is_rational and truth.value.constant.q == 1)
    ):
        return False
    zeros = len(size.digits) - len(size.digits.rstrip("0"))
    return bool(value != _ZERO and zeros) and tolerance.close(value, truth.value, ten_to(zeros) / 2)


def _decimal(node: Expr) -> Num | None:
    return size if isinstance(size := _size(node), Num) and tolerance.is_decimal(size) else None


def _allowed(node: Expr, scope: Scope, places: int | None) -> Real:
    """How far the truth may be from the written value."""
    allowed, size = tolerance.slack(node, scope), _size(node)
    if isinstance(size, Num) and not tolerance.is_decimal(size) and tolerance.significant_digits(size) > 1:
        allowed = tolerance.unit(size) / 2  # 365 for 365.2
    return allowed if places is None or allowed == _ZERO else ten_to(-places) / 2


def _unreduced(node: Expr) -> tuple[Phrase, ...]:
    match node:
        case Frac(Num() as top, Num() as bottom) if not (tolerance.is_decimal(top) or tolerance.is_decimal(bottom)):
            value = (literal(top) / literal(bottom)).constant
            if value.q != literal(bottom).constant and numerals.size(Real(value)) < 30:
                return (phrase("In lowest terms, {} is {}.", brief(node), expr(value)),)
    return ()


def _of_form(node: Expr, truth: Result, scope: Scope) -> tuple[Mistake, ...]:
    """The mistakes in writing down a value that was right."""
    size, true_size = _size(node), -truth.value if isinstance(node, Neg) else truth.value
    if not isinstance(size, Num) or tolerance.significant_digits(size) < 2:
        return ()
    if tolerance.is_decimal(size) and tolerance.truncates(size, true_size):
        return (known_mistakes.TRUNCATED,)
    percent = replace(size, percent=True)
    if not size.percent and tolerance.close(literal(percent), true_size, tolerance.slack(percent, scope)):
        return (known_mistakes.PERCENTAGE,)
    return ()
