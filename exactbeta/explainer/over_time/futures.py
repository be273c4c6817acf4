"""The predictive probability of final success, as a table of futures."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence

import numpy as np

from exactbeta.core.numbers.real import Real, total
from exactbeta.designs import wording
from exactbeta.designs.decisions import Decisions
from exactbeta.document.blocks import Block, Phrase, phrase, plural, say, show, table
from exactbeta.explainer.already_explained import in_booklet
from exactbeta.explainer.derivation import Step, step
from exactbeta.explainer.equations import Length, worked
from exactbeta.model import questions as q
from exactbeta.model.names import Names, distribution
from exactbeta.model.results.result import result
from exactbeta.model.trials.path import brief
from exactbeta.notation.tree import add

SHORT = Length(digits=12)  # for a term of a sum
_CHEAP = 1e-3  # nominal seconds; a dearer fraction is too long for a cell
_ADDED = 12  # terms that are worth adding up in writing


def cell(value: Real) -> Phrase:
    solved = value.closed(_CHEAP)
    return brief(result(solved if solved and solved.is_rational else value), 4)


def sum_of(question: q.Characteristic, terms: Sequence[Real], names: Names, length: Length) -> Block:
    short = 1 < len(terms) <= _ADDED
    working = worked(lambda put: add(map(put, terms)), SHORT.written) if short else ()
    return show(length.equation(question.label(names), *working, question.found))


def _runs(counts: Sequence[int]) -> str:
    """Counts in words, such as "0 to 3, 7"."""
    runs = [[k for _, k in run] for _, run in itertools.groupby(enumerate(counts), lambda pair: pair[1] - pair[0])]
    return ", ".join(f"{run[0]} to {run[-1]}" if len(run) > 1 else str(run[0]) for run in runs) or "none"


def _window(count: int, centre: int, length: Length) -> range:
    size = int(min(count, length.terms))
    start = min(max(0, centre - size // 2), count - size)
    return range(start, start + size)


class _Futures:
    def __init__(self, question: q.Characteristic, names: Names, length: Length) -> None:
        self.question, self.names, self.length = question, names, length
        self.decisions = Decisions(question.protocol)
        self.u, self.v, self.wins = self.decisions.futures(question.state)

    def _more(self, arm: int) -> Phrase:
        names = self.names
        return names.phrase("More {successes}{}", phrase(" on {}", names.arm(arm)) if len(names.rates) > 1 else ())

    def one_by_one(self) -> tuple[list[Block], list[Real]]:
        names, order = self.names, self.question.protocol.order
        pairs = sorted(itertools.product(range(len(self.u)), range(len(self.v))), key=lambda pair: pair[order[0]])
        flat = np.array([self.wins[pair] for pair in pairs])
        shown, rows = _window(len(pairs), int(np.argmax(flat != flat[0])), self.length), []
        for i, j in (pairs[k] for k in shown):
            more = zip(self.question.state, (i, j), (self.u, self.v))
            state = tuple((s + k, f + len(chances) - 1 - k) for (s, f), k, chances in more)
            final, verdict = cell(self.decisions.posterior(state)), "yes" if self.wins[i, j] else "no"
            counts: list[Phrase] = [(str((i, j)[arm]),) for arm in order]
            rows.append([*counts, cell(self.u[i] * self.v[j]), final, (verdict,)])
        last = phrase("Final {}", wording.probability(self.question.protocol, names))
        header: list[Phrase] = [*map(self._more, order), ("Probability",), last, ("Succeeds",)]
        terms = [self.u[i] * self.v[j] for i, j in pairs if self.wins[i, j]]
        return [table(header, rows), *_hidden(len(pairs) - len(shown))], terms

    def row_by_row(self) -> tuple[list[Block], list[Real]]:
        likeliest = max(range(len(self.u)), key=lambda i: self.u[i].constant)
        shown, rows, terms = _window(len(self.u), likeliest, self.length), [], []
        for i in shown:
            winners = np.flatnonzero(self.wins[i]).tolist()
            chance = total(self.v[j] for j in winners)
            terms += [self.u[i] * chance] if winners else []
            rows.append(((str(i),), cell(self.u[i]), (_runs(winners),), cell(chance), cell(self.u[i] * chance)))
        needs = self.names.phrase("Counts that succeed on {}", self.names.arm(1))
        blocks = [table([self._more(0), "Probability", needs, "Probability of these counts", "Product"], rows)]
        return [*blocks, *_hidden(len(self.u) - len(shown))], terms if len(shown) == len(self.u) else []


def _hidden(count: int) -> list[Block]:
    return [say("{} not shown.", f"{count:,} more {'row is' if count == 1 else 'rows are'}", lead="…")] if count else []


def steps(question: q.Characteristic, names: Names, length: Length) -> Iterator[Step]:
    found, now = _Futures(question, names, length), question.protocol.in_state(question.state).rates
    left = [len(found.u) - 1, len(found.v) - 1]
    each = [
        say(
            "The posterior of {} is {}, with {} still to come.",
            names.rate(j),
            distribution(now[j]),
            plural(left[j], "outcome"),
        )
        for j in question.protocol.order
    ]
    yield step("so_far", "Update on the data so far", say("The counts are {}.", question.so_far(names)), *each)
    by_rows = len(names.rates) > 1 and found.wins.size > length.terms
    blocks, terms = found.row_by_row() if by_rows else found.one_by_one()
    text = names.say(
        "List each possible number of further {successes}. Its probability is the binomial probability, averaged over "
        "the posterior.{} Then check whether the final posterior meets the rule for success:",
        names.phrase(" The {arms} are independent, so multiply their probabilities.") if len(names.rates) > 1 else (),
    )
    hint = "List every way that the trial can end. Find the predictive probability and the decision for each."
    yield step("futures", "List the possible endings", text, *blocks, hint=hint)
    added, words = sum_of(question, terms, names, length), "Add the probabilities of the endings that succeed."
    yield step("add", "Add the successful endings", in_booklet(say(words)), added, hint=words)
