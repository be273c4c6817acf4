"""Wheels into the bundles of a static site. This runs in the site's own Python, under Node, since only that can
compile for it: most of a browser's wait would otherwise go on compiling the same modules at every visit.
"""

from __future__ import annotations

import importlib
import json
import marshal
import re
import site
import sys
import zipfile
from collections.abc import Mapping
from importlib.util import MAGIC_NUMBER
from pathlib import Path

# Tests, headers, and the parts of NumPy for Fortran and for simulation, which the page never does.
_UNUSED = re.compile(r"(^|/)tests?/|^numpy/(f2py|random)/|\.(pyi|pxd|a|h)$|/$")
_SMALL_LEVEL, _QUICK_LEVEL = (
    17,
    9,
)  # of Zstandard, for what every visitor fetches and for the rest: 7% apart in size
_NO_DOCSTRINGS = 2  # the standard library is known to work without them
_SOURCELESS = MAGIC_NUMBER + bytes(12)  # the header of a compiled file that has no source to be checked against

# A bundle is a marshalled dict from name to content, which is read several times faster than an archive.
UNPACK = """
import importlib, marshal, os, pathlib, site
from compression import zstd
for name, content in marshal.loads(zstd.decompress(pathlib.Path("/tmp/bundle").read_bytes())).items():
    path = pathlib.Path(site.getsitepackages()[0], name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)
os.remove("/tmp/bundle")
importlib.invalidate_caches()
"""

_ON_FIRST_USE = """
def __getattr__(name):
    if name not in _HOMES:
        raise AttributeError(f"module 'flint' has no attribute {name!r}")
    from importlib import import_module
    return globals().setdefault(name, getattr(import_module(_HOMES[name], "flint"), name))
"""


def _contents(archive: Path) -> dict[str, bytes]:
    with zipfile.ZipFile(archive) as opened:
        return {name: opened.read(name) for name in opened.namelist() if not _UNUSED.search(name)}


def _lazy_flint(source: str) -> str:
    """python-flint's __init__, with each type imported on first use. Linking those never used takes half a second."""
    imports = re.compile(r"^from (\.types\.\w+) import (\w[\w, ]*)$", re.MULTILINE)
    homes = {name: module for module, names in imports.findall(source) for name in names.split(", ")}
    return f"{imports.sub('', source)}\n_HOMES = {homes!r}\n{_ON_FIRST_USE}"


def _compiled(files: Mapping[str, bytes], home: Path, used: set[str], optimize: int = 0) -> dict[str, bytes]:
    """The files, with each module that is used, and all of our own, compiled in place of its source."""
    found = {}
    for name, content in sorted(files.items()):
        if name.endswith(".py") and (str(home / name) in used or name.startswith("exactbeta/")):
            code = compile(content, str(home / name), "exec", dont_inherit=True, optimize=optimize)
            name, content = f"{name}c", _SOURCELESS + marshal.dumps(code)
        found[name] = content
    return found


def pack(folder: Path) -> None:
    """Read plan.json and the wheels that it lists; write each bundle, stdlib.zip, and homes.json beside them."""
    zstd = importlib.import_module("compression.zstd")  # of Python 3.14, which the site has
    plan, home = json.loads((folder / "plan.json").read_bytes()), Path(site.getsitepackages()[0])
    bundles: dict[str, dict[str, bytes]] = {}
    for bundle, wheels in plan["bundles"].items():
        bundles[bundle] = {name: data for wheel in wheels for name, data in _contents(folder / wheel).items()}
        if source := bundles[bundle].get("flint/__init__.py"):
            bundles[bundle]["flint/__init__.py"] = _lazy_flint(source.decode()).encode()
        for name, data in bundles[bundle].items():
            (home / name).parent.mkdir(parents=True, exist_ok=True)
            (home / name).write_bytes(data)
    importlib.invalidate_caches()

    from exactbeta.web.answering import respond

    for request in plan["warm_up_requests"]:
        if error := respond(request).get("error"):
            raise RuntimeError(f"the page's {request['action']} fails in WebAssembly: {error}")
    used = {str(getattr(module, "__file__", "")) for module in list(sys.modules.values())}
    for bundle, files in bundles.items():
        common = any(str(home / name) in used for name in files)
        packed = zstd.compress(marshal.dumps(_compiled(files, home, used)), _SMALL_LEVEL if common else _QUICK_LEVEL)
        (folder / f"{bundle}.bundle").write_bytes(packed)
    library = next(Path(path) for path in sys.path if re.search(r"/python\d+\.zip$", path))
    with zipfile.ZipFile(folder / "stdlib.zip", "w") as archive:  # it is left to be compressed as a whole
        for name, content in _compiled(_contents(library), library, used, _NO_DOCSTRINGS).items():
            archive.writestr(zipfile.ZipInfo(name), content)
    homes = {re.split(r"[/.]", name)[0]: bundle for bundle, files in bundles.items() for name in files}
    (folder / "homes.json").write_text(json.dumps({top: homes[top] for top in homes if top.isidentifier()}))
