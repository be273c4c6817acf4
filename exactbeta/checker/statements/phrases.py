"""Signs that are written as words or letters, and punctuation that only looks like a sign."""

from __future__ import annotations

import re
from dataclasses import replace
from itertools import takewhile

from exactbeta.checker import vocabulary
from exactbeta.checker.statements import spelled
from exactbeta.checker.statements.tokens import Kind, Token, at, leaves

_REFERENCE = re.compile(r"(?i)theorem|thm|lemma|proposition|corollary|section|chapter|exercise|example|slide|table|§")
_NEARBY = 40  # tokens on either side that are searched for the rest of a line


def numbers(tokens: list[Token]) -> list[Token]:
    """Before roles are given: "five sixths", 4C2, "term 2" and θA."""
    done: list[Token] = []
    tokens = spelled.in_digits(tokens)
    for i, token in enumerate(tokens):
        token.inside = numbers(token.inside) if token.inside else token.inside
        last = at(done, len(done) - 1)
        if _ends_mixed_number(done, token):
            whole, *fraction = *done[-3:], token
            done[-3:] = [
                replace(whole, kind=Kind.GROUP, text="(", inside=[whole, whole.like(Kind.INFIX, "+"), *fraction])
            ]
        elif (chosen := _chosen(done, token)) is not None:
            done.append(chosen)
        elif last.text.lower() == "term" and not last.sub and _is_ordinal(token, at(tokens, i + 1)):
            last.text, last.sub = "term", token.text
        elif _is_pronoun(done, token, at(tokens, i + 1)):
            done.append(replace(token.like(Kind.NAME, "that"), exposed=True))
        elif _REFERENCE.fullmatch(last.text) and token.text == "~":  # LaTeX's tie
            continue
        elif last.kind is Kind.WORD and not last.sub and _is_label(last.text, token, tokens[i + 1 : i + 3]):
            done.append(token.like(Kind.WORD, token.text))
        elif (
            last.text in ("θ", "α", "β", "μ") and re.fullmatch("[A-DXY]", token.text) and not (token.spaces or last.sub)
        ):
            last.sub = token.text
        else:
            done.append(token)
    return done


def _is_ordinal(token: Token, following: Token) -> bool:
    """Whether it numbers a term, as in "term 2", and does not start its value, as in "term 2/7"."""
    return token.text.isdigit() and len(token.text) < 3 and (following.text not in "/*^!" or following.spaces > 0)


def _is_pronoun(done: list[Token], token: Token, following: Token) -> bool:
    """Whether it stands for the value before, as in "1 − that = 5/7"."""
    taken = [x.text for x in done[-2:]] in (["1", "-"], ["1", "minus"])
    return taken and token.text in ("that", "this", "it") and following.text in ("=", "≈", "is", "gives")


def _is_label(noun: str, token: Token, following: list[Token]) -> bool:
    """Whether it numbers something, as in "arm 2 has" or "Theorem 4.2", and starts no value, as in "drug 3 of 4"."""
    if noun.lower() not in vocabulary.LABELS:
        return bool(_REFERENCE.fullmatch(noun) and re.fullmatch(r"[1-9]\d?\.\d\d?", token.text))
    after = at(following, 0)
    counted = after.text in ("of", "out", "in", "x", "times", "over") and at(following, 1).text != "the"
    ends = after.kind in (Kind.WORD, Kind.STOP, Kind.RELATION, Kind.NEWLINE, Kind.GAP)
    return len(token.text) == 1 and token.text.isdigit() and token.spaces == 1 and ends and not counted


def _ends_mixed_number(done: list[Token], bottom: Token) -> bool:
    """Whether this is the 5 of "= 1 4/5"."""
    sign, whole, top, slash = (at(done, len(done) - k) for k in (4, 3, 2, 1))
    digits = all(re.fullmatch(r"\d{1,3}", token.text) for token in (whole, top, bottom))
    opened = (
        sign.kind in (Kind.RELATION, Kind.INFIX) and sign.text not in "/^" and at(done, len(done) - 5).text not in "ijk"
    )
    return digits and opened and slash.text == "/" and top.spaces == 1 and int(top.text) < int(bottom.text)


