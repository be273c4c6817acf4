"""What a static site needs from outside: Pyodide and fonts through npm, and wheels through pip."""

from __future__ import annotations

import importlib.util
import json
import re
import shutil
import subprocess
import sys
import tarfile
import zipfile
from collections.abc import Sequence
from pathlib import Path

import exactbeta
from exactbeta.errors import InputError, quoted
from exactbeta.web.hosting import pins

_NOT_RUN_IN_A_BROWSER = {"__pycache__", "cli", "static"}  # folders of the package
_PACK = """
import { loadPyodide } from "./pyodide/pyodide.mjs";
const python = await loadPyodide({ env: { PYTHONDONTWRITEBYTECODE: "1" } });
python.mountNodeFS("/site", process.cwd());
python.runPython("import sys; sys.path.append('/site/exactbeta.zip')");
try {
  python.runPython("import pathlib, exactbeta.web.hosting.packing as packing; packing.pack(pathlib.Path('/site'))");
} catch (error) {
  console.error(error.message);
  process.exitCode = 1;
}
"""


def check_tools() -> None:
    if missing := [tool for tool in ("node", "npm") if not shutil.which(tool)]:
        raise InputError(
            f"a site is built with {' and '.join(missing)}, not found on PATH; install Node.js 20 or later"
        )
    if not importlib.util.find_spec("pip"):
        raise InputError("a site is built with pip, which this Python lacks; run python -m ensurepip")


def _run(command: Sequence[str], folder: Path, failure: str) -> str:
    program = shutil.which(command[0]) or command[0]  # on Windows, npm is npm.cmd
    done = subprocess.run(
        [program, *command[1:]], cwd=folder, stdin=subprocess.DEVNULL, capture_output=True, errors="replace"
    )
    if done.returncode:
        lines = [line for line in done.stderr.splitlines() if "error" in line.lower()] or done.stderr.splitlines()
        raise InputError(f"{failure}. It said: {quoted(' '.join(lines[:3]), 400)}")
    return done.stdout


def npm_package(pin: str, folder: Path) -> dict[str, bytes]:
    """The package's files, by name. `npm pack` checks the download, and runs none of its scripts."""
    failure = f"npm could not fetch {pin}; check the network and npm's registry"
    printed = _run(["npm", "pack", "--ignore-scripts", "--prefer-offline", pin], folder, failure)
    with tarfile.open(folder / printed.split()[-1]) as archive:
        files = ((member.name, archive.extractfile(member)) for member in archive)
        return {name.removeprefix("package/"): file.read() for name, file in files if file}


def wheels(folder: Path) -> dict[str, list[str]]:
    """Each bundle's wheels, saved in the folder. exactbeta is the very copy that is running."""
    target = ["--only-binary=:all:", "--no-deps", "--platform", pins.PLATFORM, "--python-version", pins.PYTHON]
    wanted = [pin for bundle in pins.BUNDLES.values() for pin in bundle]
    failure = "pip could not fetch the wheels for WebAssembly; check the network and pip's index"
    _run([sys.executable, "-m", "pip", "download", "--quiet", "--dest", ".", *target, *wanted], folder, failure)
    saved = {_project(path.name.partition("-")[0]): path.name for path in folder.glob("*.whl")}
    found = {name: [saved[_project(pin.partition("==")[0])] for pin in bundle] for name, bundle in pins.BUNDLES.items()}
    package = Path(exactbeta.__file__).parent
    with zipfile.ZipFile(folder / "exactbeta.zip", "w") as archive:
        for path in package.rglob("*"):
            if path.is_file() and not _NOT_RUN_IN_A_BROWSER & set(path.relative_to(package).parts):
                archive.writestr(path.relative_to(package.parent).as_posix(), path.read_bytes())
    found["core"].append("exactbeta.zip")
    return found


def _project(name: str) -> str:
    return re.sub(r"[-_.]+", "-", name).lower()


def pack(plan: dict[str, object], pyodide: dict[str, bytes], folder: Path) -> None:
    """Run `packing.pack` on the folder, in that Pyodide."""
    (folder / "pyodide").mkdir()
    for name, content in pyodide.items():
        (folder / "pyodide" / Path(name).name).write_bytes(content)
    (folder / "plan.json").write_text(json.dumps(plan), "utf-8")
    (folder / "pack.mjs").write_text(_PACK, "utf-8")
    _run(
        ["node", "pack.mjs"],
        folder,
        "Node could not prepare Python for the browser; check that it is version 20 or later, with enough memory",
    )
