"""What Tab and `help` offer on the objects that users hold.

A rate or a result has members that other packages need and users do not. A class lists those in `_internal`. They work
as before, and only `dir` leaves them out.
"""

from __future__ import annotations

from abc import ABCMeta
from collections.abc import Iterable


def _offered(names: Iterable[str], owner: type) -> list[str]:
    internal = {name for base in owner.__mro__ for name in vars(base).get("_internal", "").split()}
    return [name for name in names if name not in internal]


class _CompletedType(ABCMeta):
    """Python's own REPL asks the class and each of its bases for names, as well as the object."""

    def __dir__(cls) -> list[str]:
        return _offered(super().__dir__(), cls)

    __instancecheck__ = type.__instancecheck__  # quicker than that of ABCMeta, and nothing is registered with these


class Completed(metaclass=_CompletedType):
    """An object whose `dir` has only what a user would call."""

    _internal = ""
    """Names, with spaces between them. Those of the base classes are left out too."""

    def __dir__(self) -> list[str]:
        return _offered(super().__dir__(), type(self))
