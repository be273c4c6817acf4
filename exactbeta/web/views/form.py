"""The form that Compare and Check share, as it was typed, and the QUESTION text that it stands for."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, fields
from fractions import Fraction

from exactbeta import limits
from exactbeta.errors import InputError, LimitError, quoted
from exactbeta.model.question_text import read_question
from exactbeta.reading.values.counts import read_count, read_counts
from exactbeta.web.messages import FieldError, Request, blaming
from exactbeta.web.views.question_menu import MENU, NUMBERS, TYPED, fields_shown

LETTERS = "XYZWVU"  # the names that a derivation keeps as its own symbols
_NAMED_PRIORS = {"uniform": "Beta(1, 1)", "jeffreys": "Beta(1/2, 1/2)"}
_NAMED_PRIOR = re.compile(r"(?:the )?(uniform|jeffreys)(?:['’]s?)?(?: prior)?")
_NUMBER = r"[-−]?(?:\d+(?:\.\d+)?|\.\d+)(?:/\d+|e-?\d+| ?%)?"
_WITH_PERCENTAGE = re.compile(r"([^()]*\d) ?\((\d{1,3}(?:\.(\d{1,9}))?) ?%\)")


@dataclass(frozen=True)
class Form:
    """The text of each control. The defaults are the page's example."""

    names: tuple[str, ...] = ("X", "Y")
    data: tuple[str, ...] = ("2 of 3", "1 of 3")
    prior: str = "uniform"
    ask: str = "greater"
    first: str = "0"
    """The position of an arm, as `second` and `control` are."""
    second: str = "1"
    control: str = ""
    margin: str = "0.1"
    within: str = "0.05"
    level: str = "0.95"
    threshold: str = "0.5"
    least: str = "7"
    count: str = "10"
    patients: str = ""
    lower: str = ""
    typed: str = ""
    copied_ask: str = "greater"
    """The question of the menu that the typed question is a copy of. It is empty once the user has typed their own."""

    @classmethod
    def of(cls, request: Request) -> Form:
        given = request.part("form")
        texts = {x.name: given.text(x.name).strip() for x in fields(cls) if x.name not in ("names", "data")}
        names, data = (tuple(" ".join(text.split()) for text in given.texts(key)) for key in ("names", "data"))
        form = cls(names, data, **texts)
        if form.ask not in MENU or form.copied_ask not in ("", *MENU) or len(names) != len(data):
            raise InputError("the form is not one that this page has; reload the page")
        return form

    def check_arms(self) -> None:
        """Refuse too many arms, too few for the question, or a name that is missing or repeated."""
        if len(self.names) > limits.ARMS:
            raise LimitError(f"a trial is limited to {limits.ARMS} arms, but this has {len(self.names):,}")
        if len(self.names) < MENU[self.ask].fewest_arms:
            raise FieldError("ask", "this question needs two arms; add an arm, or choose a question about one arm")
        for i, name in enumerate(self.names):
            if not name or name in self.names[:i]:
                raise FieldError(f"name-{i}", "every arm needs a name of its own")

    @property
    def prior_text(self) -> str:
        """The shared prior, as QUESTION text."""
        named = _NAMED_PRIOR.fullmatch(" ".join(self.prior.lower().split()))
        return _NAMED_PRIORS[named[1]] if named else _unnamed(self.prior)

    def distribution_text(self, arm: int) -> str:
        """An arm's distribution, as QUESTION text. The arm holds counts, which update the prior, or a distribution."""
        text = self.data[arm]
        if "(" in text and not _WITH_PERCENTAGE.fullmatch(text):
            return _unnamed(text)
        with blaming(f"data-{arm}"):
            return f"update({self.prior_text}, {_counts(text)})"

    def position(self, field: str) -> int:
        """The position of the arm that is chosen in a field."""
        position = getattr(self, field)
        if position not in map(str, range(len(self.names))):
            raise FieldError(field, "choose an arm")
        return int(position)

    @property
    def control_name(self) -> str | None:
        return self.names[self.position("control")] if self.control and "control" in fields_shown(self.ask) else None

    def question_about(self, symbols: Sequence[str]) -> str:
        """The chosen question as text, with these symbols for the arms."""
        blanks = MENU[self.ask].blanks
        filled = {key: symbols[self.position(key)] for key in blanks if key in ("first", "second")}
        if len(set(filled.values())) < len(filled):
            raise FieldError("second", "choose two different arms")
        for key in (key for key in blanks if key in NUMBERS):
            filled[key] = getattr(self, key)
            if not re.fullmatch(_NUMBER, filled[key]):
                found = quoted(filled[key]) if filled[key] else "empty"
                raise FieldError(key, f"give a number, such as {getattr(Form, key)}; this is {found}")
            if key == "count":
                with blaming(key):
                    read_count(self.count, "the number of future patients")
        return re.sub(r"\+ [-−]", "- ", MENU[self.ask].pattern.format(arms=", ".join(symbols), **filled))

    def as_text(self) -> str:
        """The arms and the question, as one QUESTION. "Drug A" is Drug_A there, and a name such as "5 mg" is X_1."""
        if self.ask == TYPED:
            return self.typed
        self.check_arms()
        symbols = [name.replace(" ", "_") for name in self.names]
        if len(set(symbols)) < len(symbols) or not all(map(self._can_name_a_rate, symbols)):
            symbols = [f"X_{i}" for i in range(1, len(self.names) + 1)]
        definitions = ", ".join(f"{symbol} ~ {self.distribution_text(arm)}" for arm, symbol in enumerate(symbols))
        return f"{definitions}; {self.question_about(symbols)}"

    def _can_name_a_rate(self, word: str) -> bool:
        """Whether QUESTION text takes this word as a rate's name, and needs it for nothing else."""
        if re.fullmatch("[A-Z]", word):
            return True
        others = [MENU[self.ask].pattern, *map(self.distribution_text, range(len(self.names)))]
        if not re.fullmatch(r"[^\W\d_]\w*", word) or word in re.findall(r"\w+", " ".join(others)):
            return False
        try:
            read_question(f"{word} ~ Beta(1, 1); mean({word})")
        except InputError:
            return False
        return True


def _counts(text: str) -> str:
    """Typed counts as "4 of 6". A percentage after them, as in "4 of 6 (67%)", must agree with them."""
    if not text:
        raise InputError('give the counts, such as "4 of 6", or a distribution, such as Beta(5, 3)')
    both = _WITH_PERCENTAGE.fullmatch(text)
    successes, failures = (int(count) for count in read_counts(both[1] if both else text))
    total = successes + failures
    if both and total and abs(Fraction(100 * successes, total) - Fraction(both[2])) * 10 ** len(both[3] or "") >= 1:
        raise InputError(f"{successes} of {total} is not {both[2]}%; check the counts, or leave out the percentage")
    return f"{successes} of {total}"


def _unnamed(distribution: str) -> str:
    """A distribution without the θ or p that it may have been called."""
    return re.sub("^[θp] *[~=] *", "", distribution)
