"""From meaning to appearance: brackets, signs and scripts are decided once here, for all four printers."""

from __future__ import annotations

from dataclasses import dataclass
from enum import Enum

from exactbeta.notation.tree import Add, Blank, Call, Chain, Expr, Frac, Mul, Neg, Num, Over, Pow, Sym


class Style(Enum):
    DISPLAY = "fractions are stacked"
    INLINE = "fractions take a slash"
    PLAIN = "everything is on one line"


@dataclass(frozen=True, slots=True)
class Token:
    """The kinds are number, letter, word, operator (spaced), sign (not spaced), comma, big, space,
    and times, which is a product with no sign."""

    kind: str
    text: str


@dataclass(frozen=True, slots=True)
class Box:
    """A row of parts; a fraction, binomial or root of them; brackets; scripts (base, below, above); or an accent."""

    kind: str
    parts: tuple[Box | Token, ...]


Item = Box | Token


@dataclass(frozen=True, slots=True)
class Written(Expr):
    """Mathematics that is only to be printed, and is laid out already: for plain text, and for the other styles."""

    plain: Item
    typeset: Item


EMPTY = Box("row", ())
SPACE = Token("space", " ")
SLASH = Token("sign", "/")


def row(*parts: Item) -> Item:
    return parts[0] if len(parts) == 1 else Box("row", parts)


def operator(text: str) -> Token:
    return Token("operator", text)


def bracketed(item: Item, pair: str = "()") -> Box:
    return Box("brackets", (Token("sign", pair[0]), item, Token("sign", pair[1])))


def scripts(base: Item, below: Item = EMPTY, above: Item = EMPTY) -> Item:
    return base if below == above == EMPTY else Box("scripts", (base, below, above))


def lay_out(node: Expr, style: Style) -> Item:
    small = Style.INLINE if style is Style.DISPLAY else style
    match node:
        case Num():
            return _number(node, style)
        case Sym(name, sub):
            return _name(name, sub)
        case Neg(of):
            return row(Token("sign", "−"), _wrap(of, style, isinstance(of, Add | Neg)))
        case Add(terms):
            parts = [lay_out(terms[0], style)]
            for term in terms[1:]:
                sign, term = ("−", term.of) if isinstance(term, Neg) else ("+", term)
                parts += [operator(sign), _wrap(term, style, isinstance(term, Add | Neg))]
            return row(*parts)
        case Mul(factors):
            return _product(factors, style)
        case Frac(top, bottom) if style is Style.DISPLAY:
            return Box("fraction", (lay_out(top, small), lay_out(bottom, small)))
        case Frac(top, bottom):
            last = top.factors[-1] if isinstance(top, Mul) else top
            above = _wrap(top, style, isinstance(top, Add | Over) or isinstance(last, Frac) or _scientific(top))
            return row(above, SLASH, _wrap(bottom, style, not (_simple(bottom) or isinstance(bottom, Pow))))
        case Pow(base, exponent):
            enclose = not _simple(base) or (isinstance(base, Call) and base.name in ("!", "√", "ln"))
            return scripts(_wrap(base, small, enclose), above=lay_out(exponent, small))
        case Call():
            return _call(node, style, small)
        case Over():
            return _over(node, style, small)
        case Chain(members, signs):
            first, *others = (_wrap(x, style, _joins(node) and _joins(x)) for x in members)
            return row(first, *(part for sign, member in zip(signs, others) for part in (operator(sign), member)))
        case Blank():
            return Token("sign", "…")
        case Written(plain, typeset):
            return plain if style is Style.PLAIN else typeset
    raise TypeError(node)


def _number(node: Num, style: Style) -> Item:
    digits, exponent = node.digits, node.exponent
    if exponent and style is not Style.PLAIN:
        ten = Pow(Num("10"), Neg(Num(str(-exponent))) if exponent < 0 else Num(str(exponent)))
        return row(Token("number", digits), operator("×"), lay_out(ten, Style.INLINE))
    number = Token("number", f"{digits}e{exponent}" if exponent else digits)
    return row(number, Token("sign", "%")) if node.percent else number


def _wrap(node: Expr, style: Style, enclose: bool) -> Item:
    return bracketed(lay_out(node, style)) if enclose else lay_out(node, style)


def _joins(node: Expr) -> bool:
    return isinstance(node, Chain) and node.signs[:1] in (("and",), ("or",))


def _scientific(node: Expr) -> bool:
    return isinstance(node, Num) and node.exponent != 0


def _simple(node: Expr) -> bool:
    return isinstance(node, Num | Sym | Call) and not _scientific(node)


def _word(text: str) -> Token:
    return Token("number" if text.isdigit() else "letter" if len(text) == 1 else "word", text)


