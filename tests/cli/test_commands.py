import json
import os
import signal
import subprocess
import sys
import time

import pytest
from click.testing import CliRunner

from exactbeta.classroom.problems.topics import TOPICS
from exactbeta.cli import main
from exactbeta.document import formats


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(*words, status=0, input=None):
        outcome = CliRunner().invoke(main, [str(word) for word in words], input=input, catch_exceptions=False)
        assert outcome.exit_code == status, outcome.output
        return outcome.stderr if status == 2 else outcome.stdout

    return run


def test_calc(run):
    assert run("calc", 3, 2, 2, 3, "--digits", 4).startswith("P(X > Y) = 53/70 ≈ 0.7571\n")
    data = json.loads(run("calc", "1.5", "1/2", "0.5", "3/2", "--json", "--verify", "--digits", 6))
    assert (data["exact"], data["decimal"], data["verification"]["passed"]) == (
        "1/2 + 4/π²",
        "0.905285",
        True,
    )
    assert json.loads(run("calc", 2.3, 4.6, 1.9, 3.1, "--json"))["exact"] is None
    assert "347/2310" in run("calc", "best(Beta(3,2), Beta(2,3), Beta(2,2))")
    assert len(run("calc", 3100, 97000, 3000, 97000, "--exact")) > 12_000


def test_explain(run, tmp_path):
    assert "9/35 + 2/7 + 3/14 = 53/70" in run("explain", 3, 2, 2, 3)
    assert run("explain", 3, 2, 2, 3, "--format", "latex").startswith(r"\documentclass")
    run("explain", "mean(Beta(5,3))", "-o", "out.pdf")
    assert (tmp_path / "out.pdf").read_bytes().startswith(b"%PDF")


def test_check(run, tmp_path):
    run("check", 3, 2, 2, 3, "--answer", "75.7%")
    run("check", 3, 2, 2, 3, "--answer", "0.8", status=1)
    run("check", "best(Beta(2,1), Beta(1,2))", "--arm", 2, "--working", "-", input="q_2 = 1 - 5/6 = 1/6")
    (tmp_path / "work.txt").write_text("B(5,4) = 1/280\r\nP = 4 × 23/280 = 23/70", "utf-16")
    verdict = json.loads(run("check", 3, 2, 2, 3, "--working", "work.txt", "--json", status=1))
    assert (verdict["suspect"], verdict["mistakes"][0]["name"]) == (2, "dropped_coefficients")
    both = json.loads(run("check", 3, 2, 2, 3, "--answer", "53/70", "--working", "work.txt", "--json", status=1))
    assert (both["correct"], both["answer"], [x["status"] for x in both["lines"]]) == (None, True, ["holds", "unread"])
    run("check", "weights(mixture(3 Beta(1,1) + 1 Beta(2,2)))", "--arm", 2, "--answer", "1/4")


def test_a_wrong_answer_with_no_working_is_told_of_the_option(run):
    command = "check", 3, 2, 2, 3
    last = run(*command, "--answer", "0.729", status=1).splitlines()[-1]
    assert last == "Add --working FILE to look for the line of your working that is wrong."
    assert "--working" not in run(*command, "--answer", "0.757")
    assert "--working" not in run(*command, "--answer", "0.8", status=1)
    assert "--working" not in run(*command, "--answer", "0.729", "--json", status=1)
    assert "--working" not in run(*command, "--answer", "0.729", "--working", "-", input="B(3,2) = 1/12", status=1)
    assert "--working" not in run(*command, input="0.729", status=1)


def test_the_rest_of_an_unquoted_answer_does_not_join_the_question(run):
    question = "P(Beta(3,2) > Beta(2,3))"
    assert "'53 / 70' has spaces" in run("check", question, "--answer", 53, "/", 70, "--json", status=2)
    assert "has spaces" in run("check", 3, 2, 2, 3, "--answer", 1, "-", "17/70", status=2)
    run("check", question, "--answer", "53 / 70", "--places", 3)
    run("check", "--places", 3, "--answer", "53/70", 3, 2, 2, 3)
    assert "Usage" in run("check", question, "--answer", "53/70", "-h")


