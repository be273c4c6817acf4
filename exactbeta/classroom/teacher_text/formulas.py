"""The mathematics in a teacher's text. It is only to be printed, so it is set as written, whatever it means."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Mapping
from functools import lru_cache

from exactbeta import limits
from exactbeta.classroom.teacher_text import signs
from exactbeta.classroom.teacher_text.spacing import flat, spaced
from exactbeta.errors import InputError, LimitError, quoted
from exactbeta.notation import printers
from exactbeta.notation.boxes import EMPTY, SPACE, Box, Item, Style, Token, Written, bracketed, lay_out, scripts
from exactbeta.notation.parser import check_length
from exactbeta.notation.printers import SUBSCRIPTS, SUPERSCRIPTS, TO_DIGITS
from exactbeta.notation.tree import Sym

_PIECE = r"\\[A-Za-z]+|\\.|[0-9]+(?:\.[0-9]+)?|[A-Za-zÀ-ÖØ-öø-ž]+|[<>!=]=|\*\*|\.\.\.|\s+|."
_OPENERS, _CLOSERS = ("(", "[", r"\{"), (")", "]", r"\}")
_ROOTS = (r"\sqrt", "sqrt", "√")


def formula(text: str, symbols: Mapping[str, Sym]) -> Written:
    r"""`symbols` has what each rate's name stands for.

    >>> from exactbeta.notation.printers import as_text
    >>> as_text(formula(r"H_0: P(new > 0.5 \mid \text{data}) \in [0.2, 1]", {"new": Sym("θ", "new")}))
    'H₀: P(θ_new > 0.5 | data) ∈ [0.2, 1]'
    """
    check_length(text)
    try:
        return _written(text.strip(), tuple(symbols.items()))
    except InputError as error:
        shown = quoted(text, 80).replace("\\\\", "\\")
        error.args = (f"in the mathematics {shown}, {error}; mend it, or write that as words outside \\( \\)",)
        raise


@lru_cache(maxsize=4096)
def _written(text: str, symbols: tuple[tuple[str, Sym], ...]) -> Written:
    text = re.sub(f"⁻?[{SUPERSCRIPTS}]+", lambda run: f"^{{{run[0].translate(TO_DIGITS)}}}", text)
    text = re.sub(f"[{SUBSCRIPTS}]+", lambda run: f"_{{{run[0].translate(TO_DIGITS)}}}", text)
    item = _Reader(text, dict(symbols)).whole()
    return Written(flat(item), item)


class _Reader:
    """Recursive descent over the pieces of the text, which are kept last first."""

    def __init__(self, text: str, symbols: Mapping[str, Sym]) -> None:
        names = "".join(rf"{re.escape(name)}(?!\w)|" for name in symbols)
        found = re.findall(names + _PIECE, text.replace("{,}", ",").replace(r"\left.", "").replace(r"\right.", ""))
        self.pieces = [piece for piece in reversed(found) if piece not in signs.IGNORED]
        self.symbols, self.depth, self.in_words = symbols, 0, False

    def whole(self) -> Item:
        item = self._row()
        if self.pieces:
            raise InputError(f"a {self.pieces[-1]} closes nothing")
        return _needed(item)

    def _next(self) -> str:
        while self.pieces and self.pieces[-1].isspace() and not self.in_words:
            self.pieces.pop()
        return self.pieces[-1] if self.pieces else ""

    def _row(self, choosing: bool = False) -> Item:
        items: list[Item] = []
        while (piece := self._next()) and piece not in ("}", *_CLOSERS):
            if piece == r"\choose" and not choosing:
                self.pieces.pop()
                return Box("binomial", (_needed(spaced(items)), _needed(self._row(choosing=True))))
            if piece in ("^", "**", "_", *signs.MARKS) and not self.in_words:
                items[-1:] = [self._scripted(_needed(items[-1] if items else EMPTY), self.pieces.pop())]
            elif piece in (",", ":") and self._between_digits(items, piece):
                items.append(Token("comma", self.pieces.pop()))
            else:
                item = self._atom()
                items += item.parts if isinstance(item, Box) and item.kind == "row" else [item]
                if item.kind == "letter" and piece.isalpha() and "".join(self.pieces[-1:]).isdigit():  # as in H0
                    self.pieces.append("_")
        return spaced(items)

    def _between_digits(self, items: list[Item], mark: str) -> bool:
        """Whether a mark joins digits, as in 1,000 and 1:2. Within brackets a comma separates, as in Beta(1,100)."""
        after_number = bool(items) and isinstance(items[-1], Token) and items[-1].kind == "number"
        return after_number and "".join(self.pieces[-2:-1])[:1].isdigit() and (mark == ":" or not self.depth)

    def _scripted(self, base: Item, mark: str) -> Item:
        if mark in signs.MARKS:
            return _accented(base, mark)
        symbols, self.symbols = self.symbols, {} if mark == "_" else self.symbols
        script = self._script(mark == "_")
        self.symbols = symbols
        below, above = (script, EMPTY) if mark == "_" else (EMPTY, script)
        if isinstance(base, Box) and base.kind == "scripts" and base.parts[1 if mark == "_" else 2] == EMPTY:
            return scripts(base.parts[0], *((script, base.parts[2]) if mark == "_" else (base.parts[1], script)))
        if base.kind == "scripts":
            raise InputError(f"one symbol has {mark} twice")
        return scripts(bracketed(base) if base.kind == "fraction" else base, below, above)

    def _script(self, below: bool) -> Item:
        """A subscript or superscript.

        Without braces it is a whole number, a word or a bracket, as in x^10, θ_new and x^(a-1).
        """
        piece = self._next()
        if piece == "*":
            return spaced([self._atom()])
        if piece == "-":
            self.pieces.pop()
            return spaced([Token("operator", "−"), self._argument()])
        if piece == "(":
            brackets = self._atom()
            assert isinstance(brackets, Box)
            return _needed(brackets.parts[1])
        if below and piece.isalpha() and len(piece) > 1 and piece not in signs.SPELT:
            return Token("word", self.pieces.pop())
        return _needed(self._atom()) if piece[:1].isdigit() else self._argument()

    def _argument(self) -> Item:
        r"""A group, or one character, as in \frac12."""
        piece = self._next()
        if piece.isalnum() and piece not in self.symbols and piece not in signs.SPELT and len(piece) > 1:
            self.pieces[-1:] = piece[1:], piece[0]
        return _needed(EMPTY if piece in ("", "}", *_CLOSERS) else self._atom())

    def _atom(self) -> Item:
        if self.depth > limits.NESTING:
            raise LimitError(f"it is nested more than {limits.NESTING} deep")
        self.depth += 1
        item = self._started_by(self.pieces.pop())
        self.depth -= 1
        return item

    def _started_by(self, piece: str) -> Item:
        if piece in ("{", *_OPENERS):
            inside, closer = self._row(), self._next()
            if closer not in (("}",) if piece == "{" else _CLOSERS):
                raise InputError(f"a {piece} is never closed")
            self.pieces.pop()
            return inside if piece == "{" else bracketed(inside, piece[-1] + closer[-1])
        if piece in signs.STACKS:
            return Box(signs.STACKS[piece], (self._argument(), self._argument()))
        if piece in _ROOTS:
            if self._next() == "[":
                raise InputError("only square roots can be set")
            return Box("root", (self._script(False),))
        if piece in signs.ACCENTS:
            return _accented(self._argument(), signs.ACCENTS[piece])
        if piece in signs.UPRIGHT:
            outside, self.in_words = self.in_words, self._next() == "{"
            words = self._argument()
            self.in_words = outside
            return words
        if self.in_words and (piece.isalpha() or piece.isspace() or piece == "-"):
            return SPACE if piece.isspace() else Token("word" if piece.isalpha() else "sign", piece)
        if piece in self.symbols and self.pieces[-1:] != ["("]:
            return lay_out(self.symbols[piece], Style.PLAIN)
        letter, *marks = list(unicodedata.normalize("NFD", piece))
        if len(piece) == len(marks) == 1 and marks[0] in signs.MARKS:
            return _accented(signs.token(letter), marks[0])
        return signs.token(piece)


def _needed(item: Item) -> Item:
    if not printers.text(item).strip():
        raise InputError("something is missing")
    return item


def _accented(base: Item, mark: str) -> Item:
    """A subscript stays outside the accent."""
    if isinstance(base, Box) and base.kind == "scripts":
        return scripts(_accented(base.parts[0], mark), *base.parts[1:])
    if base.kind == "accent":
        raise InputError("one symbol has two accents")
    return Box("accent", (base, Token("sign", mark)))
