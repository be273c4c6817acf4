"""The outcome of verifying a result."""

from __future__ import annotations

from dataclasses import dataclass

from exactbeta.document.blocks import Document, say, table
from exactbeta.document.display import Displayable


@dataclass(frozen=True)
class Check:
    """`passed` is None for a check that could not be made."""

    name: str
    passed: bool | None
    detail: str

    @property
    def title(self) -> str:
        """The name with a capital, unless it starts with a label, in which the case of a letter matters."""
        return self.name if ": " in self.name else self.name[:1].upper() + self.name[1:]

    @property
    def status(self) -> str:
        return {True: "passed", False: "FAILED", None: "not made"}[self.passed]


@dataclass(frozen=True, repr=False)
class Report(Displayable):
    checks: tuple[Check, ...]

    @property
    def passed(self) -> bool:
        """Whether some check was made, and none failed."""
        outcomes = {check.passed for check in self.checks}
        return True in outcomes and False not in outcomes

    def __bool__(self) -> bool:
        return self.passed

    def __getitem__(self, name: str) -> Check:
        return {check.name: check for check in self.checks}[name]

    def document(self) -> Document:
        counts = [sum(check.passed is outcome for check in self.checks) for outcome in (True, False, None)]
        lead = "Not verified."
        if self.passed:
            lead = "Verified." if counts[0] > 1 else "Little could be checked."
        summary = say("{} passed, {} failed, {} not made.", *map(str, counts), lead=lead)
        rows = [(check.title, check.status, check.detail) for check in self.checks]
        return Document((), (table(("Check", "Outcome", "Detail"), rows), summary))

    def as_dict(self) -> dict[str, object]:
        """The report, ready for JSON."""
        return {"passed": self.passed, "checks": [vars(check) for check in self.checks]}
