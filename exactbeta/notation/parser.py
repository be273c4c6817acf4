"""Typed mathematics into the notation tree. Text is only ever matched against the grammar, never run."""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import cache, partial
from itertools import product

from exactbeta import limits
from exactbeta.errors import InputError, LimitError, quoted
from exactbeta.notation import grammar, latex_commands
from exactbeta.notation.builder import Builder
from exactbeta.notation.tokens import COMMA, scan
from exactbeta.notation.tree import Expr

_BLANK = " ".join([latex_commands.SIZES, latex_commands.STYLES, latex_commands.THIN_SPACES, latex_commands.WIDE_SPACES])
_BETWEEN_TERMS = {name: sign for name, sign in latex_commands.SIGNS.items() if sign in "·×∗÷≈≃≤≥<>~∩"}
_PLAIN = dict.fromkeys([*_BLANK.split(), " "], "") | _BETWEEN_TERMS
"""The LaTeX commands that the grammar never sees, and what it sees instead."""


@dataclass(frozen=True)
class Reading:
    """One way to read a text, and what was assumed where there was another."""

    tree: Expr
    assumed: tuple[str, ...] = ()


def check_length(text: str) -> None:
    if len(text) > limits.TEXT_BYTES or len(text.encode(errors="replace")) > limits.TEXT_BYTES:
        raise LimitError(f"the text is longer than {limits.TEXT_BYTES // 1000} kB; check it in parts")


def readings(text: str) -> list[Reading]:
    """Every reading of the text, the likeliest first. Nearly always there is one."""
    check_length(text)
    text = text.replace("{,}", ",")
    marked = _marked(text)
    tokens = cache(partial(scan, marked))
    found: dict[Expr, Reading] = {}
    for thousands, tight in product((True, False) if COMMA in marked else (True,), (True, False)):
        builder = Builder(text, thousands, tight)
        built = grammar.Parser(tokens, builder).whole()
        found.setdefault(built, Reading(built, tuple(builder.assumed)))
        if not builder.assumed:
            break
    return list(found.values())


def parse(text: str, typed: str = "") -> Expr:
    """The one reading of the text. `typed` is what the user wrote, if the caller has changed that."""
    first, *others = readings(text)
    if others:
        raise InputError(
            f"{quoted(typed or text)} has two readings ({first.assumed[0]}, or {others[-1].assumed[0]}); "
            "use brackets, a decimal point, and no thousands separator"
        )
    return first.tree


def _marked(text: str) -> str:
    """The text, in the same positions, with these settled: LaTeX's signs, commas in numbers, and x as a times sign."""
    text = re.sub(r"\\([A-Za-z]+|.)", lambda found: _PLAIN.get(found[1], found[0]).ljust(len(found[0])), text)
    text = text.replace(r"\{", " (").replace(r"\}", ") ").replace(COMMA, "?")
    text = re.sub(r"(?![0-9])\d", lambda digit: str(int(digit[0])), text)  # digits of other scripts
    crosses = r"(?<=[\d)!] )x(?= [\d(.]| [BC]\()"
    if len(re.findall(crosses, text)) == text.count("x"):  # x is a times sign unless it is also a variable
        text = re.sub(crosses, "×", text)
    chars = list(text)
    stack: list[tuple[bool, list[int]]] = [(False, [])]  # whether commas separate here, and those seen
    for match in re.finditer(r"[(\[)\];]|(?<=\d),(?=\d)", text):
        mark, position = match[0], match.start()
        if mark in "([":
            name = re.search(r"(?:[^\W\d]}?|⟫) *$", text[max(0, position - 8) : position])
            stack.append((bool(name), []))
        elif mark in ")]":
            stack = stack[:-1] or stack
        elif mark == ";":
            for comma in stack[-1][1]:
                chars[comma] = COMMA
            stack[-1] = (False, [])
        elif stack[-1][0]:
            stack[-1][1].append(position)
        else:
            chars[position] = COMMA
        if len(stack) > limits.NESTING + 1:
            raise grammar.too_deep()
    return "".join(chars)
