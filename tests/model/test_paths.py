"""A trial patient by patient."""

import math
import random
from fractions import Fraction as F

import pandas as pd
import pytest

from exactbeta import Beta, ExactBetaError, Mixture, Prior, SameAs, Trial, check, explain
from exactbeta.model.question_text import read_question

PATIENTS = [("A", 1), ("B", 0), ("A", 1)]


def uniform(**options):
    return Trial({"A": Prior(1, 1), "B": Prior(1, 1)}, **options)


def test_three_patients_by_hand():
    path = uniform().replay(PATIENTS)
    assert [turn.allocation["A"] for turn in path] == [F(1, 2), F(2, 3), F(5, 6)] and path.probability == F(5, 36)
    assert [turn.predictive for turn in path] == [F(1, 2), F(11, 18), F(11, 18)]
    assert path[-1].posteriors == {"A": Beta(2, 1), "B": Beta(1, 2)} and path.posteriors["A"] == Beta(3, 1)
    assert "3 Beta(2, 1) Beta(1, 2) 5/6 1/6 11/18 A success" in " ".join(path.render().split())
    assert check(path, "5/36").correct and read_question(
        "A ~ Beta(1,1); B ~ Beta(1,1); path(A, B, success(A), failure(B), success(A))"
    ) == F(5, 36)


def test_known_mistakes():
    """The outcomes have the predictive chances 1/2, 1/2 and 2/3."""
    path = uniform().replay(PATIENTS)
    named = {answer: [mistake.name for mistake in check(path, answer).mistakes] for answer in ("5/216", "1/8")}
    assert named == {"5/216": ["outcomes_multiplied"], "1/8": ["never_updated"]}


def test_the_other_rules():
    assert uniform().replay(PATIENTS, "equal").probability == F(1, 8)
    assert uniform().replay(PATIENTS, "greedy").probability == 0
    assert uniform(higher_is_better=False).replay(PATIENTS).probability == F(1, 2) * F(2, 3) * F(1, 6)


@pytest.mark.parametrize(
    "arms",
    [
        [Beta(2, 3), Beta(4, 1)],
        [Beta(2, 0.5), Beta(3, 1)],
        [Prior(0.5, 0.5), Prior(0.5, 0.5)],
        [Beta(2.3, 1.1), Beta(0.7, 1.9)],
        [Beta(1, 1), Beta(2, 2), Beta(1, 3)],
        [Beta(1, 1), SameAs("1"), Beta(1, 3)],
        [Mixture([(1, 0.5), (2, Prior(1, 2))]), Prior(1, 1)],
    ],
)
@pytest.mark.parametrize("higher", [True, False])
def test_each_row_is_the_trial_updated_so_far(arms, higher):
    draw, trial = random.Random(1), Trial(arms, higher)
    patients = [(draw.choice(list(trial)), draw.randint(0, 1)) for _ in range(12)]
    path, chances = trial.replay(patients), []
    for turn, (arm, outcome) in zip(path, patients, strict=True):
        shares = trial.allocation()
        assert (turn.arm, turn.outcome) == (arm, outcome) and turn.allocation == shares
        assert turn.predictive.decimal() == trial.predictive(shares).decimal()
        chances.append(float(shares[arm]))
        trial = trial.update(arm, successes=outcome, trials=1)
    assert float(path.probability) == pytest.approx(math.prod(chances), rel=1e-13)


def test_a_long_path_has_an_exact_probability():
    path = uniform().run({"A": 0.3, "B": 0.35}, 400, seed=1)
    assert path.probability == math.prod(F(turn.allocation[turn.arm]) for turn in path)


def test_a_run_follows_its_rule():
    """Two patients: the second goes to the first one's arm with 2/3 after a success, and 1/3 after a failure."""
    runs = [uniform().run({"A": 0.9, "B": 0.9}, 2, seed) for seed in range(1500)]
    assert sum(path[0].outcome for path in runs) / 1500 == pytest.approx(0.9, abs=0.03)
    assert sum(path[0].arm == path[1].arm for path in runs) / 1500 == pytest.approx(0.9 * 2 / 3 + 0.1 / 3, abs=0.045)
    assert repr(uniform().run(0.5, 9, seed=4)) == repr(uniform().run(0.5, 9, seed=4)) != repr(uniform().run(0.5, 9, 5))
    assert uniform().run({"A": 0.2, "B": 0.7}, 30, 1, "greedy").probability > 0


