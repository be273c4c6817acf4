"""`check`: an answer or a page of working, against a result."""

from __future__ import annotations

import numbers
import re
from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal
from typing import Any

from flint import fmpq

from exactbeta import limits
from exactbeta.checker import final_answer, instances, lines, tolerance
from exactbeta.checker.problem import Problem
from exactbeta.checker.verdict import Finding, Verdict
from exactbeta.checker.working import Marker, Side, Thread
from exactbeta.document import phrase
from exactbeta.errors import InputError, UsageError, quoted
from exactbeta.model import inputs
from exactbeta.model.asking import question_of, results_of
from exactbeta.model.results import Formula, Result
from exactbeta.notation import numerals, parser, printers
from exactbeta.notation.tree import Add, Call, Expr, Num, Over, Sym, expr, walk


def check(subject: Any, answer: Any, places: int | None = None) -> Verdict:
    """Judge a final answer, or working of any length, as a tutor would.

    A fraction is an exact claim. A decimal or a percentage is judged at the precision typed, or at `places`.
    The verdict has `correct` (None if undecided), `line` (the first wrong one) and the likely `mistakes`.

    >>> from exactbeta import Beta, check
    >>> event = Beta(3, 2) > Beta(2, 3)
    >>> check(event, "75.7%").correct, check(event, "23/70").mistakes[0].name
    (True, 'dropped_coefficients')
    >>> check(event, "B(5,4) = 1/280\\nB(6,3) = 1/186")
    Not correct. The first slip is on line 2.
    <BLANKLINE>
    Line 2 is wrong: B(6,3) is 1/168, not 1/186.
    """
    truth, *others = results_of(subject, "check")
    if others:
        raise UsageError('check one result at a time, as in check(trial.best()["A"], ...)')
    if places is not None:
        inputs.integer(places, "places", 0, limits.DIGITS)
    verdicts = []
    for instance, values in instances.of(truth):
        problem = Problem(question_of(instance), instance.value, values)
        if isinstance(answer, str):
            verdicts.append(_check_text(answer, problem, instance, places))
        else:
            verdicts.append(final_answer.judge(_as_notation(answer), problem, instance, places))
        if isinstance(truth, Formula):
            tried = ", ".join(f"{printers.plain(symbol)} = {value}" for symbol, value in values.items())
            remark = (f"The symbols were given sample values ({tried}).",)
            verdicts[-1] = replace(verdicts[-1], remarks=(*verdicts[-1].remarks, remark))
    return next((verdict for verdict in verdicts if not verdict.correct), verdicts[0])


def _as_notation(answer: Any) -> Expr:
    if isinstance(answer, Result):
        return answer.written(answer.budget, 10**5) or numerals.decimal(answer.decimal(15))
    if isinstance(answer, numbers.Rational) and not isinstance(answer, bool):
        return expr(fmpq(int(answer.numerator), int(answer.denominator)))
    if hasattr(answer, "free_symbols") and not answer.is_Number:
        return numerals.formula(answer)
    try:
        number = Decimal(str(answer))
    except ArithmeticError:
        number = Decimal("nan")
    if not number.is_finite():
        raise InputError(f"the answer must be text or a finite number, but it is {quoted(answer)}")
    if isinstance(answer, float) and len(number.as_tuple().digits) > 13:
        # The last digits of a computed float are noise.
        return Num(*_scientific(f"{abs(answer):.12e}")) if answer > 0 else numerals.decimal(number)
    return numerals.decimal(number)


def _scientific(text: str) -> tuple[str, int]:
    digits, _, exponent = text.partition("e")
    return digits, int(exponent)


def _sides(statement: lines.Statement, marker: Marker) -> list[Side]:
    """The members that can be read. Those that cannot are reported."""
    sides = []
    for member in statement.members:
        if not member.text:  # words follow the sign, or nothing does
            continue
        try:
            readings = parser.readings(member.text)
        except parser.ParseError as error:
            marker.report(member.line, "unread", (f"{error.summary}.",))
            continue
        tree = readings[0].tree
        several = len(member.starts) > 1 and isinstance(tree, Add)
        term_lines = (
            [member.line_of_term(i) for i in range(min(len(tree.terms), 200))]
            if several and isinstance(tree, Add)
            else []
        )
        sign = parser.relation(member.sign) if sides or statement.members[0].sign else ""
        sides.append(Side(sign, readings, member.line, term_lines))
    return sides


def _is_claim(statement: lines.Statement) -> bool:
    """Prose mentions mathematics without claiming anything, as in "for j = 2, 3, 4" or "the event X > Y"."""
    members = statement.members
    signs = {parser.relation(member.sign) for member in members} - {""}
    if not signs & {"=", "≈", "~"}:
        return not statement.words
    listing = len(members) == 2 and re.fullmatch("[ijk]", members[0].text) and not members[1].text.isdigit()
    return not listing and not (
        len(members) == 2 and re.fullmatch("[XY]", members[0].text) and members[1].text in "xyXY"
    )


