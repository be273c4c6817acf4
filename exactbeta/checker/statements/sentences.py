"""Tokens into statements: which words link two formulas, and which only stand around them."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise

from exactbeta.checker import vocabulary
from exactbeta.checker.statements.formula_ends import is_numeral, pieces_of
from exactbeta.checker.statements.statement import INEQUALITIES, IS, LEADS, RESTATES, Statement, check_count
from exactbeta.checker.statements.to_notation import Speller
from exactbeta.checker.statements.tokens import ARROW, Kind, Token, written

_WORDS = 80  # that are kept of a sentence: more than anyone writes in one


@dataclass
class _Draft:
    """A statement whose members are still tokens."""

    members: list[tuple[str, list[Token]]]
    lead: list[str]
    sentence: list[str]
    aside: bool
    trail: list[str] = field(default_factory=list)


def statements(tokens: list[Token], speller: Speller) -> Iterator[Statement]:
    drafts = _drafts(tokens, aside=False)
    check_count(sum(max(1, len(draft.members) - 1) for draft in drafts))
    for draft in drafts:
        components = list(_components(draft, speller.decimal_commas))
        listed = len(components) > 1 or [sign in INEQUALITIES for sign, _ in draft.members] == [False, True, True]
        for lead, chain in components:
            members = tuple(speller.member(sign, run) for sign, run in chain)
            words = tuple(lead[-_WORDS:]), tuple(draft.trail[:_WORDS]), tuple(draft.sentence[:_WORDS])
            yield Statement(members, *words, aside=draft.aside, listed=listed)


def _components(draft: _Draft, decimal_commas: bool) -> Iterator[tuple[list[str], list[tuple[str, list[Token]]]]]:
    """(a, b) = (3, 2) is two statements, and so is an interval. What is not a list is only its label."""
    lists = [(sign, items) for sign, run in draft.members if len(items := _items(run, decimal_commas)) > 1]
    if not lists or len({len(items) for _, items in lists}) > 1:
        yield draft.lead, draft.members
        return
    label = [written(run) for _, run in draft.members if len(_items(run, decimal_commas)) < 2]
    for k in range(len(lists[0][1])):
        yield [*draft.lead, *label, ","], [(sign if i else "", items[k]) for i, (sign, items) in enumerate(lists)]


def _items(run: list[Token], decimal_commas: bool) -> list[list[Token]]:
    items: list[list[Token]] = [[]]
    for token in run[0].inside if len(run) == 1 and not run[0].limits else ():
        if token.kind is Kind.STOP and token.text in ",;":
            items.append([])
        elif token.kind is Kind.NUMBER and re.fullmatch(
            r"\d,\d\.\d+" if decimal_commas else r"\d+(,\d{1,2})+(\.\d+)?", token.text
        ):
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
    for piece in pieces_of(tokens):
        if isinstance(piece, Token) and piece.kind is Kind.GROUP:
            drafts += _remark(piece, current if not words else None, (*words[-3:], "("))
            sentence += [token.text for token in piece.inside if token.kind is Kind.WORD]
            continue
        members, said = (
            _members(piece) if isinstance(piece, list) else ([], [piece.text] if piece.kind is not Kind.GAP else [])
        )
        trailing = trailing and (isinstance(piece, list) or piece.kind in (Kind.WORD, Kind.GAP))
        if current and trailing:
            current.trail += said
        words += said
        sentence += said if said != ["\n"] else []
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
            drafts.append(current := _Draft(members, words, sentence, aside))
        words, trailing = [], True
    return drafts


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
    if isinstance(piece, list) and any(token.kind is Kind.RELATION for token in piece) and not is_numeral(piece[:1]):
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
    if current and len(inner) == 1 and len(inner[0].members) == 1 and is_numeral(inner[0].members[0][1]):
        said = {word.lower().rstrip(".") for word in inner[0].lead[len(lead) :]}
        value = inner[0].members[0][1]
        counts = len(value) == 1 and value[0].text.isdigit()
        if said <= vocabulary.LINKS.keys() and not counts and is_numeral(current.members[-1][1]):
            current.members.append((RESTATES if not inner[0].trail or "to" in inner[0].trail else LEADS, value))
            return []
    return inner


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
        named == [False, True, False] and count == len(members) and [written(x) for _, x in members[::2]] != ["0", "1"]
    )
    if any(named) and not bounded and (count > 1 or (len(members) == 1 and not members[0][0])):
        said = [word for sign, tokens in members[:count] for word in (sign, written(tokens)) if word]
        return members[count:], said
    return members, []
