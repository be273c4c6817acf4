"""Splitting text into separate statements."""

from __future__ import annotations

import re


def split(text: str, separators: str = r"[;\n]|,(?!\d)|(?<!\d),") -> list[str]:
    """The parts between separators that stand outside every bracket."""
    parts, depth, start = [], 0, 0
    for match in re.finditer(rf"(?P<open>[(\[{{])|(?P<close>[)\]}}])|\\[,;]|(?P<cut>{separators})", text):
        depth = max(0, depth + bool(match["open"]) - bool(match["close"]))
        if match["cut"] is not None and not depth:
            parts.append(text[start : match.start()])
            start = match.end()
    return [part for part in (*parts, text[start:]) if part.strip()]
