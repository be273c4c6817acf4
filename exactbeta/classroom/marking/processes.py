"""One function applied to many items, in several processes if the system has them."""

from __future__ import annotations

import os
import signal
import threading
from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar, cast

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")

_CHUNK = 4  # items in one message: few, so that Ctrl-C is soon obeyed
_work: list[Callable[[object], object]] = []
"""In a worker: its function, which is sent once and keeps its caches."""


def mapped(function: Callable[[Item], Outcome], items: Sequence[Item], processes: int) -> Iterator[Outcome]:
    """The work's outcome for each item, in order, from several processes.

    The first item is done here, so that workers that are forked inherit what it has loaded.
    """
    yield from map(function, items[:1])
    if processes < 2:
        yield from map(function, items[1:])
        return
    from concurrent.futures import ProcessPoolExecutor

    try:
        pool = ProcessPoolExecutor(processes, initializer=_start, initargs=(function,))
    except (OSError, NotImplementedError):  # a system with no semaphores
        yield from map(function, items[1:])
        return
    try:
        yield from cast(Iterator[Outcome], pool.map(_apply, items[1:], chunksize=_CHUNK))
    finally:
        pool.shutdown(cancel_futures=True)


def _start(function: object) -> None:
    _work.append(cast(Callable[[object], object], function))
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent reports it
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    from multiprocessing import parent_process

    if parent := parent_process():
        parent.join()
        os._exit(1)


def _apply(item: object) -> object:
    return _work[0](item)
