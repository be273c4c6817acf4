"""The rules for a verdict, on every stored piece of working (model-written and model-labelled) and on our own."""

import random
import re

import pytest

from exactbeta import ExactBetaError, check, explain
from exactbeta.model.results.result import Result
from tests.benchmarks import working
from tests.checker.fuzzing import SAMPLES
from tests.explainer.test_equations import printed
from tests.random_problems import any_result, singly

REMARKS = [
    "NB it is not true that the answer is {wrong}.",
    "Suppose for contradiction that P = {wrong}.",
    "Answer: {wrong} is what my friend got",
    "P(X>Y) = {wrong} in the book",
    "log(2) = {wrong}",
    "B(3,2) = 1/13, I think",
    "so {wrong}",
    "= {wrong}",
    "- {wrong} (rough)",
    "posterior Beta(17, 29)",
    "(((1/0 @ \\frac{{",
    "$$ 3 + 4 = 8",
]
SECOND_ANSWERS = ["Answer: {}", "or {}", "Or maybe it is {}.", "{}", "So the result is {}"]


def judged(subject, text):
    """None where the text is refused."""
    try:
        return check(subject, text)
    except ExactBetaError:
        return None


def spoiled(number, draw):
    """Another number of the same form, far outside any rounding. The leading digit that is not 0 is the one moved."""
    digit = re.search("[1-9]", number) or re.search("0$", number)
    moved = (int(digit[0]) + draw.randint(3, 5) - 1) % 9 + 1
    return f"{number[: digit.start()]}{moved}{number[digit.end() :]}"


def assert_policy(subject, text, draw):
    """`text` is right working."""
    lines, verdict = text.split("\n"), judged(subject, text)
    wrong = f"0.{draw.randint(1000, 9999)}"
    remark = draw.choice(REMARKS).format(wrong=wrong)
    for remarked in (f"{text}\n{remark}", f"{remark}\n{text}"):
        assert getattr(judged(subject, remarked), "correct", None) is not False, remarked
    if not verdict:
        return
    if isinstance(subject, Result) and abs(float(subject) - float(wrong)) > 0.05:
        second = f"{text}\n\n{draw.choice(SECOND_ANSWERS).format(wrong)}"
        assert not judged(subject, second), second
        if changed := with_final_value_changed(text, float(subject), draw):
            assert not judged(subject, changed), changed
    # The value after a line's last = or ≈, where a formula stands before that sign.
    ends = [(x.line, re.search(r"[\d)!] ?[=≈] ?(?:\d+/)?([0-9.]*[0-9])\.?$", lines[x.line - 1])) for x in verdict.lines]
    holding = [(k, end) for k, end in ends if end and verdict_status(verdict, k) == "holds"]
    for k, end in draw.sample(holding, min(1, len(holding))):
        lines[k - 1] = f"{lines[k - 1][: end.start(1)]}{spoiled(end[1], draw)}{lines[k - 1][end.end(1) :]}"
        after = judged(subject, "\n".join(lines))
        assert after is None or verdict_status(after, k) != "holds", (k, "\n".join(lines))


def verdict_status(verdict, number):
    return next(line.status for line in verdict.lines if line.line == number)


def with_final_value_changed(text, truth, draw):
    """The text with its last number changed, if that is a decimal or a fraction which gives the answer."""
    for match in reversed(
        list(re.finditer(r"(?<![\w.,/^])(?:(\d+)/([1-9]\d*)|(\d*\.\d{2,}))(?![\d/%^!])", text, re.A))
    ):
        value = float(match[3]) if match[3] else int(match[1]) / int(match[2])
        is_last = not re.search(r"\d", text[match.end() :]) and "#" not in text.rpartition("\n")[2]
        is_bound = text[: match.start()].endswith(("under ", "over ", "than "))
        if (
            is_last
            and not is_bound
            and abs(value - truth) <= (10 ** -len(match[3].partition(".")[2]) / 2 if match[3] else 1e-12)
        ):
            group = 3 if match[3] else 1
            return f"{text[: match.start(group)]}{spoiled(match[group], draw)}{text[match.end(group) :]}"
    return None


@pytest.mark.slow
@pytest.mark.parametrize("piece", SAMPLES, ids=lambda piece: piece["id"])
def test_stored_working(piece):
    """Its outcome is no worse than the one on record, which is the best unless the piece says otherwise."""
    outcomes = working.OUTCOMES[working.kind_of(piece)]
    outcome, verdict = working.outcome(piece)
    assert outcomes.index(outcome) <= outcomes.index(piece.get("outcome", outcomes[0])), verdict
    assert outcome != "rejected"
    if working.kind_of(piece) == "right":
        subject = working.asked(piece["question"], piece.get("arm"))
        assert_policy(subject, piece["working"], random.Random(piece["id"]))


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(60))
def test_our_own_derivations(seed):
    draw = random.Random(seed)
    subject = singly(any_result(draw))[0]
    if not subject.symbolic and not subject.value.is_limited():
        assert_policy(subject, printed(explain(subject).equations, "text"), draw)
