"""Nothing of the user's is lost, opened to others or half written."""

import errno
import os
import shutil
import stat
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from exactbeta import Beta, ExactBetaError, explain
from exactbeta.cli import main

DATA = "arm,successes,trials\nA,4,6\nB,2,6\n"
SHEETS = "worksheet --count 1 --topic prediction --out out"
posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX modes, links and streams")


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(line, status=0):
    outcome = CliRunner().invoke(main, line.split(), catch_exceptions=False)
    assert outcome.exit_code == status, outcome.output
    return outcome.stderr if status else outcome.stdout


def everything():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def refused(line):
    before = everything()
    message = run(line, 2)
    assert everything() == before
    return message


def mode(path):
    return stat.S_IMODE(os.stat(path).st_mode)


def touch_later(path):
    later = os.stat("out/key.csv").st_mtime + 60
    os.utime(path, (later, later))


@posix
@pytest.mark.parametrize("option", ["--format text -o", "--plot"])
@pytest.mark.parametrize("name", ["d.csv", "./d.csv", "sub/../d.csv", "soft.svg", "hard.svg", "here/d.csv"])
def test_the_input_is_never_overwritten(option, name):
    Path("d.csv").write_text(DATA)
    os.mkdir("sub")
    os.symlink("d.csv", "soft.svg")
    os.link("d.csv", "hard.svg")
    os.symlink(".", "here")
    assert "overwrite the input" in refused(f"trial d.csv {option} {name}")
    assert "overwrite the input" in refused(f"trial {name} {option} d.csv")


@pytest.mark.parametrize(
    ("output", "message"), [("./x.pdf", "both name"), ("no/x.md", "cannot write"), ("x.doc", "cannot tell")]
)
def test_no_plot_is_written_beside_an_output_that_is_refused(output, message):
    assert message in refused(f"trial --arm A=1/2 --arm B=1/3 --plot x.pdf -o {output}")


@pytest.mark.parametrize("name", ["key.csv", "class.json", "sheet-01.txt", "sheet-07.md"])
def test_questions_inside_the_folder_survive(name):
    os.mkdir("out")
    Path("out", name).write_text("# Made with exactbeta\n3 2 2 3\n")
    assert "holds the questions" in refused(f"worksheet --questions out/../out/{name} --format text --out out --force")


@posix
@pytest.mark.parametrize("wanted", [0o600, 0o640, 0o666])
def test_a_replaced_file_keeps_its_mode(wanted):
    os.mkdir("out")
    for name in ("x.md", "out/key.csv"):
        Path(name).write_text("old")
        os.chmod(name, wanted)
        os.utime(name, (0, 0))
    os.symlink("x.md", "link.md")
    run("explain 3 2 2 3 -o link.md")
    run(f"{SHEETS} --format text --force")
    assert "53" in Path("x.md").read_text() and Path("link.md").is_symlink() and os.stat("x.md").st_mtime > 0
    assert mode("x.md") == mode("out/key.csv") == wanted


@pytest.mark.skipif(not hasattr(os, "geteuid") or os.geteuid(), reason="only an administrator can give a file away")
def test_a_replaced_file_keeps_its_owner():
    Path("x.md").write_text("old")
    os.chown("x.md", 1234, 5678)
    run("explain 3 2 2 3 -o x.md")
    assert (os.stat("x.md").st_uid, os.stat("x.md").st_gid) == (1234, 5678)


def test_new_files_are_made_in_their_own_folder_with_its_permissions(monkeypatch):
    moves, replace = [], Path.replace
    monkeypatch.setattr(Path, "replace", lambda old, new: moves.append(old.parent == new.parent) or replace(old, new))
    run(f"{SHEETS} --format text")
    Path("out/mine").touch()
    assert moves == [True] * 4 and mode("out/key.csv") == mode("out/mine")


def test_a_read_only_file_is_refused():
    run(f"{SHEETS} --format text --variants 2")
    Path("x.svg").write_text("old")
    os.chmod("x.svg", 0o444)
    os.chmod("out/sheet-02.txt", 0o444)
    for line in (
        "explain 3 2 2 3 --format text -o x.svg",
        "trial --arm A=1/2 --arm B=1/3 --plot x.svg",
        f"{SHEETS} --format text --variants 2 --force",
        f"{SHEETS} --format text --force",
    ):
        assert "read-only" in refused(line)
    with pytest.raises(ExactBetaError, match="read-only"):
        explain(Beta(3, 2).mean()).save("out/sheet-02.txt")


