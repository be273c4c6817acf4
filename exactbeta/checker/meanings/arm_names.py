"""Which rate the writer means by each name. What the writer says wins; what is left open is tried both ways."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress

from exactbeta.checker.meanings.setting import Setting
from exactbeta.checker.statements.statement import INEQUALITIES, Statement
from exactbeta.core.numbers.conversions import Shapes
from exactbeta.notation.evaluate import Scope, Undefined, Unknown
from exactbeta.notation.tree import Add, Call, Chain, Expr, Sym, walk

Tags = dict[str, int]
"""The arm for each tag: the A of θ_A, q_A and P(A > B)."""

_FAMILIES = ("XYZ", "xyz", "ABCDEFGH", "123456789")


def tag_of(name: Sym) -> str:
    return name.sub or name.name


def is_distribution(node: Expr) -> bool:
    return isinstance(node, Call) and node.name in ("Beta", "B") and len(node.args) == 2


def shapes_in(node: Expr, scope: Scope) -> Shapes | None:
    """The shapes of Beta(3, 2) or Beta(α = 3, β = 2), where they have values."""
    if not isinstance(node, Call) or not is_distribution(node):
        return None
    named = [x.members[0] if isinstance(x, Chain) else None for x in node.args]
    first, second = (x.members[-1] if isinstance(x, Chain) else x for x in node.args)
    with suppress(Unknown, Undefined):
        a, b = scope.number(first), scope.number(second)
        return (b, a) if named[0] in (Sym("b"), Sym("β")) else (a, b)
    return None


def derivation(statement: Statement) -> tuple[Sym, Expr] | None:
    """The name and the meaning in "U = 1 − X ~ Beta(2, 3)"."""
    match [(member.sign, member.tree) for member in statement.members if member.readings]:
        case [(_, Sym() as name), ("=", Add() | Call("max" | "min") as meaning), ("~" | "is" | "restates", _)]:
            return name, meaning
    return None


def namings(setting: Setting, statements: Sequence[Statement]) -> list[Tags]:
    """The likeliest naming; and, where the writer has not said which of two arms is which, the other."""
    fixed = _of_question(setting)
    derived = {tag_of(found[0]) for statement in statements if (found := derivation(statement))}
    pairs = [pair for pair in _compared(statements) if not derived & set(pair)] if setting.arms == 2 else []
    used = {tag for pair in pairs for tag in pair} | _subscripts(statements)
    hints = _stated(setting, statements, used)
    said = {tag: arm for tag, arm in hints if tag not in fixed and tag not in derived}
    settled = fixed | said
    usual = {tag: arm for family in _FAMILIES for arm, tag in enumerate(family[: setting.arms])}
    usual |= {tag: arm for arm, tag in enumerate(setting.names.tags)}
    if setting.arms != 2:
        return [usual | settled]
    for one, other in [*(family[:2] for family in _FAMILIES), *pairs, ("X", "x"), ("Y", "y")]:
        for known, unknown in ((one, other), (other, one)):
            if known in settled:
                settled.setdefault(unknown, settled[known] if known.lower() == unknown.lower() else 1 - settled[known])
    tags = usual | settled
    for larger, smaller in pairs:
        tags.setdefault(larger, 1 - tags[smaller] if smaller in tags else setting.order[0])
        tags.setdefault(smaller, 1 - tags[larger])
    free = used & tags.keys() - settled.keys() - {*"XYxy", *setting.names.tags}
    return [tags, tags | {tag: 1 - tags[tag] for tag in tags.keys() - settled.keys() - set("XYxy")}][: 1 + bool(free)]


def _of_question(setting: Setting) -> Tags:
    named = {arm for arm in range(setting.arms) if setting.is_named(arm)}
    tags = {str(setting.question.rates[arm].name): arm for arm in named}
    return tags | {setting.names.tags[arm]: arm for arm in named}


def _trees(statements: Sequence[Statement]) -> Iterator[Expr]:
    return (part for s in statements for member in s.members if member.readings for part in walk(member.tree))


def _compared(statements: Sequence[Statement]) -> Iterator[tuple[str, str]]:
    """The larger and the smaller in each event such as P(new > old)."""
    for node in _trees(statements):
        if isinstance(node, Chain) and len(node.signs) == 1 and node.signs[0] in INEQUALITIES:
            tags = [tag_of(x) for x in walk(node) if isinstance(x, Sym)]
            if len(tags) == 2 and not set(tags) & set("xyt") and tags[0] != tags[1]:
                yield (tags[0], tags[1]) if node.signs[0] in ">≥" else (tags[1], tags[0])


def _subscripts(statements: Sequence[Statement]) -> set[str]:
    tags = set()
    for node in _trees(statements):
        if isinstance(node, Sym | Call) and node.sub and node.name in "θpfFqmrLπμ":
            tags.add(node.sub)
        elif isinstance(node, Call) and node.name in ("E", "P", "Var"):
            tags |= {tag_of(x) for x in walk(node) if isinstance(x, Sym)} - set("xyt")
    return tags


def _stated(setting: Setting, statements: Sequence[Statement], used: set[str]) -> Iterator[tuple[str, int]]:
    """Each tag that stands beside the distribution of exactly one arm, as in "Control: X ~ Beta(2, 2)"."""
    scope, line = Scope(), 0
    words: list[str] = []
    for statement in statements:
        words = [*(words if statement.line == line else []), *statement.lead]
        line, first = statement.line, statement.members[0]
        last = statement.members[-1]
        shapes = shapes_in(last.tree, scope) if last.readings else None
        named = first.tree if first.readings and isinstance(first.tree, Sym) else None
        if not shapes or (getattr(last.tree, "name", "") == "B" and last.sign != "~"):
            words += [tag_of(named)] if named else []
            continue
        if setting.shapes.count(shapes) == 1:
            arm = setting.shapes.index(shapes)
            tags = {tag for tag in used for word in (statement.lead if named else words) if _spells(word, tag)}
            yield from ((tag, arm) for tag in tags if len(tags) == 1 and not (named and tag in "XY"))
            yield from [(tag_of(named), arm)] if named else []
        words = []


def _spells(word: str, tag: str) -> bool:
    return word.rpartition("_")[2] == tag or (len(tag) > 1 and word.lower() == tag.lower())
