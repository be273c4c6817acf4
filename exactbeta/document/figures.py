"""A figure as lines, shapes and labels, and the same in SVG, TikZ and Typst. Lengths are pixels from the top left."""

from __future__ import annotations

import base64
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Literal, TypeAlias

# Okabe and Ito's colours, which colour-blind readers can tell apart; dashes and hatching repeat the distinction.
COLOURS = "#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000"
NEUTRAL = -1
"""The `series` of what belongs to no one rate."""
GREY = "#999999"
TEXT = 12.5  # pixels

_DASHES: tuple[tuple[float, ...], ...] = (), (7, 3), (7, 3, 1.5, 3), (1.5, 3)
_PRINTED = 0.68  # points on paper for each pixel
_SUBSCRIPTED = re.compile(r"(?<=θ)_(\w+)")
_SVG_SUBSCRIPT = '<tspan dy="3" font-size="75%%">%s</tspan><tspan dy="-3">&#8202;</tspan>'

Points: TypeAlias = tuple[tuple[float, float], ...]
Escape: TypeAlias = Callable[[str], str]


@dataclass(frozen=True)
class Line:
    points: Points
    series: int | None = None
    """Which colour and dash pattern the line has. None is a solid line in the colour of the text."""
    width: float = 0.7

    @property
    def dashes(self) -> tuple[float, ...]:
        return _DASHES[(self.series or 0) % len(_DASHES)]


@dataclass(frozen=True)
class Shape:
    """A filled polygon."""

    points: Points
    series: int | None
    opacity: float


@dataclass(frozen=True)
class Label:
    """Text whose baseline starts, is centred, or ends at a point."""

    x: float
    y: float
    text: str
    anchor: Literal["start", "middle", "end"] = "start"


Element: TypeAlias = Line | Shape | Label


@dataclass(frozen=True)
class Figure:
    caption: str
    description: str
    """What stands in for the picture where it cannot be seen."""
    width: float
    height: float
    elements: tuple[Element, ...]


def _colour(series: int | None) -> str:
    if series is None:
        return "#000000"
    return GREY if series == NEUTRAL else COLOURS[series % len(COLOURS)]


def _subscripted(text: str, escape: Escape, subscript: str) -> str:
    """The escaped text, with the name in θ_name put into the template `subscript`."""
    pieces = enumerate(_SUBSCRIPTED.split(text))
    return "".join(subscript % escape(piece) if i % 2 else escape(piece) for i, piece in pieces)


def _css_colour(series: int | None) -> str:
    """A style sheet may replace a colour, with `--series-N`."""
    if series is None:
        return "currentColor"
    return GREY if series == NEUTRAL else f"var(--series-{series % len(COLOURS)}, {_colour(series)})"


def _svg_element(element: Element, escape: Escape) -> str:
    if isinstance(element, Label):
        text = _subscripted(element.text, escape, _SVG_SUBSCRIPT)
        return f'<text x="{element.x:.1f}" y="{element.y:.1f}" text-anchor="{element.anchor}">{text}</text>'
    points, colour = " ".join(f"{x:.1f},{y:.1f}" for x, y in element.points), _css_colour(element.series)
    if isinstance(element, Shape):
        return f'<polygon points="{points}" style="fill: {colour}" fill-opacity="{element.opacity}"/>'
    return (
        f'<polyline points="{points}" fill="none" style="stroke: {colour}" stroke-width="{element.width}" '
        f'stroke-dasharray="{" ".join(map(str, element.dashes)) or "none"}" stroke-linejoin="round"/>'
    )


def svg(figure: Figure, escape: Escape) -> str:
    """The picture alone, in the font and the colour of the text round it."""
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {figure.width:.0f} {figure.height:.0f}" role="img" '
        f'aria-label="{escape(figure.description)}" font-size="{TEXT}" fill="currentColor">'
        f"{''.join(_svg_element(element, escape) for element in figure.elements)}</svg>"
    )


