"""Which column holds what, in a table of answers as a form or a course's website exports it."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field

from exactbeta.classroom.sheets.codes import CODE
from exactbeta.errors import quoted
from exactbeta.reading.files.grid import Cells, filled
from exactbeta.reading.layouts import words

VARIANT, ID = "variant", "id"
"""What a teacher may name the column of, besides a part."""
_NAME, _GRADING = "name", "grading"

# What a service adds beside each question, as in "1a [Score]", "Points - 1a" and "Question 1 Weight".
_ABOUT_A_QUESTION = re.compile(
    r"\[(score|feedback)\]$|^(points|feedback) ?[-–] |^right answer \d+$|^q\. ?\d+ ?/\d"
    r"|^(q|question|problem)? ?\d[\d.]* ?\(?[a-z]?\)?[ _-]+"
    r"\(?(score|weight|graded|submitted at|points|marks?|feedback)\W*$"
)
_NUMBERING = re.compile(r"^(?:q\d+_|\d+[.)] +|\d{4,}: *)")  # the service's own, before the teacher's words
_WORD = r"(?:(?:answer|response)(?: to| for)? ?)?(?:q|qn|question|problem|prob|p|exercise|ex|part|task)?"
_LABEL = re.compile(
    rf"[(\[]?(?P<word>{_WORD})[ .#_-]*0*(?P<number>[1-9]\d{{0,3}})(?!\d)"
    r"(?:\.(?P<place>[1-9]|1\d|2[0-6])(?!\d)"
    r"|[ .,:)_-]*(?:part *)?(?:[(\[](?P<bracketed>[a-z])[)\]]|(?P<bare>[a-z])(?![^\W_]|['(\[])))?"
    r"(?P<rest>(?![^\W_]| ?[./] ?\d).*)"
)
_LETTER_ALONE = re.compile(r"part \(?([a-z])(?![^\W_])|\(?([a-z])(?:\)|[.:]?$)")
_IDS = re.compile(
    r"e-?mail|user ?name|\blogin\b|matri[ck]|\b(student|candidate|registration|id|user|exam|sis)[ _-]?(id|number|no)\b"
    r"|^sid$"
)
_NAMES = re.compile(r"\b(sur|fore|first|last|full)?name\b|^(student|pupil|candidate)$")
_ANOTHERS = re.compile(
    r"\b(tutor|teacher|lecturer|instructor|professor|supervisor|advis[eo]r|mentor|marker|grader|demonstrator|ta|staff"
    r"|parent|guardian|partner|group|team|class|course|module|section|file|quiz)(['’]?s)?[ -]?(\w+ ?)?"
    r"(e-?mail|user ?name|login|id|(sur)?name|code)s?\b"
    r"|\b(e-?mail|address|name|id) of (?!(the |this )?(student|pupil|candidate|respondent))"
)
_ADDRESS = re.compile(r"[^@\s]{1,64}@[^@\s]{3,255}")
_PRINTED = re.compile(r"[A-Z]{4}-\d+")  # a code as the sheet has it, and not a course, such as MTHS101
_A_COURSE = re.compile("course|module|class|section|unit|subject", re.IGNORECASE)
_SHORT = 8  # words, as in "Question 1: Which variant do you have?"; a longer heading is a problem's own text
_HEADING = 300  # characters that are read; a form may put a whole question there
_SURE = 9  # more than any heading is


@dataclass(frozen=True)
class Columns:
    """Each column is counted from 0."""

    headings: tuple[str, ...]
    """Where the header has several rows, each column's heading is the one that says what it holds."""
    parts: dict[str, int]
    variant: int | None
    ids: tuple[int, ...]
    """Any one of them tells a student from the others."""
    names: tuple[int, ...]
    """They do so together, where there is nothing better."""
    grading: tuple[int, ...]
    """A service's own columns about a question, such as its points."""
    strays: tuple[int, ...]
    """Those headed with a part that the sheets do not have."""
    named: Mapping[str, int]
    """Those that the teacher named, by what they hold."""
    rivals: Mapping[str, Sequence[int]]
    """Those that are equally likely to hold one thing."""
    ours: Mapping[str, int] = field(default_factory=dict)
    """In a file of marks: those that `mark` added to the answers, by heading."""

    @property
    def others(self) -> list[int]:
        """The columns that hold neither an answer nor anything of ours."""
        taken = {*self.parts.values(), *self.ours.values()}
        return [i for i in range(len(self.headings)) if i not in taken]

    def shown(self, i: int) -> str:
        """The column in a message."""
        return quoted(self.headings[i]) if self.headings[i].strip() else f"column {letter(i)}"

    def option(self, what: str, i: int) -> str:
        """The option that names this column."""
        heading = self.headings[i]
        is_easy = re.fullmatch(r"[\w .():-]{1,30}", heading) and self.headings.count(heading) == 1
        return f'--column "{what}={heading if is_easy else f"column {letter(i)}"}"'


