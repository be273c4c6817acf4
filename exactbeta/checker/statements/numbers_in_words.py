"""Numbers in English words: "five sixths", "twenty-two thirty-fifths", "seventy-six percent"."""

from __future__ import annotations

import re

from exactbeta.checker.statements.tokens import Kind, Token, at

_UNITS = "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_CARDINALS = {word: k for k, word in enumerate([*_UNITS.split(), "eighteen", "nineteen"], 1)}
_CARDINALS |= {word: 10 * k for k, word in enumerate(_TENS.split(), 2)}
_ORDINALS = {word.replace("ty", "tie") + "th": k for word, k in _CARDINALS.items() if k > 3}
_ORDINALS |= {"first": 1, "second": 2, "half": 2, "halve": 2, "third": 3, "quarter": 4, "fifth": 5, "eighth": 8}
_ORDINALS |= {"ninth": 9, "twelfth": 12}
_BEFORE = {"over", "divided", "times", "plus", "minus", "percent", "per", "out", "factorial"}
_AFTER = {"over", "by", "times", "plus", "minus"}


def in_digits(tokens: list[Token]) -> list[Token]:
    """A fraction always becomes digits; a whole number only beside a word for a sign."""
    done: list[Token] = []
    i = 0
    while i < len(tokens):
        token = tokens[i]
        top, end = _number(tokens, i, _CARDINALS)
        bottom, last = _number(tokens, end + (at(tokens, end).text == "-"), _ORDINALS) if top else (0, i)
        if (
            bottom > 1
            and (top > 1) == tokens[last - 1].text.endswith("s")
            and not tokens[end].text.startswith("second")
        ):
            done += [token.like(Kind.NUMBER, str(top)), Token(Kind.INFIX, "/", token.line)]
            done.append(Token(Kind.NUMBER, str(bottom), token.line))
            i = last
        elif top and (at(tokens, end).text in _BEFORE or _follows_sign(done)):
            done.append(token.like(Kind.NUMBER, str(top)))
            i = end
        else:
            done.append(token)
            i += 1
    return done


def has_any(text: str) -> bool:
    """Whether a text has a number in words, which may not all have been read."""
    return any(x in (*_CARDINALS, "half") and x != "one" for x in re.findall("[a-z]+", text.lower()))


def _follows_sign(done: list[Token]) -> bool:
    words = [token.text for token in done[-2:]]
    return bool(words) and (words[-1] in _AFTER or words == ["out", "of"])


def _number(tokens: list[Token], i: int, endings: dict[str, int]) -> tuple[int, int]:
    """A number below 100 whose last word is one of these, and where it ends; or 0."""

    def ending(k: int) -> int:
        word = at(tokens, k).text.lower()
        return endings.get(word) or (endings.get(word.removesuffix("s"), 0) if endings is _ORDINALS else 0)

    tens = _CARDINALS.get(at(tokens, i).text.lower(), 0)
    if tens >= 20 and at(tokens, i + 1).text == "-" and 0 < ending(i + 2) < 10:
        return tens + ending(i + 2), i + 3
    return ending(i), i + 1
