r"""A teacher's text: {name} stands for a value, and mathematics goes between \( and \)."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterator, Mapping
from functools import partial

from exactbeta.classroom.stored_tables import nearest
from exactbeta.classroom.teacher_text.formulas import formula
from exactbeta.classroom.teacher_text.signs import ACCENTS, SPELT
from exactbeta.document.blocks import Block, Equations, Inline, Paragraph, Phrase
from exactbeta.errors import InputError, quoted
from exactbeta.notation.tree import Chain, Sym

NAME = r"[^\W\d]\w*"

_SLOT = re.compile(rf"\{{({NAME})\}}")
_SLOT_OR_BRACES = re.compile(rf"\{{\{{([^{{}}]+)\}}\}}|{_SLOT.pattern}")
_ESCAPE_OR_GROUP = re.compile(rf"\{{\{{[^{{}}]+\}}\}}|\{{((?:[^{{}}]|\{{{NAME}\}})+)\}}")
_GROUP = re.compile(rf"\{{((?:[^{{}}\\]|\{{{NAME}\}})+)\}}")
_IN_BRACES = re.compile(r"(?<![_^])\{([^{}]*)\}")
_ARITHMETIC = re.compile(r"[\w .+*/^()−-]+")
# What is left of \theta, \beta, \frac and their like, once TOML has read \t, \b or \f between double quotes.
_EATEN_COMMAND = re.compile(r"[\b\f][a-z]+|\t(heta|ext|imes|ilde|au|frac)(?![a-z])|\r(ho|ight)(?![a-z])")
_BETWEEN_DOLLARS = re.compile(r"\$(?![\s\d])[^$]*[\\_^=<>][^$]*(?<!\s)\$(?!\d)")
_MATHEMATICS = re.compile(r"(\\\(.*?\\\)|\\\[.*?\\\])", re.DOTALL)
# After these, braces may be LaTeX's own, as in x^{n} and \frac{s}{n}.
_TAKES_A_GROUP = re.compile(r"(frac|binom|sqrt|\\text[a-z]*|\\math[a-z]+|[}^_])\s*$")
_TAKE_A_SYMBOL = (*ACCENTS, r"\mathbb", r"\mathcal", r"\mathbf")  # \hat{p} is never a number
_LOOK_BACK = 20  # characters: the longest of those commands, and some spaces
_COEFFICIENT = re.compile(r"(?<![\w.])(?:\d+|\d*\.\d*[1-9])$")  # the 2 of 2{n}; but 0.0{k} spells a decimal
_COMPOUND = re.compile(r"-[\d.]+|-?[\d.]+/[\d.]+")  # a number that is written with an operator


def letter_of(name: str) -> str:
    """The one letter that a name is or spells, such as p or μ; or nothing. A teacher's letter is never rewritten."""
    return name if len(name) == 1 else SPELT.get(name, "")


def slots(*texts: str) -> set[str]:
    return {name for text in texts for name in _SLOT.findall(text)}


def _replaced(text: str, names: Collection[str]) -> Iterator[tuple[re.Match[str], str]]:
    """Each {name} that stands for a value in mathematics or data, with the text just before it."""
    for slot in _SLOT.finditer(text):
        before = text[max(0, slot.start() - _LOOK_BACK) : slot.start()].rstrip()
        if slot[1] in names and not before.endswith(_TAKE_A_SYMBOL):
            yield slot, before


