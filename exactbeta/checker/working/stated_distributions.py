"""Statements such as θ | y ~ Beta(2 + 7, 2 + 3) = Beta(9, 5), in which Beta is a distribution and not a number."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import pairwise

from exactbeta.checker import vocabulary
from exactbeta.checker.meanings import tolerance
from exactbeta.checker.meanings.arm_names import derivation, is_distribution, shapes_in, tag_of
from exactbeta.checker.meanings.counts import is_count
from exactbeta.checker.quoting import brief
from exactbeta.checker.statements.statement import LEADS, Member, Statement
from exactbeta.checker.working.equation_chains import Kind
from exactbeta.checker.working.links import Links
from exactbeta.core.numbers.conversions import Shapes
from exactbeta.document.blocks import listed, phrase
from exactbeta.model.names import beta_of
from exactbeta.notation.evaluate import Scope, Undefined, Unknown
from exactbeta.notation.tree import Add, Call, Expr, Sym, call, children, free_symbols

_OTHERS = {"Binomial", "Bin", "Bernoulli", "Bern", "Uniform", "Unif", "U", "BetaBinomial", "BetaBin", "BB"}
_ALSO_FUNCTIONS = {"N", "C", "exp", "Γ", "Exponential", "Normal", "Dirichlet", "Hypergeometric"}
_ARMS = 3  # that a wrong posterior without a name may be meant for


@dataclass
class Stated:
    """A Beta distribution that the writer states, with the shapes that its chain ends on."""

    shapes: Shapes
    line: int
    role: str
    """ "prior" or "posterior", where the words say which."""
    summed: bool
    """Whether the shapes were worked out, as in Beta(2 + 7, 2 + 3)."""
    statement: Statement
    truth: Shapes | None = None
    """The shapes that it should have had, if it is wrong."""


def is_about_distributions(statement: Statement) -> bool:
    """Beta(3, 2) is a distribution unless its chain goes on to a number; B(3, 2) only after ~."""
    members = [member for member in statement.members if member.readings]
    if any(m.sign == "~" and (_is_other(m) if m.readings else m.text.startswith("U")) for m in statement.members):
        return True
    start = next((i for i, m in enumerate(members) if _is_beta(m)), None)
    if start is None or len(members) < len(statement.members) - (not statement.members[0].readings):
        return False
    return members[start].sign == "~" or all(_is_beta(m) or _is_other(m) or m.sign == LEADS for m in members[start:])


def _is_beta(member: Member) -> bool:
    return is_distribution(member.tree) and (getattr(member.tree, "name", "") == "Beta" or member.sign == "~")


def _is_other(member: Member) -> bool:
    tree = member.tree
    names = _OTHERS | _ALSO_FUNCTIONS if member.sign == "~" else _OTHERS
    return isinstance(tree, Call | Sym) and tree.name in names


def role_of(statement: Statement) -> str:
    """ "prior" or "posterior", if the words or the name beside a distribution say which it is."""
    head = statement.members[0].tree if statement.members[0].readings else None
    named = [head.name, head.sub] if isinstance(head, Sym) else []
    start = max((i + 1 for i, word in enumerate(statement.lead) if word in ("→", "gives")), default=0)
    for words in (statement.trail[:1], named, statement.lead[start:][::-1]):
        if roles := [topic for topic in vocabulary.topics(words) if topic in ("prior", "posterior")]:
            return roles[0]
    return "posterior" if "|" in statement.lead[-3:] else ""


def stated_priors(statements: Sequence[Statement], posteriors: Sequence[Shapes | None]) -> list[Shapes]:
    """Each distribution on the page that could be a prior."""
    found = [shapes for statement, shapes in _in_numbers(statements) if role_of(statement) != "posterior"]
    return [shapes for shapes in dict.fromkeys(found) if min(shapes) > 0 and _is_below(shapes, posteriors)]


def _in_numbers(statements: Sequence[Statement]) -> list[tuple[Statement, Shapes]]:
    members = [(s, member) for s in filter(is_about_distributions, statements) for member in s.members]
    return [(s, shapes) for s, member in members if member.readings and (shapes := shapes_in(member.tree, Scope()))]


def _is_below(shapes: Shapes, posteriors: Sequence[Shapes | None]) -> bool:
    """Whether more data could turn these shapes into one of the posteriors."""
    return shapes not in posteriors and any(x and shapes[0] <= x[0] and shapes[1] <= x[1] for x in posteriors)


class Distributions:
    """Compares each Beta distribution that the writer states with those of the question."""

    def __init__(self, links: Links, statements: Sequence[Statement]) -> None:
        self.links, self.scope, self.record = links, links.scope, links.record
        self.stated: list[Stated] = []
        self._on_page = {shapes for _, shapes in _in_numbers(statements)}
        for statement in filter(is_about_distributions, statements):
            self._introduce(statement)

    def _introduce(self, statement: Statement) -> bool:
        """Note the name that a statement gives to a rate or a count, and say whether that is a count."""
        match [member.tree for member in statement.members if member.readings]:
            case [name, law] if is_count(law) and not self._is_rate(law):
                self.scope.counts[name] = law
                return True
            case [Sym() as name, *_, law] if is_distribution(law):
                self.scope.rates.add(name)
        return False

    def _is_rate(self, node: Expr) -> bool:
        """Whether B(7, 1/2) is a Beta distribution, and not a binomial."""
        shapes = shapes_in(node, self.scope)
        return is_distribution(node) and (not shapes or shapes[1] >= 1 or shapes in self.scope.setting.shapes)

    def mark(self, statement: Statement) -> None:
        if self._introduce(statement):
            return
        members = [member for member in statement.members if member.readings]
        if definition := derivation(statement):
            self.scope.define(*definition)
        found = [(m, shapes) for m in members if (shapes := shapes_in(m.tree, self.scope)) and not self._is_general(m)]
        if not found:
            return
        (member, shapes), role = found[-1], role_of(statement)
        for (_, first), (second, then) in pairwise(found):
            if first != then and second.sign != LEADS and min(first) > 0:
                reason = phrase("those shapes make {}, not {}.", beta_of(*first), second.tree)
                self.record.report(second.line, "wrong", reason)
        trees = [self.scope.derived(x.tree) or x.tree for x in members]
        trees += [x.last.tree for x in self.record.chains[-1:] if x.last.line == member.line and len(members) == 1]
        if variable := next(filter(self._is_own_variable, trees), None):
            self._of_own_variable(variable, member, shapes)
            return
        summed = any(isinstance(shape, Add) for x, _ in found for shape in children(x.tree))
        if "supposing" not in vocabulary.topics(statement.lead):
            self.stated.append(Stated(shapes, member.line, role, summed, statement))
            self._compare(self.stated[-1], self._arm(statement, shapes))

    def _is_general(self, member: Member) -> bool:
        """Whether it has letters that the writer has not given values, as in Beta(a + s, b + f)."""
        return bool(self.scope.symbols(member.tree) - self.scope.definitions.keys() - self.scope.setting.given.keys())

    def _is_own_variable(self, node: Expr) -> bool:
        rates = [x for x in free_symbols(node) if self.scope.arm_of(x) is not None and x.name not in "xyp"]
        return bool(rates) and (isinstance(node, Add) or getattr(node, "name", "") in ("max", "min"))

    def _of_own_variable(self, variable: Expr, member: Member, shapes: Shapes) -> None:
        """1 − X or max(Y, Z) has a distribution of its own, which must at least have its mean."""
        self.scope.auxiliary.append(shapes)
        with suppress(Unknown, Undefined):
            if min(shapes) > 0 and tolerance.holds(call("E", variable), "=", call("betamean", *shapes), self.scope):
                self.record.report(member, "holds")
                return
        self.record.doubt(member.line, phrase("{} does not seem to be {}.", brief(variable), member.tree))

    def _arm(self, statement: Statement, shapes: Shapes) -> int | None:
        """The arm that a statement names, if the question itself gives that name to an arm."""
        setting, first = self.scope.setting, statement.members[0]
        words = [word for word in statement.lead[-3:] if word in setting.names.tags and setting.is_path]
        name = first.tree if first.readings and not words else Sym(words[-1]) if words else None
        if not isinstance(name, Sym) or (setting.arms == 1 and name.name not in "θpX"):
            return None
        arm = 0 if setting.arms == 1 else self.scope.tags.get(tag_of(name))
        return arm if arm is not None and (setting.is_named(arm) or shapes not in setting.shapes) else None

    def _compare(self, stated: Stated, arm: int | None) -> None:
        """A distribution holds if the rate has it at some time. One that may be a prior claims nothing."""
        setting, shapes, line = self.scope.setting, stated.shapes, stated.line
        arms = range(setting.arms) if arm is None else [arm]
        posteriors = [x for j in arms for x in setting.posteriors(j)]
        earlier = [x for stage in self.links.stages for j in arms for _, x in stage.components(j)]
        missing = [x for x in dict.fromkeys(posteriors) if x not in self._on_page]
        if shapes in posteriors or (shapes in earlier and (stated.role != "posterior" or setting.is_path)):
            self.record.report(line, "holds")
            return
        if min(shapes) <= 0 or not posteriors:
            self.record.report(line, "unread", ("this distribution could not be compared with the question.",))
            return
        is_prior = stated.role == "prior" or (stated.role == "" and shapes in setting.priors)
        if _is_below(shapes, posteriors) and (not earlier if is_prior else not missing):
            self.links.stages += [setting.with_shapes(j, shapes) for j in arms[:_ARMS] if not earlier]
            return
        if any(0 <= min(gains := [u - v for u, v in zip(shapes, x)]) < sum(gains) < setting.ahead for x in posteriors):
            return  # it is the posterior after some of the future patients
        noun, truths = ("prior", earlier) if is_prior and earlier else ("posterior", missing or posteriors)
        reason = phrase(
            "the {} is {}, not {}.", noun, listed([beta_of(*x) for x in truths[:3]], "or"), beta_of(*shapes)
        )
        if setting.is_path:
            reason = phrase("{} is not the distribution of this arm at any time.", beta_of(*shapes))
        is_given = earlier and not is_prior and stated.statement.members[-1].sign == "~"
        said = stated.role == "posterior" or (stated.summed and setting.arms == 1) or is_given
        if (said and missing) or (arm is not None and (setting.is_path or not _is_below(shapes, posteriors))):
            self.record.report(line, "wrong", reason, Kind.MISNAMED)
        else:
            self.record.doubt(line, reason)
        stated.truth = truths[0]
        lacking = [j for j in arms if setting.shapes[j] not in self._on_page or len(arms) == 1]
        so_far = self.links.mistaken[-1][0] if self.links.mistaken else setting
        self.links.mistaken += [(so_far.with_shapes(j, shapes), line) for j in lacking[:_ARMS]]
        self.links.slips.note(beta_of(*shapes), beta_of(*truths[0]), line)
