"""Whether a relation holds: under any usual meaning of its letters, and at sample values of its variables."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from fractions import Fraction

from exactbeta.checker.meanings import tolerance
from exactbeta.checker.meanings.scope import INDICES, VARIABLES, Meanings
from exactbeta.core.numbers import rounding
from exactbeta.core.numbers.real import Real
from exactbeta.errors import InputError, LimitError
from exactbeta.notation.evaluate import Undefined, Unknown, shown
from exactbeta.notation.kernels import ONE, ZERO, Value
from exactbeta.notation.tree import Add, Call, Expr, Pow, Sym, walk

SAMPLES = Fraction(3, 7), Fraction(10, 13)
_APART = Fraction(1, 11)  # between the sample values of two variables
_SHAPES = set(map(Sym, "abαβ"))
_STANDARD = set(map(Sym, "abcdnαβK"))  # letters so usual that a formula in them can be called wrong

Point = dict[Sym, Value]
Approximation = tuple[float, float]
"""A value, and how far rounding may have moved it."""


@contextmanager
def at(scope: Meanings, values: Point) -> Iterator[None]:
    outer, scope.bound = scope.bound, scope.bound | values
    try:
        yield
    finally:
        scope.bound = outer


def sample(scope: Meanings, nodes: Sequence[Expr], which: int = 0, apart: bool = False) -> Point:
    """Values for the symbols that have none. Unless `apart`, x and y are two names for one variable."""
    unknown = set().union(*map(scope.unknowns, nodes)) | _parameters(nodes[0])
    start = scope.conventions[0].get(Sym("c"), 1) if unknown else 1
    values: Point = {}
    for i, name in enumerate(sorted(unknown, key=lambda x: (x.name != "x", x.name, x.sub))):
        if _is_variable(name, unknown, nodes):
            values[name] = Real.of(SAMPLES[which] - (_APART * (i % 4) if apart else 0))
        else:
            values[name] = Real.of(start if name in INDICES else 2 + i + 3 * which)
    return values


def _is_variable(name: Sym, unknown: set[Sym], nodes: Sequence[Expr]) -> bool:
    """The usual letters are; and so is any that a polynomial is written in."""
    if Sym(name.name) in VARIABLES:
        return True
    powers = (part for node in nodes for part in walk(node) if isinstance(part, Pow))
    return unknown == {name} and name not in INDICES and name.name.islower() and any(x.base == name for x in powers)


def _parameters(head: Expr) -> set[Sym]:
    """The letters that are a function's variables.

    In f(y) = …, y is a variable, even if y has also been used for a count.
    """
    called = head.args if isinstance(head, Call) and head.name in ("f", "F") else ()
    return {x for x in called if isinstance(x, Sym) and x in VARIABLES}


def holds(scope: Meanings, left: Expr, sign: str, right: Expr) -> bool:
    """False only if every reading fails; `Unknown` if a symbol is left that may mean anything."""
    sides = left, right
    try:
        if _everywhere(scope, left, sign, right):
            return True
        trouble = None
    except (Unknown, Undefined) as error:
        trouble = error
    letters = (scope.symbols(left) | scope.symbols(right)) - {scope.setting.label}
    first, second = map(scope.unknowns, sides)
    curves = all(unknown & set(VARIABLES) for unknown in (first, second))  # then x and y are not counts
    for values in _readings(scope, letters - set(VARIABLES) if curves else letters):
        with at(scope, values):
            if _quietly(scope, left, sign, right):
                return True
    strangers = {x for x in first ^ second if x != Sym("x") and not (first and second and Sym(x.name) in VARIABLES)}
    if not isinstance(left, Call):
        strangers |= {x for x in first | second if x not in INDICES and not _is_variable(x, first | second, sides)}
    standard = _STANDARD if scope.setting.is_ranking or Sym("n") not in letters else set()
    guessed = {
        x
        for x in letters - scope.definitions.keys() - standard
        if (x in scope.conventions[0] or x.name in "hBμσ") and not x.sub
    }
    if strangers | guessed:
        raise Unknown(f"{shown(min(strangers | guessed, key=str))} has not been given a value")
    if trouble:
        raise trouble
    return False


def fits(scope: Meanings, left: Expr, sign: str, right: Expr) -> bool:
    try:
        return holds(scope, left, sign, right)
    except LimitError:
        raise
    except InputError:
        return False


def _quietly(scope: Meanings, left: Expr, sign: str, right: Expr) -> bool:
    try:
        return _everywhere(scope, left, sign, right)
    except (Unknown, Undefined):
        return False


def _readings(scope: Meanings, letters: set[Sym]) -> Iterator[Point]:
    """Each custom for the letters that the writer has not defined; then, as in a general formula, for them all."""
    seen: list[Point] = [{}]
    for names in (letters - scope.definitions.keys(), letters):
        for convention in scope.conventions if names else ():
            shapes = convention.get(Sym("a")), convention.get(Sym("b"))
            if names <= _SHAPES and shapes not in (*scope.setting.shapes, *scope.priors):
                continue  # a prior that nobody has mentioned is meant only beside its data
            values: Point = {x: Real.of(convention[x]) for x in names if x in convention and x not in scope.bound}
            if values not in seen:
                seen.append(values)
                yield values
    if Sym("p") in letters and Sym("p") not in scope.definitions:
        yield {Sym("p"): scope.setting.answer}


def _everywhere(scope: Meanings, left: Expr, sign: str, right: Expr) -> bool:
    first = sample(scope, (left, right))
    if not first:
        return sign == "∝" or tolerance.holds(left, sign, right, scope)
    apart = bool(scope.unknowns(left) & scope.unknowns(right))
    points = [sample(scope, (left, right), which, apart) for which in (0, 1)]
    if sign == "∝":
        (u, v), (w, z) = ([_value(scope, side, point) for side in (left, right)] for point in points)
        return tolerance.equal(u * z, v * w)
    shifted = isinstance(left, Call) and left.name == "P" and any(isinstance(part, Add) for part in walk(left))
    if shifted or (isinstance(left, Call) and left.name == "F"):  # beyond its ends, F(x − 0.6) follows no formula
        points = [point for point in points if _value(scope, left, point) not in (ZERO, ONE)]
        if not points:
            raise Unknown(f"{shown(left)} could not be tried at a point between its ends")
    for point in points:
        with at(scope, point):
            if not tolerance.holds(left, sign, right, scope):
                return False
    return True


def _value(scope: Meanings, node: Expr, point: Point) -> Real:
    if not point:
        return scope.real(node)
    with at(scope, point):
        return scope.real(node)


def outline(scope: Meanings, node: Expr) -> tuple[float, ...]:
    """A number as one float, and a function as its floats at the samples; nothing if it is neither."""
    unknown = scope.unknowns(node)
    if not all(_is_variable(name, unknown, [node]) for name in unknown):
        return ()
    try:
        is_number = scope.is_arithmetic(node)
        points = [{}] if is_number else [sample(scope, [node], which) for which in range(1 + bool(unknown))]
        return tuple(rounding.to_float(_value(scope, node, point)) for point in points)
    except LimitError:
        raise
    except (InputError, OverflowError):
        return ()


def approximately(scope: Meanings, node: Expr) -> list[Approximation]:
    """One item if it is a number, and otherwise none."""
    values = outline(scope, node)
    return [(values[0], rounding.to_float(tolerance.slack(node, scope)))] if len(values) == 1 else []
