"""What passes between the page and Python. A request is unchecked JSON; a reply is plain values."""

from __future__ import annotations

import base64
import binascii
import contextlib
import io
import re
import zipfile
from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple, TypeAlias

from exactbeta import limits
from exactbeta.errors import InputError, LimitError, quoted
from exactbeta.progress import Progress

Reply: TypeAlias = dict[str, object]
"""An answer to the page. Under "html" it has the content of each place on the page, by its id."""


class FieldError(InputError):
    """Bad input, and the id of the control that holds it."""

    def __init__(self, field: str, message: str) -> None:
        super().__init__(message)
        self.field = field


@contextlib.contextmanager
def blaming(field: str, reword: Callable[[str], str] = str) -> Iterator[None]:
    """Blame an error in the block on this control, unless it already names one. `reword` suits it to the page."""
    try:
        yield
    except FieldError:
        raise
    except InputError as error:
        raise FieldError(field, reword(str(error))) from None


class Upload(NamedTuple):
    """A file that the user chose."""

    name: str
    content: bytes


class Request:
    """The fields that the page sent. A field that is absent reads as empty."""

    def __init__(self, fields: object) -> None:
        if not isinstance(fields, dict):
            raise InputError("the request is not a JSON object; reload the page")
        self._fields: dict[str, object] = fields

    def __contains__(self, key: str) -> bool:
        return self._fields.get(key) is not None

    def text(self, key: str) -> str:
        return _text(self._fields.get(key, ""), key)

    def texts(self, key: str) -> tuple[str, ...]:
        values = self._fields.get(key, [])
        if not isinstance(values, list):
            raise InputError(f"the request's {key} is not a list; reload the page")
        return tuple(_text(value, key) for value in values)

    def part(self, key: str) -> Request:
        return Request(self._fields.get(key, {}))

    def whole(self, key: str, name: str, low: int, high: int) -> int:
        text = self.text(key).strip()
        if not (text.isdecimal() and len(text) <= len(str(high)) and low <= int(text) <= high):
            found = quoted(text) if text else "empty"
            raise InputError(f"{name} must be a whole number from {low:,} to {high:,}, but it is {found}")
        return int(text)

    def upload(self, key: str) -> Upload:
        file = self.part(key)
        name, size = file.text("name"), file._fields.get("size")
        if isinstance(size, int) and size > limits.PAGE_FILE_BYTES:
            most = limits.PAGE_FILE_BYTES // 10**6
            raise LimitError(f"{quoted(name)} is larger than the page's {most} MB; use the command line")
        if "data" in file:
            with contextlib.suppress(binascii.Error, ValueError):
                return Upload(name, base64.b64decode(file.text("data"), validate=True))
        raise InputError(f"the browser could not read {quoted(name)}; choose it again")


def _text(value: object, key: str) -> str:
    """A field as text that can be encoded. A browser's text may hold half of a surrogate pair."""
    if not isinstance(value, str):
        raise InputError(f"the request's {key} is not text; reload the page")
    return value.encode(errors="replace").decode()


def file_name(title: str, ending: str) -> str:
    """The name of a download, which starts with the words of a title.

    >>> file_name("Week 4: priors", "marks.csv")
    'week-4-priors-marks.csv'
    """
    return "-".join([*re.findall(r"\w+", title[:60].lower()), ending])


def zipped(makers: Mapping[str, Callable[[], bytes]]) -> bytes:
    """A zip file of what each function makes, under its name."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive, Progress("writing", len(makers)) as progress:
        for name, make in makers.items():
            archive.writestr(name, make())
            progress.advance()
    return buffer.getvalue()


def download(name: str, content: bytes) -> Reply:
    return {"file": {"name": name, "data": base64.b64encode(content).decode()}}
