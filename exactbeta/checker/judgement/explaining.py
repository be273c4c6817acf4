"""A value that accounts for the whole of an answer's error: put it right, and the answer comes right."""

from __future__ import annotations

import math
from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

from exactbeta.checker.judgement.accounting import PRECISE, Accounts, is_near
from exactbeta.checker.judgement.final_answer import is_numeral
from exactbeta.checker.judgement.names import FACTS
from exactbeta.checker.judgement.threads import Thread
from exactbeta.checker.meanings.landmarks import BY_HAND, Route, beta
from exactbeta.checker.meanings.setting import mentions
from exactbeta.core.rounding import to_float
from exactbeta.notation.tree import Mul

_FINE = 0.001  # a small term given to three places has few digits, but is on the page
_SHAPES_TRIED = 12  # numbers on the page; each costs an answer for every shape
_DROPPED = 1e-9  # what is left of a term that was dropped, in floats


class _Gap(NamedTuple):
    terms: tuple[float, ...]
    place: int
    written: float
    """What must have stood in that place, for the sum to give the wrong answer."""
    error: float


def wrong_term(accounts: Accounts, final: Thread) -> Thread | None:
    terms = [thread for thread in _candidates(accounts, final) if not (thread.is_count or _is_fact(thread, accounts))]
    gaps = [gap for route in accounts.marks.routes for gap in _gaps(route, final, accounts)]
    if any(abs(gap.written) <= gap.error + _DROPPED and len(gap.terms) > 2 for gap in gaps):  # the rest are sound
        terms = [thread for thread in terms if not accounts.is_landmark(thread)]
    return min((x for gap in gaps for x in _filling(gap, terms)), key=accounts.is_landmark, default=None)


def _is_fact(thread: Thread, accounts: Accounts) -> bool:
    """Whether it only gives a value that the sum needs, such as B(5,4), and does not claim to be a whole term."""
    return thread.name is None and getattr(thread.head, "name", "") in FACTS and accounts.is_landmark(thread)


def wrong_number(accounts: Accounts, final: Thread, above: float = math.inf) -> Thread | None:
    """These match by chance more often than a term does, so they are the last resort."""
    arms = list(filter(None, accounts.scope.setting.shapes))
    known = [float(x) for a, b in arms for x in (a, b, a + b)]
    known += [float(x) for a, b in arms for u, v in accounts.scope.priors for x in (a - u, b - v)]
    values = [t for t in _candidates(accounts, final) if t.value not in known and t.line < above]
    needed = [value for value, _ in accounts.marks.ingredients]
    values = [t for t in values if not (_is_fact(t, accounts) and is_near(t.value, t.error, needed))]
    searches = _wrong_ingredient, _wrong_factor, _wrong_shape, _foreign_factor, _wrong_count
    return next(filter(None, (search(values, final, accounts) for search in searches)), None) if values else None


def _candidates(accounts: Accounts, final: Thread) -> list[Thread]:
    if len(final.outline) != 1 or final.error >= abs(final.value) / PRECISE:
        return []
    above = [t for t in accounts.threads if len(t.outline) == 1 and (t.line < final.line or final.looks_ahead)]
    free = [
        t for t in above if t is not final and not (t.anchored or t.is_supposed or mentions(t.members[0].tree, "P"))
    ]
    complement = accounts.marks.headlines[1:2]
    return [t for t in free if t.error < abs(t.value) / PRECISE and not (t.checked and is_near(t.value, 0, complement))]


def _gaps(route: Route, final: Thread, accounts: Accounts) -> Iterator[_Gap]:
    """The one term of a sum that is not on the page, if the answer was taken from that sum."""
    written_out = [(t.value, t.error) for t in accounts.threads if t.error < max(_FINE, abs(t.value) / PRECISE)]
    counts = [sum(is_near(*pair, [term]) for pair in written_out) for term in route.terms]
    missing = [term for term, count in zip(route.terms, counts) if not count]
    if not missing:  # two terms may be equal
        missing = [
            x for k, x in enumerate(route.terms) if sum(math.isclose(x, y) for y in route.terms[:k]) >= counts[k]
        ]
    if len(route.terms) < 2 or len(missing) != 1:
        return
    total, answer = sum(route.terms), accounts.marks.headlines[0]
    scales = [1, *(beta(*shapes) for shapes in accounts.scope.setting.shapes[:2] if shapes)]
    for right, wrong in ((answer, final.value), (1 - answer, 1 - final.value)):
        if right and any(math.isclose(total, right * scale) for scale in scales):
            written, error = missing[0] + (wrong - right) * total / right, final.error * total / right
            yield _Gap(route.terms, route.terms.index(missing[0]), written, abs(error))


