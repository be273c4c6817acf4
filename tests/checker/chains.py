import math
from collections.abc import Sequence

from exactbeta.checker.judgement.distributions import Doubt, stated_priors
from exactbeta.checker.judgement.marking import Marker
from exactbeta.checker.meanings.arms import namings
from exactbeta.checker.meanings.scope import Meanings
from exactbeta.checker.meanings.setting import Setting
from exactbeta.checker.statements.statement import Statement, member
from exactbeta.checker.verdict import Finding
from exactbeta.notation.tree import Chain


def of_chain(chain, line):
    return Statement(tuple(member(sign, tree, line) for sign, tree in zip(("", *chain.signs), chain.members)))


def marked_chains(setting: Setting, chains: Sequence[Chain]) -> tuple[Meanings, list[Finding]]:
    """Whatever is wrong, unread or doubtful in chains that are already notation, numbered from 1; and their scope."""
    statements = [of_chain(chain, line) for line, chain in enumerate(chains, 1)]
    scope = Meanings(setting, namings(setting, statements)[0], stated_priors(statements, setting.shapes))
    scope.work_left = math.inf
    marker = Marker(scope)
    record = marker.mark(statements)
    doubts = [*marker.distributions.conclude(), *(Doubt(t.line, t.doubt) for t in record.threads if t.doubt)]
    return scope, [*record.findings, *record.deferred, *(Finding(line, "unread", why) for line, why, _ in doubts)]
