"""Subscripts joined to their names, and limits, in signs or in words, joined to their sums and integrals."""

from __future__ import annotations

import re

from exactbeta.checker.statements.tokens import ARROW, Kind, Token, at, leaves, written

_BIG = {"int": "∫", "integ": "∫", "fnint": "∫", "integral": "∫", "sum": "Σ", "sqrt": "√"}
_FROM = {"from", "between", "limits", "de", "von", "da", "entre", "от"}
_TO = {"to", "and", "..", "...", "…", ARROW, "à", "a", "bis", "et", "y", "до"}
_FILLERS = {"of", "evaluated", ","}


def attached(tokens: list[Token]) -> list[Token]:
    for token in tokens:
        token.inside = attached(token.inside) if token.inside else token.inside
    return _with_worded_limits(_with_scripts(tokens))


def _with_scripts(tokens: list[Token]) -> list[Token]:
    done: list[Token] = []
    i = 0
    while i < len(tokens):
        token, last = tokens[i], at(done, len(done) - 1)
        i += 1
        if token.kind is Kind.WORD and _is_big(token, tokens, i):
            token.kind, token.text = Kind.PREFIX, _BIG[token.text.lower()]
        if last.text == "∫" and not last.limits and token.text == "0" and at(tokens, i).text == "^":
            last.limits = [[token]]  # the underscore was left out
            continue
        takes_limits = (
            last.text in ("∫", "Σ", "∏") or last.kind is Kind.BAR or (last.kind is Kind.GROUP and token.text == "_")
        )
        if token.text in "_^" and token.kind is Kind.INFIX and (takes_limits or len(last.limits) == 1):
            script, i = _limit(tokens, i, last)
            last.limits.insert(0 if token.text == "_" else 1, script)
        elif token.text == "_" and last.kind is Kind.WORD:
            i = _subscript(tokens, i, last)
        elif token.text == "^" and last.text == "F" and (width := _inverse(tokens, i)):
            last.text, i = "Q", i + width
        elif token.text == "'" and last.kind is Kind.WORD and last.sub:
            last.text += "'"
        else:
            done.append(token)
    return done


def _is_big(word: Token, tokens: list[Token], i: int) -> bool:
    """Whether a word such as "sum" is the operator, and not the noun."""
    name, following = word.text.lower(), at(tokens, i)
    if name not in _BIG:
        return False
    if name == "sqrt" or (following.text == "_" and at(tokens, i + 1).kind is not Kind.WORD):
        return True
    if following.text == "_":
        return len(at(tokens, i + 1).text) == 1 and name != "int"
    rest = []
    for token in tokens[i : i + 60]:
        if token.kind is Kind.NEWLINE or token.text in ".:":
            break
        rest.append(token)
    if name == "sum":
        inside = following.inside or rest[following.text in ("from", "over") :]
        return at(inside, 1).text == "=" and any(token.text in _TO for token in inside[3:8])
    prose = following.kind is Kind.RELATION or (following.text.isalpha() and following.text not in ("of", "from"))
    differential = any(re.fullmatch("d[xytupθ]?", token.text) for token in leaves(rest))
    formula = any(token.kind in (Kind.NUMBER, Kind.GROUP) for token in rest[:3]) or len(at(rest, 1).text) == 1
    return (
        not prose
        and formula
        and (
            differential
            or any(token.text in {*_FROM, "over", "on"} for token in rest)
            or name.endswith("int")
            or at(tokens, i - 2).text == "="
        )
    )


def _inverse(tokens: list[Token], i: int) -> int:
    """The width of the −1 in F⁻¹(p), which is the quantile."""
    return next((k for k in (1, 2) if written(tokens[i : i + k]).strip("{}()") == "-1"), 0)


