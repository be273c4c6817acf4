"""From marked lines to a verdict: the answer, the arithmetic and the method, each judged apart."""

from __future__ import annotations

from dataclasses import replace

from exactbeta.checker import vocabulary
from exactbeta.checker.judgement import claims, closing_words, final_answer, methods, tracing
from exactbeta.checker.judgement.accounting import Accounts, is_near
from exactbeta.checker.judgement.distributions import Doubt
from exactbeta.checker.judgement.ending import CARRIED, Ending, ending, is_worked_out
from exactbeta.checker.judgement.final_answer import brief, is_numeral
from exactbeta.checker.judgement.links import QUADRATURE
from exactbeta.checker.judgement.marking import Marker
from exactbeta.checker.judgement.threads import Thread
from exactbeta.checker.meanings import tolerance
from exactbeta.checker.statements.statement import IS, PRINTS, RESTATES
from exactbeta.checker.verdict import Verdict
from exactbeta.core.real import Real
from exactbeta.document.blocks import Phrase, phrase, words
from exactbeta.notation.evaluate import literal
from exactbeta.notation.tree import Num, Sym, expr

UNCHECKED = ("Some of the mathematics could not be checked.",)
_NO_METHOD = ("No method was recognised, so the reasoning has not been checked.",)
_ASTRAY = 3  # a value in words that is this many times the answer is about something else
_NO_ROOT = ("the answer does not satisfy this equation.",)


