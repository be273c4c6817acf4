"""The command line: arguments in, exit status out. Each command imports what it needs only when it runs."""

from __future__ import annotations

import sys

import click

from exactbeta.cli import questions, trial, worksheet
from exactbeta.errors import ExactBetaError
from exactbeta.version import __version__


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> None:
        try:
            super().invoke(ctx)
        except ExactBetaError as error:
            from exactbeta.notation.printers import legible

            click.echo(f"Error: {legible(str(error))}", err=True)
            sys.exit(2)
        except KeyboardInterrupt:
            click.echo("Stopped.", err=True)
            sys.exit(130)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="exactbeta")
def main() -> None:
    """Compare Beta posteriors exactly, and show the work.

    \b
    A QUESTION is four shapes, or text in quotes:
      exactbeta explain 3 2 2 3
      exactbeta calc "P(Beta(3,2) > Beta(2,3) + 1/10)"
      exactbeta calc "best(Beta(3,2), Beta(2,3), Beta(2,2))"
    """


for _command in (questions.calc, questions.explain, questions.check, trial.trial, worksheet.worksheet):
    main.add_command(_command)