def _check_text(text: str, problem: Problem, truth: Result, places: int | None) -> Verdict:
    parser.check_length(text)
    if not text.strip():
        raise InputError("there is nothing to check; give an answer or some working")
    found = lines.statements(text, problem.label_for)
    claims = [statement for statement in found if _is_claim(statement)]
    if not claims and len(lone := [s for s in found if re.search(r"\d", s.members[0].text)]) == 1:
        claims = lone  # "I get 53/70"
    marker = Marker(problem)
    read = [(statement, _sides(statement, marker)) for statement in claims]
    problem.look_ahead(
        [[side.tree for side in sides[:2]] for _, sides in read if len(sides) > 1 and not sides[0].sign]
    )
    candidates: list[Thread] = []
    for statement, sides in read:
        if (
            statement.in_sentence
            and len(sides) > 1
            and isinstance(sides[0].tree, Num)
            and not tolerance.is_decimal(sides[0].tree)
        ):
            sides = [replace(sides[1], sign=""), *sides[2:]]  # "for arm 1 = 5/6"
        if sides and (
            thread := marker.chain(
                sides, statement.words, statement.in_sentence and not problem.has_label(sides[0].tree)
            )
        ):
            if not re.search(r"\b(check|sanity)", statement.words) or problem.is_answer(thread.head):
                candidates.append(thread)
    final = _final(candidates, problem)
    for thread in marker.threads:
        if (
            not thread.links
            and thread is not final
            and thread.name is None
            and not problem.has_label(thread.head)
        ):
            with marker.guarded(thread.last.line):
                if (
                    not tolerance.holds(thread.head, "=", problem.label, problem)
                    and len(list(walk(thread.head))) > 3
                ):
                    marker.report(
                        thread.last.line, "unread", ("it does not say what it equals; add an = sign.",)
                    )
    return _verdict(marker, final, truth, places, single=len(read) == 1 and len(read[0][0].members) <= 2)


def _is_number(node: Expr) -> bool:
    """Whether nothing in it is left to work out but arithmetic."""
    return not any(
        isinstance(part, Over)
        or (isinstance(part, Call) and part.name not in "BCΓ!√")
        or (isinstance(part, Sym) and part.name in "PqmrL")
        for part in walk(node)
    )


def _final(threads: Sequence[Thread], problem: Problem) -> Thread | None:
    """The last chain that names the answer and reaches a number; or else the last that names nothing."""
    ended = [t for t in threads if _is_number(t.last.tree) and not problem.unknowns(t.last.tree)]
    named = [
        t
        for t in ended
        if problem.is_answer(t.head) or (t.name is not None and t.name in (Sym("p"), Sym("q")))
    ]
    loose = [
        t
        for t in ended
        if t.name is None and not problem.has_label(t.head) and (t.last.tree != expr(1) or len(ended) == 1)
    ]
    if named:
        later = [t for t in loose if t.last.line > named[-1].last.line and t.head == named[-1].last.tree]
        return later[-1] if later else named[-1]
    defined = [t for t in ended[-1:] if t.name is not None and _is_right(t, problem)]
    return (defined or loose or [None])[-1]  # type: ignore[list-item]


def _is_right(thread: Thread, problem: Problem) -> bool:
    try:
        return tolerance.holds(thread.last.tree, "=", problem.label, problem)
    except InputError:
        return False


def _verdict(
    marker: Marker, final: Thread | None, truth: Result, places: int | None, single: bool
) -> Verdict:
    problem = marker.problem
    judged: Verdict | None = None
    if final:
        with marker.guarded(final.last.line):
            verdicts = [(final_answer.judge(r.tree, problem, truth, places), r) for r in final.last.readings]
            judged, reading = next((pair for pair in verdicts if pair[0].correct), verdicts[0])
            if reading.assumed:
                marker.report(
                    final.last.line, "note", (f"it was read so that {' and '.join(reading.assumed)}.",)
                )
    findings = sorted(marker.findings, key=lambda finding: finding.line)
    if (final and judged and single and problem.is_answer(final.head)) or (
        final and judged and single and not final.links
    ):
        notes = tuple(f for f in findings if f.status in ("note", "unread"))
        if not any(f.status == "unread" for f in notes):
            return replace(judged, line=final.last.line if judged.correct is False else None, findings=notes)
    wrong = [f.line for f in findings if f.status == "wrong"]
    if final and judged and judged.correct is False and not wrong:
        wrong = [final.last.line]
        findings.append(
            Finding(final.last.line, "wrong", ("its arithmetic holds, but it does not reach the answer.",))
        )
    if wrong:
        summary = phrase("The first slip is on line {}.", str(wrong[0]))
        if judged is None:
            return Verdict(False, summary, wrong[0], tuple(findings))
        if judged.correct is not False:
            right = ("The final answer is right all the same.",)
            return Verdict(False, summary, wrong[0], tuple(findings), remarks=(right,) * bool(judged.correct))
        return Verdict(
            False, summary, wrong[0], tuple(findings), judged.mistakes, (judged.summary, *judged.remarks)
        )
    if any(f.status == "unread" for f in findings):
        remarks = (("The final answer is right.",),) if judged and judged.correct else ()
        return Verdict(
            None, ("Some of the mathematics could not be checked.",), None, tuple(findings), (), remarks
        )
    if judged is None:
        what = (
            "Every line holds, but there is no final answer" if marker.threads else "No mathematics was found"
        )
        return Verdict(
            None, phrase("{}; end with a line such as {} = …", what, problem.label), None, tuple(findings)
        )
    lead = phrase("Every line holds. {}", judged.summary)
    return replace(judged, summary=lead, findings=tuple(findings))
