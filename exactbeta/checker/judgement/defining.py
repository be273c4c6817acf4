"""Chains that start with a name: what it is taken to mean, and whether that is what it usually means."""

from __future__ import annotations

from contextlib import suppress

from exactbeta.checker.judgement import names
from exactbeta.checker.judgement.final_answer import brief, is_numeral
from exactbeta.checker.judgement.links import Links
from exactbeta.checker.judgement.threads import Thread
from exactbeta.checker.meanings import identities, tolerance
from exactbeta.checker.meanings.arms import is_distribution
from exactbeta.checker.meanings.scope import INDICES, VARIABLES, Meanings
from exactbeta.checker.statements.statement import Member
from exactbeta.core.real import Real
from exactbeta.document.blocks import phrase
from exactbeta.notation.evaluate import Undefined, Unknown
from exactbeta.notation.tree import Call, Expr, Over, Sym, walk


def is_answer(head: Expr, scope: Meanings) -> bool:
    """Whether this is a name for the quantity that was asked for."""
    if head == scope.setting.label and isinstance(head, Sym):
        return True
    return isinstance(head, Call) and head.name not in (*names.FACTS, "f") and _has_answer(head, scope)


def _has_answer(node: Expr, scope: Meanings) -> bool:
    with suppress(Unknown, Undefined):
        return not scope.unknowns(node) and tolerance.equal(scope.real(node), scope.setting.answer)
    return False


def name(thread: Thread, member: Member, links: Links) -> None:
    """Take a chain's head as a name for the member that follows it."""
    scope, head = links.scope, thread.head
    usual = names.usual_meanings(head, member.tree, scope)
    formula = scope.definitions.get(head)
    if formula is not None and links.fits(head, member.sign, member.tree):
        usual = [x for x in usual if links.fits(x, member.sign, member.tree)]  # any doubt has been raised
    elif formula is not None and not thread.statement.code and _is_settled(formula, scope):
        thread.doubt = phrase("{} was {}, which is not {}.", brief(head), brief(formula), brief(member.tree))
    thread.is_reworked = bool(thread.doubt) and formula is not None and _has_answer(formula, scope)
    if usual or head not in scope.symbols(member.tree):
        scope.forget(head)
    fitting = [x for x in usual if any(links.fits(x, member.sign, reading.tree) for reading in member.readings)]
    thread.name, thread.anchored = head, bool(fitting)
    thread.restart(member)
    thread.answers = thread.is_reworked or (bool(fitting) and _has_answer(fitting[0], scope))
    if usual and not fitting and identities.outline(scope, member.tree):
        thread.doubt = phrase("{} usually stands for another value than {}.", brief(head), brief(member.tree))
    if repairs := links.repairs(member.tree):
        thread.truth, thread.slip = repairs[0]


def _is_settled(formula: Expr, scope: Meanings) -> bool:
    """Whether a name was given as a formula with one value, so that another line about it works that value out."""
    symbols = scope.symbols(formula)
    if symbols & {*INDICES, *VARIABLES} or scope.unknowns(formula):
        return False
    if not symbols <= scope.definitions.keys():  # a general formula is used again, unless it gives the answer
        return _has_answer(formula, scope)
    return bool(symbols) or any(isinstance(part, Call | Over) for part in walk(formula))


def is_second_name(thread: Thread, scope: Meanings) -> bool:
    """Whether the chain so far is "a = b", and so is about to give both a value."""
    other = thread.last.tree
    unset = isinstance(other, Sym) and other not in scope.definitions and not thread.anchored
    return thread.name is not None and len(thread.members) == 1 and unset and names.is_free(other, other, scope)


def define(thread: Thread, scope: Meanings) -> None:
    last = thread.last.tree
    if thread.name is None or (thread.name in INDICES and not is_numeral(last)):
        return
    error = tolerance.slack(last, scope, False) if len(thread.outline) == 1 else Real.of(0)
    for each in (*thread.other_names, thread.name):
        scope.define(each, last)
        scope.errors[each] = error


def compare_with_words(thread: Thread, links: Links) -> None:
    """After "the mean of X is", the value should be a mean."""
    first = thread.members[0]
    labelled = thread.name is None and isinstance(first.tree, Sym | Call) and len(thread.members) > 1
    if (
        thread.anchored
        or labelled
        or is_distribution(first.tree)
        or not names.is_named_by(thread.statement, thread.topic)
    ):
        return
    if len(thread.outline) != 1 + (thread.topic in ("density", "cdf")):
        return
    variable = min(links.scope.unknowns(first.tree), key=str, default=Sym("x"))
    usual = names.summaries(thread.topic, variable, links.scope)
    thread.anchored = any(links.fits(x, "=", reading.tree) for x in usual for reading in first.readings)
    unsettled = Sym("n") in links.scope.symbols(first.tree) - links.scope.definitions.keys()  # n has many customs
    if usual and not thread.anchored and not unsettled:
        what = {"sd": "standard deviation", "cdf": "CDF"}.get(thread.topic, thread.topic)
        thread.doubt = phrase("{} is not the {} of any rate here.", brief(first.tree), what)