def _filling(gap: _Gap, values: list[Thread]) -> list[Thread]:
    """A value may be written twice, once rightly. A bare one is the likelier slip; then order decides."""
    terms, place = gap.terms, gap.place
    fitting = [t for t in values if is_near(t.value, t.error * len(terms) + gap.error, [gap.written])]
    fitting = [thread for thread in fitting if not thread.checked] or fitting
    equal = [k for k, term in enumerate(terms) if fitting and is_near(fitting[0].value, fitting[0].error, [term])]
    return fitting[:1] if any(k > place for k in equal) else fitting[-1:]


def _wrong_ingredient(values: list[Thread], final: Thread, accounts: Accounts) -> Thread | None:
    """What stands for a missing factor of one term, such as an arm's mean in a weighted average."""
    excess = final.value - accounts.marks.headlines[0]
    written = [t for t in accounts.threads if is_numeral(t.last.tree) or t.checked]
    for value, weight in accounts.marks.ingredients:
        needed = sum(math.isclose(value, other) for other, _ in set(accounts.marks.ingredients))
        if not weight or sum(is_near(t.value, t.error, [value]) for t in written) >= min(needed, 2):
            continue
        for thread in reversed([t for t in values if not t.is_bookkeeping and not t.is_count]):
            if is_near(thread.value, thread.error + abs(final.error / weight), [value + excess / weight]):
                return thread
    return None


def _wrong_factor(values: list[Thread], final: Thread, accounts: Accounts) -> Thread | None:
    """What stands for a missing factor of the answer, such as a + b or the second patient's chance."""
    factors, ratio = accounts.marks.factors, accounts.marks.headlines[0] / final.value
    written = [t.value for t in accounts.threads]
    missing = [factor for factor in factors if not is_near(factor, 0, written)]
    for thread in reversed(values if ratio else ()):
        spare = not is_near(thread.value, 0, factors) or written.count(thread.value) > 1
        if (
            spare
            and not (thread.is_count and thread.statement.trail)
            and is_numeral(thread.last.tree)
            and not thread.is_bookkeeping
        ):
            mended = thread.value * ratio, thread.value / ratio
            if any(is_near(x, abs(x * final.error / final.value), missing) for x in mended):
                return thread
    return None


def _foreign_factor(values: list[Thread], final: Thread, accounts: Accounts) -> Thread | None:
    """In a product of patients' chances, the first that is not one of them, where others are."""
    used = [t for t in values if not t.is_count and 0 < t.value <= 1]
    if any(isinstance(member.tree, Mul) for member in final.members):
        used = [t for t in used if is_near(t.value, t.error, (x for x, _ in final.parts[1:]))]
    product = math.prod(t.value for t in used)
    if accounts.scope.setting.patients is None or not is_near(product, final.error + _FINE, final.outline):
        return None
    foreign = [t for t in used if not is_near(t.value, t.error, accounts.marks.factors)]
    return foreign[0] if 0 < len(foreign) < len(used) else None


def _wrong_count(values: list[Thread], final: Thread, accounts: Accounts) -> Thread | None:
    """The count of favourable cases, where the count of all cases is one that the right answer can be put over."""
    counts = [t for t in values if t.value.is_integer() and t.value > 1]
    for total in counts:
        right = accounts.marks.headlines[0] * total.value
        if math.isclose(right, round(right)) and not any(math.isclose(right, t.value) for t in counts):
            wrong = (t for t in counts if is_near(t.value, final.error * total.value, [final.value * total.value]))
            if found := next(wrong, None):
                return found
    return None


def _wrong_shape(values: list[Thread], final: Thread, accounts: Accounts) -> Thread | None:
    """A number that gives the wrong answer when it takes the place of one shape."""
    setting = accounts.scope.setting
    shapes = [float(x) for pair in setting.shapes for x in pair or ()]
    if (
        not 0 < sum(shapes) <= 2 * BY_HAND
        or setting.arms > 2
        or setting.kind not in ("Mean", "Variance", "Within", "Compare", "Mode")
    ):
        return None
    written = [t.value for t in accounts.threads]
    numbers = [t for t in values if (2 * t.value).is_integer() and 0 < t.value < BY_HAND and not t.is_bookkeeping]
    for thread in reversed(numbers[-_SHAPES_TRIED:]):
        for place, shape in enumerate(shapes):
            unwritten = shape not in written and thread.value not in shapes
            changed = setting.with_shape(place, Fraction(thread.value)) if unwritten else None
            if changed is not None and is_near(final.value, final.error, [to_float(changed)]):
                return thread
    return None
