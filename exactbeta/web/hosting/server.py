"""The page on this computer alone. Every file is in memory before the first request, so none names a path."""

from __future__ import annotations

import contextlib
import json
import os
import secrets
import socketserver
from collections.abc import Mapping
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from pathlib import PurePosixPath

from exactbeta import limits
from exactbeta.errors import InputError
from exactbeta.web import page
from exactbeta.web.hosting.workers import Workers

USUAL_PORT = 8642  # one that no well-known service has
_LOOPBACK = "127.0.0.1"
_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
_LONGEST_REQUEST = 5 * limits.PAGE_FILE_BYTES  # three files, each a third longer in base 64, and the fields beside them


class Server(socketserver.ThreadingTCPServer):
    """The page's server. Port 0 is any free port. `HTTPServer` would look its own name up on the network.

    Every account on the computer can reach the port, so a `private` page is served under a path that cannot be
    guessed. A cookie would not do: a browser sends it to the other ports of the same host too.
    """

    daemon_threads = True
    allow_reuse_address = os.name == "posix"  # on Windows it would share a port
    request_queue_size = 32  # a browser asks for all the page's files at once

    def __init__(self, port: int, files: Mapping[str, bytes], private: bool = False) -> None:
        self.files = files
        self.root = f"/{secrets.token_hex(16)}/" if private else "/"
        self.workers: Workers | None = None
        try:
            super().__init__((_LOOPBACK, port), _Handler)
        except OSError as error:
            raise InputError(f"cannot listen on port {port}: {error.strerror}; choose another with --port") from None
        port = self.server_address[1]
        self.address = f"http://{_LOOPBACK}:{port}{self.root}"
        self.hosts = {name if port == 80 else f"{name}:{port}" for name in (_LOOPBACK, "localhost")}
        self.workers = Workers([json.dumps(request) for request in page.warm_up_requests()])

    def server_close(self) -> None:
        super().server_close()
        if self.workers is not None:
            self.workers.close()


def listen(port: int | None, files: Mapping[str, bytes], private: bool = False) -> Server:
    """A server. With no port, it takes the usual one if that is free, so that links still work tomorrow."""
    if port is None:
        with contextlib.suppress(InputError):
            return Server(USUAL_PORT, files, private)
    return Server(port or 0, files, private)


class _Handler(BaseHTTPRequestHandler):
    server: Server
    disable_nagle_algorithm = True

    def handle(self) -> None:
        with contextlib.suppress(ConnectionError):  # the page has cancelled, or closed
            super().handle()

    def log_message(self, format: str, *args: object) -> None:
        """Log nothing, so that the terminal keeps the address in sight."""

    def _admitted(self) -> bool:
        """Whether a request is from our page. Another site can reach this port, under its own name or origin."""
        host, root = self.headers.get("Host", "").lower(), self.server.root
        local = host in self.server.hosts and self.headers.get("Origin", f"http://{host}") == f"http://{host}"
        if local and secrets.compare_digest(self.path[: len(root)].encode(), root.encode()):
            return True
        self.send_error(HTTPStatus.FORBIDDEN, explain="Open the whole address that exactbeta serve printed")
        return False

    def _begin(self, kind: str) -> None:
        self.send_response(HTTPStatus.OK)
        self.send_header("Content-Type", f"{kind}; charset=utf-8")
        self.send_header("Cache-Control", "no-cache")
        self.send_header("Referrer-Policy", "same-origin")
        self.send_header("X-Content-Type-Options", "nosniff")
        self.send_header("Cross-Origin-Resource-Policy", "same-origin")
        self.send_header("Content-Security-Policy", "frame-ancestors 'none'")
        self.end_headers()

    def do_GET(self) -> None:
        if not self._admitted():
            return
        name = self.path.removeprefix(self.server.root).partition("?")[0] or "index.html"
        if name not in self.server.files:
            self.send_error(HTTPStatus.NOT_FOUND)
            return
        self._begin(_TYPES.get(PurePosixPath(name).suffix, "text/plain"))
        self.wfile.write(self.server.files[name])

    def do_POST(self) -> None:
        if not self._admitted():
            return
        length = self.headers.get("Content-Length", "")
        if self.path != f"{self.server.root}answer":
            self.send_error(HTTPStatus.NOT_FOUND)
        elif self.headers.get_content_type() != "application/json":
            self.send_error(HTTPStatus.UNSUPPORTED_MEDIA_TYPE)
        elif not length.isdecimal():
            self.send_error(HTTPStatus.LENGTH_REQUIRED)
        elif len(length) > len(str(_LONGEST_REQUEST)) or int(length) > _LONGEST_REQUEST:
            self.send_error(HTTPStatus.REQUEST_ENTITY_TOO_LARGE)
        else:
            self._answer(self.rfile.read(int(length)).decode(errors="replace"))

    def _answer(self, request: str) -> None:
        """Send the reply to a request. A write fails once the page has hung up, which ends the work."""
        assert self.server.workers is not None
        self._begin("application/x-ndjson")
        with contextlib.closing(self.server.workers.lines(request)) as lines:
            for line in lines:
                self.wfile.write(f"{line}\n".encode())