def image(figure: Figure, escape: Escape) -> str:
    """The picture as an img element, for a host that would remove an svg element."""
    source = base64.b64encode(svg(figure, escape).encode()).decode()
    return f'<img width="400" alt="{escape(figure.description)}" src="data:image/svg+xml;base64,{source}"/>'


def html(figure: Figure, escape: Escape) -> str:
    caption = _subscripted(figure.caption, escape, "<sub>%s</sub>")
    return f"<figure><figcaption>{caption}</figcaption>{svg(figure, escape)}</figure>"


def _tikz_element(element: Element, escape: Escape) -> str:
    if isinstance(element, Label):
        anchor = {"start": "base west", "middle": "base", "end": "base east"}[element.anchor]
        text = _subscripted(element.text, escape, r"\textsubscript{%s}")
        return rf"\node[anchor={anchor}] at ({element.x:.1f},{element.y:.1f}) {{{text}}};"
    red, green, blue = bytes.fromhex(_colour(element.series)[1:])
    colour = f"color={{rgb,255:red,{red};green,{green};blue,{blue}}}"
    points = " ".join(f"({x:.1f},{y:.1f})" for x, y in element.points)
    if isinstance(element, Shape):
        return rf"\fill[{colour}, opacity={element.opacity}] plot coordinates {{{points}}};"
    dashes = " ".join(f"{('on', 'off')[i % 2]} {_PRINTED * x:.1f}pt" for i, x in enumerate(element.dashes))
    style = f"{colour}, line width={_PRINTED * element.width:.2f}pt" + (f", dash pattern={dashes}" if dashes else "")
    return rf"\draw[{style}] plot coordinates {{{points}}};"


def tikz(figure: Figure, escape: Escape) -> Iterator[str]:
    caption = _subscripted(figure.caption, escape, r"\textsubscript{%s}")
    yield rf"\begin{{center}}\small {caption}\\*[2pt]"
    yield rf"\begin{{tikzpicture}}[x={_PRINTED}pt, y=-{_PRINTED}pt, inner sep=0pt, font=\footnotesize, line join=round]"
    yield from (_tikz_element(element, escape) for element in figure.elements)
    yield r"\end{tikzpicture}\end{center}"


def _points(length: float) -> str:
    return f"{_PRINTED * length:.2f}pt"


def _typst_element(element: Element, width: float, escape: Escape) -> str:
    if isinstance(element, Label):
        side, share = {"start": ("left", 0), "middle": ("center", 1), "end": ("right", 2)}[element.anchor]
        text = _subscripted(element.text, escape, "#sub[%s];")
        box = f"box(width: {_points(2 * width)}, align({side})[{text}])"
        return f"place(dx: {_points(element.x - share * width)}, dy: {_points(element.y)}, {box})"
    first, *rest = (f"({_points(x)}, {_points(y)})" for x, y in element.points)
    steps = ", ".join([f"curve.move({first})", *(f"curve.line({point})" for point in rest)])
    paint = f'rgb("{_colour(element.series)}")'
    if isinstance(element, Shape):
        return f"place(curve(fill: {paint}.transparentize({1 - element.opacity:.0%}), {steps}))"
    dash = f"({', '.join(map(_points, element.dashes))})" if element.dashes else "none"
    stroke = f'(paint: {paint}, thickness: {_points(element.width)}, dash: {dash}, join: "round")'
    return f"place(curve(stroke: {stroke}, {steps}))"


def typst(figure: Figure, escape: Escape) -> str:
    lines = [f'set text(size: {_points(TEXT)}, top-edge: "baseline")', "set align(left)"]
    lines += (_typst_element(element, figure.width, escape) for element in figure.elements)
    picture = f"#box(width: {_points(figure.width)}, height: {_points(figure.height)}, {{\n" + "\n".join(lines) + "\n})"
    caption = _subscripted(figure.caption, escape, "#sub[%s];")
    return f"#block(breakable: false, width: 100%, above: 1em, align(center)[{caption} \\\n{picture}])"
