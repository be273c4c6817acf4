"""Each entry of the page's menu asks the question that its label names, of the right arms in the right order."""

import pytest

from exactbeta import Beta, P, Trial, odds_ratio
from exactbeta.model.question_text import read_question
from exactbeta.web.views.question_menu import ASKS, REPLAY, TYPED
from tests.web.asking import form, send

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


@pytest.mark.parametrize("key", [key for key in ASKS if key not in (TYPED, REPLAY)])
def test_the_menu_asks_what_it_says(key):
    usual = {name: field.usual for name, field in ASKS[key].typed.items()}
    reply = send("answer", form=form(ask=key, data=("7 of 9", "2 of 6"), **usual))
    assert numbers(read_question(reply["link"]["q"])) == pytest.approx(numbers(MEANT[key]()))
