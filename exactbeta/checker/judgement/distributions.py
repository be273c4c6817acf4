"""Statements such as θ | y ~ Beta(2 + 7, 2 + 3) = Beta(9, 5), in which Beta is a distribution and not a number."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import pairwise, product
from typing import NamedTuple

from exactbeta.checker import vocabulary
from exactbeta.checker.judgement.final_answer import brief
from exactbeta.checker.judgement.threads import Record
from exactbeta.checker.meanings import tolerance
from exactbeta.checker.meanings.arms import derivation, is_distribution, shapes_in, tag_of
from exactbeta.checker.meanings.counts import is_count
from exactbeta.checker.meanings.scope import Meanings
from exactbeta.checker.statements.statement import Member, Statement
from exactbeta.core.numbers import HALF, Shapes
from exactbeta.document.blocks import Phrase, listed, phrase
from exactbeta.model.names import beta_of
from exactbeta.notation.evaluate import Scope, Undefined, Unknown
from exactbeta.notation.tree import Add, Call, Expr, Neg, Num, Sym, call, children, expr

_USUAL_PRIORS = (1, 1), (HALF, HALF), (0, 0)
_OTHERS = {"Binomial", "Bin", "Bernoulli", "Bern", "Uniform", "Unif", "U", "BetaBinomial", "BetaBin", "BB"}
_ALSO_FUNCTIONS = {"N", "C", "exp", "Γ", "Exponential", "Normal", "Dirichlet", "Hypergeometric"}


@dataclass(frozen=True)
class Stated:
    shapes: Shapes
    line: int
    role: str
    """ "prior" or "posterior", where the words say which."""
    name: Sym | None
    summed: bool
    """Whether the shapes were worked out, as in Beta(2 + 7, 2 + 3)."""
    result: Shapes
    """The shapes that its chain ends on."""


class Doubt(NamedTuple):
    line: int
    message: Phrase
    serious: bool = False
    """Whether it matters even under a right answer."""


def is_about_distributions(statement: Statement) -> bool:
    """Beta(3, 2) is a distribution unless its chain goes on to a number; B(3, 2) only after ~."""
    members = [member for member in statement.members if member.readings]
    if any(m.sign == "~" and (not m.readings or _is_other(m)) for m in statement.members):
        return True
    if len(members) == 1 and getattr(members[0].tree, "name", "") == "C" and "." in members[0].text:
        return True  # Binomial(6, 0.6)
    start = next((i for i, m in enumerate(members) if _is_beta(m)), None)
    if start is None:
        return False
    return members[start].sign == "~" or all(_is_beta(m) or _is_other(m) or m.sign == "leads" for m in members[start:])


def _is_beta(member: Member) -> bool:
    return is_distribution(member.tree) and (getattr(member.tree, "name", "") == "Beta" or member.sign == "~")


def _is_other(member: Member) -> bool:
    tree = member.tree
    names = _OTHERS | _ALSO_FUNCTIONS if member.sign == "~" else _OTHERS
    return isinstance(tree, Call | Sym) and tree.name in names


def role_of(statement: Statement) -> str:
    head = statement.members[0].tree if statement.members[0].readings else None
    named = [head.name, head.sub] if isinstance(head, Sym) else []
    clause = statement.lead[
        max((i + 1 for i, word in enumerate(statement.lead) if word in ("→", "gives")), default=0) :
    ]
    for words in ([word.lower() for word in statement.trail[:1]], named, clause[::-1]):
        if roles := [topic for topic in vocabulary.topics(words) if topic in ("prior", "posterior")]:
            return roles[0]
    return "posterior" * ("|" in statement.lead[-3:])


def stated_priors(statements: Sequence[Statement], posteriors: Sequence[Shapes | None]) -> list[Shapes]:
    """Each distribution on the page that could be a prior."""
    trees = [
        (s, member.tree) for s in statements if is_about_distributions(s) for member in s.members if member.readings
    ]
    found = [shapes for s, tree in trees if (shapes := shapes_in(tree, Scope())) and role_of(s) != "posterior"]
    return [shapes for shapes in dict.fromkeys(found) if min(shapes) > 0 and _is_below(shapes, posteriors)]


def _is_below(shapes: Shapes, posteriors: Sequence[Shapes | None]) -> bool:
    return shapes not in posteriors and any(x and shapes[0] <= x[0] and shapes[1] <= x[1] for x in posteriors)


class Distributions:
    def __init__(self, scope: Meanings, record: Record) -> None:
        self.scope, self.record = scope, record
        self.stated: list[Stated] = []
        self.hedged = False
        """Whether a sentence offers one distribution or another."""
        self._doubts: list[Doubt] = []

    def introduce(self, statement: Statement) -> bool:
        """Note the name that it gives to a rate or a count, and say whether that is a count."""
        match [member.tree for member in statement.members if member.readings]:
            case [name, law] if is_count(law) and not self._is_rate(law):
                self.scope.counts[name] = law
                return True
            case [Sym() as name, *_, law] if is_distribution(law):
                self.scope.rates.add(name)
        return False

    def mark(self, statement: Statement) -> None:
        if self.introduce(statement):
            return
        members = [member for member in statement.members if member.readings]
        if definition := derivation(statement):
            self.scope.define(*definition)
        found = [(m, shapes) for m in members if (shapes := shapes_in(m.tree, self.scope)) and not self._is_general(m)]
        resumed = bool(found and self.stated) and statement.members[0].sign == "=" and not statement.lead
        if resumed and self.stated[-1].line >= statement.line - 2 and not self._counts_from(self.stated[-1], found[0]):
            return
        for (_, before), (member, after) in pairwise(found):
            if before != after and member.sign in ("=", "restates", "~"):
                self._miscounted(member, before)
        trees = [self.scope.derived(member.tree) or member.tree for member in members]
        if variable := next((x for x in trees if isinstance(x, Add) or getattr(x, "name", "") in ("max", "min")), None):
            for member, shapes in found[-1:]:
                self._auxiliary(variable, member, shapes)
            return
        if found and self._reflects(found[-1][1], statement.line):
            self.scope.auxiliary.append(found[-1][1])
            return
        head = members[0].tree if members and isinstance(members[0].tree, Sym) else None
        role = "" if "supposing" in vocabulary.topics(statement.lead) else role_of(statement)
        for member, shapes in found[:1] if all(m.sign != "leads" for m, _ in found) else found[-1:]:
            summed = any(isinstance(shape, Add) for shape in children(member.tree))
            own_role = role if member is found[0][0] else ""
            self.stated.append(Stated(shapes, member.line, own_role, head, summed, found[-1][1]))
        differ = len({shapes for _, shapes in found} | {x.shapes for x in self.stated if x.line == statement.line}) > 1
        self.hedged |= differ and "or" in statement.sentence and "prior" not in vocabulary.topics(statement.sentence)

    def _reflects(self, shapes: Shapes, line: int) -> bool:
        """Whether these are the shapes of 1 − X, which the line has just mentioned."""
        match [t.last.tree for t in self.record.threads[-1:] if t.last.line == line]:
            case [Add((Num("1"), Neg(Sym() as rate)))] if (arm := self.scope.arm_of(rate)) is not None:
                return self.scope.setting.shapes[arm] == shapes[::-1]
        return False

    def _auxiliary(self, variable: Expr, member: Member, shapes: Shapes) -> None:
        """1 − X or max(Y, Z) has a distribution of its own, which must at least have its mean."""
        self.scope.auxiliary.append(shapes)
        with suppress(Unknown, Undefined):
            mean = call("E", variable)
            if min(shapes) > 0 and not tolerance.holds(mean, "=", call("betamean", *shapes), self.scope):
                message = phrase("{} does not seem to be {}.", brief(variable), beta_of(*shapes))
                self._doubts.append(Doubt(member.line, message, serious=True))

    def _is_rate(self, node: Expr) -> bool:
        """Whether B(7, 1/2) is a Beta distribution, and not a binomial."""
        shapes = shapes_in(node, self.scope)
        return is_distribution(node) and (not shapes or shapes[1] >= 1 or shapes in self.scope.setting.shapes)

    def _is_general(self, member: Member) -> bool:
        """Whether it has letters that the writer has not given values, as in Beta(a + s, b + f)."""
        return bool(self.scope.symbols(member.tree) - self.scope.definitions.keys() - self.scope.setting.given.keys())

    def _counts_from(self, before: Stated, after: tuple[Member, Shapes]) -> bool:
        if before.summed and before.shapes != after[1]:
            self._miscounted(after[0], before.shapes)
        return not before.summed

    def _miscounted(self, member: Member, shapes: Shapes) -> None:
        if min(shapes) > 0:
            self.record.report(
                member.line, "wrong", phrase("those shapes make {}, not {}.", beta_of(*shapes), member.tree)
            )

    def conclude(self) -> list[Doubt]:
        """Report each distribution that must be wrong, and return those that probably are."""
        setting = self.scope.setting
        known = [shapes for arm in range(setting.arms) for shapes in setting.posteriors(arm)]
        missing = [shapes for shapes in known if all(x.shapes != shapes for x in self.stated)]
        doubts = list(self._doubts)
        for stated in self.stated if known else ():
            arm = self._arm(stated)
            own = setting.posteriors(arm) if arm is not None else known
            if not own or min(stated.shapes) <= 0 or any(self._may_become(shapes, stated.shapes) for shapes in own):
                continue
            could_be_prior = _is_below(stated.shapes, own) or stated.shapes in (*_USUAL_PRIORS, *setting.priors)
            updated = stated.role != "posterior" and not stated.summed and self._goes_on(stated)
            if could_be_prior and (stated.role == "prior" or updated or not missing or stated.shapes in _USUAL_PRIORS):
                continue
            truth = listed(
                [beta_of(*shapes) for shapes in dict.fromkeys(([x for x in own if x in missing] or own)[:3])], "or"
            )
            message = phrase("the posterior is {}, not {}.", truth, beta_of(*stated.shapes))
            of_failures = stated.shapes[::-1] in own and not (arm is not None and setting.is_named(arm))
            claimed = (
                stated.role == "posterior"
                or (stated.summed and setting.arms == 1)
                or (arm is not None and not could_be_prior and not of_failures)
            )
            if (
                claimed
                and (missing or arm is not None)
                and not (could_be_prior and setting.arms == 1 and self._goes_on(stated))
            ):
                self.record.report(stated.line, "wrong", message)
                doubts += self._miscounts(stated)
            elif missing or arm is not None:
                doubts.append(Doubt(stated.line, message, stated.summed or bool(stated.name and not could_be_prior)))
                doubts += self._miscounts(stated)
        return doubts

    def _miscounts(self, stated: Stated) -> list[Doubt]:
        """The count or the sum above that a wrong posterior was made from."""
        setting = self.scope.setting
        if setting.arms != 1 or not (truth := setting.shapes[0]):
            return []
        counts = [t for t in self.record.threads if t.is_count and t.outline and t.line < stated.line]
        for prior in dict.fromkeys((*self.scope.priors, *setting.priors)):
            right, used = ([x - y for x, y in zip(shapes, prior)] for shapes in (truth, stated.shapes))
            for k, noun in enumerate(("successes", "failures")):
                others = [*prior, right[1 - k], sum(right)]
                written = [t for t in counts if t.value == used[k]]
                spare = len(written) > others.count(used[k]) and all(t.value != right[k] for t in counts)
                if spare and right[1 - k] == used[1 - k] and min(right) >= 0:
                    count = written[others.count(used[k])]
                    message = phrase("the count of {} is {}, not {}.", noun, expr(right[k]), count.last.tree)
                    return [Doubt(count.line, message)]
        for first, second in pairwise(counts):
            if (first.value, second.value) == stated.shapes and first.line == second.line:
                return [Doubt(first.line, phrase("the shapes are {} and {}.", *map(expr, truth)))]
        sums = [t for t in self.record.threads if isinstance(t.members[0].tree, Add) and t.line < stated.line]
        for thread, (k, place) in product(sums, enumerate(("first", "second"))):
            if thread.outline == (stated.shapes[k],) != (truth[k],):
                message = phrase("the {} shape is {}, not {}.", place, expr(truth[k]), brief(thread.members[0].tree))
                return [Doubt(thread.line, message)]
        return []

    def _may_become(self, posterior: Shapes, shapes: Shapes) -> bool:
        """Whether these are the posterior's shapes, now or after some of the future patients."""
        gains = [after - before for before, after in zip(posterior, shapes)]
        return (min(gains) >= 0 and sum(gains) < (self.scope.setting.patients or 0)) or shapes == posterior

    def _goes_on(self, stated: Stated) -> bool:
        """Whether a later line has a distribution that more data could make of this one."""
        later = [
            x
            for x in self.stated
            if x.line > stated.line and x.shapes[0] >= stated.shapes[0] and x.shapes[1] >= stated.shapes[1]
        ]
        return (self.scope.setting.arms == 1 or stated.name is None) and any(
            x.shapes != stated.shapes for x in later if x.role != "prior"
        )

    def _arm(self, stated: Stated) -> int | None:
        """The arm that the question itself gives this name to."""
        name, setting = stated.name, self.scope.setting
        if name is None or (setting.arms == 1 and name.name not in "θpX"):
            return None
        arm = 0 if setting.arms == 1 else self.scope.tags.get(tag_of(name))
        return arm if arm is not None and (setting.is_named(arm) or stated.shapes not in setting.shapes) else None
