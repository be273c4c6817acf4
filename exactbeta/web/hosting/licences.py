"""The page that gives the licence of everything that a static site ships."""

from __future__ import annotations

import json
import re
import zipfile
from collections.abc import Iterator, Mapping
from html import escape
from pathlib import Path

from exactbeta.web.hosting import gathering, pins

_LICENCE_FILE = re.compile(r"(?i)(^|/|_)(licen[cs]e|copying|notice|authors)[^/]*(?<!\.py)$")

# The parts whose packages hold no licence: each one's licences, by their SPDX names, and who made it.
_BUILT_IN = {
    "Pyodide": ("MPL-2.0", "The Pyodide contributors. Source: https://github.com/pyodide/pyodide"),
    "CPython": (
        "Python-2.0.1",
        "Python Software Foundation. For the libraries built into it, see https://docs.python.org/3/license.html",
    ),
    "Emscripten, and its C library musl": ("MIT", "The Emscripten authors; Rich Felker and others"),
    "Libertinus Serif, a font in Typst": ("OFL-1.1", "The Libertinus Project Authors"),
    "New Computer Modern, a font in Typst": (
        "LPPL-1.3c AND GPL-3.0-or-later WITH Font-exception-2.0",
        "Antonis Tsolomitis. Most faces have the GUST Font License, which applies the LPPL. "
        "See https://ctan.org/pkg/newcomputermodern",
    ),
    "DejaVu Sans Mono, a font in Typst": ("Bitstream-Vera", "Bitstream, Inc., and the DejaVu authors"),
}
_SOURCES = (
    "The source of each Python package is at https://pypi.org, under its name and version. python-flint holds FLINT "
    "(https://flintlib.org), GMP (https://gmplib.org) and MPFR (https://www.mpfr.org), under the LGPL. "
    "To use another build of them, change the pin of python-flint in exactbeta, and run exactbeta site again."
)


def page(folder: Path) -> bytes:
    """The page of licences, from the wheels that were gathered in the folder."""
    sections, built_in = [], dict(_BUILT_IN)
    for wheel in sorted(folder.glob("*.whl")):
        with zipfile.ZipFile(wheel) as archive:
            texts = {name: archive.read(name) for name in archive.namelist() if _LICENCE_FILE.search(name)}
            built_in |= _compiled_into(archive)
        sections.append(_section(" ".join(wheel.name.split("-")[:2]), texts))
    for pin, (family, _) in pins.FONTS.items():
        sections.append(_section(family, {"LICENSE": gathering.npm_package(pin, folder)["LICENSE"]}))
    listed = "".join(f"<li><b>{escape(part)}</b>: {escape('. '.join(about))}</li>" for part, about in built_in.items())
    names = {name for expression, _ in built_in.values() for name in re.findall(r"[\w.-]+", expression)}
    standard = gathering.npm_package(pins.LICENCE_TEXTS, folder)
    known = {name: standard[f"licenses/{name}.json"] for name in sorted(names) if f"licenses/{name}.json" in standard}
    texts = {name: json.loads(record)["licenseText"].encode() for name, record in known.items()}
    return (
        '<!DOCTYPE html><html lang="en"><meta charset="utf-8"><title>Licences · exactbeta</title>'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        "<style>body { max-width: 50em; margin: auto; padding: 1em; overflow-wrap: anywhere }"
        " pre { white-space: pre-wrap }</style>"
        f"<h1>Licences</h1><p>This site ships the software and fonts below. {_SOURCES}</p>{''.join(sections)}"
        f"{_section('The licences of the other parts', texts)}<h2>The other parts</h2><ul>{listed}</ul></html>"
    ).encode()


def _compiled_into(wheel: zipfile.ZipFile) -> Iterator[tuple[str, tuple[str, str]]]:
    """Each library in a wheel's bill of materials, with its licences and its authors."""
    for name in (name for name in wheel.namelist() if name.endswith(".cyclonedx.json")):
        for part in json.loads(wheel.read(name))["components"]:
            expression = " AND ".join(licence.get("expression", "") for licence in part.get("licenses", ()))
            yield f"{part['name']} {part['version']}", (expression, part.get("author", ""))


def _section(title: str, texts: Mapping[str, bytes]) -> str:
    folds = (
        f"<details><summary>{escape(name)}</summary><pre>{escape(text.decode(errors='replace'))}</pre></details>"
        for name, text in texts.items()
    )
    return f"<h2>{escape(title)}</h2>{''.join(folds)}"
