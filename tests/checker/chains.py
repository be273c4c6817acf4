import math
from collections.abc import Sequence

from exactbeta.checker.meanings.arm_names import namings
from exactbeta.checker.meanings.scope import Meanings
from exactbeta.checker.meanings.setting import Setting
from exactbeta.checker.statements.statement import Statement, member
from exactbeta.checker.working.equation_chains import Finding
from exactbeta.checker.working.line_by_line import Working
from exactbeta.checker.working.stated_distributions import stated_priors
from exactbeta.notation.tree import Chain


def of_chain(chain, line):
    return Statement(tuple(member(sign, tree, line) for sign, tree in zip(("", *chain.signs), chain.members)))


def marked_chains(setting: Setting, chains: Sequence[Chain]) -> tuple[Meanings, list[Finding]]:
    """Whatever is wrong, unread or doubtful in chains that are already notation, numbered from 1; and their scope."""
    statements = [of_chain(chain, line) for line, chain in enumerate(chains, 1)]
    scope = Meanings(setting, namings(setting, statements)[0], stated_priors(statements, setting.shapes))
    scope.work_left = math.inf
    record = Working(statements, scope).record
    doubts = [Finding(chain.line, "unread", chain.doubt) for chain in record.chains if chain.doubt]
    return scope, [*(x for x in record.findings if x.status != "holds"), *doubts]
