"""The words of QUESTION text, marked for the parser, which would otherwise read each as a product of letters."""

from __future__ import annotations

import re
from collections.abc import Collection
from functools import lru_cache

from exactbeta.errors import InputError, quoted
from exactbeta.notation.numerals import GREEK
from exactbeta.notation.tree import Expr

_OWN_NAMES = (
    "mode median sd hdi abs summary weights posterior update prior mixture point path success failure smallest best "
    "pdf cdf quantile interval future loss predictive allocation thompson greedy same max min exp ln arcsin "
    "dbeta pbeta qbeta dbinom pbinom dbbinom pbbinom dhyper phyper lgamma lbeta lchoose rising pow"
)
FUNCTIONS = {
    **{name: name for name in _OWN_NAMES.split()},
    **dict.fromkeys(["beta", "be"], "Beta"),
    **dict.fromkeys(["binomial", "binom", "bin", "choose", "comb", "ncr"], "C"),
    **dict.fromkeys(["factorial", "fact"], "!|"),
    **dict.fromkeys(["prob", "pr"], "P"),
    **dict.fromkeys(["variance", "var"], "Var"),
    **{"mean": "E", "std": "sd", "odds_ratio": "OR", "bayes_factor": "BF", "log": "ln", "sqrt": "√|"},
    **{"gamma": "Γ", "phi": "Φ", "pnorm": "Φ", "digamma": "ψ", "trigamma": "ψ′", "asin": "arcsin"},
}
"""Each function's name in lower case, with its name in the tree."""

_AS_PRINTED = "OR", "Φ", "ψ"
_INSTEAD = {
    **dict.fromkeys(["ppf", "percentile", "qnorm"], "for a rate, use quantile(X, 0.9)"),
    **dict.fromkeys(["ci", "cri", "credible_interval"], "use interval(X, 0.95)"),
    **dict.fromkeys(["pmf", "betabinom"], "use P(future(X, 10) = 7)"),
    **dict.fromkeys(["rvs", "sample", "rbeta"], "in Python, use X.sample(5)"),
    **{"hpd": "use hdi(X, 0.95)", "sf": "use P(X > 0.5)", "map": "use mode(X)", "density": "use pdf(X, 0.5)"},
    **{"logit": "use log(X/(1 - X))", "odds": "use X/(1 - X)", "log10": "use log(x)/log(10)"},
    **{"log2": "use log(x)/log(2)", "cov": "use mean(X*Y) - mean(X)*mean(Y)"},
}
"""What to type in place of a function that someone may guess."""
_QUESTIONS = (
    "the questions are P, mean, mode, median, sd, variance, pdf, cdf, quantile, interval, hdi, summary, posterior, "
    "predictive, future, weights, bayes_factor, best, loss, thompson, greedy, path and smallest"
)
_SIGNS = {"or": "∨", "not": "¬", "given": "∣", "of": "∊", "out": "", "and": "and"}
_NOTATION = r"pi|choose|to|from|sum|sqrt|[Ii]nt(?:egral)?|INT|d[xytuθp]|[fF][XYxy]"

NAME = r"[^\W\d_]\w*"
_COUNT = r"\d+(?:,\d{3})*"
_COUNTS = (
    rf"(?<![\w.]){_COUNT} +(?:(?:out +)?of +{_COUNT}|success(?:es)?(?:,| +and) *{_COUNT} +failures?)(?= *(?:[,;)]|$))"
)
_COMMAND = r"\\(?:operatorname|mathrm|text|mathbb)\{[^}]*\}|\\[A-Za-z]+|_\{[A-Za-z\d]+\}"
_NUMERALS = "²³¹⁰⁴-⁹¼-¾⅐-⅞"  # which count as letters in a pattern
_WORD = (
    rf"{_COMMAND}|__\w+|[Ii]ntegral of\b|(?<=\d)[eE][-+−]?\d+"
    rf"|(?P<word>[^\W\d_{_NUMERALS}][^\W{_NUMERALS}]*)(?P<call> *[(\[])?"
)
_BEFORE_A_TERM = "([{,;<>=≤≥≠+-−*/^·×∣∨¬"


