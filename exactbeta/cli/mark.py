"""The mark command."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from exactbeta import limits
from exactbeta.cli import options
from exactbeta.cli.output import check_outputs, echo_json, emit, tell
from exactbeta.errors import InputError, quoted

if TYPE_CHECKING:
    from exactbeta.classroom.marking import Marks


@click.command()
@click.argument("folder", type=click.Path(path_type=Path))
@click.argument("answers", metavar="[ANSWERS]", required=False)
@click.option("--blank", type=options.FILE, help="Write an empty table of answers, as .xlsx or .csv.")
@click.option(
    "--column",
    "columns",
    multiple=True,
    metavar="PART=HEADING",
    help='Name a column, as in "1a=Answer 1". PART may also be variant, id or gradebook.',
)
@click.option("-o", "--output", type=options.FILE, help="Save the marks, or the gradebook, as .xlsx or .csv.")
@click.option(
    "--feedback", type=click.Path(file_okay=False, path_type=Path), help="Write a page for each student in this folder."
)
@click.option("--gradebook", type=options.FILE, help="Add the totals to this export of a gradebook; needs -o.")
@click.option("--force", is_flag=True, help="Replace files that exist.")
@click.option("--json", "as_json", is_flag=True, help="Print everything as JSON, in place of the summary.")
def mark(
    folder: Path,
    answers: str | None,
    blank: Path | None,
    columns: tuple[str, ...],
    output: Path | None,
    feedback: Path | None,
    gradebook: Path | None,
    force: bool,
    as_json: bool,
) -> None:
    """Mark a class's answers to the sheets in FOLDER.

    ANSWERS is a CSV or xlsx file with a row for each student, a column headed variant or code, and a column for each
    part, headed 1a, Q1(a) or the like. It can also be a file of marks that -o wrote: the marks that you typed are kept.
    """
    from exactbeta.classroom.leftovers import KEY
    from exactbeta.classroom.marking import mark_class
    from exactbeta.classroom.sheets import class_file
    from exactbeta.document import files
    from exactbeta.reading.files.text import read_bytes

    stored = folder if folder.suffix == ".json" else folder / class_file.NAME
    if not stored.is_file():
        raise InputError(
            f"there is no {files.named(stored)}; the first argument must be the folder that worksheet wrote"
        )
    if blank and any((answers, columns, output, feedback, gradebook, as_json)):
        raise InputError("--blank only writes an empty table; leave out the answers and the other options")
    if gradebook and not output:
        raise InputError("--gradebook writes a new file to import; name it, as in -o import.csv")
    source = Path("/dev/stdin" if answers == "-" else answers or stored)
    _check_table(blank or output, [stored, stored.with_name(KEY), gradebook], source, force)
    if blank:
        _write_blank(read_bytes(stored, limits.CLASS_BYTES), blank)
        tell(f"Wrote {blank}.")
        return
    if answers is None:
        raise InputError("give the file of answers after the folder, or get an empty one with --blank answers.xlsx")
    most = limits.ANSWERS_BYTES
    data, name = (
        (sys.stdin.buffer.read(most + 1), "standard input") if answers == "-" else (read_bytes(answers, most), answers)
    )
    named = _named(columns)
    ids = named.pop("gradebook", None)
    marks = mark_class(read_bytes(stored, limits.CLASS_BYTES), data, name, named, _cores())
    if gradebook or not marks.columns.ours:  # only a file of marks may be brought up to date in place
        check_outputs(source, output, "text")
    notes = _write(marks, output, feedback, gradebook, ids, force)
    if as_json:
        echo_json(marks.as_dict())
    else:
        emit(marks.document())
    if notes or not as_json:
        advice = "Add -o marks.xlsx for a table of the marks, in which you can type your own."
        tell("", *(notes or [advice]), err=as_json)


def _cores() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(cores, limits.PROCESSES)


def _named(columns: Sequence[str]) -> dict[str, str]:
    named: dict[str, str] = {}
    for column in columns:
        given, _, heading = column.partition("=")
        what = "".join(filter(str.isalnum, given.lower())).removeprefix("q")
        if not what or not heading.strip():
            raise InputError(f'cannot read --column {quoted(column)}; write it as in --column "1a=Answer 1"')
        if (what := "variant" if what == "code" else what) in named:
            raise InputError(f"--column names two columns for {quoted(what)}; keep one")
        named[what] = heading.strip()
    return named


def _check_table(path: Path | None, inputs: Sequence[Path | None], answers: Path, force: bool) -> None:
    """Check, before any work, that the table can be written, and would destroy nothing."""
    from exactbeta.document import files, spreadsheet

    if path:
        for source in inputs:
            check_outputs(source, path, "text")
        spreadsheet.writer_for(path)
        if not force and files.same_file(answers, path):
            raise InputError(
                f"-o would overwrite the input, {files.named(path)}; choose another name, or add --force if it is a "
                "file of marks"
            )
        _refuse_existing([path], force)


def _refuse_existing(paths: Iterable[Path], force: bool) -> None:
    from exactbeta.document import files

    for path in paths:
        if not force and path.is_file():
            raise InputError(f"{files.named(path)} already exists; choose another name, or add --force to replace it")


def _write_blank(class_json: bytes, path: Path) -> None:
    from exactbeta.classroom.marking.cells.scheme import read_scheme
    from exactbeta.classroom.marking.marks_file import blank_rows
    from exactbeta.document import files, spreadsheet

    files.write(path, spreadsheet.writer_for(path)(blank_rows(read_scheme(class_json))))


def _write(
    marks: Marks, output: Path | None, feedback: Path | None, gradebook: Path | None, ids: str | None, force: bool
) -> list[str]:
    """Write what was asked for, once nothing can be refused, and say what was done. `ids` heads a gradebook column."""
    from exactbeta.classroom.marking.feedback import pages
    from exactbeta.classroom.marking.gradebook import fill_gradebook
    from exactbeta.classroom.marking.marks_file import marks_rows
    from exactbeta.document import files, spreadsheet
    from exactbeta.document.blocks import plural
    from exactbeta.reading.files.text import read_bytes

    notes, content = [], b""
    if output and gradebook:
        book = fill_gradebook(read_bytes(gradebook, limits.TABLE_BYTES), str(gradebook), marks, ids)
        notes, content = book.notes, spreadsheet.writer_for(output, book.separator)(book.rows)
    elif output:
        content = spreadsheet.writer_for(output)(marks_rows(marks))
    if feedback:
        makers = pages(marks)
        _refuse_existing((feedback / name for name in makers), force)
        with files.writing(feedback):
            files.replace_set(feedback, makers)
        notes.append(f"Wrote {plural(len(makers), 'page')} in {feedback}.")
    if output:
        files.write(output, content)
        notes.append(f"Wrote {output}.")
    return notes
