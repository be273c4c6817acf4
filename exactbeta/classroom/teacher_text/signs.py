"""What each command, word and sign of a teacher's mathematics prints as."""

from __future__ import annotations

import re
import unicodedata
from functools import cache

from exactbeta.errors import InputError
from exactbeta.notation import printers
from exactbeta.notation.boxes import SPACE, Item, Token, row
from exactbeta.notation.numerals import GREEK


def _commands(names: str) -> set[str]:
    return {f"\\{name}" for name in names.split()}


MARKS = tuple(printers.ACCENTS)
ACCENTS = {f"\\{latex}": mark for mark, (latex, _, _) in printers.ACCENTS.items()}
ACCENTS |= {r"\widehat": ACCENTS[r"\hat"], r"\widetilde": ACCENTS[r"\tilde"], r"\overline": ACCENTS[r"\bar"]}
UPRIGHT = _commands("text textrm textit textbf mathrm operatorname mbox")
IGNORED = _commands(
    "left right middle displaystyle textstyle limits ! mathbb mathcal mathbf mathit mathsf boldsymbol bm"
)
IGNORED |= {f"\\{size}{side}" for size in ("big", "Big", "bigg", "Bigg") for side in ("", *"lrm")}
SPELT = {**GREEK, "pi": "π", "Gamma": "Γ"}
"""The letters that need no backslash."""

_SPACES = {*_commands(", ; : quad qquad"), "\\ "}
_FUNCTIONS = _commands("log ln exp min max arg sup inf lim det sin cos tan Pr")
_SHORT_WORDS = ("sd", "SD", "se", "SE", "Pr", "Be", "ln", "BF", "OR", "RR", "CI", "or", "if")
_SPELLINGS = {
    **{spelling.strip(): sign for sign, spelling in printers.LATEX_SIGNS.items() if spelling.startswith("\\")},
    **dict.fromkeys(["<=", r"\leq", r"\leqslant"], "≤"),
    **dict.fromkeys([">=", r"\geq", r"\geqslant"], "≥"),
    **dict.fromkeys(["!=", r"\ne", r"\neq"], "≠"),
    **dict.fromkeys(["...", r"\dots", r"\ldots"], "…"),
    **dict.fromkeys([r"\vert", r"\lvert", r"\rvert"], "|"),
    **{"-": "−", "–": "−", "*": "·", "==": "=", "'": "′", "∑": "Σ", "∼": "~", r"\lt": "<", r"\gt": ">"},
    **{r"\to": "→", r"\implies": "⇒", r"\iff": "⇔", r"\colon": ":", r"\epsilon": "ε", r"\varepsilon": "ε"},
    **{r"\cdots": "⋯", r"\prod": "∏", r"\$": "$", r"\#": "#", r"\&": "&"},
}
_OPERANDS = "∞∂∇∅"  # Unicode classes them with the operators


@cache
def _other_commands() -> dict[str, str]:
    from pylatexenc.latexencode import get_builtin_uni2latex_dict

    table = sorted(get_builtin_uni2latex_dict().items(), reverse=True)
    return {found[1]: chr(code) for code, text in table if (found := re.fullmatch(r"\\ensuremath\{(\\\w+)\}", text))}


def token(piece: str) -> Item:
    if piece in _SPACES:
        return SPACE
    if piece in _FUNCTIONS or piece in _SHORT_WORDS:
        return Token("word", piece.removeprefix("\\"))
    if piece == r"\mid":
        return Token("operator", "|")
    if piece in SPELT:
        return Token("letter", SPELT[piece])
    if piece.isalpha() and len(piece) > 1:
        return Token("word", piece) if len(piece) > 2 else row(*map(token, piece))
    if piece.isascii() and piece[0].isdigit():
        return Token("number", piece)
    sign = _SPELLINGS.get(piece) or (_other_commands().get(piece) if piece[0] == "\\" else piece)
    if sign is None or piece in '"`@#&$^_' or not _in_every_format(sign):
        raise InputError(f"{printers.harmless(piece[:30])} cannot be set")
    return _sign(sign)


def _in_every_format(sign: str) -> bool:
    known = sign.isascii() or sign.isalpha() or sign in printers.LATEX_SIGNS or sign in _other_commands().values()
    return known and len(sign) == 1 and sign.isprintable()


def _sign(sign: str) -> Token:
    if sign in ",;:":
        return Token("comma", f"{sign} ")
    if sign in "Σ∫∏":
        return Token("big", sign)
    if sign.isalpha() or sign in _OPERANDS:
        return Token("word" if "À" <= sign <= "ž" else "letter", sign)  # LaTeX has é only in text
    between = sign == "·" or (unicodedata.category(sign) == "Sm" and sign not in "|⋯")
    return Token("operator" if between else "sign", sign)
