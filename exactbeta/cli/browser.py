"""The commands for the page in a browser: serve and site."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator
from pathlib import Path

import click

from exactbeta.cli import options
from exactbeta.cli.output import tell

_questions = click.option("--questions", metavar="FILE", help="Your own problems, for Practise and Sheets.")


@click.command()
@click.option("--port", type=click.IntRange(0, 65535), help="By default 8642, or any free port if that is taken.")
@click.option("--open/--no-open", "show", default=True, help="Whether to open the page in your browser.")
@_questions
def serve(port: int | None, show: bool, questions: str | None) -> None:
    """Open exactbeta in your browser.

    Only this computer can reach the page, and it needs no network.
    """
    import signal
    import threading
    import webbrowser

    from exactbeta.document import signals
    from exactbeta.web import page
    from exactbeta.web.hosting.server import listen

    private = questions is not None
    files = page.files(options.read_problem_file(questions))
    with contextlib.suppress(KeyboardInterrupt), signals.unwinding(), contextlib.ExitStack() as stack:
        server = stack.enter_context(listen(port, files, private))
        signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that the workers are ended too
        click.echo(server.address)
        click.echo("Open that address in a browser. Ctrl-C stops exactbeta.", err=True)
        if private:
            click.echo("Keep the address to yourself: on this computer, it opens your problems.", err=True)
        if show:  # a browser in the terminal would not return until it had been served
            opened = stack.enter_context(_forwarding(server.address)) if private else server.address
            threading.Thread(target=webbrowser.open, args=(opened,), daemon=True).start()
        server.serve_forever()


@contextlib.contextmanager
def _forwarding(address: str) -> Iterator[str]:
    """The address of a private file that leads to this address. Every account can read a browser's command line."""
    import tempfile

    with tempfile.TemporaryDirectory(prefix="exactbeta-") as folder:
        path = Path(folder, "open.html")
        path.write_text(f'<!doctype html><meta http-equiv="refresh" content="0; url={address}">', "utf-8")
        yield path.as_uri()


@click.command()
@options.out
@_questions
def site(out: Path, questions: str | None) -> None:
    """Write the browser page as files for a web host.

    Building them needs npm, pip and the network.
    """
    from exactbeta.web.hosting.site import build

    written = build(out, options.read_problem_file(questions))
    megabytes = sum(map(len, written.values())) / 1e6
    tell(f"Wrote {len(written)} files ({megabytes:.0f} MB) in {out}. Copy it to a web host.")
