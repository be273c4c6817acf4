"""Where an answer that has been proved wrong first went astray, when no step of arithmetic fails before it."""

from __future__ import annotations

import itertools
import math

from exactbeta.checker import vocabulary
from exactbeta.checker.judgement import explaining
from exactbeta.checker.judgement.accounting import PRECISE, Accounts, is_near
from exactbeta.checker.judgement.equations import ROOTS
from exactbeta.checker.judgement.final_answer import is_numeral
from exactbeta.checker.judgement.threads import Thread
from exactbeta.checker.meanings import identities
from exactbeta.checker.meanings.landmarks import BY_HAND, beta
from exactbeta.checker.meanings.scope import INDICES, VARIABLES, Meanings
from exactbeta.core.real import Real
from exactbeta.notation.tree import Call, Expr, Mul, Pow, Sym, walk

_SHAPES = ("a", "b", "α", "β", "a′", "b′", "α′", "β′")


def first_astray(accounts: Accounts, before: int, final: list[Thread]) -> Thread | None:
    """The first value, down to this line, that lies on no known route and that later lines build on."""
    culprit = explaining.wrong_term(accounts, final[0]) if len(final) == 1 else None
    for i, thread in enumerate(accounts.threads):
        if thread.line > before or thread in final:
            continue
        if _starts_wrong_range(accounts.threads[i : i + BY_HAND], accounts):
            return thread
        if thread.doubt or thread is culprit or miscopies(accounts.threads[i : i + 2], accounts):
            return thread
        if (
            thread.anchored
            or thread.is_bookkeeping
            or thread.is_supposed
            or thread.looks_ahead
            or thread.topic == "check"
        ):
            continue
        if thread.is_suspect or _starts_wrong_coefficients(accounts.threads[i:]):
            return thread
        if len(final) == 1 and _foretells(thread, final[0], accounts):
            return thread
        if not thread.slip and _is_stray(thread, accounts) and _feeds(thread, accounts.threads[i + 1 :]):
            return _source(thread, accounts, final) or thread
    culprit = explaining.wrong_number(accounts, final[0]) if len(final) == 1 else None
    return culprit if culprit and culprit.line <= before else None


def _source(stray: Thread, accounts: Accounts, final: list[Thread]) -> Thread | None:
    """A value above that this chain takes up, and that accounts for the whole error."""
    culprit = explaining.wrong_number(accounts, final[0], stray.line) if len(final) == 1 and stray.checked else None
    return culprit if culprit and is_near(culprit.value, culprit.error, (x for x, _ in stray.parts)) else None


def miscopies(threads: list[Thread], accounts: Accounts) -> bool:
    """Whether "x = 0.4" is not the question's point, or "a = 2, b = 3" neither an arm's shapes nor a prior's."""
    setting, first = accounts.scope.setting, threads[0]
    if not is_numeral(first.members[0].tree):
        return False
    if first.name == Sym("x") and setting.kind == "Within" and 0 < first.value < 1:
        return not is_near(first.value, 0, [float(y) for x in setting.points for y in (x, 1 - x)])
    letters = "".join(t.name.name for t in threads if isinstance(t.name, Sym) and len(t.outline) == 1)
    if letters not in ("ab", "αβ", "cd") or not all(setting.shapes):
        return False
    if not is_numeral(threads[1].members[0].tree):
        return False
    a, b = (thread.value for thread in threads)
    arms = [(float(x), float(y)) for x, y in filter(None, setting.shapes)]
    four = Sym("d") in accounts.scope.definitions
    return (a, b) not in arms and (four or not any(a <= x and b <= y for x, y in arms))


def _starts_wrong_coefficients(threads: list[Thread]) -> bool:
    """Whether a list of binomial coefficients starts here that is part of no row of Pascal's triangle."""
    first = threads[0]
    if not first.is_count or first.statement.lead[-1:] in ((",",), ("and",)):
        return False
    listed = itertools.takewhile(
        lambda t: t.is_count and t.statement.lead in ((",",), ("and",), (",", "and")), threads[1:]
    )
    values = [round(t.value) for t in (first, *listed)]
    if len(values) < 2 or "coefficients" not in vocabulary.topics(first.statement.sentence):
        return False
    rows = ([math.comb(n, k) for k in range(n + 1)] for n in range(BY_HAND))
    counting = all(v - u == 1 for u, v in itertools.pairwise(values))
    return not counting and not any(row[k : k + len(values)] == values for row in rows for k in range(len(row)))


