"""The page as static files. Every address in them is relative, so the folder works anywhere on any host."""

from __future__ import annotations

import gzip
import hashlib
import json
import os
import re
import tempfile
from collections.abc import Collection
from functools import partial
from pathlib import Path

from exactbeta.document import files
from exactbeta.errors import InputError
from exactbeta.progress import Progress
from exactbeta.web import page
from exactbeta.web.hosting import gathering, licences, packing, pins

_RUNTIME = "runtime"
_RECORD = f"{_RUNTIME}/files.json"  # the hash of each file that a build wrote, and so of what the next may replace


class _Runtime:
    """Files that are named for their content, so that no cache can mix two builds."""

    def __init__(self) -> None:
        self.files: dict[str, bytes] = {}

    def add(self, stem: str, suffix: str, content: bytes) -> dict[str, object]:
        name = f"{re.sub('[^a-z0-9]+', '-', stem.lower())}-{_hash(content)[:10]}{suffix}"
        self.files[f"{_RUNTIME}/{name}"] = content
        return {"name": name, "bytes": len(content)}

    def add_compressed(self, stem: str, content: bytes) -> dict[str, object]:
        """Add a file, compressed, since not every host does that. Some would unpack a file named .gz on the way."""
        return self.add(stem, ".bin", gzip.compress(content, mtime=0))


def build(out: Path, questions: str | None = None) -> dict[str, bytes]:
    """Write the site, in place of what an earlier build wrote and nobody has changed. Other files are left alone."""
    page.files(questions)  # a fault in the questions, or in the folder, is found before the minutes of gathering
    _replaceable(out, ["index.html"])
    gathering.check_tools()
    runtime = _Runtime()
    with tempfile.TemporaryDirectory() as scratch, Progress("building", 4) as progress:
        described = _add_python(runtime, Path(scratch), progress)
        fonts = _add_fonts(runtime, Path(scratch))
        own = page.files(questions, described) | {"licences.html": licences.page(Path(scratch))}
    own["style.css"] += fonts.encode()
    site = runtime.files | _named_for_content(own)
    record = json.dumps({name: _hash(site[name]) for name in sorted(site)}, indent=1).encode()
    index = site.pop("index.html")
    site = {_RECORD: record, **site, "index.html": index}  # so the record covers whatever is there at any moment
    stale = _replaceable(out, site) - site.keys()
    files.replace_set(out, {name: partial(bytes, content) for name, content in site.items()}, stale)
    return site


def _hash(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _named_for_content(own: dict[str, bytes]) -> dict[str, bytes]:
    """The page's own files, renamed but for index.html. They refer to one another, so one hash covers them all."""
    renamed = sorted(own.keys() - {"index.html"})
    mark = _hash(b"".join(name.encode() + own[name] for name in renamed))[:10]
    names = {name: name.replace(".", f"-{mark}.") for name in renamed}
    reference = re.compile(rf'((?:href="|src="|"\./))({"|".join(map(re.escape, names))})(?=")')
    return {
        names.get(name, name): reference.sub(lambda found: found[1] + names[found[2]], content.decode()).encode()
        for name, content in own.items()
    }


def _replaceable(out: Path, wanted: Collection[str]) -> set[str]:
    """The files that are still as the last build left them. Any other file with a `wanted` name is an error."""
    with files.writing(out):
        if out.exists() and not out.is_dir():
            raise InputError(f"{files.named(out)} is a file; name a folder")
        record = (out / _RECORD).read_text("utf-8", "replace") if (out / _RECORD).exists() else ""
        hashes = dict(re.findall(rf'"((?:{_RUNTIME}/)?\w[\w.-]*)": "([0-9a-f]{{64}})"', record))
        ours = {name for name in hashes if (out / name).is_file() and _hash((out / name).read_bytes()) == hashes[name]}
    if record and not hashes:
        raise InputError(
            f"{files.named(out / _RECORD)} cannot tell which files you have changed, as it is damaged or from "
            "release 1.1.0 or earlier; delete that site, or choose another --out"
        )
    for name in wanted:
        if name != _RECORD and name not in ours and os.path.lexists(out / name):
            why = "has been changed since the last build" if name in hashes else "is not from an earlier site"
            raise InputError(f"{files.named(out / name)} {why}, and would be lost; move it, or choose another --out")
    return ours


def _add_python(runtime: _Runtime, folder: Path, progress: Progress) -> dict[str, object]:
    """Add Python and its libraries to the site, and give what worker.js needs to know of them."""
    pyodide = gathering.npm_package(pins.PYODIDE, folder)
    progress.advance()
    bundles = gathering.wheels(folder)
    progress.advance()
    gathering.pack({"bundles": bundles, "warm_up_requests": page.warm_up_requests()}, pyodide, folder)
    progress.advance()
    return {
        "loader": runtime.add("pyodide", ".js", pyodide["pyodide.mjs"]),
        "module": runtime.add_compressed("pyodide-module", pyodide["pyodide.asm.mjs"]),
        "wasm": runtime.add_compressed("pyodide-wasm", pyodide["pyodide.asm.wasm"]),
        "stdlib": runtime.add_compressed("stdlib", (folder / "stdlib.zip").read_bytes()),
        "lock": {"info": json.loads(pyodide["pyodide-lock.json"])["info"], "packages": {}},
        "bundles": {name: runtime.add(name, ".bin", (folder / f"{name}.bundle").read_bytes()) for name in bundles},
        "homes": json.loads((folder / "homes.json").read_bytes()),
        "unpack": packing.UNPACK,
        "warmUp": json.dumps(page.warm_up_requests()[0]),
    }


def _add_fonts(runtime: _Runtime, folder: Path) -> str:
    """Add the fonts to the site, and give their rules for the style sheet."""
    rules = []
    for pin, (family, faces) in pins.FONTS.items():
        package, stem = gathering.npm_package(pin, folder), family.lower().replace(" ", "-")
        for face in faces:
            _, weight, style = face.split("-")
            name = runtime.add(f"{stem}-{face}", ".woff2", package[f"files/{stem}-{face}.woff2"])["name"]
            rules.append(
                f'@font-face {{ font-family: "{family}"; font-weight: {weight}; font-style: {style}; '
                f'font-display: swap; src: url("{_RUNTIME}/{name}"); }}\n'
            )
    return "".join(rules)
