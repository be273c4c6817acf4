"""Tables: rows parted by bars, tabs or wide spaces. A heading such as C(4,j) says what each cell under it equals."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from exactbeta.checker.markup.lines import Line
from exactbeta.checker.statements.statement import IS, Member, Statement
from exactbeta.notation.parser import Reading
from exactbeta.notation.tree import Call, Expr, Sym, free_symbols, substituted

Reader = Callable[[Line], list[Statement]]

_CUTS = (r"\|", r"\t", r" {2,}", r" ; |;(?! )", r",(?! )")


def cells(line: Line, cut: str) -> list[str]:
    """The parts between cuts that stand outside every bracket, so that P(θ | y) stays whole."""
    text = line.text.strip("| \v") if cut == r"\|" else line.text.strip(" \v")
    parts, depth, start = [], 0, 0
    for match in re.finditer(rf"[(\[{{]|[)\]}}]|(?P<cut>{cut})", text):
        if match["cut"] is None:
            depth = max(0, depth + (1 if match[0] in "([{" else -1))
        elif not depth and not text.startswith(("_", "^"), match.end()):
            parts.append(text[start : match.start()].strip(" \v"))
            start = match.end()
    return [*parts, text[start:].strip(" \v")]


def table_at(lines: Sequence[Line], start: int) -> tuple[list[Line], str]:
    """The rows of the table whose heading is this line, and what parts its cells; or no rows."""
    for cut in _CUTS:
        heading = cells(lines[start], cut) if re.search(cut, lines[start].text) else []
        if len(heading) < 2 + cut.endswith(")") or (
            cut != r"\|" and any(_is_value(cell) or re.search(r"= ?\d|[;:]$", cell) for cell in heading)
        ):
            continue
        rows = [lines[start]]
        for i in range(start + 1, len(lines)):
            if len(rows) == 2 and not _has_values(rows[1], cut):
                break
            if re.search(r"=[A-Z]{3,}[.(]", lines[i].text):  # a spreadsheet's formula
                break
            if len(cells(lines[i], cut)) == len(heading):
                rows.append(lines[i])
            elif lines[i].text.strip("\v") or not lines[i].typed.strip():
                break
        if len(rows) > 1 and _has_values(rows[1], cut):
            return rows, cut
    return [], ""


def as_loose_row(line: Line) -> Line:
    """Numbers that stand well apart are a row, even without a heading; a ≈ before one does not link it to the last."""
    values = [cell.removeprefix("≈") for cell in re.split(r" {2,}", line.text)]
    is_row = len(values) > 2 and all(map(_is_value, values[:2]))
    return replace(line, text=re.sub(r" {2,}≈", "   ", line.text)) if is_row else line


def _has_values(row: Line, cut: str) -> bool:
    """Whether the cells hold values. Without bars, only such cells make a table."""
    return cut == r"\|" or any(_is_value(cell) or cell.startswith("Beta") for cell in cells(row, cut))


def _is_value(cell: str) -> bool:
    return bool(re.fullmatch(r"[\d.,/% ]+|\\frac\{\d+\}\{\d+\}", cell))


def statements(rows: Sequence[Line], cut: str, read: Reader) -> Iterator[Statement]:
    titles = cells(rows[0], cut)
    headings = [read(Line(rows[0].number, title)) for title in titles]
    index = Sym(titles[0].strip()) if re.fullmatch("[a-z]", titles[0]) else None
    for row in rows[1:]:
        texts = cells(row, cut)
        found = [read(Line(row.number, text)) for text in texts]
        value = found[0][0].members[0] if index and len(found[0]) == 1 and _is_value(texts[0]) else None
        for column, cell in enumerate(found):
            words = (*(texts[0].split()[:4] if column else []), *titles[column].split(), ":")
            formulas = _formulas(headings[column], index, value.tree) if index and value and value.readings else []
            for statement in cell:
                members = statement.members
                if len(cell) == 1 and formulas and not members[0].sign:
                    heading = Member("", tuple(map(Reading, formulas)), row.number)
                    yield Statement((heading, replace(members[0], sign=IS), *members[1:]))
                else:
                    yield replace(statement, lead=(*words, *statement.lead), sentence=(*words, *statement.sentence))


def _formulas(heading: list[Statement], index: Sym, value: Expr) -> list[Expr]:
    """What a heading gives in one row, if it is a formula in the first column."""
    last = heading[0].members[-1] if len(heading) == 1 else None
    if last is None or not last.readings or index not in free_symbols(last.tree) or heading[0].trail:
        return []
    if heading[0].lead[-1:] not in ((), (":",), ("(",)) and not last.sign and not isinstance(last.tree, Call):
        return []
    return [substituted(reading.tree, index, value) for reading in last.readings]
