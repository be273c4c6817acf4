"""A design's event as text, such as "drug > placebo + 0.1". Each word that is not a function names an arm."""

from __future__ import annotations

import re
from collections.abc import Callable

from exactbeta.errors import InputError, quoted
from exactbeta.model import questions as q
from exactbeta.model.rate_text import RateReader
from exactbeta.model.rates.rate import Rate
from exactbeta.model.text_words import parse_words
from exactbeta.notation.tree import Call, Sym

_NAME = re.compile(r"(?<![\w.\\])(?!(?:and|or|not|of|out)\b)[^\W\d_]\w*\b(?!\s*[(=])")


def read_event(text: str, priors: Callable[[list[str]], dict[str, Rate]]) -> q.AnyEvent:
    """The event that the text states. `priors` gives a prior for each of the arms that it names."""
    if "~" in text:
        raise InputError('give the event alone, as in "B > A", and each prior as in --prior "A=Beta(2,3)"')
    spaced = re.sub(r"(?<![\w.])([\d.]+)(?![eE][-+]?\d)(?=[^\W\d_])", r"\1 ", text)
    arms = list(dict.fromkeys(_NAME.findall(spaced)))
    given = priors(arms)
    if unknown := [name for name in given if name not in arms]:
        raise InputError(f"there is a prior for {quoted(unknown[0])}, but the event does not name that arm")
    rates = {Sym(arm): given[arm].afresh() for arm in arms}
    for symbol, rate in rates.items():
        rate.name = symbol.name
    node = parse_words(spaced, arms)
    event = RateReader(rates).event(*node.args if isinstance(node, Call) and node.name == "P" else (node,))
    if isinstance(event, q.Condition):
        raise InputError('a design needs a bound on one rate, or a comparison of two; write such as "B > A + 0.1"')
    return event
