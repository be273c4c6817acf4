"""Tokens into statements: where each formula starts and ends, and which words link two of them."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import pairwise, takewhile

from exactbeta.checker import vocabulary
from exactbeta.checker.statements import edges, lists
from exactbeta.checker.statements.roles import is_prose
from exactbeta.checker.statements.spelling import Speller
from exactbeta.checker.statements.statement import INEQUALITIES, IS, LEADS, RESTATES, Statement, check_count
from exactbeta.checker.statements.tokens import ARROW, EDGE, Kind, Token, at, written

_WORDS = 80  # that are kept of a sentence: more than anyone writes in one
_SLIGHT = 7  # words that may stand for one sign, as in ", all of it divided by the constant"
_PROSE = (Kind.WORD, Kind.STOP, Kind.GAP, Kind.NEWLINE)


@dataclass
class _Draft:
    """A statement whose members are still tokens."""

    members: list[tuple[str, list[Token]]]
    lead: list[str]
    sentence: list[str]
    aside: bool
    adjoins: bool
    trail: list[str] = field(default_factory=list)


def statements(tokens: list[Token], speller: Speller) -> Iterator[Statement]:
    drafts = _drafts(tokens, aside=False)
    check_count(sum(max(1, len(draft.members) - 1) for draft in drafts))
    for draft in drafts:
        for lead, chain in _components(draft, speller.decimal_commas):
            members = tuple(speller.member(sign, run) for sign, run in chain)
            words = tuple(lead[-_WORDS:]), tuple(draft.trail[:_WORDS]), tuple(draft.sentence[:_WORDS])
            yield Statement(members, *words, aside=draft.aside, adjoins=draft.adjoins)


def _components(draft: _Draft, decimal_commas: bool) -> Iterator[tuple[list[str], list[tuple[str, list[Token]]]]]:
    """(a, b) = (3, 2) is two statements, and so is an interval. What is not a list is only its label."""
    lists = [(sign, items) for sign, run in draft.members if len(items := _items(run, decimal_commas)) > 1]
    if not lists or len({len(items) for _, items in lists}) > 1:
        yield draft.lead, draft.members
        return
    label = [written(run) for _, run in draft.members if len(_items(run, decimal_commas)) < 2]
    for k in range(len(lists[0][1])):
        yield [*draft.lead, *label, ","], [(sign * bool(i), items[k]) for i, (sign, items) in enumerate(lists)]


def _items(run: list[Token], decimal_commas: bool) -> list[list[Token]]:
    items: list[list[Token]] = [[]]
    for token in run[0].inside if len(run) == 1 and not run[0].limits else ():
        if token.kind is Kind.STOP and token.text in ",;":
            items.append([])
        elif token.kind is Kind.NUMBER and not decimal_commas and re.fullmatch(r"\d+(,\d{1,2})+", token.text):
            first, *others = (token.like(Kind.NUMBER, text) for text in token.text.split(","))
            items[-1].append(first)
            items += [[other] for other in others]
        elif token.kind is not Kind.GAP:
            items[-1].append(token)
    return items if all(items) else []


def _drafts(tokens: list[Token], aside: bool, lead: tuple[str, ...] = ()) -> list[_Draft]:
    drafts: list[_Draft] = []
    words, sentence = list(lead), list(lead)
    current: _Draft | None = None
    trailing = False
    between = ["."]
    for piece in edges.marked(lists.paired(list(_pieces(_joined(tokens))))):
        if isinstance(piece, Token) and piece.kind is Kind.GROUP:
            drafts += _remark(piece, current if not words else None, (*words[-3:], "("))
            sentence += [token.text for token in piece.inside if token.kind is Kind.WORD]
            continue
        members, said = (
            _members(piece) if isinstance(piece, list) else ([], [piece.text] * (piece.kind is not Kind.GAP))
        )
        trailing = trailing and (isinstance(piece, list) or piece.kind in (Kind.WORD, Kind.GAP))
        if current and trailing:
            current.trail += said
        words += said
        between += said
        sentence += said * (said != ["\n"])
        if said == ["\n"]:
            words = _carried(words[-_WORDS:])
            sentence = words[:-1]
            current = None
        elif said in (["."], ["?"], ["!"]):
            current, words, sentence = None, [], []
        if not members:
            continue
        link = _link(words, members[0][0], current, piece) if current else ""
        if current and link:
            current.members += [(link, members[0][1]), *members[1:]]
            current.trail = []
        else:
            drafts.append(current := _Draft(members, words, sentence, aside, _is_slight(between)))
        words, between, trailing = [], [], True
    return drafts


def _is_slight(between: list[str]) -> bool:
    return len(between) <= _SLIGHT and not {".", "?", "!", ";", ":"} & set(between)


def _carried(words: list[str]) -> list[str]:
    """The words that end a line and introduce the next: a short heading, or a clause that is left open."""
    said = [word for word in words if word != "\n"]
    start = max((i + 1 for i, word in enumerate(words[:-1]) if word == "\n" and words[i + 1] != "\n"), default=0)
    line = [word for word in words[start:] if word != "\n"]
    opens = bool(said) and (said[-1] == ":" or said[-1].lower() in vocabulary.LINKS)
    return [*line, "\n"] if any(word[0].isalpha() for word in line) and (opens or len(line) < 5) else []


def _link(words: list[str], sign: str, current: _Draft, piece: Token | list[Token]) -> str:
    """The sign by which these words carry a statement on, if they do."""
    said = [word.lower().rstrip(".") for word in words if word != ","]
    if sign:
        return "" if said else LEADS if words and sign == "=" else sign
    if not said or not all(word in vocabulary.LINKS or word == ARROW for word in said):
        return ""
    if isinstance(piece, list) and any(token.kind is Kind.RELATION for token in piece) and not _is_numeral(piece[:1]):
        return ""  # "which gives P = 1/2" starts afresh
    kinds = {vocabulary.LINKS.get(word, "leads") for word in said}
    if "leads" in kinds:
        return LEADS
    if len(current.members) > 1 or "restates" in kinds:
        return RESTATES if kinds - {"filler"} else ""
    return IS if kinds - {"filler"} else ""


def _remark(group: Token, current: _Draft | None, lead: tuple[str, ...]) -> list[_Draft]:
    """Brackets within a sentence. After a value, they may give it in a second form: 11/252 (0.04)."""
    inner = _drafts(group.inside, aside=True, lead=lead)
    if current and len(inner) == 1 and len(inner[0].members) == 1 and _is_numeral(inner[0].members[0][1]):
        said = {word.lower().rstrip(".") for word in inner[0].lead[len(lead) :]}
        value = inner[0].members[0][1]
        counts = len(value) == 1 and value[0].text.isdigit()
        if said <= vocabulary.LINKS.keys() and not counts and _is_numeral(current.members[-1][1]):
            current.members.append((RESTATES if not inner[0].trail or "to" in inner[0].trail else LEADS, value))
            return []
    return inner


def _is_numeral(tokens: list[Token]) -> bool:
    return bool(re.fullmatch(r"-?[\d.,…e-]+ ?%?|-?\d+ ?/ ?\d+|\\frac\{\d+\}\{\d+\}", written(tokens[:6])))


def _joined(tokens: list[Token]) -> list[Token]:
    """Without the gaps and line breaks that a formula runs across."""
    done: list[Token] = []
    breaks: list[Token] = []
    integrals = 0
    for token in tokens:
        if token.kind in (Kind.GAP, Kind.NEWLINE):
            breaks.append(token)
            continue
        last = at(done, len(done) - 1)
        if last.text == "," and token.text in ("+", "*", "/", "÷") and _has_reached_a_number(done[-6:-1]):
            done.pop()  # a running total: 20 + 15 = 35, + 6 = 41
            last = done[-1]
        newline = next((x for x in breaks if x.kind is Kind.NEWLINE), None)
        wanting = last.kind in (Kind.INFIX, Kind.PREFIX, Kind.RELATION) and token.kind not in _PROSE
        carrying = last.ends_operand and (token.kind is Kind.POSTFIX or _carries_on(token, newline is not None))
        if breaks and not (wanting or carrying or (integrals > 0 and token.starts_operand and not newline)):
            done.append(newline or breaks[0])
            integrals = 0
        elif newline and last.kind is token.kind and last.text == token.text:
            done.pop()  # the sign is repeated on both sides of the break
        elif newline and token.kind is Kind.INFIX and _has_reached_a_number(done):
            token.exposed = True  # it may be the next step, and not the rest of this one
        token.spaces = token.spaces or len(breaks)
        integrals += (token.text == "∫") - token.is_differential
        done.append(token)
        breaks = []
    return [*done, EDGE]


def _carries_on(token: Token, new_line: bool) -> bool:
    if token.kind is Kind.RELATION:
        return not new_line
    return token.kind is Kind.INFIX


def _pieces(tokens: list[Token]) -> Iterator[Token | list[Token]]:
    """Each formula as a list, and between them words, punctuation and remarks in brackets."""
    run: list[Token] = []
    for i, token in enumerate(tokens):
        if token.kind is Kind.BAR and not token.limits:
            token.kind = Kind.OPAQUE if run and at(tokens, i + 1).starts_operand and not token.spaces else Kind.STOP
        prose = token.kind in _PROSE or (token.kind is Kind.GROUP and _is_remark(tokens, i, run))
        if token.text == "Σ" and at(tokens, i + 1).kind is Kind.RELATION:  # it stands for the word "total"
            token.kind, prose = Kind.WORD, True
        if token.text == "…" and run and run[-1].kind is Kind.INFIX:
            prose = False
        if run and (prose or _starts_afresh(tokens, i, run)):
            yield run
            run = []
            if not prose:
                yield replace(token.like(Kind.STOP, ";"), exposed=token.spaces == 1)
        if prose:
            yield token
        elif token.kind is Kind.NUMBER and _is_list(tokens, i):
            first, *_, last = token.text.split(",")
            yield [*run, replace(token.like(Kind.NUMBER, first), exposed=True)]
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
    if is_prose(group) or any(x.kind is Kind.RELATION for x in inside) or all(x.kind in _PROSE for x in inside):
        return before.kind is not Kind.RELATION or after.kind in _PROSE
    if after.kind not in _PROSE:
        return False
    start = max((k for k, token in enumerate(run) if token.kind is Kind.RELATION), default=-1)
    value = run[start + 1 :]
    forms = written(value[:6]), written(inside[:6])
    decimal = (any(re.search(r"[.,%]", form) for form in forms) or forms[0] == forms[1]) and not forms[0].isdigit()
    return (
        bool(value) and _is_numeral(value) and _is_numeral(inside) and decimal and bool(group.spaces or "%" in forms[1])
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
    if (
        (token.spaces > 1 or _is_cramped(run, token))
        and _has_reached_a_number(run)
        and _has_own_equation(tokens[i : i + _WORDS])
    ):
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
    if sign.text == "~" and run[starts[-1]].text == "~":
        return True
    value = [x for x in tokens[i + 3 : i + 7] if x.line == token.line]
    stated = token.text == run[0].text and len(starts) == 1 and at(value, 0).kind is Kind.NUMBER
    alike = token.kind is run[0].kind and (token.kind is not Kind.FUNCTION or token.spaces > 1 or stated)
    return alike and _is_numeral(run[starts[-1] + 1 :])


def _is_cramped(run: list[Token], token: Token) -> bool:
    """Whether a letter follows "b=9 ". One who puts no space round = puts none inside a product."""
    start = max((k for k, x in enumerate(run) if x.text == "="), default=0)
    letter = token.kind is Kind.NAME and token.text not in "xytθπ" and token.text != "pi"
    return letter and not any(x.spaces for x in run[start:])


def _has_reached_a_number(run: list[Token]) -> bool:
    signs = [k for k in range(max(0, len(run) - 5), len(run)) if run[k].text == "="]
    return bool(signs) and _is_numeral(run[signs[-1] + 1 :])


def _has_own_equation(tokens: list[Token]) -> bool:
    formula = takewhile(lambda token: token.kind not in _PROSE, tokens)
    return tokens[0].kind in (Kind.NAME, Kind.FUNCTION) and any(token.text == "=" for token in formula)


def _members(run: list[Token]) -> tuple[list[tuple[str, list[Token]]], list[str]]:
    """A formula's members. A lone name, or a condition such as X > Y, is only some more words."""
    members: list[tuple[str, list[Token]]] = [("", [])]
    for token in run:
        if token.kind is Kind.RELATION:
            members.append((token.text, []))
        else:
            members[-1][1].append(token)
    members = [(sign, tokens) for sign, tokens in members if tokens]
    for (_, before), (_, after) in pairwise(members):
        if written(before[-2:]).replace(" ", "") == "*100" and after[-1].text == "%":  # 0.757 × 100 = 75.7%
            before.append(after[-1])
    count = next((i for i, (sign, _) in enumerate(members) if sign not in ("", *INEQUALITIES)), len(members))
    named = [
        len(tokens) == 1 and tokens[0].kind is Kind.NAME and tokens[0].text != "P" for _, tokens in members[:count]
    ]
    bounded = (
        named == [False, True, False] and count == len(members) and not any(written(x) in "01" for _, x in members)
    )
    if any(named) and not bounded and (count > 1 or (len(members) == 1 and not members[0][0])):
        said = [word for sign, tokens in members[:count] for word in (sign, written(tokens)) if word]
        return members[count:], said
    return members, []
