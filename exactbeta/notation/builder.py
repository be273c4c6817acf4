"""The notation that tokens and runs of factors stand for. `grammar.py` finds them, and puts the results together."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from exactbeta.errors import InputError, LimitError, quoted
from exactbeta.notation import tree
from exactbeta.notation.numerals import GREEK
from exactbeta.notation.printers import TO_DIGITS, as_text, harmless
from exactbeta.notation.tokens import COMMA, Token
from exactbeta.notation.tree import Call, Chain, Expr, Frac, Mul, Neg, Num, Over, Pow, Sym

_FUNCTIONS = {
    **dict.fromkeys(["beta", "be"], "Beta"),
    **dict.fromkeys(["binomial", "binom", "choose", "comb", "ncr"], "C"),
    **dict.fromkeys(["factorial", "fact"], "!"),
    **dict.fromkeys(["prob", "pr", "p"], "P"),
    **dict.fromkeys(["variance", "var"], "Var"),
    "gamma": "Γ",
    "β": "B",
}


class ParseError(InputError):
    """Text that is not mathematics. The message points at the place."""

    def __init__(self, problem: str, text: str, position: int) -> None:
        start = max(0, position - 40)
        before, after = harmless(text[start:position]), harmless(text[position : position + 30])
        super().__init__(f"{problem}:\n    {before}{after}\n    {' ' * len(before)}^")
        self.summary = f"{problem} at {quoted(text[position : position + 20])}" if text[position:] else problem


class Run(NamedTuple):
    """Factors with no sign between them, and whether a minus stands before them."""

    factors: Sequence[Expr]
    negative: bool = False

    def whole(self) -> Expr:
        node = Mul(tuple(self.factors)) if len(self.factors) > 1 else self.factors[0]
        return Neg(node) if self.negative else node


@dataclass
class Builder:
    """`thousands` and `tight` choose between the readings of 1,234 and of 1/2x."""

    text: str
    thousands: bool
    tight: bool
    assumed: list[str] = field(default_factory=list)
    faults: list[InputError] = field(default_factory=list)
    """These wait for the end of the text, since they matter only if all of it is mathematics."""

    def fault(self, problem: str, position: int) -> Expr:
        """Record a fault, and return something to stand in its place."""
        self.faults = self.faults or [ParseError(problem, self.text, position)]
        return tree.ONE

    def quotient(self, top: Expr, run: Run) -> list[Expr]:
        """The quotient by as much of the run as a slash divides by, and then the other factors."""
        factors = run.factors
        if len(factors) == 1:
            return [Frac(top, run.whole())]
        count = next((i for i, f in enumerate(factors) if i and isinstance(f, Over)), len(factors))
        if count > 1:
            count = count if self.tight else 1
            whole, first = (quoted(as_text(x))[1:-1] for x in (Mul(tuple(factors)), factors[0]))
            self.assumed.append(
                f"the slash before {whole} divides by {'all of it' if self.tight else first + ' alone'}"
            )
        bottom = tree.mul(factors[:count])
        return [Frac(top, Neg(bottom) if run.negative else bottom), *factors[count:]]

    def check_signs(self, factors: Sequence[Expr]) -> None:
        for left, right in pairwise(factors):
            if isinstance(left, Num) and isinstance(right, Num) and not self.faults:
                position = self.text.find(" " + right.digits[:1], max(self.text.find(left.digits), 0))
                self.fault("two numbers stand side by side; put a sign between them", position + 1)

    def leaf(self, token: Token) -> Expr:
        match token.kind:
            case "NUMBER" | "DIGIT":
                return self._number(token)
            case "VULGAR":
                return tree.expr(Fraction(unicodedata.numeric(token.text)).limit_denominator(10))
            case "QUOTED_NAME":
                return _unquoted(token.text)
            case "SHORT_FRACTION":
                return Frac(*map(Num, re.findall(r"\d", token.text)))
            case "SHORT_BINOMIAL":
                return Call("C", tuple(map(Num, re.findall(r"\d+", token.text.translate(TO_DIGITS)))))
        name, sub = _split_name(token.text)
        if name in ("pi", "π") and sub.isdigit():
            return self.fault("put a sign between π and a number", token.position)
        return Sym("π" if name == "pi" else GREEK.get(name, name), sub)

    def _number(self, token: Token) -> Expr:
        written = re.sub(r"\.\.\.|…|\\l?dots", "", token.text)
        digits, _, exponent = written.lower().replace("−", "-").partition("e")
        if len(exponent) > 16:
            self.faults.append(LimitError(f"the exponent in {quoted(token.text)} is too large"))
            return tree.ONE
        if COMMA in digits and not (digits := self._commas(digits)):
            return self.fault("the commas in this number fit neither thousands nor decimals", token.position)
        return Num("0" + digits if digits[0] == "." else digits, int(exponent or 0), False, written != token.text)

    def _commas(self, digits: str) -> str:
        """The digits with their commas dropped or made a point; or nothing, if they can be neither."""
        grouped = re.fullmatch(rf"[1-9]\d{{0,2}}({COMMA}\d{{3}})+(\.\d+)?", digits)
        fractional = digits.count(COMMA) == 1 and "." not in digits
        if grouped and (not fractional or digits.endswith("000")):
            return digits.replace(COMMA, "")
        read = digits.replace(COMMA, "" if grouped and self.thousands else ".")
        if grouped:
            self.assumed.append(f"{digits.replace(COMMA, ',')} means {read}")
        return read if fractional else ""

    def bounds(self, token: Token) -> tuple[Expr, ...]:
        spaced = re.sub(r"(?<=[₀-₉])(?![₀-₉])|\.\.", " ", token.text).translate(TO_DIGITS)
        ends = re.findall(r"(\d*\.?\d+)(?:/(\d+))?", spaced)
        if len(ends) != 2:
            return (self.fault("cannot read these limits", token.position),) * 2
        return tuple(Num(top) / Num(bottom) if bottom else Num(top) for top, bottom in ends)


@lru_cache(maxsize=1024)
def _split_name(name: str) -> tuple[str, str]:
    """A name's letters and its subscript, without their LaTeX wrapping."""
    letters = re.sub(r"\\(operatorname|mathrm|text|mathbb)|[\\{}]", "", name).translate(TO_DIGITS)
    match = re.fullmatch(r"([fF](?=[XYxy]$)|\D*?)(?:_(.*)|(\d+|(?<=^[fF])[XYxy]))?", letters)
    assert match
    return match[1], match[2] or match[3] or ""


