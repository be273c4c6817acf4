"""Characters past ASCII, for pdfLaTeX: signs are spelled as mathematics, and what it cannot print shows its code."""

from __future__ import annotations

import re
import unicodedata
from functools import cache

from exactbeta.document.typeset import text_width
from exactbeta.notation import printers

_SIGNS = {
    **{char: spelling.strip() for char, spelling in printers.LATEX_SIGNS.items() if not char.isascii()},
    **{char: f"{{}}_{digit}" for digit, char in enumerate(printers.SUBSCRIPTS)},
    **{char: f"{{}}^{digit}" for digit, char in enumerate(printers.SUPERSCRIPTS)},
    **{"Σ": r"\Sigma", "⋮": r"\vdots", "⁺": "{}^+", "⁻": "{}^-", "₊": "{}_+", "₋": "{}_-", "✓": r"\checkmark"},
}

# The commands of pylatexenc's table that need a package other than amsmath and amssymb.
_ELSEWHERE = re.compile(
    r"\\(DownArrowUpArrow|VDash|allequal|approxnotequal|arrowwaveleft|arrowwaveright|clockoint|clwintegral|estimates"
    r"|dblarrowupdown|forcesextra|hermitconjmatrix|homothetic|image|lazysinv|mathscr|notgreaterless|notlessgreater"
    r"|original|precedesnotsimilar|recorder|rightangle|rightanglearc|sqrint|starequal|surfintegral|tildetrpl|truestate"
    r"|udots|varperspcorrespond|verymuchgreater|verymuchless|volintegral)(?![A-Za-z])"
)

# Each combining mark, and the command that puts it on a letter.
_ACCENTS = dict(
    zip("\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0323\u0327\u0331", "`'^~=u.\"rHvdcb")
)

_STAND_IN = r"""% \provide{character}{code}{text} prints the text where pdfLaTeX, as set up above, lacks the character.
\newcommand{\provide}[3]{\ifPDFTeX\ifcsname u8:\detokenize{#1}\endcsname\else\DeclareUnicodeCharacter{#2}{#3}\fi\fi}
\newcommand{\lackingnote}{}
\AtEndDocument{\lackingnote}
\DeclareRobustCommand{\lacking}[1]{\mbox{\scriptsize[U+#1]}\allowbreak\gdef\lackingnote{%
  \PackageWarningNoLine{exactbeta}{Some characters are shown by their codes}\par\bigskip{\footnotesize
  [U+\dots] is the code of a character that pdf\LaTeX{} cannot print. To see it, compile with Lua\LaTeX{} and a font
  that has it, or save as HTML or PDF.\par}}}
"""
_CODE_WIDTH = 8.5  # of [U+0416] as \lacking sets it, in digits


def _listed(char: str) -> str:
    from pylatexenc.latexencode import get_builtin_uni2latex_dict

    return str(get_builtin_uni2latex_dict().get(ord(char), ""))


@cache
def _sign(char: str) -> str | None:
    """The character as mathematics, which any engine prints."""
    if unicodedata.combining(char):
        return None
    if char in _SIGNS:
        return rf"\ensuremath{{{_SIGNS[char]}}}"
    listed = _listed(char)
    return listed if listed.startswith(r"\ensuremath") and not _ELSEWHERE.search(listed) else None


def spelled(source: str) -> str:
    return re.sub(r"[^\0-\x7f]", lambda found: _sign(found[0]) or found[0], source)


@cache
def _composed(char: str) -> str | None:
    """The character built from ASCII: a letter with accents, a variant such as a thin space, or a Greek look-alike."""
    if re.fullmatch("[A-Za-z]", listed := _listed(char)):
        return listed
    base, *marks = list(unicodedata.normalize("NFKD" if char.isspace() else "NFD", char))
    if not re.fullmatch("[A-Za-z ]", base) or not all(mark in _ACCENTS for mark in marks):
        return None
    for mark in sorted(marks, key=unicodedata.combining, reverse=True):  # marks below go on last
        base = f"\\{_ACCENTS[mark]}{{{base}}}"
    return base


def declarations(source: str) -> str:
    """Lines for the preamble, after which pdfLaTeX compiles every character of the source."""
    lines = []
    for char in sorted({char for char in source if not _native(char)}):
        code = f"{ord(char):04X}"
        text = _composed(char) or rf"\lacking{{{code}}}"
        lines.append(f"\\provide{{{char}}}{{{code}}}{{{text}}}\n")
    return _STAND_IN + "".join(lines) if lines else ""


def _native(char: str) -> bool:
    """Whether it is Latin-1 or common punctuation, all of which the T1 and TS1 encodings hold."""
    return char <= "ÿ" or char in "–—‘’“”„…•€‰"


def width(text: str) -> float:
    """A generous estimate of the printed width, in digits."""
    return sum(text_width(char) if _printable(char) else _CODE_WIDTH for char in text)


def _printable(char: str) -> bool:
    return _native(char) or char <= "ž" or bool(_sign(char) or _composed(char))  # T1 has nearly all letters up to ž
