"""The grammar's parse tree into the notation tree."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import pairwise
from typing import TypeAlias, TypeVar

from exactbeta.errors import InputError, LimitError, quoted
from exactbeta.notation import tree
from exactbeta.notation.grammar import COMMA, Parsed, Token, Tree
from exactbeta.notation.numerals import GREEK
from exactbeta.notation.printers import TO_DIGITS, as_text, harmless
from exactbeta.notation.tree import Add, Call, Chain, Expr, Frac, Mul, Neg, Num, Over, Pow, Sym

Built: TypeAlias = Expr | Token | tuple[Expr, ...]
"""A rule's child once it is built: mathematics, a token as it was, or a list of arguments or limits."""

_Kind = TypeVar("_Kind")

_FUNCTIONS = {
    **dict.fromkeys(["beta", "be"], "Beta"),
    **dict.fromkeys(["binomial", "binom", "choose", "comb", "ncr"], "C"),
    **dict.fromkeys(["factorial", "fact"], "!"),
    **dict.fromkeys(["prob", "pr", "p"], "P"),
    **dict.fromkeys(["variance", "var"], "Var"),
    "gamma": "Γ",
    "β": "B",
}
_RELATIONS = {**dict.fromkeys(["~=", "=~", "=≈", "≃"], "≈"), ">=": "≥", "<=": "≤", "∼": "~", "==": "=", "∊": "of"}


class ParseError(InputError):
    """Text that is not mathematics. The message points at the place."""

    def __init__(self, problem: str, text: str, position: int) -> None:
        start = max(0, position - 40)
        before, after = harmless(text[start:position]), harmless(text[position : position + 30])
        super().__init__(f"{problem}:\n    {before}{after}\n    {' ' * len(before)}^")
        self.summary = f"{problem} at {quoted(text[position : position + 20])}" if text[position:] else problem


def relation(sign: str) -> str:
    """One spelling for each relation."""
    return _RELATIONS.get(sign.replace(" ", ""), str(sign))


def _only(kind: type[_Kind], parts: Sequence[object]) -> tuple[_Kind, ...]:
    return tuple(part for part in parts if isinstance(part, kind))


def _letters(name: str) -> str:
    """The letters of a name, without its LaTeX wrapping."""
    return re.sub(r"\\(operatorname|mathrm|text|mathbb)|[\\{}]", "", name).translate(TO_DIGITS)


def _split_name(name: str) -> tuple[str, str]:
    match = re.fullmatch(r"([fF](?=[XYxy]$)|\D*?)(?:_(.*)|(\d+|(?<=^[fF])[XYxy]))?", _letters(name))
    assert match
    return match[1], match[2] or match[3] or ""


