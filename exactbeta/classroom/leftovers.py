"""Files in a class's folder that are named like ours, but that the new answer key does not cover."""

from __future__ import annotations

import re
from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import Path

from exactbeta.classroom.sheets import class_file
from exactbeta.document import files, formats, pdf
from exactbeta.errors import InputError

KEY = "key.csv"

_SHEET = re.compile(rf"(sheet|solutions)-[0-9]{{2,}}({'|'.join(map(re.escape, formats.ALL_SUFFIXES.values()))})")
_SHEET_MARK = re.compile(rb"Made\s*with\s*exactbeta")
_QUIZ_MARKS = {"quiz.xml": b"<text>Problem 1, variant 1</text>", "quiz.zip": b"/exactbeta_"}


@dataclass(frozen=True)
class Leftovers:
    stale: list[str] = field(default_factory=list)
    """Ours, from an earlier run."""
    foreign: list[str] = field(default_factory=list)
    """The user's."""


def find(folder: Path, names: Collection[str]) -> Leftovers:
    """What writing `names` would leave. A file is ours only if its content says so, as well as its name."""
    found = Leftovers()
    for path in sorted(folder.iterdir()) if folder.is_dir() else ():
        if path.name in names or not (_SHEET.fullmatch(path.name) or path.name in _QUIZ_MARKS):
            continue
        if not _ours(path) or (_changed(path) and _compiled_from(path, names)):
            found.foreign.append(path.name)
        elif _changed(path):
            raise InputError(
                f"{files.named(path)} is from an earlier run, and is newer than its key, so it may hold your changes; "
                "the new key would not cover it, so move or delete it first"
            )
        else:
            found.stale.append(path.name)
    return found


def check_class_file(folder: Path) -> None:
    """Refuse to replace a class.json that is not ours. It may be the user's own list of the class."""
    path = folder / class_file.NAME
    if path.is_file() and f'"{class_file.FORMAT}"'.encode() not in path.read_bytes():
        raise InputError(
            f"{files.named(path)} is not exactbeta's, and would be lost; rename it, or choose another folder"
        )


def _ours(path: Path) -> bool:
    if path.is_symlink() or not path.is_file():
        return False
    content = path.read_bytes()
    if path.name in _QUIZ_MARKS:
        return _QUIZ_MARKS[path.name] in content
    return bool(_SHEET_MARK.search(pdf.first_page(content).encode() if path.suffix == ".pdf" else content))


def _changed(path: Path) -> bool:
    """The key is the last file that a run writes."""
    key = path.with_name(KEY)
    return key.exists() and path.stat().st_mtime_ns > key.stat().st_mtime_ns


def _compiled_from(path: Path, names: Collection[str]) -> bool:
    return path.suffix == ".pdf" and any(path.stem + source in names for source in (".tex", ".typ"))
