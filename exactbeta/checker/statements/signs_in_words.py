"""Signs that are written as words or letters, and punctuation that only looks like a sign."""

from __future__ import annotations

import re
from dataclasses import replace
from itertools import takewhile

from exactbeta.checker import vocabulary
from exactbeta.checker.statements.tokens import Kind, Token, at, leaves

_NEARBY = 40  # tokens on either side that are searched for the rest of a line


def signs(tokens: list[Token]) -> list[Token]:
    """The tokens, with signs for these: "3 times 4", "3 x 4", "60 percent"; and the dash that is only a dash."""
    done: list[Token] = []
    i = 0
    while i < len(tokens):
        token, last = tokens[i], _last(done)
        token.inside = signs(token.inside) if token.inside else token.inside
        if last.kind is Kind.NAME and (gloss := _gloss(tokens, i)):
            i += gloss
            continue
        word, width = _operator(tokens, i)
        if word and last.ends_operand and _next(tokens, i + width).starts_operand:
            done.append(replace(token.like(Kind.INFIX, word), spoken=token.kind is Kind.WORD))
            i += width
            continue
        i += 1
        if token.text.lower() in ("minus", "negative") and at(tokens, i).kind is Kind.NUMBER:
            done.append(token.like(Kind.INFIX, "-"))
            continue
        if (token.text, at(tokens, i).text.removesuffix("s")) in (("per", "cent"), ("percentage", "point")):
            token.text, i = "percent", i + 1
        if token.kind is Kind.WORD and token.text.lower() in vocabulary.POSTFIXES and last.ends_operand:
            sign, _, exponent = vocabulary.POSTFIXES[token.text.lower()].partition(" ")
            done.append(token.like(Kind.INFIX if exponent else Kind.POSTFIX, sign))
            done += [token.like(Kind.NUMBER, exponent)] if exponent else []
        elif _is_cross(tokens, i - 1):
            done += [
                token.like(Kind.INFIX, "*"),
                *([token.like(Kind.NUMBER, token.text[1:])] if token.text != "x" else []),
            ]
        else:
            token.kind = Kind.STOP if _is_punctuation(last, token, _next(tokens, i)) else token.kind
            done.append(token)
    return done


def _gloss(tokens: list[Token], i: int) -> int:
    """The width of "= chance that nobody responds", where another = follows."""
    words = list(takewhile(lambda token: token.kind is Kind.WORD, tokens[i + 1 : i + _NEARBY]))
    return 1 + len(words) if tokens[i].text == at(tokens, i + 1 + len(words)).text == "=" and len(words) > 1 else 0


def _last(done: list[Token]) -> Token:
    return at(done, len(done) - 1 - (at(done, len(done) - 1).kind is Kind.GAP))


def _next(tokens: list[Token], i: int) -> Token:
    return at(tokens, i + (at(tokens, i).kind is Kind.GAP))


def _operator(tokens: list[Token], i: int) -> tuple[str, int]:
    token = tokens[i]
    if token.text == ":" and (token.spaces or not at(tokens, i + 1).spaces):  # the continental sign for division
        fractions = at(tokens, i - 2).text == at(tokens, i + 2).text == "/"
        numbers = at(tokens, i - 1).kind is at(tokens, i + 1).kind is Kind.NUMBER
        amid = numbers and at(tokens, i + 2).text == "=" and at(tokens, i - 3).text not in "ijk"
        bracketed = at(tokens, i - 1).text == "(" and at(tokens, i + 1).text == "("
        return "÷" if fractions or amid or bracketed else "", 1
    if token.text == "." and token.kind is Kind.STOP:  # with a space on both sides or on neither, it ends no sentence
        following = at(tokens, i + 1)
        return "*" if bool(token.spaces) == bool(following.spaces) and not following.text[0].isupper() else "", 1
    if token.kind is not Kind.WORD:
        return "", 1
    pair = f"{token.text} {at(tokens, i + 1).text}".lower()
    return (
        (vocabulary.OPERATORS[pair], 2)
        if pair in vocabulary.OPERATORS
        else (vocabulary.OPERATORS.get(token.text, ""), 1)
    )


def _could_be_cross(tokens: list[Token], i: int) -> bool:
    before, after = at(tokens, i - 1), at(tokens, i + 1)
    opens = before.ends_operand or before.kind in (Kind.NEWLINE, Kind.GAP)
    return opens and (tokens[i].text != "x" or after.starts_operand)


def _is_cross(tokens: list[Token], i: int) -> bool:
    """Whether x is a times sign: before a number, or where it is nowhere a variable."""
    token = tokens[i]
    if not re.fullmatch(r"x\d*", token.text) or token.sub or not _could_be_cross(tokens, i):
        return False
    if token.text != "x":
        return at(tokens, i - 1).ends_operand or (at(tokens, i + 1).text == "=" and int(token.text[1:9]) > 3)
    if at(tokens, i + 1).kind is Kind.NUMBER:
        return True
    for k in range(max(0, i - _NEARBY), min(len(tokens), i + _NEARBY)):
        other = tokens[k]
        variable = other.text == "x" and other.kind is not Kind.INFIX and not _could_be_cross(tokens, k)
        inner = any(x.text == "x" and x.kind is Kind.NAME for x in leaves(other.inside))
        if other.line == token.line and (variable or inner or other.sub == "x"):
            return False
    return at(tokens, i - 1).ends_operand


def _is_punctuation(before: Token, token: Token, after: Token) -> bool:
    if token.text == "!":
        return not before.ends_operand or before.text == "%" or bool(re.search(r"\d[.,]\d", before.text))
    if token.kind is not Kind.INFIX:
        return token.text == "%" and not before.ends_operand
    if token.text == "-" and before.kind is Kind.WORD:
        return not token.spaces or bool(after.spaces)
    return after.kind in (Kind.WORD, Kind.STOP) or (token.text == "/" and before.kind is Kind.WORD)