def filled(text: str, values: Mapping[str, str], typeset: bool = False) -> str:
    r"""Each {name} that has a value replaced by it, in text that is all data or, if `typeset`, all mathematics.

    A value stays one number, whatever stands beside it.

    >>> filled("1/{p} + {p}^2 + {p}", {"p": "2/3"}), filled(r"\frac1{n}", {"n": "18"}, typeset=True)
    ('1/(2/3) + (2/3)^2 + 2/3', '\\frac1{18}')
    >>> filled("2{n} of 0.0{n}", {"n": "12"}), filled("0.5{n}", {"n": "12"}, typeset=True)
    ('2*12 of 0.012', '0.5\\cdot 12')
    """
    pieces, done = [], 0
    for slot, before in _replaced(text, values):
        value, after = values[slot[1]], text[slot.end() : slot.end() + _LOOK_BACK].lstrip()
        if _COMPOUND.fullmatch(value) and (before.endswith(("/", "**")) or after.startswith(("^", "**"))):
            value = f"({value})"
        if _TAKES_A_GROUP.search(before) or (typeset and re.search(r"(\\[A-Za-z]+|frac\w|binom\w)$", before)):
            value = f"{{{value}}}"
        elif _COEFFICIENT.search(text, max(0, slot.start() - _LOOK_BACK), slot.start()):
            value = f"\\cdot {value}" if typeset else f"*{value}"
        pieces += [text[done : slot.start()], value]
        done = slot.end()
    return "".join([*pieces, text[done:]])


def filled_prose(text: str, values: Mapping[str, str]) -> str:
    """The same for a sentence, in which {{name}} is a word in braces."""

    def value(slot: re.Match[str]) -> str:
        return f"{{{slot[1]}}}" if slot[1] else values.get(slot[2], slot[0])

    pieces = enumerate(_MATHEMATICS.split(text))
    return "".join(filled(piece, values, True) if i % 2 else _SLOT_OR_BRACES.sub(value, piece) for i, piece in pieces)


def without_expressions(
    text: str, names: Collection[str], rates: Collection[str], replace: Callable[[str], str]
) -> str:
    r"""A solution's text, with each {expression} replaced. `replace` gets the expression, with its values as slots.

    In mathematics, braces that LaTeX may need are left alone, and so is mere arithmetic.

    >>> without_expressions(r"{n - 1}, {mean(A)}, {A, B}, \(x^{n-1} \frac{P(A)}{2}\)", ["n"], ["A", "B"], "<{}>".format)
    '<{n} - 1>, <mean(A)>, {A, B}, \\(x^{n-1} \\frac{P(A)}{2}\\)'
    """

    def replaced(group: re.Match[str], typeset: bool) -> str:
        inside = group[1] or ""
        before = group.string[max(0, group.start() - _LOOK_BACK) : group.start()]
        if typeset and (_TAKES_A_GROUP.search(before) or re.search(r"\\[A-Za-z]+$", before)):
            return group[0]
        is_sum = not typeset and _is_arithmetic(_SLOT.sub(r"\1", inside), names) and inside.strip() not in names
        if not (is_sum or _is_question(inside, names, rates)):
            return group[0]
        bare = rf"(?<![\w{{]){NAME}(?![\w(}}])"
        return replace(re.sub(bare, lambda word: f"{{{word[0]}}}" if word[0] in names else word[0], inside))

    pieces = enumerate(_MATHEMATICS.split(text))
    return "".join(
        (_GROUP if i % 2 else _ESCAPE_OR_GROUP).sub(partial(replaced, typeset=bool(i % 2)), piece)
        for i, piece in pieces
    )


def _is_arithmetic(inside: str, names: Collection[str]) -> bool:
    used = re.findall(NAME, inside)
    return bool(used and _ARITHMETIC.fullmatch(inside)) and all(name in names for name in used)


def _is_question(inside: str, names: Collection[str], rates: Collection[str]) -> bool:
    is_ours = any(word in names or word in rates or word == "Beta" for word in re.findall(NAME, inside))
    return is_ours and bool(re.search(r"\w\(", inside))


def doubtful(text: str, names: Collection[str]) -> Iterator[tuple[str, str]]:
    """Each name that gets its value in braces which may have been meant as LaTeX's, with the formula that it is in."""
    for typed in _MATHEMATICS.findall(text):
        for slot, before in _replaced(typed, names):
            if _TAKES_A_GROUP.search(before):
                yield slot[1], typed


