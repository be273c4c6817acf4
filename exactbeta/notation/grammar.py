"""The grammar of typed mathematics, as a parser by recursive descent. Each rule is a method, which returns notation.

It is written by hand because a generated parser takes longer to load than the whole of the rest of a command.
"""

from __future__ import annotations

from collections.abc import Callable

from exactbeta import limits
from exactbeta.errors import LimitError
from exactbeta.notation import builder
from exactbeta.notation.builder import Builder, ParseError, Run
from exactbeta.notation.tokens import KINDS, Token
from exactbeta.notation.tree import ONE, ZERO, Add, Call, Chain, Expr, Frac, Mul, Neg, Num, Over, Pow, Sym, free_symbols

_CLOSERS = {"(": ")", "[": "]", "{": "}"}
_LEAVES = frozenset(["NUMBER", "VULGAR", "NAME", "QUOTED_NAME", "SHORT_FRACTION", "SHORT_BINOMIAL"])
_ATOMS = _LEAVES | {*_CLOSERS, "FUNCTION", "QUOTED_FUNCTION", "FRACTION", "BINOMIAL"}
_FACTORS = _ATOMS | {"SUM", "INTEGRAL", "DERIVATIVE", "ROOT"}
_FIRST = _FACTORS | {"SIGN", "NOT"}
_LATER = KINDS - {"BOUNDS", "LETTER", "DIGIT"}
"""What is looked for after a factor. Before one, "dx" and "to" are only letters."""

_RELATIONS = {**dict.fromkeys(["~=", "=~", "≃"], "≈"), ">=": "≥", "<=": "≤", "∼": "~", "==": "=", "∊": "of"}


def too_deep() -> LimitError:
    return LimitError(f"the mathematics is nested more than {limits.NESTING} deep; write it in steps")


