"""The nouns of a problem, and our sentences filled in with them."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace

from exactbeta.document.blocks import Phrase, capitalised, phrase
from exactbeta.errors import InputError, UsageError, quoted
from exactbeta.notation.tree import Term

KEYS = {
    "arm": "yeast",
    "arms": "yeasts",
    "unit": "batch",
    "units": "batches",
    "success": "clears in time",
    "rate": "clearing rate",
}
"""What a user may give, each with an example."""

_LONGEST = 80  # characters; a phrase has to fit into a heading or a legend
_NEUTRAL = {"arm": "group", "arms": "groups", "unit": "observation", "units": "observations"}


@dataclass(frozen=True)
class Words:
    """Each text field can stand in a template, as in "the next {unit}"."""

    arm: str = "arm"
    arms: str = "arms"
    unit: str = "patient"
    units: str = "patients"
    rate: str = "rate"
    """Only ever singular, and after "the"."""
    does: str = ""
    """The user's key `success`: what a unit that is counted does, as in "clears in time"."""
    outcome: str = "success"
    """As in "the chance of success"."""
    success: str = "success"
    """The noun that is counted."""
    successes: str = "successes"
    failure: str = "failure"
    failures: str = "failures"
    own: bool = False
    """Whether the nouns are the problem's own, and not those of a clinical trial by default."""

    @staticmethod
    def of(mapping: object, base: Words | None = None) -> Words:
        """A user's words, over those of `base`, or over USUAL. A noun or a plural that is missing becomes neutral.

        >>> Words.of({"unit": "batch", "success": "clears"}).text("each {unit} that {does}, in any {arm}")
        'each batch that clears, in any group'
        """
        base = base or USUAL
        if mapping is None:
            return base
        if isinstance(mapping, Words):
            return mapping.counting_as(base)
        if not isinstance(mapping, Mapping):
            raise UsageError(f'words must be a mapping such as {{"arm": "page"}}, but it is {quoted(mapping)}')
        given = {_key(key): _text(key, text) for key, text in mapping.items()}
        for singular, plural in (("arm", "arms"), ("unit", "units")):
            if singular in given or plural in given or not base.own:
                given = {singular: _NEUTRAL[singular], plural: _NEUTRAL[plural]} | given
        if "success" in given:
            given["does"] = given.pop("success")
        return replace(base, own=True, **given)

    def counting_as(self, other: Words) -> Words:
        """These words, with the other's nouns for what is counted."""
        return replace(other, **{key: getattr(self, key) for key in (*_NEUTRAL, "rate", "does", "own")})

    def phrase(self, template: str, *values: Term | str | Phrase) -> Phrase:
        """The template with each {} filled by a value, and each {field} by that word, which stays text."""
        template, pending = self._articles(template), iter(values)
        slots = re.findall(r"\{(\w*)\}", template)
        filled = [getattr(self, slot) if slot else next(pending) for slot in slots]
        return phrase(re.sub(r"\{\w+\}", "{}", template), *filled, *pending)

    def text(self, template: str) -> str:
        return re.sub(r"\{(\w+)\}", lambda slot: getattr(self, slot[1]), self._articles(template))

    def _articles(self, template: str) -> str:
        """Spelling does not tell "a" from "an" (a unit, an hour), but "a single" is right before any noun."""
        changed = "|".join(key for key in ("arm", "unit") if getattr(self, key) != getattr(USUAL, key))
        return re.sub(rf"\b([Aa])n? (?=\{{(?:{changed})\}})", r"\1 single ", template) if changed else template

    @property
    def chance(self) -> str:
        """A field too: the next outcome's probability, as a noun phrase."""
        return self.text(
            "the chance that the next {unit} {does}" if self.does else "the next {unit}'s chance of {outcome}"
        )

    def in_notes(self, note: str) -> str:
        """A note on how a table was read, which was written in the usual nouns. What it quotes is left alone."""
        ours = {getattr(USUAL, key): getattr(self, key) for key in _NEUTRAL}
        ours["Patients"] = capitalised(self.units)
        found = r"""'[^']*'|"[^"]*"|^Patients|(?:(?<=per |The )|(?<=of |by |as |on ))(?:patients?|arms?)\b"""
        return re.sub(found, lambda word: ours.get(word[0], word[0]), note)

    def counted(self, count: object, template: str, plural: str) -> str:
        """The template that agrees with the count."""
        return self.text(template if count == 1 else plural)

    def for_units(self, count: int) -> str:
        return self.unit if count == 1 else self.units

    def definition(self) -> Phrase:
        """What is counted, in the problem's terms; nothing if the problem does not say."""
        noun = "A success" if self.outcome == self.success else capitalised(self.outcome)
        return self.phrase("{} means that the {unit} {does}.", noun) if self.does else ()


def _key(key: object) -> str:
    if key not in KEYS:
        raise InputError(f"words has no key {quoted(key)}; its keys are {', '.join(KEYS)}")
    return str(key)


def _text(key: str, text: object) -> str:
    if not isinstance(text, str) or not text.strip():
        raise InputError(f'in words, {key} must be some text such as "{KEYS[key]}", but it is {quoted(text)}')
    if len(text) > _LONGEST:
        raise InputError(f"in words, {key} has {len(text):,} characters; shorten it to {_LONGEST}")
    return " ".join(text.split())


USUAL = Words()

# Where the lowest rate is best, what is counted is a death or the like.
ADVERSE = Words(outcome="an event", success="event", successes="events", failure="non-event", failures="non-events")
