"""What each command, word and sign of a teacher's mathematics prints as."""

from __future__ import annotations

import unicodedata

from exactbeta.errors import InputError
from exactbeta.notation import latex_commands, printers
from exactbeta.notation.boxes import SPACE, Item, Token, row
from exactbeta.notation.numerals import GREEK


def _commands(names: str) -> set[str]:
    return {f"\\{name}" for name in names.split()}


MARKS = tuple(printers.ACCENTS)
ACCENTS = {f"\\{name}": mark for name, mark in latex_commands.ACCENTS.items()}
STACKS = dict.fromkeys(_commands(latex_commands.FRACTIONS), "fraction")
STACKS |= dict.fromkeys(_commands(latex_commands.BINOMIALS), "binomial")
UPRIGHT = _commands(latex_commands.UPRIGHT)
IGNORED = _commands(f"{latex_commands.SIZES} {latex_commands.STYLES} {latex_commands.FONTS} !")
SPELT = {**GREEK, "pi": "π", "Gamma": "Γ"}
"""The letters that need no backslash."""

_SPACES = {*_commands(f"{latex_commands.THIN_SPACES} {latex_commands.WIDE_SPACES}"), "\\ "}
_FUNCTIONS = _commands("log ln exp min max arg sup inf lim det sin cos tan Pr")
_SHORT_WORDS = ("sd", "SD", "se", "SE", "Pr", "Be", "ln", "BF", "OR", "RR", "CI", "or", "if")
_SPELLINGS = {"<=": "≤", ">=": "≥", "!=": "≠", "==": "=", "...": "…", **dict(zip("-–*'∑∼", "−−·′Σ~"))}
_OPERANDS = "∞∂∇∅"  # Unicode classes them with the operators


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
    sign = latex_commands.character(piece[1:]) if piece[0] == "\\" else _SPELLINGS.get(piece, piece)
    if sign is None or piece in '"`@#&$^_' or not _in_every_format(sign):
        raise InputError(f"{printers.harmless(piece[:30])} cannot be set")
    return _sign(sign)


def _in_every_format(sign: str) -> bool:
    usual = sign.isascii() or sign.isalpha() or sign in printers.LATEX_SIGNS
    return (usual or sign in latex_commands.rare_signs().values()) and len(sign) == 1 and sign.isprintable()


def _sign(sign: str) -> Token:
    if sign in ",;:":
        return Token("comma", f"{sign} ")
    if sign in "Σ∫∏":
        return Token("big", sign)
    if sign.isalpha() or sign in _OPERANDS:
        return Token("word" if "À" <= sign <= "ž" else "letter", sign)  # LaTeX has é only in text
    between = sign == "·" or (unicodedata.category(sign) == "Sm" and sign not in "|⋯")
    return Token("operator" if between else "sign", sign)