class Conclusion:
    """For a question whose answer is one number. `pairs.py` has the others."""

    def __init__(self, marker: Marker, places: int | None) -> None:
        self.marker, self.record, self.scope, self.places = marker, marker.record, marker.scope, places
        self.accounts = Accounts(self.scope, self.record)
        self.doubts = marker.distributions.conclude()
        self.final: list[Thread] = []
        self.final_line = 0
        self._may_be_right = False
        """Whether the right answer is on the page, and may be the one that is meant."""

    def verdict(self) -> Verdict:
        judged, record = self.answer(), self.record
        if not record.lines("wrong") and self.is_hedged():
            return Verdict(None, ("More than one answer is given; give one, or say what each value is.",))
        answer = None if judged is None else judged.correct
        if judged is not None and self.is_only_an_answer():
            notes = tuple(finding for finding in record.findings if finding.status == "note")
            return replace(judged, line=self.final_line if answer is False else None, findings=notes, answer=answer)
        if answer or self._may_be_right:
            self._give_benefit_of_doubt()
        arithmetic = not set(record.lines("wrong")) - record.ties
        if answer is False:
            self._trace()
        elif not record.lines("wrong"):
            self._note_doubts()
        verdict = self._slipped(judged) if record.lines("wrong") else self._unslipped(judged)
        findings = tuple(sorted(record.findings, key=lambda finding: finding.line))
        holds = None if arithmetic and record.lines("unread") else arithmetic
        return replace(verdict, findings=findings, answer=answer, arithmetic=holds)

    def answer(self) -> Verdict | None:
        """The verdict on the final answer alone, if there is one."""
        if (end := ending(self.accounts)) is None:
            return None
        self.final, self.final_line = [end.thread], end.thread.line
        with self.marker.guarded(end.thread.last.line):
            judged = self._judged(end.thread)
            if judged.correct is False:
                return self._wrong_answer(end, judged)
            standing = (thread for thread in self._closing() if thread.line not in self.marker.retractions)
            for thread in (t for t in standing if closing_words.misquotes(t, end.thread.value, self.accounts)):
                self.final, self.final_line = [thread], thread.line
                return final_answer.judge(thread.last.tree, self.scope, None)
            return judged
        return None

    def method(self) -> str | None:
        return methods.recognised(self.accounts, self.marker.words)

    def is_hedged(self) -> bool:
        return any(closing_words.has_alternative(thread, self.accounts) for thread in self.final)

    def example(self) -> Phrase:
        return phrase("{} = …", self.scope.setting.label)

    def lack(self) -> str:
        """Why there is no final answer."""
        found = any(t.outline or t.checked for t in self.record.threads) or self.marker.distributions.stated
        return "Every line holds, but there is no final answer" if found else "No answer was found"

    def _is_one_number(self) -> bool:
        threads = self.record.threads
        alone = len(threads) == 1 and not (threads[0].checked or threads[0].name or self.marker.distributions.stated)
        return alone and is_numeral(threads[0].head)

    def is_only_an_answer(self) -> bool:
        """Whether the page does no more than give a value, perhaps with its name."""
        reasons = self.marker.distributions.stated or "symmetry" in vocabulary.topics(self.marker.words)
        if reasons or self.record.lines("unread") or self.record.threads != self.final or not self.final:
            return False
        (thread,) = self.final
        members = thread.members[thread.answers and thread.name is None :]
        return len(members) == 1 and set(self.record.lines("wrong")) <= {members[0].line} and not thread.statement.code

    def _judged(self, thread: Thread) -> Verdict:
        verdicts = [final_answer.judge(reading.tree, self.scope, self.places) for reading in thread.last.readings]
        chosen = next((i for i, verdict in enumerate(verdicts) if verdict.correct), 0)
        self.marker.links.note(thread.last.line, thread.last.readings[chosen])
        judged, last = verdicts[chosen], thread.last.tree
        slipped = thread.slip and judged.correct is False
        if judged.correct or slipped or self.places is not None or not isinstance(last, Num):
            return judged
        for member in reversed(thread.members[:-1]):
            if is_numeral(member.tree) or (
                judged.correct is None and (thread.statement.code or is_worked_out(member.tree))
            ):
                earlier = final_answer.judge(member.tree, self.scope, None)
                if earlier.correct or (judged.correct is None and earlier.correct is False):
                    return earlier  # the last member is a rougher form of this one, and that link has been checked
        if judged.correct is None and len(self.record.threads) + thread.checked > 1 + thread.answers:
            rough = tolerance.close(literal(last), self.scope.setting.answer, tolerance.unit(last))
            return judged if rough else final_answer.judge(expr(literal(last).constant), self.scope, None)
        if judged.correct is False and self._is_rounded_on_the_way(last, thread.last.sign):
            sentence = self.scope.setting.truth.sentence()
            return Verdict(True, phrase("{} The last digits of {} differ only by rounding on the way.", sentence, last))
        return judged

    def _is_rounded_on_the_way(self, last: Num, sign: str) -> bool:
        own = tolerance.unit(last) / 2
        if sign != PRINTS and tolerance.close(self.scope.errors.get(last, own), Real.of(0), own):
            return False
        allowed = own + QUADRATURE if sign == PRINTS else own * CARRIED
        return tolerance.close(literal(last), self.scope.setting.answer, allowed)

    def _wrong_answer(self, end: Ending, judged: Verdict) -> Verdict | None:
        thread, record = end.thread, self.record
        unread = not thread.answers and any(line >= thread.line for line in record.lines("unread"))
        cut = self._is_put_right(thread) or (self._has_right_value() and self._may_not_be_the_end(thread))
        self._may_be_right = cut
        if cut or (not record.lines("wrong") and (unread or not end.sure)):
            message = phrase("it is not clear whether {} is meant as the answer.", brief(thread.last.tree))
            record.report(thread.line, "unread", message)
            return None
        if len(record.threads) == 1 and not thread.checked:
            return judged
        other = final_answer.other_question(thread.head, thread.last.tree, thread.anchored, self.scope)
        return replace(judged, remarks=(other,)) if other else judged

    def _is_put_right(self, thread: Thread) -> bool:
        """Whether a later line ends on the right answer, with nothing to make it another quantity."""
        if is_near(thread.value, thread.error, self.accounts.marks.headlines[1:2]):
            return False  # then the two events were exchanged
        later = [t for t in self.accounts.threads if t.line > thread.line and not (t.anchored or t.is_supposed)]
        values = [t.last.tree for t in later if is_numeral(t.last.tree) and not t.is_count]
        return bool(values) and final_answer.judge(values[-1], self.scope, None).correct is True

    def _may_not_be_the_end(self, thread: Thread) -> bool:
        """Whether a chain that has reached the answer may only seem to go on to another value."""
        failures = [x for x in self.record.findings if x.status == "wrong" and x.line >= thread.line]
        if thread.last.exposed or not is_numeral(thread.last.tree) or self.record.unsure.intersection(failures):
            return True
        far = claims.are_far_apart(thread.value, self.accounts.marks.headlines[0], _ASTRAY)
        return far and thread.last.sign in (IS, RESTATES)

    def _has_right_value(self) -> bool:
        """Whether the last chain passes through the answer."""
        numerals = (member.tree for thread in self.final for member in thread.members if is_numeral(member.tree))
        return any(final_answer.judge(tree, self.scope, None).correct for tree in numerals)

    def _closing(self) -> list[Thread]:
        """What follows the last place where the final answer is written as a number."""
        threads = self.accounts.threads
        if not self.final or not self.final[-1].outline:
            return []
        final = self.final[-1]
        same = (
            i
            for i, t in enumerate(threads)
            if is_numeral(t.last.tree) and is_near(t.value, t.error + final.error, final.outline)
        )
        return threads[max(same, default=len(threads)) + 1 :]

    def _give_benefit_of_doubt(self) -> None:
        """Under a right answer, a false link may be our misreading, or a slip that the writer has taken back."""
        habitual = sum(thread.has_failed for thread in self.record.threads) > 1  # slips would have reached the answer
        for finding in [x for x in self.record.findings if x.status == "wrong"]:
            sides, linked = self.record.inferred.get(finding, ((), False))
            if {finding.line, finding.line + 1} & self.marker.retractions:
                self.record.doubt(finding, "It may have been taken back.")
            elif finding in self.record.unbracketed:
                self.record.doubt(finding, "Brackets seem to be missing.")
            elif (len(sides) == 2 and claims.are_far_apart(*sides)) or (
                sides and not linked and is_near(sides[-1], 0, self.accounts.marks.numbers)
            ):
                self.record.doubt(finding, "The two may not be meant to be equal.")
            elif habitual or finding in self.record.unsure:
                self.record.doubt(finding, "It may have been misread.")
        if not self.record.lines("wrong"):
            self.record.findings = [x for x in self.record.findings if x.status != "follows"]

    def _trace(self) -> None:
        """The answer is wrong. Unless a step of arithmetic has been caught first, find where it went astray."""
        record = self.record
        wrong = record.lines("wrong")
        limit = wrong[0] if wrong else self.final_line
        if record.deferred and not wrong:
            limit = max(thread.last.line for thread in record.threads)
        suspects = [*self.doubts, *(Doubt(line, _NO_ROOT) for line in record.unsatisfied)]
        suspects += [Doubt(x.line, x.message) for x in record.deferred if record.unsatisfied]
        astray = tracing.first_astray(self.accounts, limit, self.final)
        if astray and astray.statement.code:  # a command may only show what an earlier one worked out
            astray = next(t for t in self.accounts.threads if t.members[0].tree == astray.members[0].tree)
        if astray and astray not in self.final and (astray.doubt or not wrong or limit in record.ties):
            stray = "the wrong answer most likely starts at {}."
            suspects.append(Doubt(astray.line, astray.doubt or phrase(stray, brief(astray.members[0].tree))))
        first = min(suspects, key=lambda suspect: suspect.line, default=None)
        if first and first.line < limit + (not wrong):
            record.report(first.line, "wrong", first.message)
        elif not wrong and record.deferred:
            record.findings += record.deferred
        elif not wrong and record.commands and record.commands[-1] < self.final_line <= record.commands[-1] + 2:
            record.report(record.commands[-1], "wrong", ("the value that it gives is not the answer.",))
        elif not wrong:
            record.report(self.final_line, "wrong", ("the value that it ends on is not the answer.",))

    def _note_doubts(self) -> None:
        """With no slip proved, whatever has not been accounted for leaves the verdict open."""
        doubts = [doubt for doubt in self.doubts if doubt.serious]
        doubts += [Doubt(line, _NO_ROOT) for line, serious in self.record.unsatisfied.items() if serious]
        doubts += [Doubt(finding.line, finding.message) for finding in self.record.deferred]
        closing = self._closing()
        for thread in self.accounts.threads:
            if thread.line not in self.marker.retractions:
                doubts.append(Doubt(thread.line, self._doubt(thread, thread in closing and thread.name is None)))
        for line, message, _ in doubts:
            if message:
                self.record.report(line, "unread", message)

    def _doubt(self, thread: Thread, closing: bool) -> Phrase:
        accounts, last = self.accounts, thread.last.tree
        reused = getattr(thread.name, "name", "") in ("f", "F", "P")  # for an integrand, its integral, or a step
        if thread.doubt and not (reused and accounts.is_landmark(thread)):
            return thread.doubt
        if self._is_unaccounted_for(thread, closing) or accounts.is_unexplained_polynomial(thread):
            return phrase("nothing shows where {} comes from; write what it equals.", brief(last))
        if closing and self.final and (slip := closing_words.doubt(thread, accounts)):
            return slip
        if thread.is_suspect:
            return phrase("{} does not seem to equal what follows it.", brief(last))
        place = accounts.threads.index(thread)
        if thread.name != Sym("x") and tracing.miscopies(accounts.threads[place : place + 2], accounts):
            return ("these are not the shapes of any rate here.",)
        if (formula := methods.coincidence(thread, self.scope)) is not None:
            return phrase("{} gives the answer for these shapes, but not for others.", brief(formula))
        return ()

    def _is_unaccounted_for(self, thread: Thread, closing: bool) -> bool:
        if thread in self.final or not self.accounts.is_bare(thread):
            return False
        if closing and closing_words.digresses(thread, self.accounts):
            return False
        return not self.accounts.is_accounted_for(thread, closing and not thread.checked)

    def _slipped(self, judged: Verdict | None) -> Verdict:
        first = self.record.lines("wrong")[0]
        caught = first in self.marker.caught - self.record.ties
        method = self.method() if caught else None
        remarks: list[Phrase] = []
        if judged is not None and judged.correct:
            remarks = [("The final answer is right all the same.",)]
        elif judged is not None and judged.correct is False:
            # Once the slip has been found, there is no need to guess at it.
            said = words(judged.summary).lower() in (words(x.message).lower() for x in self.record.findings)
            remarks = [*[judged.summary] * (not said), *judged.remarks * (not caught and first >= self.final_line)]
        mistakes = judged.mistakes if judged is not None and judged.correct is False else ()
        summary = phrase("The first slip is on line {}.", str(first))
        return Verdict(False, summary, first, (), mistakes, (*remarks, *_followed(method)), method)

    def _unslipped(self, judged: Verdict | None) -> Verdict:
        if self.record.lines("unread"):
            remarks = (("The final answer is right.",),) * bool(judged)
            return Verdict(None, UNCHECKED, remarks=remarks)
        if judged is None:
            return Verdict(None, phrase("{}; end with a line such as {}", self.lack(), self.example()))
        method = self.method()
        summary = phrase("Every line holds. {}", judged.summary)
        return replace(
            judged, summary=summary, remarks=(*judged.remarks, *(_followed(method) or [_NO_METHOD])), method=method
        )


def _followed(method: str | None) -> list[Phrase]:
    return [phrase("The method is {}.", methods.DESCRIPTIONS[method])] if method else []
