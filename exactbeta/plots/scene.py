"""A picture as data, for any means of drawing it."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TypeAlias

from exactbeta.model.marginals import Floats

DOTS = 40  # points that can be told apart along an axis
LEGEND = 10  # entries, past which a legend would hide the curves


@dataclass(frozen=True)
class _Data:
    """`series` numbers the rates: each has one colour and one dash pattern, in every panel."""

    x: Floats
    y: Floats
    series: int = 0
    label: str = ""


@dataclass(frozen=True)
class Curve(_Data):
    """A line through points."""

    dots: bool = False
    """Whether each point is marked, as where only those points mean anything."""


class Area(_Data):
    """Shading under a curve."""


class Bars(_Data):
    """A bar at each count."""


class Stems(_Data):
    """Point masses, each as tall as its probability."""


@dataclass(frozen=True)
class Vertical:
    """A vertical line."""

    x: float


Mark: TypeAlias = Curve | Area | Bars | Vertical | Stems


@dataclass(frozen=True)
class Graph:
    title: str
    x_label: str
    y_label: str
    marks: tuple[Mark, ...]
    x_range: tuple[float, float] | None = None
    top: float | None = None
    """The top of the axis, which starts at 0."""
    whole_numbers: bool = False
    """Whether x is a count."""

    @property
    def labelled(self) -> list[Curve | Stems]:
        return [mark for mark in self.marks if isinstance(mark, Curve | Stems) and mark.label]


@dataclass(frozen=True)
class Column:
    """One quantity for every arm."""

    label: str
    values: tuple[float, ...]
    texts: tuple[str, ...]


@dataclass(frozen=True)
class ArmChart:
    """Horizontal bars in each arm's own colour: solid for the first column, hatched for the second."""

    arms: tuple[str, ...]
    columns: tuple[Column, ...]

    @property
    def longest(self) -> float:
        return max(value for column in self.columns for value in column.values)


Panel: TypeAlias = Graph | ArmChart