class Parser:
    """One pass over a text, for one of its readings. `scan` is `tokens.scan` for that text."""

    def __init__(self, scan: Callable[[int, frozenset[str]], Token], build: Builder) -> None:
        self._scan, self._build, self._at = scan, build, 0
        self._depth = 0
        self._heights = [0]
        """For each rule that is open and may nest its parts, as a/b/c does: the height of its tallest part so far."""

    def whole(self) -> Expr:
        node = self._condition()
        if (left := self._peek()).kind != "END":
            raise self._unexpected(left)
        if self._build.faults:
            raise self._build.faults[0]
        return node

    def _unexpected(self, token: Token) -> ParseError:
        typed = self._build.text
        if token.kind == "END":
            return ParseError("the mathematics ends too soon", typed, len(typed.rstrip()))
        return ParseError("cannot read the mathematics", typed, token.position)

    def _peek(self, kinds: frozenset[str] = _LATER) -> Token:
        return self._scan(self._at, kinds)

    def _if(self, *kinds: str, among: frozenset[str] = _LATER) -> Token | None:
        if (token := self._scan(self._at, among)).kind not in kinds:
            return None
        self._at = token.position + len(token.text)
        return token

    def _take(self, kinds: frozenset[str]) -> Token:
        if not (token := self._scan(self._at, kinds)).text:
            raise self._unexpected(token)
        self._at = token.position + len(token.text)
        return token

    def _expect(self, *kinds: str) -> Token:
        return self._take(frozenset(kinds))

    def _close(self, levels: int) -> None:
        """End a rule that has put so many levels above its parts."""
        if (height := self._heights.pop() + levels) > limits.NESTING + 2:
            raise too_deep()
        self._heights[-1] = max(self._heights[-1], height)

    def _minus(self) -> bool:
        """[SIGN]"""
        sign = self._if("SIGN", among=_FIRST)
        return sign is not None and sign.text != "+"

    def _condition(self) -> Expr:
        """{NOT} chain {(AND | OR) {NOT} chain}"""
        either: list[list[Expr]] = [[]]
        while True:
            self._heights.append(0)
            negations = 0
            while self._if("NOT", among=_FIRST):
                negations += 1
            node = self._chain()
            self._close(negations and negations + 1)
            for _ in range(negations):
                node = Call("not", (node,))
            either[-1].append(node)
            if not (word := self._if("AND", "OR")):
                return builder.joined("or", [builder.joined("and", both) for both in either])
            if word.kind == "OR":
                either.append([])

    def _chain(self) -> Expr:
        """sum {RELATION sum}"""
        members, signs = [self._sum()], []
        while sign := self._if("RELATION"):
            signs.append(_RELATIONS.get(sign.text, sign.text))
            members.append(self._sum())
        return Chain(tuple(members), tuple(signs)) if signs else members[0]

    def _sum(self) -> Expr:
        """[SIGN] term {SIGN term}"""
        terms = [Neg(self._term()) if self._minus() else self._term()]
        while sign := self._if("SIGN"):
            terms.append(self._term() if sign.text == "+" else Neg(self._term()))
        return Add(tuple(terms)) if terms[1:] else terms[0]

    def _term(self) -> Expr:
        """run {(TIMES | DIVIDE | CHOOSE) [SIGN] run}"""
        self._heights.append(0)
        factors, levels = [self._run(False).whole()], 0
        while sign := self._if("TIMES", "DIVIDE", "CHOOSE"):
            run = self._run(self._minus())
            levels += sign.kind != "TIMES"
            if sign.kind == "TIMES":
                factors.append(run.whole())
            elif sign.kind == "CHOOSE":
                factors[-1] = Call("C", (factors[-1], run.whole()))
            else:  # in 1/2 ÷ 3/4, and in 1/2 / 3/4, the looser sign divides by the whole fraction
                while not self._is_tight(sign) and self._is_tight(self._peek()) and self._if("DIVIDE"):
                    fraction = self._build.quotient(run.whole(), self._run(self._minus()))
                    run, levels = Run([builder.product(fraction)]), levels + 1
                factors[-1:] = self._build.quotient(factors[-1], run)
        self._close(levels)
        return builder.product(factors)

    def _is_tight(self, sign: Token) -> bool:
        return sign.text == "/" and " " not in self._build.text[sign.position - 1 : sign.position + 2]

    def _run(self, negative: bool) -> Run:
        """factor {factor}"""
        factors = [self._factor(_FIRST)]
        while self._peek().kind in _FACTORS:
            factors.append(self._factor(_LATER))
        self._build.check_signs(factors)
        return Run(factors, negative)

    def _factor(self, kinds: frozenset[str]) -> Expr:
        """(ROOT | DERIVATIVE) power | sigma | integral | power, where a power is an atom with its marks"""
        token = self._take(kinds)
        self._depth += 1
        if self._depth > limits.NESTING + 2:
            raise too_deep()
        self._heights.append(0)
        match token.kind:
            case "SIGN" | "NOT":
                raise self._unexpected(token)
            case "ROOT":
                node: Expr = Call("√", (self._factor(_ATOMS),))
            case "DERIVATIVE":
                node = Over("d", Sym(token.text.rstrip("}")[-1]), self._factor(_ATOMS))
            case "SUM":
                node = self._sigma(token)
            case "INTEGRAL":
                node = self._integral()
            case "FRACTION" | "BINOMIAL":
                parts = self._script("DIGIT", "{"), self._script("DIGIT", "{")
                node = Frac(*parts) if token.kind == "FRACTION" else Call("C", parts)
            case "FUNCTION" | "QUOTED_FUNCTION":
                node = self._call(token)
            case _:
                node = self._group(token) if token.kind in _CLOSERS else self._build.leaf(token)
        if token.kind in _ATOMS:  # its marks: {! | ² | %} [^ [SIGN] power]
            while mark := self._if("!", "SUPERSCRIPT", "PERCENT"):
                node = builder.marked(node, mark)
                self._heights[-1] += 1
            if self._if("^"):
                self._heights[-1] += 1
                node = Pow(node, Neg(self._factor(_ATOMS)) if self._minus() else self._factor(_ATOMS))
        self._close(1)
        self._depth -= 1
        return node

    def _group(self, opening: Token) -> Expr:
        """A condition in brackets; or the difference of its end values, as in [x²]₀¹."""
        inside = self._condition()
        if opening.kind == "[" and self._if("LIMITS"):
            names = [symbol.name for symbol in free_symbols(inside) if symbol.name in tuple("xytuθp")]
            return Over("[", Sym(max(names, default="x")), inside, self._bounds())
        self._expect(_CLOSERS[opening.kind])
        return Mul((inside,)) if isinstance(inside, Num) else inside  # (2)(3) is a product, unlike 2 3

    def _call(self, name: Token) -> Expr:
        """Arguments in brackets, and perhaps more after a bar."""
        opening, lists = self._expect("(", "["), [[self._condition()]]
        while mark := self._if(",") or (not lists[1:] and self._if("∣")):
            if mark.kind == "∣":
                lists.append([])
            lists[-1].append(self._condition())
        self._expect(_CLOSERS[opening.kind])
        return builder.applied(name, *lists)

    def _script(self, *kinds: str) -> Expr:
        """One token, or a sum in brackets."""
        token = self._expect(*kinds or ("NUMBER", "LETTER", "{", "("))
        if token.kind not in _CLOSERS:
            return self._build.leaf(token)
        inside = self._sum()
        self._expect(_CLOSERS[token.kind])
        return inside

    def _bounds(self) -> tuple[Expr, ...]:
        """BOUNDS | _ script ^ script"""
        if (token := self._expect("BOUNDS", "_")).kind == "BOUNDS":
            return self._build.bounds(token)
        low = self._script()
        self._expect("^")
        return low, self._script()

    def _sigma(self, token: Token) -> Expr:
        """(j=1 to n) term | _{j=1}^n term | _j term, which is over the arms"""
        operator = "∏" if token.text == "∏" else "Σ"
        if self._expect("_", "(").kind == "(":
            start = self._chain()
            self._expect("TO")
            stop = self._sum()
            self._expect(")")
        elif (opening := self._expect("LETTER", "{", "(")).kind == "LETTER":
            return Over(operator, Sym(opening.text), self._term(), (ONE, Sym("K")))
        else:
            start = self._chain()
            self._expect(_CLOSERS[opening.kind])
            self._expect("^")
            stop = self._script()
        body = self._term()
        match start:
            case Chain((Sym() as index, low), ("=",)):
                return Over(operator, index, body, (low, stop))
        return self._build.fault("a sum starts with its index, as in j=2", token.position)

    def _integral(self) -> Expr:
        """[bounds] [sum] DIFFERENTIAL"""
        ends = self._bounds() if self._peek(frozenset(["BOUNDS", "_"])).text else (ZERO, ONE)
        body = ONE if self._peek(_FIRST | {"DIFFERENTIAL"}).kind == "DIFFERENTIAL" else self._sum()
        return Over("∫", builder.variable(self._expect("DIFFERENTIAL").text), body, ends)