def test_trial(run, tmp_path):
    (tmp_path / "data.csv").write_text("drug,state\nA,well\nB,ill\n")
    options = "--outcome-column", "state", "--success", "well"
    first = json.loads(run("trial", "data.csv", *options, "--json"))["arms"][0]
    assert (
        first["name"],
        first["a"],
        first["successes"],
        first["best"]["exact"],
        first["mean"]["exact"],
    ) == ("A", "2", 1, "5/6", "2/3")
    shown = run(
        "trial",
        "--arm",
        "A=4/6",
        "--arm",
        "B=2 of 6",
        "--prior",
        "Beta(2,2)",
        "--lower-is-better",
        "--explain",
        "--plot",
        "p.png",
    )
    assert "Prior: Beta(2, 2)" in shown and "lowest rate" in shown and (tmp_path / "p.png").stat().st_size > 1000


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("calc 3 -2 2 3", "shape b must be positive"),
        ("calc 3 2 2", "four shapes"),
        ("calc 3 2 2 3 --digit 4", "no option"),
        ("check 3 2 2 3 -answer 0.757", "write --answer with two dashes"),
        ("calc __import__('os').system('false')", "no function 'system'"),
        ("explain 1.5 2 2.5 3 --method fisher", "all four shapes to be integers"),
        ("explain 3 2 2 3 -o no/such/folder.md", "cannot write"),
        ("check 3 2 2 3 --working absent.txt", "cannot read"),
        ("trial --arm A=7/6 --arm B=1/2", "cannot exceed"),
        ("worksheet --topic algebra --format text --out x", "finite-sum"),
    ],
)
def test_bad_input(run, words, message):
    assert message in run(*words.split(), status=2)


def test_worksheet_folders(run, tmp_path, monkeypatch):
    def contents():
        return {path.name: path.read_bytes() for path in (tmp_path / "sheets").iterdir()}

    command = ["worksheet", "--count", 2, "--format", "markdown", "--out", "sheets"]
    run(*command, "--variants", 2)
    before = contents()
    assert sorted(before) == [
        "class.json",
        "key.csv",
        "sheet-01.md",
        "sheet-02.md",
        "solutions-01.md",
        "solutions-02.md",
    ]
    assert "--force" in run(*command, status=2)
    run(*command, "--variants", 3, "--force")
    assert contents()["solutions-02.md"] == before["solutions-02.md"]

    before, pages = contents(), iter([b"new", b"new"])

    def failing(*_):
        if page := next(pages, None):
            return page
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(formats, "to_bytes", failing)
    assert "No space" in run(*command, "--variants", 3, "--force", status=2) and contents() == before
    run(*command[:-1], "new/folder", status=2)
    assert not (tmp_path / "new").exists()


def test_own_questions_and_the_list_of_topics(run, tmp_path):
    (tmp_path / "mine.txt").write_text("# week 4\n3 2 2 3\n\nmean(Beta(5,3))\n")
    run("worksheet", "--questions", "mine.txt", "--format", "moodle", "--out", "quiz")
    assert "exactly 5/8" in (tmp_path / "quiz/key.csv").read_text("utf-8-sig")
    assert all(topic in "".join(run("worksheet", "--help").split()) for topic in TOPICS)


def test_a_plain_fraction_loads_no_heavy_library():
    command = [sys.executable, "-X", "importtime", "-m", "exactbeta", "calc", "3", "2", "2", "3"]
    done = subprocess.run(command, capture_output=True, text=True, env=os.environ | {"PYTHONIOENCODING": "ascii"})
    assert "53/70 ~= 0.757" in done.stdout
    assert not {"sympy", "numpy", "rich", "mpmath"} & {line.split()[-1] for line in done.stderr.splitlines()}


@pytest.mark.skipif(os.name != "posix", reason="needs a pseudo-terminal")
def test_long_work_shows_a_bar_and_stops_cleanly():
    import pty

    screen, terminal = pty.openpty()
    command = [
        sys.executable,
        "-m",
        "exactbeta",
        "calc",
        "1e10",
        "1e10",
        "1e10",
        "9999999999.5",
        "--digits",
        "10000",
    ]
    with subprocess.Popen(
        command,
        stderr=terminal,
        env=os.environ | {"TERM": "xterm"},
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler),
    ) as process:
        os.close(terminal)
        seen, deadline = b"", time.monotonic() + 30
        while b"series" not in seen and time.monotonic() < deadline:
            seen += os.read(screen, 4096)
        process.send_signal(signal.SIGINT)
        while b"Stopped" not in seen:
            seen += os.read(screen, 4096)
    os.close(screen)
    assert process.returncode == 130 and b"series" in seen and b"Traceback" not in seen