def _chosen(done: list[Token], token: Token) -> Token | None:
    """4C2 or ⁴C₂, as the group (4 choose 2)."""
    if letters := re.fullmatch("([mn])C([ijk])", token.text):
        inside = [token.like(*x) for x in ((Kind.WORD, letters[1]), (Kind.INFIX, "choose"), (Kind.WORD, letters[2]))]
        return (
            replace(token.like(Kind.GROUP, "("), inside=inside)
            if at(done, len(done) - 1).kind is not Kind.NUMBER
            else None
        )
    match = re.fullmatch(r"[Cc](\d+)", token.text + token.sub)
    last = at(done, len(done) - 1)
    raised = last.text == "{" and at(done, len(done) - 2).text == "^" and len(last.inside) == 1
    if not match or token.spaces or not (raised or last.text.isdigit()):
        return None
    top = last.inside[0] if raised else last
    del done[-1 - raised :]
    group = last.like(Kind.GROUP, "(")
    group.inside = [top, token.like(Kind.INFIX, "choose"), token.like(Kind.NUMBER, match[1])]
    return group


def signs(tokens: list[Token]) -> list[Token]:
    """After roles are given: "3 times 4", "3 x 4", "60 percent"; and the dash that is only a dash."""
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
        if (token.text, at(tokens, i).text.removesuffix("s")) in (("per", "cent"), ("percentage", "point")):
            token.text, i = "percent", i + 1
        if token.kind is Kind.WORD and token.text.lower() in vocabulary.POSTFIXES and last.ends_operand:
            sign, _, exponent = vocabulary.POSTFIXES[token.text.lower()].partition(" ")
            done.append(token.like(Kind.INFIX if exponent else Kind.POSTFIX, sign))
            done += [token.like(Kind.NUMBER, exponent)] * bool(exponent)
        elif power := _flattened_power(tokens, i - 1):
            done += power
        elif _is_cross(tokens, i - 1):
            done += [token.like(Kind.INFIX, "*"), *[token.like(Kind.NUMBER, token.text[1:])] * (token.text != "x")]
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
    if token.text == ":" and not (token.spaces or at(tokens, i + 1).spaces):
        equation = any(x.text == "=" and x.line == token.line for x in tokens[max(0, i - 12) : i])
        index = at(tokens, i - 2).text == "=" and at(tokens, i - 3).text in "ijk"
        enclosed = tokens[-1].kind is not Kind.NEWLINE
        return "/" * ((equation or enclosed) and not index and at(tokens, i + 1).kind is Kind.NUMBER), 1
    if token.text == ":" and token.spaces:  # the continental sign for division
        fractions = at(tokens, i - 2).text == at(tokens, i + 2).text == "/"
        amid = at(tokens, i - 2).text == at(tokens, i + 2).text == "=" and at(tokens, i - 3).text not in "ijk"
        return "÷" * (fractions or amid or (at(tokens, i - 1).text == "(" and at(tokens, i + 1).text == "(")), 1
    if token.text == "." and token.kind is Kind.STOP:  # with a space on both sides or on neither, it ends no sentence
        following = at(tokens, i + 1)
        return "*" * (bool(token.spaces) == bool(following.spaces) and not following.text[0].isupper()), 1
    if token.text == "C" and at(tokens, i - 1).text.isdigit() and at(tokens, i + 1).text.isdigit():
        return "choose", 1
    if token.kind is not Kind.WORD:
        return "", 1
    if token.text == "in" and vocabulary.LINKS.get(at(tokens, i - 2).text) == "restates":  # about 1 in 11
        return "/" * (at(tokens, i - 1).text.isdigit() and at(tokens, i + 1).text.isdigit()), 1
    pair = f"{token.text} {at(tokens, i + 1).text}".lower()
    return (
        (vocabulary.OPERATORS[pair], 2)
        if pair in vocabulary.OPERATORS
        else (vocabulary.OPERATORS.get(token.text, ""), 1)
    )


def _flattened_power(tokens: list[Token], i: int) -> list[Token]:
    """Text copied from a PDF loses its raised digits: 3x2 and (1 − x)2, where x is a variable."""
    token, before = tokens[i], at(tokens, i - 1)
    caret = token.like(Kind.INFIX, "^")
    if re.fullmatch("[2-9]", token.text) and not token.spaces and before.text == "(":
        polynomial = any(x.kind is Kind.NAME and x.text in "xytθ" for x in before.inside)
        return [caret, token] if polynomial and at(tokens, i - 2).kind is not Kind.FUNCTION else []
    if not re.fullmatch("x[2-9]", token.text) or token.sub:
        return []
    line = [x for x in leaves(tokens[max(0, i - _NEARBY) : i + _NEARBY]) if x.line == token.line]
    variable = any(x.text in ("x", "∫") and x.kind is not Kind.INFIX and not x.spaces * (x.text == "x") for x in line)
    polynomial = len({x.text for x in line if re.fullmatch("x[2-9]", x.text)}) > 1 and any(x.text in "+-" for x in line)
    ends = at(tokens, i + 1).text not in ("/", "!")
    return [token.like(Kind.NAME, "x"), caret, token.like(Kind.NUMBER, token.text[1])] * (
        ends and (variable or polynomial)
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