@dataclass
class Builder:
    """`thousands` and `tight` choose between the readings of 1,234 and of 1/2x."""

    text: str
    thousands: bool
    tight: bool
    assumed: list[str] = field(default_factory=list)

    def build(self, node: Parsed) -> Expr:
        built = self._built(node)
        assert isinstance(built, Expr)
        return built

    def _built(self, node: Parsed) -> Built:
        if isinstance(node, Token):
            return node
        if node.data == "term":
            return self._term(node.children)
        parts = []
        for child in node.children:  # a comprehension would cost a frame at each level of nesting
            parts.append(self._built(child))
        built: Built = getattr(self, f"_{node.data}")(*parts)
        return built

    def _fail(self, problem: str, token: Token) -> ParseError:
        return ParseError(problem, self.text, token.start_pos)

    def _condition(self, *parts: Expr | Token) -> Expr:
        return Chain(_only(Expr, parts), ("or",) * (len(parts) // 2))

    def _both(self, *parts: Expr | Token) -> Expr:
        return Chain(_only(Expr, parts), ("and",) * (len(parts) // 2))

    def _opposite(self, *parts: Expr | Token) -> Expr:
        (of,) = _only(Expr, parts)
        for _ in parts[1:]:
            of = Call("not", (of,))
        return of

    def _chain(self, *parts: Expr | Token) -> Expr:
        return Chain(_only(Expr, parts), tuple(map(relation, _only(Token, parts))))

    def _sum(self, *parts: Expr | Token) -> Expr:
        signs = _only(str, parts if isinstance(parts[0], Token) else ("+", *parts))
        terms = tuple(term if sign == "+" else Neg(term) for sign, term in zip(signs, _only(Expr, parts)))
        return Add(terms) if len(terms) > 1 else terms[0]

    def _term(self, parts: list[Parsed]) -> Expr:
        factors: list[Expr] = []
        action, negative = "TIMES", False
        for part in self._grouped(parts):
            if isinstance(part, Token):
                action, negative = (action, part != "+") if part.type == "SIGN" else (part.type, False)
                continue
            built = self._built(part)
            assert isinstance(built, Expr)
            after: tuple[Expr, ...] = ()
            if action == "DIVIDE" and part.data == "run" and isinstance(built, Mul):
                built, after = self._divisor(built)
            built = Neg(built) if negative else built
            if action == "TIMES":
                factors.append(built)
            elif action == "DIVIDE":
                factors[-1:] = [Frac(factors[-1], built), *after]
            else:
                factors[-1] = Call("C", (factors[-1], built))
        return _scientific(factors) or (Mul(tuple(factors)) if len(factors) > 1 else factors[0])

    def _grouped(self, parts: list[Parsed]) -> list[Parsed]:
        """The factors, with fractions kept whole.

        In 1/2 ÷ 3/4, and in 1/2 / 3/4, the looser sign divides by the whole fraction.
        """

        def tight(sign: Parsed) -> bool:
            if not isinstance(sign, Token) or sign != "/":
                return False
            place = sign.start_pos
            return " " not in self.text[place - 1 : place + 2]

        grouped: list[Parsed] = []
        for part in parts:
            grouped.append(part)
            signs = [getattr(x, "type", "") for x in grouped[-4::2]]
            if len(grouped) > 4 and signs == ["DIVIDE"] * 2 and not tight(grouped[-4]) and tight(grouped[-2]):
                grouped[-3:] = [Tree("term", grouped[-3:])]
        return grouped

    def _divisor(self, run: Mul) -> tuple[Expr, tuple[Expr, ...]]:
        """What a slash divides by, and the factors that then follow the quotient."""
        count = next((i for i, f in enumerate(run.factors) if i and isinstance(f, Over)), len(run.factors))
        if count > 1:
            count = count if self.tight else 1
            whole, first = quoted(as_text(run))[1:-1], quoted(as_text(run.factors[0]))[1:-1]
            self.assumed.append(
                f"the slash before {whole} divides by {'all of it' if self.tight else first + ' alone'}"
            )
        return tree.mul(run.factors[:count]), run.factors[count:]

    def _run(self, *factors: Expr) -> Expr:
        for left, right in pairwise(factors):
            if isinstance(left, Num) and isinstance(right, Num):
                position = self.text.find(" " + right.digits[:1], max(self.text.find(left.digits), 0))
                raise ParseError("two numbers stand side by side; put a sign between them", self.text, position + 1)
        return Mul(factors)

    def _number(self, token: Token) -> Expr:
        written = re.sub(r"\.\.\.|…|\\l?dots", "", token)
        digits, _, exponent = written.lower().replace("−", "-").partition("e")
        if len(exponent) > 16:
            raise LimitError(f"the exponent in {quoted(str(token))} is too large")
        if COMMA in digits:
            digits = self._commas(digits, token)
        return Num("0" + digits if digits[0] == "." else digits, int(exponent or 0), False, written != token)

    def _commas(self, digits: str, token: Token) -> str:
        grouped = re.fullmatch(rf"[1-9]\d{{0,2}}({COMMA}\d{{3}})+(\.\d+)?", digits)
        fractional = digits.count(COMMA) == 1 and "." not in digits
        if not grouped and not fractional:
            raise self._fail("the commas in this number fit neither thousands nor decimals", token)
        read = digits.replace(COMMA, "" if grouped and (self.thousands or not fractional) else ".")
        if grouped and fractional and not digits.endswith("000"):
            self.assumed.append(f"{digits.replace(COMMA, ',')} means {read}")
        return digits.replace(COMMA, "") if grouped and digits.endswith("000") else read

    def _vulgar(self, token: Token) -> Expr:
        return tree.expr(Fraction(unicodedata.numeric(token)).limit_denominator(10))

    def _name(self, token: Token) -> Expr:
        name, sub = _split_name(token)
        if name in ("pi", "π") and sub.isdigit():
            raise self._fail("put a sign between π and a number", token)
        return Sym({**GREEK, "pi": "π"}.get(name, name), sub)

    def _quoted_name(self, token: Token) -> Sym:
        return Sym(*token[1:-1].split("|"))

    def _quoted_call(self, token: Token, args: tuple[Expr, ...], given: tuple[Expr, ...] = ()) -> Expr:
        return self._applied(self._quoted_name(token), args, given)

    def _applied(self, name: Sym, args: tuple[Expr, ...], given: tuple[Expr, ...]) -> Expr:
        """A probability or a mean is given its conditions; for a density, the bar only introduces more arguments."""
        if given and not (name.name in ("f", "F") and len(given) == 2):
            event, condition = (Chain(x, ("and",) * (len(x) - 1)) if len(x) > 1 else x[0] for x in (args, given))
            args, given = (Chain((event, condition), ("|",)),), ()
        return Call(name.name, args + given, name.sub)

    def _group(self, inside: Expr) -> Expr:
        return Mul((inside,)) if isinstance(inside, Num) else inside  # (2)(3) is a product, unlike 2 3

    def _call(self, token: Token, args: tuple[Expr, ...], given: tuple[Expr, ...] = ()) -> Expr:
        name, sub = _split_name(token)
        return self._applied(
            Sym(_FUNCTIONS.get(name.lower(), name.lower() if len(name) > 1 else name), sub), args, given
        )

    def _arguments(self, *args: Expr) -> tuple[Expr, ...]:
        return args

    def _two_part(self, token: Token, top: Expr, bottom: Expr) -> Expr:
        return Frac(top, bottom) if token.type == "FRACTION" else Call("C", (top, bottom))

    def _short_fraction(self, token: Token) -> Expr:
        top, bottom = re.findall(r"\d", token)
        return Num(top) / Num(bottom)

    def _short_binomial(self, token: Token) -> Expr:
        return Call("C", tuple(map(Num, re.findall(r"\d+", token.translate(TO_DIGITS)))))

    def _raised(self, base: Expr, *exponent: Expr | Token) -> Expr:
        return Pow(base, self._sum(*exponent))

    def _superscript(self, base: Expr, token: Token) -> Expr:
        digits = Num(token.translate(TO_DIGITS).lstrip("-"))
        return Pow(base, Neg(digits) if token[0] == "⁻" else digits)

    def _factorial(self, of: Expr) -> Expr:
        return Call("!", (of,))

    def _percent(self, of: Expr, _: Token) -> Expr:
        plain_number = isinstance(of, Num) and not of.percent
        return Num(of.digits, of.exponent, True, of.cut_short) if isinstance(of, Num) and plain_number else of / 100

    def _root(self, _: Token, of: Expr) -> Expr:
        return Call("√", (of,))

    def _sigma(self, token: Token, start: Expr, stop: Expr, body: Expr) -> Expr:
        match start:
            case Chain((Sym() as index, low), ("=",)):
                return Over("∏" if token == "∏" else "Σ", index, body, (low, stop))
        raise self._fail("a sum starts with its index, as in j=2", token)

    def _over_arms(self, token: Token, index: Token, body: Expr) -> Expr:
        return Over("∏" if token == "∏" else "Σ", Sym(str(index)), body, (tree.ONE, Sym("K")))

    def _bounds(self, *parts: Expr | Token) -> tuple[Expr, ...]:
        if not isinstance(parts[0], Token):
            return _only(Expr, parts)
        spaced = re.sub(r"(?<=[₀-₉])(?![₀-₉])|\.\.", " ", parts[0]).translate(TO_DIGITS)
        ends = re.findall(r"(\d*\.?\d+)(?:/(\d+))?", spaced)
        if len(ends) != 2:
            raise self._fail("cannot read these limits", parts[0])
        return tuple(Num(top) / Num(bottom) if bottom else Num(top) for top, bottom in ends)

    def _integral(self, _: Token, *parts: Built) -> Expr:
        inside, (differential,) = _only(Expr, parts), _only(Token, parts)
        ends = parts[0] if isinstance(parts[0], tuple) else (tree.ZERO, tree.ONE)
        variable = Sym("θ" if differential.endswith("theta") else differential[-1])
        if differential.endswith("⟩"):
            variable = Sym(*differential[2:-1].split("|"))
        return Over("∫", variable, inside[0] if inside else tree.ONE, ends)

    def _between(self, body: Expr, ends: tuple[Expr, ...]) -> Expr:
        names = sorted((s.name for s in tree.free_symbols(body) if s.name in tuple("xytuθp")), reverse=True)
        return Over("[", Sym(names[0] if names else "x"), body, ends)

    def _derivative(self, token: Token, body: Expr) -> Expr:
        return Over("d", Sym(token.rstrip("}")[-1]), body)


def _scientific(factors: list[Expr]) -> Expr | None:
    """7.57 × 10⁻¹ as one number, so that it keeps the precision that was written."""
    match factors:
        case [Num(digits, 0, False), Pow(Num("10", 0, False), exponent)]:
            sign, size = (-1, exponent.of) if isinstance(exponent, Neg) else (1, exponent)
            if isinstance(size, Num) and size.digits.isdigit() and len(size.digits) < 16 and not size.exponent:
                return Num(digits, sign * int(size.digits))
    return None
