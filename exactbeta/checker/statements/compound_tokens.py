"""Numbers and names that are typed as several tokens, and numbers that are only labels."""

from __future__ import annotations

import re
from dataclasses import replace

from exactbeta.checker import vocabulary
from exactbeta.checker.statements import numbers_in_words
from exactbeta.checker.statements.tokens import Kind, Token, at

_REFERENCE = re.compile(r"(?i)theorem|thm|lemma|proposition|corollary|section|chapter|exercise|example|slide|table|§")


def gathered(tokens: list[Token]) -> list[Token]:
    """The tokens, with these joined before roles are given: "five sixths", 4C2, "arm 2" and θA."""
    done: list[Token] = []
    tokens = numbers_in_words.in_digits(tokens)
    for i, token in enumerate(tokens):
        token.inside = gathered(token.inside) if token.inside else token.inside
        last = at(done, len(done) - 1)
        if _ends_mixed_number(done, token):
            whole, *fraction = *done[-3:], token
            done[-3:] = [
                replace(whole, kind=Kind.GROUP, text="(", inside=[whole, whole.like(Kind.INFIX, "+"), *fraction])
            ]
        elif (chosen := _chosen(done, token)) is not None:
            done.append(chosen)
        elif last.kind is Kind.WORD and not last.sub and _is_label(last.text, token, tokens[i + 1 : i + 3]):
            done.append(token.like(Kind.WORD, token.text))
        elif (
            last.text in ("θ", "α", "β", "μ") and re.fullmatch("[A-DXY]", token.text) and not (token.spaces or last.sub)
        ):
            last.sub = token.text
        else:
            done.append(token)
    return done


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
    if not done or done[-1].text != "/":
        return False
    sign, whole, top = (at(done, len(done) - k) for k in (4, 3, 2))
    digits = all(re.fullmatch(r"\d{1,3}", token.text) for token in (whole, top, bottom))
    opened = (
        sign.kind in (Kind.RELATION, Kind.INFIX) and sign.text not in "/^" and at(done, len(done) - 5).text not in "ijk"
    )
    return digits and opened and top.spaces == 1 and int(top.text) < int(bottom.text)


def _chosen(done: list[Token], token: Token) -> Token | None:
    """4C2 or ⁴C₂, as the group (4 choose 2)."""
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
