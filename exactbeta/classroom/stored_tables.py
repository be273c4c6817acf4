"""The tables of a stored file, read so that every error names its place, its key and the remedy."""

from __future__ import annotations

import contextlib
import difflib
from collections.abc import Collection, Iterator, Mapping
from decimal import Decimal

from exactbeta.errors import InputError, quoted


@contextlib.contextmanager
def at(place: str) -> Iterator[None]:
    """Put the place before the message of any error inside."""
    try:
        yield
    except InputError as error:
        if place:
            error.args = (f"{place}: {error}",)
        raise


def nearest(word: str, known: Collection[str], what: str) -> str:
    """The remedy for a word that is not known."""
    if close := difflib.get_close_matches(word.lower()[:80], known, 1):
        return f"did you mean {close[0]}?"
    return f"the {what} are {', '.join(known)}"


def scalar(value: object) -> str:
    """A number or a text, as it was typed."""
    if isinstance(value, bool) or not isinstance(value, str | int | Decimal):
        raise InputError(f"it must be a number or text in quotes, but it is {quoted(value)}")
    return str(value)


class Keys:
    """A table. `examples` has each key that it may hold, with a value to show in an error."""

    def __init__(self, table: object, examples: Mapping[str, str]) -> None:
        if not isinstance(table, dict):
            key, example = next(iter(examples.items()))
            raise InputError(f"it must be a table of keys, such as {key} = {example}, but it is {quoted(table)}")
        for key in table:
            if key not in examples:
                raise InputError(f"there is no key {quoted(key)}; {nearest(key, examples, 'keys here')}")
        self.values: dict[str, object] = table
        self._examples = examples

    def __contains__(self, key: str) -> bool:
        return key in self.values

    def fault(self, key: str, needs: str) -> InputError:
        found = f"but it is {quoted(self.values[key])}" if key in self else "but it is missing"
        return InputError(f"{key} must be {needs}, {found}; write it as in {key} = {self._examples[key]}")

    def text(self, key: str, required: bool = False) -> str:
        value = self.values.get(key, "")
        if not isinstance(value, str) or ((required or key in self) and not value.strip()):
            raise self.fault(key, "text in quotes")
        return value.strip()

    def texts(self, key: str) -> tuple[str, ...]:
        """One text, or a list of them."""
        value = self.values.get(key, [])
        items = value if isinstance(value, list) else [value]
        if not all(isinstance(item, str) for item in items):
            raise self.fault(key, "a list of texts")
        return tuple(map(str, items))

    def flag(self, key: str, default: bool) -> bool:
        if not isinstance(value := self.values.get(key, default), bool):
            raise self.fault(key, "true or false")
        return value

    def table(self, key: str) -> dict[str, object]:
        if not isinstance(value := self.values.get(key, {}), dict):
            raise self.fault(key, "a table")
        return value

    def named(self, key: str) -> dict[str, str]:
        """A table of numbers or texts."""
        found = {}
        for name, value in self.table(key).items():
            with at(f"{key}.{quoted(name)[1:-1]}"):
                found[name] = scalar(value)
        return found

    def tables(self, key: str) -> list[object]:
        """A list of tables. One under single brackets is a list of one."""
        value = self.values.get(key, [])
        return value if isinstance(value, list) else [value]