def test_a_table_is_read_in_row_order(tmp_path):
    file = tmp_path / "patients.csv"
    file.write_text("id;arm;outcome\n1;A;yes\n2;B;\n3;B;no\n# paused\n4; a ;Yes\n")
    frame = pd.DataFrame({"arm": ["A", "B", "A"], "state": ["well", "ill", "well"]})
    named = {"outcome": "state", "success": "well"}
    for path in (
        uniform().replay(file),
        uniform().replay(str(file)),
        uniform().replay(frame, **named),
        uniform().replay(frame.to_dict("records"), **named),
        uniform().replay(frame.to_dict("list"), **named),
        uniform().replay(zip("ABA", [True, False, True])),
    ):
        assert [(turn.arm, turn.outcome) for turn in path] == PATIENTS
    assert "missing outcome were left out: 1 on arm B" in " ".join(uniform().replay(file).render().split())


@pytest.mark.parametrize(
    ("patients", "cause"),
    [
        ([("C", 1)], "no arm 'C'"),
        ([("A", 1), ("B", 2)], "patient 2 has the outcome 2"),
        ([("A", "1")], "write 1"),
        (["A1"], "patient 1 is"),
        ([], "no patients"),
        (7, "in order"),
        ([("A", 1)] * 10_001, "10,000"),
        ([{"arm": "A", "successes": 3, "trials": 5}, {"arm": "B", "successes": 1, "trials": 5}], "who came first"),
        ([{"arm": arm, "outcome": x, "count": 3 + x} for arm in "AB" for x in (0, 1)], "who came first"),
    ],
)
def test_bad_patients(patients, cause):
    with pytest.raises(ExactBetaError, match=cause):
        uniform().replay(patients)


@pytest.mark.parametrize("rows", ["A,1\nB,\nA,0\n", "A,1\nA,0\nB,\n", "B,NA\nA,1\nA,0\nB,NA\n"])
def test_an_arm_whose_outcomes_are_all_missing_stays_in_the_trial(tmp_path, rows):
    (file := tmp_path / "early.csv").write_text("arm,outcome\n" + rows)
    path = uniform().replay(file)
    assert path.probability == F(1, 2) * F(2, 3) and path.posteriors == {"A": Beta(2, 2), "B": Beta(1, 1)}
    assert f"left out: {rows.count('B')} on arm B." in " ".join(path.render().split())
    (file := tmp_path / "other.csv").write_text("arm,outcome\nA,1\nC,NA\nB,0\n")
    with pytest.raises(ExactBetaError, match="arm 'C', which has no outcomes"):
        uniform().replay(file)


@pytest.mark.parametrize(
    "text",
    [
        "arm,outcome,Freq\nA,1,3\nA,0,2\nB,1,4\nB,0,6\n",
        "arm,outcome,Freq\nA,1,3\nA,0,2\nA,1,5\nB,1,4\nB,0,6\n",
        "arm,outcome\nA,3\nB,4\n",
        "arm,success,n\nA,1,3\nA,0,2\nB,1,4\nB,0,6\n",
        "arm,state\nA,x\nB,y\n",
    ],
)
def test_replay_advises_no_option_that_it_refuses(tmp_path, text):
    (file := tmp_path / "counts.csv").write_text(text)
    with pytest.raises(ExactBetaError, match=r"a row (for each|per) patient") as caught:
        uniform().replay(file)
    assert "trials=" not in str(caught.value)


def test_the_largest_seed_is_named_as_a_power():
    with pytest.raises(ExactBetaError, match=r"from 0 to 2\^128, but it is 'x'"):
        uniform().run(0.5, 3, seed="x")
    assert len(uniform().run(0.5, 3, seed=2**128)) == 3


def test_the_integral_of_thompson_sampling_is_described_once():
    said = " ".join(explain(uniform().replay(PATIENTS)).render("markdown").split())
    assert said.count("multiply the arm's density by the CDF of the other rate") == 1
    assert "density" not in explain(uniform().replay(PATIENTS, "greedy")).render()
