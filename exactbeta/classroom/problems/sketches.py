"""A part that asks for a sketch, as in `ask = "plot(new)"`: its figure, and what a marker should look for."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction

from exactbeta.classroom.problems import default_wording
from exactbeta.classroom.problems.givens import Givens, is_prior_of
from exactbeta.core.numbers.real import Real
from exactbeta.document.blocks import Block, Paragraph, Phrase, listed, phrase
from exactbeta.errors import InputError
from exactbeta.model.marginals import BetaMarginal, Marginal, shapes_of
from exactbeta.model.names import Names, beta_of
from exactbeta.model.rates.rate import Rate
from exactbeta.model.rates.uncertain import Function
from exactbeta.model.results.groups import Answer
from exactbeta.model.results.result import result
from exactbeta.notation.statements import split

_PLOT = re.compile(r"\s*(?:plot|sketch)\s*\((.*)\)\s*", re.DOTALL | re.IGNORECASE)


def plotted(ask: str) -> str | None:
    """What stands inside plot(...), if the ask is a sketch."""
    found = _PLOT.fullmatch(ask)
    return found[1] if found else None


@dataclass(frozen=True)
class Sketch:
    text: str
    subjects: tuple[object, ...]
    """Rates, to be drawn on one axis; or one thing of any kind that `plot` takes."""

    @classmethod
    def read(cls, inside: str, givens: Givens) -> Sketch:
        subjects = tuple(givens.subject(text.strip()) for text in split(inside, ","))
        if not subjects or (len(subjects) > 1 and not all(isinstance(subject, Rate) for subject in subjects)):
            raise InputError("plot takes rates, as in plot(new, old), or one question, as in plot(P(new > 0.5))")
        match subjects:
            case (Rate() as x, Rate() as y) if x.is_prior and is_prior_of(x, y):
                return cls(inside, (y,))  # the sketch of a posterior has its prior
            case (Rate() as x, Rate() as y) if y.is_prior and is_prior_of(y, x):
                return cls(inside, (x,))
            case (Function() as function,) if function.form() is None:
                raise InputError("this function cannot be sketched; plot a rate, or a difference or ratio of two rates")
        return cls(inside, subjects)

    @property
    def answer(self) -> Answer | None:
        """The value that the sketch shows, as the shaded area of plot(P(X > 1/2)) does. It is worked like any other."""
        return self.subjects[0] if isinstance(self.subjects[0], Answer) else None

    @property
    def _rates(self) -> list[Rate]:
        return [subject for subject in self.subjects if isinstance(subject, Rate)]

    def task(self) -> Paragraph:
        """The question, for a part that has no text of its own."""
        if self.answer is not None:
            return Paragraph((*default_wording.task(self.answer).parts, " Show the answer on a sketch."))
        if isinstance(first := self.subjects[0], Function):
            return Paragraph(phrase("Sketch the {}.", _density_of(first)))
        if not self._rates:
            raise InputError("this sketch needs a question in your own words; add text")
        names = Names(self._rates)
        return names.say("Sketch the {distribution} of {}.", listed([names.rate(j) for j in range(len(names.rates))]))

    def solution(self) -> tuple[Block, ...]:
        """What the sketch must show, in words that serve where there is no picture; and then the figure."""
        from exactbeta.plots.layout import figure
        from exactbeta.plots.panels import panels
        from exactbeta.plots.scene import Graph

        shown = panels(self.subjects if len(self.subjects) > 1 else self.subjects[0])
        if isinstance(shown[0], Graph) and not all(rate.history or rate.is_prior for rate in self._rates):
            # A distribution that is only given need not be a posterior.
            shown[0] = replace(shown[0], title=shown[0].title.removeprefix("Posterior ").capitalize())
        # Of a comparison's panels, the first has the densities and the others explain a method.
        said = [part for sentence in self._features() for part in (" ", *sentence)][1:]
        return (Paragraph(tuple(said)), figure(shown[0])) if said else (figure(shown[0]),)

    def _features(self) -> Iterator[Phrase]:
        first = self.subjects[0]
        if len(self.subjects) == 1 and isinstance(first, Rate) and first.history:
            yield from _shape(("The prior",), first.history.prior)
            yield from _shape(("The posterior",), first)
        elif isinstance(first, Function):
            low, high = (end.shown(3, 0)[-1:] for end in first.interval())
            sentence = "The {} has its median at about {}. About 95% of its area lies between {} and {}."
            yield phrase(sentence, _density_of(first), first.median().shown(3, 0)[-1:], low, high)
        elif self._rates:
            names = Names(self._rates)
            for j, rate in enumerate(self._rates):
                stage = "posterior" if rate.history else "prior" if rate.is_prior else "distribution"
                yield from _shape(names.phrase("The {} of {}", stage, names.rate(j)), rate)


def _density_of(function: Function) -> Phrase:
    rates, of = function.quantity()
    names = Names(rates)
    return names.phrase("{posterior} density of {}", of.symbol(names))


def _shape(subject: Phrase, rate: Marginal) -> Iterator[Phrase]:
    """A sentence on the shape of a Beta density. The slope of its log is (a − 1)/x − (b − 1)/(1 − x)."""
    if not isinstance(rate, BetaMarginal):
        return
    a, b = rate.shapes
    if a > 1 and b > 1:
        form = phrase(
            "is 0 at both ends, and has one peak, at {}", result(Real.of(Fraction(a - 1) / (a + b - 2))).shown(3)
        )
    elif a < 1 and b < 1:
        form = ("is U-shaped, and grows without limit at both ends",)
    elif a == b:
        form = ("is flat",)
    else:
        form = (f"{'rises' if a > b else 'falls'} all the way from x = 0 to x = 1",)
    yield phrase("{} is {}. Its density {}.", subject, beta_of(*shapes_of(rate)), form)