def letter(i: int) -> str:
    """A column as a spreadsheet heads it."""
    return (letter(i // 26 - 1) if i >= 26 else "") + chr(ord("A") + i % 26)


def _plain(heading: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", heading[:_HEADING]).lower().split())


def _label(heading: str, labels: Collection[str]) -> tuple[str, int]:
    """The part that a heading names, which may not exist; and how surely: "2. Your name" need not be problem 2."""
    alone = _LETTER_ALONE.match(_NUMBERING.sub("", heading))
    if alone and all(re.fullmatch("1[a-z]", label) for label in labels) and f"1{alone[1] or alone[2]}" in labels:
        return f"1{alone[1] or alone[2]}", int(VARIANT not in heading)  # one problem needs no number
    for text in dict.fromkeys([_NUMBERING.sub("", heading), heading]):
        if not (match := _LABEL.fullmatch(text)) or (match["place"] and not match["word"]):
            continue
        number, rest = match["number"], match["rest"]
        part = chr(ord("a") + int(match["place"]) - 1) if match["place"] else match["bracketed"] or match["bare"] or ""
        if match["bare"] and text[match.start("bare") - 1] == " " and re.match(r" \S", rest) and "part" not in text:
            # The letter may be the article of "1. A brewery tests", or a symbol.
            part, sureness = ("", 2 if match["word"] else 0) if number in labels else (part, 0)
        else:
            sureness = (2 if match["word"] or part else 0) + (0 if rest.strip(" .:)]") else 1)
        label = number if part == "a" and number in labels else number + part
        if label in labels or sureness > 1:
            return label, sureness
    return "", 0


def _role(heading: str, row: Sequence[str], labels: Collection[str]) -> tuple[str, int]:
    """What a heading says that its column holds, and how surely. `row` has all the headings."""
    if _ABOUT_A_QUESTION.search(heading):
        return _GRADING, 0
    if told := re.search(r"\((variant|student id)\)$", heading):  # as a file of marks heads a column that was named
        return VARIANT if told[1] == VARIANT else ID, _SURE - 1
    label, sureness = _label(heading, labels)
    text = _NUMBERING.sub("", heading).replace("_", " ").strip(" ?:*#")
    asks_for_variant = re.search(r"\bvariant|\bcode\b", text) and len(text.split()) <= _SHORT
    if sureness and not (label.isdigit() and asks_for_variant):
        return label, sureness
    if re.search(r"\bvariant", text):
        return VARIANT, 3 if text == VARIANT else 2
    if not label and _ANOTHERS.search(text):
        return "", 0
    if _IDS.search(text) or text == "student code" or (text == "id" and "start time" not in row):
        return ID, 0  # beside a start time, ID numbers the responses
    if re.search(r"^(sheet|version)( number| no\.?)?$|^code$|sheet.* code|code.*sheet|(your|the) code", text):
        return VARIANT, 1
    return (_NAME, 0) if _NAMES.search(text) else (label, 0)


def _moodle_headings(plain: Sequence[str], below: Cells, labels: Sequence[str], taken: Collection[int]) -> list[str]:
    """A Moodle quiz heads answers "Response 3". Its "Question 3" then holds the wording; if not, they are in order."""
    headings = list(plain)
    responses = {i: found[1] for i, text in enumerate(plain) if (found := re.fullmatch(r"response (\d+)", text))}
    wordings = {i: plain.index(f"question {k}") for i, k in responses.items() if f"question {k}" in plain}
    for i, source in wordings.items():
        headings[i], headings[source] = _plain(below[source]) if source < len(below) else "", ""
    unnamed = [
        i
        for i in responses
        if i not in taken
        and _role(headings[i], (), ())[0] != VARIANT
        and not any(map(CODE.fullmatch, below[i : i + 1]))
    ]
    if responses and not any(_label(headings[i], labels)[0] in labels for i in wordings):
        in_order = labels if len(unnamed) == len(labels) else [""] * len(unnamed)
        for i, label in zip(unnamed, in_order):
            headings[i] = f"part {label}" if label else ""
    return headings


def _roles(row: Cells, below: Cells, labels: Sequence[str], taken: Collection[int]) -> list[tuple[str, int]]:
    """The role of each heading. Bare numbers name parts only if they name them all, since students give numbers too."""
    plain = _moodle_headings([_plain(heading) for heading in row], below, labels, taken)
    roles = [_role(heading, plain, labels) for heading in plain]
    naming = {i: role for i, (role, _) in enumerate(roles) if role in labels}
    if all(words.is_number(plain[i]) for i in naming) and len(set(naming.values())) < len(labels):
        return [("", 0) if i in naming else role for i, role in enumerate(roles)]
    return roles


def _merged(
    header: Sequence[Cells], below: Cells, labels: Sequence[str], taken: Collection[int]
) -> list[tuple[str, str, int]]:
    """Each column's heading, role and sureness. The lowest row that names parts does so, since tags stand above it.

    `taken` has the columns that are known to hold no answers.
    """
    width = max(map(len, header))
    rows = [[*row, *[""] * (width - len(row))] for row in reversed(header) if not row[0].startswith('{"')] or [
        [""] * width
    ]
    read = [list(zip(row, _roles(row, below, labels, taken))) for row in rows]
    read.sort(key=lambda row: not any(role in labels and sureness for _, (role, sureness) in row))
    merged = []
    for main, *others in zip(*read):
        about_the_student = (other for other in others if other[1][0] in (VARIANT, ID, _NAME))
        heading, (role, sureness) = main if main[1][0] in (VARIANT, ID, _NAME) else next(about_the_student, main)
        merged.append((heading, role, sureness))
    return merged


def _is_mostly(below: Sequence[Cells], i: int, pattern: re.Pattern[str]) -> bool:
    cells = filled([row[i] for row in below if i < len(row)])
    return 2 * sum(bool(pattern.fullmatch(cell)) for cell in cells) > len(cells)


def find_columns(
    header: Sequence[Cells], below: Sequence[Cells], labels: Sequence[str], named: Mapping[str, int]
) -> Columns:
    """`below` has the first rows under the header. `named` has the columns that are known already.

    >>> found = find_columns([["Name", "Variant", "Q1(a)", "Problem 1 (b): Find P"]], [], ["1a", "1b"], {})
    >>> found.parts, found.variant, found.names
    ({'1a': 2, '1b': 3}, 1, (0,))
    """
    merged = _merged(header, below[0] if below else (), labels, [i for x, i in named.items() if x not in labels])
    given = {i: what for what, i in named.items()}
    claims: dict[str, dict[int, int]] = {}
    for i, (_, role, sureness) in enumerate(merged):
        if i in given:
            role, sureness = given[i], _SURE
        elif role == VARIANT and _is_mostly(below, i, CODE):
            sureness += 4
        elif role != ID and _is_mostly(below, i, _PRINTED) and not _A_COURSE.search(merged[i][0]):
            role, sureness = VARIANT, 1
        elif not role and _is_mostly(below, i, _ADDRESS) and not _ANOTHERS.search(_plain(merged[i][0])):
            role = ID
        claims.setdefault(role, {})[i] = sureness
    surest = {
        role: [i for i, sureness in claims[role].items() if sureness == max(claims[role].values())]
        for role in (*labels, VARIANT)
        if role in claims
    }
    return Columns(
        tuple(heading for heading, _, _ in merged),
        {label: surest[label][0] for label in labels if label in surest},
        surest[VARIANT][0] if VARIANT in surest else None,
        tuple(claims.get(ID, ())),
        tuple(claims.get(_NAME, ())),
        tuple(claims.get(_GRADING, ())),
        tuple(sorted(i for role in claims if role[:1].isdigit() and role not in labels for i in claims[role])),
        named,
        {role: found for role, found in surest.items() if len(found) > 1},
    )


def column_named(name: str, header: Sequence[Cells]) -> list[int]:
    """The columns that fit a name: a whole heading, "column C", "column 3", or else some words of a heading."""
    wanted, width = _plain(name), max(map(len, header))
    own = [[_plain(row[i]) for row in header if i < len(row)] for i in range(width)]
    return (
        [i for i in range(width) if wanted in own[i]]
        or [
            i
            for i in range(width)
            if wanted.removeprefix("column ") == letter(i).lower() or wanted == f"column {i + 1}"
        ]
        or [i for i in range(width) if any(wanted in heading for heading in own[i])]
    )
