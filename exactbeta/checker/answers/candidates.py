"""Which numbers in a text may be meant as its answer. Only one that is shown to be something else is ruled out."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence

from exactbeta.checker import vocabulary
from exactbeta.checker.meanings.scope import ANSWER, INDICES
from exactbeta.checker.working.equation_chains import EquationChain
from exactbeta.checker.working.equations_to_solve import ROOTS
from exactbeta.checker.working.intended_links import is_rough_form
from exactbeta.checker.working.loose_values import Accounts, is_near
from exactbeta.checker.working.names import FACTS, TOPICS
from exactbeta.model.results.result import Result
from exactbeta.notation.tree import Add, Call, Expr, Over, Sym, is_numeral, walk

_LETTERS = {"Compare": "q", "Mean": "m"}
_QUANTITIES = {"sd", "variance", "mean", "mode", "median", "density", "interval", "prior", "simulation", "quantity"}


def is_worked_out(node: Expr) -> bool:
    """Whether nothing in a formula is left to find but arithmetic."""
    return not any(
        isinstance(part, Over)
        or (isinstance(part, Call) and part.name not in (*FACTS, "ln", "exp"))
        or (isinstance(part, Sym) and part.name in tuple("PqmrL"))
        for part in walk(node)
    )


def offered(accounts: Accounts, truths: Mapping[str, Result]) -> list[EquationChain]:
    """The chains whose values may be the answer, in order. `truths` are the numbers asked for, under their titles."""
    values = [x for x in accounts.chains if x.is_number and _has_value(x)]
    if len(truths) == 1:  # ±1/6 is two answers, unless it only quotes a value that was found
        plain = [x for x in values if x.statement.lead[-1:] != ("±",)]
        values = [x for x in values if x in plain or any(agrees(x, y) for y in plain)]
    if len(values) <= len(truths):
        values = [x for x in values if x.topic != "bounding" or x.statement.listed]
        return [x for x in values if len(truths) > 1 or not (_is_other_quantity(x, accounts) or x.is_supposed)]
    counts = any(x.value.is_rational and x.value.constant.q == 1 for x in truths.values())
    listed = [x for x in values if len(truths) > 1 and (x.statement.listed or label_words(x) & truths.keys())]
    return [x for x in values if x in listed or is_announced(x, accounts) or not _is_ruled_out(x, accounts, counts)]


def final(values: list[EquationChain], accounts: Accounts) -> tuple[list[EquationChain], bool]:
    """The last value that is called the answer, or else the last value; and whether the text surely ends on it."""
    if announced := [x for x in values if is_announced(x, accounts)]:
        last = announced[-1]
        onward = [x for x in values[values.index(last) + 1 :] if x.head == last.last.tree and x.checked]
        return (onward or announced)[-1:], True
    if not values:
        others = [x for x in accounts.chains if x.is_number and x.checked and _has_value(x)]
        return others[-1:], False
    last = values[-1]
    while len(values) > 1 and _is_rough_remark(last, values[-2]):
        values, last = values[:-1], values[-2]
    is_bare = last.name is None and not last.statement.sentence and not last.statement.code
    terms = [term for route in accounts.expected.routes for term in route.terms]
    is_term = getattr(last.name, "name", "t") in "tT" and not (
        last.statement.code or isinstance(last.members[0].tree, Add)
    )
    steps = accounts.values if is_bare and len(values) == 1 else terms if is_term else []
    is_step = is_near(last.value, last.error, steps) and not _is_right(last, accounts)
    return [last], is_told(last, accounts) or not is_step or not last.checked or all(
        is_numeral(x.tree) for x in last.members
    )


def rivals(answer: Sequence[EquationChain], values: list[EquationChain], accounts: Accounts) -> list[EquationChain]:
    """The other values that may be meant as the answer: those called so, hedged, left unexplained, or given later."""
    end = max(accounts.chains.index(x) for x in (*answer, *(x for x in values if x.checked and agrees(x, answer[-1]))))
    different = [x for x in values if x not in answer and not any(agrees(x, y) for y in answer)]

    def is_rival(chain: EquationChain) -> bool:
        if is_announced(chain, accounts):
            return is_numeral(chain.last.tree) and not (chain.slip and len(chain.members) > 2)
        if accounts.chains.index(chain) > end and not chain.statement.is_hedged:
            has_own_name = chain.name not in (None, ANSWER, Sym("p"), answer[-1].name)
            return not accounts.is_used(chain) and not (
                has_own_name and (chain.checked or is_announced(answer[-1], accounts))
            )
        if len(answer) == 1 and _is_right(chain, accounts) and not chain.is_count:
            return True
        if chain.name and chain.name == answer[-1].name and is_numeral(chain.members[0].tree):
            return True
        words = [word for word in chain.statement.sentence if word[0].isalpha()]
        if chain.name or chain.checked or not is_numeral(chain.last.tree):
            return False
        is_beside = chain.line == answer[-1].line
        if (
            is_beside
            and len(answer) == 1
            and not (answer[-1].checked or accounts.is_headline(chain) or accounts.is_used(chain))
        ):
            return True  # as in "5/14, or 64%"
        before = accounts.chains[: accounts.chains.index(chain)][-1:]
        restates = any(x.is_number and not is_numeral(x.members[0].tree) and agrees(chain, x) for x in before)
        return (chain.statement.is_hedged and not restates) or (not words and _is_unused_headline(chain, accounts))

    return list(filter(is_rival, different))


def label_words(chain: EquationChain) -> set[str]:
    """The words and subscripts that say what a value is for: A in "A: 0.7", "0.7 for A" and "q_A = 0.7"."""
    named = (part.sub or part.name for part in walk(chain.head) if isinstance(part, Sym))
    lead = " ".join(chain.statement.lead).rpartition(",")[2]
    return {*re.findall(r"\w+", lead), *chain.statement.trail[:2], next(named, "")}


def is_announced(chain: EquationChain, accounts: Accounts) -> bool:
    """Whether a chain is called the answer, by the question's own name for it or by the word "answer"."""
    setting = accounts.scope.setting
    own = "P", getattr(setting.label, "name", ""), _LETTERS.get(setting.kind, "")
    if chain.is_supposed or len(setting.roots) > 1:
        return False
    if chain.gives_answer and getattr(chain.head, "name", "") in own:
        return True
    if chain.name == ANSWER and chain.doubt:
        return is_numeral(chain.members[0].tree)
    return (
        chain.topic == "answer"
        and not _is_other_quantity(chain, accounts)
        and not (chain.is_count and chain.statement.trail)
    )


