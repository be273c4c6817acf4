"""Bayes' table for a mixture, and Bayes factors."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence

from exactbeta.core.numbers.conversions import whole
from exactbeta.core.numbers.real import Real, total
from exactbeta.document.blocks import Block, Phrase, listed, phrase, say, show, table
from exactbeta.explainer import earlier_parts
from exactbeta.explainer.already_explained import WHERE, Fact, Noted, Piece, if_known
from exactbeta.explainer.derivation import Step, only_once, step
from exactbeta.explainer.equations import BETA, B, Length, a_, b_, decimal, kernel, near, worked
from exactbeta.explainer.shared_steps.beta_values import factorials
from exactbeta.explainer.shared_steps.update import definition
from exactbeta.model import questions as q
from exactbeta.model.cases import cases
from exactbeta.model.marginals import Marginal
from exactbeta.model.names import Names, distribution, nouns_for_parts, written_part, written_parts
from exactbeta.model.parts import Part, Point
from exactbeta.model.results.result import result
from exactbeta.model.updating import likelihood
from exactbeta.notation import numerals
from exactbeta.notation.tree import Chain, Expr, Frac, Sym, add, call, chain, expr, mul, product

_SHORT = Length(digits=12)  # in a table or a product, a longer fraction hides the pattern
_HEAVIEST = 11  # rows of a long table: those that carry the most posterior weight
_LISTED = 6  # updated components that fit in a sentence
_COLUMNS = "Prior", "Likelihood", "Product", "Posterior"
_s, _f = Sym("s"), Sym("f")


def in_its_nouns(rate: Marginal, pieces: Callable[[str, str], Iterable[Piece]]) -> Piece:
    """Pieces that call a mixture's parts hypotheses, if a Bayes factor has compared them, and else as usual."""
    past, usual = rate.history, pieces(*nouns_for_parts(rate.parts))
    compared = past and _chances(past.prior.parts, int(past.successes), int(past.failures))
    return if_known(compared, pieces("hypothesis", "hypotheses"), usual)


def _chance(part: Part, shown: Expr, s: int, f: int) -> Expr:
    """The chance of one sequence of outcomes."""
    if isinstance(part, Point) and isinstance(shown, Frac):
        # Even a first power is written, since a bare fraction before a bracket reads as a mixed number.
        return mul(base**count for base, count in ((shown, s), (expr(1 - part.p), f)) if count)
    if isinstance(part, Point):
        return kernel(s, f, shown)
    return B(part.a + s, part.b + f) / B(part.a, part.b)


def _is_decimal(part: Part, shown: Expr) -> bool:
    return isinstance(part, Point) and shown == numerals.terminating(part.p)


def _cell(value: Real, in_decimals: bool = False, digits: int = 7) -> Phrase:
    """A fraction that can be taken in at a glance; otherwise a decimal."""
    sign, shown = decimal(value) if in_decimals else Length(digits=digits).written(value)
    return (shown,) if sign == "=" else ("≈ ", shown)


def _why(names: Names, parts: list[Part], s: int, f: int) -> Block:
    theta = names.symbols[0] if len(names.rates) == 1 else Sym("θ")
    words = phrase("At a rate {}, the likelihood of the observed sequence is {}.", theta, kernel(s, f, theta))
    if all(isinstance(part, Point) for part in parts):
        return say("{}", words)
    average = B(a_ + s if s else a_, b_ + f if f else b_) / B(a_, b_)
    return say("{} For a {} prior, average over {} to get {}.", words, BETA, theta, average)


def _data(names: Names, s: int, f: int, of: Phrase = ()) -> list[Piece]:
    return [definition(names), say("The data{} are {}.", of, names.tally(s, f))]


def _chances(parts: Sequence[Part], s: int, f: int) -> Fact:
    """The fact that the reader has seen the chance which each of these gives to the data."""
    return Fact(("chances", *map(written_part, parts), s, f))


def bayes_table(names: Names, j: int, length: Length) -> Iterator[Step]:
    """The table, or a reference to it if an earlier part made it."""
    fact = Fact(("bayes table", earlier_parts.joint(Names([names.rates[j]]))))
    whose = phrase(" for {}", names.arm(j)) if len(names.rates) > 1 else ()
    reference = say("Use the posterior{} from {}.", whose, WHERE)
    return only_once([fact], _table(names, j, length), [reference])