def _limit(tokens: list[Token], i: int, owner: Token) -> tuple[list[Token], int]:
    token = at(tokens, i)
    if token.kind is Kind.GROUP:
        return token.inside, i + 1
    if owner.text == "∫" and re.fullmatch(r"1\d+", token.text):  # in LaTeX, \int_0^12x starts from 2x
        one, token.text = token.like(Kind.NUMBER, "1"), token.text[1:]
        return [one], i
    if token.kind is Kind.WORD and len(token.text) > 1 and owner.text == "∫":
        first, token.text = token.like(Kind.WORD, token.text[0]), token.text[1:]
        return [first], i
    joined = at(tokens, i + 1).text == ("=" if token.kind is Kind.WORD else "/") and not at(tokens, i + 1).spaces
    width = 3 if (joined and at(tokens, i + 2).kind is not Kind.GROUP) or token.text == "\\frac" else 1
    return tokens[i : i + width], i + width


def _subscript(tokens: list[Token], i: int, name: Token) -> int:
    token = at(tokens, i)
    if token.kind is Kind.GROUP:
        parts = [part for part in token.inside if part.kind is not Kind.GAP]
    elif token.kind is Kind.WORD and len(token.text) == 2 and at(tokens, i + 1).text == "_":  # r_jm_j
        name.sub, token.text = token.text[0], token.text[1]
        return i
    elif token.kind in (Kind.WORD, Kind.NUMBER):
        parts = [token]
    else:
        return i
    if name.text in ("I", "B") or any(part.kind is Kind.GROUP for part in parts):
        name.limits = [parts, []]  # an argument in disguise: I_x(a, b)
    text = "".join(part.text + part.sub for part in parts).partition("|")[0]
    name.text += "'" * text.count("'")
    name.sub += "".join(char for char in text if char.isalnum() or char in "+-")
    return i + 1


def _with_worded_limits(tokens: list[Token]) -> list[Token]:
    done: list[Token] = []
    owner: Token | None = None
    i = 0
    while i < len(tokens):
        token = tokens[i]
        found = _worded_limits(tokens, i, done[-1] is owner) if owner else None
        if owner and found:
            owner.limits, i = found
            i += at(tokens, i).text == "of"
            owner = None
            continue
        i += 1
        if token.text == "of" and at(done, len(done) - 1).text in ("∫", "Σ", "√"):
            continue
        if (token.text in ("∫", "Σ") or (token.text == "[" and not owner)) and not token.limits:
            owner = token
        elif token.kind in (Kind.NEWLINE, Kind.RELATION):
            owner = None
        done.append(token)
    return done


def _worded_limits(tokens: list[Token], i: int, adjacent: bool) -> tuple[list[list[Token]], int] | None:
    """ "from 0 to 1", "over [0, 1]", or straight after the sign "0..1" or "(j=2 to 4)"; and where that ends."""
    while at(tokens, i).text in _FILLERS or at(tokens, i).kind is Kind.BAR:
        i += 1
    announced = at(tokens, i).text in _FROM or at(tokens, i).text in ("over", "on")
    if not announced and not adjacent:
        return None
    i += announced
    group = at(tokens, i)
    if group.kind is Kind.GROUP:
        inside = group.inside[at(group.inside, 0).text in _FROM :]
        if len(inside) == 1 and inside[0].text.count(",") == 1:
            return [[group.like(Kind.NUMBER, end)] for end in inside[0].text.split(",")], i + 1
        cut = next((k for k, token in enumerate(inside) if token.text in _TO - {"a", "y"} | {",", ";"}), 0)
        return ([inside[:cut], inside[cut + 1 :]], i + 1) if cut else None
    middle = _end_of_limit(tokens, i)
    if middle == i or at(tokens, middle).text not in (_TO if announced else _TO - {"a", "y"}):
        return None
    end = _end_of_limit(tokens, middle + 1)
    return [tokens[i:middle], tokens[middle + 1 : end]], end


def _end_of_limit(tokens: list[Token], i: int) -> int:
    if at(tokens, i).text == "\\frac":
        return i + 3
    if at(tokens, i).kind not in (Kind.NUMBER, Kind.WORD):
        return i
    while at(tokens, i + 1).text == "=" and at(tokens, i).text in "ijk":
        i += 2
    while at(tokens, i + 1).text in "+-/" and not at(tokens, i + 1).spaces:
        i += 2
    return i + 1
