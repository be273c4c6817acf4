"""What a step says depends on what its reader has been told already.

A step lists its pieces once. A lecture resolves them with an empty memory; a booklet, with that of its earlier parts.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TypeAlias

from exactbeta.document.blocks import Block, Paragraph, Phrase, listed, phrase
from exactbeta.notation.tree import Expr


@dataclass(frozen=True)
class Fact:
    """A topic that belongs to one problem, and is forgotten by the next. Any other topic lasts for the booklet."""

    what: Hashable


@dataclass(frozen=True)
class Noted:
    """A marker in a derivation: from here on, the reader knows the topic."""

    topic: Hashable


@dataclass(frozen=True)
class IfKnown:
    topics: tuple[Hashable, ...]
    then: tuple[Piece, ...]
    otherwise: tuple[Piece, ...]


@dataclass(frozen=True)
class Quoted:
    """A value of a known topic, to be given with the place where it was found."""

    value: Expr


@dataclass(frozen=True)
class Reminder(Paragraph):
    """A paragraph that ends "From part (a), x and y.", so that more values from that place can join the list."""

    opening: Phrase = ()
    place: str = ""
    values: tuple[Expr, ...] = ()

    @staticmethod
    def of(opening: Phrase, place: str, values: tuple[Expr, ...]) -> Reminder:
        return Reminder(phrase("{}From {}, {}.", opening, place, listed(values)), "", opening, place, values)


Piece: TypeAlias = Block | Noted | IfKnown | Quoted | None


class _Place(str):
    """Told by its type, so that no text of a user's can pass for it."""


WHERE = _Place("where")
"""In a paragraph for a known topic: where that was said, such as "part (a)", "Problem 1" or "the working above"."""

_BOOKLET = "this is a booklet"
_IN_PASSING = "this value is only a step towards the answer"
_AS_PROOF = "the question asks for a derivation"


def if_known(topic: Hashable, then: Iterable[Piece], otherwise: Iterable[Piece] = ()) -> IfKnown:
    return if_all_known([topic], then, otherwise)


def once(topic: Hashable, *first: Piece, again: Iterable[Piece] = ()) -> IfKnown:
    return if_known(topic, again, (*first, Noted(topic)))


def if_all_known(topics: Sequence[Hashable], then: Iterable[Piece], otherwise: Iterable[Piece]) -> IfKnown:
    return IfKnown(tuple(topics), tuple(then), tuple(otherwise))


def in_lecture(*pieces: Piece, booklet: Iterable[Piece] = ()) -> IfKnown:
    """Pieces that a booklet leaves out, or has others in place of."""
    return if_known(_BOOKLET, booklet, pieces)


def in_booklet(*pieces: Piece) -> IfKnown:
    return if_known(_BOOKLET, pieces)


def aside(*pieces: Piece) -> IfKnown:
    """Pieces that dwell on a value, and so are left out where it is found only in passing."""
    return if_known(_IN_PASSING, (), pieces)


def in_proof(*pieces: Piece, otherwise: Iterable[Piece] = ()) -> IfKnown:
    """Pieces for a question that says "show that" or "derive", where it will not do to quote a rule."""
    return if_known(_AS_PROOF, pieces, otherwise)


class Memory:
    """`here` is the label of the part in hand, such as "1(a)"."""

    def __init__(self, booklet: bool = False) -> None:
        self.here = ""
        self._places: dict[Hashable, str] = {_BOOKLET: ""} if booklet else {}

    def turn_to(self, here: str, in_passing: bool = False, as_proof: bool = False) -> None:
        self.here = here
        for manner, holds in (_IN_PASSING, in_passing), (_AS_PROOF, as_proof):
            self._places.pop(manner, None)
            if holds:
                self._places[manner] = ""

    def learns(self, topic: Hashable) -> bool:
        """Notes the topic, and says whether it was new."""
        new = self._key(topic) not in self._places
        self._places.setdefault(self._key(topic), self.here)
        return new

    def resolve(self, pieces: Iterable[Piece], place: str = "") -> Iterator[Block]:
        for piece in pieces:
            match piece:
                case None:
                    pass
                case Noted(topic):
                    self.learns(topic)
                case IfKnown(topics, then, _) if all(self._key(topic) in self._places for topic in topics):
                    said = place if topics[0] == _BOOKLET else self._name(self._places[self._key(topics[0])])
                    yield from self.resolve(then, said)
                case IfKnown():
                    yield from self.resolve(piece.otherwise, place)
                case Quoted(value):
                    yield Reminder.of((), place, (value,))
                case Paragraph(parts):
                    yield replace(piece, parts=tuple(place if isinstance(x, _Place) else x for x in parts))
                case _:
                    yield piece

    def _key(self, topic: Hashable) -> Hashable:
        return (_problem(self.here), topic) if isinstance(topic, Fact) else topic

    def _name(self, there: str) -> str:
        if there in (self.here, ""):
            return "the working above"
        if _problem(there) == _problem(self.here) and "(" in there:
            return f"part {there[there.index('(') :]}"
        return f"Problem {there}" if there[0].isdigit() else there


def _problem(label: str) -> str:
    return label.partition("(")[0]
