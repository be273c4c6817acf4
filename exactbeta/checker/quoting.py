"""Repeating the writer's mathematics in a message."""

from __future__ import annotations

import re

from exactbeta.document.blocks import Phrase
from exactbeta.notation import numerals, printers
from exactbeta.notation.tree import Call, Expr, Sym, walk

_PRINTABLE = re.compile(f"[A-Za-z0-9]*|[{''.join(numerals.GREEK.values())}πΓ√!]")


def brief(node: Expr) -> Phrase:
    """The writer's formula, if it is short enough to repeat. With an unusual name in it, it is repeated as text."""
    text = printers.as_text(node)
    if len(text) > 70:
        return (f"{text[:30].rstrip()} …",)
    named = [name for part in walk(node) if isinstance(part, Sym | Call) for name in (part.name, part.sub)]
    return (node,) if all(map(_PRINTABLE.fullmatch, named)) and "|" not in text else (text,)
