"""Where the commands' results go: the terminal, or files."""

from __future__ import annotations

import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from exactbeta.errors import InputError

if TYPE_CHECKING:
    from exactbeta.document.blocks import Document

FORMATS = ["text", "markdown", "latex", "html", "typst", "pdf"]


def echo_json(data: object) -> None:
    import json

    click.echo(json.dumps(data, indent=2))


def tell(*lines: str, err: bool = False) -> None:
    """Print lines that may hold a user's text, such as a path."""
    from exactbeta.notation.printers import harmless, legible

    click.echo(legible("\n".join(map(harmless, lines))), err=err)


def _file(output: Path | None) -> Path | None:
    """The file to write. None for "-", which stands for standard output."""
    return None if output == Path("-") else output


def check_outputs(source: Path | None, output: Path | None, format: str | None, plot: Path | None = None) -> None:
    """Check, before any work, that each file can be written, and neither is the input or the other."""
    from exactbeta.document import files, formats

    output = _file(output)
    for option, path in (("-o", output), ("--plot", plot)):
        if path and source and files.same_file(source, path):
            raise InputError(f"{option} would overwrite the input, {files.named(source)}; choose another name")
        if path:
            files.check_writable(path)
    if output and plot and files.same_file(output, plot):
        raise InputError(f"-o and --plot both name {files.named(output)}; give each its own file")
    if output and not format:
        formats.format_of(output)


def emit(document: Document, format: str | None = None, path: Path | None = None) -> None:
    from exactbeta.document import files, formats

    path = _file(path)
    if path and files.same_file(path, Path("/dev/stdout")):  # replacing it would lose what >> was to add to
        click.echo(formats.to_bytes(document, format or formats.format_of(path)), nl=False)
    elif path:
        formats.save(document, path, format)
    elif format in (None, "text"):
        click.echo(formats.for_terminal(document))
    elif format == "pdf" and sys.stdout.isatty():
        raise InputError("a PDF cannot be shown here; name a file with -o")
    else:
        click.echo(formats.to_bytes(document, format), nl=False)


def draw(subject: object, path: Path | None) -> None:
    if path:
        from exactbeta.plots import drawing

        drawing.save(drawing.plot(subject), path)
