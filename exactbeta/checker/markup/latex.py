"""LaTeX into plain text, with every character left on its own line.

Pasted LaTeX is seldom well formed, and a tolerant parser drops what it cannot place. So this walks the tokens, and
a command that it does not know stays in the text, where it makes its equation unreadable.
"""

from __future__ import annotations

import re
from functools import lru_cache

from exactbeta import limits
from exactbeta.errors import LimitError

GAP = "\v"
"""Ends a formula, unless a sign on either side carries it on."""

_SOFT = "\u2009"  # the space that a command leaves; it never makes the wide space that parts two formulas
_TOKEN = re.compile(r"\\[A-Za-z]+\*?|\\\\(?:\[[-\d.]+[a-z]{2}\])?|\\.|\$\$|(?s:.)")

# For each command, how many arguments it takes, and what it becomes.
_COMMANDS: dict[str, tuple[int, str]] = {
    name: (count, template)
    for names, count, template in [
        ("frac dfrac tfrac cfrac nicefrac sfrac", 2, r"\frac{{{0}}}{{{1}}}"),
        ("binom dbinom tbinom", 2, " C({0}, {1})"),
        ("sqrt", 1, "√{{{0}}}"),
        ("mathrm mathbf mathit mathsf mathbb mathcal mathtt operatorname boldsymbol bm num ensuremath", 1, " {0}"),
        ("text textrm textbf textit textsf texttt textnormal textup emph mbox underline", 1, " {0}"),
        ("boxed fbox cancel bcancel mathop", 1, " {0} "),
        ("underbrace overbrace", 1, "{{{0}}}"),
        ("textcolor colorbox overset underset stackrel cancelto", 2, " {1} "),
        ("multicolumn", 3, "{2}"),
        ("hat widehat", 1, "{0}\u0302"),
        ("bar overline dot", 1, "{0}\u0304"),
        ("tilde widetilde", 1, "{0}\u0303"),
        ("section subsection subsubsection paragraph intertext caption footnote", 1, "; {0}; "),
        ("label tag ref eqref cite vspace hspace phantom hphantom vphantom color cline title author date", 1, " "),
        ("documentclass usepackage pagestyle", 1, ""),
        ("setlength newcommand renewcommand DeclareMathOperator", 2, ""),
        ("displaystyle textstyle scriptstyle limits nolimits nonumber notag noindent centering maketitle", 0, ""),
        ("hline toprule midrule bottomrule medskip bigskip smallskip hfill qed qedhere small large bf rm it", 0, ""),
        ("allowbreak nobreak relax strut mathstrut protect checkmark square blacksquare newpage", 0, ""),
        (", ; : ! > thinspace enspace", 0, " "),
        ("quad qquad newline par cr", 0, GAP),
        ("Pr", 0, " P"),
        ("mid vert lvert rvert |", 0, "|"),
        ("choose", 0, " choose "),
        ("{ lbrace", 0, "("),
        ("} rbrace", 0, ")"),
        ("dots ldots cdots dotsb dotsc", 0, "…"),
        ("implies iff therefore Longrightarrow", 0, "⇒"),
        ("iint", 0, "∫∫"),
        ("ne neq", 0, "≠"),
        ("gt", 0, ">"),
        ("lt", 0, "<"),
        ("coloneqq eqqcolon triangleq defeq", 0, "="),
        ("land wedge", 0, " and "),
        ("- /", 0, ""),
        # Authors define these for themselves, always to the same end.
        ("E Var Beta Be B Prob P Bin max min arg exp ln log", 0, " {name}"),
        ("dd diff", 0, " d"),
    ]
    for name in names.split()
}
_SIZES = re.compile(r"left|right|middle|[bB]igg?[lrm]?")
_TABLES = ("tabular", "array", "tabularx", "longtable")
_LISTS = ("enumerate", "itemize", "description", "document", "proof", "solution", "center", "table")


def plain(text: str) -> str:
    if not re.search(r"[\\$&]", text):
        return text
    return re.sub(f"[ {_SOFT}]+", lambda run: " " if _SOFT in run[0] else run[0], _Walker(text).until(""))


@lru_cache(maxsize=500)
def _symbol(command: str) -> str:
    from pylatexenc.latex2text import get_default_latex_context_db

    spec = get_default_latex_context_db().get_macro_spec(command[1:])
    symbol = getattr(spec, "simplify_repl", None)
    return symbol if isinstance(symbol, str) and len(symbol) == 1 and symbol != "\n" else f"{command} "


