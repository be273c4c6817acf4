"""Writing a user's file, or a set of files: whole or not at all, and with the permissions that each had."""

from __future__ import annotations

import contextlib
import os
import shutil
import stat
import sys
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from pathlib import Path

from exactbeta.document import signals
from exactbeta.errors import InputError, quoted
from exactbeta.progress import Progress

Makers = Mapping[str, Callable[[], bytes]]
"""The name of each file of a set, and how to make its content."""

_SPARE = f".exactbeta-{'[0-9a-f]' * 12}.part"


def named(path: Path) -> str:
    """A path in a message, where its end matters as much as its start."""
    return quoted(str(path), 200)


@contextlib.contextmanager
def writing(path: Path) -> Iterator[None]:
    """Report the system's refusal as a fault of this path."""
    try:
        yield
    except OSError as error:
        raise InputError(f"cannot write {named(path)}: {error.strerror}; choose another path") from None


def same_file(one: Path, other: Path) -> bool:
    """Whether two paths reach one file, by any links or spelling. The file need not exist yet."""
    try:
        return one.samefile(other) and one.is_file()  # a terminal may be both read and written
    except OSError:
        return os.path.normcase(os.path.realpath(one)) == os.path.normcase(os.path.realpath(other))


def check_writable(path: Path) -> None:
    """Refuse a read-only file. Its mode is read, as renaming needs no right to it and an administrator has all."""
    with writing(path):
        try:
            mode = path.stat().st_mode
        except FileNotFoundError:
            Path(os.path.realpath(path)).parent.stat()
            return
    if not mode & (stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH) or not os.access(path, os.W_OK):
        raise InputError(f"{named(path)} is read-only; make it writable, or choose another path")


def _spare_name(path: Path) -> Path:
    """An unused name beside the path. A file made there has that folder's permissions, on Windows too."""
    return path.with_name(f".exactbeta-{os.urandom(6).hex()}.part")


def _write_draft(draft: Path, content: bytes, target: Path) -> None:
    """A new file that is to take the target's place, and is at no moment open to more people than the target."""
    replacing = target.is_file()
    draft.touch(0o600 if replacing else 0o666, exist_ok=False)
    with draft.open("wb") as file:
        if replacing:
            _copy_owner(target, draft)
            shutil.copystat(target, draft)
        file.write(content)


def _copy_owner(source: Path, copy: Path) -> None:
    if hasattr(os, "chown"):
        status = source.stat()
        with contextlib.suppress(OSError):  # a member may keep the group, but only an administrator the owner
            os.chown(copy, -1, status.st_gid)
            os.chown(copy, status.st_uid, -1)


def write(path: Path, content: bytes) -> None:
    """Replace the file in one step, so that a failure leaves the old one as it was."""
    check_writable(path)
    with writing(path), signals.unwinding():
        if path.exists() and not path.is_file():  # a device or a pipe cannot be replaced
            path.write_bytes(content)
            return
        target = Path(os.path.realpath(path))
        draft = _spare_name(target)
        try:
            _write_draft(draft, content, target)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)


def replace_set(folder: Path, makers: Makers, stale: Collection[str] = ()) -> None:
    """Write these files in the folder and remove the `stale` ones: all of it, or after any failure none of it.

    The caller decides what may be replaced. A stop signal leaves the old set or the new one. Only a kill or a power
    cut during the final renames can leave a part of a set, and never a mixture of two: the old files leave last
    first, and then the new ones arrive in order. So put a file last if it must be there only when all the others are.
    """
    paths = [folder / name for name in (*makers, *stale)]
    homes = {path.parent for path in paths}
    try:
        with signals.unwinding(), _made(homes), _locked(folder):
            displaced = [path for path in reversed(paths) if os.path.lexists(path)]
            for path in displaced:
                if path.is_dir():
                    raise InputError(f"{named(path)} is a folder; move it, or choose another place")
                if path.exists():
                    check_writable(path)
            abandoned = [spare for home in homes for spare in home.glob(_SPARE)]  # by a run that was killed
            _exchange({folder / name: make for name, make in makers.items()}, displaced, abandoned)
    except OSError as error:
        raise InputError(f"cannot write in {named(folder)}: {error.strerror}; choose another folder") from None


@contextlib.contextmanager
def _made(folders: Collection[Path]) -> Iterator[None]:
    """A context in which the folders exist. Those that were made for it are removed if it fails."""
    missing = {path for folder in folders for path in (folder, *folder.parents) if not path.exists()}
    try:
        for folder in folders:
            folder.mkdir(parents=True, exist_ok=True)
        yield
    except BaseException:
        for path in sorted(missing, reverse=True):
            with contextlib.suppress(OSError):
                path.rmdir()
        raise


@contextlib.contextmanager
def _locked(folder: Path) -> Iterator[None]:
    """A context in which no other run writes a set in the folder, where the system can lock one."""
    with contextlib.ExitStack() as stack:
        if sys.platform != "win32":
            import fcntl

            try:
                descriptor = os.open(folder, os.O_RDONLY)
                stack.callback(os.close, descriptor)
                fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                raise InputError(f"another run is writing in {named(folder)}; wait for it to end") from None
            except OSError:
                pass  # some network drives have no locks
        yield


def _exchange(makers: Mapping[Path, Callable[[], bytes]], displaced: Sequence[Path], abandoned: Sequence[Path]) -> None:
    """Put new files in place. Nothing moves until every draft is made, nor is deleted until every one is in place."""
    drafts = {path: _spare_name(path) for path in makers}
    set_aside = {path: _spare_name(path) for path in displaced}
    try:
        with Progress("writing", len(makers)) as progress:
            for path, make in makers.items():
                _write_draft(drafts[path], make(), path)
                progress.advance()
        with signals.held():
            _move_all([*set_aside.items(), *((draft, path) for path, draft in drafts.items())])
            _remove([*set_aside.values(), *abandoned])
    finally:
        with signals.held():
            _remove(drafts.values())


def _remove(spares: Collection[Path]) -> None:
    for spare in spares:
        with contextlib.suppress(OSError):  # the next run tries again
            spare.unlink()


def _move_all(moves: Sequence[tuple[Path, Path]]) -> None:
    """Make every move, or after a failure undo them."""
    begun = []
    try:
        for source, target in moves:
            begun.append((source, target))
            source.replace(target)
    except BaseException:
        for source, target in reversed(begun):
            if not os.path.lexists(source):
                with contextlib.suppress(OSError):  # one file that cannot go back must not strand the others
                    target.replace(source)
        raise
