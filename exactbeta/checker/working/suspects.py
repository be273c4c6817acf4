"""Where a wrong answer probably starts, when no false equation shows it. Everything here is a guess."""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction

from exactbeta.checker.markup.lines import Line
from exactbeta.checker.meanings import identities
from exactbeta.checker.working.equation_chains import EquationChain, Kind, Record
from exactbeta.checker.working.loose_values import PRECISE, Accounts, is_near
from exactbeta.checker.working.names import FACTS
from exactbeta.checker.working.stated_distributions import Stated
from exactbeta.core.numbers.conversions import Shapes, plain
from exactbeta.core.numbers.rounding import to_float
from exactbeta.document.blocks import phrase
from exactbeta.errors import InputError
from exactbeta.notation.tree import Call, Expr, Sym, children, expr, is_numeral, rewrite, walk

_INPUTS = 24  # of one formula that are each tried as the cause of its error
_BY_HAND = 200  # nobody works by hand with shapes that total more
_SHAPE = re.compile(r"(?<![\w.^/])\d{1,3}(?:\.5)?(?![\w/]|\.\d)")
_UNPROVED = ("the arithmetic is right, but the numbers or the formula may be the wrong ones.",)


def first_slip(record: Record) -> int | None:
    """The first line with a false link that is the writer's own slip, and cannot come from an earlier line."""
    return min((x.line for x in record.findings if x.status == "wrong" and x.kind is not Kind.MISNAMED), default=None)


def withhold(record: Record, answer: Sequence[EquationChain], suspect: int | None) -> None:
    """The `answer` is wrong and no slip explains that, so true arithmetic is not enough for a line to hold."""
    holding, end = set(record.lines("holds")), min(record.lines("wrong"), default=10**9)
    unproved = (x for x in record.chains if not _is_proved(x) or (x.gives_answer and x in answer))
    for line in {suspect or 0, *(line for chain in unproved for member in chain.members for line in member.lines)}:
        if line in holding and line < end:
            record.report(line, "unread", _UNPROVED, Kind.UNPROVED)


def _is_proved(chain: EquationChain) -> bool:
    """Whether a chain says what its value is the value of, so that its truth does not depend on what was meant."""
    head = chain.head
    if chain.statement.code or not isinstance(head, Sym | Call):
        return False
    if chain.name is None and (head.name in FACTS or not chain.checked):
        return True
    return chain.is_bookkeeping or chain.is_count or (chain.anchored and (chain.name is None or bool(head.sub)))


def suspect(accounts: Accounts, wrong: Iterable[tuple[EquationChain, float]], is_understood: bool) -> int | None:
    """The first line that is in doubt, or that has the value at fault.

    `wrong` has each chain that gives a wrong number, with the right number. The error `is_understood` if that number
    answers another question, and then no earlier value need be wrong.
    """
    record = accounts.record
    lines = record.lines(Kind.DOUBT)
    if level := accounts.scope.setting.level:  # the whole of what an interval leaves out may have gone in each tail
        values = [x for x in accounts.chains if x.is_number]
        if not any(is_near(x.value, 0, [float(1 - level) / 2]) for x in values):
            lines += [x.line for x in values if is_near(x.value, 0, [float(1 - level)]) and not x.checked]
    for chain, truth in wrong if first_slip(record) is None else ():
        source = _source(chain, accounts)
        if any(is_near(x.value, x.error, [truth]) for x in accounts.chains if x.is_number and x.checked):
            source, is_understood = chain, True  # the right number was reached, and then miscopied
        culprit = None if is_understood else _culprit(source, truth, accounts)
        lines.append((culprit or _first_stray(source, accounts) or source).line)
    end = min(record.lines("wrong"), default=10**9)
    return min((line for line in lines if line < end), default=None)


