"""Boxes as plain text, LaTeX, MathML and Typst."""

from __future__ import annotations

import re
import sys
import unicodedata
from html import escape

from exactbeta.notation.boxes import EMPTY, Item, Style, Token, lay_out
from exactbeta.notation.numerals import GREEK
from exactbeta.notation.tree import Expr

SUPERSCRIPTS, SUBSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹", "₀₁₂₃₄₅₆₇₈₉"
_RAISE, _LOWER = str.maketrans("0123456789", SUPERSCRIPTS), str.maketrans("0123456789", SUBSCRIPTS)
TO_DIGITS = str.maketrans(SUPERSCRIPTS + SUBSCRIPTS + "⁻", "0123456789" * 2 + "-")

# LaTeX, Typst and ASCII spellings.
_SIGNS = {
    "−": ("-", "-", "-"),
    "·": (r"\cdot ", "dot.op", "*"),
    "×": (r"\times ", "times", "x"),
    "≈": (r"\approx ", "approx", "~="),
    "≤": (r"\le ", "<=", "<="),
    "≥": (r"\ge ", ">=", ">="),
    "~": (r"\sim ", "tilde.op", "~"),
    "|": (r"\mid ", "divides", "|"),
    "%": (r"\%", "%", "%"),
    "/": ("/", "slash", "/"),
    "Σ": (r"\sum", "sum", "sum"),
    "∫": (r"\int", "integral", "int"),
    "Γ": (r"\Gamma ", "Gamma", "Gamma"),
    "π": (r"\pi ", "pi", "pi"),
    "√": (r"\surd ", "√", "sqrt"),
    "→": (r"\to ", "→", "->"),
    "÷": (r"\div ", "÷", "/"),
    "∗": (r"\ast ", "∗", "*"),
    "′": ("{}'", "′", "'"),
    "…": (r"\ldots ", "…", "..."),
    "⋯": (r"\cdots ", "⋯", "..."),
    "∏": (r"\prod", "product", "prod"),
    **{char: (f"\\{char}", f"\\{char}", char) for char in "{}$#&"},
    **{word: (rf"\text{{ {word} }}", f'" {word} "', word) for word in ("and", "or", "of")},
    "≠": (r"\neq ", "!=", "!="),
    "Φ": (r"\Phi ", "Phi", "Phi"),
    "ψ": (r"\psi ", "psi", "psi"),
    **{letter: (f"\\{name} ", name, name) for name, letter in GREEK.items()},
}
ACCENTS = {
    "\u0302": ("hat", "hat", "^"),
    "\u0303": ("tilde", "tilde", "~"),
    "\u0304": ("bar", "macron", "&#175;"),
    "\u0307": ("dot", "dot", "&#729;"),
}
"""Each combining mark in LaTeX, Typst and MathML."""
_STACKS = {"fraction": ("frac", 0.6), "binomial": ("binom", 3), "root": ("sqrt", 2)}
"""Each stack's command, in both LaTeX and Typst, and the width that it adds to its widest part."""
_BAR = Token("sign", "|")  # of an absolute value, which is not spaced as "given" is
LATEX_SIGNS = {sign: spellings[0] for sign, spellings in _SIGNS.items()}
_ASCII = {sign: spellings[2] for sign, spellings in _SIGNS.items()}
_ASCII |= {
    "─": "-",
    "⋮": ":",
    "…": "...",
    "±": "+/-",
    "✓": "ok",
    "✗": "X",
    "•": "*",
    "–": "-",
    "’": "'",
    "“": '"',
    "”": '"',
}


def as_text(node: Expr) -> str:
    return text(lay_out(node, Style.PLAIN))


def legible(line: str) -> str:
    """The line as standard output can show it: what its encoding lacks is spelled out."""
    encoding = getattr(sys.stdout, "encoding", None) or "utf-8"
    if line.isascii() or encoding.lower().startswith("utf"):
        return line
    line = re.sub(f"[{SUPERSCRIPTS}]+", lambda m: "^" + m[0].translate(TO_DIGITS), line)
    line = re.sub(f"[{SUBSCRIPTS}]+", lambda m: "_" + m[0].translate(TO_DIGITS), line)
    return "".join(_ASCII.get(char, char) for char in line).encode(encoding, "backslashreplace").decode(encoding)


def harmless(words: str) -> str:
    """Text without the control characters that steer terminals, reorder lines or break XML."""
    if words.isprintable():
        return words
    return "".join(
        " " if char in "\t\n\r\u2028\u2029" else ascii(char)[1:-1] if _steers(char) else char for char in words
    )


def _steers(char: str) -> bool:
    return unicodedata.category(char) in ("Cc", "Cs", "Cn", "Cf") and char not in "\u200c\u200d"


def text(item: Item, tight: bool = False) -> str:
    if isinstance(item, Token):
        return f" {item.text} " if item.kind == "operator" and not tight else item.text
    if item.kind != "scripts":
        return "".join([text(part, tight) for part in item.parts])
    base, below, above = item.parts
    low, high = text(below, True), text(above, True)
    limits = bool(low and high)
    if limits and not (low + high).isdigit():
        return f"{text(base, tight)}_{{{low}}}^{{{high}}}"
    if low:
        low = low.translate(_LOWER) if low.isdigit() else f"_{low}"
    if high:
        high = high.translate(_RAISE) if high.isdigit() else f"^{high}" if len(high) == 1 else f"^({high})"
    return text(base, tight) + low + high


