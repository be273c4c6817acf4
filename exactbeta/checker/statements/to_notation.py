"""A run of tokens into notation trees. It is spelled out for the grammar, with every name in quotation marks."""

from __future__ import annotations

import re
import unicodedata
from dataclasses import dataclass, replace
from functools import lru_cache

from exactbeta.checker import vocabulary
from exactbeta.checker.statements import shorthand
from exactbeta.checker.statements.names_or_words import Roles, is_prose
from exactbeta.checker.statements.statement import Member
from exactbeta.checker.statements.tokens import Kind, Token, at, leaves, written
from exactbeta.notation import parser
from exactbeta.notation.builder import ParseError
from exactbeta.notation.numerals import GREEK
from exactbeta.notation.parser import Reading
from exactbeta.notation.tree import Add, Call, Expr, Mul, Num, Pow, rewrite

_ACCENTS = {"\u0302": "hat", "\u0304": "bar", "\u0303": "new"}
_IN_WORDS = str.maketrans({"≥": "at least ", "≤": "at most ", ">": "above ", "<": "below "})
_OF_RATES = ("P", "E", "Var", "sd", "mode", "median")
_ONE_ARGUMENT = {"f", "F", "G", "Γ", "P", "E", "Q", "√"}


@dataclass(frozen=True)
class Speller:
    roles: Roles
    decimal_commas: bool

    def member(self, sign: str, tokens: list[Token]) -> Member:
        line = tokens[0].line
        if len(tokens) == 1 and re.fullmatch(r"\d+(\.\d+)?", tokens[0].text):
            return Member(sign, (Reading(Num(tokens[0].text)),), line)
        readings = self._readings(tokens)
        if tokens[-1].text == "!":  # it may be only an exclamation
            alone = sum(token.text == "!" for token in tokens) == 1 and len(tokens) == 4 and tokens[0].text != "1"
            plain = self._readings(tokens[:-1])
            readings = plain + readings if alone else readings + plain
        if spoken := shorthand.as_spoken(tokens):
            readings = self._readings(spoken) + readings
        if readings and any(token.text == "E" for token in tokens):
            inner = rewrite(readings[0].tree, _power_inside_mean)
            readings += (Reading(inner, ("E(…)ⁿ is the mean of the power",)),) if inner != readings[0].tree else ()
        spread = readings and tokens[-1].line > line and isinstance(readings[0].tree, Add)
        term_lines, last_line = _term_lines(tokens) if spread else (), max(token.line for token in leaves(tokens))
        return Member(sign, readings, line, written(tokens), term_lines, last_line)

    def _readings(self, tokens: list[Token]) -> tuple[Reading, ...]:
        return _parsed(self._run(tokens))

    def _run(self, tokens: list[Token]) -> str:
        parts: list[str] = []
        tokens = shorthand.written_out(tokens)
        for i, token in enumerate(tokens):
            before = at(tokens, i - 1)
            if token.kind is Kind.BAR and token.limits:
                parts = ["[", *parts, "]", self._limits(token)]
            elif token.text == "∫":
                parts.append("∫" + (self._limits(token) if token.limits else "_{0}^{1}"))
            elif token.text == "Σ" or (token.text == "∏" and token.limits):
                parts.append(f" {token.text}{self._range(token, tokens[i + 1 :])}")
            elif token.kind is Kind.GROUP and before.kind is Kind.FUNCTION:
                parts[-1] = self._call(before, token)
            else:
                tight = token.text == "/" or before.text == "/"  # 1/2 / 3/4 differs from 1/2/3/4
                parts.append((" " if token.spaces or not tight else "") + self._token(token))
        missing = sum(x.text == "∫" for x in tokens) - sum(x.is_differential for x in tokens)
        variable = next((x.text for x in leaves(tokens) if x.kind is Kind.NAME and x.text in "xytuθp"), "x")
        text = "".join(parts) + f" d⟨{variable}⟩" * missing
        return re.sub(r"(?:⟨d\|?⟩ ?/|\\frac ?\{ ?⟨d\|?⟩\} ?\{) ?⟨d\|?⟩ ⟨([xytθp])\|?⟩(?:\}(?= [\[(]))?", r"d/d\1", text)

    def _token(self, token: Token) -> str:
        match token.kind:
            case Kind.NAME:
                return self._name(token)
            case Kind.GROUP if token.text == "(" and len(token.limits) == 1:
                return f"⟪rising⟫({self._run(token.inside)}, {self._run(token.limits[0])})"
            case Kind.GROUP if token.limits:
                return f"[{self._run(token.inside)}]{self._limits(token)}"
            case Kind.GROUP:
                return token.text + self._run(token.inside) + ")]}"["([{".index(token.text)]
            case Kind.POSTFIX if token.text == "d":
                return f"d⟨{token.sub}⟩"
            case Kind.GAP:
                return ""
            case Kind.WORD if token.text in ("and", "&", "∩"):
                return "and "
            case Kind.WORD | Kind.OPAQUE | Kind.BAR:
                return "?"
        return token.text

    def _range(self, sigma: Token, body: list[Token]) -> str:
        """The range of a sum.

        Without limits, a sum runs over the arms if its index is a subscript, and otherwise from c to n.
        """
        if len(sigma.limits) == 1 and (ends := shorthand.implied_limits(sigma.limits[0], body)):
            return self._limits(replace(sigma, limits=ends))
        if sum(map(len, sigma.limits)) > 1:
            return self._limits(sigma)
        letters = [x.sub or x.text for x in leaves([*(x for limit in sigma.limits for x in limit), *body])]
        index = next((letter for letter in letters if letter in ("i", "j", "k")), "j")
        if any(token.sub == index for token in leaves(body)):
            return f"_{index}"
        return f"_{{⟨{index}⟩ = ⟨c⟩}}^{{⟨c⟩ + ⟨d⟩ - 1}}"

    def _limits(self, token: Token) -> str:
        limits = token.limits
        if len(limits) == 1:
            cut = next((i for i, x in enumerate(limits[0]) if x.text in ("to", "..", "...", "…")), 0)
            if not cut:
                return "?"
            limits = [limits[0][:cut], limits[0][cut + 1 :]]
        if token.text not in "Σ∏":  # [F]_{x=0}^{x=1}
            limits = [limit[2:] if at(limit, 1).text == "=" else limit for limit in limits]
        return "_{" + self._run(limits[0]) + "}^{" + self._run(limits[1]) + "}"

    def _name(self, token: Token) -> str:
        text = token.text
        letters = text.isascii() and text.isalpha() and text.islower() and len(text) <= 2 and not token.sub
        if letters and text not in self.roles.names and text not in GREEK and text != "pi":
            return " ".join(f"⟨{letter}⟩" for letter in text)
        return f"⟨{identifier(text, token.sub)}⟩"

    def _call(self, name: Token, group: Token) -> str:
        stem, _, sub = identifier(name.text, name.sub).partition("|")
        known = vocabulary.function_named(name.text if len(name.text) > 2 and not name.sub else stem)
        is_event = any(token.kind is Kind.RELATION for token in group.inside[:4])
        function = "P" if stem == "p" and is_event else known or stem
        if function in ("pdf", "cdf") and len(group.inside) <= 3 and "," not in written(group.inside):
            function = "f" if function == "pdf" else "F"
        if stem in ("b", "c") and not sub and re.fullmatch(r"[\d./]+, ?[\d./]+", written(group.inside)):
            function = stem.upper()
        inside = shorthand.with_sizes(group.inside)
        if function == "Beta" and at(inside, 0).kind is Kind.NAME and at(inside, 1).text in ("|", ";"):
            inside = inside[2:]  # Beta(θ | 3, 2)
        if function in _OF_RATES and not sub:
            inside = shorthand.with_capitals(inside)
        bar = next((i for i, token in enumerate(inside) if token.kind is Kind.BAR), None)
        parts = [inside[:bar], inside[bar + 1 :]] if bar else [inside]
        arguments = " ∣ ".join(self._arguments(function, part, given=bool(i)) for i, part in enumerate(parts))
        if name.limits:
            arguments, sub = f"{self._run(name.limits[0])}, {arguments}", ""
        return f" ⟪{function}|{sub}⟫({arguments})"

    def _arguments(self, function: str, tokens: list[Token], given: bool) -> str:
        if function in _OF_RATES or given:
            tokens = [_as_name(token) if _is_compared(tokens, i) else token for i, token in enumerate(tokens)]
            odd = at(tokens, 0).kind is Kind.RELATION or (given and not self._readings(tokens[:3]))
            odd |= function == "P" and at(tokens, len(tokens) - 1).text == "+"  # P(2+)
            if odd or is_prose(Token(Kind.GROUP, "(", inside=tokens)):
                return "⟨" + " ".join(re.findall(r"[^\W_]+", written(tokens).translate(_IN_WORDS)))[:80] + " ⟩"
        separators = {token.text for token in tokens if token.kind is Kind.STOP}
        tight = sum(token.text.count(",") for token in tokens if token.kind is Kind.NUMBER)
        decimal = self.decimal_commas and (";" in separators or "," in separators)
        decimal |= (function in _ONE_ARGUMENT and tight == 1 and not separators) or (
            ";" in separators and tight < 3 and function not in "fFI"
        )
        point = "." if decimal else ", "
        return self._run([x.like(x.kind, x.text.replace(",", point)) if x.kind is Kind.NUMBER else x for x in tokens])