def _unquoted(name: str) -> Sym:
    return Sym(*name[1:-1].split("|"))


def variable(differential: str) -> Sym:
    if differential.endswith("⟩"):
        return _unquoted(differential[1:])
    return Sym("θ" if differential.endswith("theta") else differential[-1])


def joined(word: str, members: Sequence[Expr]) -> Expr:
    return Chain(tuple(members), (word,) * (len(members) - 1)) if len(members) > 1 else members[0]


def applied(function: Token, args: Sequence[Expr], given: Sequence[Expr] = ()) -> Expr:
    """A probability or a mean is given its conditions; for a density, the bar only introduces more arguments."""
    if function.kind == "QUOTED_FUNCTION":
        head = _unquoted(function.text)
    else:
        name, sub = _split_name(function.text)
        head = Sym(_FUNCTIONS.get(name.lower(), name.lower() if len(name) > 1 else name), sub)
    if given and not (head.name in ("f", "F") and len(given) == 2):
        return Call(head.name, (joined("|", [joined("and", args), joined("and", given)]),), head.sub)
    return Call(head.name, (*args, *given), head.sub)


def marked(node: Expr, mark: Token) -> Expr:
    """A factorial, a power in raised digits, or a percentage."""
    if mark.kind == "!":
        return Call("!", (node,))
    if mark.kind == "SUPERSCRIPT":
        digits = Num(mark.text.translate(TO_DIGITS).lstrip("-"))
        return Pow(node, Neg(digits) if mark.text[0] == "⁻" else digits)
    if isinstance(node, Num) and not node.percent:
        return Num(node.digits, node.exponent, True, node.cut_short)
    return node / 100


def product(factors: list[Expr]) -> Expr:
    """The factors of a term. 7.57 × 10⁻¹ is one number, so that it keeps the precision that was written."""
    match factors:
        case [Num(digits, 0, False), Pow(Num("10", 0, False), exponent)]:
            sign, size = (-1, exponent.of) if isinstance(exponent, Neg) else (1, exponent)
            if isinstance(size, Num) and size.digits.isdigit() and len(size.digits) < 16 and not size.exponent:
                return Num(digits, sign * int(size.digits))
    return Mul(tuple(factors)) if len(factors) > 1 else factors[0]