@pytest.mark.parametrize("format", ["text", "markdown", "latex", "html", "typst", "pdf", "moodle", "canvas"])
def test_force_leaves_only_what_the_key_covers(format):
    run(f"{SHEETS} --format {format} --variants 2")
    assert "Removed" in run(f"{SHEETS} --format text --seed 2 --force")
    assert sorted(os.listdir("out")) == ["class.json", "key.csv", "sheet-01.txt", "solutions-01.txt"]


def test_force_removes_other_padding_and_keeps_the_users_files():
    run(f"{SHEETS} --format text --variants 2")
    os.rename("out/sheet-02.txt", "out/sheet-002.txt")
    shutil.copy("out/sheet-01.txt", "out/sheet-01-edited.txt")
    mine = ["notes.txt", "quiz.xml", "quiz.zip", "sheet-03.txt", "sheet-04.pdf"]
    for name in mine:
        Path("out", name).write_text("mine")
    os.mkdir("out/sheet-05.txt")
    assert "Left as yours" in run(f"{SHEETS} --format text --force")
    kept = {*mine, "sheet-01-edited.txt", "sheet-05.txt"}
    assert set(os.listdir("out")) == kept | {"class.json", "key.csv", "sheet-01.txt", "solutions-01.txt"}


def test_force_spares_a_class_list_of_the_users():
    os.mkdir("out")
    Path("out/class.json").write_text('["Ada", "Ben"]')
    assert "not exactbeta's" in refused(f"{SHEETS} --format text --force")


def test_force_does_not_delete_an_edited_sheet():
    run(f"{SHEETS} --format text --variants 2")
    touch_later("out/sheet-02.txt")
    assert "sheet-02.txt" in refused(f"{SHEETS} --format text --force")


def test_force_keeps_a_pdf_that_the_user_compiled():
    run(f"{SHEETS} --format typst")
    pytest.importorskip("typst").compile("out/sheet-01.typ", "out/sheet-01.pdf")
    touch_later("out/sheet-01.pdf")
    assert "new key: sheet-01.pdf" in run(f"{SHEETS} --format typst --force") and Path("out/sheet-01.pdf").exists()


@pytest.mark.parametrize("interrupted", [False, True])
@pytest.mark.parametrize("failing", range(10))  # six old files go out, and four new ones come in
def test_a_failure_at_any_move_is_rolled_back(monkeypatch, failing, interrupted):
    run(f"{SHEETS} --format text --variants 2")
    before, calls, replace = everything(), iter(range(100)), Path.replace

    def unreliable(source, target):
        if next(calls) != failing:
            return replace(source, target)
        if interrupted:
            replace(source, target)
            raise KeyboardInterrupt
        raise OSError(errno.EIO, "Input/output error")

    monkeypatch.setattr(Path, "replace", unreliable)
    run(f"{SHEETS} --format text --seed 2 --force", 130 if interrupted else 2)
    assert everything() == before


@posix
@pytest.mark.parametrize("name", ["x" * 300 + ".svg", "loop.svg", "loop.svg/x.svg", "file/x.svg"], ids=range(4))
@pytest.mark.parametrize(
    "line",
    [
        "explain 3 2 2 3 --format text -o",
        "trial --arm A=1/2 --arm B=1/3 --plot",
        "trial",
        "check 3 2 2 3 --working",
        "worksheet --format text --out out --questions",
        "worksheet --count 1 --format text --out",
    ],
)
def test_a_path_that_the_system_refuses(line, name):
    os.symlink("loop.svg", "loop.svg")
    Path("file").touch()
    assert "cannot" in refused(f"{line} {name}")


@pytest.mark.slow
@posix
@pytest.mark.parametrize("line", ["calc 3 2 2 3 >&-", "--help >&-", "check 3 2 2 3 <&-", "calc 3 2 2 3", "--version"])
def test_closed_input_or_output(line):
    reader, writer = os.pipe()
    os.close(reader)
    command = ["sh", "-c", f'"$0" -m exactbeta {line}', sys.executable]
    outcome = subprocess.run(command, stdout=writer, stderr=subprocess.PIPE, text=True)
    os.close(writer)
    assert outcome.returncode == 2 and outcome.stderr.startswith("Error: ") and outcome.stderr.count("\n") == 1


@posix
def test_output_that_is_being_appended_to_is_not_replaced():
    Path("log").write_text("earlier\n")
    line = "explain 3 2 2 3 --format text -o /dev/stdout >> log"
    subprocess.run(["sh", "-c", f'"$0" -m exactbeta {line}', sys.executable], check=True)
    assert Path("log").read_bytes().startswith(b"earlier\nThe posterior")


@posix
def test_a_usage_error_that_cannot_be_shown_keeps_its_status():
    with open(os.devnull) as unwritable:
        assert subprocess.run([sys.executable, "-m", "exactbeta", "bogus"], stderr=unwritable).returncode == 2