def doubt_counts(accounts: Accounts, stated: Sequence[Stated]) -> None:
    """Doubt the number above a wrong posterior from which it was made: its wrong shape, or else its wrong count."""
    for wrong, truth in [(x, x.truth) for x in stated if x.truth][:1]:
        above = [x for x in accounts.chains if x.is_number and x.line < wrong.line and not x.is_bookkeeping]
        prior = [*accounts.scope.priors, *accounts.scope.setting.priors, (1, 1)][0]
        true_counts = truth[0] - prior[0], truth[1] - prior[1]
        for k in (k for k in (0, 1) if wrong.shapes[k] != truth[k]):
            count, values = wrong.shapes[k] - prior[k], [x.value for x in above]
            is_miscounted = values.count(float(count)) > (*prior, *true_counts, sum(true_counts)).count(count)
            sought = count if is_miscounted and true_counts[k] not in values else wrong.shapes[k]
            for chain in [x for x in above if x.value == sought and (sought == count or not x.statement.trail)][-1:]:
                reason = phrase("{} leads to a wrong shape on line {}.", chain.last.tree, str(wrong.line))
                accounts.record.doubt(chain.line, reason)


def wrong_shape(accounts: Accounts, lines: Sequence[Line], answer: EquationChain) -> int | None:
    """The line of a number that gives the wrong answer when it takes the place of a shape; or of two such numbers."""
    setting = accounts.scope.setting
    if not all(setting.shapes) or setting.arms > 2 or sum(setting.constants) > _BY_HAND or not answer.is_number:
        return None
    typed = [(x.number, Fraction(n)) for x in lines if x.number < answer.line for n in _SHAPE.findall(x.typed)]
    found = [(x.line, Fraction(x.value)) for x in accounts.chains if x.is_number and x.line < answer.line]
    numbers = sorted([*typed, *(x for x in found if x[1].denominator <= 2 and x not in typed)], key=lambda x: x[0])
    written = {x for _, x in numbers}
    tried: dict[tuple[int, Shapes], int] = {}
    for arm, (a, b) in enumerate(filter(None, setting.shapes)):
        tried |= {(arm, (x, b)): line for line, x in reversed(numbers) if a not in written}
        tried |= {(arm, (a, x)): line for line, x in reversed(numbers) if b not in written}
        pairs = [(line, (x, y)) for (line, x), (other, y) in itertools.pairwise(typed) if line == other]
        tried |= {(arm, pair): line for line, pair in pairs if pair == (b, a) != (a, b) and (line, (a, b)) not in pairs}
        tried |= {(arm, pair): line for line, pair in pairs if not {a, b} & written and a - 2 <= pair[0] < a}
    for (arm, (x, y)), line in itertools.islice(tried.items(), _INPUTS):
        with suppress(InputError):
            value = to_float(setting.with_shapes(arm, (plain(x), plain(y))).answer) if 0 < min(x, y) <= _BY_HAND else 0
            if answer.error * PRECISE < answer.value and is_near(answer.value, answer.error, [value]):
                return line
    return None


def formulas(chain: EquationChain) -> list[Expr]:
    """The members of a chain, without the P(X > Y) that may open it."""
    return [member.tree for member in chain.members[1 if chain.gives_answer and chain.name is None else 0 :]]


def _source(value: EquationChain, accounts: Accounts) -> EquationChain:
    """The first chain that has the value, if this one only repeats it."""
    if not value.is_number or value.doubt or not all(is_numeral(x) or isinstance(x, Sym) for x in formulas(value)):
        return value
    same = (x for x in accounts.chains if x.is_number and is_near(x.value, x.error + value.error, value.outline))
    worked = (x for x in same if not (x.anchored or x.is_supposed) and (x.name or not is_numeral(x.members[0].tree)))
    first = next(worked, value)
    of_others = set(accounts.expected.headlines[1:]) - set(accounts.expected.given)
    return value if is_near(first.value, first.error, of_others) and not first.statement.code else first


def _culprit(chain: EquationChain, right: float, accounts: Accounts) -> EquationChain | None:
    """The value above which alone explains a chain's error: with an expected value in its place, the chain is right."""
    if not chain.is_number or chain.error * PRECISE > abs(chain.value):
        return None
    above = [x for x in accounts.chains[: accounts.chains.index(chain)] if x.is_number and not x.is_supposed]
    for source, needed, error in _replacements(chain, right, above, accounts):
        if source.anchored or error * PRECISE**2 > abs(needed) * 4 or not is_near(needed, error, accounts.steps):
            continue
        written = sum(is_near(needed, error + x.error, x.outline) for x in above)
        inputs = (*accounts.expected.factors, *accounts.expected.ingredients)
        is_true = is_near(source.value, source.error, inputs) or (
            source.topic == "mean" and accounts.is_headline(source)
        )
        is_sound = is_true and sum(x.outline == source.outline for x in above) == 1
        if (
            not is_sound
            and written < _copies(needed, error, accounts)
            and (source.name or source.members[0].sign or not source.is_count)
            and needed != 1
        ):
            return _culprit(source, needed, accounts) or source if source.checked else source
    return None


