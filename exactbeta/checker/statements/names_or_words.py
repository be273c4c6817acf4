"""Which words are mathematics. A word is a name or a function by the company that it keeps, in any language."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass

from exactbeta.checker import vocabulary
from exactbeta.checker.statements.tokens import Kind, Token, at, leaves
from exactbeta.notation.numerals import GREEK

_LETTER = re.compile(r"[A-Za-zΑ-Ωα-ωỹŷȳ]\d*[\u0300-\u036f']*")
_TAGGED = re.compile(r"([a-zFEN]|theta|alpha|beta|mu|pdf|cdf)([A-Z])")  # pA, fX
_ALSO_WORDS = set("aAIyeoiuwzOEY")  # "a", "I", and "and" in Spanish, Italian or Polish
_ALWAYS_CALLED = set("fFghGHIQEPSΓ")
_CONSTANTS = {*GREEK, "pi", "TRUE", "FALSE", "True", "False"}
_DIFFERENTIALS = {"dif": "d", "dF": "f"}  # Typst's d; and dF(x) is f(x) dx, whose dx is supplied later
_FACTORS = set("abcdnmpqxyt")
_SHORT = 3  # letters that may be a product, as in 2xy


@dataclass(frozen=True)
class Roles:
    """The writer's own names and functions: whatever stands before an = sign."""

    names: frozenset[str]
    functions: frozenset[str]

    @staticmethod
    def of(tokens: list[Token], known: frozenset[str] = frozenset()) -> Roles:
        defined, used, functions = set(), set(), set()
        for run in _runs(tokens):
            for i, token in enumerate(run):
                before, after = at(run, i - 1), at(run, i + 1)
                if token.kind is not Kind.WORD:
                    continue
                if after.text in "=≈~" and before.kind is not Kind.INFIX:
                    defined.add(token.text)
                if (
                    len(run) == 1
                    or Kind.INFIX in (before.kind, after.kind)
                    or (before.text == "=" and after.kind is not Kind.WORD)
                ):
                    used.add(token.text)
                if _is_parameter_list(after) and at(run, i + 2).text == "=" and not _multiplies(before, token, after):
                    functions.add(token.text)
        return Roles(frozenset(defined & used) | known, frozenset(functions))

    def assign(self, tokens: list[Token], integrating: bool = False, enclosed: bool = False) -> list[Token]:
        tokens = [part for token in tokens for part in self._split(token)]
        for i, token in enumerate(tokens):
            integrating = token.text == "∫" or (integrating and token.text != ".")
            if token.kind is Kind.GROUP:
                token.inside = self.assign(token.inside, integrating, enclosed=True)
            token.limits = [self.assign(limit, enclosed=True) for limit in token.limits]
            if token.kind is Kind.WORD and integrating and re.fullmatch("d(?:[hqrstuvwxyzp]|theta)", token.text):
                token.kind, token.sub, token.text = Kind.POSTFIX, GREEK.get(token.text[1:], token.text[1:]), "d"
            elif token.text == "d" and integrating and _LETTER.fullmatch(at(tokens, i + 1).text):
                variable = tokens.pop(i + 1)
                token.kind, token.sub = Kind.POSTFIX, f"{variable.text}|{variable.sub}"
        for i, token in enumerate(tokens):
            if token.kind is Kind.WORD:
                token.kind = self._role(tokens, i, enclosed)
        return tokens

    def _split(self, token: Token) -> list[Token]:
        """Letters that were typed without a space: xdx, 4C2."""
        token.text = _DIFFERENTIALS.get(token.text, token.text)
        if token.kind is not Kind.WORD or token.sub:
            return [token]
        if tagged := _TAGGED.fullmatch(token.text):
            token.text, token.sub = tagged.groups()
        elif joined := re.fullmatch(r"([xyt]|d[xy])(d[xyt])", token.text):
            return [token.like(Kind.WORD, joined[1]), Token(Kind.WORD, joined[2], token.line)]
        return [token]

    def _role(self, tokens: list[Token], i: int, enclosed: bool) -> Kind:
        token, before, after = tokens[i], at(tokens, i - 1), at(tokens, i + 1)
        if after.kind is Kind.GROUP and self._is_called(token, after):
            return Kind.FUNCTION
        if token.sub:
            return Kind.NAME
        if _LETTER.fullmatch(token.text):
            return Kind.WORD if _is_short_word(tokens, i) else Kind.NAME
        if not token.text.replace("'", "").isalnum() or not token.text[0].isalpha():
            return Kind.WORD
        own = token.text in self.names or token.text in _CONSTANTS or token.text[-1].isdigit()
        alone = enclosed and all(x.kind is Kind.NEWLINE or x.text in ",;|" for x in (before, after))
        if own and (alone or {before.kind, after.kind} & {Kind.INFIX, Kind.RELATION, Kind.PREFIX}):
            hyphenated = after.text == "-" and not after.spaces and _is_long_word(at(tokens, i + 2))
            return Kind.WORD if hyphenated and at(tokens, i + 2).text not in self.names else Kind.NAME
        return Kind.NAME if _is_operand(tokens, i) else Kind.WORD

    def _is_called(self, name: Token, group: Token) -> bool:
        commas = any("," in x.text or x.text == ";" for x in group.inside)
        event = any(x.kind in (Kind.RELATION, Kind.BAR) for x in group.inside)
        known = vocabulary.function_named(name.text) is not None
        if group.text == "{":
            return (name.text in ("P", "Pr", "Prob") and event) or name.text in ("E", "Var")
        if group.spaces:
            return known and ((commas and not is_prose(group)) or name.text in ("P", "Pr", "E", "Γ", "Var", "f", "F"))
        if name.text in self.functions or name.text.rstrip("0123456789'") in _ALWAYS_CALLED:
            return True
        if name.text in ("π", "p", "L") and [x.text for x in group.inside] in (["θ"], ["theta"], ["x"], ["y"]):
            return True
        if _LETTER.fullmatch(name.text):
            arguments = commas and not re.search(r"\b0,\d", "".join(x.text for x in group.inside))
            return (
                arguments or event or (name.text in "BCV" and commas) or (name.text == "V" and len(group.inside) == 1)
            )
        product = len(name.text) <= 2 and name.text.islower() and not commas
        return known or not (is_prose(group) or product or name.text in self.names or not name.text.isascii())


