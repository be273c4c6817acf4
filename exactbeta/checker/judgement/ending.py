"""Which chain is the final answer."""

from __future__ import annotations

from typing import NamedTuple

from exactbeta.checker import vocabulary
from exactbeta.checker.judgement.accounting import PRECISE, Accounts, is_near
from exactbeta.checker.judgement.equations import ROOTS
from exactbeta.checker.judgement.final_answer import is_numeral
from exactbeta.checker.judgement.names import FACTS, TOPICS
from exactbeta.checker.judgement.threads import Thread
from exactbeta.checker.meanings.setting import mentions
from exactbeta.core.rounding import to_float
from exactbeta.notation.tree import PI, Call, Expr, Over, Sym, free_symbols, walk

CARRIED = 3  # times its own rounding by which a last digit may be out, after rounding on the way
ANSWERING = {"probability", "answer", "result"}
NEUTRAL = {"governing", "posterior", "bounding"}
"""The topics of a sentence that gives the answer, and those that say nothing either way."""
_LETTERS = {"Compare": "q", "Mean": "m"}


class Ending(NamedTuple):
    thread: Thread
    sure: bool = True
    """Whether the page can be said to end on it, even if it is not the answer."""


def is_worked_out(node: Expr) -> bool:
    """Whether nothing in it is left to find but arithmetic."""
    return not any(
        isinstance(part, Over)
        or (isinstance(part, Call) and part.name not in FACTS)
        or (isinstance(part, Sym) and part.name in tuple("PqmrL"))
        for part in walk(node)
    )


def ending(accounts: Accounts) -> Ending | None:
    """The last chain that says it is the answer; or else the last that is the answer; or else the last result."""
    answer = to_float(accounts.scope.setting.answer)
    values = [t for t in accounts.threads if len(t.outline) == 1 and _has_value(t)]
    right = [t for t in values if is_near(t.value, CARRIED * t.error, [answer]) and t.value * answer >= 0]
    right = [t for t in right if t.topic != "bounding" and (t.error < abs(answer) / PRECISE or t is values[-1])]
    if right[-1:] == values[-1:] and _only_rounds(values[-2:], answer):
        right, values = right[:-1], values[:-1]
    solved = values[-1:] if accounts.scope.setting.kind in ROOTS else []  # there, "x = 0.3" is no substitution
    remarks = [t for t in right[1:] if _is_remark(t) and not is_near(t.value, t.error, [answer])]
    right = [t for t in right if t not in remarks]  # one that is merely near does not replace it
    values = [t for t in values if t in right or not (t.is_supposed or (t.is_bookkeeping and t not in solved))]
    if claimed := [t for t in values if _is_labelled(t, accounts) or _is_announced(t, values)]:
        last = claimed[-1]
        onward = [t for t in _after(last, values) if t.head == last.last.tree and t.name is None and t.checked]
        return Ending((onward or claimed)[-1])
    offered = [t for t in values if t.topic != "check" and not _is_tally(t, values) and not _is_step(t)]
    offered = [t for t in offered if t in right or not _quotes_question(t, accounts)] or offered
    written = [t for t in right if t in offered[-1:] or not accounts.scope.symbols(t.last.tree) - {PI}]
    if written := [t for t in written if t.checked or t in offered or t is values[-1]]:
        return _at_or_past(written, offered, accounts)
    end = _last_result(offered, accounts)
    if end is None or len(accounts.threads) == 1:
        return end
    precise = [t for t in accounts.threads if is_numeral(t.last.tree) and t.error < abs(answer) / PRECISE]
    used = [x for x, _ in end.thread.parts[1:]] if end.thread.checked else []
    seen = not is_near(answer, 0, used) and any(is_near(t.value, t.error, [answer]) for t in precise)
    tally = end.thread.value.is_integer() and bool(end.thread.statement.sentence)
    return Ending(end.thread, end.sure and not seen and not tally)


def _has_value(thread: Thread) -> bool:
    """A chain may end by saying what its number is, as in 3/7 = 1 − E[Y]."""
    return is_worked_out(thread.last.tree) or (thread.slip is None and is_numeral(thread.members[0].tree))


def _is_remark(thread: Thread) -> bool:
    said = vocabulary.topics(thread.statement.sentence)
    return thread.statement.aside or (not thread.checked and bool(set(said) - {*ANSWERING, *NEUTRAL}))


def _only_rounds(threads: list[Thread], answer: float) -> bool:
    """Whether the second is a rough remark on the first, which is not the answer: "39/64, a little over 0.6"."""
    if len(threads) < 2:
        return False
    fine, rough = threads
    restates = not rough.checked and fine.line <= rough.line and is_near(rough.value, 2 * rough.error, fine.outline)
    coarse = fine.error * PRECISE < rough.error > abs(answer) / PRECISE
    return restates and coarse and not is_near(fine.value, CARRIED * fine.error, [answer])


