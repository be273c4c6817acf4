"""A set of files is replaced as a whole, whatever stops the run."""

import os
import signal
import subprocess
import sys

import pytest

from exactbeta import ExactBetaError
from exactbeta.document.files import replace_set

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and locks")

OLD = {"a": b"old", "stale": b"old", "key": b"old", "mine": b"mine"}
NEW = {"a": b"new", "sub/b": b"new", "key": b"new", "mine": b"mine"}
MAKERS = dict.fromkeys(("a", "sub/b", "key"), lambda: b"new")

# Each of three drafts, six renames and three deletions is a moment. The signal comes just after the chosen one.
SIGNALLED = """
import itertools, os, signal, sys
from pathlib import Path
from exactbeta.document.files import replace_set
folder, number, moment = Path(sys.argv[1]), int(sys.argv[2]), int(sys.argv[3])
signal.signal(signal.SIGINT, signal.default_int_handler)
signal.signal(signal.SIGHUP, signal.SIG_IGN if sys.argv[4:] else signal.SIG_DFL)
moments = itertools.count()
def then_signal(act):
    def acting(*given):
        done = act(*given)
        if next(moments) == moment:
            os.kill(os.getpid(), number)
        return done
    return acting
Path.replace, Path.unlink = then_signal(Path.replace), then_signal(Path.unlink)
replace_set(folder, dict.fromkeys(("a", "sub/b", "key"), then_signal(lambda: b"new")), ["stale"])
"""


@pytest.fixture
def folder(tmp_path):
    for name, content in OLD.items():
        (tmp_path / name).write_bytes(content)
    return tmp_path


def held(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def signalled(folder, name, moment, *more):
    command = [sys.executable, "-c", SIGNALLED, folder, str(getattr(signal, name).value), str(moment), *more]
    return subprocess.run(command, capture_output=True).returncode


@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP", "SIGINT"])
@pytest.mark.parametrize("moment", [1, 3, 6, 9])
def test_a_signal_leaves_the_old_set_or_the_new_and_still_ends_the_run(folder, name, moment):
    assert signalled(folder, name, moment) == -getattr(signal, name)
    assert held(folder) == (OLD if moment < 3 else NEW)


def test_a_signal_that_is_ignored_stays_so(folder):
    assert signalled(folder, "SIGHUP", 1, "nohup") == 0 and held(folder) == NEW


@pytest.mark.parametrize("moment", range(1, 10))
def test_a_kill_never_mixes_two_sets_and_the_next_run_clears_up(folder, moment):
    signalled(folder, "SIGKILL", moment)
    shown = {name: content for name, content in held(folder).items() if ".exactbeta-" not in name}
    assert shown.items() <= OLD.items() or shown.items() <= NEW.items()
    assert "key" not in shown or shown.keys() >= (NEW.keys() if shown["key"] == b"new" else {"a"})
    replace_set(folder, MAKERS, ["stale"])
    assert held(folder) == NEW


def test_a_second_run_is_refused_and_spares_the_drafts_of_the_first(folder):
    def meanwhile():
        with pytest.raises(ExactBetaError, match="another run"):
            replace_set(folder, MAKERS)
        return b"new"

    replace_set(folder, MAKERS | {"key": meanwhile}, ["stale"])
    assert held(folder) == NEW


def test_a_failure_removes_the_folders_that_were_made(tmp_path):
    with pytest.raises(ZeroDivisionError):
        replace_set(tmp_path / "x" / "y", MAKERS | {"key": lambda: 1 / 0})
    assert not list(tmp_path.iterdir())
