"""What LaTeX's commands mean, for everything that reads LaTeX. Names are without their backslash."""

from __future__ import annotations

import re
from functools import cache

from exactbeta.notation import printers

FRACTIONS = "frac dfrac tfrac cfrac nicefrac sfrac"
BINOMIALS = "binom dbinom tbinom"
UPRIGHT = "text textrm textbf textit textsf texttt textnormal textup mathrm operatorname mbox"
"""Commands whose argument is words."""
FONTS = "mathbf mathit mathsf mathbb mathcal mathtt boldsymbol bm"
"""Commands that change only the look of their argument."""
STYLES = "displaystyle textstyle scriptstyle limits nolimits"
SIZES = "left right middle " + " ".join(size + side for size in ("big", "Big", "bigg", "Bigg") for side in ("", *"lrm"))
"""Commands that set the size of the bracket after them."""
THIN_SPACES, WIDE_SPACES = ", ; : ! > thinspace enspace", "quad qquad"

ACCENTS = {latex: mark for mark, (latex, _, _) in printers.ACCENTS.items()}
ACCENTS |= {"widehat": ACCENTS["hat"], "widetilde": ACCENTS["tilde"], "overline": ACCENTS["bar"]}
"""The combining mark of each accent."""

SIGNS = {latex[1:].strip(): sign for sign, latex in printers.LATEX_SIGNS.items() if latex.startswith("\\")}
SIGNS |= {"leq": "≤", "leqslant": "≤", "geq": "≥", "geqslant": "≥", "lt": "<", "gt": ">", "ne": "≠", "neq": "≠"}
SIGNS |= {"vert": "|", "lvert": "|", "rvert": "|", "dots": "…", "dotsb": "…", "dotsc": "…", "colon": ":"}
SIGNS |= {"implies": "⇒", "iff": "⇔", "epsilon": "ε", "varepsilon": "ε", "simeq": "≃", "cap": "∩"}
"""The character of each common command. It has all that our own printer writes."""


def character(name: str) -> str | None:
    """The one character that a command prints, if there is one.

    >>> character("leq"), character("infty"), character("frac")
    ('≤', '∞', None)
    """
    return SIGNS.get(name) or rare_signs().get(name)


@cache
def rare_signs() -> dict[str, str]:
    """The character of every other command of mathematics."""
    from pylatexenc.latexencode import get_builtin_uni2latex_dict

    table = sorted(get_builtin_uni2latex_dict().items(), reverse=True)
    return {found[1]: chr(code) for code, text in table if (found := re.fullmatch(r"\\ensuremath\{\\(\w+)\}", text))}