def _starts_wrong_range(threads: list[Thread], accounts: Accounts) -> bool:
    """Whether "j = 3, 4" or "k from 3 to 5" starts here, and is the range of no sum that leads to the answer."""
    first, setting = threads[0], accounts.scope.setting
    lead = first.statement.lead
    indexed = first.name in INDICES or (lead[-1:] == ("from",) and bool(set(lead[-3:]) & set("jki")))
    listed = list(itertools.takewhile(lambda t: _goes_on_counting(t, first.line), threads[1:]))
    if not (indexed and first.is_count and listed and all(setting.shapes)):
        return False
    sums = [(x, sum(shapes) - 1) for shapes in setting.shapes if shapes for x in shapes]
    if setting.kind == "Successes" and setting.counts:
        sums = [(x, setting.patients or 0) for x in (setting.counts.start, setting.counts.stop)]
    elif not (setting.is_ranking or setting.kind == "Within"):
        return False
    cuts = {(cut, n) for x, n in sums for cut in (x, n + 1 - x)}
    ranges = [span for x, n in cuts for span in ((x, n), (0, x - 1), (0, n), (1, x))]
    return (first.value, listed[-1].value) not in ranges


def _goes_on_counting(thread: Thread, line: int) -> bool:
    joined = set(thread.statement.lead) <= {",", "and", "or", "to", "..", "...", "…"}
    return thread.line == line and thread.is_count and thread.name is None and joined


def _foretells(thread: Thread, final: Thread, accounts: Accounts) -> bool:
    """Whether it already gives the wrong answer, and is not a right step towards the right one."""
    if len(thread.outline) == 2:
        other_tail = is_near(final.value, final.error, accounts.marks.headlines[1:2])  # then the curve is sound
        return not other_tail and is_near(final.value, final.error, _at_threshold(thread.last.tree, accounts.scope))
    if len(thread.outline) != 1 or thread.value.is_integer() or thread.error > abs(thread.value) / PRECISE:
        return False
    restated = final.statement.code or all(is_numeral(member.tree) for member in final.members[final.answers :])
    answer, arms = accounts.marks.headlines[0], accounts.scope.setting.shapes[:2]
    if restated and thread.checked and is_near(thread.value, thread.error + final.error, [1 - final.value]):
        right = is_near(thread.value, thread.error, accounts.marks.headlines[:2])
        return not (thread.anchored or right)  # the answer is its complement
    if not restated or not is_near(thread.value, thread.error + final.error, final.outline):
        return False
    steps = [1 - answer, *(answer * beta(*shapes) for shapes in arms if shapes)]
    return thread.statement.code or not is_near(thread.value, thread.error, steps)


def _at_threshold(curve: Expr, scope: Meanings) -> tuple[float, ...]:
    if scope.setting.kind != "Within" or len(points := [x for x in scope.setting.points if 0 < x < 1]) != 1:
        return ()
    with identities.at(scope, dict.fromkeys(scope.unknowns(curve), Real.of(points[0]))):
        return identities.outline(scope, curve)


def _is_stray(thread: Thread, accounts: Accounts) -> bool:
    if len(thread.outline) == 2 and _is_side_of_equation(thread, accounts):
        return False
    if len(thread.outline) == 2:
        made = any(all(map(math.isclose, thread.outline, curve)) for curve in accounts.curves_above(thread))
        mentioned = _is_power(thread.members[0].tree) and thread.members[0].sign != "=" and not thread.topic
        return not (mentioned or made or accounts.is_landmark(thread))
    if thread.may_be_pair:
        return False
    scope, name = accounts.scope, thread.name
    shapes = [float(x) for pair in scope.setting.shapes for x in pair or ()]
    if isinstance(name, Sym) and not is_numeral(thread.members[0].tree):
        if name.name in _SHAPES:
            return not is_near(thread.value, 0, shapes)
        if name == Sym("n") and scope.setting.is_ranking:
            return not is_near(thread.value, 0, (float(letters[name]) for letters in scope.conventions))
    if name == Sym("n") and scope.setting.kind == "Within" and shapes and thread.value == sum(shapes):
        return True  # too many for the data, and one too many for the binomial tail
    found = (
        isinstance(name, Sym) or thread.members[0].sign == "=" or (thread.checked and not isinstance(thread.head, Call))
    )
    if thread.value.is_integer() and (thread.value <= sum(shapes) + 1 or not found):
        return False
    return not accounts.is_landmark(thread) and not accounts.is_data(thread)


def _is_side_of_equation(thread: Thread, accounts: Accounts) -> bool:
    """An equation that is solved for the answer is judged by its roots, and not by its sides."""
    place = accounts.threads.index(thread)
    signs = [t.members[0].sign for t in accounts.threads[place : place + 2] if t.name is None and t.line == thread.line]
    return accounts.scope.setting.kind in ROOTS and "=" in signs


def _feeds(thread: Thread, later: list[Thread]) -> bool:
    """A true fact, such as a Beta value, matters only if it is used."""
    if len(thread.outline) == 2 or not isinstance(thread.head, Call):
        return True
    if any(thread.head in walk(member.tree) for t in later for member in t.members):
        return True
    return any(is_near(thread.value, thread.error + error, [x, 1 / x]) for t in later for x, error in t.parts if x)


def _is_power(tree: Expr) -> bool:
    """Whether it is only a factor such as x²(1 − x), which any route may mention."""
    factors = tree.factors if isinstance(tree, Mul) else (tree,)
    bases = [factor.base if isinstance(factor, Pow) else factor for factor in factors]
    return all(isinstance(base, Sym) or base in [1 - x for x in VARIABLES] for base in bases)
