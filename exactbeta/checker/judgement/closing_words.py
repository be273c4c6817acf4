"""Values that stand beside or after the answer: an alternative, a misquotation, or a remark on something else."""

from __future__ import annotations

from exactbeta.checker import vocabulary
from exactbeta.checker.judgement import claims
from exactbeta.checker.judgement.accounting import Accounts, is_near
from exactbeta.checker.judgement.ending import ANSWERING, NEUTRAL
from exactbeta.checker.judgement.equations import ROOTS
from exactbeta.checker.judgement.final_answer import brief, is_numeral
from exactbeta.checker.judgement.names import TOPICS
from exactbeta.checker.judgement.threads import Thread
from exactbeta.checker.statements.statement import LEADS, RESTATES
from exactbeta.document.blocks import Phrase, phrase
from exactbeta.notation.tree import Expr, Num

_HEDGES = {"or", "either", "maybe", "perhaps", "possibly", "probably", "and", "else"}
_SENTENCE = 5  # words that show a number to be a remark, and not a step
_ROUGH_ODDS = 1.2  # the factor by which "about 3 to 1" may be out


def misquotes(thread: Thread, right: float, accounts: Accounts) -> bool:
    """Whether it gives the answer again, and differently."""
    tree, statement = thread.last.tree, thread.statement
    if not (accounts.is_bare(thread) and is_numeral(tree)) or "bounding" in vocabulary.topics(statement.trail[:2]):
        return False
    if "±" in statement.sentence or "to" in statement.trail[:1]:  # the end of a range
        return False
    near = abs(thread.value - right)
    rough = claims.is_round(thread.value) or (claims.is_simple_fraction(tree) and bool(thread.members[0].sign))
    if (statement.aside and near > abs(right) / 2) or near < 2 * thread.error or (rough and near < claims.ROUGHLY):
        return False
    said = set(vocabulary.topics(statement.sentence)) - NEUTRAL
    percentage = isinstance(tree, Num) and tree.percent and not claims.is_round(thread.value)
    rounds = near < claims.ROUGHLY and "restates" in map(vocabulary.LINKS.get, statement.lead[-1:])
    again = said <= _asked(accounts) and (bool(said) or percentage or rounds or _is_mistyped(tree, right))
    again = again and (bool(said) or not digresses(thread, accounts))
    return again and 0 < thread.value <= 1 and not accounts.is_accounted_for(thread, closing=True)


def digresses(thread: Thread, accounts: Accounts) -> bool:
    """Whether it is only a rough form of the answer, or a claim in words about something else altogether."""
    if claims.is_simple_fraction(thread.last.tree) and thread.members[0].sign in ("≈", "~", RESTATES, LEADS):
        return is_near(thread.value, claims.ROUGHLY, accounts.marks.headlines[:1])
    said = {thread.topic, *vocabulary.topics(thread.statement.trail[:3])}
    answer = accounts.marks.headlines[0]
    apart = abs(thread.value - answer) > abs(answer) / 4 and not _is_mistyped(thread.last.tree, answer)
    wordy = sum(word.isalpha() for word in thread.statement.sentence) >= _SENTENCE
    return wordy and apart and not said & _asked(accounts) and not (thread.doubt or thread.checked)


def doubt(thread: Thread, accounts: Accounts) -> Phrase:
    """Why a value that the question does have may be the wrong one for its sentence."""
    answer, complement = accounts.marks.headlines[:2]
    if not 0 < answer < 1 or len(thread.outline) != 1 or thread.checked:
        return ()
    if is_near(thread.value, thread.error, [complement]) and _concludes(thread):
        return phrase("{} is the probability of the opposite event; say which is meant.", brief(thread.last.tree))
    before = accounts.threads[accounts.threads.index(thread) - 1]
    if thread.statement.lead == ("to",) and "odds" in thread.statement.sentence and thread.value and before.value:
        ratio, odds = before.value / thread.value, answer / complement
        if all(claims.are_far_apart(ratio, x, _ROUGH_ODDS) for x in (odds, 1 / odds)):
            return phrase("odds of {} to {} do not go with the answer.", before.last.tree, thread.last.tree)
    return ()


def has_alternative(final: Thread, accounts: Accounts) -> bool:
    """Whether another value is offered beside the answer: after "or", or with nothing to say what either is."""
    if len(final.outline) != 1 or final not in accounts.threads or accounts.scope.setting.kind in ROOTS:
        return False
    unworked = not any(t.checked or t.name for t in accounts.threads) and not final.topic
    place = accounts.threads.index(final)
    for i, other in enumerate(accounts.threads):
        if not _is_offered(other) or is_near(
            other.value, other.error + final.error + claims.ROUGHLY * _is_rough(other), final.outline
        ):
            continue
        beside = abs(i - place) == 1 and other.line == final.last.line and "or" in other.statement.sentence
        joined = beside and accounts.threads[max(i, place)].members[0].sign == LEADS
        alike = type(other.last.tree) is type(final.last.tree)  # a fraction "or" a decimal is one answer in two forms
        if (joined and alike) or (accounts.is_headline(other) and (joined or (unworked and not _says(other)))):
            return True
    return False


def _is_offered(thread: Thread) -> bool:
    plain = len(thread.members) == 1 and thread.name is None and is_numeral(thread.last.tree)
    return plain and len(thread.outline) == 1 and not thread.is_count


def _is_rough(thread: Thread) -> bool:
    return claims.is_simple_fraction(thread.last.tree) or claims.is_round(thread.value)


def _says(thread: Thread) -> bool:
    """Whether any word tells what it is."""
    return any(word[0].isalpha() and word.lower() not in _HEDGES for word in thread.statement.sentence)


def _concludes(thread: Thread) -> bool:
    """Whether its sentence sums up with a probability, and has no word that turns to another event."""
    words = [word.lower() for word in thread.statement.sentence]
    if words[:3] == ["in", "other", "words"]:
        words[:3] = ["so"]
    named = any(len(word) == 1 and word.isupper() for word in thread.statement.sentence[1:])
    summing = words[:1] in (["so"], ["hence"], ["therefore"], ["thus"])
    turns = named or any(map(vocabulary.CONTRAST.match, words))
    return summing and "probability" in vocabulary.topics(words) and not turns


def _asked(accounts: Accounts) -> set[str]:
    return {*ANSWERING, TOPICS.get(accounts.scope.setting.kind, "answer")}


def _is_mistyped(node: Expr, value: float) -> bool:
    """Whether it has three or more of a value's digits, but in another order or with the point moved."""
    digits = node.digits.replace(".", "").lstrip("0") if isinstance(node, Num) else ""
    right = f"{abs(value):.{max(len(digits) - 1, 0)}e}".replace(".", "")[: len(digits)]
    return len(digits) > 2 and sorted(digits) == sorted(right)