def _runs(tokens: list[Token]) -> Iterator[list[Token]]:
    yield tokens
    yield from (token.inside for token in leaves(tokens) if token.inside)


def _is_parameter_list(group: Token) -> bool:
    simple = all(token.text == "," or _LETTER.fullmatch(token.text) or token.text.isdigit() for token in group.inside)
    return group.text == "(" and not group.spaces and simple and len(group.inside) % 2 == 1


def _multiplies(before: Token, name: Token, group: Token) -> bool:
    return before.kind in (Kind.INFIX, Kind.NUMBER, Kind.RELATION) or group.inside[0].text == name.text


def _is_long_word(token: Token) -> bool:
    return token.kind is Kind.WORD and len(token.text) > 1 and token.text.isalpha() and not token.sub


def is_prose(group: Token) -> bool:
    return any(token.kind is Kind.WORD and token.text not in ("and", "&", "∩", "…") for token in group.inside)


def _is_short_word(tokens: list[Token], i: int) -> bool:
    """Whether a letter is a word, as in "On a f(x) = 2x" or "B(3,2) = 1/12 y B(5,3) = 1/105"."""
    letter, before, after = tokens[i], at(tokens, i - 1), at(tokens, i + 1)
    if letter.text not in _ALSO_WORDS or not letter.spaces or before.kind in (Kind.INFIX, Kind.RELATION, Kind.PREFIX):
        return False
    if not after.spaces or after.kind not in (Kind.WORD, Kind.NUMBER, Kind.PREFIX):
        return False
    if not before.ends_operand:
        return not (letter.text == "E" and at(tokens, i + 2).text == "^")  # E X² is a mean
    nearby = [x for x in leaves(tokens[max(0, i - 8) : i + 8]) if x.line == letter.line and x is not letter]
    return not any(x.sub == letter.text or (x.text == letter.text and not x.spaces) for x in nearby)


def _is_operand(tokens: list[Token], i: int) -> bool:
    """Whether an operator works on this word. A hyphen, a dash, or the slash of "and/or" does not."""
    word = tokens[i]
    for sign, other in ((at(tokens, i - 1), at(tokens, i - 2)), (at(tokens, i + 1), at(tokens, i + 2))):
        if sign.kind is not Kind.INFIX or other.kind in (Kind.NEWLINE, Kind.STOP):
            continue
        short = len(word.text) <= 2 and set(word.text) <= _FACTORS and not _is_long_word(other)
        if sign.text in "+*^÷" or (sign.text == "/" and (sign.spaces or other.kind is not Kind.WORD)) or short:
            return True
    before = at(tokens, i - 1)
    glued = before.ends_operand and not word.spaces
    return glued and len(word.text) <= _SHORT and set(word.text) <= _FACTORS and word.text not in ("dp", "nd", "pc")
