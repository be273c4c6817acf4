"""Finding the mathematics in untidy working: lines of text into chains of members, each with its line number."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from exactbeta.checker.tidying import BREAK, own_names, tidied, wordy_events
from exactbeta.notation.numerals import GREEK
from exactbeta.notation.statements import split

_MATH_WORDS = re.compile("|".join([*GREEK, "pi|sqrt|choose|d[xytuθp]|[fF][XYxy]|xy|a[bcd]|b[cd]|cd|abc"]))
_CALLED = (
    r"(?i:beta?|be|gamma|binom(?:ial)?|choose|comb|ncr|fact(?:orial)?|pr(?:ob)?|var(?:iance)?|mean|max|min|exp|ln|log)"
)
_LETTER = r"[^\W\d_⁰¹²³⁴⁵⁶⁷⁸⁹₀-₉½⅓⅔¼¾Γπθ]"
_WORD = re.compile(
    rf"\\(?:mathrm|operatorname|mathbb|text)\{{\w*\}}|\\[A-Za-z]+|_\{{?\w+|\b{_CALLED}(?= ?(?:\\left)?[(\[])"
    rf"|(?P<word>{_LETTER}{{2,}}(?:['’-][A-Za-z]{{2,}}|['’][a-z]\b)*"
    r"|\b(?:i\.e|e\.g|w\.p)\b\.?|\b[aAI]\b(?= [a-z]{3})|I['’][a-z]+)"
)
_RELATION = r"≈|\\approx|\\simeq|= ?[~≈]|~=|≃|>=|<=|≥|≤|\\[lg](?:eq?|t)(?![a-z])|\\sim|==?|[<>~∼]"
_OPERATOR = r"[-+−–*/·×÷]|\\cdot|\\times"
_SEPARATOR = r"[;:|]|,(?!\d)|(?<!\d),|(?<!\.)\.(?= |$)|(?<=[^\s=≈+*/-])   (?=[A-Za-z][^=~]{0,30}[=~])"
_OF_OPERATORS = {"sum", "int", "integral", "Integral", "from", "to", "of"}
_LED = "\1"  # marks mathematics that a word leads straight into


@dataclass
class Member:
    """One side of a relation. It may run over several lines: `starts` holds (offset, line) for each."""

    sign: str
    text: str
    starts: list[tuple[int, int]]

    @property
    def line(self) -> int:
        return self.starts[0][1]

    def lines_of_terms(self) -> list[int]:
        """The line on which each term of a sum ends."""
        found, offset = [], 0
        for term in split(self.text, r"(?<![eE^])(?=[-+−])")[:200] if len(self.starts) > 1 else ():
            end, offset = offset + len(term.rstrip()) - 1, offset + len(term)
            found.append([line for start, line in self.starts if start <= max(end, 0)][-1])
        return found


@dataclass
class Statement:
    """A chain. If its first member has a sign, it carries on from an earlier one."""

    members: list[Member]
    words: str = ""
    """The prose on its first line, in lower case."""
    in_sentence: bool = False
    """Whether a word leads straight into it."""
    doubtful: bool = False
    """Whether it may be only the end of a claim that began, in words, earlier in the sentence."""
    open_ended: bool = field(default=False, compare=False)


def _fragments(line: str) -> Iterator[tuple[str, bool, str]]:
    """Runs of mathematics; whether a word leads straight into each; and all the words."""
    words = ["|"] * ("|" in line)
    line = re.sub(r"(?<!\S)\(([A-Za-z]{2,20}\b(?![(_])(?:[^()]|\([^()]{0,80}\)){0,200})\)", _remark, line)
    operator = re.search(r"[∫Σ∑]|\] from \d|\b(?:[Ii]nt(?:egral)?|sum)(?= ?[_(\[]| from \d| of [\d(x])", line)

    def mark(match: re.Match[str]) -> str:
        word, before = match["word"], line[max(0, match.start() - 60) : match.start()]
        joining = word == "and" and before.count("(") > before.count(")")
        limits = operator and match.start() >= operator.start() and word in _OF_OPERATORS
        called = line.startswith("(", match.end()) and not line.startswith("(s)", match.end())
        if not word or called or _MATH_WORDS.fullmatch(word) or joining or limits:
            return match[0]
        words.append(word.lower())
        return BREAK + _LED

    parts, prose = _WORD.sub(mark, line).split(BREAK), " ".join(words[:40])
    for part in parts:
        for piece in split(part, _SEPARATOR):
            if text := piece.replace(_LED, "").strip(" &"):
                yield text, piece.startswith(_LED), prose


def _remark(match: re.Match[str]) -> str:
    """A bracketed remark is a statement of its own."""
    return match[0] if _MATH_WORDS.fullmatch(re.split("[^A-Za-z]", match[1])[0]) else f"{BREAK} {match[1]} {BREAK}"


def _members(text: str, line: int) -> list[Member]:
    members, depth, start, sign = [], 0, 0, ""
    for match in re.finditer(rf"(?P<open>[(\[{{])|(?P<close>[)\]}}])|(?P<sign>{_RELATION})", text):
        depth = max(0, depth + bool(match["open"]) - bool(match["close"]))
        if match["sign"] and not depth:
            members.append(Member(sign, text[start : match.start()].strip(" &"), [(0, line)]))
            start, sign = match.end(), match["sign"]
    members.append(Member(sign, text[start:].strip(" &"), [(0, line)]))
    return members[1:] if len(members) > 1 and not members[0].text else members


def _unfinished(member: Member) -> bool:
    text = member.text
    unclosed = sum(map(text.count, "([{")) > sum(map(text.count, ")]}"))
    return not text or unclosed or bool(re.search(rf"(?:{_OPERATOR}|[_^]\{{[^{{}}]*\}}\^\{{[^{{}}]*\}})$", text))


def _carries_on(previous: Statement, first: Member, text: str) -> bool:
    """Whether this text is the rest of the previous member."""
    if first.sign or not previous.open_ended or len(previous.members[-1].starts) > 200:
        return False
    last = previous.members[-1]
    if re.match(rf"(?:\\quad\{{\}})? *(?:{_OPERATOR}|d[xy]\b)", text):
        return True
    # A line that has a relation of its own does not close a bracket that was left open by accident.
    balanced = sum(map(text.count, "([{")) == sum(map(text.count, ")]}"))
    dangling = not last.text or bool(re.search(rf"(?:{_OPERATOR})$", last.text))
    return dangling or (_unfinished(last) and not (balanced and "=" in text))


def statements(text: str, label: Callable[[str, bool], str]) -> list[Statement]:
    found: list[Statement] = []
    text = text.translate({0: "\ufffd", 1: "\ufffd", 9: "    ", 0xA0: " ", 0xFEFF: ""})
    names, alone = own_names(text), len(wordy_events(text)) == 1
    for number, line in enumerate(re.split(r"\r\n|[\n\r]", text), 1):
        for piece, led, words in (
            _fragments(tidied(line, lambda words: label(words, alone), names)) if line.strip() else ()
        ):
            if not re.search(r"[\w=≈½⅓⅔¼¾]", piece) or re.fullmatch(r"[-=─_*~ ]{3,}", piece):
                continue
            members = _members(piece, number)
            if found and not led and _carries_on(found[-1], members[0], piece):
                last = found[-1].members.pop()
                joined = _members(f"{last.text} {piece}", number)
                joined[0].sign = last.sign
                joined[0].starts = [*last.starts, (len(last.text), number)] if last.text else [(0, number)]
                found[-1].members += joined
            else:
                before = found[-1].members if found else []
                after_number = len(before) == 1 and before[0].line == number and re.search(r"\d\)?$", before[0].text)
                doubtful = led and bool(after_number or re.match(_OPERATOR, piece))
                found.append(Statement(members, words, led, doubtful))
            found[-1].open_ended = len(found[-1].members) > 1 or bool(members[0].sign) or not words
    return found