def _name(name: str, sub: str) -> Item:
    return scripts(_word(name), _word(sub) if sub else EMPTY)


def _leading(node: Expr) -> Expr:
    """The part that is written first."""
    if isinstance(node, Pow) and _simple(node.base):
        return node.base
    if isinstance(node, Call) and node.name == "!" and _simple(node.args[0]):
        return node.args[0]
    return node


def _product(factors: tuple[Expr, ...], style: Style) -> Item:
    parts: list[Item] = []
    stacked = style is Style.DISPLAY
    for i, factor in enumerate(factors):
        last, lead = i == len(factors) - 1, _leading(factor)
        enclose = isinstance(factor, Add | Neg) or (not last and isinstance(factor, Over))
        # On one line, a run of fractions reads best as (1/2)(3/2).
        in_run = i > 0 and not stacked and isinstance(factor, Frac) and isinstance(factors[i - 1], Frac)
        enclose |= in_run or (isinstance(factor, Frac) and not stacked and not last)
        if i:
            before = factors[i - 1]
            factorials = all(isinstance(x, Call) and x.name == "!" for x in (before, factor))
            numeric = isinstance(before.base if isinstance(before, Pow) else before, Num | Frac) and isinstance(
                factor, Frac
            )
            if factorials:
                parts.append(Token("times", " "))
            elif in_run:
                parts.append(Token("times", ""))
            elif (
                isinstance(lead, Num | Mul)
                or numeric
                or _same_letter(before, factor)
                or (isinstance(factor, Frac) and not stacked)
            ):
                parts.append(operator("·"))
            elif isinstance(before, Call | Frac) or isinstance(lead, Call | Over) or _needs_gap(before, lead):
                parts.append(Token("times", " "))
            else:
                parts.append(Token("times", ""))
        parts.append(_wrap(factor, style, enclose))
    return row(*parts)


def _same_letter(before: Expr, after: Expr) -> bool:
    """Whether two factors are powers of one letter, as in x³ · x², which without its sign looks like a misprint."""
    return isinstance(letter := _leading(before), Sym) and letter == _leading(after)


def _needs_gap(before: Expr, after: Expr) -> bool:
    if isinstance(before, Pow):
        return isinstance(after, Sym) or not (isinstance(before.exponent, Num) and before.exponent.digits.isdigit())
    if isinstance(before, Sym):
        if isinstance(after, Sym) and not before.sub and not after.sub and before.name < after.name:
            return not {before.name, after.name} <= set("abcd")
        return bool(before.sub) or isinstance(after, Sym) or before.name in "fFghSP"
    return _scientific(before)


def _call(node: Call, style: Style, small: Style) -> Item:
    name, args = node.name, node.args
    if name == "!":
        return row(_wrap(args[0], small, not isinstance(args[0], Num | Sym)), Token("sign", "!"))
    if name == "√":
        if style is Style.PLAIN:
            return row(Token("sign", "√"), _wrap(args[0], style, not isinstance(args[0], Num | Sym)))
        return Box("root", (lay_out(args[0], small),))
    if name == "not":
        return row(Token("word", name), SPACE, _wrap(args[0], style, _joins(args[0])))
    if name == "C" and style is not Style.PLAIN:
        return Box("binomial", tuple(lay_out(arg, small) for arg in args))
    short = all(isinstance(x, Sym) or (isinstance(x, Num) and x.digits.isdigit() and len(x.digits) < 3) for x in args)
    comma = Token("comma", "," if short and name != "Beta" else ", ")
    inside = [part for arg in args for part in (comma, lay_out(arg, small))][1:]
    return row(_name(name, node.sub), bracketed(row(*inside), "[]" if name == "E" else "()"))


def _over(node: Over, style: Style, small: Style) -> Item:
    variable, body = lay_out(node.variable, small), _wrap(node.body, style, isinstance(node.body, Add | Neg))
    differential = row(Token("letter", "d"), variable)
    if node.operator == "d":
        parts = Token("letter", "d"), differential
        head = Box("fraction", parts) if style is Style.DISPLAY else row(parts[0], SLASH, parts[1])
        return row(head, SPACE, bracketed(lay_out(node.body, style), "[]"))
    low, high = (lay_out(limit, small) for limit in node.limits)
    if node.operator == "[":
        return scripts(bracketed(lay_out(node.body, style), "[]"), low, high)
    if node.operator in "Σ∏":
        return row(scripts(Token("big", node.operator), row(variable, Token("sign", "="), low), high), SPACE, body)
    return row(scripts(Token("big", "∫"), low, high), SPACE, body, SPACE, differential)
