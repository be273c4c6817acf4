"""Which column holds what, in a table of answers as a form or Moodle exports it."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

from exactbeta.errors import InputError, quoted

# What a form adds beside each question, as in "1a [Score]" and "Points - 1a".
_ABOUT_A_QUESTION = re.compile(r"\[(score|feedback)\]$|^(points|feedback) ?[-–] |^right answer \d+$|^q\. ?\d+ ?/\d")
_NUMBERING = re.compile(r"^(?:q\d+_|\d+[.)] +)")  # the form's own, before the teacher's words
_WORD = r"(?:(?:answer|response)(?: to| for)? ?)?(?:q|qn|question|problem|prob|p|exercise|ex|part|task)?"
_LABEL = re.compile(
    rf"[(\[]?(?P<word>{_WORD})[ .#_-]*0*(?P<number>[1-9]\d{{0,3}})(?!\d)"
    r"(?:[ .,:)_-]*(?:part *)?(?:[(\[](?P<bracketed>[a-z])[)\]]|(?P<bare>[a-z])(?![^\W_]|')))?"
    r"(?P<rest>(?![^\W_]).*)"
)
_LETTER_ALONE = re.compile(r"part \(?([a-z])(?![^\W_])|\(?([a-z])(?:\)|[.:]?$)")
_ID = re.compile(
    r"e-?mail|user ?name|\blogin\b|matric|\b(student|candidate|registration|id|user|exam)[ _-]?(id|number|no)\b"
)
_NAME = re.compile(r"\b(sur|fore|first|last|full)?name\b|^(student|pupil|candidate)$")
_ANOTHERS = re.compile(
    r"\b(tutor|teacher|lecturer|instructor|professor|supervisor|advis[eo]r|mentor|marker|grader|demonstrator|ta|staff"
    r"|parent|guardian|partner|group|team|class|course|module|file|quiz)(['’]?s)?[ -](\w+ )?"
    r"(e-?mail|user ?name|login|id|(sur)?name)\b"
    r"|\b(e-?mail|address|name|id) of (?!(the |this )?(student|pupil|candidate|respondent))"
)
_SHORT = 8  # words, as in "Question 1: Which variant do you have?"; a longer heading is a problem's own text
_HEADING = 300  # characters that are read; a form may put a whole question there


@dataclass(frozen=True)
class Columns:
    """Each is counted from 0."""

    parts: dict[str, int]
    variant: int | None
    ids: tuple[int, ...]
    """Any one of them tells a student from the others."""
    names: tuple[int, ...]
    """They do so together, where there is nothing better."""


def _plain(heading: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", heading[:_HEADING]).lower().split())


def _labels(heading: str, labels: Collection[str]) -> Iterator[tuple[str, int]]:
    """The part that a heading names, and how surely: "2. Your name" need not be problem 2, but "Q2" is."""
    alone = _LETTER_ALONE.match(_NUMBERING.sub("", heading))
    if alone and all(re.fullmatch("1[a-z]", label) for label in labels) and f"1{alone[1] or alone[2]}" in labels:
        yield f"1{alone[1] or alone[2]}", int("variant" not in heading)  # one problem needs no number
    for text in dict.fromkeys([_NUMBERING.sub("", heading), heading]):
        if not (match := _LABEL.fullmatch(text)):
            continue
        number, letter, rest = match["number"], match["bracketed"] or match["bare"] or "", match["rest"]
        if match["bare"] and text[match.start("bare") - 1] == " " and re.match(r" \w", rest) and "part" not in text:
            letter, sureness = letter * (number not in labels), 0  # it may be the article of "1. A brewery tests"
        else:
            sureness = bool(match["word"] or letter) + (not rest.strip(" .:)]"))
        if number + letter in labels:
            yield number + letter, sureness
            return
        if letter == "a" and number in labels:
            yield number, sureness
            return


def _one(what: str, found: Sequence[tuple[int, int]], header: Sequence[str]) -> int:
    """The surest of the columns, each given with its sureness."""
    first, *others = [i for sureness, i in found if sureness == max(found)[0]]
    if others:
        both = f"{quoted(header[first])} and {quoted(header[others[0]])}"
        raise InputError(f"the columns {both} could each hold {what}; rename or remove one")
    return first


def _moodle_headings(plain: Sequence[str], below: Sequence[str], labels: Sequence[str]) -> list[str]:
    """A Moodle quiz heads answers "Response 3". Its "Question 3" then holds the wording; if not, they are in order."""
    headings = list(plain)
    responses = {i: found[1] for i, text in enumerate(plain) if (found := re.fullmatch(r"response (\d+)", text))}
    wordings = {i: plain.index(f"question {k}") for i, k in responses.items() if f"question {k}" in plain}
    for i, source in wordings.items():
        headings[i], headings[source] = _plain(below[source]) if source < len(below) else "", ""
    unnamed = [i for i in responses if "variant" not in headings[i]]
    if responses and not any(any(_labels(headings[i], labels)) for i in wordings):
        in_order = labels if len(unnamed) == len(labels) else [""] * len(unnamed)
        for i, label in zip(unnamed, in_order):
            headings[i] = label
    return headings


def find_columns(header: Sequence[str], below: Sequence[str], labels: Sequence[str]) -> Columns:
    """`below` is the row under the header.

    >>> find_columns(["Name", "Variant", "Q1(a)", "Problem 1 (b): Find P"], [], ["1a", "1b"])
    Columns(parts={'1a': 2, '1b': 3}, variant=1, ids=(), names=(0,))
    """
    plain = _moodle_headings([_plain(heading) for heading in header], below, labels)
    named: dict[str, list[tuple[int, int]]] = {}
    ids, names = [], []
    for i, heading in enumerate(plain):
        if _ABOUT_A_QUESTION.search(heading):
            continue
        label, sureness = next(_labels(heading, labels), ("", 0))
        words = _NUMBERING.sub("", heading).replace("_", " ").strip(" ?:*#")
        if sureness and not (label.isdigit() and "variant" in words and len(words.split()) <= _SHORT):
            named.setdefault(label, []).append((sureness, i))
        elif re.search(r"\bvariant|^(sheet|version)( number| no\.?)?$", words):
            named.setdefault("variant", []).append((("variant" in words) + (words == "variant"), i))
        elif not label and _ANOTHERS.search(words):
            continue
        elif _ID.search(words) or (words == "id" and "start time" not in plain):  # there, ID numbers the responses
            ids.append(i)
        elif _NAME.search(words):
            names.append(i)
        elif label:
            named.setdefault(label, []).append((sureness, i))
    parts = {label: _one(f"part {label}", named[label], header) for label in labels if label in named}
    variant = _one("the variant", named["variant"], header) if "variant" in named and parts else None
    return Columns(parts, variant, tuple(ids), tuple(names))
