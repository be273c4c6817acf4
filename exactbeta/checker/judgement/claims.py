"""What a statement really claims: which members are mathematics, and whether a link that fails was meant as one."""

from __future__ import annotations

from collections.abc import Iterator

from exactbeta.checker import vocabulary
from exactbeta.checker.judgement import equations, names
from exactbeta.checker.judgement.final_answer import is_numeral
from exactbeta.checker.judgement.links import Links
from exactbeta.checker.judgement.threads import Thread
from exactbeta.checker.meanings import identities, tolerance
from exactbeta.checker.meanings.scope import INDICES, VARIABLES, Meanings
from exactbeta.checker.statements.statement import IS, LEADS, RESTATES, Member, Statement
from exactbeta.notation.parser import Reading
from exactbeta.notation.tree import Add, Call, Expr, Frac, Mul, Num, Over, Pow, Sym, add, children, mul, walk

ROUGHLY = 0.03  # how far from a probability "about three quarters" may be
_FAR = 20  # a slip of the pen changes a value by a smaller factor, even when it moves the point
_NEAR = 12  # where only a word links the two, no more than that is believed
_PLACING = ("at", "for", "to")  # a number after one says where, and is not a side of the equation


def is_description(tree: Expr, opens: bool, scope: Meanings) -> bool:
    """Whether a member only says what the others are: "successes / trials", p(y | θ) p(θ), or an opening σ²."""
    match tree:
        case Sym() | Call() if opens:
            return False
        case Mul((Sym("d", ""), variable)) if opens and variable in VARIABLES:
            return True
        case Pow(Sym("σ" | "s" | "sd") as base, Num("2")) if opens:
            return base not in scope.definitions
    parts = list(walk(tree))
    labels = (x for x in parts if isinstance(x, Call) and x.name in ("P", "p", "π", "L", "f"))
    numeric = any(isinstance(x, Num) and x.digits not in ("0", "1") for x in parts)
    if not numeric and any(not isinstance(x.args[0], Num) and names.has_no_value(x, scope) for x in labels):
        return True
    wordy = any(isinstance(x, Sym) and len(x.name) > 2 for x in parts) and not any(isinstance(x, Over) for x in parts)
    return wordy and any(len(x.name) > 2 or isinstance(tree, Call) for x in scope.unknowns(tree))


def is_within_support(statement: Statement) -> bool:
    """Whether it is more than the "= 0 otherwise" or "= 1 for x > 1" that completes a density or a CDF."""
    match statement.members:
        case [_, Member("=", [Reading(Num("0"))])] if statement.trail[:1] in (("otherwise",), ("elsewhere",)):
            return False
        case [Member(sign, [Reading(Num("0" | "1"))])] if sign:
            return statement.trail[:1] not in (("otherwise",), ("elsewhere",), ("else",), ("for",), ("if",))
    return True


def is_claimed(thread: Thread, member: Member, trail: tuple[str, ...], links: Links) -> bool:
    """Whether a link that fails can only have been meant as an equality of its two sides."""
    left = thread.last.tree
    if thread.head in INDICES and member.sign in (IS, RESTATES):  # "for k = 2 this is 5/7"
        return False
    if thread.ends_condition or (member.sign in (IS, RESTATES) and getattr(left, "name", "") == "Beta"):
        return False
    if member.sign == LEADS or equations.is_to_be_solved(left, member.tree, links.scope):
        return False
    rough = member.sign == RESTATES or (member.sign in "≈~" and is_simple_fraction(member.tree) and is_numeral(left))
    if is_frequency(member, trail) or (rough and _is_remark(left, member.tree, trail, links.scope)):
        return False
    opening = len(thread.members) == 1 and thread.name is None
    before = word_before(thread.statement) if opening else ""
    plain = vocabulary.topic(before) != "governing" and not thread.is_supposed
    if member.sign == IS:
        return opening and plain and (isinstance(left, Call) or not (is_numeral(left) or links.scope.symbols(left)))
    if not before[:1].isalpha():
        return True
    if thread.anchored:
        return plain
    whole = isinstance(left, Num) and not tolerance.is_decimal(left)
    label = whole or (is_numeral(left) and before in _PLACING)  # "for arm 1 = 5/6", "f at 1/2 is about 1.7"
    return not (label or vocabulary.topic(before) == "governing" or _completes(left, member, links))


