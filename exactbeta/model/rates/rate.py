"""What can be asked of any rate."""

from __future__ import annotations

from typing import Self

from exactbeta.document.blocks import Document
from exactbeta.errors import InputError, UsageError, quoted
from exactbeta.model import questions as q
from exactbeta.model.expressions.slots import HeldRate
from exactbeta.model.marginals import Basis, Marginal, basis_of
from exactbeta.model.names import Names, distribution
from exactbeta.model.rates.future import Future
from exactbeta.model.rates.summary import SummaryTable, record
from exactbeta.model.rates.uncertain import KINDS, Uncertain
from exactbeta.model.rates.usual_forms import Form
from exactbeta.model.results.answering import ask
from exactbeta.model.results.composing import mode_in_symbols
from exactbeta.model.results.result import Result
from exactbeta.model.updating import updated
from exactbeta.notation.tree import Expr
from exactbeta.reading.values import inputs


class Rate(Uncertain, Marginal):
    """An uncertain rate between 0 and 1."""

    _internal = "document"

    def _name_argument(self) -> str:
        """The `name=` argument for the end of a repr. An arm takes its name from its trial."""
        return f", name={self.name!r}" if self.name is not None and not self.in_trial else ""

    def held(self) -> Expr:
        return HeldRate(self)

    def form(self) -> Form:
        return (self,), q.RATE

    def predictive(self) -> Result:
        """A future patient's chance of success: the same number as the mean, for a different question.

        >>> from exactbeta import Beta
        >>> Beta(5, 3).predictive().statement
        'The predictive probability of success for a future patient is 5/8 = 0.625.'
        """
        return ask(q.Mean((self,), 0, True, True))

    def mode(self) -> Result:
        """Where the density is highest. It is refused if there is no one such place.

        >>> from exactbeta import Beta
        >>> Beta(9, 6).mode()
        8/13
        """
        return mode_in_symbols(self) if basis_of([self]) is Basis.SYMBOLS else ask(q.Mode((self,)))

    def summary(self, level: object = 0.95, kind: str = "equal") -> SummaryTable:
        """The mean, mode, standard deviation and interval, with the prior's beside them if it is on record.

        >>> from exactbeta import Prior
        >>> table = Prior(2, 3).update(successes=7, trials=10).summary()
        >>> table["prior"]["mean"], table["posterior"]["mode"]
        (2/5, 8/13)
        """
        mass, kind = inputs.probability(level, "level"), inputs.choice(kind, "kind", KINDS)
        prior = self.history.prior if self.history else None
        return SummaryTable([prior, self] if isinstance(prior, Rate) else [self], mass, kind)

    def document(self) -> Document:
        names = Names([self])
        return Document((), (names.say("The {distribution} of {} is {}.", names.rate(0), distribution(self)),))

    def as_dict(self, digits: int = 15) -> dict[str, object]:
        """The distribution, ready for JSON.

        >>> from exactbeta import Beta
        >>> Beta(5, 0.5).as_dict()
        {'a': '5', 'b': '1/2'}
        """
        return record(self)

    def future(self, patients: object) -> Future:
        """The number of successes among that many future patients.

        >>> from exactbeta import Beta, P
        >>> P(Beta(5, 3).future(10) >= 7)
        107/221
        """
        return Future(self, inputs.count(patients, "patients"))

    def update(
        self, *unnamed: object, successes: object = None, failures: object = None, trials: object = None
    ) -> Self:
        """The posterior after more outcomes: successes with failures, or with trials.

        >>> from exactbeta import Beta
        >>> Beta(1, 1).update(successes=4, failures=2), Beta(1, 1).update(successes=4, trials=6)
        (Beta(5, 3), Beta(5, 3))
        """
        refuse_unnamed(unnamed)
        (posterior,) = updated([self], 0, *inputs.outcomes(successes, failures, trials))
        posterior.source, posterior.in_trial = object(), False
        return posterior


def refuse_unnamed(counts: tuple[object, ...]) -> None:
    if counts:
        raise UsageError("name the counts, as in successes=4, failures=2: a second number could also mean trials")


def checked_name(name: object) -> str | None:
    if name is not None and not (isinstance(name, str) and name.strip()):
        raise InputError(f"name must be some text, but it is {quoted(name)}")
    return name
