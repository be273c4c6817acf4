r"""The grammar of typed mathematics, plain and LaTeX, as a parser by recursive descent. `builder.py` reads its trees.

    condition = both {OR both}         both = opposite {AND opposite}     opposite = NOT opposite | chain
    chain     = sum {RELATION sum}     sum  = [SIGN] term {SIGN term}     run      = factor {factor}
    term      = run {(TIMES | DIVIDE | CHOOSE) [SIGN] run}
    factor    = power | a sum, an integral, a derivative or a root        power    = atom {! | ² | %} [^ [SIGN] power]

It is written by hand because a generated parser takes longer to load than the whole of the rest of a command.
"""

from __future__ import annotations

import re
from functools import cache
from typing import NamedTuple, Self, TypeAlias

from exactbeta import limits
from exactbeta.errors import LimitError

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

_LEAVES = {
    **{kind: kind.lower() for kind in ("NUMBER", "VULGAR", "NAME", "QUOTED_NAME", "SHORT_FRACTION", "SHORT_BINOMIAL")},
    **{"LETTER": "name", "DIGIT": "number"},
}
_CLOSERS = {"(": ")", "[": "]", "{": "}"}
_ATOMS = frozenset([*_LEAVES, *_CLOSERS, "FUNCTION", "QUOTED_FUNCTION", "FRACTION", "BINOMIAL"]) - {"LETTER", "DIGIT"}
_FACTORS = _ATOMS | {"SUM", "INTEGRAL", "DERIVATIVE", "ROOT"}
_FIRST = _FACTORS | {"SIGN", "NOT"}
_LATER = frozenset(kind for kind, _, _ in _TOKENS) - {"BOUNDS", "LETTER", "DIGIT"}
"""What is looked for after a factor. Before one, "dx" and "to" are only letters."""

_RULES = "condition", "both", "opposite", "chain", "sum", "term"
_CONDITION, _OPPOSITE, _CHAIN, _SUM, _TERM = 0, 2, 3, 4, 5
_LEVELS = {"OR": 0, "AND": 1, "RELATION": _CHAIN, "SIGN": _SUM, "TIMES": _TERM, "DIVIDE": _TERM, "CHOOSE": _TERM}


class Token(str):
    type: str
    start_pos: int

    @classmethod
    def of(cls, kind: str, text: str, position: int) -> Self:
        made = cls(text)
        made.type, made.start_pos = kind, position
        return made


class Tree(NamedTuple):
    """A rule's name, and its parts."""

    data: str
    children: list[Parsed]


Parsed: TypeAlias = Tree | Token


class Unexpected(Exception):
    """The text breaks the grammar at this position."""

    def __init__(self, position: int) -> None:
        self.position = position


def too_deep() -> LimitError:
    return LimitError(f"the mathematics is nested more than {limits.NESTING} deep; write it in steps")


def parse(text: str) -> Parsed:
    reader = _Reader(text)
    tree = reader.operators(_CONDITION)
    if (left := reader.peek(_LATER)).type != "END":
        raise Unexpected(left.start_pos)
    return tree


@cache
def _candidates(char: str, kinds: frozenset[str]) -> list[tuple[str, re.Pattern[str] | None]]:
    rows = [row for row in _TOKENS if char in row[1] and (row[0] in kinds or row[0] == "SPACE")]
    return [(kind, re.compile(pattern) if pattern else None) for kind, _, pattern in rows]


