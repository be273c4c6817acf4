"""`verify`: checks that are really computed, each by a route other than the one that gave the answer."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from exactbeta.designs.planned import Planned
from exactbeta.errors import LimitError, UndecidedError
from exactbeta.model import instances
from exactbeta.model import questions as q
from exactbeta.model.marginals import Basis, basis_of
from exactbeta.model.rates.beta import Beta
from exactbeta.model.rates.future import Future
from exactbeta.model.rates.mixture import Mixture
from exactbeta.model.rates.prior import Prior
from exactbeta.model.rates.summary import SummaryTable
from exactbeta.model.results.answering import ask
from exactbeta.model.results.composing import P
from exactbeta.model.results.groups import Answer
from exactbeta.model.results.result import Result, result
from exactbeta.model.results.several import Answers
from exactbeta.model.subjects import answer_of
from exactbeta.notation.printers import as_text
from exactbeta.verification import by_density, by_symmetry, of_rates
from exactbeta.verification.by_quadrature import quadrature
from exactbeta.verification.by_simulation import simulation
from exactbeta.verification.outcome import Outcome
from exactbeta.verification.quadrature import TooHard
from exactbeta.verification.report import Check, Report

_Route = Callable[[Sequence[Result]], Outcome]


def verify(subject: object) -> Report:
    """Check any answer, table, posterior or fitted prior by independent routes. The report has `passed` and `checks`.

    >>> from exactbeta import Beta, verify
    >>> report = verify(Beta(3, 2) > Beta(2, 3))
    >>> report.passed, report["quadrature"].status
    (True, 'passed')
    """
    from exactbeta.verification import of_designs

    if isinstance(subject, Planned):
        return of_designs.of_design(subject)
    if isinstance(subject, Answers):
        reports = [(i, verify(x)) for i, x in enumerate(subject, 1) if not isinstance(x, Beta) or _of_rate(x)]
        return Report(tuple(replace(x, name=f"answer {i}: {x.name}") for i, one in reports for x in one.checks))
    if isinstance(subject, SummaryTable):
        named = {f"{stage} {key}": x for stage, column in subject.items() for key, x in column.items()}
    elif isinstance(subject, Future):
        named = {"mean": subject.mean(), "sd": subject.std(), "95% interval": subject.interval()}
        k = int(subject.median())
        named |= {f"chance of {k:,}": P(subject == k), f"chance of at most {k:,}": subject.cdf(k)}
    elif isinstance(subject, Mixture) and subject.history:
        return Report(tuple(_checks(subject.weights)))
    elif isinstance(subject, Beta) and (own := _of_rate(subject)):
        return Report((own,))
    else:
        return Report(tuple(_checks(answer_of(subject, "verify"))))
    return Report(tuple(replace(x, name=f"{key}: {x.name}") for key, one in named.items() for x in _checks(one)))


def _of_rate(rate: Beta) -> Check | None:
    if basis_of([rate]) is not Basis.NUMBERS:
        return None
    if rate.history:
        return Check("prior × likelihood", *of_rates.update(rate, rate.history))
    return Check("fit", *of_rates.fit(rate, rate.fit)) if isinstance(rate, Prior) and rate.fit else None


def _checks(subject: Answer) -> list[Check]:
    if isinstance(subject, Result) and isinstance(subject.question, q.Characteristic):
        from exactbeta.verification import of_designs

        return of_designs.of_number(subject)
    results = [instances.of(answer)[0][0] for answer in subject.results]
    note = " (at sample values of the symbols)" if subject.results[0].symbolic else ""
    checks = []
    for name, run in _routes(results[0].asked):
        passed, detail = _made(run, results)
        checks.append(Check(name, passed, detail + note))
    for label, part in _parts(results):
        checks += [replace(x, name=f"{label}: {x.name}") for x in _checks(part) if x.name != "bounds"]
    return checks


def _routes(question: q.Question) -> Iterator[tuple[str, _Route]]:
    """The checks that apply to a question, each with its name."""
    yield "bounds", _bounds
    if isinstance(question, q.AnyComposed):
        from exactbeta.verification import of_formulas

        if isinstance(question, q.Calculation):
            yield "arithmetic", of_formulas.arithmetic
        if isinstance(question, q.Average):
            yield from (("quadrature", of_formulas.quadrature), ("simulation", of_formulas.simulation))
        return
    if compares := isinstance(question, q.Compare) or question.two_arm_order() is not None:
        yield "reverse ordering", by_symmetry.reverse
    if q.ranks(question):
        yield "identical arms", by_symmetry.identical
        if compares:
            yield "index range and normalisation", by_symmetry.finite_sum
    if isinstance(question, q.Best | q.Allocation):
        yield "sum over arms", by_symmetry.sum_over_arms
    if isinstance(question, q.Mode):
        yield "peak", by_density.peak
    if isinstance(question, q.DensestEnd):
        yield "highest density", by_density.level_ends
    yield from (("quadrature", quadrature), ("simulation", simulation))


def _made(run: _Route, results: Sequence[Result]) -> Outcome:
    """A check's outcome. The answer's own route can reach further than a check's, which then says why it stopped."""
    from exactbeta.model.results.averaging import NoAverage

    if results[0].sampled and run is not _bounds:
        return None, "only the draws are known"
    try:
        return run(results)
    except (TooHard, NoAverage, LimitError, UndecidedError) as reason:
        return None, str(reason).partition(";")[0]


def _parts(results: Sequence[Result]) -> Iterator[tuple[str, Result]]:
    """The answers that these were worked out from, each with its label."""
    for question in (one.asked for one in results):
        if isinstance(question, q.Search):
            yield from ((f"{as_text(question.variable)} = {k}", ask(tried)) for k, tried in question.tries)
        elif isinstance(question, q.Written):
            for label, leaf, value in zip(question.labels, question.leaves, question.answers):
                assert isinstance(leaf, q.AnyQuestion)
                yield as_text(label), result(value, leaf)


def _bounds(results: Sequence[Result]) -> Outcome:
    low, high = results[0].asked.bounds()
    if results[0].sampled and isinstance(results[0].asked, q.Variance | q.Deviation):
        high = None  # a sample's variance can exceed that of any distribution
    if low is None and high is None:
        return None, "this quantity can take any value"
    inside = all((low is None or r >= low) and (high is None or r <= high) for r in results)
    if low is None or high is None:
        span = f"at most {high}" if low is None else f"at least {low}"
    else:
        span = f"between {low} and {high}"
    return inside, span if inside else f"not {span}"
