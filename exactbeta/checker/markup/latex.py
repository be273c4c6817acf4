"""LaTeX into plain text, with every character left on its own line.

Pasted LaTeX is seldom well formed, and a tolerant parser drops what it cannot place. So this walks the tokens, and
a command that it does not know stays in the text, where it makes its equation unreadable.
"""

from __future__ import annotations

import re

from exactbeta import limits
from exactbeta.errors import LimitError
from exactbeta.notation import latex_commands

GAP = "\v"
"""Ends a formula, unless a sign on either side carries it on."""

_SOFT = "\u2009"  # the space that a command leaves; it never makes the wide space that parts two formulas
_TOKEN = re.compile(r"\\[A-Za-z]+\*?|\\\\(?:\[[-\d.]+[a-z]{2}\])?|\\.|\$\$|(?s:.)")

# For each command, how many arguments it takes, and what it becomes.
_COMMANDS: dict[str, tuple[int, str]] = {
    name: (count, template)
    for names, count, template in [
        (latex_commands.FRACTIONS, 2, r"\frac{{{0}}}{{{1}}}"),
        (latex_commands.BINOMIALS, 2, " C({0}, {1})"),
        ("sqrt", 1, "√{{{0}}}"),
        (f"{latex_commands.UPRIGHT} {latex_commands.FONTS} num ensuremath emph underline", 1, " {0}"),
        ("boxed fbox cancel bcancel mathop", 1, " {0} "),
        ("underbrace overbrace", 1, "{{{0}}}"),
        ("textcolor colorbox overset underset stackrel cancelto", 2, " {1} "),
        ("multicolumn", 3, "{2}"),
        *((name, 1, "{0}" + mark) for name, mark in latex_commands.ACCENTS.items()),
        ("section subsection subsubsection paragraph intertext caption footnote", 1, "; {0}; "),
        ("label tag ref eqref cite vspace hspace phantom hphantom vphantom color cline title author date", 1, " "),
        ("documentclass usepackage pagestyle", 1, ""),
        ("setlength newcommand renewcommand DeclareMathOperator", 2, ""),
        (f"{latex_commands.STYLES} nonumber notag noindent centering maketitle", 0, ""),
        ("hline toprule midrule bottomrule medskip bigskip smallskip hfill qed qedhere small large bf rm it", 0, ""),
        ("allowbreak nobreak relax strut mathstrut protect checkmark square blacksquare newpage", 0, ""),
        (latex_commands.THIN_SPACES, 0, " "),
        (f"{latex_commands.WIDE_SPACES} newline par cr", 0, GAP),
        ("Pr", 0, " P"),
        ("choose", 0, " choose "),
        ("{ lbrace", 0, "("),
        ("} rbrace", 0, ")"),
        ("cdots", 0, "…"),
        ("iff therefore Longrightarrow", 0, "⇒"),
        ("iint", 0, "∫∫"),
        ("coloneqq eqqcolon triangleq defeq", 0, "="),
        ("land wedge", 0, " and "),
        ("- /", 0, ""),
        # Authors define these for themselves, always to the same end.
        ("E Var Beta Be B Prob P Bin max min arg exp ln log", 0, " {name}"),
        ("dd diff", 0, " d"),
    ]
    for name in names.split()
}
_TABLES = ("tabular", "array", "tabularx", "longtable")
_LISTS = ("enumerate", "itemize", "description", "document", "proof", "solution", "center", "table")


def plain(text: str) -> str:
    if not re.search(r"[\\$&]|\{[.,]\}", text):
        return text
    return re.sub(f"[ {_SOFT}]+", lambda run: " " if _SOFT in run[0] else run[0], _Walker(text).until(""))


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
            return inside if inside.strip() in (",", ".", "", "=", "E", "P") else f"{{{inside}}}"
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
        """Whether a bare % starts a comment, as it does before words in a display.

        A chatbot may mean a percentage by it.
        """
        return self.displayed and bool(re.match(r" *[A-Za-z]{2}", "".join(self.tokens[:-9:-1])))

    def _ampersand(self) -> str:
        following = next((token for token in reversed(self.tokens[-9:]) if token != " "), "")
        return GAP if self.displayed or not (following.isalnum() or following == "(") else "&"

    def _command(self, name: str) -> str:
        if name in ("begin", "end"):
            return self._environment(name == "begin")
        if name == "item":
            return _breaks(self._optional()) + "; "
        if name in latex_commands.SIZES.split():
            if self.tokens[-1:] == ["."]:
                self.tokens.pop()
            return ""
        if name not in _COMMANDS and name.isalpha():
            return latex_commands.character(name) or f"\\{name} "
        if name not in _COMMANDS:
            return {"&": " and ", " ": _SOFT}.get(name, name)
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