def _table(names: Names, j: int, length: Length) -> Iterator[Step]:
    rate = names.rates[j]
    assert rate.history
    prior, s, f = rate.history.prior, int(rate.history.successes), int(rate.history.failures)
    chances = [part.likelihood(s, f) for part in prior.parts]
    sizes = [weight * chance for weight, chance in zip(prior.mixing.weights, chances)]
    shown, as_written = list(range(len(chances))), written_parts(prior.parts)
    if hidden := len(chances) - _HEAVIEST if len(chances) > max(length.terms, _HEAVIEST) else 0:
        shown = sorted(sorted(shown, key=lambda i: sizes[i].ball(30).mid())[-_HEAVIEST:])
    one, several = nouns_for_parts(prior.parts)
    omitted = say(
        "The other {} {} are not shown. Their posterior probabilities are no higher than any in the table.",
        f"{hidden:,}",
        several,
        lead="…",
    )
    of = names.phrase(" for {}", names.arm(j)) if len(names.rates) > 1 else ()
    working: list[Piece] = [
        *_data(names, s, f, of),
        _why(names, list(prior.parts), s, f),
        say("The likelihood {} each {} is", "at" if one == "value" else "of", one),
        show(*(_likelihood(_name(j, i, names), prior.parts[i], as_written[prior.parts[i]], s, f) for i in shown)),
        omitted if hidden else None,
    ]
    yield step(
        "likelihood",
        "Find the likelihoods",
        if_known(_chances(prior.parts, s, f), [say("The likelihoods were found in {}.", WHERE)], working),
        hint=f"How probable does each {one} make the data?",
    )
    in_decimals = all(_is_decimal(*pair) for pair in as_written.items())
    decimal_weights = in_decimals and all(decimal(weight)[0] == "=" for weight in prior.mixing.weights)
    rows = [
        [
            (_row_name(prior.parts[i], as_written[prior.parts[i]], names.symbols[j], one),),
            _cell(prior.mixing.weights[i], decimal_weights),
            *(_cell(x, in_decimals) for x in (chances[i], sizes[i], rate.mixing.weights[i])),
        ]
        for i in shown
    ]
    rows.append([("Total",), _cell(Real.of(1)), (), _cell(total(sizes), in_decimals, 9), _cell(Real.of(1))])
    updated = [written_part(part) for part in rate.variables]
    each = "each Beta prior" if len(updated) > 1 else "the Beta prior"
    to = phrase(", which gives {}", listed(updated)) if 0 < len(updated) <= _LISTED else ()
    yield step(
        "bayes table",
        "Update the probabilities",
        say("Multiply each prior probability by its likelihood. Then divide each product by the total:"),
        in_its_nouns(rate, lambda noun, _: [table((noun.capitalize(), *_COLUMNS), rows)]),
        say("The totals include the {} that are not shown.", several) if hidden else None,
        say("Also update {} with the data{}.", each, to) if updated else None,
        hint="Posterior probabilities are proportional to prior probability times likelihood.",
    )


def posterior(rate: Marginal) -> Block | None:
    """A sentence that gives an updated mixture whole, if its weights alone would not, and it fits on a line."""
    if not (rate.history and rate.variables and len(rate.parts) <= _LISTED):
        return None
    shown = written_parts(rate.parts)
    laws = [call("point", shown[part]) if isinstance(part, Point) else shown[part] for part in rate.parts]
    sign, law = worked(lambda put: add(map(product, map(put, rate.mixing.weights), laws)), Length(digits=7).written)
    return say("{} posterior is the mixture {}.", "The" if sign == "=" else "With its weights rounded, the", law)


def _row_name(part: Part, shown: Expr, rate: Sym, noun: str) -> Expr:
    return chain(rate, "=" if isinstance(part, Point) else "~", shown) if noun == "hypothesis" else shown


def _name(j: int, i: int, names: Names) -> Sym:
    return Sym("M", f"{names.tags[j] if len(names.rates) > 1 else ''}{i + 1}")