def parse_words(text: str, names: Collection[str] = ()) -> Expr:
    """`names` are words that have a value."""
    return _parsed(text, frozenset(names))


@lru_cache(maxsize=2048)  # a class's sheets ask the same hundred or so questions over a thousand times
def _parsed(text: str, names: frozenset[str]) -> Expr:
    from exactbeta.notation.builder import ParseError
    from exactbeta.notation.parser import check_length, parse

    check_length(text)
    marked = re.sub(_COUNTS, _counts, text) if "of" in text or "success" in text else text
    if "mixture" in text.lower():  # 1/2 Beta(2,2) would have two readings
        marked = re.sub(r"(\d+ */ *\d+) *(?=[^\W\d])", r"\1 * ", marked)
    marked = re.sub(_WORD, lambda word: _marked(word, names), marked.replace("!=", "≠"))
    try:
        return parse(_with_bars_read(marked.replace(r"\mid", "|")), text.strip())
    except ParseError as error:
        if marked == text:
            raise
        reason = error.summary.translate(str.maketrans({"∊": "of", "∨": "or", "¬": "not", "∣": "|"}))
        raise InputError(f"in {quoted(text, 80)}, {re.sub(r'[⟨⟩⟪]|[|]?⟫', '', reason)}") from None


def _counts(found: re.Match[str]) -> str:
    from exactbeta.reading.values.counts import read_counts

    if found.string[: found.start()].rstrip()[-1:] not in ("", "(", ",", ";"):  # as in n - 2 of 10
        return found[0]
    successes, failures = read_counts(found[0])
    return f"{successes} of {successes + failures}"


def _marked(found: re.Match[str], names: Collection[str]) -> str:
    word, bracket = found["word"], found["call"] or ""
    if word is None:
        return found[0]
    function = word if word in _AS_PRINTED else FUNCTIONS.get(word.lower())
    if bracket and function:
        return f"⟪{function}⟫{bracket}"
    if word in names and len(word) > 1:
        return f"⟨{word}⟩{bracket}"
    if word in _SIGNS:
        return f"{_SIGNS[word]}{bracket}"
    if word in ("mean", "mode", "sd", "size", "variance") and found.string[found.end() :].lstrip().startswith("="):
        return f"⟨{word}⟩"
    if is_symbol(word) or re.fullmatch(_NOTATION, re.split(r"[_\d]", word)[0]):
        return found[0]
    alone = {*names, *re.findall(r"(?<![^\W\d])[^\W\d_]\b", found.string)}
    if set(word) <= alone:  # a product, such as XY
        return " ".join(word) + bracket
    if bracket:
        raise InputError(f"there is no function {quoted(word)}; {_INSTEAD.get(word.lower(), _QUESTIONS)}")
    return f"⟨{word}⟩"


def is_symbol(word: str) -> bool:
    """Whether the grammar takes this word for one letter, perhaps with a subscript: n, θ_1 or alpha."""
    stem = re.split(r"[_\d₀-₉]", word)[0]
    return len(stem) <= 1 or stem in GREEK


def _with_bars_read(text: str) -> str:
    """A pair of bars becomes abs(…), and a bar by itself means "given"."""
    if "|" not in text:
        return text
    bars: list[list[int]] = [[]]  # for each bracket that is open
    pieces = list(text)
    for i, char in enumerate(text + ")"):
        if char in "([":
            bars.append([])
        elif char == "|" and text[i + 1 : i + 2] != "⟫":
            bars[-1].append(i)
        elif char in ")]" and bars:
            own, depth = bars.pop(), 0
            for k, at in enumerate(own):
                before = "".join(pieces[max(0, at - 20) : at]).rstrip()[-1:]
                if before in _BEFORE_A_TERM or (not depth and (len(own) - k) % 2 == 0):
                    pieces[at], depth = "⟪abs⟫(", depth + 1
                else:
                    pieces[at], depth = ")" if depth else "∣", max(depth - 1, 0)
            bars = bars or [[]]
    return "".join(pieces)
