"""A problem's own nouns."""

import random
import re

import pytest

from exactbeta import Beta, ExactBetaError, P, SameAs, Trial, explain
from exactbeta.explainer.booklet import Booklet
from exactbeta.mistakes import slips
from tests.random_problems import any_result

WEB = {"arm": "page", "unit": "visitor", "units": "visitors", "success": "signs up"}
AWKWARD = {"arm": "oven", "unit": "hour", "success": "passes safely"}
CLINICAL = re.compile(r"patient|\barms?\b(?! four)", re.IGNORECASE)


def flat(shown):
    return " ".join(shown.render().split())


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(90))
def test_no_clinic_in_another_setting(seed):
    subject, words = any_result(random.Random(seed)), [WEB, AWKWARD, {}][seed % 3]
    pages = [explain(subject, words=words), explain(subject, detail="hint", words=words)]
    shown = " ".join(map(flat, [*pages, Booklet().solve(subject, "1", words=words)]))
    assert not CLINICAL.search(shown)
    assert not re.search(r"\b[Aa]n? (oven|hour)|ovens|hours|\{[a-z]{3,}\}", shown)


@pytest.mark.parametrize("method", ["sum", "integral", "recurrence", "fisher", "series"])
@pytest.mark.parametrize("detail", ["full", "hint"])
def test_no_clinic_in_any_method(method, detail):
    trial = Trial.from_counts({"A": "2/3", "B": "1/3"}, words=WEB)
    assert not CLINICAL.search(flat(explain(trial, method, detail)))


@pytest.mark.parametrize(
    "make",
    [
        lambda **words: Trial({"A": Beta(2, 1), "B": Beta(1, 2)}, **words),
        lambda **words: Trial.from_counts({"A": "1/1", "B": "0/1"}, **words),
        lambda **words: Trial.from_counts({"A": "1/1", "B": "0/1"}, **words).update("A", successes=1, failures=0),
        lambda **words: Trial.from_rows([{"group": "A", "success": 1}, {"group": "B", "success": 0}], **words),
        lambda **words: Trial.from_draws({"A": [0.6, 0.4, 0.7], "B": [0.5, 0.5, 0.5]}, **words),
        lambda **words: Trial.mixture([(1, Trial({"A": Beta(2, 2), "B": SameAs("A")}))], **words),
        lambda **words: Trial.mixture([(1, Trial({"A": Beta(2, 2), "B": SameAs("A")}, **words))]),
    ],
)
def test_every_constructor_takes_words(make):
    trial = make(words=WEB)
    assert "page A" in trial.best()["A"].statement and "Next visitor" in flat(trial)
    assert not CLINICAL.search(flat(trial) + flat(explain(trial)))
    assert "arm A" in make().best()["A"].statement


def test_advice_is_in_the_same_words():
    trial = Trial.from_counts({"A": "2/3", "B": "1/3"}, words=WEB)
    answers = trial.predictive("A"), trial.predictive(trial.allocation()), P(trial["A"].future(2) == 2)
    advice = " ".join(mistake.message for answer in answers for mistake, _ in slips(answer.question))
    assert "the next visitor signs up" in advice and not CLINICAL.search(advice)


def test_what_is_counted_is_defined_once():
    rate = Beta(1, 1).update(successes=1, failures=2)
    shown = flat(explain(rate.future(1) == 1, words=WEB))
    assert shown.count("A success means that the visitor signs up.") == 1
    assert "1 success and 2 failures" in shown and "1 future visitor." in shown
    deaths = Trial.from_counts(
        {"A": "1/3", "B": "2/3"}, higher_is_better=False, words={"unit": "pig", "success": "dies"}
    )
    assert "An event means that the pig dies." in flat(explain(deaths))
    assert "success" not in flat(explain(deaths))


def test_words_change_neither_the_rate_nor_the_original():
    rate = Beta(5, 3)
    assert P((rate.worded(WEB) > 0.5) & (rate < 1)) == P(rate > 0.5)
    answer = rate.predictive()
    explain(answer, words=WEB)
    assert "patient" in answer.statement


@pytest.mark.parametrize(
    ("name", "called"),
    [("B", "page B"), ("new", "that the new page"), ("Paris", "page “Paris”"), ("new page", "that “new page”")],
)
def test_how_an_arm_is_called(name, called):
    assert called in Trial({name: Beta(2, 1), "Z": Beta(1, 2)}, words=WEB).best()[name].statement


def test_a_qualifier_does_not_part_the_subject_from_its_verb():
    trial, forecast = Trial({"A": Beta(2, 1), "B": Beta(1, 2)}, words=WEB), "the predictive probability"
    assert trial["A"].predictive().statement.startswith(f"For page A, {forecast} that the next visitor signs up is 2/3")
    assert P(trial["A"].future(2) == 2).statement.startswith(f"For page A, {forecast} of exactly 2 successes among")
    overall = trial.predictive(trial.allocation()).statement
    assert overall.startswith(f"Under Thompson sampling, {forecast} that the next visitor signs up is 11/18")


@pytest.mark.parametrize(("format", "raw"), [("html", "<b>"), ("latex", r"\input"), ("markdown", "*x*")])
def test_words_stay_text(format, raw):
    odd = r"<b> \input *x* {} {unit}"
    derivation = explain(Trial.from_counts({"A": "1/1", "B": "0/1"}, words=dict.fromkeys([*WEB, "rate"], odd)))
    assert raw not in derivation.render(format) and f"means that the {odd} {odd}." in flat(derivation)


@pytest.mark.parametrize(
    ("words", "named"),
    [
        ({"units ": "x"}, "no key 'units '"),
        ({"arm": 3}, "arm must be"),
        ({"unit": " "}, "unit must be"),
        ("x", "mapping"),
    ],
)
def test_bad_words(words, named):
    with pytest.raises(ExactBetaError, match=named):
        explain(Beta(5, 3).mean(), words=words)


@pytest.mark.parametrize(
    ("counts", "arm", "choice"),
    [
        (["3/4", "1/4"], "A", "The greedy rule chooses arm A."),
        (["3/4", "1/4"], "B", "The greedy rule chooses arm A. It does not choose arm B."),
        (["1/4", "3/4"], None, "The greedy rule chooses arm B."),
        (
            ["1/4", "3/4", "3/4"],
            "C",
            "The greedy rule chooses one of arm B and arm C at random, each with probability 1/2.",
        ),
    ],
)
def test_a_solution_says_which_arm_the_greedy_rule_chooses(counts, arm, choice):
    shares = Trial.from_counts(dict(zip("ABC", counts))).allocation("greedy")
    assert " ".join(str(explain(shares[arm] if arm else shares)[-1]).split()).endswith(f" {choice}")
