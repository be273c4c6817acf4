"""Blocks: everything that displays itself becomes these, and each format is one renderer of them."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TypeAlias

from exactbeta.document.figures import Figure
from exactbeta.notation.printers import as_text, harmless
from exactbeta.notation.tree import Chain, Expr, Term, expr

Inline: TypeAlias = str | Expr
"""Text is always plain text, whatever it holds; renderers escape it."""

Phrase: TypeAlias = tuple[Inline, ...]


@dataclass(frozen=True)
class Paragraph:
    parts: Phrase
    lead: str = ""
    """A word or two in bold before the text."""


@dataclass(frozen=True)
class Equations:
    chains: tuple[Chain, ...]


@dataclass(frozen=True)
class Table:
    header: tuple[Phrase, ...]
    rows: tuple[tuple[Phrase, ...], ...]
    """The first cell names its row, and is repeated if a wide table has to be split."""
    decimals: frozenset[int] = frozenset()
    """The columns, counted from 0, that are set to the right and lined up on each cell's last decimal point."""


@dataclass(frozen=True)
class Section:
    heading: str
    blocks: tuple[Block, ...]


@dataclass(frozen=True)
class Space:
    """Room to write in."""

    lines: int


@dataclass(frozen=True)
class Blank:
    """A label and a rule to fill in."""

    label: str


@dataclass(frozen=True)
class Task:
    """A part of a problem: "(a)" hangs in the margin, and "[2 marks]" ends the line. The label may be empty."""

    label: str
    parts: Phrase
    marks: str


Block: TypeAlias = Paragraph | Equations | Table | Section | Space | Blank | Task | Figure


@dataclass(frozen=True)
class Document:
    title: Phrase
    blocks: tuple[Block, ...]
    footer: str = ""
    """Printed on every page, beside its number."""
    dense: bool = False
    """Whether paper is to be spared, with smaller type and margins."""


def phrase(template: str, *values: Term | str | Phrase) -> Phrase:
    """Our own wording, with each {} filled by text, mathematics or another phrase."""
    first, *rest = template.split("{}")
    parts: list[Inline] = [first]
    for value, words in zip(values, rest, strict=True):
        parts += value if isinstance(value, tuple) else [value if isinstance(value, str) else expr(value)]
        parts.append(words)
    return tuple(part for part in parts if part != "")


def say(template: str, *values: Term | str | Phrase, lead: str = "") -> Paragraph:
    return Paragraph(phrase(template, *values), lead)


def capitalised(text: str) -> str:
    """The text with a capital first letter. Unlike `str.capitalize`, it leaves the other letters as they are."""
    return text[0].upper() + text[1:]


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}" if count == 1 else f"{count:,} {noun}s"


def listed(items: Sequence[Term | str | Phrase], last: str = "and") -> Phrase:
    """The items as a list in prose: x, y and z."""
    template = "{}" if len(items) == 1 else ", ".join(["{}"] * (len(items) - 1)) + f" {last} {{}}"
    return phrase(template, *items)


def show(*chains: Chain) -> Equations:
    return Equations(chains)


def table(
    header: Sequence[Term | str | Phrase], rows: Sequence[Sequence[Term | str | Phrase]], decimals: Iterable[int] = ()
) -> Table:
    return Table(
        tuple(phrase("{}", cell) for cell in header),
        tuple(tuple(phrase("{}", cell) for cell in row) for row in rows),
        frozenset(decimals),
    )


def words(parts: Phrase) -> str:
    """A phrase as plain text."""
    return "".join(harmless(part) if isinstance(part, str) else as_text(part) for part in parts)
