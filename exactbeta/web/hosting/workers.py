"""Processes that answer requests for the server. Ending one is how long work is cancelled."""

from __future__ import annotations

import contextlib
import json
import multiprocessing
import signal
import threading
from collections.abc import Generator
from multiprocessing.connection import Connection

from exactbeta.web.answering import exchange, failure

_HEARTBEAT = 0.1  # seconds between signs of life, each of which finds out whether the page still listens
_IDLE_WORKERS = 2  # one to answer, and one to take its place at once if it is ended


def _work(pipe: Connection, warm_up_requests: list[str]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches every process, and the server ends this one

    def report(label: str, done: float) -> None:
        pipe.send((False, json.dumps({"progress": {"label": label, "done": done}})))

    with contextlib.suppress(EOFError, OSError):  # the server has gone
        for request in warm_up_requests:
            if not pipe.poll():
                exchange(request, lambda *_: None)
        while True:
            pipe.send((True, f'{{"reply": {exchange(pipe.recv(), report)}}}'))


class _Worker:
    def __init__(self, warm_up_requests: list[str]) -> None:
        context = multiprocessing.get_context("spawn")  # forking is unsafe beside threads
        self.pipe, theirs = context.Pipe()
        self._process = context.Process(target=_work, args=(theirs, warm_up_requests), daemon=True)
        self._process.start()
        theirs.close()

    def end(self) -> None:
        self._process.kill()
        self._process.join()


class Workers:
    """A pool that gives each request its own process. A new process warms up, to import what the page needs."""

    def __init__(self, warm_up_requests: list[str]) -> None:
        self._warm_up_requests = warm_up_requests
        self._lock = threading.Lock()
        self._idle = [_Worker(warm_up_requests) for _ in range(_IDLE_WORKERS)]
        self._busy: set[_Worker] = set()
        self._closed = False

    def lines(self, request: str) -> Generator[str, None, None]:
        """Lines of JSON: progress, or an empty line while there is none; then the reply. Closing it ends the work."""
        with self._lock:
            worker = self._idle.pop() if self._idle else _Worker([])
            self._busy.add(worker)
        finished = False
        try:
            worker.pipe.send(request)
            while not finished:
                finished, line = worker.pipe.recv() if worker.pipe.poll(_HEARTBEAT) else (False, "")
                if not finished:
                    yield line
        except (EOFError, OSError):
            line = json.dumps({"reply": failure("the calculation failed; the terminal of exactbeta serve may say why")})
        finally:
            self._release(worker, finished)
        yield line

    def _release(self, worker: _Worker, reusable: bool) -> None:
        with self._lock:
            self._busy.discard(worker)
            if reusable and not self._closed and len(self._idle) < _IDLE_WORKERS:
                self._idle.append(worker)
                return
            worker.end()
            worker.pipe.close()
            if not self._closed and len(self._idle) < _IDLE_WORKERS:
                self._idle.insert(0, _Worker(self._warm_up_requests))

    def close(self) -> None:
        with self._lock:
            self._closed = True
            for worker in (*self._idle, *self._busy):
                worker.end()
            for worker in self._idle:
                worker.pipe.close()
