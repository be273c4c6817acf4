"""A page's statements in order, whether they stand in a console, a table or a sentence."""

from __future__ import annotations

import re
from collections.abc import Sequence

from exactbeta.checker.markup.lines import Line
from exactbeta.checker.programs.consoles import Console
from exactbeta.checker.statements import (
    compound_tokens,
    sentences,
    shorthand,
    signs_in_words,
    subscripts_and_limits,
    tables,
)
from exactbeta.checker.statements.names_or_words import Roles
from exactbeta.checker.statements.statement import Statement, check_count
from exactbeta.checker.statements.to_notation import Speller
from exactbeta.checker.statements.tokens import Token, tokens_of

_PI_AS_RATE = re.compile(r"1 ?[-−] ?(?:π|pi) ?\)")
_PI_AS_NUMBER = re.compile(r"√ ?[({]?(?:π|pi)|sqrt\(pi|(?:π|pi) ?/ ?\d|θ|theta")


def statements_of(lines: Sequence[Line]) -> list[Statement]:
    console = Console(lines)
    prose: list[Line] = []
    tabulated: list[tuple[list[Line], str]] = []
    i = 0
    while i < len(lines):
        if taken := console.take(i):
            check_count(len(console.statements))
            i += taken
            prose.append(Line(i, ";"))
            continue
        rows, cut = tables.table_at(lines, i)
        if rows:
            tabulated.append((rows, cut))
            i = rows[-1].number
            prose.append(Line(i, ";"))
        else:
            prose.append(tables.as_loose_row(lines[i]))
            i += 1

    tokens = _tokens(prose)
    if _PI_AS_RATE.search(text := " ".join(line.text for line in prose)) and not _PI_AS_NUMBER.search(text):
        shorthand.rename_pi(tokens)
    decimal_commas = any(re.search(r"(?<![\d,(.])0,\d", line.text) for line in lines)
    speller = Speller(Roles.of(tokens, frozenset(console.program.names)), decimal_commas)
    found = [*console.statements, *_read(tokens, speller)]
    check_count(len(found) + sum(len(rows) * len(tables.cells(rows[0], cut)) for rows, cut in tabulated))
    for rows, cut in tabulated:
        found += tables.statements(rows, cut, lambda cell: _read(_tokens([cell]), speller))
    return sorted(found, key=lambda statement: statement.line)


def _tokens(lines: Sequence[Line]) -> list[Token]:
    return compound_tokens.gathered(subscripts_and_limits.attached(tokens_of(lines)))


def _read(tokens: list[Token], speller: Speller) -> list[Statement]:
    return list(sentences.statements(signs_in_words.signs(speller.roles.assign(tokens)), speller))
