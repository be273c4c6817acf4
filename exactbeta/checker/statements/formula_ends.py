"""Where each formula starts and ends, among words, punctuation and line breaks."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import takewhile

from exactbeta.checker.statements import paired_lists
from exactbeta.checker.statements.names_or_words import is_prose
from exactbeta.checker.statements.tokens import EDGE, Kind, Piece, Token, at, written

_AHEAD = 80  # tokens that are searched for the end of a formula
_PROSE = (Kind.WORD, Kind.STOP, Kind.GAP, Kind.NEWLINE)


def pieces_of(tokens: list[Token]) -> list[Piece]:
    return paired_lists.paired(list(_cut(_joined(tokens))))


def is_numeral(tokens: list[Token]) -> bool:
    return bool(re.fullmatch(r"-?[\d.,…e-]+ ?%?|-?\d+ ?/ ?\d+|\\frac\{\d+\}\{\d+\}", written(tokens[:6])))


def _joined(tokens: list[Token]) -> list[Token]:
    """The tokens, without the gaps and line breaks that a formula runs across."""
    done: list[Token] = []
    breaks: list[Token] = []
    integrals = 0
    for token in tokens:
        if token.kind in (Kind.GAP, Kind.NEWLINE):
            breaks.append(token)
            continue
        last = at(done, len(done) - 1)
        newline = next((x for x in breaks if x.kind is Kind.NEWLINE), None)
        wanting = last.kind in (Kind.INFIX, Kind.PREFIX, Kind.RELATION) and token.kind not in _PROSE
        carrying = last.ends_operand and (token.kind is Kind.POSTFIX or _carries_on(token, newline is not None))
        if breaks and not (wanting or carrying or (integrals > 0 and token.starts_operand and not newline)):
            done.append(newline or breaks[0])
            integrals = 0
        elif newline and last.kind is token.kind and last.text == token.text:
            done.pop()  # the sign is repeated on both sides of the break
        token.spaces = token.spaces or len(breaks)
        integrals += (token.text == "∫") - token.is_differential
        done.append(token)
        breaks = []
    return [*done, EDGE]


def _carries_on(token: Token, new_line: bool) -> bool:
    if token.kind is Kind.RELATION:
        return not new_line
    return token.kind is Kind.INFIX


def _cut(tokens: list[Token]) -> Iterator[Token | list[Token]]:
    """Each formula as a list, and between them words, punctuation and remarks in brackets."""
    run: list[Token] = []
    for i, token in enumerate(tokens):
        if token.kind is Kind.BAR and not token.limits:
            token.kind = Kind.OPAQUE if run and at(tokens, i + 1).starts_operand and not token.spaces else Kind.STOP
        prose = token.kind in _PROSE or (token.kind is Kind.GROUP and _is_remark(tokens, i, run))
        if token.text == "Σ" and at(tokens, i + 1).kind is Kind.RELATION:  # it stands for the word "total"
            token.kind, prose = Kind.WORD, True
        if run and (prose or _starts_afresh(tokens, i, run)):
            yield run
            run = []
            if not prose:
                yield token.like(Kind.STOP, ";")
        if prose:
            yield token
        elif token.kind is Kind.NUMBER and _is_list(tokens, i):
            first, *_, last = token.text.split(",")
            yield [*run, token.like(Kind.NUMBER, first)]
            yield token.like(Kind.STOP, ",")
            run = [token.like(Kind.NUMBER, last)]
        else:
            run.append(token)


def _is_list(tokens: list[Token], i: int) -> bool:
    """Whether the commas in a number part several: j = 2,3,4 or 1/2,1/3."""
    text = tokens[i].text.removesuffix("...")
    if "," not in text or re.fullmatch(r"[1-9]\d{0,2}(,\d{3})+(\.\d+)?", text):
        return False
    index = at(tokens, i - 1).text == "=" and at(tokens, i - 2).text in "ijk"
    return index or text.count(",") > 1 or "." in text or at(tokens, i - 1).text == at(tokens, i + 1).text == "/"


def _is_remark(tokens: list[Token], i: int, run: list[Token]) -> bool:
    group, before, after = tokens[i], at(tokens, i - 1), at(tokens, i + 1)
    if before.kind is Kind.FUNCTION or before.text == "\\frac" or group.limits:
        return False
    inside = group.inside
    if before.kind in (Kind.INFIX, Kind.PREFIX) or (after.kind is Kind.INFIX and not group.spaces):
        return False
    if (
        is_prose(group)
        or any(x.kind is Kind.RELATION or x.text == ":" for x in inside)
        or all(x.kind in _PROSE for x in inside)
    ):
        return before.kind is not Kind.RELATION or after.kind in _PROSE
    if after.kind not in _PROSE:
        return False
    start = max((k for k, token in enumerate(run) if token.kind is Kind.RELATION), default=-1)
    value = run[start + 1 :]
    forms = written(value[:6]), written(inside[:6])
    decimal = (any(re.search(r"[.,%]", form) for form in forms) or forms[0] == forms[1]) and not forms[0].isdigit()
    return (
        bool(value) and is_numeral(value) and is_numeral(inside) and decimal and bool(group.spaces or "%" in forms[1])
    )


def _starts_afresh(tokens: list[Token], i: int, run: list[Token]) -> bool:
    """Whether only a space parts two statements, as in "a=4 b=2"."""
    token, last = tokens[i], run[-1]
    if not token.spaces or not last.ends_operand:
        return False
    if len(run) == 3 and run[0].text in ("i", "j", "k") and run[1].text == "=" and last.text.isdigit():
        return token.starts_operand
    if token.kind is Kind.NUMBER:
        scripted = at(run, len(run) - 2).text in ("^", "∫") or last.kind is Kind.GROUP
        return (last.kind is Kind.NUMBER or last.text == "%") and not scripted
    cramped = _is_cramped(run, token)
    if cramped and at(tokens, i + 1).text == "=" and not at(tokens, i + 1).spaces:
        return True
    if (token.spaces > 1 or cramped) and _has_reached_a_number(run) and _has_own_equation(tokens[i : i + _AHEAD]):
        return True
    sign = at(tokens, i + 1 + (token.kind is Kind.FUNCTION))
    chosen = at(token.inside, 1).text == "choose"
    if (
        not (chosen or token.kind in (Kind.NAME, Kind.FUNCTION))
        or sign.text not in "=~"
        or token.text in ("x", "π", "pi")
    ):
        return False
    starts = [k for k in range(max(0, len(run) - 12), len(run)) if run[k].kind is Kind.RELATION]
    if not starts:
        return False
    value = [x for x in tokens[i + 3 : i + 7] if x.line == token.line]
    stated = token.text == run[0].text and len(starts) == 1 and at(value, 0).kind is Kind.NUMBER
    alike = token.kind is run[0].kind and (token.kind is not Kind.FUNCTION or token.spaces > 1 or stated)
    return alike and is_numeral(run[starts[-1] + 1 :])


def _is_cramped(run: list[Token], token: Token) -> bool:
    """Whether a letter follows "b=9 ". One who puts no space round = puts none inside a product."""
    signs = [k for k, x in enumerate(run) if x.text == "="]
    letter = token.kind is Kind.NAME and token.text not in "xytθπ" and token.text != "pi"
    return letter and bool(signs) and not any(x.spaces for x in run[signs[-1] :])


def _has_reached_a_number(run: list[Token]) -> bool:
    signs = [k for k in range(max(0, len(run) - 5), len(run)) if run[k].text == "="]
    return bool(signs) and is_numeral(run[signs[-1] + 1 :])


def _has_own_equation(tokens: list[Token]) -> bool:
    formula = takewhile(lambda token: token.kind not in _PROSE, tokens)
    return tokens[0].kind in (Kind.NAME, Kind.FUNCTION) and any(token.text == "=" for token in formula)
