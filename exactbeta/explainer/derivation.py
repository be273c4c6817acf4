"""A derivation: a sequence of steps that displays itself."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import overload

from exactbeta.document.blocks import Block, Document, Equations, Paragraph, Phrase, Section, say
from exactbeta.document.display import Displayable
from exactbeta.explainer.already_explained import Memory, Noted, Piece, if_all_known, if_known, in_lecture
from exactbeta.explainer.joining_steps import flowing
from exactbeta.notation.tree import Chain


@dataclass(frozen=True, repr=False)
class Step(Displayable):
    """`kind` is a stable name for what the step does. A step without a `hint` has no part in the hints."""

    kind: str
    title: str
    blocks: tuple[Block, ...]
    hint: str = ""
    number: int = 0
    headed: bool = True
    """Whether the step stands under its title. In a booklet the steps run on."""
    pieces: tuple[Piece, ...] = ()
    """Until the step is told to a reader: what it can say. Its blocks are then those for a reader who knows nothing."""

    @property
    def equations(self) -> list[Chain]:
        return [chain for block in self.blocks if isinstance(block, Equations) for chain in block.chains]

    def told(self, memory: Memory) -> Step:
        """The step for a reader with this memory, which it adds to."""
        return replace(self, blocks=flowing(memory.resolve(self.pieces)), pieces=())

    def unless(self, topic: Hashable, instead: Iterable[Piece] = ()) -> Step:
        """The step for a reader who does not yet know the topic."""
        return replace(self, pieces=(if_known(topic, instead, self.pieces),))

    def in_lecture(self) -> Step:
        """The step, for a lecture only."""
        return replace(self, pieces=(in_lecture(*self.pieces),))

    def set_out(self) -> tuple[Block, ...]:
        if not self.headed:
            return self.blocks
        return (Section(f"{self.number}. {self.title}" if self.number else self.title, self.blocks),)

    def document(self) -> Document:
        return Document((), self.set_out())


def step(kind: str, title: str, *pieces: Piece, hint: str = "") -> Step:
    return Step(kind, title, tuple(Memory().resolve(pieces)), hint, pieces=pieces)


def only_once(topics: Sequence[Hashable], steps: Iterable[Step], again: Iterable[Piece] = ()) -> Iterator[Step]:
    """Steps that establish the topics. A reader who knows them all gets `again` instead."""
    yield from (replace(one, pieces=(if_all_known(topics, (), one.pieces),)) for one in steps)
    yield step("recall", "", if_all_known(topics, again, map(Noted, topics)))


@dataclass(frozen=True, repr=False)
class Derivation(Displayable, Sequence[Step]):
    """Index it for one step, or slice it to reveal the steps so far."""

    title: Phrase
    steps: tuple[Step, ...]

    def __len__(self) -> int:
        return len(self.steps)

    @overload
    def __getitem__(self, index: int) -> Step: ...
    @overload
    def __getitem__(self, index: slice) -> Derivation: ...
    def __getitem__(self, index: int | slice) -> Step | Derivation:
        if isinstance(index, int) and not -len(self) <= index < len(self):
            raise IndexError(f"this derivation has {len(self)} steps, indexed from 0")
        return replace(self, steps=self.steps[index]) if isinstance(index, slice) else self.steps[index]

    @property
    def equations(self) -> list[Chain]:
        return [chain for step in self.steps for chain in step.equations]

    def document(self) -> Document:
        return Document(self.title, tuple(block for step in self.steps for block in step.set_out()))


def assemble(title: Phrase, steps: Iterable[Step], detail: str) -> Derivation:
    memory = Memory()
    told = [s for s in (s.told(memory) for s in steps) if s.blocks]
    if detail == "hint":
        told = [replace(s, blocks=(say("{}", s.hint),)) for s in {s.hint: s for s in told if s.hint}.values()]
    elif detail == "brief":
        told = [replace(s, blocks=kept) for s in told if (kept := _essentials(s))]
    return Derivation(title, tuple(replace(s, number=i) for i, s in enumerate(told, 1)))


def _essentials(full: Step) -> tuple[Block, ...]:
    """The mathematics without its commentary. A paragraph that is led by a mark stands for omitted terms."""
    kept = [block for block in full.blocks if isinstance(block, Paragraph) and block.lead == "…"]
    if full.kind in ("assumptions", "answer"):
        kept += [block for block in full.blocks if isinstance(block, Paragraph) and not block.lead][:1]
    return tuple(block for block in full.blocks if not isinstance(block, Paragraph) or block in kept)