def _power_inside_mean(node: Expr) -> Expr | None:
    """E(1 − X)² may be E[(1 − X)²], as EX² is E[X²]."""
    match node:
        case Pow(Call("E", (Add() as body,)), exponent):
            return Call("E", (Pow(body, exponent),))
    return None


@lru_cache(maxsize=2048)  # a class writes the same formulas again and again
def _parsed(text: str) -> tuple[Reading, ...]:
    try:
        return tuple(replace(x, tree=_ungrouped(x.tree)) for x in parser.readings(text))
    except ParseError:
        return ()


def _ungrouped(tree: Expr) -> Expr:
    """The grammar keeps a number in brackets as a product of one factor."""
    return rewrite(tree, lambda x: x.factors[0] if isinstance(x, Mul) and len(x.factors) == 1 else None)


def _is_compared(tokens: list[Token], i: int) -> bool:
    """Whether a word names a rate, as in P(new > old) or E[new]."""
    around = at(tokens, i - 1), at(tokens, i + 1)
    compared = any(token.kind is Kind.RELATION for token in around) or (len(tokens) == 1)
    return tokens[i].kind is Kind.WORD and tokens[i].text.isalnum() and compared


def _as_name(word: Token) -> Token:
    name = word.like(Kind.NAME, word.text)
    name.sub = word.sub
    return name


def identifier(text: str, sub: str = "") -> str:
    """A name and its subscript, with a bar between: t2, t_2 and t₂ are one name, as are alpha and α."""
    text = "".join(_ACCENTS.get(char, char) for char in unicodedata.normalize("NFD", text))
    primes = "′" * text.count("'")
    text = "".join(filter(str.isalnum, text))
    stem = text.rstrip("0123456789") or text
    name = {**GREEK, "pi": "π"}.get(stem, stem)
    return f"{name}{primes}|{text[len(stem) :]}{GREEK.get(sub, sub)}"


def _term_lines(tokens: list[Token]) -> tuple[int, ...]:
    ends = [tokens[i - 1].line for i, x in enumerate(tokens) if i and x.text in "+-" and tokens[i - 1].ends_operand]
    return (*ends, tokens[-1].line)
