"""The steps for the mean of a function of rates: split it into terms, work out each, and add them."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence

from exactbeta.core.numbers.real import Real
from exactbeta.document.blocks import listed, plural, say, show
from exactbeta.explainer.already_explained import Fact, Noted, Piece, if_all_known, once
from exactbeta.explainer.calculator.mean_terms import FactorMean, MeanTerm, terms_of
from exactbeta.explainer.derivation import Step, step
from exactbeta.explainer.earlier_parts import joint
from exactbeta.explainer.equations import (
    BETA,
    B,
    Length,
    Link,
    Links,
    a_,
    b_,
    density,
    equation,
    near,
    worked,
    x_,
)
from exactbeta.model import questions as q
from exactbeta.model.cases import cases, count_cases, independent
from exactbeta.model.expressions.pieces import Factor, only_in_polynomials
from exactbeta.model.expressions.slots import is_future, rate_slots
from exactbeta.model.marginals import Basis
from exactbeta.model.names import Names
from exactbeta.notation import numerals
from exactbeta.notation.tree import ONE, Expr, Mul, Neg, Sym, add, call, chain, integral, product, walk

_TERMS = 12  # of a sum that is written out in full


def steps(question: q.Average, names: Names, value: Real, length: Length) -> Iterator[Step]:
    label = question.label(names)
    if question.basis is Basis.SYMBOLS:
        yield _in_symbols(question, names)
        return
    if not independent(question.rates):
        yield _by_cases(question, names, value, length)
        return
    terms = terms_of(question, names, [rate.parts[0] for rate in question.rates], length)
    means = list({mean.label: mean for term in terms for mean in term.means}.values())
    if [(term.weight, len(term.means)) for term in terms] == [(Real.of(1), 1)]:
        (mean,) = means
        rules = [_rule(x) for x in dict.fromkeys(["powers", mean.rule]) if mean.rule != "region" or x == "region"]
        how = _how(question, terms) if mean.rule == "powers" and mean.label != label else ()
        line = length.equation(label, mean.label, *mean.forms, value)
        title = "Integrate over the region" if mean.rule == "region" else "Write it with Beta values"
        yield step(
            "beta values", title, *how, *rules, show(line), Noted(Fact((mean.label, joint(names)))), hint=f"{title}."
        )
        return
    short = len(terms) <= _TERMS
    split = [show(equation(label, _sign(terms, length), _sum(terms, lambda x: x.label, length)))]
    many = [say("That gives {}.", plural(len(terms), "term"))]
    hint = "Write it as a sum of terms, and take the mean of each."
    title = "Split the event into parts" if question.kind == "P" else "Split the mean into terms"
    if len(terms) == len(means) == 1:
        title, hint = "Take out the constant", "Write it as a constant times a simpler mean."
    yield step("terms", title, *_how(question, terms), *(split if short else many), hint=hint)
    if means:
        used = dict.fromkeys(["powers", *(x.rule for x in means)])
        is_region = all(x.rule == "region" for x in means)
        facts = [Fact((x.label, joint(names))) for x in means]
        lines = [length.equation(x.label, *x.forms, x.value) for x in means]
        shown = Length(_TERMS, length.digits) if length.terms == Length().terms else length
        blocks: list[Piece] = list(shown.each(range(len(lines)), lines.__getitem__))
        if len(lines) <= _TERMS:  # and what an earlier mean has needed is not worked again
            blocks = [once(fact, show(line)) for fact, line in zip(facts, lines)]
        title = "Integrate over the region" if is_region else "Write each mean with Beta values"
        pieces = if_all_known(facts, (), [*map(_rule, ["region"] if is_region else used), *blocks])
        yield step("beta values", title, pieces, hint=f"{title}.")
        links: Links = []
        if short:
            sign, total = worked(lambda put: _sum(terms, lambda x: put(x.value), length), length.written)
            links = ["≈" if sign == "≈" else _sign(terms, length), total]
        title = "Add the terms" if terms[1:] else "Multiply"
        result = near(value) if links[:1] == ["≈"] else length.links(value)
        yield step("total", title, show(equation(label, *links, *result)), hint=f"{title}.")


def _how(question: q.Average, terms: Sequence[MeanTerm]) -> Iterator[Piece]:
    slots = rate_slots(question.tree)
    counts = {slot for slot in slots if slot.patients is not None}
    averaged = only_in_polynomials(question.tree, [rate.parts[0] for rate in question.rates])
    sentences = {
        "Given its rate, a future count is binomial, so add over its values, each times its chance.": counts - averaged,
        "Given its rate, a future count is binomial, so put in the binomial moments first.": averaged,
        "Take each part of the range on its own. Write f for a density.": any(
            x.rule in ("range", "region") for term in terms for x in term.means
        ),
        "The mean of a sum is the sum of the means.": question.kind != "P" and terms[1:],
        "A constant factor can be taken outside the mean.": question.kind != "P"
        and len(terms) == 1
        and terms[0].means
        and terms[0].weight != Real.of(1),
        "For independent rates, the mean of a product is the product of the means.": slots[1:]
        and _has_products(question),
    }
    yield from (once(Fact(sentence), say("{}", sentence)) for sentence, applies in sentences.items() if applies)


def _has_products(question: q.Average) -> bool:
    _, pieces = question.pieces([rate.parts[0] for rate in question.rates])
    return any(sum(x != Factor() for x in factors) > 1 for piece in pieces for factors in piece.terms)


def _rule(name: str) -> Piece:
    r, s = Sym("r"), Sym("s")
    powers = say(
        "Multiplying the density of {} by {} moves its shapes, so the mean of that product is {}.",
        BETA,
        x_**r * (1 - x_) ** s,
        B(a_ + r, b_ + s) / B(a_, b_),
    )
    sentences = {
        "powers": powers,
        "range": say(
            "Over part of the range, the integral of the moved density is a CDF: {} is the CDF of {} at {}.",
            call("I", x_, r, s),
            call("Beta", r, s),
            x_,
        ),
        "log": say(
            "A factor {} is a derivative in the first shape, and {} in the second. They give the digamma function {}, "
            "which is the derivative of {}, and its own derivatives.",
            call("ln", x_),
            call("ln", 1 - x_),
            Sym("ψ"),
            call("ln", call("Γ", x_)),
        ),
        "region": say(
            "Multiply the densities, and integrate over the region where the condition holds, from the inside out."
        ),
    }
    return once(("mean as Beta values", name), sentences[name])


def _sum(terms: Sequence[MeanTerm], write: Callable[[FactorMean], Expr], length: Length) -> Expr:
    written_terms = []
    for term in terms:
        weight, own = length.exact(term.weight) or numerals.rounded(term.weight, 6), [*map(write, term.means)]
        size = weight.of if isinstance(weight, Neg) else weight
        whole_term = product(size, *own) if size == ONE or not own else Mul((size, *own))
        written_terms.append(Neg(whole_term) if isinstance(weight, Neg) else whole_term)
    return add(written_terms)


def _sign(terms: Sequence[MeanTerm], length: Length) -> str:
    """≈ if `_sum` rounds a weight, and otherwise =."""
    return "=" if all(length.exact(term.weight) for term in terms) else "≈"


def _by_cases(question: q.Average, names: Names, value: Real, length: Length) -> Step:
    """For mixtures and tied arms: the mean in each case, as Beta values, and then their weighted total."""
    label, weighted = question.label(names), cases(question.rates)
    noun, nouns = ("chance", "chances") if question.kind == "P" else ("mean", "means")
    blocks: list[Piece] = [say("Find the {} in each case, and weight it by the probability of that case.", noun)]
    links: list[Link] = []
    if count_cases(question.rates) <= _TERMS:
        means = [question.in_case(parts) for _, parts in weighted]
        lines, rules = [], []
        for i, ((_, parts), mean) in enumerate(zip(weighted, means), 1):
            terms = terms_of(question, names, parts, length)
            in_full = len(terms) <= _TERMS and all(x.forms for term in terms for x in term.means)
            forms = (_sign(terms, length), _sum(terms, lambda x: x.forms[0], length)) if in_full else ()
            rules += [x.rule for term in terms for x in term.means if in_full]
            lines.append(length.equation(Sym("e", str(i)), *forms, mean))
        blocks += [*map(_rule, dict.fromkeys(rules)), say("Case by case, the {} are", nouns), show(*lines), say("So")]
        links.append(lambda put: add(Mul((put(weight), put(mean))) for (weight, _), mean in zip(weighted, means)))
    total = show(length.equation(label, *links, value))
    return step("total", "Average over the cases", *blocks, total, hint=f"Find the {noun} in each case, and weight it.")


def _in_symbols(question: q.Average, names: Names) -> Step:
    if question.ends:
        t = Sym("u" if x_ in question.ends else "x")
        area = integral(t, density(*names.shapes(0), t), *question.ends)
        line = chain(question.label(names), area, numerals.formula(question.formula()))
        words = say("A probability is an area under the density:")
        return step("integrate", "Integrate the density", words, show(line), hint="Integrate the density.")
    terms = []
    for weight, powers in question.powers():
        ratios = [
            B(*(numerals.formula(k + x) for x, k in zip(v.shapes, pair))) / B(*v.shapes)
            for v, pair in powers.items()
            if pair != (0, 0)
        ]
        negative = weight.could_extract_minus_sign()
        term = product(numerals.formula(-weight if negative else weight), *ratios)
        terms.append(Neg(term) if negative else term)
    line = chain(question.label(names), add(terms), numerals.formula(question.formula()))
    provisos = [say("This holds if {}.", listed(found))] if (found := question.provisos()) else []
    hint = "Write each term with Beta values, and cancel."
    has_count = any(is_future(x) for x in walk(question.label(names)))
    counted = say("Given the rate, a future count is binomial, so first average over it.") if has_count else None
    return step(
        "beta values", "Write each mean with Beta values", counted, _rule("powers"), show(line), *provisos, hint=hint
    )
