"""Where in a wrong line the slip is, and whether a line only carries an earlier slip forward."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence

from exactbeta.checker.meanings import tolerance
from exactbeta.checker.meanings.scope import Meanings
from exactbeta.checker.quoting import brief
from exactbeta.core.numbers.conversions import whole
from exactbeta.core.numbers.real import Real
from exactbeta.document.blocks import Phrase, phrase
from exactbeta.errors import InputError, LimitError
from exactbeta.model.results.result import result
from exactbeta.notation.tree import (
    ONE,
    Add,
    Call,
    Expr,
    Frac,
    Mul,
    Num,
    Sym,
    children,
    rewrite,
    walk,
)

_TERMS = 60


def _terms(node: Expr, scope: Meanings, is_answer: bool) -> Sequence[Expr]:
    """The terms that a member stands for: its own, or the answer's finite sum."""
    if isinstance(node, Add):
        return node.terms
    if is_answer and scope.setting.is_ranking:
        a, b, c, d = (scope.conventions[0][Sym(letter)] for letter in "abcd")
        if not whole(c, d) or d > _TERMS:
            return [node]
        from exactbeta.explainer.shared_steps import beta_binomial  # a bare answer need not load the explainer

        return [beta_binomial.term(a, b, int(c + d - 1), j) for j in range(int(c), int(c + d))]
    return [node]


def _factors(node: Expr) -> list[Expr]:
    numeral = isinstance(node, Frac) and isinstance(node.top, Num) and isinstance(node.bottom, Num)
    if isinstance(node, Mul | Frac) and not numeral:
        return [factor for part in children(node) for factor in _factors(part)]
    return [node]


def _differing(left: Sequence[Expr], right: Sequence[Expr], scope: Meanings) -> list[int]:
    return [i for i, (u, v) in enumerate(zip(left, right)) if not tolerance.holds(u, "=", v, scope)]


def locate(left: Expr, right: Expr, scope: Meanings, is_answer: bool) -> list[tuple[int | None, Expr, Expr]]:
    """For each slip: the term of `right` that holds it, a part of `left`, and what wrongly replaced that."""
    before, after = (
        _terms(left, scope, is_answer and isinstance(left, Sym | Call)),
        right.terms if isinstance(right, Add) else [right],
    )
    wrong = _differing(before, after, scope) if len(before) == len(after) else []
    if not wrong or len(wrong) > max(1, len(after) / 2) + (len(after) == 3):
        return [(None, left, right)]
    found: list[tuple[int | None, Expr, Expr]] = []
    for i in wrong:
        old, new = before[i], after[i]
        parts = [[x for x in _factors(term) if scope.real(x) != scope.real(ONE)] for term in (old, new)]
        if len(parts[0]) == len(parts[1]) > 1 and len(inner := _differing(parts[0], parts[1], scope)) == 1:
            old, new = parts[0][inner[0]], parts[1][inner[0]]
        elif len(after) == 1:
            old = left
        found.append((i if len(after) > 1 else None, old, new))
    return found


def complaint(term: int | None, old: Expr, new: Expr, scope: Meanings) -> Phrase:
    where = "" if term is None else f"in term {term + 1}, "
    if scope.symbols(old + new) & scope.bound.keys() - scope.setting.given.keys():
        return phrase("{}{} does not equal {}.", where, brief(old), brief(new))
    rounded = isinstance(new, Num) and tolerance.is_decimal(new)
    digits = min(tolerance.significant_digits(new) + 2, 30) if isinstance(new, Num) and rounded else 4
    true = result(scope.real(old))
    exact = None if rounded or tolerance.slack(old, scope) != Real.of(0) else true.written(digits=15)
    if old == exact or (isinstance(old, Num) and exact is None):
        other = result(scope.real(new)).written(digits=15)
        value = phrase(", which is {}", other) if other and other != new else ()
        return phrase("{}{} has become {}{}.", where, brief(old), brief(new), value)
    return phrase("{}{} is {}, not {}.", where, brief(old), (exact,) if exact else true.shown(digits, 0), brief(new))


class Slips:
    """Wrong values that have been written down, each with what it should have been and the line at fault."""

    def __init__(self, scope: Meanings) -> None:
        self._scope = scope
        self._known: list[tuple[Expr, Expr, int]] = []

    def __bool__(self) -> bool:
        return bool(self._known)

    def note(self, wrong: Expr, right: Expr, line: int) -> None:
        self._known = [*self._known[-19:], (wrong, right, line)]
        if isinstance(wrong, Frac) and wrong.top == ONE:  # 1/186 may come back as a division by 186
            self._known.insert(-1, (wrong.bottom, ONE / right, line))

    def repairs(self, node: Expr) -> Iterator[tuple[Expr, int]]:
        """The expression with earlier slips put right, and the line of the first: all at once, then singly."""
        hits = [(part, slip) for part in itertools.islice(walk(node), 300) if (slip := self._slip(part))]
        for chosen in [hits, *([hit] for hit in hits[:10] if len(hits) > 1)] if hits else []:
            fixes = {id(part): slip[0] for part, slip in chosen}
            yield rewrite(node, lambda part: fixes.get(id(part))), min(slip[1] for _, slip in chosen)  # noqa: B023

    def as_believed(self, node: Expr) -> Iterator[tuple[Expr, int]]:
        """The expression with the writer's wrong values in place of parts such as B(6, 3), and the first such line."""
        beliefs = {right: (wrong, line) for wrong, right, line in self._known if isinstance(right, Call)}
        if lines := [beliefs[part][1] for part in walk(node) if isinstance(part, Call) and part in beliefs]:
            yield rewrite(node, lambda part: beliefs[part][0] if part in beliefs else None), min(lines)

    def _slip(self, part: Expr) -> tuple[Expr, int] | None:
        for wrong, right, line in reversed(self._known):
            try:
                if part == wrong or (len(children(part)) != 1 and tolerance.holds(part, "=", wrong, self._scope)):
                    return right, line
            except LimitError:
                raise
            except InputError:
                continue
        return None
