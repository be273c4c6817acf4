"""A problem's rates and questions as plain text, as a problem file and class.json hold them; and their values."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from typing import TypeAlias, cast

from exactbeta.classroom.problems import claims
from exactbeta.classroom.problems.claims import Claim, Integers
from exactbeta.classroom.stored_tables import at, nearest
from exactbeta.classroom.teacher_text.wording import NAME, letter_of
from exactbeta.errors import InputError, quoted
from exactbeta.model import questions as q
from exactbeta.model.marginals import Marginal
from exactbeta.model.names import Names, written_part
from exactbeta.model.question_text import Asked, QuestionReader, read_question
from exactbeta.model.rate_text import read_prior
from exactbeta.model.rates.future import Future
from exactbeta.model.rates.rate import Rate
from exactbeta.model.rates.summary import SummaryTable
from exactbeta.model.rates.uncertain import Function
from exactbeta.model.results.formula import Truth
from exactbeta.model.results.groups import Answer, Interval, PerArm
from exactbeta.model.results.result import Result
from exactbeta.model.results.several import Answers
from exactbeta.model.rewording import reworded
from exactbeta.model.text_words import parse_words
from exactbeta.model.trials.arms import SameAs
from exactbeta.model.trials.trial import Trial
from exactbeta.model.words import ADVERSE
from exactbeta.notation.tree import Sym
from exactbeta.reading.values import inputs
from exactbeta.reading.values.counts import read_counts

Wanted: TypeAlias = Answer | Rate | Claim
"""What a part asks for: a number, one for every arm, an interval, a distribution, or a yes or no."""

# The derivations have no use of their own for these. A rate with any other letter, such as n, becomes θ_n and says so.
_FREE_LETTERS = "pqrvzγδεηκλμνξρστφχψω"
_LETTER = r"(?<![^\W\d])(?:[^\W\d]|alpha|beta)\b"


def is_counts(text: str) -> bool:
    return "(" not in text and text.strip().lower() not in ("uniform", "jeffreys")


def is_prior_of(rate: Marginal, posterior: Marginal) -> bool:
    if posterior.history is None:
        return False
    first, second = ((x.mixing.weights, [*map(written_part, x.parts)]) for x in (rate, posterior.history.prior))
    return first == second


def _seeks_highest(question: q.Question) -> bool:
    if isinstance(question, q.Written):
        return any(_seeks_highest(source.question) for source in question.sources)
    return isinstance(question, q.Best | q.Allocation | q.Loss | q.Policy | q.Assignments) and question.highest


def in_symbols(text: str) -> Rate | None:
    """The distribution, if it is a Beta with letters in its shapes."""
    if not re.fullmatch(rf"Beta\([^=]*{_LETTER}[^=]*\)", text.strip()):
        return None
    return found if isinstance(found := read_question(text), Rate) else None


def _prior(text: str) -> Rate:
    try:
        return read_prior(text)
    except InputError as error:
        if "cannot read" not in str(error):
            raise
        forms = '"Beta(2, 2)", "Prior(mean = 0.3, sd = 0.1)" or "mixture(0.4 point(1/4) + 0.6 point(1/2))"'
        raise InputError(f"{error}; write it as in {forms}") from None


@dataclass(frozen=True)
class Query:
    """QUESTION text. `arm` picks one value from a question about every arm, and `end` one from an interval."""

    text: str
    arm: str = ""
    end: str = ""


@dataclass(frozen=True)
class Givens:
    rates: Mapping[str, str] = field(default_factory=dict)
    """Counts, a distribution, or same(NAME)."""
    priors: Mapping[str, str] = field(default_factory=dict)
    """Of the rates that are counts; uniform where there is none."""
    words: Mapping[str, str] | None = None
    higher_is_better: bool = True
    tie: Mapping[str, str] = field(default_factory=dict)
    """The `probability` that all the rates are one and the same `rate`."""
    instead: Mapping[str, Rate] = field(default_factory=dict)
    """Distributions that stand in for the true ones, as a student's own do in marking."""
    values: tuple[str, ...] = ()
    """The names of the problem's values. They are only for the remedy in an error."""

    @property
    def texts(self) -> list[str]:
        """All that decides the rates."""
        return [*self.rates.values(), *self.priors.values(), *self.tie.values()]

    @cached_property
    def trial(self) -> Trial | None:
        if len(self.rates) < 2:
            return None
        arms = {name: self._rate(name) for name in self.rates}
        with at("rates"):
            trial = Trial(arms, self.higher_is_better, self.words)
        if not self.tie:
            return trial
        with at("tie"):
            first, *others = self.rates
            weight = inputs.probability(self.tie["probability"], "probability")
            tied: dict[str, Rate | SameAs] = {first: read_prior(self.tie["rate"])}
            same = Trial(tied | dict.fromkeys(others, SameAs(first)), self.higher_is_better, self.words)
            return Trial.mixture([(weight, same), (1 - weight, trial)])

    @cached_property
    def named(self) -> dict[str, Rate]:
        if self.trial is not None:
            return {name: self.trial[name] for name in self.trial}
        return {name: self._alone(name) for name in self.rates}

    def _alone(self, name: str) -> Rate:
        """One rate is θ, unless its name is a letter or a symbol, or the problem has a noun to put before it."""
        if isinstance(rate := self._rate(name), SameAs):
            raise InputError(f"rates.{name}: same(...) needs another rate to be the same as; add one")
        rate = rate.worded(self.words)
        if not self.higher_is_better:
            rate.words = rate.words.counting_as(ADVERSE)
        rate.name, letter = name, letter_of(name)
        has_noun = "arm" in (self.words or {})
        if letter == "θ" or (letter and letter in _FREE_LETTERS and not has_noun):
            rate.name, rate.letter = None, letter
        elif not letter and Names([rate]).is_arm(0) and not has_noun:
            rate.name = None
        return rate

    def _rate(self, name: str) -> Rate | SameAs:
        if name in self.instead:
            return self.instead[name]
        text = self.rates[name].strip()
        if same := re.fullmatch(rf"same\(\s*({NAME})\s*\)", text):
            return SameAs(same[1])
        if not is_counts(text):
            with at(f"rates.{name}"):
                return in_symbols(text) or read_prior(text)
        with at("prior"):
            prior = in_symbols(typed := self.priors.get(name, "uniform")) or _prior(typed)
        with at(f"rates.{name}"):
            if re.search(_LETTER, text) and " of " in text:
                return cast(Rate, read_question(f"update(prior_, {text})", rates={"prior_": prior}))
            successes, failures = read_counts(text)
            return prior.update(successes=successes, failures=failures)

    def sound_rates(self) -> int:
        """How many rates can be read before the first that cannot."""
        for count, name in enumerate(self.rates):
            try:
                self._rate(name)
            except InputError:
                return count
        return len(self.rates)

    def answer(self, ask: Query) -> Wanted:
        with at("ask"):
            asked = self.quantity(ask.text)
        if ask.arm:
            if not isinstance(asked, PerArm):
                raise InputError("arm picks one value from a question about every arm, such as best(A, B); remove it")
            with at("arm"):
                return asked[ask.arm]
        if ask.end:
            if not isinstance(asked, Interval):
                raise InputError("end picks one end of an interval, such as interval(A, 0.95); remove it")
            return asked[inputs.choice(ask.end, "end", ("low", "high")) == "high"]
        return asked

    def quantity(self, text: str) -> Wanted:
        """The value of any expression in these rates."""
        try:
            return self._read(text)
        except InputError as error:
            words = re.findall(rf"(?<![\w\\]){NAME}\b(?! *[(\[~]| *=[^=])", text)
            if bare := [x for x in words if x in self.values and not re.search(rf"smallest *\( *{x}\b", text)]:
                raise InputError(f"a value's name goes in braces; write {{{bare[0]}}} for {bare[0]}") from None
            if unknown := re.match(rf"({NAME}) (?:has no value|is not a rate)", str(error)):
                self._named(unknown[1])
            raise

    def subject(self, text: str) -> object:
        """What `plot` would be given for this text: a rate, a function of rates, an answer, or a future count."""
        if re.fullmatch(NAME, text):
            return self._named(text)
        with suppress(InputError):  # a function of rates is not a whole question
            reader = QuestionReader({Sym(name): rate for name, rate in self.named.items()})
            if isinstance(found := reader.meaning(parse_words(text, set(self.named))), Function):
                return found
        return self._adopted(read_question(text, rates=self.named, trial=self.trial))

    def _adopted(self, asked: Asked) -> Asked:
        """Fits the rates that a question writes out, such as Beta(2, 3), to the problem.

        A copy of one of its priors is called a prior. A lone rate takes the symbol and the nouns of its only rate.
        """
        questions = [asked.asked] if isinstance(asked, Answer) else []
        groups: list[Sequence[Marginal]] = [[asked]] if isinstance(asked, Rate) else [x.rates for x in questions]
        groups += [tried.rates for x in questions if isinstance(x, q.Search) for _, tried in x.tries]
        own = list(self.named.values())
        for group in groups:
            for rate in (x for x in group if x.name is None and not any(map(x.is_twin, own))):
                if not rate.history and any(is_prior_of(rate, x) for x in own):
                    rate.is_prior = True
                if len(own) == len(group) == 1:
                    rate.letter, rate.words = own[0].letter, own[0].words
        return asked

    def _named(self, name: str) -> Rate:
        if name not in self.named:
            near = name.removeprefix("theta_").removeprefix("θ_")
            remedy = nearest(near, self.named, "rates") if self.named else f"add it, as in rates = {{ {name} = ... }}"
            raise InputError(f"there is no rate {quoted(name)}; {remedy}") from None
        return self.named[name]

    def _read(self, text: str) -> Wanted:
        if listed := re.fullmatch(r"\s*integers\((.*)\)\s*", text):
            return Integers(tuple(self._named(name.strip()) for name in listed[1].split(",")))
        asked = self._adopted(read_question(text, rates=self.named, trial=self.trial))
        if isinstance(asked, Answers):
            raise InputError("this asks for several answers; ask for each of them as a part")
        if isinstance(asked, Future | SummaryTable):
            raise InputError("a table has no one answer to mark; ask for each of its values as a part")
        if not self.higher_is_better and not isinstance(asked, Rate) and _seeks_highest(asked.asked):
            raise InputError("higher_is_better applies only to the rates under the key rates; define these rates there")
        hypotheses = isinstance(asked, Result) and isinstance(asked.question, q.TwoPriors)  # which are no named rates
        if hypotheses or not self.rates:
            asked = cast(Answer | Rate, reworded(asked, self.words))
        return claims.of(asked) if isinstance(asked, Truth) else asked
