"""A file into bytes, and bytes into text."""

from __future__ import annotations

import os

from exactbeta.errors import InputError, quoted


def read_bytes(path: object, most: int) -> bytes:
    """A file's first `most` bytes and one more, so that the caller can tell that there were too many."""
    if not isinstance(path, str | os.PathLike):
        raise InputError(f"{quoted(path)} is not the path of a file")
    try:
        with open(path, "rb") as file:
            size = os.fstat(file.fileno()).st_size or most  # a pipe has no size
            return file.read(min(size, most) + 1)
    except OSError as error:
        raise InputError(f"cannot read {quoted(os.fspath(path), 200)}: {error.strerror}; check the path") from None


def decode(data: bytes, name: str) -> str:
    """The bytes as text: UTF-8, Windows-1252, or whatever a byte-order mark declares.

    >>> decode("β-blocker".encode(), "a.csv"), decode("Müller".encode("cp1252"), "a.csv")
    ('β-blocker', 'Müller')
    """
    from bs4.dammit import UnicodeDammit

    text = UnicodeDammit(data, user_encodings=["utf-8", "cp1252", "latin-1"]).unicode_markup if data else ""
    if text is None or "\0" in text:
        raise InputError(
            f"{quoted(name, 200)} is not a text file, or is UTF-16 with no byte-order mark; save it as CSV or plain "
            "text, in UTF-8"
        )
    return text
