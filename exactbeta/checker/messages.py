"""The sentences of a verdict: what is right, what is not, and what to do next."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from itertools import groupby

from exactbeta.checker import policy
from exactbeta.checker.answers.targets import Found, Offer, Target
from exactbeta.checker.verdict import LineVerdict
from exactbeta.document.blocks import Paragraph, Phrase, listed, phrase, say, words

_VERBS = {
    "wrong": ("does not hold as it was read", "do not hold as they were read"),
    "unread": ("was not confirmed", "were not confirmed"),
    "follows": ("follows", "follow"),
}
_SHOWN = 12  # findings; a student who has more should mend these first


def of_answer(found: Found, facts: policy.Facts, target: Target) -> Phrase:
    """What is said of the final answer."""
    offer, judged = found.offer, found.judged
    settle = phrase("Give your answer on its own, or end with a line such as {}", target.example())
    if offer is None or judged is None:
        return phrase("No final answer was found. The question asks for {}. {}", target.wanted, settle)
    if not found.is_final:
        return phrase("The working stops at {}, which is not the answer to this question. {}", _at(offer), settle)
    if found.others and policy.answer(facts) is None:
        offers = sorted([offer, *found.others[:3]], key=lambda each: each.line)
        one_line = len({each.line for each in offers}) == 1
        values = listed([each.written if one_line else _at(each) for each in offers])
        return phrase("More than one answer is given: {}. Give one, or say what each value is.", values)
    if judged.correct is False and not policy.may_reject(facts):
        doubt = "If your answer is {}, it is not right. But your working may hold the right value too. {}"
        return phrase(doubt, _at(offer), "To be sure, give your answer on its own, beside the working.")
    return judged.summary


def _at(offer: Offer) -> Phrase:
    return phrase("{} (line {})", offer.written, str(offer.line))


def of_lines(lines: Sequence[LineVerdict], markup: Collection[int]) -> Iterator[Paragraph]:
    """What is said of the working. Lines that hold only `markup`, such as $$, are passed over."""
    if holding := [x.line for x in lines if x.status == "holds"]:
        yield say("{} {}.", _numbered(holding), "holds" if len(holding) == 1 else "hold")
    yield from of_reasons(lines)
    if wordy := [x.line for x in lines if x.status == "words" and x.line not in markup]:
        verb, each = ("was", "it") if len(wordy) == 1 else ("were", "each")
        yield say("{} {} not checked: {} has words, a definition or a value on its own.", _numbered(wordy), verb, each)


def of_reasons(lines: Sequence[LineVerdict]) -> Iterator[Paragraph]:
    """What is wrong with each line, or how it was read. Lines with the same reason share a sentence."""
    groups: dict[tuple[str, Phrase], list[int]] = {}
    for line in lines:
        if line.reason:
            groups.setdefault((line.status, line.reason), []).append(line.line)
    for (status, reason), numbers in list(groups.items())[:_SHOWN]:
        verb = _VERBS.get(status, ("", ""))[0 if len(numbers) == 1 else 1]
        yield say("{}", reason, lead=f"{_numbered(numbers)} {verb}".strip() + ":")
    if len(groups) > _SHOWN:
        yield say("Only the first {} findings are shown.", str(_SHOWN))


def next_step(facts: policy.Facts, suspect: int | None, own: Found) -> Phrase:
    """What the writer should do about the working. `own` is the answer that the working itself gives."""
    wrong = policy.first_wrong_line(facts)
    if facts.answer_is_right is False and facts.answer_is_separate and own.offer and own.judged:
        return phrase("Your working reaches the right answer, {}. Give that as your answer.", _at(own.offer))
    if facts.answer_is_right and facts.answer_is_separate and own.offer and facts.has_other_value and not wrong:
        return ("Your working gives another value as the answer. Make the two agree.",)
    if suspect and len(facts.statuses) == 1 and policy.answer(facts) is None:
        return ()
    if suspect and wrong:
        return (f"Look at line {suspect} first: the error on line {wrong} may start there.",)
    if suspect and policy.answer(facts) is None:
        return (f"No equation was found to be false. If there is an error, it may start on line {suspect}.",)
    if suspect:
        return (f"No equation was found to be false. Look at line {suspect}: the error may start there.",)
    if wrong and facts.answer_is_right:
        return (f"Correct line {wrong}, or delete it if it is not part of your working. Then check again.",)
    if wrong:
        return (f"Start with line {wrong}, and then work the later lines again.",)
    if policy.answer(facts) and "unread" in facts.statuses.values():
        return ("Rewrite or delete each line that was not confirmed, or ask a teacher to read it.",)
    return ()


def _numbered(lines: Sequence[int]) -> str:
    """Line numbers in words, such as "Line 2", or "Lines 1 to 3 and 5"."""
    runs = [[line for _, line in run] for _, run in groupby(enumerate(lines), key=lambda pair: pair[1] - pair[0])]
    parts = [text for run in runs for text in ([f"{run[0]} to {run[-1]}"] if len(run) > 2 else map(str, run))]
    return f"{'Line' if len(lines) == 1 else 'Lines'} {words(listed(parts))}"
