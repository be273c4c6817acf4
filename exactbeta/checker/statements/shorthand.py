"""Shorthand that the grammar does not know, written out in the tokens that it does."""

from __future__ import annotations

import re
from dataclasses import replace
from itertools import islice, pairwise, takewhile

from exactbeta.checker.statements.tokens import Kind, Token, at, leaves, written


def written_out(tokens: list[Token]) -> list[Token]:
    if [token.text for token in tokens[-2:]] == ["+", "C"] and len(tokens) > 2:  # the constant of integration
        tokens = tokens[:-2]
    tokens = [part for token in tokens for part in _with_differential_outside(token)]
    done: list[Token] = []
    i = 0
    while i < len(tokens):
        found = (idiom(tokens, i) for idiom in (_mean, _logarithm, _root, _coefficient, _other_arms))
        replacement, width = next(filter(None, found), ([tokens[i]], 1))
        done += replacement
        i += width
    return done


def with_sizes(tokens: list[Token]) -> list[Token]:
    """|X − Y| as a call of abs. A bar that follows an operand opens nothing: it introduces a condition."""
    bars = [i for i, token in enumerate(tokens) if token.kind is Kind.BAR]
    if len(bars) < 2 or at(tokens, bars[0] - 1).ends_operand:
        return tokens
    first, second = bars[:2]
    return [*tokens[:first], *_call("abs", tokens[first], tokens[first + 1 : second]), *tokens[second + 1 :]]


def with_capitals(tokens: list[Token]) -> list[Token]:
    """The tokens, with capitals for rates.

    In E(x²) and P(x > y), where nothing else could be random, the small letters are the rates.
    """
    names = [token for token in leaves(tokens) if token.kind is not Kind.NUMBER and token.text[:1].isalpha()]
    if all(token.text in ("x", "y", "z") and not token.sub for token in names):
        for token in names:
            token.text = token.text.upper()
    return tokens


def as_spoken(tokens: list[Token]) -> list[Token]:
    """Said aloud, "4 times 5 over 7 times 8" is one fraction. Nothing comes back unless that is a second reading."""
    bars = [i for i, token in enumerate(tokens) if token.spoken and token.text in "/÷"]
    if len(bars) != 1 or not bars[0] or not any(token.text == "*" for token in tokens[bars[0] + 1 :]):
        return []
    top, bottom = (
        replace(part[0].like(Kind.GROUP, "("), inside=part) for part in (tokens[: bars[0]], tokens[bars[0] + 1 :])
    )
    return [top, tokens[bars[0]], bottom]


def implied_limits(condition: list[Token], body: list[Token]) -> list[list[Token]]:
    """Both limits of a sum over i < k, which starts at 0, or over k ≥ a, which ends with its binomial coefficient."""
    if len(condition) < 3:
        return []
    index, sign, *bound = condition
    start = [index, sign.like(Kind.RELATION, "=")]
    if sign.text in "<≤":
        last = [*bound, sign.like(Kind.INFIX, "-"), sign.like(Kind.NUMBER, "1")] if sign.text == "<" else bound
        return [[*start, sign.like(Kind.NUMBER, "0")], last]
    groups = (group for name, group in pairwise(body) if name.text == "C" and name.kind is Kind.FUNCTION)
    top = [token for group in islice(groups, 1) for token in takewhile(lambda x: x.text != ",", group.inside)]
    return [[*start, *bound], top] if sign.text == "≥" and top else []


def rename_pi(tokens: list[Token]) -> None:
    """Some courses call the rate π. Under the name θ it cannot be taken for 3.14."""
    for token in leaves(tokens):
        if token.text in ("π", "pi"):
            token.text = "θ"
        for limit in token.limits:
            rename_pi(limit)


def _call(name: str, place: Token, inside: list[Token]) -> list[Token]:
    return [place.like(Kind.FUNCTION, name), replace(place.like(Kind.GROUP, "("), inside=inside)]


def _mean(tokens: list[Token], i: int) -> tuple[list[Token], int] | None:
    """EX² and E X² are E[X²]."""
    token, following = tokens[i], at(tokens, i + 1)
    spaced = not token.sub and following.kind is Kind.NAME
    spaced &= following.text in "XYZθ" or at(tokens, i + 2).text == "^"
    if token.kind is not Kind.NAME or token.text != "E" or not (spaced or token.sub.isupper()):
        return None
    rate, end = (following, i + 2) if spaced else (token.like(Kind.NAME, token.sub), i + 1)
    power = tokens[end : end + 2] if at(tokens, end).text == "^" else []
    return _call("E", token, [rate, *power]), end + len(power) - i


def _logarithm(tokens: list[Token], i: int) -> tuple[list[Token], int] | None:
    """ln B(3, 2) or arcsin √x, without brackets of its own; and e^(…)."""
    if (tokens[i].text, at(tokens, i + 1).text) == ("e", "^") and at(tokens, i + 2).kind is Kind.GROUP:
        return _call("exp", tokens[i], tokens[i + 2].inside), 3
    if tokens[i].kind is not Kind.PREFIX or tokens[i].text not in ("ln", "arcsin"):
        return None
    first = at(tokens, i + 1)
    width = (
        3
        if first.text == "\\frac"
        else 1 + (first.kind in (Kind.FUNCTION, Kind.PREFIX) or at(tokens, i + 2).text == "!")
    )
    return _call(tokens[i].text, tokens[i], tokens[i + 1 : i + 1 + width]), 1 + width


def _root(tokens: list[Token], i: int) -> tuple[list[Token], int] | None:
    token = tokens[i]
    if token.text not in ("∛", "∜") or i + 1 == len(tokens):
        return None
    exponent = [
        token.like(Kind.NUMBER, "1"),
        token.like(Kind.INFIX, "/"),
        token.like(Kind.NUMBER, "34"[token.text == "∜"]),
    ]
    return _call("pow", token, [tokens[i + 1], token.like(Kind.STOP, ","), *exponent]), 2


def _coefficient(tokens: list[Token], i: int) -> tuple[list[Token], int] | None:
    """C₄², as Russian and French books write C(4, 2)."""
    token = tokens[i]
    if token.text != "C" or token.kind is not Kind.NAME or at(tokens, i + 1).text != "^":
        return None
    scripts = token.sub, written(tokens[i + 2 : i + 3]).strip("{}")
    if not all(re.fullmatch(r"\d{1,3}", script) for script in scripts):
        return None
    k, n = (token.like(Kind.NUMBER, x) for x in sorted(scripts, key=int))
    return _call("C", token, [n, token.like(Kind.STOP, ","), k]), 3


def _other_arms(tokens: list[Token], i: int) -> tuple[list[Token], int] | None:
    """∏ F_k(x) over k ≠ 1 multiplies the other arms' CDFs."""
    token, following = tokens[i], at(tokens, i + 1)
    if token.text == "∏" and following.text == "F" and len(first := (token.limits or [[]])[0]) == 3:
        own = first[2].text if first[1].text == "≠" else ("1" if first[2].text == "2" else "")
        return [replace(following, text="others", sub=own)], 2
    return None


def _with_differential_outside(token: Token) -> list[Token]:
    """Word keeps the dx inside the integrand's brackets."""
    last = at(token.inside, len(token.inside) - 1)
    if not last.is_differential or any(x.text == "∫" for x in token.inside):
        return [token]
    return [replace(token, inside=token.inside[:-1]), last]
