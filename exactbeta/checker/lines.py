"""Finding the mathematics in untidy working: lines of text into chains of members, each with its line number."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from exactbeta.notation.numerals import GREEK
from exactbeta.notation.statements import split

_BREAK = "\0"

_MATH_WORDS = {
    *GREEK,
    *[
        "pi",
        "sqrt",
        "sum",
        "int",
        "integral",
        "choose",
        "dx",
        "dy",
        "dt",
        "du",
        "dθ",
        "fX",
        "fY",
        "FX",
        "FY",
        "fx",
        "fy",
        "Fx",
        "Fy",
        "xy",
    ],
    *["ab", "ac", "ad", "bc", "bd", "cd", "abc"],
}
_CALLED = r"(?i:beta|be|gamma|binomial|binom|choose|comb|ncr|factorial|fact|prob|pr|variance|var|mean|max|min|exp|ln|log|sqrt)"
_WORD = re.compile(
    rf"\\(?:mathrm|operatorname|mathbb)\{{\w*\}}|\\[A-Za-z]+|_\{{?\w+|\b{_CALLED}(?= ?(?:\\left)?[(\[])|(?<=\d)C(?=\d)"
    r"|(?P<word>[^\W\d_⁰¹²³⁴⁵⁶⁷⁸⁹₀-₉½⅓⅔¼¾Γπθ]{2,}(?:['’-][A-Za-z]{2,}|['’][a-z]\b)*|\b(?:i\.e|e\.g)\.?|\b[aAI]\b(?= [a-z]{3})|I['’][a-z]+)"
)
_RELATION = r"≈|\\approx|\\simeq|=\s*[~≈]|~=|≃|>=|<=|≥|≤|\\[lg]eq?(?![a-z])|\\[lg]t(?![a-z])|\\sim|==?|[<>~∼]"
_OPERATOR = r"[-+−–*/·×÷]|\\cdot|\\times"
_ENDS = rf"(?= *(?:$|[.,;]\s|[.,;!]$|and\b|so\b|{_BREAK}|\(\D))"
_VALUE = r"[\d.½⅓⅔¼¾\\](?:[^\sA-Za-z]|\\[a-z]+| ?[-+*/%] ?)*?"

# In order: what carries no meaning goes, then words that stand for signs become those signs.
_TIDY = [
    (r"\\(?:begin|end)\{\w+\*?\}|\\[\[\]()]|\$|\\no(?:number|tag)|\\(?:tag|label)\{[^{}]*\}|`|\\displaystyle", " "),
    (r"\\(?:text|textbf|textit|mbox)\{([^{}]*)\}(?!\(|\})", r" \1 "),
    (r"\\(?:boxed|mathbf|underline)(?=\{)", ""),
    (r"(?<![\w)])\*\*(\S.*?)\*\*(?![\w(])", r"\1"),
    (r"\\\\(?:\[\w+\])?|\\cr\b|\\q?quad(?!\{\})|=+>|(?<!\d)-+>|<-+(?!\d)|[←⇒⟹∴#✓✔✗?]|(?<!\d)→|//|\\(?:Rightarrow|implies|therefore)", f" {_BREAK} "),
    (r"^\s*(?:\(?(?:\d{1,2}|[a-z]|[ivx]+)\)(?= +[^-+*/=])|\d{1,2}\.(?= )|[•>]|[-*](?= +(?:[A-Za-z]|[^=]+=)))", " "),
    (r"(?i)\b(?:step|line|part|question|problem|exercise|ex|q|hw|sheet)\.? ?\d+[a-z]?\b[:.)](?!\d)", _BREAK),
    (r"(?i)\bterm ?_?(\d+)\b", r"T_\1"),
    (r"\b(θ|theta|p|q|m)([A-E])\b", r"\1_\2"),
    (r"(?: ?\| ?|\\mid )(?:data|H|D)\b", ""),
    (r"(?i)(?<=[\d)]) (?:times|multiplied by) (?=[\d(BC])", " * "),
    (r"(?i)(?<=[\d)]) (?:over|divided by) (?=[\d(BC])", " / "),
    (r"(?i)(?<=[\d)]) plus (?=[\d(BCP])", " + "),
    (r"(?i)(?<=[\d)]) minus (?=[\d(BCP])", " - "),
    (r"(?i)(?<=\d) ?per ?cent\b", "%"),
    (r"(?i)\b(?:final answer|answer|ans|result|prob(?:ability)?)\b *(?:is\b:?|[:=]|(?=[≈~\d]))(?! *P\b)", f"{_BREAK} P = "),
    (rf"(?i)(?:,? (?:which |that )?is|,|=)? *\(?\b(?:about|approx(?:imately)?\.?|roughly|around) ({_VALUE})\)?{_ENDS}", r" ≈ \1"),
    (rf"(?i)(?<=[\d)%]|\b[a-dnP]),? (?:which |that )?(?:is equal to|equals|is|gives|or|i\.e\.) ({_VALUE}){_ENDS}", r" = \1"),
    (r"(?<=[\d%]) \((?=[=≈~]|\d+(?:[.,]\d+)? ?%\))[=≈~]? ?([^()]*)\)", r" ≈ \1"),
    (r"\( ?(?:to )?\d+ ?(?:d\.?p|s\.?f)\.?\)|\b(?:to )?\d+ ?(?:d\.?p|s\.?f)\b\.?", " "),
    (r"= *[≈=]", "≈"),
    (r":=", "="),
]  # fmt: skip


@dataclass
class Member:
    """One side of a relation. It may run over several lines: `starts` holds (offset, line) for each."""

    sign: str
    text: str
    starts: list[tuple[int, int]]

    @property
    def line(self) -> int:
        return self.starts[0][1]

    def line_of_term(self, i: int) -> int:
        """The line on which the i-th term of a sum stands."""
        terms = split(self.text, r"(?<![eE^])(?=[-+−])")
        offset = len("".join(terms[: i + 1]).rstrip()) - 1
        return [line for start, line in self.starts if start <= max(offset, 0)][-1]


@dataclass
class Statement:
    """A chain. If its first member has a sign, it carries on from an earlier one."""

    members: list[Member]
    words: str = ""
    """The prose on its first line, in lower case."""
    in_sentence: bool = False
    """Whether a word leads straight into it, so that it may be only part of what was claimed."""
    open_ended: bool = field(default=False, compare=False)


def _tidied(line: str, label: Callable[[str], str]) -> str:
    for pattern, replacement in _TIDY[:3]:
        line = re.sub(pattern, replacement, line)
    line = re.sub(
        r"\b(?:P|Pr|Prob)\( *([^()<>=≥≤\\]*[A-Za-z]{4}[^()=]*|[^()]*[A-Za-z]{4} *>[^()]*)\)",
        lambda m: label(m[1]) or m[0],
        line,
    )
    for pattern, replacement in _TIDY[3:]:
        line = re.sub(pattern, replacement, line)
    return line


def _fragments(line: str) -> Iterator[tuple[str, bool, str]]:
    """Runs of mathematics; whether a word leads straight into each; and all the words."""
    words: list[str] = []
    # A bracketed remark is a statement of its own.
    line = re.sub(r"(?<!\S)\(([A-Za-z]{2,}\b(?![(_])(?:[^()]|\([^()]*\))*)\)", _remark, line)
    integral = re.search(r"∫|[Σ∑]|\b(?:[Ii]nt(?:egral)?|sum)(?= ?[_(\[]| from [\d])", line)

    def mark(match: re.Match[str]) -> str:
        word, before = match["word"], line[: match.start()]
        if not word:
            return match[0]
        operator = word in ("sum", "int", "integral", "Integral")
        joining = word == "and" and before.count("(") > before.count(")")
        limits = integral and word in ("from", "to", "of") and match.start() > integral.start()
        if (word in _MATH_WORDS and not operator) or (operator and integral) or joining or limits:
            return word
        words.append(word.lower())
        return f"{_BREAK}\1"

    marked = _WORD.sub(mark, line)
    for part in marked.split(_BREAK):
        for i, piece in enumerate(
            split(part, r"[;:]|,(?!\d)|(?<!\d),|(?<!\.)\.(?= |$)|(?<=[^\s=≈+*/-]) {3,}(?=[A-Za-z][^=]*=)")
        ):
            led = i == 0 and part.startswith(piece) and piece.startswith("\1")
            if text := piece.replace("\1", "").strip(" \t&"):
                yield text, led, " ".join(words)


def _remark(match: re.Match[str]) -> str:
    first = re.match("[A-Za-z]+", match[1])
    return match[0] if first and first[0] in _MATH_WORDS else f"{_BREAK} {match[1]} {_BREAK}"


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
    return (
        not text or unclosed or bool(re.search(rf"(?:{_OPERATOR}|[_^]\{{[^{{}}]*\}}\^\{{[^{{}}]*\}})$", text))
    )


def _carries_on(previous: Statement, first: Member, text: str) -> bool:
    """Whether this text is the rest of the previous member."""
    if first.sign or not previous.open_ended:
        return False
    last = previous.members[-1]
    if re.match(rf"(?:\\quad\{{\}})? *(?:{_OPERATOR}|d[xy]\b)", text):
        return True
    # A line that has a relation of its own does not close a bracket that was left open by accident.
    balanced = sum(map(text.count, "([{")) == sum(map(text.count, ")]}"))
    dangling = not last.text or bool(re.search(rf"(?:{_OPERATOR})$", last.text))
    return dangling or (_unfinished(last) and not (balanced and "=" in text))


def statements(text: str, label: Callable[[str], str]) -> list[Statement]:
    """`label` turns the words inside P(...), as in P(A is best), into mathematics."""
    found: list[Statement] = []
    for number, line in enumerate(
        re.split(r"\r\n|[\n\r]", text.replace(_BREAK, "\ufffd").replace("\1", "\ufffd")), 1
    ):
        for piece, led, words in _fragments(_tidied(line.replace("\t", "    ").replace("\xa0", " "), label)):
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
                found.append(Statement(members, words, led))
            found[-1].open_ended = len(found[-1].members) > 1 or bool(members[0].sign) or not words
    return found
