"""Options whose effect shows only in the values or the status."""

import json

import pytest
from click.testing import CliRunner

from exactbeta.cli import main
from exactbeta.core.arms import two_arms


def test_a_failed_verification_has_status_one(monkeypatch):
    words, right = ["calc", "3", "2", "2", "3", "--verify"], two_arms.greater
    assert CliRunner().invoke(main, words).exit_code == 0
    monkeypatch.setattr(two_arms, "greater", lambda a, b, c, d: right(a, b, c, d + 1))
    outcome = CliRunner().invoke(main, words)
    assert outcome.exit_code == 1 and "FAILED" in outcome.stdout


@pytest.mark.parametrize(("flags", "best"), [([], ["5/6", "1/6"]), (["--lower-is-better"], ["1/6", "5/6"])])
def test_the_direction_holds_for_a_file_and_for_typed_counts(tmp_path, flags, best):
    path = tmp_path / "trial.csv"
    path.write_text("arm,outcome\nA,1\nB,0\n")
    for source in ([str(path)], ["--arm", "A=1/1", "--arm", "B=0/1"]):
        outcome = CliRunner().invoke(main, ["trial", *source, *flags, "--json"])
        assert [arm["best"]["exact"] for arm in json.loads(outcome.stdout)["arms"]] == best


@pytest.mark.parametrize(("option", "status"), [("--count", 2), ("--seed", 0), ("--variants", 0)])
def test_a_file_of_questions_refuses_any_count_but_takes_one_variant_and_the_first_seed(tmp_path, option, status):
    line = ["worksheet", "--questions", "-", option, "1", "--format", "text", "--out", str(tmp_path)]
    outcome = CliRunner().invoke(main, line, input="mean(Beta(5,3))\nsd(Beta(5,3))\n")
    assert (outcome.exit_code, f"leave out {option}" in outcome.output) == (status, bool(status))
