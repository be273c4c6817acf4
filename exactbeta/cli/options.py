"""The options that several commands share, and how they are read."""

from __future__ import annotations

import sys
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

import click

from exactbeta import limits
from exactbeta.cli.output import FORMATS
from exactbeta.errors import InputError, quoted

if TYPE_CHECKING:
    from exactbeta.model.rates.rate import Rate

FILE = click.Path(dir_okay=False, path_type=Path)
ALLOCATION = click.Choice(["thompson", "greedy", "equal"])

as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
format = click.option(
    "--format", type=click.Choice(FORMATS), help="By default, the suffix of -o decides. With no -o, it is text."
)
output = click.option("-o", "--output", type=FILE, help="Write to this file.")
out = click.option(
    "--out", type=click.Path(file_okay=False, path_type=Path), required=True, help="The folder to write in."
)


def check_json(wanted: bool, *for_documents: object) -> None:
    if wanted and any(for_documents):
        raise InputError("--json prints only the results; leave out --explain, --format and -o")


def read_text(path: str, limit: int = limits.TEXT_BYTES) -> str:
    """A short file, or standard input for "-". Enough is read to pass the limit, so that it is reported."""
    from exactbeta.reading.files.text import decode, read_bytes

    most = 4 * limit + 4  # no character, nor byte-order mark, takes more than four bytes
    if path == "-":
        return decode(sys.stdin.buffer.read(most + 1), "standard input")
    return decode(read_bytes(path, most), path)


def read_problem_file(path: str | None) -> str | None:
    return None if path is None else read_text(path, limits.PROBLEM_FILE_BYTES)


def read_priors(texts: tuple[str, ...], arms: Iterable[str]) -> dict[str, Rate]:
    """NAME=PRIOR goes on that arm, and a prior with no name on the others."""
    from exactbeta.model.rate_text import read_prior

    given: dict[str | None, Rate] = {}
    for text in texts:
        before, equals, prior = text.rpartition("=")
        name = before.strip() if equals else None
        if name is None and name in given:
            raise InputError('two priors have no name; name the arm of each, as in --prior "A=Beta(4,36)"')
        if name in given:
            raise InputError(f"arm {quoted(name)} is given two priors; keep one")
        given[name] = read_prior(prior)
    others = dict.fromkeys(arms, given.get(None, read_prior("uniform")))
    return others | {name: prior for name, prior in given.items() if name is not None}
