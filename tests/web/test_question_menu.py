"""Each entry of the page's menu asks the question that its label names, of the right arms in the right order."""

import json

import pytest

from exactbeta import Beta, P, Trial, odds_ratio
from exactbeta.model.question_text import read_question
from exactbeta.web.messages import Request
from exactbeta.web.views.form_subject import Subject
from exactbeta.web.views.question_menu import MENU, REPLAY, TYPED
from tests.web.messages import form

TRIAL = Trial.from_counts({"X": "7 of 9", "Y": "2 of 6"})
X, Y = Beta(8, 3), Beta(3, 5)
MEANT = {
    "greater": lambda: P(X > Y),
    "margin": lambda: P(X - Y > 0.1),
    "close": lambda: P(abs(X - Y) < 0.05),
    "difference": lambda: (X - Y).interval(0.95),
    "ratio": lambda: (X / Y).interval(0.95),
    "odds": lambda: odds_ratio(X, Y).interval(0.95),
    "best": lambda: [P(X > Y), P(Y > X)],
    "loss": lambda: TRIAL.expected_loss(),
    "thompson": lambda: [P(X > Y), P(Y > X)],
    "factor": lambda: TRIAL.bayes_factor(),
    "posterior": lambda: X,
    "above": lambda: P(X > 0.5),
    "below": lambda: P(X < 0.5),
    "mean": lambda: 8 / 11,
    "mode": lambda: 7 / 9,
    "median": lambda: X.median(),
    "sd": lambda: (8 * 3 / 11**2 / 12) ** 0.5,
    "interval": lambda: X.interval(0.95),
    "hdi": lambda: X.interval(0.95, kind="hdi"),
    "next": lambda: 8 / 11,
    "future": lambda: P(X.future(10) >= 7),
}


def numbers(answer):
    if isinstance(answer, Beta):
        return [answer.a, answer.b]
    return [float(x) for x in getattr(answer, "results", answer if isinstance(answer, list) else [answer])]


@pytest.mark.parametrize("key", [key for key in MENU if key not in (TYPED, REPLAY)])
def test_the_menu_asks_what_it_says(key):
    subject = Subject(Request({"form": json.loads(json.dumps(form(ask=key, data=("7 of 9", "2 of 6"))))}))
    for answer in (subject.answer(), read_question(subject.form.as_text())):
        assert numbers(answer) == pytest.approx(numbers(MEANT[key]()))
