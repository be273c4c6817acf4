"""Results that come together: one for each arm, or the two ends of an interval."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from decimal import MAX_EMAX, MIN_EMIN, Context
from typing import Self, TypeAlias

from exactbeta.completion import Completed
from exactbeta.core.numbers.conversions import Number
from exactbeta.document.blocks import Document, Phrase, phrase, say, table, words
from exactbeta.document.display import Displayable
from exactbeta.errors import InputError, UsageError, quoted
from exactbeta.model import questions as q
from exactbeta.model.names import Names, number
from exactbeta.model.results.result import Result

Fields: TypeAlias = dict[str, object]

_CELL = 7  # digits of a fraction that fits a table's cell beside its decimal
_FINEST = 15  # digits of an interval's end in a sentence
_WIDE = Context(Emin=MIN_EMIN, Emax=MAX_EMAX)  # an end can be far smaller than Decimal usually allows


class UnknownArm(InputError, KeyError):
    def __str__(self) -> str:
        return str(self.args[0])


def find_arm(name: object, names: Mapping[str, object]) -> str:
    if str(name) not in names:
        known = quoted(", ".join(names), 200)
        raise UnknownArm(f"there is no arm {quoted(name)}; the arms are {known[1:].removesuffix(known[0])}")
    return str(name)


class PerArm(Displayable, dict[str, Result]):
    """A dict from arm name to result, which displays as a table. Once edited, it answers no question."""

    _internal = "asked edited results"

    def __init__(self, results: Mapping[str, Result] | Iterable[tuple[str, Result]] = ()) -> None:
        super().__init__(results)
        self._given = tuple(self.items())

    @property
    def edited(self) -> bool:
        same = (name == key and x is y for (name, x), (key, y) in zip(self._given, self.items()))
        return len(self) != len(self._given) or not all(same)

    def __missing__(self, name: object) -> Result:
        return self[find_arm(name, self)]

    @property
    def results(self) -> tuple[Result, ...]:
        if self.edited:
            raise UsageError("these results have been edited, so they answer no question; ask the trial for them again")
        return tuple(self.values())

    @property
    def asked(self) -> q.AnyArmQuestion:
        """The question, as asked of the first arm."""
        question = self.results[0].asked
        assert isinstance(question, q.AnyArmQuestion)
        return question

    def as_dict(self, digits: int = 15) -> dict[str, Fields]:
        """Each arm's result, ready for JSON. Decimals have `digits` digits.

        >>> from exactbeta import Trial
        >>> Trial.from_counts({"A": "4/6", "B": "2/6"}).means().as_dict()["A"]["exact"]
        '5/8'
        """
        return {name: result.as_dict(digits) for name, result in zip(self, self.results)}

    def document(self, digits: int = 6) -> Document:
        if self.edited:
            return Document((), (table(("Name", "Value"), [(str(name), str(x)) for name, x in self.items()]),))
        names = Names(self.asked.rates)
        column, _, asks = self.asked.heading(names)
        rows = [(name, result.shown(digits, _CELL)) for name, result in self.items()]
        note = " These are Monte Carlo estimates, with their standard errors." if self.results[0].sampled else ""
        header = names.words.arm.capitalize(), column
        return Document((), (table(header, rows), say("{}{}", asks, note, lead=f"{column}:")))


class _InOrder(Completed, tuple[Result, ...]):
    """A tuple of results that answer one request."""

    _internal = "asked results"

    @property
    def results(self) -> tuple[Result, ...]:
        return tuple(self)

    @property
    def asked(self) -> q.AnyQuestion:
        """The question that gives the first result."""
        return self[0].asked


class Interval(_InOrder):
    """The ends of a credible interval, which holds the probability `level`."""

    _internal = "densest ends of sentence title"

    level: Number

    def __new__(cls, low: Result, high: Result, level: Number) -> Self:
        made = super().__new__(cls, (low, high))
        made.level = level
        return made

    def __reduce__(self) -> tuple[object, ...]:
        return type(self), (*self, self.level)

    @property
    def low(self) -> Result:
        """The lower end."""
        return self[0]

    @property
    def high(self) -> Result:
        """The upper end."""
        return self[1]

    @property
    def densest(self) -> bool:
        """Whether this is a highest-density interval, rather than one with equal tails."""
        return isinstance(self.asked, q.DensestEnd)

    @property
    def of(self) -> q.AnyQuantity:
        """The quantity that the interval is for; or that it is for a function of."""
        inner = self._inner
        return inner.of if isinstance(inner, q.Summary) else q.RATE

    @property
    def _inner(self) -> q.Question:
        return self.asked.inner_quantile if isinstance(self.asked, q.Calculation) else self.asked

    def _noun(self) -> Phrase:
        question, names = self.asked, Names(self.asked.rates)
        return question.summarised(names) if isinstance(question, q.Calculation) else self.of.noun(names)

    @property
    def statement(self) -> str:
        """A sentence that says what the interval means."""
        return words(self.sentence())

    def title(self) -> Phrase:
        of, kind = self.of, "highest-density" if self.densest else "credible"
        if isinstance(of, q.FutureCount):
            kind = "predictive"
        return phrase("{}% {} interval for {}", number(100 * self.level), kind, self._noun())

    def ends(self, about: str = "") -> list[Phrase]:
        """Both ends, with enough digits to show the distance between them; `about` goes before a rounded one."""
        low, high = (end.decimal(_FINEST) for end in self)
        shared = max(low.copy_abs(), high.copy_abs()).adjusted() - _WIDE.subtract(high, low).adjusted()
        digits = 4 if low == high else min(max(4, shared + 2), _FINEST)
        briefly = [end.brief(digits, _FINEST if isinstance(self.of, q.FutureCount) else 4) for end in self]
        return [phrase("{}{}", about if sign else "", value) for *sign, value in briefly]

    def sentence(self) -> Phrase:
        question, names, of = self._inner, Names(self.asked.rates), self.of
        opening = phrase("With {}probability", of.stage(names))
        level, noun = number(100 * self.level), self._noun()
        low, high = self.ends("about ")
        if of.is_discrete(question.rates):
            return phrase("{} at least {}%, {} lies from {} to {}, ends included.", opening, level, noun, low, high)
        tails = "no rate outside has a higher density" if self.densest else "the two tails outside are equally likely"
        return phrase("{} {}%, {} lies between {} and {}, and {}.", opening, level, noun, low, high, tails)

    def as_dict(self, digits: int = 15) -> dict[str, Fields]:
        """Both ends, ready for JSON. Decimals have `digits` digits.

        >>> from exactbeta import Beta
        >>> Beta(1, 1).interval(0.9).as_dict()["low"]["exact"]
        '1/20'
        """
        return {"low": self.low.as_dict(digits), "high": self.high.as_dict(digits)}

    def __repr__(self) -> str:
        return f"({self.low}, {self.high})"


class Weights(_InOrder):
    """The probabilities of a mixture's components, in their order."""

    def as_dict(self, digits: int = 15) -> dict[str, Fields]:
        """Each weight under its component's number, ready for JSON. Decimals have `digits` digits.

        >>> from exactbeta import Mixture
        >>> Mixture([(1, 0.5), (3, 0.9)]).weights.as_dict()["2"]["exact"]
        '3/4'
        """
        return {str(i): weight.as_dict(digits) for i, weight in enumerate(self, 1)}


Answer: TypeAlias = Result | PerArm | Interval | Weights
