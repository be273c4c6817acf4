"""Chains that start with a name: what it is taken to mean, and whether that is what it usually means."""

from __future__ import annotations

from contextlib import suppress

from exactbeta.checker import vocabulary
from exactbeta.checker.meanings import identities, tolerance
from exactbeta.checker.meanings.arm_names import is_distribution
from exactbeta.checker.meanings.scope import INDICES, Meanings
from exactbeta.checker.quoting import brief
from exactbeta.checker.statements.statement import Member
from exactbeta.checker.working import names
from exactbeta.checker.working.equation_chains import EquationChain, Kind
from exactbeta.checker.working.links import Links
from exactbeta.core.numbers.real import Real
from exactbeta.document.blocks import phrase
from exactbeta.notation.evaluate import Undefined, Unknown
from exactbeta.notation.tree import Call, Expr, Sym, call, is_numeral


def is_answer(head: Expr, scope: Meanings) -> bool:
    """Whether this is a name for the quantity that was asked for."""
    if head == scope.setting.label and isinstance(head, Sym):
        return True
    return isinstance(head, Call) and head.name not in (*names.FACTS, "f") and _has_answer(head, scope)


def _has_answer(node: Expr, scope: Meanings) -> bool:
    with suppress(Unknown, Undefined):
        return not scope.unknowns(node) and tolerance.equal(scope.real(node), scope.setting.answer)
    return False


def name(chain: EquationChain, member: Member, links: Links) -> None:
    """Take a chain's head as a name for the member that follows it."""
    scope, head = links.scope, chain.head
    usual = names.usual_meanings(head, member.tree, scope)
    if usual or head not in scope.symbols(member.tree):
        scope.forget(head)
    fitting = [x for x in usual if any(links.fits(x, member.sign, reading.tree) for reading in member.readings)]
    chain.name, chain.anchored = head, bool(fitting)
    chain.restart(member)
    chain.gives_answer = bool(fitting) and _has_answer(fitting[0], scope)
    if usual and not fitting and identities.outline(scope, member.tree):
        chain.doubt = phrase("if {} has its usual meaning, it is not {}.", brief(head), brief(member.tree))


def ends_on_second_name(chain: EquationChain, scope: Meanings) -> bool:
    """Whether the chain so far is "a = b", and so is about to give both a value."""
    other = chain.last.tree
    is_new = isinstance(other, Sym) and other not in scope.definitions and names.is_free(other, other, scope)
    return is_new and chain.name is not None and not (chain.checked or chain.anchored)


def define(chain: EquationChain, scope: Meanings) -> None:
    last = chain.last.tree
    if chain.name is None or (chain.name in INDICES and not is_numeral(last)):
        return
    error = tolerance.slack(last, scope, False) if len(chain.outline) == 1 else Real.of(0)
    for name in (*chain.other_names, chain.name):
        scope.define(name, last)
        scope.errors[name] = error


def _is_posterior_kernel(chain: EquationChain, scope: Meanings) -> bool:
    """Whether it says "the posterior is proportional to" a function, and the question has one such posterior."""
    words = [getattr(chain.name, "name", ""), *chain.statement.lead[-3:]]
    is_kernel = len(chain.outline) == 2 and any(member.sign == "∝" for member in chain.members) and not chain.anchored
    one_rate = scope.setting.arms == 1 and bool(scope.setting.shapes[0]) and not scope.setting.is_bayes_factor
    return is_kernel and one_rate and vocabulary.topics(words) == ["posterior"]


def compare_with_words(chain: EquationChain, links: Links) -> None:
    """Test a value against the words before it. After "the mean of X is", the value should be a mean."""
    first = chain.members[0]
    if _is_posterior_kernel(chain, links.scope):
        chain.anchored = links.fits(call("f", Sym("x")), "∝", chain.last.tree)
        if not chain.anchored:
            reason = phrase("the posterior density is not proportional to {}.", brief(chain.last.tree))
            links.record.report(chain.last.line, "wrong", reason, Kind.MISNAMED)
            chain.slip = chain.slip or chain.last.line
        return
    labelled = chain.name is None and isinstance(first.tree, Sym | Call) and len(chain.members) > 1
    if (
        chain.anchored
        or labelled
        or isinstance(chain.last.tree, Sym)
        or is_distribution(first.tree)
        or not names.is_named_by(chain.statement, chain.topic)
    ):
        return
    if len(chain.outline) != 1 + (chain.topic in ("density", "cdf")):
        return
    variable = min(links.scope.unknowns(first.tree), key=str, default=Sym("x"))
    usual = names.summaries(chain.topic, variable, links.scope)
    chain.anchored = any(links.fits(x, "=", reading.tree) for x in usual for reading in first.readings)
    unsettled = Sym("n") in links.scope.symbols(first.tree) - links.scope.definitions.keys()  # n has many customs
    if usual and not chain.anchored and not unsettled:
        what = {"sd": "standard deviation", "cdf": "CDF"}.get(chain.topic, chain.topic)
        chain.doubt = phrase("{} is not the {} of any rate here.", brief(first.tree), what)
