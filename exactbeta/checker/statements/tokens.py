"""Lines into tokens, with each pair of brackets as one token that holds others."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from enum import Enum, auto

from exactbeta import limits
from exactbeta.checker.markup.lines import Line
from exactbeta.errors import LimitError


class Kind(Enum):
    NUMBER = auto()
    WORD = auto()
    NAME = auto()
    FUNCTION = auto()
    GROUP = auto()
    INFIX = auto()
    PREFIX = auto()
    POSTFIX = auto()
    RELATION = auto()
    BAR = auto()
    STOP = auto()
    GAP = auto()
    NEWLINE = auto()
    OPAQUE = auto()


@dataclass(slots=True, eq=False)
class Token:
    """A group's text is its opening bracket. `limits` belong to a sum, an integral, or brackets."""

    kind: Kind
    text: str
    line: int = 0
    spaces: int = 0
    inside: list[Token] = field(default_factory=list)
    sub: str = ""
    limits: list[list[Token]] = field(default_factory=list)
    spoken: bool = False
    """Whether it is a sign that was written as a word."""

    def like(self, kind: Kind, text: str) -> Token:
        return Token(kind, text, self.line, self.spaces)

    @property
    def ends_operand(self) -> bool:
        return self.kind in (Kind.NUMBER, Kind.NAME, Kind.GROUP, Kind.POSTFIX)

    @property
    def is_differential(self) -> bool:
        return self.kind is Kind.POSTFIX and self.text == "d"

    @property
    def starts_operand(self) -> bool:
        return self.kind in (Kind.NUMBER, Kind.NAME, Kind.GROUP, Kind.FUNCTION, Kind.PREFIX)


Piece = Token | list[Token]
"""A formula, or one of the tokens between formulas."""

EDGE = Token(Kind.NEWLINE, "\n", spaces=1)
ARROW = "→"

_LATIN = "A-Za-zÀ-ÖØ-öø-ɏḀ-ỿ"
_GREEK = "Α-ΡΤ-Ωά-ώ"
# The digits of 1 666.67, 1.000.000 or 1.666,67, up to any decimal mark. Beta(2.345,6) is a list.
_GROUPED = r"[1-9]\d{0,2}(?:(?: \d{3})+(?![\d/])|(?:\.\d{3}){2,}|\.\d{3}(?=,\d+(?![.,]?\d| *[)\]])))"
_ABBREVIATIONS = (
    r"(?:[A-Za-z]\.){2,}(?!\w)|[a-z]{2,}\.(?= *=)|(?i:approx|ca|vs|prob|const)\.(?!\w)"
    r"|\b(?:w/o?|b/c)(?= )|(?<=[a-z] )@(?= )"
)
_EMOJI = "[☀-✕✗-❵\U0001f300-\U0001faff]+"
# Marks that only part things. One of them between two digits, or a long dash that leads a number, may be a sign.
_PUNCTUATION = (
    r"[.,;:]|(?:(?<!\d)|(?!.\d))[?'\"#$‘“”„«»「」『』【】¿¡§°✓✔✗✘◦▪‣●○►➤★─-╿]|@(?= ?[xyt] ?=)"
    rf"|^{_EMOJI}|(?<= ){_EMOJI}(?= *$| *[^\W\d_]{{2}})"
    r"|[—―]+(?! ?\.?\d)|(?<=[\w)%])[—―]+|(?<=[\w)%] )[—―](?= )"
)
_PATTERNS = {
    "GAP": r"[\t\v]",
    "STOP": r"!!+|[∎□■▢△]|\d\d?[/.]\d\d?[/.](?:19|20)\d\d\b",  # the last is a date
    "precision": r"(?<![-+*/^])[1-9](?:dp|sf)\b|\+/-",
    "dotted": r"\d{1,2}(?:\.\d{1,2}){2,}(?!\d)",
    "NUMBER": (
        rf"(?:(?:(?P<grouped>{_GROUPED})|\d+)(?:,\d+)*(?:\.\d+)?|(?<![\w).])\.\d+)"
        r"(?:[eE][-+−]?\d+(?!\.?\d))?(?:(?:\.\.\.|…)(?![\d.]))?"
    ),
    "arrow": r"<?={1,3}>|<?-{1,3}>|<-{1,3}(?!\d)|[←-⇿⟵-⟿∴➔➜➡]",
    "RELATION": r"\bproportional to\b|= ?[~≈]|~=|[<>:=]=|[=≈~<>≤≥∝≡]",
    "PREFIX": r"\\frac|[∫Σ√∛∜∏]|\b(?:ln|log)(?= [\dBΓC])|\\?arcsin(?= *(?:√|\\frac|[\d{]|sqrt))",
    "INFIX": r"\*\*|//|[-−+*/^·×÷•_]",
    "POSTFIX": r"[!%]",
    "bracket": r"[()\[\]{}]",
    "BAR": r"\|",
    "WORD": (
        rf"{_ABBREVIATIONS}|[{_GREEK}]{{3,}}(?![(_])|[{_GREEK}]\d*[\u0300-\u036f']*"
        rf"|(?:[A-Za-z]{{2,}}\.){{1,3}}[A-Za-z]{{2,}}(?=\()|[{_LATIN}]+(?:'[{_LATIN}]+(?!'))?(?:\d+(?!\.\d|!))?[\u0300-\u036f']*"
        rf"|(?:[^\W\d_{_LATIN}{_GREEK}Σ]|[\u0900-\u0eff])+|\.\.+|[…&∈≠±∩∀⊥]"
    ),
    "mark": _PUNCTUATION,
    "OPAQUE": r"\\[A-Za-z]*|\S",
}
_TOKEN = re.compile("( *)(?:" + "|".join(f"(?P<{name}>{pattern})" for name, pattern in _PATTERNS.items()) + ")")
_SPELLINGS = {
    **dict.fromkeys(["=~", "= ~", "=≈", "= ≈", "~="], "≈"),
    **dict.fromkeys(["==", ":=", "≡"], "="),
    **dict.fromkeys("·×•", "*"),
    "proportional to": "∝",
    ">=": "≥",
    "<=": "≤",
    "**": "^",
    "−": "-",
    "+/-": "±",
    "log": "ln",
    "\\arcsin": "arcsin",
}
_STARRED = re.compile(r"(?<=[abαβθ])\^?(?:\*|\{\*\})(?= *(?:[=)/,+]|- |$))")  # α* is another name, as α′ is
_WIDE = 3  # spaces that part two formulas; two may be a slip of the thumb


