"""A text into a verdict: it is read, the facts are gathered, and `policy.py` decides."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from exactbeta.checker import messages, policy, vocabulary
from exactbeta.checker.answers import known_mistakes
from exactbeta.checker.answers.targets import Found, Offer, Target
from exactbeta.checker.markup.lines import Line, lines_of
from exactbeta.checker.meanings.arm_names import namings
from exactbeta.checker.meanings.scope import Meanings
from exactbeta.checker.parsing import statements_of
from exactbeta.checker.programs import small_edits
from exactbeta.checker.statements import numbers_in_words
from exactbeta.checker.statements.tokens import strange_characters
from exactbeta.checker.verdict import LineVerdict, Side, Verdict
from exactbeta.checker.working import methods, suspects
from exactbeta.checker.working.equation_chains import EquationChain, Finding, Kind
from exactbeta.checker.working.line_by_line import Working
from exactbeta.checker.working.loose_values import Accounts, is_near
from exactbeta.checker.working.stated_distributions import stated_priors
from exactbeta.document.blocks import Phrase, capitalised, phrase
from exactbeta.errors import quoted
from exactbeta.mistakes import Mistake
from exactbeta.notation.tree import is_numeral

_NO_METHOD = ("No method was recognised, so the reasoning has not been checked.",)


def judge_text(text: str, target: Target, separate: Verdict | None = None) -> Verdict:
    """The verdict on a text. `separate` is the verdict on a final answer that was given apart from it.

    Where the writer has not said which arm is which, each naming is tried, and the kindest verdict stands.
    """
    lines = lines_of(text)
    statements = statements_of(lines)
    priors = stated_priors(statements, target.setting.shapes)
    words = [word for line in lines for word in re.findall(r"[^\W\d_]{3,}", line.text)]
    verdicts = []
    for tags in namings(target.setting, statements):
        working = Working(statements, Meanings(target.setting, tags, priors), words)
        verdicts.append(_Case(lines, working, target, separate).verdict())
        if verdicts[-1].correct:
            break
    return max(verdicts, key=lambda x: (x.correct is True, x.correct is None, x.line is None, x.line or 0))


class _Case:
    """The facts about one reading of a text."""

    def __init__(self, lines: Sequence[Line], working: Working, target: Target, separate: Verdict | None) -> None:
        self.lines, self.working, self.target, self.separate = lines, working, target, separate
        self.record, self.accounts = working.record, Accounts(working.scope, working.record)
        self.own = target.find(working, self.accounts)
        """The final answer that the text itself gives. Beside a separate right answer, nothing is inferred."""
        if separate is not None and separate.correct is not False and not self.own.is_announced:
            self.own = Found()
        self.chains = self.own.offer.chains if self.own.offer else ()
        self.is_alone = separate is None and self._is_only_an_answer()

    def verdict(self) -> Verdict:
        self._report()
        suspect = self._suspect()
        found = self.own if self.separate is None else Found(Offer(0, ()), self.separate)
        judged, lines = found.judged if found.is_final else None, tuple(self._line_verdicts())
        facts = policy.Facts(
            statuses={line.line: line.status for line in lines},
            has_answer=judged is not None,
            answer_is_right=None if judged is None else judged.correct,
            answer_is_separate=self.separate is not None,
            may_state_right_value=not judged and self._may_state_right_value(),
            has_other_value=bool(self.own.others) or (found is not self.own and self._is_wrong(self.own)),
        )
        verdict = Verdict(
            policy.correct(facts),
            messages.of_answer(found, facts, self.target),
            answer=policy.answer(facts),
            line=policy.first_wrong_line(facts),
            suspect=suspect,
            lines=lines,
        )
        if found.judged is not None and (verdict.answer is not None or not found.others):
            verdict = replace(verdict, mistakes=self._mistakes(found.judged), remarks=found.judged.remarks)
        if self.is_alone:
            return replace(verdict, report=tuple(messages.of_reasons(lines)))
        return self._with_working(verdict, facts)

    def _with_working(self, verdict: Verdict, facts: policy.Facts) -> Verdict:
        slip = suspects.first_slip(self.record)
        is_unread = any(x.status == "unread" and x.kind is not Kind.UNPROVED for x in self.record.findings)
        method = self.target.method(self.working, self.accounts, self.own) if verdict.correct or slip else None
        remarks = [*verdict.remarks, messages.next_step(facts, verdict.suspect, self.own)]
        if method or verdict.correct:
            remarks.append(phrase("The method is {}.", methods.DESCRIPTIONS[method]) if method else _NO_METHOD)
        markup = {line.number for line in self.lines if not any(map(str.isalnum, line.text))}
        return replace(
            verdict,
            arithmetic=False if slip else None if is_unread else True,
            method=method,
            report=tuple(messages.of_lines(verdict.lines, markup)),
            remarks=tuple(filter(None, remarks)),
            read=tuple(_as_read(self.working)),
        )

    @staticmethod
    def _is_wrong(found: Found) -> bool:
        return found.judged is not None and found.judged.correct is False

    def _is_only_an_answer(self) -> bool:
        """Whether the text does no more than give a value, perhaps with its name."""
        stated, own = self.working.distributions.stated, self.own
        if own.offer is None or own.others or not own.is_final or "symmetry" in vocabulary.topics(self.working.words):
            return False
        is_worked = any(map(_is_worked, self.chains)) or suspects.first_slip(self.record) is not None
        others = [
            x
            for x in self.record.chains
            if x not in self.chains and not (x.is_number and x.line == own.offer.line and self.accounts.is_given(x))
        ]
        return not (is_worked or others or len(stated) > (0 if self.chains else 1) or any(x.summed for x in stated))

    def _report(self) -> None:
        """Add the findings that need the whole text: on the answer's line, on loose values, and on odd characters."""
        offer, judged, record = self.own.offer, self.own.judged, self.record
        for other in self.own.others:
            record.report(other.line, "unread", phrase("{} may be meant as the answer.", other.written), Kind.UNPROVED)
        if offer is not None and judged is not None and self.own.is_final:
            bare = {x.line for x in self.chains if self.is_alone or not x.checked}
            for line in bare if self.chains else {offer.line}:
                if judged.correct is None:
                    record.report(line, "unread", () if self.separate is None else judged.summary, Kind.UNPROVED)
                elif judged.correct or self.is_alone:
                    record.report(line, "holds" if judged.correct else "wrong")
                elif earlier := [x for x in record.lines("wrong") if x < line]:
                    record.follows(line, earlier[0])
                else:
                    record.report(line, "unread", ("it does not give the right answer.",), Kind.UNPROVED)
        self.accounts.report(self.chains if self.own.is_final else ())
        for each in self.lines:
            if strange := strange_characters(each.text):
                reason = f"the character {quoted(strange[0])} is not understood. Delete it, or type a plain sign."
                record.report(each.number, "unread", (reason,), Kind.ILLEGIBLE)

    def _suspect(self) -> int | None:
        """A guess at where the error starts, if the text ends on a wrong answer, or a separate one is wrong."""
        own, record, offer = self.own, self.record, self.own.offer
        is_step = not own.is_final and len(self.accounts.chains) == 1 and not self.chains[0].anchored
        is_wrong = self._is_wrong(own) and not is_step
        if self.is_alone or not (is_wrong or (offer is None and self.separate is not None and not self.separate)):
            return None
        pairs = zip(self.chains, self.target.values)
        wrong = [(chain, truth) for chain, truth in pairs if not is_near(chain.outline[0], chain.error, [truth])]
        suspects.doubt_counts(self.accounts, self.working.distributions.stated)
        understood = own.judged is not None and any(x.name in known_mistakes.OF_MEANING for x in own.judged.mistakes)
        line = suspects.suspect(self.accounts, wrong, understood)
        if suspects.first_slip(record) is not None:
            return line
        if edit := small_edits.mending(self.lines, self.target.setting):
            line = edit[0]
            record.findings.insert(0, Finding(line, "unread", edit[1], Kind.UNPROVED))
        elif self.chains and (miscopied := suspects.wrong_shape(self.accounts, self.lines, self.chains[0])):
            line = min(miscopied, *record.lines(Kind.DOUBT), *record.lines("wrong"), self.chains[0].line)
            line = None if line in record.lines("wrong") else line
        elif line is None and offer and not record.lines("wrong"):
            line = offer.line
        suspects.withhold(record, self.chains, line if own.is_final else None)
        return line

    def _may_state_right_value(self) -> bool:
        is_mention = not any(x.checked or x.name for x in self.chains)
        closing = " ".join(line.text for line in self.lines if is_mention)
        if self.record.lines(Kind.ILLEGIBLE) or numbers_in_words.has_any(closing):
            return True
        return self.target.is_stated([f"{line.text}\n{line.typed}" for line in self.lines], self.working, self.accounts)

    def _mistakes(self, judged: Verdict) -> tuple[Mistake, ...]:
        """The known mistakes that the working does not rule out."""
        if self.is_alone or not judged.mistakes:
            return judged.mistakes
        is_sum = self.target.method(self.working, self.accounts, self.own) == "sum"
        return known_mistakes.agreeing(judged.mistakes, self.working, is_sum)

    def _line_verdicts(self) -> Iterator[LineVerdict]:
        findings: defaultdict[int, list[Finding]] = defaultdict(list)
        for finding in self.record.findings:
            findings[finding.line].append(finding)
        for line in self.lines:
            if line.is_empty and not findings[line.number]:
                continue
            status = policy.status([x.status for x in findings[line.number] if x.status])
            reasons = [x.reason for x in findings[line.number] if x.reason and x.status in (status, None)]
            yield LineVerdict(
                line.number, status, _joined(list(dict.fromkeys(reasons))[: 1 if status == "unread" else 3])
            )