def _copies(value: float, error: float, accounts: Accounts) -> int:
    """How often a value may stand in right working: two terms of a sum can be equal."""
    lists = [route.terms for route in accounts.expected.routes] + [accounts.expected.ingredients[-4:]]
    return max(1, *(sum(is_near(value, error, [x]) for x in values) for values in lists))


def _replacements(
    chain: EquationChain, right: float, above: list[EquationChain], accounts: Accounts
) -> Iterator[tuple[EquationChain, float, float]]:
    """Each value above that the chain uses, what it would have to be for the chain to be right, and how nearly."""
    formula = next((x for x in formulas(chain) if not is_numeral(x)), None)
    if formula is None:  # a total, as under a table
        spread = chain.error * 3
        yield from ((x, x.value + right - chain.value, spread + x.error) for x in reversed(above))
        return
    for part in itertools.islice(_inputs(formula), _INPUTS):
        for value, error in identities.approximately(accounts.scope, part):
            sources = [x for x in above if x.name == part] or [
                x for x in above if is_near(value, error + x.error, x.outline) and not x.is_bookkeeping
            ]
            if sources and (solved := _solved(formula, part, value, right, accounts)):
                needed, slope = solved
                yield from ((x, needed, error + 3 * _rounding(formula, accounts) / slope) for x in reversed(sources))


def _inputs(node: Expr) -> Iterator[Expr]:
    """The parts of a formula that may have been copied from above."""
    for child in children(node):
        yield child
        yield from () if isinstance(child, Call) else _inputs(child)


def _rounding(formula: Expr, accounts: Accounts) -> float:
    return sum(error for _, error in identities.approximately(accounts.scope, formula))


def _solved(formula: Expr, part: Expr, start: float, goal: float, accounts: Accounts) -> tuple[float, float] | None:
    """The value of a part at which the formula is `goal`, and the size of its slope.

    Three points settle this for a part that stands once in a sum, a product or a quotient.
    """
    xs = [Fraction(start * k).limit_denominator(10**9) for k in (1, 1.25, 1.5)]
    moved = (rewrite(formula, lambda node: expr(x) if node is part else None) for x in xs)  # noqa: B023
    ys = [y - goal for tree in moved for y in identities.outline(accounts.scope, tree)[:1]]
    if len(set(ys)) < 3:
        return None
    (x0, x1, x2), (y0, y1, y2) = map(float, xs), ys
    ratio = y0 * (y1 - y2) * (x1 - x0), y2 * (y1 - y0) * (x1 - x2)  # the cross-ratio of four points is kept
    if ratio[0] == ratio[1]:
        return None
    return (ratio[1] * x0 - ratio[0] * x2) / (ratio[1] - ratio[0]), abs((y1 - y0) / (x1 - x0))


def _first_stray(source: EquationChain, accounts: Accounts) -> EquationChain | None:
    """The first value that no known method passes through, and that later lines build on."""
    for i, chain in enumerate(accounts.chains[: accounts.chains.index(source)]):
        if chain.anchored or chain.is_bookkeeping or chain.is_supposed or chain.is_count or accounts.is_aside(chain):
            continue
        if accounts.is_expected(chain) or (not chain.is_number and accounts.is_made_from_above(chain)):
            continue
        later = accounts.chains[i + 1 :]
        is_fact = chain.is_number and chain.name is None and isinstance(chain.head, Call)
        is_named = any(chain.head in walk(member.tree) for x in later for member in x.members)
        parts = [(u, error) for x in later for u, error in x.parts if u]
        if not is_fact or is_named or any(is_near(chain.value, chain.error + e, [u, 1 / u]) for u, e in parts):
            return chain
    return None