def may_be_misread(left: Member, right: Member, scope: Meanings) -> bool:
    """Whether a false link rests on a guess, or is too unlike a slip to be taken for one on its own evidence."""
    trees = left.tree, right.tree
    customary = any(isinstance(x, Call) and x.name in ("g", "h", "Q") for tree in trees for x in walk(tree))
    if left.exposed or right.exposed or customary:
        return True
    first, second = (identities.outline(scope, tree) for tree in trees)
    if len(first) != len(second):
        return bool(first and second)
    if len(first) != 1 or (isinstance(left.tree, Call) and is_numeral(right.tree)):
        return False
    if right.sign not in "=≈":
        return are_far_apart(first[0], second[0], _NEAR)
    limited = [any(isinstance(x, Over) and x.operator in "∫[" for x in walk(tree)) for tree in trees]
    return limited[0] != limited[1] and are_far_apart(first[0], second[0])  # limits are marked in many ways


def are_far_apart(u: float, v: float, factor: float = _FAR) -> bool:
    return not 0 < max(u, v) < factor * min(u, v)


def is_frequency(member: Member, trail: tuple[str, ...]) -> bool:
    """Whether it is only the start of "= 76 in 100"."""
    whole = isinstance(member.tree, Num) and not tolerance.is_decimal(member.tree)
    return whole and member.sign in ("=", "≈") and trail[:1] in (("in",), ("times",))


def word_before(statement: Statement) -> str:
    """A line that ends on "of" or "to" has not ended its sentence."""
    *_, word, last = ("", "", *statement.lead)
    return word if last == "\n" and (word in _PLACING or vocabulary.topic(word) == "governing") else last


def is_suspect(thread: Thread, member: Member, links: Links) -> bool:
    """Whether a link that is not surely claimed, as in "over 2⁶ = 32", has no other reading that holds either."""
    left = thread.last.tree
    numbers = is_numeral(member.tree) and len(identities.outline(links.scope, left)) == 1
    return (
        member.sign in ("=", IS)
        and not (thread.ends_condition or equations.is_to_be_solved(left, member.tree, links.scope))
        and numbers
        and not (is_numeral(left) or getattr(left, "name", "") == "Beta")
        and not _completes(left, member, links)
    )


def lacks_brackets(left: Expr, right: Expr, links: Links) -> bool:
    """Whether a link holds once a slash takes in all of a sum or a product beside it, as in 9/9+5 = 9/14."""
    return any(links.fits(x, "=", right) for x in _bracketed(left)) or any(
        links.fits(left, "=", x) for x in _bracketed(right)
    )


def _bracketed(node: Expr) -> Iterator[Expr]:
    parts = children(node) if isinstance(node, Add | Mul) else ()
    slashes = [(i, part) for i, part in enumerate(parts) if isinstance(part, Frac)]
    if len(slashes) == 1 == sum(isinstance(part, Frac) for part in walk(node)):
        ((i, fraction),) = slashes
        join = add if isinstance(node, Add) else mul
        yield join([*parts[:i], fraction.top]) / join([fraction.bottom, *parts[i + 1 :]])


def _is_remark(value: Expr, other: Expr, trail: tuple[str, ...], scope: Meanings) -> bool:
    """Whether "roughly 3/4" or "which is 20% more than" only comments on the value."""
    topics = vocabulary.topics(trail)
    if scope.symbols(value) or not is_numeral(other) or "bounding" in topics:
        return True
    (u,), (v,) = (identities.outline(scope, x) or (0.0,) for x in (value, other))
    return ((is_round(v) or isinstance(other, Frac)) and abs(u - v) < ROUGHLY) or (v.is_integer() and v > 1)


def is_simple_fraction(node: Expr) -> bool:
    """Whether it is one that people quote as a rough guide, such as 3/4 or 1/11."""
    match node:
        case Frac(Num(top), Num(bottom)) if bottom.isdigit() and len(bottom) < 4:
            return top == "1" or int(bottom) <= 10
    return False


def is_round(probability: float) -> bool:
    """Whether it is a multiple of 5%."""
    return round(probability * 20, 6).is_integer()


def _completes(head: Expr, member: Member, links: Links) -> bool:
    """Whether the words before a chain join it to the value before them, as in "3 mal 1/2 = 3/2"."""
    threads = links.record.threads
    linked = vocabulary.LINKS.get(word_before(threads[-1].statement).lower()) == "is"
    if (
        len(threads) < 2
        or linked
        or threads[-1].members[0].sign
        or links.scope.unknowns(previous := threads[-2].last.tree)
    ):
        return False
    joined = (previous + head, previous - head, Mul((previous, head)), previous / head, head / previous)
    return any(links.fits(whole, member.sign, member.tree) for whole in joined)