def check_slots(text: str, names: Collection[str], rates: Collection[str] = ()) -> None:
    """Outside mathematics and LaTeX commands, braces that ask for a value must get one."""
    if eaten := _EATEN_COMMAND.search(text):
        command = repr(eaten[0])[1:-1].replace("x08", "b").replace("x0c", "f")
        raise InputError(f"{command} loses its backslash between double quotes; put the text in single quotes")
    for piece in _MATHEMATICS.split(text)[::2]:
        for _, name in _SLOT_OR_BRACES.findall(re.sub(rf"(_|\\[a-z]+){_SLOT.pattern}", "", piece)):
            if name and name not in names:
                remedy = f"add {name} to vary, or write {{{{{name}}}}} for a word in braces"
                raise InputError(f"{{{name}}} has no value; {remedy}" + _or_else(name, names))
        _check_other_braces(_SLOT_OR_BRACES.sub(lambda slot: " 1 " if slot[2] else " ", piece), names, rates)


def _check_other_braces(text: str, names: Collection[str], rates: Collection[str]) -> None:
    """Refuse stray braces in text whose slots are filled. Braces may still hold a set, such as {A, B}."""
    for inside in _IN_BRACES.findall(text):
        if _is_arithmetic(inside, names):
            raise InputError(f"{{{inside}}} is not a name; {_for_arithmetic(inside)}")
        has_format = (start := re.match(rf"({NAME})[:!]\S+$", inside)) and start[1] in names
        if has_format or _is_question(inside, names, rates):
            raise InputError(
                f"{{{quoted(inside)[1:-1]}}} is not the name of a value, so it would be printed as it is; "
                "put it in a solution or in derive, or double the braces to print it"
            )
    for lone in re.finditer(rf"\{{ *({NAME})|({NAME}) *\}}", _without_pairs(text)):
        if (name := lone[1] or lone[2]) in names:
            raise InputError(f"the brace in {lone[0]} has no partner; write {{{name}}}")


def _without_pairs(text: str) -> str:
    """The text, less every pair of braces and what it holds."""
    kept: list[str] = []
    opened: list[int] = []
    for piece in re.split(r"([{}])", text):
        if piece == "}" and opened:
            kept[opened.pop() :] = " "
            continue
        if piece == "{":
            opened.append(len(kept))
        kept.append(piece)
    return "".join(kept)


def _for_arithmetic(inside: str) -> str:
    slotted = re.sub(NAME, r"{\g<0>}", inside.strip())
    if _SLOT.fullmatch(slotted):
        return f"write {slotted}"
    return f'name it, as in derive = {{ k = "{slotted}" }}, or double the braces to print it as it is'


def between_dollars(text: str) -> str | None:
    """The first piece of the text that looks like mathematics between dollar signs."""
    found = _BETWEEN_DOLLARS.search(" ".join(_MATHEMATICS.split(text)[::2]))
    return found[0] if found else None


def _or_else(name: str, names: Collection[str]) -> str:
    return f" ({nearest(name, names, 'names that have values')})" if names else ""


def blocks(text: str, symbols: Mapping[str, Sym] | None = None) -> tuple[Block, ...]:
    r"""An empty line ends a paragraph, and \[ \] sets mathematics on a line of its own.

    >>> from exactbeta.document.blocks import words
    >>> words(blocks(r"It costs $5. Find \(P(new > 1/2)\).", {"new": Sym("θ", "new")})[0].parts)
    'It costs $5. Find P(θ_new > 1/2).'
    """
    made: list[Block] = []
    for paragraph in re.split(r"\n\s*\n", text):
        for i, piece in enumerate(re.split(r"\\\[(.*?)\\\]", paragraph, flags=re.DOTALL)):
            if i % 2:
                made.append(Equations((Chain((formula(piece, symbols or {}),), ()),)))
            elif piece.strip():
                made.append(Paragraph(_phrase(" ".join(piece.split()), symbols or {})))
    return tuple(made)


def _phrase(text: str, symbols: Mapping[str, Sym]) -> Phrase:
    parts: list[Inline] = []
    for i, piece in enumerate(re.split(r"\\\((.*?)\\\)", text)):
        if i % 2:
            parts.append(formula(piece, symbols))
        elif stray := re.search(r"\\[][()]", piece):
            raise InputError(
                f"the {stray[0]} at {quoted(piece[stray.end() :] or piece[-30:])} has no partner; "
                r"put mathematics between \( and \)"
            )
        elif piece:
            parts.append(piece)
    return tuple(parts)