def _likelihood(name: Sym, part: Part, shown: Expr, s: int, f: int) -> Chain:
    value, formula = part.likelihood(s, f), _chance(part, shown, s, f)
    if isinstance(part, Point) or not whole(part.a, part.b):
        return _SHORT.equation(name, formula, *near(value) if _is_decimal(part, shown) else [value])
    above, below = factorials(part.a + s, part.b + f), factorials(part.a, part.b)
    return _SHORT.equation(name, formula, above if part.a == part.b == 1 else above / below, value)


def _marginal(name: Sym, prior: Marginal, s: int, f: int, length: Length) -> Chain:
    weighted, shown = cases([prior]), written_parts(prior.parts)
    weights = [_SHORT.exact(weight) for weight, _ in weighted]
    terms = [product(w, _chance(part, shown[part], s, f)) for w, (_, (part,)) in zip(weights, weighted) if w]
    if len(prior.parts) == 1:
        return _likelihood(name, prior.parts[0], shown[prior.parts[0]], s, f)
    formula = add(terms) if len(terms) == len(weighted) <= length.terms else None
    return _SHORT.equation(name, formula, likelihood(prior, s, f))


def two_priors(question: q.TwoPriors, names: Names, length: Length) -> Iterator[Step]:
    s, f, letters = question.successes, question.failures, (Sym("M", "1"), Sym("M", "2"))
    parts = [part for rate in question.rates for part in rate.parts]
    yield step(
        "likelihood",
        "Find the likelihoods",
        say("The first hypothesis is {}, and the second is {}.", question.hypothesis(0), question.hypothesis(1)),
        *_data(names, s, f),
        _why(names, parts, s, f),
        say("The likelihoods of the two hypotheses are"),
        show(*(_marginal(name, rate, s, f, length) for name, rate in zip(letters, question.rates))),
        Noted(_chances(parts, s, f)) if len(parts) == len(letters) else None,
        hint="How probable does each hypothesis make the data?",
    )
    yield _divide(question, names, letters, [likelihood(rate, s, f) for rate in question.rates])


def _divide(question: q.Question, names: Names, letters: Sequence[Sym], values: Sequence[Real]) -> Step:
    """The last likelihood is that of the second hypothesis, and the product of the others is that of the first."""
    label, ratio = question.label(names), mul(letters[:-1]) / letters[-1]
    line = _SHORT.equation(label, ratio, lambda put: mul(map(put, values[:-1])) / put(values[-1]), question.value())
    words = say(
        "The Bayes factor {} is the ratio of the likelihoods. A binomial coefficient would cancel in this ratio:",
        label,
    )
    return step(
        "divide",
        "Divide",
        words,
        show(line),
        hint="Divide the first hypothesis's likelihood by the second hypothesis's.",
    )


def separate_rates(question: q.SeparateRates, names: Names, length: Length) -> Iterator[Step]:
    counts, average = question.counts(), B(a_ + _s, b_ + _f) / B(a_, b_)
    letters = [*(Sym("M", tag) for tag in names.tags), Sym("M", "all")]
    lines = [_marginal(name, *counted, length) for name, counted in zip(letters, counts)]
    yield step(
        "likelihood",
        "Find the likelihoods",
        definition(names),
        names.say("First suppose that each {arm} has its own rate."),
        names.say("For {} {successes} and {} {failures}, a {} prior gives the likelihood {}:", _s, _f, BETA, average),
        show(*lines[:-1]),
        say("Now suppose that there is one common rate, and pool all {} outcomes:", f"{sum(counts[-1][1:]):,}"),
        show(lines[-1]),
        hint="Find the likelihood with separate rates. Then find the likelihood with all outcomes pooled.",
    )
    yield _divide(question, names, letters, [likelihood(*counted) for counted in counts])


def odds_gained(question: q.OddsGained, names: Names, length: Length) -> Step:
    after, before = question.after().value(), question.before().value()
    priors = listed([distribution(rate) for rate in question.before().rates])
    line = length.equation(
        question.label(names),
        lambda put: put(after) / put(1 - after) / (put(before) / put(1 - before)),
        question.value(),
    )
    return step(
        "odds",
        "Divide the odds",
        say(
            "Under the prior{}, {}, the same calculation gives {}.",
            "s" if len(names.rates) > 1 else "",
            priors,
            result(before).shown(4, 12),
        ),
        say("The Bayes factor is the posterior odds divided by the prior odds:"),
        show(line),
        hint="Find the event's probability under the prior too. Divide the posterior odds by the prior odds.",
    )