def is_told(chain: EquationChain, accounts: Accounts) -> bool:
    """Whether its sentence says that it is the kind of thing that was asked for, as in "the probability is 0.7"."""
    return chain.topic in ("probability", "result", TOPICS.get(accounts.scope.setting.kind))


def _has_value(chain: EquationChain) -> bool:
    """A chain may end by saying what its number is, as in 3/7 = 1 − E[Y]."""
    return is_worked_out(chain.last.tree) or (chain.slip is None and is_numeral(chain.members[0].tree))


def _is_other_quantity(chain: EquationChain, accounts: Accounts) -> bool:
    """Whether an equation has shown that it is another quantity, such as P(Y > X) or B(5, 4)."""
    if chain.name is None and chain.checked and getattr(chain.head, "name", "") in (*FACTS[:-1], "ln"):
        return not chain.statement.code
    return (
        chain.anchored
        and chain.name != ANSWER
        and not is_near(chain.value, 3 * chain.error, accounts.expected.answers)
        and not (chain.gives_answer or getattr(chain.head, "name", "") in ("qbeta", "pbeta", "I", "Q", "betadist"))
    )


def _is_ruled_out(chain: EquationChain, accounts: Accounts, may_be_count: bool) -> bool:
    """Whether a value is shown to be something other than the answer, by an equation or by its words."""
    statement, setting = chain.statement, accounts.scope.setting
    if chain.is_supposed or chain.topic == "check" or _is_other_quantity(chain, accounts):
        return True
    if chain.is_bookkeeping and (setting.kind not in ROOTS or chain.head in INDICES):
        return True
    reached = any(_is_right(x, accounts) for x in accounts.chains[: accounts.chains.index(chain)])
    if (chain.is_count and not chain.error) or (reached and chain.checked and chain.value == 1):
        return not may_be_count or (bool(statement.trail) and not _is_right(chain, accounts))
    if _is_right(chain, accounts):
        return False
    mentioned = len(chain.members) == 1 and not chain.members[0].sign and bool(statement.sentence)
    linked = "".join(statement.lead[-1:]).lower() in vocabulary.LINKS
    if mentioned and not (linked or statement.is_hedged) and is_near(chain.value, 0, accounts.expected.given):
        return True
    is_true = accounts.is_headline(chain) or (chain.checked and (reached or accounts.is_expected(chain)))
    return is_true and (statement.aside or _names_other_quantity(chain, accounts))


def _is_right(chain: EquationChain, accounts: Accounts) -> bool:
    return chain.is_number and is_near(chain.value, chain.error, accounts.expected.answers)


def _names_other_quantity(chain: EquationChain, accounts: Accounts) -> bool:
    """Whether its sentence or its name speaks of something that was not asked for, and does not hedge."""
    setting, sentence = accounts.scope.setting, chain.statement.sentence
    if chain.statement.is_hedged and not chain.checked:
        return False
    asked = {TOPICS.get(setting.kind), "interval" if len(setting.roots) > 1 else ""}
    if {chain.topic, *vocabulary.topics(sentence)} & _QUANTITIES - asked:
        return True
    tags = accounts.scope.tags
    arms = [tags[word] for word in (*chain.statement.lead, *sentence) if word.isupper() and word in tags]
    said = " ".join((getattr(chain.name, "name", ""), *sentence)).lower().replace("in other words", "")
    turns = arms[:1] not in ([], list(setting.order[:1])) or any(map(vocabulary.OPPOSING.match, said.split()))
    return turns and accounts.is_headline(chain)


def _is_rough_remark(chain: EquationChain, before: EquationChain) -> bool:
    return (
        not chain.checked
        and chain.name is None
        and chain.outline != before.outline
        and chain.error >= before.error
        and agrees(chain, before)
    )


def agrees(chain: EquationChain, other: EquationChain) -> bool:
    """Whether a chain gives the other's value again: to other digits, or in words as a rough guide."""
    if abs(chain.value - other.value) <= (chain.error + other.error) * 1.001 + 1e-12 * abs(other.value):
        return True
    words = {*map(vocabulary.LINKS.get, chain.statement.sentence), *vocabulary.topics(chain.statement.sentence)}
    is_rough = chain.members[0].sign in ("≈", "~") or bool({"restates", "bounding"} & words)
    return is_rough and is_rough_form(chain.last.tree, chain.value, other.value)


def _is_unused_headline(chain: EquationChain, accounts: Accounts) -> bool:
    """Whether a bare number answers some other question, and nothing is then done with it."""
    return is_near(chain.value, chain.error, accounts.expected.headlines) and not accounts.is_used(chain)
