"""A page of statements, judged under each naming of the arms that it leaves open."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from exactbeta.checker.judgement import seams
from exactbeta.checker.judgement.conclusion import UNCHECKED, Conclusion
from exactbeta.checker.judgement.distributions import stated_priors
from exactbeta.checker.judgement.final_answer import brief
from exactbeta.checker.judgement.marking import Marker
from exactbeta.checker.meanings.arms import namings
from exactbeta.checker.meanings.scope import Meanings
from exactbeta.checker.meanings.setting import Setting
from exactbeta.checker.statements.statement import Statement
from exactbeta.checker.verdict import Finding, Side, Verdict
from exactbeta.document.blocks import phrase
from exactbeta.errors import LimitError

_MENDS = 5  # formulas that are put together on one page; each costs another marking of it


def judge(
    setting: Setting,
    statements: Sequence[Statement],
    words: Sequence[tuple[int, str]],
    conclude: Callable[[Marker], Conclusion],
) -> Verdict:
    """The kindest verdict: a slip counts only if it is one under every naming, and however formulas were cut."""
    verdict, scope = _kindest(setting, statements, words, conclude)
    doubts: list[Finding] = []
    trial = verdict
    for _ in range(_MENDS):
        if trial.correct is not False or not (found := _mended(statements, trial, scope)):
            break
        statements = found.statements
        message = phrase("a formula seems to be cut in pieces; if it is {}, write it so.", brief(found.member.tree))
        doubts.append(Finding(found.member.line, "unread", message))
        trial, scope = _kindest(setting, statements, words, conclude)
        if trial.correct is not False or (trial.line or 0) > found.last_line:
            verdict = _with_doubts(trial, doubts)
    return verdict


def _kindest(
    setting: Setting,
    statements: Sequence[Statement],
    words: Sequence[tuple[int, str]],
    conclude: Callable[[Marker], Conclusion],
) -> tuple[Verdict, Meanings]:
    priors = stated_priors(statements, setting.shapes)
    judged = []
    for tags in namings(setting, statements):
        marker = Marker(Meanings(setting, tags, priors), words)
        marker.mark(statements)
        verdict = replace(conclude(marker).verdict(), read=tuple(_as_read(statements, marker)))
        judged.append((verdict, marker.scope))
        if verdict.correct:
            break
    return max(judged, key=lambda pair: (pair[0].correct is True, pair[0].correct is None, pair[0].line or 0))


def _mended(statements: Sequence[Statement], verdict: Verdict, scope: Meanings) -> seams.Mended | None:
    try:
        return seams.mended(statements, verdict.line or 0, scope)
    except LimitError:  # a join that is too large to evaluate is not what was meant
        return None


def _with_doubts(verdict: Verdict, doubts: list[Finding]) -> Verdict:
    """A sign that we supplied is a guess, so it may acquit but never confirm."""
    findings = tuple(sorted((*doubts, *verdict.findings), key=lambda finding: finding.line))
    if verdict.correct is False:
        return replace(verdict, findings=findings)
    return Verdict(None, UNCHECKED, findings=findings, read=verdict.read)


def _as_read(statements: Sequence[Statement], marker: Marker) -> Iterator[tuple[Side, ...]]:
    """Each side in the reading that was used. A number that a sentence merely mentions is left out."""
    threads = [thread for thread in marker.record.threads if thread.checked]
    held = {(m.line, m.sign, m.text, m.tree) for thread in threads for m in thread.members[1:]}
    for statement in statements:
        sides = []
        for m in statement.members:
            trees = [reading.tree for reading in m.readings]
            used = [tree for tree in trees if (m.line, m.sign, m.text, tree) in held]
            sides.append(Side(m.line, m.sign, next(iter(used or trees), None), m.text, bool(used)))
        if sides[-1].sign or not statement.sentence:
            yield tuple(sides)