class _Reader:
    def __init__(self, text: str) -> None:
        self._text, self._at, self._depth = text, 0, 0
        self._last: tuple[int, frozenset[str], Token] | None = None

    def peek(self, kinds: frozenset[str]) -> Token:
        """The next token, if it is one of these kinds. Otherwise its type is "END" or nothing."""
        if not self._last or self._last[0] != self._at or self._last[1] is not kinds:
            self._last = self._at, kinds, self._scan(kinds)
        return self._last[2]

    def _scan(self, kinds: frozenset[str]) -> Token:
        text, at = self._text, self._at
        while at < len(text):
            if text[at].isspace():
                at += 1
                continue
            for kind, pattern in _candidates(text[at], kinds):
                if found := text[at] if pattern is None else (match := pattern.match(text, at)) and match[0]:
                    if kind != "SPACE":
                        return Token.of(kind, found, at)
                    at += len(found)
                    break
            else:
                return Token.of("", "", at)
        return Token.of("END", "", at)

    def _pass(self, token: Token) -> Token:
        if not token:
            raise Unexpected(token.start_pos)
        self._at = token.start_pos + len(token)
        return token

    def _take(self, *kinds: str) -> Token:
        return self._pass(self.peek(frozenset(kinds)))

    def _if(self, kind: str, among: frozenset[str] = _LATER) -> Token | None:
        return self._pass(token) if (token := self.peek(among)).type == kind else None

    def operators(self, lowest: int) -> Parsed:
        """One of `_RULES`. A loop serves them all, so that a bracket costs only a few frames."""
        rows: list[list[Parsed]] = [[] for _ in _RULES]
        while True:
            while lowest <= _OPPOSITE and not any(rows[_CHAIN:]) and (word := self._if("NOT", _FIRST)):
                rows[_OPPOSITE].append(word)
            if (rows[_TERM] or (lowest <= _SUM and not rows[_SUM])) and (sign := self._if("SIGN", _FIRST)):
                rows[_TERM if rows[_TERM] else _SUM].append(sign)
            run = [self._factor(self.peek(_FIRST))]
            while (token := self.peek(_LATER)).type in _FACTORS:
                run.append(self._factor(token))
            node = Tree("run", run) if run[1:] else run[0]
            level = max(_LEVELS.get(token.type, -1), lowest - 1)
            for closed in range(_TERM, level, -1):
                if rows[closed]:
                    node, rows[closed] = Tree(_RULES[closed], [*rows[closed], node]), []
            if level < lowest:
                return node
            rows[level] += [node, self._pass(token)]

    def _factor(self, token: Token, allowed: frozenset[str] = _FACTORS) -> Parsed:
        if token.type not in allowed:
            raise Unexpected(token.start_pos)
        self._depth += 1
        if self._depth > limits.NESTING + 2:
            raise too_deep()
        self._pass(token)
        if token.type in ("ROOT", "DERIVATIVE"):
            node = Tree(token.type.lower(), [token, self._factor(self.peek(_ATOMS), _ATOMS)])
        elif token.type in ("SUM", "INTEGRAL"):
            node = self._sigma(token) if token.type == "SUM" else self._integral(token)
        else:
            node = self._atom(token)
            while (mark := self.peek(_LATER)).type in ("!", "SUPERSCRIPT", "PERCENT"):
                self._pass(mark)
                node = Tree("factorial", [node]) if mark == "!" else Tree(mark.type.lower(), [node, mark])
            if self._if("^"):
                sign = [found] if (found := self._if("SIGN", _FIRST)) else []
                node = Tree("raised", [node, *sign, self._factor(self.peek(_ATOMS), _ATOMS)])
        self._depth -= 1
        return node

    def _atom(self, token: Token) -> Tree:
        if token.type in _LEAVES:
            return Tree(_LEAVES[token.type], [token])
        if token.type in ("FRACTION", "BINOMIAL"):
            return Tree("two_part", [token, self._script("DIGIT", "{"), self._script("DIGIT", "{")])
        if token.type in _CLOSERS:
            inside = self.operators(_CONDITION)
            if token == "[" and self._if("LIMITS"):
                return Tree("between", [inside, self._bounds()])
            self._take(_CLOSERS[token])
            return Tree("group", [inside])
        opening, lists = self._take("(", "["), [Tree("arguments", [])]
        while True:
            lists[-1].children.append(self.operators(_CONDITION))
            if not lists[1:] and self._if("∣"):
                lists.append(Tree("arguments", []))
            elif not self._if(","):
                break
        self._take(_CLOSERS[opening])
        return Tree("call" if token.type == "FUNCTION" else "quoted_call", [token, *lists])

    def _script(self, *kinds: str, rule: int = _SUM) -> Parsed:
        """One token, or something in brackets."""
        token = self._take(*kinds or ("NUMBER", "LETTER", "{", "("))
        if token.type in _LEAVES:
            return Tree(_LEAVES[token.type], [token])
        inside = self.operators(rule)
        self._take(_CLOSERS[token])
        return inside

    def _bounds(self) -> Tree:
        if (token := self._take("BOUNDS", "_")) != "_":
            return Tree("bounds", [token])
        low = self._script()
        self._take("^")
        return Tree("bounds", [low, self._script()])

    def _sigma(self, token: Token) -> Tree:
        if self._take("_", "(") == "(":
            start = self.operators(_CHAIN)
            self._take("TO")
            stop = self.operators(_SUM)
            self._take(")")
        elif index := self._if("LETTER", frozenset(["LETTER"])):
            return Tree("over_arms", [token, index, self.operators(_TERM)])
        else:
            start = self._script("{", "(", rule=_CHAIN)
            self._take("^")
            stop = self._script()
        return Tree("sigma", [token, start, stop, self.operators(_TERM)])

    def _integral(self, token: Token) -> Tree:
        parts: list[Parsed] = [self._bounds()] if self.peek(frozenset(["BOUNDS", "_"])) else []
        if self.peek(_FIRST | {"DIFFERENTIAL"}).type != "DIFFERENTIAL":
            parts.append(self.operators(_SUM))
        return Tree("integral", [token, *parts, self._take("DIFFERENTIAL")])