def tall(item: Item) -> bool:
    if isinstance(item, Token):
        return item.kind == "big"
    return item.kind in ("fraction", "binomial") or any(map(tall, item.parts))


def latex(item: Item) -> str:
    if isinstance(item, Token):
        if item.kind == "word":
            return rf"\mathrm{{{item.text}}}" if item.text.isascii() else rf"\text{{{item.text}}}"
        if item.kind in ("space", "times"):
            return r"\," * len(item.text)
        spelled = "|" if item == _BAR else LATEX_SIGNS.get(item.text, item.text)
        return f" {spelled.strip()} " if item.kind == "operator" else spelled
    parts = [latex(part).strip() if item.kind != "row" else latex(part) for part in item.parts]
    match item.kind:
        case "fraction" | "binomial" | "root":
            return f"\\{_STACKS[item.kind][0]}" + "".join(f"{{{part}}}" for part in parts)
        case "accent":
            return f"\\{ACCENTS[parts[1]][0]}{{{parts[0]}}}"
        case "brackets" if tall(item):
            return rf"\left{parts[0]}{parts[1]}\right{parts[2]}"
        case "scripts":
            return parts[0] + "".join(f"{mark}{{{part}}}" for mark, part in zip("_^", parts[1:]) if part)
    return "".join(parts)


def mathml(item: Item, stretch: bool = False) -> str:
    if isinstance(item, Token):
        content = escape(item.text.strip().replace("Σ", "∑").replace("~", "∼"))
        content = content.encode("ascii", "xmlcharrefreplace").decode()
        match item.kind:
            case "space" | "times":
                return '<mspace width="0.17em"></mspace>' * len(item.text)
            case "number":
                return f"<mn>{content}</mn>"
            case "letter" | "word":
                return f'<mi mathvariant="normal">{content}</mi>' if item.text == "Γ" else f"<mi>{content}</mi>"
            case "sign":
                return f'<mo lspace="0" rspace="0" stretchy="{str(stretch).lower()}">{content}</mo>'
            case "operator":
                return f'<mo form="infix" lspace="0.25em" rspace="0.25em">{content}</mo>'
        return f"<mo>{content}</mo>"
    if item.kind == "accent":
        return f'<mover accent="true">{mathml(item.parts[0])}<mo>{ACCENTS[text(item.parts[1])][2]}</mo></mover>'
    stretch = item.kind == "brackets" and tall(item)
    inside = "".join(mathml(part, stretch) for part in item.parts if part != EMPTY or item.kind != "scripts")
    tag = {"fraction": "mfrac", "root": "msqrt"}.get(item.kind, "mrow")
    if item.kind == "binomial":
        return f'<mrow><mo>(</mo><mfrac linethickness="0">{inside}</mfrac><mo>)</mo></mrow>'
    if item.kind == "scripts":
        base, below, above = item.parts
        tag = "msup" if below == EMPTY else "msub" if above == EMPTY else "msubsup"
        tag = "munderover" if base in (Token("big", "Σ"), Token("big", "∏")) else tag
    return f"<{tag}>{inside}</{tag}>"


def typst(item: Item) -> str:
    if isinstance(item, Token):
        if item.kind == "word":
            return f'upright("{item.text}")'
        if item.kind in ("space", "times"):
            return "thin" * len(item.text)
        if item.kind == "comma" or item.text in "()[]":
            return "\\" + item.text.strip()
        if item == _BAR:
            return r'class("normal", \|)'
        return _SIGNS[item.text][1] if item.text in _SIGNS else item.text
    parts = [typst(part) for part in item.parts]
    match item.kind:
        case "fraction" | "binomial" | "root":
            return f"{_STACKS[item.kind][0]}({', '.join(parts)})"
        case "accent":
            return f"{ACCENTS[parts[1]][1]}({parts[0]})"
        case "brackets" if tall(item):
            return f"lr({' '.join(parts)})"
        case "scripts":
            return parts[0] + "".join(f"{mark}({part})" for mark, part in zip("_^", parts[1:]) if part)
    return re.sub(r'(?<="\)) (?=\\[(\[])', "", " ".join(parts))  # after a word, Typst would keep the space


def typeset_width(item: Item) -> float:
    """A generous estimate of the printed width, in digits."""
    if isinstance(item, Token):
        per_character = {
            "operator": 2.7,
            "letter": 1.35,
            "word": 1.15,
            "big": 2.6,
            "space": 0.4,
            "times": 0.4,
            "comma": 0.6,
        }
        return per_character.get(item.kind, 0.8 if item.text in "()[]!" else 1) * len(item.text)
    widths = [typeset_width(part) for part in item.parts]
    if item.kind == "scripts":
        return widths[0] + 0.7 * max(widths[1:])
    return _STACKS[item.kind][1] + max(widths) if item.kind in _STACKS else sum(widths)
