"""A trial, and what can be asked of it."""

from __future__ import annotations

import copy
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Self

from exactbeta.document.blocks import Document
from exactbeta.document.display import Displayable
from exactbeta.errors import InputError, UsageError, quoted
from exactbeta.model import questions as q
from exactbeta.model.rate_text import read_prior
from exactbeta.model.rates.factors import separate_rates
from exactbeta.model.rates.rate import Rate, refuse_unnamed
from exactbeta.model.results.answering import ask, ask_every_arm
from exactbeta.model.results.groups import PerArm, find_arm
from exactbeta.model.results.result import Result
from exactbeta.model.trials import patient_sequence, table
from exactbeta.model.trials.arms import SameAs, by_name, from_counts, mixed, resolved, shares
from exactbeta.model.trials.path import Path
from exactbeta.model.trials.records import records
from exactbeta.model.updating import updated
from exactbeta.model.words import ADVERSE, USUAL, Words
from exactbeta.reading.values import inputs

if TYPE_CHECKING:
    from exactbeta.reading.counting import Counted


class Trial(Displayable):
    """Arms with independent Beta posteriors, unless `SameAs` ties them. A list names its arms "1", "2", ….

    With `higher_is_better=False` the lowest rate is best, as for deaths or adverse events. Every constructor takes
    `words`, the problem's own nouns, as `explain` does, and `control`, the arm that its table compares the others with.

    >>> from exactbeta import Beta, Trial
    >>> trial = Trial({"A": Beta(2, 1), "B": Beta(1, 2)})
    >>> trial.best()["A"], trial.means()["A"], trial.predictive(trial.allocation())
    (5/6, 2/3, 11/18)
    """

    _internal = "among rates"

    def __init__(
        self,
        arms: Mapping[str, Rate | SameAs] | Sequence[Rate | SameAs],
        higher_is_better: bool = True,
        words: object = None,
        control: str | None = None,
    ) -> None:
        self._fill(resolved(by_name(arms, "Beta")), higher_is_better, words, control)

    def _fill(
        self, arms: Mapping[str, Rate], higher_is_better: bool, words: object = None, control: str | None = None
    ) -> Self:
        if not isinstance(higher_is_better, bool):
            raise InputError(f"higher_is_better must be True or False, not {quoted(higher_is_better)}")
        carried = next((rate.words for rate in arms.values() if rate.words.own), None)
        source, nouns = object(), Words.of(words, Words.of(carried, USUAL if higher_is_better else ADVERSE))
        self._arms = {name: rate.as_arm(name, source, nouns) for name, rate in arms.items()}
        self.higher_is_better = higher_is_better
        self.control = None if control is None else find_arm(control, arms)
        self.notes: tuple[str, ...] = ()
        self.missing = dict.fromkeys(arms, 0)
        return self

    @property
    def rates(self) -> tuple[Rate, ...]:
        return tuple(self._arms.values())

    def __getitem__(self, name: str) -> Rate:
        return self._arms[find_arm(name, self._arms)]

    def __iter__(self) -> Iterator[str]:
        return iter(self._arms)

    def __len__(self) -> int:
        return len(self._arms)

    def _position(self, name: str) -> int:
        return list(self._arms).index(find_arm(name, self._arms))

    def among(self, names: Sequence[str]) -> Self:
        """The trial of only these arms, in this order."""
        if list(names) == list(self):
            return self
        return object.__new__(type(self))._fill({name: self[name] for name in names}, self.higher_is_better)

    def _control(self) -> Rate | None:
        return None if self.control is None else self[self.control]

    def best(self, exact: bool | None = None) -> PerArm:
        """For each arm, the probability that no other has a better rate. Tied arms both count as best.

        >>> from exactbeta import Beta
        >>> Trial([Beta(3, 2), Beta(2, 3), Beta(2, 2)]).best()["1"]
        619/1155 ≈ 0.535931
        """
        return ask_every_arm(q.Best(self.rates, 0, self.higher_is_better), exact)

    def means(self) -> PerArm:
        """Each arm's posterior mean.

        >>> dict(Trial.from_counts({"A": "4/6", "B": "2/6"}).means())
        {'A': 5/8, 'B': 3/8}
        """
        return ask_every_arm(q.Mean(self.rates, 0, self.higher_is_better))

    def expected_loss(self, exact: bool | None = None) -> PerArm:
        """For each arm, the expected distance from its rate to the best rate.

        >>> from exactbeta import Beta
        >>> Trial([Beta(3, 2), Beta(2, 3)]).expected_loss()["1"]
        3/70
        """
        return ask_every_arm(q.Loss(self.rates, 0, self.higher_is_better), exact)

    def allocation(self, rule: str = "thompson", ties: str = "uniform", exact: bool | None = None) -> PerArm:
        """Where the next patient goes, by the rule "thompson", "greedy" or "equal". Ties are "uniform" or "first".

        >>> from exactbeta import Beta
        >>> dict(Trial({"A": Beta(2, 1), "B": Beta(1, 2)}).allocation())
        {'A': 5/6, 'B': 1/6}
        """
        inputs.choice(rule, "rule", tuple(q.RULES))
        inputs.choice(ties, "ties", q.TIES)
        return ask_every_arm(q.Allocation(self.rates, 0, self.higher_is_better, rule, ties), exact)

    def predictive(self, arm: str | Mapping[str, object], exact: bool | None = None) -> Result:
        """A future patient's chance of success, on one arm or under allocation probabilities.

        >>> from exactbeta import Beta
        >>> trial = Trial({"A": Beta(2, 1), "B": Beta(1, 2)})
        >>> trial.predictive("A"), trial.predictive({"A": 0.5, "B": 0.5})
        (2/3, 1/2)
        """
        if not isinstance(arm, Mapping):
            return ask(q.Mean(self.rates, self._position(arm), self.higher_is_better, True))
        rule = arm.asked if isinstance(arm, PerArm) and not arm.edited else None
        own = rule if isinstance(rule, q.Allocation) and rule.rate.source is self.rates[0].source else None
        given = shares({find_arm(name, self._arms): share for name, share in arm.items()}, self._arms)
        return ask(q.Policy(self.rates, given, self.higher_is_better, own), exact)

    def bayes_factor(self, shared: object = None, exact: bool | None = None) -> Result:
        """The Bayes factor for a separate rate on each arm, over one rate shared by all.

        The shared rate has the arms' own prior, unless `shared` gives another.

        >>> Trial.from_counts({"A": "3 of 7", "B": "6 of 15"}).bayes_factor()
        7429/14560 ≈ 0.510234
        """
        return separate_rates(self.rates, None if shared is None else read_prior(shared), exact)

    def update(
        self, arm: str, *unnamed: object, successes: object = None, failures: object = None, trials: object = None
    ) -> Trial:
        """A new trial with more outcomes on one arm. Tied arms move together, and a mixture's weights change.

        >>> from exactbeta import Beta
        >>> Trial({"A": Beta(2, 2), "B": SameAs("A")}).update("A", successes=1, failures=0)["B"]
        Beta(3, 2)
        """
        refuse_unnamed(unnamed)
        rates = updated(self.rates, self._position(arm), *inputs.outcomes(successes, failures, trials))
        trial = object.__new__(type(self))._fill(dict(zip(self, rates)), self.higher_is_better, control=self.control)
        trial.notes, trial.missing = self.notes, self.missing
        return trial

    def replay(self, patients: object, allocation: str = "thompson", **options: object) -> Path:
        """The trial patient by patient, from pairs of arm and outcome, or from a file or DataFrame in row order.

        `allocation` is "thompson", "greedy" or "equal". The options for a table are those of `from_rows`.

        >>> from exactbeta import Prior
        >>> path = Trial({"A": Prior(1, 1), "B": Prior(1, 1)}).replay([("A", 1), ("B", 0), ("A", 1)])
        >>> path[2].allocation["A"], path.probability
        (5/6, 5/36)
        """
        return patient_sequence.replayed(self.rates, self.higher_is_better, patients, allocation, **options)

    def run(self, rates: object, patients: object, seed: int | None = None, allocation: str = "thompson") -> Path:
        """One simulated path, at true rates that are given by arm.

        >>> from exactbeta import Prior
        >>> len(Trial({"A": Prior(1, 1), "B": Prior(1, 1)}).run({"A": 0.3, "B": 0.5}, patients=20, seed=1))
        20
        """
        return patient_sequence.simulated(self.rates, self.higher_is_better, rates, patients, allocation, seed)

    def worded(self, words: object) -> Self:
        """The same trial, spoken of in other nouns.

        >>> trial = Trial.from_counts({"A": "4/6", "B": "2/6"}).worded({"arm": "page"})
        >>> trial.means()["A"].statement
        'The posterior mean of the rate of page A is 5/8 = 0.625.'
        """
        same = copy.copy(self)
        same._arms = {name: rate.worded(words) for name, rate in self._arms.items()}
        return same

    def document(self) -> Document:
        return table.document(self.rates, self.higher_is_better, self.notes, self._control())

    def as_dict(self) -> dict[str, object]:
        """Each arm's counts, distributions and results, ready for JSON.

        >>> list(Trial.from_counts({"A": "4/6", "B": "2/6"}).as_dict())
        ['arms', 'higher_is_better', 'control', 'notes']
        """
        arms = records(self.rates, self.higher_is_better, self.missing, self._control())
        return {
            "arms": arms,
            "higher_is_better": self.higher_is_better,
            "control": self.control,
            "notes": list(self.notes),
        }

    @classmethod
    def from_counts(
        cls,
        counts: object,
        prior: object = "uniform",
        higher_is_better: bool = True,
        words: object = None,
        control: str | None = None,
    ) -> Trial:
        """Arms from counts such as "4/6", "4 of 6", "4 successes, 2 failures" or "SSFSFS".

        `prior` is a Beta, "uniform", "jeffreys", or a mapping from each arm to one of those.

        >>> Trial.from_counts({"A": "4/6", "B": "2 of 6"}, prior="jeffreys")["A"]
        Beta(9/2, 5/2)
        """
        return cls(from_counts(by_name(counts, "counts"), prior), higher_is_better, words, control)

    @classmethod
    def from_csv(
        cls,
        path: str | os.PathLike[str],
        *,
        prior: object = "uniform",
        higher_is_better: bool = True,
        words: object = None,
        control: str | None = None,
        **options: object,
    ) -> Trial:
        """Arms from a file with a row per patient or a row per arm. The options are those of `from_rows`.

        >>> import pathlib, tempfile
        >>> with tempfile.TemporaryDirectory() as folder:
        ...     path = pathlib.Path(folder, "counts.csv")
        ...     _ = path.write_text("arm;successes;trials\\nA;4;6\\nB;2;6\\n")
        ...     Trial.from_csv(path)["A"]
        Beta(5, 3)
        """
        from exactbeta.reading.counting import count_file
        from exactbeta.reading.layouts.options import Options

        counted = count_file(path, Options.of(options, higher_is_better))
        return with_account(cls.from_counts(counted.counts, prior, higher_is_better, words, control), counted)

    @classmethod
    def from_rows(
        cls,
        rows: object,
        *,
        prior: object = "uniform",
        higher_is_better: bool = True,
        words: object = None,
        control: str | None = None,
        **options: object,
    ) -> Trial:
        """Arms from dicts or a DataFrame, with a row per patient or a row per arm.

        `arm`, `outcome`, `successes`, `failures` and `trials` name columns, where the headings are not the usual
        ones. `success` and `failure` are the outcome values that count as such. `prior` and `higher_is_better`
        are as for `from_counts`.

        >>> rows = [{"drug": "A", "state": "cured"}, {"drug": "B", "state": "ill"}]
        >>> Trial.from_rows(rows, outcome="state", success="cured").best()["A"]
        5/6
        """
        from exactbeta.reading.counting import count_rows
        from exactbeta.reading.layouts.options import Options

        counted = count_rows(rows, Options.of(options, higher_is_better))
        return with_account(cls.from_counts(counted.counts, prior, higher_is_better, words, control), counted)

    @classmethod
    def mixture(
        cls,
        parts: Iterable[tuple[object, Trial]],
        higher_is_better: bool | None = None,
        words: object = None,
        control: str | None = None,
    ) -> Trial:
        """A joint posterior that is each trial's with the given probability; for putting some mass on a tie.

        >>> from exactbeta import Beta
        >>> tied = Trial({"A": Beta(2, 2), "B": SameAs("A")})
        >>> apart = Trial({"A": Beta(2, 1), "B": Beta(1, 2)})
        >>> dict(Trial.mixture([(1/4, tied), (3/4, apart)]).best())
        {'A': 7/8, 'B': 3/8}
        """
        pairs = list(parts) if isinstance(parts, Iterable) else []
        if not pairs or not all(isinstance(p, Sequence) and len(p) == 2 and isinstance(p[1], Trial) for p in pairs):
            raise UsageError("give a mixture as [(weight, trial), (weight, trial), ...]")
        first = pairs[0][1]
        if any(set(trial) != set(first) for _, trial in pairs):
            raise InputError("the trials of a mixture must have the same arms")
        if higher_is_better is None and any(trial.higher_is_better != first.higher_is_better for _, trial in pairs):
            raise InputError("these trials disagree on higher_is_better; give it to Trial.mixture")
        weights = [inputs.probability(weight, "a weight") for weight, _ in pairs]
        rates = mixed(weights, [[trial[name] for name in first] for _, trial in pairs])
        direction = first.higher_is_better if higher_is_better is None else higher_is_better
        return (
            object.__new__(cls)._fill(dict(zip(first, rates)), direction, first.rates[0].words, control).worded(words)
        )

    @classmethod
    def from_draws(
        cls, draws: object, higher_is_better: bool = True, words: object = None, control: str | None = None
    ) -> Trial:
        """Paired draws from any joint posterior. Results are estimates, with a `standard_error`.

        >>> best = Trial.from_draws({"A": [0.6, 0.7, 0.4, 0.8], "B": [0.5, 0.5, 0.5, 0.5]}).best()["A"]
        >>> float(best), best.standard_error
        (0.75, 0.25)
        """
        from exactbeta.model.rates.drawn import read_draws, refuse_transposed

        refuse_transposed(draws)
        return object.__new__(cls)._fill(read_draws(by_name(draws, "draws")), higher_is_better, words, control)


def with_account(trial: Trial, counted: Counted) -> Trial:
    """A new trial, given the notes on the table that it was read from."""
    trial.notes, trial.missing = tuple(map(trial.rates[0].words.in_notes, counted.notes)), counted.missing
    return trial
