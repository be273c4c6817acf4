"""The form of arms, prior and question: as QUESTION text for a link, and back again."""

from __future__ import annotations

import re
from dataclasses import dataclass, fields, replace

from exactbeta import limits
from exactbeta.errors import InputError, LimitError, quoted
from exactbeta.notation.statements import split
from exactbeta.reading.values.counts import read_count, read_counts
from exactbeta.web.messages import FieldError, Request, blaming
from exactbeta.web.views.question_menu import ASKS, REPLAY, TYPED

LETTERS = "XYZWVU"  # the names that a derivation keeps as its own symbols
_PRIORS = {"uniform": "Beta(1, 1)", "jeffreys": "Beta(1/2, 1/2)"}
_KEYS = "q", "names", "lower", "patients", "control"
_NUMBER = r"[-−]?(?:\d+(?:\.\d+)?|\.\d+)(?:/\d+|e-?\d+| ?%)?"


@dataclass(frozen=True)
class Form:
    """Each control's text. `first`, `second` and `control` are arms' positions. The defaults are the page's example."""

    names: tuple[str, ...] = ("X", "Y")
    data: tuple[str, ...] = ("2 of 3", "1 of 3")
    prior: str = "uniform"
    ask: str = "greater"
    first: str = "0"
    second: str = "1"
    value: str = ""
    count: str = ""
    patients: str = ""
    typed: str = ""
    lower: str = ""
    control: str = ""

    @classmethod
    def of(cls, request: Request) -> Form:
        given = request.part("form")
        texts = {x.name: given.text(x.name).strip() for x in fields(cls) if x.name not in ("names", "data")}
        names, data = (tuple(" ".join(text.split()) for text in given.texts(key)) for key in ("names", "data"))
        form = cls(names, data, **texts)
        if form.ask not in ASKS or len(names) != len(data):
            raise InputError("the form is not one that this page has; reload the page")
        if form.ask != TYPED:
            form._check_names()
        return form

    def _check_names(self) -> None:
        if len(self.names) > limits.ARMS:
            raise LimitError(f"a trial is limited to {limits.ARMS} arms, but this has {len(self.names):,}")
        if len(self.names) < ASKS[self.ask].fewest_arms:
            raise FieldError("ask", "this question needs another arm; add one")
        for i, name in enumerate(self.names):
            if not name or name in self.names[:i]:
                raise FieldError(f"name-{i}", "every arm needs a name of its own")

    @property
    def symbols(self) -> tuple[str, ...]:
        """How QUESTION text, which has no room for a name such as "Drug A", calls the arms."""
        if all(re.fullmatch("[A-Z]", name) for name in self.names):
            return self.names
        return tuple(f"X_{i}" for i in range(1, len(self.names) + 1))

    @property
    def prior_text(self) -> str:
        return _PRIORS.get(self.prior.lower(), _unnamed(self.prior))

    def law(self, arm: int) -> str:
        """An arm holds counts, which update the prior, or a distribution."""
        text = self.data[arm]
        if "(" not in text:
            with blaming(f"data-{arm}"):
                if not text:
                    raise InputError('give the counts, such as "4 of 6", or a distribution, such as Beta(5, 3)')
                successes, failures = read_counts(text)
            text = f"update({self.prior_text}, {successes} of {successes + failures})"
        return _unnamed(text)

    def arm(self, field: str) -> int:
        position = getattr(self, field)
        if position not in map(str, range(len(self.names))):
            raise FieldError(field, "choose an arm")
        return int(position)

    @property
    def control_name(self) -> str | None:
        return self.names[self.arm("control")] if self.control and "control" in ASKS[self.ask].fields else None

    def asked(self) -> str:
        """The part of the QUESTION that follows the definitions."""
        ask = ASKS[self.ask]
        filled: dict[str, str] = {key: self.symbols[self.arm(key)] for key in ("first", "second") if key in ask.fields}
        if len(set(filled.values())) < len(filled):
            raise FieldError("second", "choose two different arms")
        for key, field in ask.numbers.items():
            filled[key] = getattr(self, key)
            if not re.fullmatch(_NUMBER, filled[key]):
                found = quoted(filled[key]) if filled[key] else "empty"
                raise FieldError(key, f"give a number, such as {field.usual}; this is {found}")
            if key == "count":
                with blaming(key):
                    read_count(self.count, "the number of future patients")
        text = ask.pattern.format(arms=", ".join(self.symbols), **filled)
        return re.sub(r"\+ [-−]", "- ", text)

    def link(self) -> dict[str, str]:
        """`q` is the QUESTION. The other keys hold what that cannot."""
        if self.ask == TYPED:
            return dict.fromkeys(_KEYS, "") | {"q": self.typed}
        definitions = ", ".join(f"{symbol} ~ {self.law(arm)}" for arm, symbol in enumerate(self.symbols))
        return {
            "q": f"{definitions}; {self.asked()}",
            "names": "\n".join(self.names) * (self.names != self.symbols),
            "lower": self.lower and "1",
            "patients": self.patients * (self.ask == REPLAY),
            "control": self.control_name or "",
        }

    @classmethod
    def from_link(cls, link: Request) -> Form:
        """The form that writes this very link; or else one that holds the QUESTION as typed text."""
        wanted = {key: link.text(key) for key in _KEYS}
        try:
            form = _recovered(wanted["q"], wanted["names"])
            if form and wanted["patients"]:
                form = replace(form, ask=REPLAY, patients=wanted["patients"])
            if form and wanted["control"] in form.names:
                form = replace(form, control=str(form.names.index(wanted["control"])))
            if form and (form := replace(form, lower=wanted["lower"])).link() == wanted:
                return form
        except InputError:
            pass
        return cls(ask=TYPED, typed=wanted["q"])


def _unnamed(law: str) -> str:
    """A distribution may have been called θ or p."""
    return re.sub("^[θp] *[~=] *", "", law)


def _recovered(q: str, names: str) -> Form | None:
    definitions, _, asked = q.rpartition("; ")
    arms = [part.strip().partition(" ~ ") for part in split(definitions)]
    symbols = [symbol for symbol, _, _ in arms]
    named = tuple(names.split("\n") if names else symbols)
    if not arms or len(named) != len(arms):
        return None
    prior, data = None, []
    for _, _, text in arms:
        counted = re.fullmatch(r"update\((.*), (\d+ of \d+)\)", text)
        prior = prior or (counted and counted[1])
        data.append(counted[2] if counted and counted[1] == prior else text)
    prior = {text: word for word, text in _PRIORS.items()}.get(prior or "", prior or "uniform")
    for key, ask in ASKS.items():
        if found := re.fullmatch(_expression(ask.pattern), asked.replace(" - ", " + -") if key == "margin" else asked):
            given = found.groupdict()
            chosen = {role: given.pop(role) for role in ("first", "second") if role in given}
            if set(chosen.values()) <= set(symbols):
                positions = {role: str(symbols.index(symbol)) for role, symbol in chosen.items()}
                return Form(named, tuple(data), prior, key, **positions, **given)
    return None


def _expression(pattern: str) -> str:
    """A regular expression for the texts that the pattern gives."""
    symbol = r"[A-Z](?:_\d+)?"
    groups = {key: f"(?P<{key}>{symbol})" for key in ("first", "second")}
    groups |= {key: f"(?P<{key}>{_NUMBER})" for key in ("value", "count")}
    return re.escape(pattern).replace(r"\{", "{").replace(r"\}", "}").format(arms=".+", **groups)
