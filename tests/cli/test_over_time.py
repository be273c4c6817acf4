"""`design`, and `trial --replay`."""

import json
import shlex

import pytest
from click.testing import CliRunner

from exactbeta.cli import main

TWO = 'design "B > A" --patients 2 --threshold 0.8'


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "patients.csv").write_text("arm,outcome\nA,1\nB,0\nA,1\n")


def run(command, status=0):
    outcome = CliRunner().invoke(main, shlex.split(command))
    assert outcome.exit_code == status, outcome.output
    return " ".join(outcome.output.split())


def test_two_arms():
    found = json.loads(run(f"{TWO} --at A=0.3,B=0.5 --at 0.5 --type-one-error --json"))
    assert [table["success"]["exact"] for table in found["at"]] == ["7/40", "1/8"]
    assert found["at"][0]["allocated"]["B"]["exact"] == "31/30" and found["design"]["allocation"] == "thompson"
    assert found["type_one_error"]["exact"] == "1/8"
    assert found["type_one_error"]["rates"] == found["at"][1]["rates"] == {"A": "1/2", "B": "1/2"}
    assert "Thompson" in run(TWO) and "1/8 = 0.125" in run(TWO) and "A− B+" in run(f"{TWO} --explain")


def test_one_arm():
    options = "--patients 40 --threshold 0.8 --looks 10,20,30 --monitor predictive --futility 0.1 --efficacy 0.9"
    found = json.loads(run(f'design "rate > 0.2" {options} --boundaries --given "0 of 10" --json'))
    assert found["boundaries"][1] == {"patients": 20, "fails_at_most": 2, "succeeds_at_least": 7}
    assert found["chance_of_success"]["decimal"].startswith("0.0267")
    assert "0.565558" in run('design "Beta(0.6, 0.4) > 0.6" --patients 40 --threshold 0.9 --given 16/23')


def test_fixed_sizes_and_names_that_are_words():
    command = 'design "drug > placebo + 0.1" --patients drug=10,placebo=10 --threshold 0.5'
    assert "0.551367" in run(f'{command} --given "drug=2 of 5, placebo=1 of 5"')
    shown = run(f'{command} --prior "placebo=Beta(2,8)" --looks drug=4,placebo=6 --futility 0.1 --at 0.2')
    assert "placebo, is Beta(2, 8)" in shown and "4 on arm drug and 6 on arm placebo" in shown


def test_every_allocation_option(tmp_path):
    options = "--burn-in 2 --power 1/2 --clip 0.1 --lower-is-better --looks 3..5 --efficacy 0.99 --prior jeffreys"
    found = json.loads(run(f'design "B < 0.8A" --patients 6 --threshold 0.9 {options} --plot d.svg --json'))["design"]
    assert [found[key] for key in ("burn_in", "power", "clip", "higher_is_better")] == [2, "1/2", "1/10", False]
    assert found["looks"] == [3, 4, 5] and found["priors"]["A"] == "Beta(1/2, 1/2)"
    assert "Power curve" in (tmp_path / "d.svg").read_text()


def test_replay(tmp_path):
    found = json.loads(run("trial --replay patients.csv --json --plot path.png"))
    assert found["probability"]["exact"] == "5/36" and found["patients"][2]["allocation"]["A"]["exact"] == "5/6"
    assert "1/8" in run("trial patients.csv --replay --allocation equal") and (tmp_path / "path.png").exists()
    assert "(1/2)(1/3)(5/6)" in run("trial patients.csv --replay --explain")
    assert "Beta(5, 1)" in run('trial patients.csv --replay --prior "A=Beta(3,1)"')


def test_replay_takes_an_arm_with_no_outcomes_once_it_is_named(tmp_path):
    (tmp_path / "early.csv").write_text("arm,outcome\nA,1\nA,0\nB,\n")
    assert "give it a prior of its own" in run("trial early.csv --replay", 2)
    assert json.loads(run("trial early.csv --replay --prior B=uniform --json"))["probability"]["exact"] == "1/3"


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        (f"{TWO} --at A=0.3,C=0.5", "no arm 'C'"),
        (f"{TWO} --at A=0.3,A=0.5", "each arm once"),
        (f"{TWO} --looks 3 --futility 0.1", "past the end"),
        (f"{TWO} --looks x --futility 0.1", "a look must be a number"),
        (f'{TWO} --prior "C=Beta(1,2)"', "does not name"),
        (f"{TWO} --json --explain", "--json"),
        (f"{TWO} --monitor predictive", "only at looks before the end"),
        (f"{TWO} --monitor predictive --looks 2", "only at looks before the end"),
        ('design "B > A" --patients 301 --threshold 0.8', "limited to 300"),
        ('design "B + A" --patients 3 --threshold 0.8', "not an event"),
        ('design "Beta(1,1) > 0.2" --patients 3 --threshold 0.8 --prior jeffreys', "names no arm"),
        ("trial --arm A=1/2 --arm B=1/2 --replay", "order of the patients"),
        ("trial patients.csv --replay --control A", "leave out --control"),
        ('design "B > A" --patients 4 --threshold 0.9 --at 0.3,0.5', "as in A=0.3,B=0.3"),
        ("trial patients.csv --allocation equal", "--replay"),
    ],
)
def test_errors(command, cause):
    assert cause in run(command, 2)


@pytest.mark.parametrize(
    ("options", "remedy"),
    [
        ("--patients 10 --given A=1/2,B=1/2", "as in --patients A=50,B=50"),
        ("--patients A=10,B=10 --given 1/2", "such as A=2/5,B=2/5"),
        ("--patients A=10,B=10 --looks 5 --futility 0.1", "as in A=3,B=2"),
    ],
)
def test_a_remedy_is_in_the_terms_of_the_command(options, remedy):
    done = CliRunner().invoke(main, ["design", "B > A", "--threshold", "0.9", *options.split()])
    assert done.exit_code == 2 and done.output.strip().endswith(remedy)
