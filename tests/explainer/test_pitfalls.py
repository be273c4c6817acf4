"""A pitfall is true of its own page. These tests look at claims and numbers, and leave the wording free."""

import random
import re
from fractions import Fraction as F

import pytest

from exactbeta import Beta, P, SameAs, Trial, check, explain
from exactbeta.core.numbers import rounding
from exactbeta.document.blocks import Paragraph, words
from exactbeta.mistakes import MISTAKES, slips
from tests.random_problems import any_result

TWO = Trial({"A": Beta(2, 1), "B": Beta(1, 2)})
EQUAL_MEANS = Trial({"A": Beta(1, 2), "B": Beta(4, 8)})
TIED = Trial({"A": Beta(2, 1), "B": SameAs("A"), "C": Beta(1, 2)})
DEATHS = Trial.from_counts({"A": "4/6", "B": "2/6", "C": "3/6"}, higher_is_better=False)
TWO_DEATHS = Trial.from_counts({"A": "4/6", "B": "2/6"}, higher_is_better=False)
TIED_DEATHS = Trial({"A": Beta(2, 2), "B": SameAs("A")}, higher_is_better=False).update("A", successes=1, failures=2)


def pitfalls(subject):
    paragraphs = (block for step in explain(subject) for block in step.blocks if isinstance(block, Paragraph))
    return [words(paragraph.parts) for paragraph in paragraphs if paragraph.lead.startswith("Pitfall")]


def states(text, value):
    """Whether some number in the text is this value, to the digits that it shows."""
    numbers = re.findall(r"(?<![\w./])(\d+(?:\.(\d+))?(?:e(-?\d+))?(?:/\d+)?)(?![\w/])", text.replace("−", "-"))
    for number, places, exponent in numbers:
        half_unit = 10 ** (int(exponent or 0) - len(places)) / 2 if places else 0
        if abs(F(number) - value) <= half_unit + 1e-12 * value:
            return True
    return False


def flat(document):
    return " ".join(document.render().split()).lower()


@pytest.mark.parametrize(
    ("subject", "name", "value"),
    [
        (Beta(3, 2) > Beta(2, 3), "assumed_half", F(1, 2)),
        (Beta(2, 1) > Beta(1, 1), "reversed_comparison", F(1, 3)),
        (Beta(2.6, 2) > Beta(2, 3), "shapes_rounded", F(53, 70)),
        (Trial([Beta(1, 1), Beta(1, 1), Beta(1, 1)]).best(), "pairwise_product", F(1, 4)),
        (TIED.best(), "ties_shared", F(5, 12)),
        (TIED.allocation(), "ties_not_shared", F(5, 6)),
        (TWO.predictive("A"), "best_for_mean", F(5, 6)),
        (TWO.predictive(TWO.allocation()), "unweighted_average", F(1, 2)),
        (Beta(5, 3).mean(), "mode_for_mean", F(2, 3)),
        (Beta(5, 3).future(2) == 2, "mean_as_known_rate", F(25, 64)),
    ],
)
def test_a_pitfall_states_its_mistake_and_the_value(subject, name, value):
    (text,) = pitfalls(subject)
    rule, why = MISTAKES[name].worded(TWO["A"].words).warning.split(".", 1)
    assert f"{rule}. That mistake" in text and text.endswith(why) and states(text, value)


@pytest.mark.parametrize(
    "subject",
    [
        pytest.param(Beta(1, 1).update(successes=5, trials=10).mean(), id="mean, peak and proportion are all 1/2"),
        pytest.param(Beta(5, 3).future(1) == 1, id="a binomial at the mean is right for one patient"),
        pytest.param(EQUAL_MEANS.predictive(EQUAL_MEANS.allocation()), id="any average of equal means is right"),
        pytest.param(TWO.predictive(TWO.allocation("equal")), id="the allocation is equal"),
        pytest.param(Beta(2, 2) > Beta(5, 5), id="both orderings have 1/2"),
        pytest.param(Beta(2, 2) > Beta(2, 2), id="mirrored shapes that are identical"),
    ],
)
def test_no_pitfall_where_the_mistake_gives_the_right_value(subject):
    assert pitfalls(subject) == []


def test_a_half_is_not_said_to_need_identical_distributions():
    assert P(Beta(2, 2) > Beta(5, 5)) == F(1, 2)
    event = Beta(3, 2) > Beta(2, 3)
    verdict = check(event, "1/2")
    assert "assumed_half" in {mistake.name for mistake in verdict.mistakes}
    for page in (explain(event), verdict):
        assert not re.search(r"\b(only|needs?|requires?|unless)\b[^.]*\bidentical", flat(page))


@pytest.mark.parametrize("claim", ["neither the peak", "too little spread", "only under equal allocation"])
def test_no_mistake_makes_a_claim_that_has_exceptions(claim):
    assert not [m.name for m in MISTAKES.values() if claim in f"{m.slip} {m.advice} {m.warning}"]


@pytest.mark.parametrize("trial", [DEATHS, TWO_DEATHS, TIED_DEATHS], ids=["three arms", "two arms", "tied"])
def test_deaths_are_not_called_successes(trial):
    arm, shares = trial["A"], trial.allocation("greedy")
    of_arms = [trial.best(), trial.means(), trial.expected_loss(), trial.allocation(), shares]
    singles = [trial.predictive("A"), trial.predictive(shares), arm.mean(), arm.variance(), arm.quantile(0.2)]
    singles += [P(event) for event in (arm > 0.5, arm.future(3) >= 2, arm.future(3) == 1, arm < trial["B"] + 0.1)]
    pages = [trial, *of_arms, *map(explain, [trial, *of_arms, *singles])]
    texts = [*map(flat, pages), *(m.message for answer in singles for m, _ in slips(answer.asked))]
    assert [found for text in texts for found in re.findall(r".{0,40}(?:succe|failure).{0,40}", text)] == []


def test_every_pitfall_gives_its_own_mistakes_value_which_is_not_the_answer():
    shown = 0
    for seed in range(150):
        subject = any_result(random.Random(seed))
        answer = subject.results[0]
        for text in pitfalls(subject):
            made = [
                x for mistake, x in slips(answer.asked) if mistake.warning and mistake.warning.split(".")[0] in text
            ]
            stated = [value for value in map(rounding.to_float, made) if states(text, value)]
            assert stated and f"{stated[0]:.3e}" != f"{float(answer):.3e}", (seed, text)
            shown += 1
    assert shown > 20
