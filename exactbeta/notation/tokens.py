"""The tokens of typed mathematics, plain and LaTeX. What some characters mean depends on what is looked for."""

from __future__ import annotations

import re
from functools import cache
from typing import NamedTuple

COMMA = "٫"
"""A comma inside a number arrives as this."""

_DIGITS, _RAISED, _LOWERED = "0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹", "₀₁₂₃₄₅₆₇₈₉"
_LATIN = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"
_SUBSCRIPT = r"_\{\\(mathrm|text)\{[A-Za-z\d]+\}\}|_\{[A-Za-z\d]+\}|_\d+|_[A-Za-z][A-Za-z\d]*|[₀-₉]+"
_OPENS = r"(?= *[(\[])"
_WORDS = (
    "beta|be|gamma|binomial|binom|choose|comb|ncr|factorial|fact|prob|pr|variance|var|mean|best|pdf|cdf|quantile|"
    "interval|future|loss|predictive|allocation|thompson|greedy|same|max|min|exp|ln|log"
)
_GREEK = "alpha|beta|delta|theta|kappa|lambda|mu|nu|rho|sigma|tau|phi"
# A higher layer tells names from words, and hands each one over as ⟨name|subscript⟩, or as ⟪name⟫ for a function.
_QUOTED = r"[^\W_][\w′ ]*(\|[\w+-]*)?"

# Each kind of token, the characters that it can start with, and its pattern if it can be longer. The first to match
# is taken. A pattern is compiled only once one of its characters is met.
_TOKENS = [
    ("BOUNDS", _LOWERED, rf"[₀-₉]+\^?[{_RAISED}]+"),
    ("BOUNDS", f"([f./{_DIGITS}", r"[(\[]?(from )?[\d./]{1,20} ?(to|\.\.|→|->) ?[\d./]{1,20}[)\]]?( of\b)?"),
    ("BOUNDS", "[", rf"\[ *[\d./]+ *[,{COMMA}] *[\d./]+ *\]"),
    ("LETTER", _LATIN, ""),
    ("DIGIT", _DIGITS, ""),
    ("SHORT_BINOMIAL", _DIGITS, r"\d+ ?C ?\d+"),
    ("SHORT_BINOMIAL", _RAISED, f"[{_RAISED}]+C[₀-₉]+"),
    ("SHORT_FRACTION", "\\", r"\\[dt]?frac *\d *\d"),
    ("DERIVATIVE", "d\\", r"d/d[xytθp]|\\frac\{d\}\{d[xyt]\}"),
    ("AND", "a\\∩&", r"\band\b|\\text\{ *and *\}|∩|(?<=\) )&(?= \()|(?<=\))&(?=\()|(?<=[\w)] )&(?= [A-Za-zθ\d])"),
    ("DIFFERENTIAL", "d\\", rf"(d|\\mathrm\{{d\}})([xytuθp]|\\theta)|d⟨{_QUOTED}⟩"),
    ("INTEGRAL", "∫\\Ii", r"(∫|\\int|[Ii]ntegral|int(?!erval)|Int|INT)( of\b)?"),
    ("CHOOSE", "c\\", r"\\?choose(?!\()"),
    ("BINOMIAL", "\\", r"\\[dt]?binom"),
    ("FRACTION", "\\", r"\\[dt]?frac"),
    ("ROOT", "√\\s", r"√|\\?sqrt"),
    ("SUM", "Σ∑∏\\s", r"Σ|∑|∏|\\?sum"),
    ("TO", "t.…", r"to\b|\.\.\.?|…"),
    ("RELATION", "~=<>", "~=|=~|>=|<=|==|."),
    ("RELATION", "≈≃≥≤∼≠∊", ""),
    ("LIMITS", "]", r"\](?= *(_|[₀-₉]|from\b))"),
    ("FUNCTION", "BCΓβPEghIQGH", f".{_OPENS}"),
    ("FUNCTION", "\\", rf"(\\(operatorname|mathrm|text|mathbb)\{{[A-Za-z]+\}}|\\Gamma|\\Pr|\\beta){_OPENS}"),
    ("FUNCTION", "abcefgilmnpqstvABCEFGILMNPQSTV", rf"(?ai:{_WORDS}){_OPENS}|p(?=\([XYθ]\S* ?[<>])"),
    ("FUNCTION", "fF", rf".({_SUBSCRIPT}|[XYxy\d])?{_OPENS}"),
    ("NAME", "\\pπfF", r"\\?pi(?![a-z])|π|[fF][XYxy]"),
    ("NAME", "\\abdtklmnrsp", rf"\\?({_GREEK})({_SUBSCRIPT}|\d+(?![.!\d]))?"),
    ("NAME", f"{_LATIN}αβγδεζηθικλμνξοπρςστυφχψω", rf".({_SUBSCRIPT}|\d+(?![.!\d]))?"),
    ("SPACE", "$&", ""),
    ("SPACE", "{", r"\{\}"),
    ("NUMBER", f"{_DIGITS}.", rf"(\d+({COMMA}\d+)*(\.\d+)?|\.\d+)([eE](-|\+|−)?\d+(?!\d|\.\d))?(\.\.\.|…|\\l?dots)?"),
    ("QUOTED_FUNCTION", "⟪", rf"⟪({_QUOTED}|!\||√\|)⟫"),
    ("QUOTED_NAME", "⟨", f"⟨{_QUOTED}⟩"),
    ("SUPERSCRIPT", f"⁻{_RAISED}", f"⁻?[{_RAISED}]+"),
    ("^", "^*", r"\^|\*\*"),
    ("PERCENT", "\\%", r"\\?%"),
    ("VULGAR", "½⅓⅔¼¾⅕⅖⅗⅘⅙⅚⅐⅛⅜⅝⅞⅑⅒", ""),
    ("TIMES", "*·×⋅∙•∗", ""),
    ("DIVIDE", "/÷⁄", ""),
    ("SIGN", "-+−–", ""),
    (",", ",;", ""),
    ("OR", "∨", ""),
    ("NOT", "¬", ""),
    *((char, char, "") for char in "!()[]{}_∣"),
]
KINDS = frozenset(kind for kind, _, _ in _TOKENS)


class Token(NamedTuple):
    kind: str
    text: str
    position: int


def scan(text: str, at: int, kinds: frozenset[str]) -> Token:
    """The next token, if it is one of these kinds. Otherwise its kind is "END" or nothing, and it has no text."""
    while at < len(text):
        if text[at].isspace():
            at += 1
            continue
        for kind, pattern in _candidates(text[at], kinds):
            if found := text[at] if pattern is None else (match := pattern.match(text, at)) and match[0]:
                if kind != "SPACE":
                    return Token(kind, found, at)
                at += len(found)
                break
        else:
            return Token("", "", at)
    return Token("END", "", at)


@cache
def _candidates(char: str, kinds: frozenset[str]) -> list[tuple[str, re.Pattern[str] | None]]:
    rows = [row for row in _TOKENS if char in row[1] and (row[0] in kinds or row[0] == "SPACE")]
    return [(kind, re.compile(pattern) if pattern else None) for kind, _, pattern in rows]
