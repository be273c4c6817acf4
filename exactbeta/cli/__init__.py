"""The command line: arguments in, exit status out. Each command imports what it needs only when it runs.

This file gathers the commands and reports errors. Start with `questions.py`, which has `calc`, `explain` and `check`.
"""

from __future__ import annotations

import contextlib
import os
import sys
from collections.abc import Iterator
from typing import NoReturn

import click

from exactbeta.cli import browser, design, mark, questions, trial, worksheet
from exactbeta.errors import ExactBetaError, quoted
from exactbeta.version import __version__


def _stop(message: str, status: int) -> NoReturn:
    from exactbeta.notation.printers import legible

    with contextlib.suppress(OSError):
        click.echo(legible(message), err=True)
    _exit(status)


def _exit(status: int) -> NoReturn:
    for stream in filter(None, (sys.stdout, sys.stderr)):
        try:
            stream.flush()
        except OSError:  # Python would flush it again at exit, and report that with a status of its own
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
    sys.exit(status)


def _refusal(error: OSError) -> str:
    cause = error.strerror or quoted(error, 200)
    if error.filename is not None:
        return f"cannot use {quoted(error.filename, 200)}: {cause}; choose another path"
    return f"cannot read the input or write the output: {cause}; check the command's pipes and redirections"


@contextlib.contextmanager
def _reported() -> Iterator[None]:
    try:
        yield
    except ExactBetaError as error:
        error.reword_for_text()
        _stop(f"Error: {error}", 2)
    except click.ClickException as error:
        with contextlib.suppress(OSError):
            error.show()
        _exit(error.exit_code)
    except OSError as error:
        _stop(f"Error: {_refusal(error)}", 2)
    except KeyboardInterrupt:
        _stop("Stopped.", 130)


def _stand_in_for_closed_streams() -> None:
    """Python makes a closed stream None, and click then drops the output. Opened the wrong way, each fails on use."""
    if sys.stdin is None:
        sys.stdin = os.fdopen(os.open(os.devnull, os.O_WRONLY), "r", encoding="utf-8", closefd=False)
    if sys.stdout is None:
        sys.stdout = os.fdopen(os.open(os.devnull, os.O_RDONLY), "w", encoding="utf-8", closefd=False)


class _Commands(click.Group):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        _stand_in_for_closed_streams()
        with _reported():  # --help and --version print from here
            return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> None:
        with _reported():
            super().invoke(ctx)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="exactbeta")
def main() -> None:
    """Compare Beta posteriors exactly, and show the work.

    \b
    A QUESTION is mathematics between double quotes:
      exactbeta calc "P(Beta(3,2) > Beta(2,3) + 1/10)"
      exactbeta calc "X ~ Beta(3,2); mean(X) + 1.96 sd(X), mean(X/(1 - X))"
      exactbeta calc "best(Beta(3,2), Beta(2,3), Beta(2,2))"

    Four numbers, such as 3 2 2 3, are short for "P(Beta(3,2) > Beta(2,3))".
    """


for _command in (
    questions.calc,
    questions.explain,
    questions.check,
    trial.trial,
    design.design,
    worksheet.worksheet,
    mark.mark,
    browser.serve,
    browser.site,
):
    main.add_command(_command)