def _is_labelled(thread: Thread, accounts: Accounts) -> bool:
    """E[X²] or q₁ may equal the quantity that was asked for, but need not say so."""
    setting = accounts.scope.setting
    own = "P", getattr(setting.label, "name", ""), _LETTERS.get(setting.kind, "")
    return thread.answers and (getattr(thread.head, "name", "") in own or thread.is_reworked)


def _after(thread: Thread, threads: list[Thread]) -> list[Thread]:
    return threads[threads.index(thread) + 1 :] if thread in threads else []


def _at_or_past(right: list[Thread], offered: list[Thread], accounts: Accounts) -> Ending:
    """The right value is on the page; but the working may go on past it."""
    later = _after(right[-1], accounts.threads)
    if rivals := [t for t in offered if t in later and _is_rival(t, right[-1], accounts)]:
        last = rivals[-1]
        same = not isinstance(last.name, Sym) or last.name == right[-1].name
        means = (float(a / (a + b)) for a, b in filter(None, accounts.scope.setting.shapes))
        chance = accounts.scope.setting.arms > 1 and not right[-1].anchored and is_near(right[-1].value, 0, means)
        return Ending(last, last.topic == "result" or ((same or chance) and not accounts.is_headline(last)))
    exact = [t for t in right if not t.error]
    return Ending((exact or [t for t in right if t.error < abs(t.value) / PRECISE] or right)[-1])


def _last_result(offered: list[Thread], accounts: Accounts) -> Ending | None:
    worked = [t for t in offered if not t.statement.aside and _is_result(t)]
    own = [t for t in worked if not t.anchored]
    if own and not accounts.is_landmark(own[-1]):  # what follows it are true remarks, such as a mean
        return Ending(own[-1])
    later = _after(worked[-1], offered) if worked else []
    if strays := [t for t in later if not (t.statement.aside or accounts.is_landmark(t) or accounts.is_data(t))]:
        return Ending(strays[-1])  # the last thing worked out was a right step, and the rest is told in words
    if worked:
        return Ending(worked[-1])
    if not offered:
        return None
    last = offered[-1]
    told = "probability" in vocabulary.topics(last.statement.trail[:2]) and last is accounts.threads[-1]
    return Ending(last, len(offered) == 1 or told or not accounts.is_headline(last))


def _is_result(thread: Thread) -> bool:
    said = thread.topic in ("probability", "result") or not thread.statement.sentence
    return said or thread.checked or thread.name is not None


def _is_announced(thread: Thread, values: list[Thread]) -> bool:
    """Whether it follows "Answer:", and its own head does not make it another quantity."""
    labelled = thread.anchored or (thread.name is None and isinstance(thread.head, Call) and thread.checked)
    return thread.topic == "answer" and not labelled and not (thread.statement.trail and _is_tally(thread, values))


def _is_rival(thread: Thread, right: Thread, accounts: Accounts) -> bool:
    computed = thread.checked and not all(is_numeral(member.tree) for member in thread.members)
    denied = "bounding" in vocabulary.topics(thread.statement.lead)
    compares = thread.name is None and len(free_symbols(thread.head)) > 1 and mentions(thread.head, "E")
    if thread.anchored or thread.statement.aside or denied or (compares and right.topic == "probability"):
        return False
    label = thread.statement.lead
    if len(label) == 1 and label[0].isalpha() and label == right.statement.lead and thread.members[0].sign == "=":
        return thread is accounts.threads[-1]  # the same word is given another value
    if not computed:
        alone = not (thread.statement.sentence or thread.name) and is_numeral(thread.last.tree)
        named = bool(thread.doubt) and thread.topic == TOPICS.get(accounts.scope.setting.kind)
        last = thread is accounts.threads[-1] and thread.line > right.line
        return last and (named or (alone and not accounts.is_accounted_for(thread, closing=True)))
    if isinstance(thread.name, Call):
        return (right.anchored and right.name is not None) or not accounts.is_accounted_for(thread, closing=True)
    if thread.topic in ("probability", "result") or (not thread.statement.lead and thread.name is None):
        return True
    return thread.name is not None and not accounts.is_accounted_for(thread, closing=False)


def _is_tally(thread: Thread, values: list[Thread]) -> bool:
    """Whether it is a whole number among other values, such as "2 terms" or a total of 1."""
    return len(values) > 1 and (thread.is_count or (thread.value == 1 and thread.topic != "answer"))


def _quotes_question(thread: Thread, accounts: Accounts) -> bool:
    """Whether it only mentions the threshold, as in "the chance that it is over 30%"."""
    mentioned = len(thread.members) == 1 and not thread.members[0].sign and bool(thread.statement.lead)
    linked = "".join(thread.statement.lead[-1:]).lower() in vocabulary.LINKS
    return mentioned and not linked and is_near(thread.value, 0, map(float, accounts.scope.setting.points))


def _is_step(thread: Thread) -> bool:
    """Whether its head makes it a step on the way: B(5,4), or t₂."""
    if thread.statement.code:
        return False
    if isinstance(thread.name, Sym):
        return thread.name.name in ("t", "T") and thread.name.sub.isdigit()
    return thread.checked and isinstance(thread.head, Call) and thread.head.name in FACTS
