"""The spaces and brackets that a teacher's mathematics needs beyond those that were typed."""

from __future__ import annotations

from collections.abc import Sequence

from exactbeta.notation.boxes import EMPTY, SLASH, SPACE, Box, Item, Token, bracketed, operator, row

_BAR = Token("sign", "|")
_BREAKS = ("operator", "comma", "space")


def spaced(items: Sequence[Item]) -> Item:
    """Bars in pairs enclose, and a bar alone means "given". An operator with nothing before it is a sign."""
    if list(items) == [operator("·")]:  # as in θ^{*}
        return Token("sign", "∗")
    given = items.count(_BAR) % 2
    parts: list[Item] = []
    for item in items:
        item = operator("|") if given and item == _BAR else item
        if parts and item.kind == "operator" and parts[-1] == SPACE:
            parts.pop()
        if item == SPACE and parts and parts[-1].kind in _BREAKS:
            continue
        if isinstance(item, Token) and item.kind == "operator" and (not parts or parts[-1].kind in _BREAKS):
            item = Token("sign", item.text)
        elif parts and _needs_gap(parts[-1], item):
            parts.append(SPACE)
        parts.append(item)
    return row(*parts) if parts else EMPTY


def _needs_gap(before: Item, after: Item) -> bool:
    if {before.kind, after.kind} & {*_BREAKS, "sign"}:
        return False
    if isinstance(before, Box) and before.kind == "scripts":
        return after.kind != "brackets" or before.parts[2] != EMPTY
    if after.kind == "brackets":
        return False
    return before.kind in ("word", "big", "brackets", "root") or after.kind in ("word", "big", "number")


def flat(item: Item) -> Item:
    """The formula for plain text, where nothing is stacked, so that brackets must show how far each thing reaches."""
    if isinstance(item, Token):
        return item
    parts = [flat(part) for part in item.parts]
    match item.kind:
        case "fraction":
            return row(_enclosed(parts[0]), SLASH, _enclosed(parts[1]))
        case "binomial":
            return row(Token("letter", "C"), bracketed(row(parts[0], Token("comma", ", "), parts[1])))
        case "root":
            return row(Token("sign", "√"), _enclosed(parts[0]))
        case "accent":
            parts[0] = _enclosed(parts[0])
        case "scripts":
            parts[:2] = _enclosed(parts[0]), _enclosed(parts[1]) if parts[2] == EMPTY else parts[1]
        case "row":
            for i, part in enumerate(item.parts):
                beside = [x for x in item.parts[max(i - 1, 0) : i + 2] if x is not part]
                if part.kind == "fraction" and any(x.kind not in ("operator", "comma") for x in beside):
                    parts[i] = bracketed(parts[i])
    return Box(item.kind, tuple(parts))


def _enclosed(item: Item) -> Item:
    return bracketed(item) if item.kind == "row" else item
