import json
from pathlib import Path

import pytest
from click.testing import CliRunner

from exactbeta.cli import main

FILES = Path(__file__).with_name("files")
CASES = json.loads((FILES / "index.json").read_text("utf-8"))
ARMS = "--arm", "A=4/6", "--arm", "B=2/6", "--arm", "x=y=1/2"


def trial(*arguments):
    return CliRunner().invoke(main, ["trial", *map(str, arguments), "--json"])


def counts(result):
    arms = json.loads(result.output)["arms"]
    return {arm["name"]: [arm["successes"], arm["successes"] + arm["failures"]] for arm in arms}


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["file"])
def test_true_counts_or_the_stated_message(case):
    result = trial(FILES / case["file"], *case["options"])
    if result.exit_code:
        assert result.exit_code == 2 and case["or_message_with"] and case["or_message_with"] in result.output
    else:
        assert counts(result) == case["counts"]


def test_each_answer_to_a_question_has_an_option(tmp_path):
    path = tmp_path / "data.csv"
    path.write_text("arm,successes,trials\nA,1,4\nB,2,4\nC,3,8\n")
    assert "--totals" in trial(path).output and "--no-totals" in trial(path).output
    assert list(counts(trial(path, "--totals"))) == ["A", "B"]
    assert list(counts(trial(path, "--no-totals"))) == ["A", "B", "C"]
    path.write_text("arm,outcome,k\nA,1,7\nA,0,3\nB,1,2\nB,0,9\n")
    assert "--trials-column" in trial(path).output and "--ignore-column" in trial(path).output
    assert counts(trial(path, "--trials-column", "k")) == {"A": [7, 10], "B": [2, 11]}
    assert counts(trial(path, "--ignore-column", "k")) == {"A": [1, 2], "B": [1, 2]}


@pytest.mark.parametrize(
    ("priors", "shapes"),
    [
        (["A=Beta(4,36)"], ["4 36", "1 1", "1 1"]),
        (["jeffreys", " B = Beta(2, 3)"], ["1/2 1/2", "2 3", "1/2 1/2"]),
        (["x=y=jeffreys", "A=uniform", "Beta(2,2)"], ["1 1", "2 2", "1/2 1/2"]),
    ],
)
def test_a_named_prior_goes_on_its_arm_alone(priors, shapes, tmp_path):
    (tmp_path / "data.csv").write_text("arm,successes,trials\nA,4,6\nB,2,6\nx=y,1,2\n")
    for source in (ARMS, [tmp_path / "data.csv"]):
        arms = json.loads(trial(*source, *(f"--prior={prior}" for prior in priors)).output)["arms"]
        assert [" ".join(arm["prior"].values()) for arm in arms] == shapes


@pytest.mark.parametrize(
    ("priors", "message"),
    [
        (["uniform", "jeffreys"], "two priors have no name"),
        (["A=uniform", "A=jeffreys"], "'A' is given two priors"),
        (["C=Beta(4,36)"], "no arm 'C'"),
        (["=Beta(4,36)"], "no arm ''"),
    ],
)
def test_no_prior_is_dropped(priors, message):
    result = trial(*ARMS, *(f"--prior={prior}" for prior in priors))
    assert result.exit_code == 2 and message in result.output


def test_piped_utf_8_is_read_as_such():
    result = CliRunner().invoke(main, ["check", "3", "2", "2", "3", "--working", "-"], input="≈ 0.757".encode())
    assert result.exit_code == 0


def test_a_dash_is_standard_output(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    result = CliRunner().invoke(main, ["trial", *ARMS, "--format", "markdown", "-o", "-"])
    assert "| A | $4$ of $6$ |" in result.output and not list(tmp_path.iterdir())
