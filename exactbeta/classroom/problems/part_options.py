"""The keys that say how a part is answered, solved and marked. A file or a problem may set them for all its parts."""

from __future__ import annotations

from dataclasses import dataclass, replace

from exactbeta.classroom.problems.claims import Claim
from exactbeta.classroom.problems.givens import Wanted
from exactbeta.classroom.stored_tables import Keys
from exactbeta.document.blocks import plural
from exactbeta.errors import InputError
from exactbeta.model.rates.rate import Rate
from exactbeta.reading.values import inputs

OPTION_KEYS = {"exact": "true", "places": "3", "review": "true", "working": '"brief"', "pitfalls": "false"}

_MOST_PLACES = 10  # class.json keeps 12 digits of an answer


@dataclass(frozen=True)
class Options:
    exact: bool = False
    places: int | None = None
    review: bool | None = None
    """Whether a person marks the part. None leaves that to the part's text."""
    working: str = "full"
    pitfalls: bool = True

    def updated(self, keys: Keys) -> Options:
        """These options, with those that a table sets. Either of `exact` and `places` replaces both."""
        exact, places = self.exact, self.places
        if "exact" in keys or "places" in keys:
            exact, places = keys.flag("exact", False), None
        if "places" in keys:
            if type(given := keys.values["places"]) is not int or not 0 <= given <= _MOST_PLACES:
                raise keys.fault("places", f"a whole number from 0 to {_MOST_PLACES}")
            if exact:
                raise InputError("an answer cannot be both exact and rounded; remove exact or places")
            places = given
        review = keys.flag("review", False) if "review" in keys else self.review
        working = inputs.choice(keys.text("working").lower() or self.working, "working", ("full", "brief", "none"))
        return Options(exact, places, review, working, keys.flag("pitfalls", self.pitfalls))

    def fitted(self, asked: Wanted | None) -> Options:
        """These options, without a form that this answer cannot take."""
        if asked is None or isinstance(asked, Claim | Rate) or asked.results[0].symbolic:
            return replace(self, exact=False, places=None)
        return replace(self, exact=self.exact and all(result.written() for result in asked.results))

    @property
    def form(self) -> str:
        """The form that the answer must have, as in "Give your answer …". Empty if any will do."""
        if self.places is None:
            return "exactly" if self.exact else ""
        return f"to {plural(self.places, 'decimal place')}" if self.places else "to the nearest whole number"

    def as_dict(self) -> dict[str, object]:
        """The options that marking needs, for class.json."""
        needed = {"exact": self.exact or None, "places": self.places, "review": self.review}
        return {key: value for key, value in needed.items() if value is not None}
