"""The words of QUESTION text, marked for the parser, which would otherwise read each as a product of letters."""

from __future__ import annotations

import re
from collections.abc import Collection
from functools import lru_cache

from exactbeta.errors import InputError, quoted
from exactbeta.notation.numerals import GREEK
from exactbeta.notation.tree import Call, Expr
from exactbeta.reading.values.counts import read_counts

FUNCTIONS = {
    **{name: name for name in ("mode", "median", "sd", "hdi", "abs", "summary", "weights", "posterior", "update")},
    **{name: name for name in ("prior", "mixture", "point", "path", "success", "failure")},
    "std": "sd",
    "odds_ratio": "OR",
    "bayes_factor": "BF",
}
"""Those that the grammar lacks, each with its name in the tree."""

_QUESTIONS = (
    "P, mean, mode, median, sd, variance, pdf, cdf, quantile, interval, hdi, summary, posterior, predictive, future, "
    "weights, bayes_factor, best, loss, thompson, greedy and path"
)
_NAME = r"[^\W\d_]\w*"
_COUNT = r"\d+(?:,\d{3})*"
_COUNTS = rf"(?<![\w.]){_COUNT} +(?:(?:out +)?of +{_COUNT}|success(?:es)?(?:,| +and) *{_COUNT} +failures?)"
_DEFINED = rf"(?<![\w\\])({_NAME}) *(?:[~∼]|=(?= *(?i:beta|prior|mixture|update) *\())"


def parse_words(text: str, names: Collection[str] = ()) -> Expr:
    """`names` are words that stand for rates."""
    return _parsed(text, frozenset(names))


@lru_cache(maxsize=512)  # a class's sheets ask the same hundred or so questions over a thousand times
def _parsed(text: str, names: frozenset[str]) -> Expr:
    from exactbeta.notation.builder import ParseError
    from exactbeta.notation.parser import parse

    marked = re.sub(_COUNTS, lambda counts: "⟪counts⟫({}, {})".format(*read_counts(counts[0])), text)
    marked = re.sub(r"\|([^|]+)\|", r"abs(\1)", marked)
    if re.search(r"(?i)mixture", text):  # 1/2 Beta(2,2) would have two readings
        marked = re.sub(r"(\d+ */ *\d+) *(?=[^\W\d])", r"\1 * ", marked)
    marked = re.sub(r"\b(mean|mode|sd|size)(?= *=)", r"⟨\1⟩", marked)
    marked = re.sub(rf"(?<![\w\\{{⟨⟪])({_NAME})( *\()?", lambda word: _marked(word, names), marked)
    try:
        return parse(marked)
    except ParseError as error:
        if marked == text:
            raise
        raise InputError(f"in {quoted(text, 80)}, {re.sub('[⟨⟩⟪⟫]', '', error.summary)}") from None


def _marked(word: re.Match[str], names: Collection[str]) -> str:
    name, called = word[1], word[2]
    if name in names and not (called and (name.lower() in FUNCTIONS or _is_known(name))):
        return f"⟨{name}⟩{called or ''}"
    if called and (function := FUNCTIONS.get(name.lower(), "OR" if name == "OR" else "")):
        return f"⟪{function}⟫("
    if called and len(name) > 1 and name[-1].isalpha() and name not in ("and", "pi") and not _is_known(name):
        raise InputError(f"there is no function {quoted(name)}; the questions are {_QUESTIONS}")
    return word[0]


def _is_known(function: str) -> bool:
    from exactbeta.notation.parser import parse

    try:
        return isinstance(parse(f"{function}(1)"), Call)
    except InputError:
        return False


def defined_names(text: str) -> set[str]:
    """The words that the text defines as rates, as in "new ~ Beta(3, 2)". A symbol such as θ_1 needs no marking."""
    stems = {name: re.split(r"[_\d₀-₉]", name)[0] for name in re.findall(_DEFINED, text)}
    return {name for name, stem in stems.items() if len(stem) > 1 and stem not in GREEK}


def bare_words(text: str) -> list[str]:
    """The words of the text that are neither functions nor part of the notation."""
    words = re.findall(rf"(?<![\w\\]){_NAME}\b(?! *\()", re.sub(_COUNTS, "", text))
    return [word for word in words if word != "and"]
