"""Requests to stop the program, made to wait until its files are in order."""

from __future__ import annotations

import contextlib
import signal
import threading
from collections.abc import Callable, Iterator
from types import FrameType

_STOPS = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT") if hasattr(signal, name)]


class _Stopped(BaseException):
    """Unwinds the work, in place of a signal that would have ended the process with no clean-up."""


@contextlib.contextmanager
def _handled(handle: Callable[[], object], wanted: Callable[[object], bool]) -> Iterator[None]:
    """Handle each stop signal whose present handler is `wanted`, and send it again once that handler is back."""
    received: list[int] = []

    def handler(number: int, _: FrameType | None) -> None:
        received.append(number)
        if len(received) == 1:
            handle()

    in_main = threading.current_thread() is threading.main_thread()  # no other thread may set a handler
    before = {number: signal.getsignal(number) for number in _STOPS if in_main and wanted(signal.getsignal(number))}
    try:
        for number in before:
            signal.signal(number, handler)
        yield
    finally:
        for number, earlier in before.items():
            signal.signal(number, earlier)
        for number in received:
            signal.raise_signal(number)


def held() -> contextlib.AbstractContextManager[None]:
    """A context that no stop signal interrupts. The signal takes effect when the context ends."""
    return _handled(lambda: None, lambda handler: handler not in (None, signal.SIG_IGN))


def unwinding() -> contextlib.AbstractContextManager[None]:
    """A context whose `finally` clauses run before a stop signal ends the process, as they do for Ctrl-C."""

    def stop() -> None:
        raise _Stopped

    return _handled(stop, lambda handler: handler == signal.SIG_DFL)