def _joined(reasons: Sequence[Phrase]) -> Phrase:
    """Clauses as sentences. The first follows a colon, and so keeps its small letter."""
    later = ((" ", capitalised(x[0]) if isinstance(x[0], str) else x[0], *x[1:]) for x in reasons[1:])
    return tuple(part for reason in (*reasons[:1], *later) for part in reason)


def _as_read(working: Working) -> Iterator[Side]:
    """Each side in the reading that was used. A number that a sentence merely mentions is left out."""
    used = {(m.line, m.sign, m.text, m.tree) for chain in working.record.chains for m in chain.members}
    for statement in working.statements:
        for m in statement.members if statement.members[-1].sign or not statement.sentence else ():
            trees = [reading.tree for reading in m.readings]
            chosen = [tree for tree in trees if (m.line, m.sign, m.text, tree) in used]
            is_labelled = m is statement.members[0] and (m.sign or vocabulary.topics(statement.lead))
            label = " ".join(statement.lead) if is_labelled else ""
            yield Side(m.line, m.sign, next(iter(chosen or trees), None), m.text, label)


def _is_worked(chain: EquationChain) -> bool:
    """Whether it does more than write one number in its forms, as 23/70 ≈ 0.3286 does."""
    formulas = suspects.formulas(chain)
    return bool(chain.statement.code) or (len(formulas) > 1 and not all(map(is_numeral, formulas)))