class _Walker:
    def __init__(self, text: str) -> None:
        self.tokens = _TOKEN.findall(text)[::-1]
        self.depth = 0
        self.in_table = self.in_display = self.in_equation = False
        self.line_is_empty = True

    @property
    def displayed(self) -> bool:
        return self.in_display or self.in_equation

    def until(self, closer: str) -> str:
        self.depth += 1
        if self.depth > limits.NESTING:
            raise LimitError(f"the mathematics is nested more than {limits.NESTING} deep; write it in steps")
        parts: list[str] = []
        top = None
        while self.tokens and (token := self.tokens.pop()) != closer:
            if token == r"\over" and closer == "}" and top is None:  # it divides the whole of its group
                top, parts = "".join(parts), []
            else:
                parts.append(self._read(token))
        self.depth -= 1
        return "".join(parts) if top is None else f"\\frac{{{top}}}{{{''.join(parts)}}}"

    def _read(self, token: str) -> str:
        starts_line, self.line_is_empty = self.line_is_empty, token == "\n" or (self.line_is_empty and token == " ")
        if token in ("$$", r"\[", r"\]"):
            self.in_display = token == r"\[" or (token == "$$" and not self.in_display)
        if token in ("$", "$$", r"\[", r"\]", r"\(", r"\)") or token.startswith("\\\\"):
            return "" if self.in_table else GAP
        if token == "{":
            inside = self.until("}")
            return inside if inside.strip() in (",", "", "=", "E", "P") else f"{{{inside}}}"
        if token == "%" and (starts_line or self._is_comment()):
            while self.tokens and self.tokens[-1] != "\n":
                self.tokens.pop()
            return ""
        if token == "&":
            return "\t" if self.in_table else self._ampersand()
        if self.displayed and token in ("-", "*", " "):
            return {"-": "−", "*": "×", " ": _SOFT}[token]  # so that none is taken for a bullet or a gap
        return self._command(token[1:].removesuffix("*")) if len(token) > 1 else token

    def _is_comment(self) -> bool:
        """In displayed mathematics, a bare % before words starts a comment. A chatbot may mean a percentage by it."""
        return self.displayed and bool(re.match(r" *[A-Za-z]{2}", "".join(self.tokens[:-9:-1])))

    def _ampersand(self) -> str:
        following = next((token for token in reversed(self.tokens[-9:]) if token != " "), "")
        return GAP if self.displayed or not (following.isalnum() or following == "(") else "&"

    def _command(self, name: str) -> str:
        if name in ("begin", "end"):
            return self._environment(name == "begin")
        if name == "item":
            return _breaks(self._optional()) + "; "
        if _SIZES.fullmatch(name):
            if self.tokens[-1:] == ["."]:
                self.tokens.pop()
            return ""
        if name not in _COMMANDS:
            return _symbol("\\" + name) if name.isalpha() else {"&": " and ", " ": _SOFT}.get(name, name)
        count, template = _COMMANDS[name]
        option = self._optional() if count else ""
        arguments = [self._argument() for _ in range(count)]
        if name.endswith("brace") and count and self.tokens[-1:] in (["_"], ["^"]):
            self.tokens.pop()
            arguments.append(self._argument())
        if name == "sqrt" and option:
            template = "{{{0}}}^(1/{option})"
        text = template.replace(" ", _SOFT).format(*arguments, name=name, option=option)
        return text + "\n" * ("".join([option, *arguments]).count("\n") - text.count("\n"))

    def _environment(self, opening: bool) -> str:
        name = self._argument()
        skipped = name + (self._optional() if opening and name in _LISTS + _TABLES else "")
        if opening and name.startswith((*_TABLES, "alignat")):
            skipped += self._argument()
        if name in _TABLES:
            self.in_table = opening
        elif name not in _LISTS:
            self.in_equation = opening
        return GAP + _breaks(skipped)

    def _optional(self) -> str:
        if self.tokens[-1:] != ["["]:
            return ""
        self.tokens.pop()
        return self.until("]")

    def _argument(self) -> str:
        """A group, or a single token as in \\binom75."""
        space = ""
        while self.tokens and self.tokens[-1] in " \n":
            space += self.tokens.pop()
        if not self.tokens:
            return _breaks(space)
        if (token := self.tokens.pop()) != "{":
            self.tokens += ["}", token]
        return _breaks(space) + self.until("}")


def _breaks(dropped: str) -> str:
    return "\n" * dropped.count("\n")
