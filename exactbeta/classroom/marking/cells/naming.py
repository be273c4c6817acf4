"""Which arm each value in a cell belongs to. A name that cannot be bound to one value is never passed over."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Collection, Mapping, Sequence
from fractions import Fraction

from exactbeta.classroom.resembling import DISTRIBUTION
from exactbeta.model.names import ORDINALS, written_part
from exactbeta.model.parts import Point
from exactbeta.model.results.groups import PerArm, Weights
from exactbeta.model.results.result import Result
from exactbeta.notation.printers import as_text
from exactbeta.notation.statements import split

_BETWEEN = r"[;\n]|,(?!\d)|(?<!\d),| and "
_ONE_VALUE = re.compile(r"\d*[.,/]\d+%?|\d+%")  # a bare whole number might begin a mixed one, as in 1 1/2
_AFTER_A_LABEL = r":|[=≈](?![^(]*\))|(?<=[^\W\d])\s(?=[\d.]+[^:=]*$)"
_LABEL_LAST = re.compile(
    r"([^:]*?(?:[\d%)]|\d ?per ?cent))"
    r"(?: (?:for|on|with|at) ([^:]+)| ?\(([^\W\d][^():]*)\)|(?! per ?cent)((?: [^\W\d]\w*)+))\.?"
)
# The letters of mathematics, which label nothing. `check` reads a comparison itself.
_NO_LABEL = re.compile(
    r"P\([^()]*[<>][^()]*\)|\\[a-z]+|(?:sqrt|Beta|B|C|Γ)\(|\d[eE][-+]?\d|π|\b(?:pi|about|approx|to)\b|d\.?p\b|s\.?f\b"
)
_PLACE = re.compile(r"[^\d₁-₉]*[^\W\d][ {]?([1-9₁-₉])[^\d₁-₉]*")
_TURNED = re.compile(r"\b(?:not|than|unlike|vs|versus|against|or|worst|worse)\b", re.IGNORECASE)


def by_name(asked: PerArm | Weights) -> Mapping[str, Result]:
    """A weight goes by its point, or else by its position."""
    if isinstance(asked, PerArm):
        return asked
    parts = enumerate(asked.asked.rate.parts, 1)
    names = [as_text(written_part(x)) if isinstance(x, Point) else f"component {k}" for k, x in parts]
    return dict(zip(names, asked))


def _word(name: str) -> str:
    return rf"(?<![^\W_]){re.escape(name)}(?![^\W_])"


def values_by_name(names: Collection[str], text: str) -> tuple[dict[str, str], bool] | None:
    """Each arm's part of the text, and whether it was named there or only came in that place.

    >>> values_by_name(["wood", "gas"], "0.7 for gas, 0.3 (wood)")
    ({'gas': '0.7', 'wood': '0.3'}, True)
    """
    pieces = _pieces(names, text.strip())
    if len(pieces) != len(names):
        return None
    named = dict(found for piece in pieces if (found := _labelled(names, piece.strip())))
    if named:
        return (named, True) if len(named) == len(names) else None
    numbered = sorted(place for piece in pieces if (place := _placed(piece)))
    if [k for k, _ in numbered] == list(range(1, len(names) + 1)):
        pieces = [value for _, value in numbered]
    if any(re.search(r"[^\W\d]|:", _NO_LABEL.sub("", piece)) for piece in pieces):
        return None
    return dict(zip(names, pieces)), False


def _placed(piece: str) -> tuple[int, str] | None:
    """The one position that a label gives, as in "P(H2|data) = 0.3" or "second: 0.3", and the value."""
    label, *value = re.split("[:=≈]", piece, maxsplit=1)
    places = [k for k, word in enumerate(ORDINALS, 1) if re.search(_word(word), label, re.IGNORECASE)]
    places += [unicodedata.digit(found[1])] if (found := _PLACE.fullmatch(label)) else []
    return (places[0], value[0]) if value and len(places) == 1 and not _TURNED.search(label) else None


def _pieces(names: Collection[str], text: str) -> list[str]:
    if text.startswith(tuple("([{")) and len(split(text, r"\s|,|;")) == 1:
        text = text[1:].rstrip(".")[:-1]
    pieces = split(text, _BETWEEN)
    if len(pieces) != len(names) and max(text.count("."), text.count("/")) >= 2:
        pieces = split(text, ",")
    if len(pieces) != len(names) and all(map(_ONE_VALUE.fullmatch, text.split())):
        pieces = text.split()
    if len(pieces) != len(names):
        pieces = split(text, r"(?<=[\d%]) +(?=[^\W\d])" if text[:1].isalpha() else r"(?<=[^\W\d]|\)) +(?=[\d.])")
    return pieces


def _labelled(names: Collection[str], piece: str) -> tuple[str, str] | None:
    """The one name that stands before the value or after it, and the value."""
    head, *tail = re.split(_AFTER_A_LABEL, piece, maxsplit=1)
    readings = [(head, value) for value in tail]
    if last := _LABEL_LAST.fullmatch(piece):
        readings = [(last[2] or last[3] or last[4], last[1]), *(() if last[2] else readings)]
    for label, value in readings:
        arms = [name for name in names if re.search(_word(name), label, re.IGNORECASE)]
        arms = arms or [name for name in names if _stands_for(label.strip(" ."), name)]
        others = [name for name in names if name not in arms and name[0].isalpha()]
        if len(arms) == 1 and not _mentioned(others, value) and not _TURNED.search(label):
            return arms[0], value.strip(" =:≈")
    return None


def _stands_for(label: str, name: str) -> bool:
    """Whether a label stands for a name, as B does for Birch, and 1/4 for 0.25."""
    if all(re.fullmatch(r"\d{1,9}(\.\d{1,9}|/[1-9]\d{0,8})?", x) for x in (label, name)):
        return Fraction(label) == Fraction(name)
    return label.isalpha() and name.lower().startswith(label.lower())


def _mentioned(names: Collection[str], text: str) -> dict[str, int]:
    """Where each arm is first named. Neither the b of a shape nor the B of B(2, 3) is the arm B."""
    text = DISTRIBUTION.sub(lambda match: " " * len(match[0]), text)
    found = {name: re.search(_word(name), text, re.IGNORECASE if len(name) > 1 else 0) for name in names}
    return {name: match.start() for name, match in found.items() if match}


def posteriors_by_name(names: Sequence[str], asked: str, text: str) -> dict[str, str] | None:
    """The working for each arm that has a distribution in the text. What has no name is for the arm that was asked.

    >>> posteriors_by_name(["peat", "coir"], "peat", "Beta(8, 3) (coir is Beta(4, 3))")
    {'peat': 'Beta(8, 3)', 'coir': 'coir is Beta(4, 3)'}
    """
    if not DISTRIBUTION.search(text) or not set(_mentioned(names, text)) - {asked}:
        return {asked: text}
    clauses: dict[str, list[str]] = {}
    heading = ""
    for clause in _clauses(names, text):
        named, first = _mentioned(names, clause), DISTRIBUTION.search(clause)
        if len(named) > 1 or (named and first and _TURNED.search(clause)):
            return None
        arm = next(iter(named), heading)
        if named:  # a name that comes first also covers what follows
            heading = "" if first and first.start() < named[arm] else arm
        if arm or (first and "prior" not in clause.lower()):
            clauses.setdefault(arm, []).append(clause.strip())
    working = {arm: "\n".join(own) for arm, own in clauses.items() if any(map(DISTRIBUTION.search, own))}
    if len(working) < len(clauses) or {"", asked} <= set(working):
        return None
    working = {arm or asked: own for arm, own in working.items()}
    return working if asked in working else None


def _clauses(names: Sequence[str], text: str) -> list[str]:
    aside = r"\(([^()]*\([^()]*\)[^()]*)\)"
    text = re.sub(aside, lambda match: f";{match[1]};" if _mentioned(names, match[1]) else match[0], text)
    clauses = []
    for clause in split(text, rf"{_BETWEEN}|\.\s| (?:while|whereas|but) "):
        named, first = _mentioned(names, clause), DISTRIBUTION.search(clause)
        if len(named) > 1 and first:  # they may take turns, with nothing between them
            before = min(named.values()) < first.start()
            cuts = sorted(named.values() if before else (x.start() for x in DISTRIBUTION.finditer(clause)))[1:]
            turns = [clause[start:end] for start, end in zip([0, *cuts], [*cuts, None])]
            if all(len(DISTRIBUTION.findall(turn)) == 1 for turn in turns):
                clauses += turns
                continue
        clauses.append(clause)
    return clauses
