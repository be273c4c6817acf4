"""The worksheet command."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

import click
from click.core import ParameterSource

from exactbeta import limits
from exactbeta.cli import options
from exactbeta.cli.output import FORMATS, tell
from exactbeta.errors import InputError


def _refuse_choices(by_lines: bool) -> None:
    context = click.get_current_context()
    for name in ("count", "topics", "difficulty", *(("variants", "seed") if by_lines else ())):
        is_given = context.get_parameter_source(name) is not ParameterSource.DEFAULT
        if is_given and (name == "count" or context.params[name] != 1):
            makes = "one sheet of exactly those problems" if by_lines else "sheets of the file's problems"
            varied = ", or write a TOML file whose values vary" if name in ("variants", "seed") else ""
            raise InputError(f"--questions makes {makes}; leave out --{name.replace('topics', 'topic')}{varied}")


def _listing(names: Sequence[str]) -> str:
    return ", ".join(names if len(names) <= 3 else [*names[:2], "...", names[-1]])


@click.command()
@click.option(
    "--count",
    type=click.IntRange(1, limits.PROBLEMS),
    default=6,
    show_default=True,
    help="Problems on a sheet.",
)
@click.option(
    "--variants",
    type=click.IntRange(1, limits.VARIANTS),
    default=1,
    show_default=True,
    help="How many different sheets to make.",
)
@click.option("--seed", type=int, help="The same seed gives the same sheets. For a real class, leave it out.")
@click.option(
    "--topic",
    "topics",
    multiple=True,
    metavar="T",
    help="Repeat this option to choose several topics. By default a sheet has a mix of them all: "
    "prediction, summaries, fitted-prior, discrete-prior, "
    "credible-interval, does-it-apply, difference, finite-sum, direct-integral, best-or-predictive, "
    "fractional-shapes, bayes-factor, thompson, thompson-path, ties, three-arms, find-the-error.",
)
@click.option("--difficulty", type=click.Choice(["easy", "medium", "hard"]), default="medium", show_default=True)
@click.option("--questions", metavar="FILE", help="Your own problems: a TOML file, or one QUESTION a line.")
@click.option("--title", help="The heading of each sheet.")
@click.option("--space", is_flag=True, help="Leave room to work under each part.")
@click.option("--format", type=click.Choice([*FORMATS, "moodle", "canvas"]), required=True)
@options.out
@click.option("--force", is_flag=True, help="Replace an earlier run's sheets, quiz and key.")
def worksheet(
    count: int,
    variants: int,
    seed: int | None,
    topics: tuple[str, ...],
    difficulty: str,
    questions: str | None,
    title: str | None,
    space: bool,
    format: str,
    out: Path,
    force: bool,
) -> None:
    """Write problem sheets with solutions, or a quiz."""
    from exactbeta.classroom import folder
    from exactbeta.classroom.problems import demands
    from exactbeta.classroom.problems.problem_file import read_problems
    from exactbeta.classroom.sheets import codes
    from exactbeta.classroom.sheets.worksheet import Worksheet
    from exactbeta.progress import Progress

    text = options.read_problem_file(questions)
    if text is not None:
        _refuse_choices(read_problems(text).by_lines)
    drawn = seed is None
    seed = codes.secret_seed() if seed is None else seed
    sheets = []
    with Progress("choosing", variants) as progress:
        for variant in range(1, variants + 1):
            if text is None:
                sheets.append(Worksheet.generate(count, seed, variant, topics or None, difficulty))
            else:
                sheets.append(Worksheet.from_text(text, seed, variant))
            sheets[-1].title = title or sheets[-1].title
            progress.advance()
    files = folder.files(sheets, format, space)
    read = Path("/dev/stdin" if questions == "-" else questions) if questions else None
    left = folder.write_all(out, files, force, read)
    tell(f"Wrote {len(files)} files in {out}: {_listing(list(files))}")
    if drawn and sheets[0].seed is not None:
        click.echo(f"The seed is {seed}. Keep it from the students. To make these sheets again, add --seed {seed}.")
    if left.stale:
        click.echo(f"Removed from an earlier run: {_listing(left.stale)}")
    if left.foreign:
        click.echo(f"Left as yours, and not covered by the new key: {_listing(left.foreign)}")
    for note in () if text is None else read_problems(text).notes(seed, variants):
        click.echo(note)
    for note in demands.notes(sheets[0].problems) if format in FORMATS else ():
        click.echo(note)