def scanned(line: Line) -> Iterator[Token]:
    for match in _TOKEN.finditer(_STARRED.sub("'", line.text)):
        name = match.lastgroup or ""
        spaces, text = len(match[1]) or int(match.start() == 0), match[name]
        if spaces >= _WIDE:
            yield Token(Kind.GAP, " ", line.number)
        if name == "dotted":  # 5.6.7 can only be a product
            yield from scanned(Line(line.number, f"{{{text.replace('.', '*')}}}"))
            continue
        if grouped := match["grouped"]:
            text = re.sub("[ .]", "", grouped) + text.removeprefix(grouped)
        elif name == "arrow" or text == "//":
            name, text = "STOP", ARROW
        elif name == "mark":
            name = "STOP"
        elif name == "precision":
            name = "WORD"
        elif name == "bracket":
            name = "GROUP"
        yield Token(Kind[name], _SPELLINGS.get(text, text), line.number, spaces)


def strange_characters(text: str) -> list[str]:
    """The characters that no rule understands, in a line that has a number."""
    if text.isascii() or not any(map(str.isdigit, text)):
        return []
    return [token.text for token in scanned(Line(0, text)) if token.kind is Kind.OPAQUE and not token.text.isascii()]


def tokens_of(lines: Iterable[Line]) -> list[Token]:
    flat = [token for line in lines for token in (*scanned(line), Token(Kind.NEWLINE, "\n", line.number, 1))]
    return _nested(flat)


def _nested(flat: list[Token]) -> list[Token]:
    """A bracket that is never closed is opaque; one that was never opened is punctuation, as in "a)"."""
    done: list[Token] = []
    opened: list[int] = []
    for i, token in enumerate(flat):
        if token.kind is Kind.GROUP and token.text in "([{":
            opened.append(len(done))
            token.kind = Kind.OPAQUE
            if len(opened) > limits.NESTING:
                raise LimitError(f"the mathematics is nested more than {limits.NESTING} deep; write it in steps")
        elif token.kind is Kind.GROUP and opened:
            start = opened.pop()
            done[start].kind = Kind.GROUP
            done[start].inside = [x for x in done[start + 1 :] if x.kind is not Kind.NEWLINE]
            del done[start + 1 :]
            continue
        elif token.kind is Kind.GROUP:
            token.kind = Kind.OPAQUE if done and done[-1].ends_operand else Kind.STOP
        elif token.kind is Kind.NEWLINE and opened and not _runs_on(flat, i):
            opened.clear()
        done.append(token)
    return done


def _runs_on(flat: list[Token], i: int) -> bool:
    """Whether a bracket stays open over this line break."""
    before = [token for token in flat[max(0, i - 4) : i] if token.kind is not Kind.GAP][-1:]
    after = [token for token in flat[i + 1 : i + 9] if token.kind is not Kind.GAP][:1]
    return any(x.kind is Kind.INFIX or x.text in "([{," for x in before) or any(
        x.kind is Kind.INFIX or x.text in ")]}" for x in after
    )


def at(tokens: list[Token], i: int) -> Token:
    return tokens[i] if 0 <= i < len(tokens) else EDGE


def leaves(tokens: Iterable[Token]) -> Iterator[Token]:
    for token in tokens:
        yield token
        yield from leaves(token.inside)


def written(tokens: Iterable[Token]) -> str:
    """Much as it was typed, for a message."""
    parts = []
    for token in tokens:
        text = token.text + (f"_{token.sub}" if token.sub else "")
        if token.kind is Kind.GROUP:
            text += written(token.inside) + ")]}"["([{".index(token.text)]
        parts.append((" " if token.spaces else "") + text)
    return "".join(parts).strip()
