"""The working for a formula: each quantity in it once, and then the substitution. A search shows its last two tries."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from typing import TypeAlias

from exactbeta.core.numbers import rounding
from exactbeta.core.numbers.conversions import whole
from exactbeta.core.numbers.real import Real
from exactbeta.document.blocks import Paragraph, listed, phrase, say, show
from exactbeta.errors import InputError
from exactbeta.explainer.already_explained import Fact
from exactbeta.explainer.calculator import averages
from exactbeta.explainer.derivation import Step, only_once, step
from exactbeta.explainer.earlier_parts import arm_of, joint
from exactbeta.explainer.equations import Length, Links, decimal, equation, j_, near
from exactbeta.explainer.one_rate import quantiles
from exactbeta.explainer.shared_steps.beta_values import FACTORS, beta_value, rising
from exactbeta.model import questions as q
from exactbeta.model.cases import independent
from exactbeta.model.expressions.evaluator import Evaluator
from exactbeta.model.marginals import Basis
from exactbeta.model.names import Names
from exactbeta.model.questions.composite import identity
from exactbeta.model.results.groups import Interval
from exactbeta.notation import numerals
from exactbeta.notation.tree import (
    PI,
    Call,
    Chain,
    Expr,
    Frac,
    Over,
    add,
    call,
    chain,
    children,
    expr,
    is_numeral,
    rewrite,
    substituted,
    summation,
    walk,
)

Work: TypeAlias = Callable[[q.AnyQuestion, Names, Mapping[int, Real], None, Length], Iterator[Step]]
"""What gives the steps for any question."""

_LAST_STEPS = {"Var": "Subtract the square of the mean", "sd": "Take the square root"}
_LISTED = 8  # values of functions or terms of a sum that are written out before they are combined


def of_leaves(question: q.Written, length: Length, work: Work) -> Iterator[Step]:
    """The working for each quantity that the question uses, unless the reader has seen it already."""
    pairs = list(zip(question.leaves, question.answers))
    for leaf, value in reversed(pairs) if question.kind == "Var" else pairs:  # the mean before the mean square
        assert isinstance(leaf, q.AnyQuestion)
        names = Names(leaf.rates)
        yield from only_once(
            [Fact((identity(leaf), joint(names)))], work(leaf, names, {arm_of(leaf): value}, None, length)
        )


def steps(question: q.AnyComposed, names: Names, value: Real, length: Length, work: Work) -> Iterator[Step]:
    if isinstance(question, q.Search):
        yield from _search(question, length, work)
    elif isinstance(question, q.Average):
        yield from of_leaves(question, length, work)
        yield from averages.steps(question, names, value, length)
    elif question.is_claim:
        yield from of_leaves(question, length, work)
        yield step("compare", "Compare", say("Here {}.", _sides(question, names)), hint="Compare the two sides.")
    else:
        yield from _formula(question, names, value, length, work)


def interval(answer: Interval, names: Names, length: Length) -> Iterator[Step]:
    """Both ends of the interval for a function, from those for what it is a function of."""
    ends = [(end.asked, end.value) for end in answer if isinstance(end.asked, q.Calculation)]
    title, words = _rule(ends[0][0], names)
    formulas = [chain(end.label(names), end.shown(end.tree, names)) for end, _ in ends]
    yield step("goal", title, words, show(*formulas), hint=f"{title}.")
    inner = [(end.inner_quantile, end.answers[end.inner_place]) for end, _ in ends]
    yield from quantiles.steps(Names(inner[0][0].rates), sorted(inner, key=lambda pair: pair[0].p))
    lines = [equation(end.label(names), *substitution(end, names, x, length)) for end, x in ends]
    yield step("substitute", "Substitute", show(*lines), hint="Put each quantile into the function.")


def _formula(question: q.Calculation, names: Names, value: Real, length: Length, work: Work) -> Iterator[Step]:
    label, formula = question.label(names), question.shown(question.tree, names)
    if not question.leaves and question.basis is Basis.SYMBOLS:
        peak = say("The log of the density has slope 0 at the peak. Solve that equation:") if question.kind else None
        line = chain(label, formula, numerals.formula(question.formula()))
        yield step(
            "substitute", "Find the peak" if peak else "Simplify", peak, show(line), hint="Simplify the formula."
        )
        return
    if not question.leaves:
        yield _by_hand(formula, value, length)
        return
    if question.kind:
        title, words = _rule(question, names)
        yield step("goal", title, words, show(chain(label, formula)), hint=f"{title}.")
    elif len(question.leaves) > 1:
        needs = say("The formula needs {}. Find each of them, and then substitute.", listed(question.labels))
        yield step("goal", "What is needed", needs, hint="Find each quantity in the formula on its own.")
    yield from of_leaves(question, length, work)
    if question.basis is Basis.SYMBOLS:
        parts = [
            numerals.formula(leaf.formula()) if leaf.basis is Basis.SYMBOLS else length.written(x, tidy=False)[1]
            for leaf, x in zip(question.leaves, question.answers)
        ]
        filled = question.shown(question.tree, names, parts)
        line = chain(label, formula, filled, numerals.formula(question.formula()))
    else:
        line = equation(label, formula, *substitution(question, names, value, length))
    is_ratio = isinstance(question.tree, Frac) and question.kind in ("P", "E")
    title = "Divide" if is_ratio else _LAST_STEPS.get(question.kind, "Substitute")
    yield step("substitute", title, show(line), hint="Put the values into the formula.")


def _rule(question: q.Calculation, names: Names) -> tuple[str, Paragraph]:
    """Why a summary is the formula that it is."""
    kind = question.kind
    if kind == "Var":
        return "Write the variance with means", say("A variance is the mean square, less the square of the mean:")
    if kind == "sd":
        return "Start from the variance", say("The standard deviation is the square root of the variance:")
    if kind in ("median", "quantile"):
        inner = question.inner_quantile
        of = inner.of.noun(Names(inner.rates))
        words = "As {} rises, {} moves in one direction only, so the function takes a quantile to a quantile:"
        return "Carry the quantile through the function", say(words, of, children(question.label(names))[0])
    if kind == "E" and not isinstance(question.tree, Frac):
        return "Start from the first rate", say(
            "The best rate differs from the first by the loss of choosing the first:"
        )
    if not isinstance(question.tree, Frac):
        return "Use the opposite event", say("An event and its opposite have probabilities that add up to 1:")
    if kind == "P":
        words = "A conditional probability is the chance that both hold, over the chance of the condition:"
    else:
        words = "Write I for 1 where the condition holds, and 0 elsewhere. The conditional mean is then a ratio:"
    return "Write the condition as a ratio", say(words)


def substitution(question: q.Calculation, names: Names, value: Real, length: Length) -> Links:
    """The formula with numbers in it, and its value. Rounded ones have enough digits to give its first four."""
    exact = [length.exact(x, tidy=True) for x in question.answers]
    digits = 6
    for digits in (6, 10, 15, 25):
        with suppress(InputError):
            rough = {i: _rounded(x, digits) for i, x in enumerate(question.answers) if exact[i] is None}
            if not rough or numerals.rounded(question.value_with(rough), 4) == numerals.rounded(value, 4):
                break
    signs, shown = zip(*(("=", x) if x else decimal(part, digits) for x, part in zip(exact, question.answers)))
    filled = question.shown(question.tree, names, shown)
    if scored := _with_z(question.tree, Evaluator(question.answers)):
        return ["≈" if "≈" in signs else "=", filled, "≈", question.shown(scored, names, shown), *near(value, 4)]
    return ["≈", filled, *near(value, 4)] if "≈" in signs else [filled, *length.links(value)]


def _with_z(formula: Expr, scope: Evaluator) -> Expr | None:
    """The formula with a decimal z in each Φ(z), as a table of the normal CDF needs; or None if it has that already."""

    def scored(node: Expr) -> Expr | None:
        if isinstance(node, Call) and node.name == "Φ" and not is_numeral(node.args[0]):
            return call("Φ", decimal(scope.real(node.args[0]))[1])
        return node if isinstance(node, Over) else None

    with suppress(InputError):  # a part that the value does not need may have no meaning
        return changed if (changed := rewrite(formula, scored)) != formula else None
    return None


def _rounded(value: Real, digits: int) -> Real:
    number = rounding.certain(value, digits)
    return Real.of(Fraction(number)) if abs(number.adjusted()) < 1000 else value


def _by_hand(formula: Expr, value: Real, length: Length) -> Step:
    """A line with no rate in it: the value of each function, sum or integral, and then of the whole."""
    parts = list(dict.fromkeys(_outermost(formula)))
    if not parts or len(parts) > _LISTED:
        return step("substitute", "Work it out", show(length.equation(formula, value)), hint="Work it out.")
    values = [Evaluator().real(part) for part in parts]
    lines = [
        equation(part, "≈", z, *near(x))
        if (z := _with_z(part, Evaluator()))
        else length.equation(part, *_spelled_out(part, length), x)
        for part, x in zip(parts, values)
    ]
    if parts == [formula]:
        return step("substitute", "Work it out", show(*lines), hint="Use the definition.")
    whole = length.equation(formula, lambda put: rewrite(formula, dict(zip(parts, map(put, values))).get), value)
    blocks = say("First the parts:"), show(*lines), say("So"), show(whole)
    return step("substitute", "Work it out", *blocks, hint="Find each part on its own, and then put them together.")


def _outermost(node: Expr) -> Iterator[Expr]:
    if isinstance(node, Over) or (isinstance(node, Call) and node.name != "√"):
        yield node
    else:
        yield from (part for child in children(node) for part in _outermost(child))


def _spelled_out(part: Expr, length: Length) -> Links:
    """The definition of a Beta value, a Gamma value, a binomial probability or a short sum, at these numbers."""
    scope = Evaluator()
    match part:
        case Call("B", (a, b)):
            return list(beta_value(scope.number(a), scope.number(b), length).members[1:2])
        case Call("C", (top, bottom)) if whole(n := scope.number(top), k := scope.number(bottom)) and 0 <= k <= n:
            return [call("!", n) / (call("!", k) * call("!", n - k))]
        case Call("dbinom" | "pbinom" as name, (count, size, p)) if (
            whole(k := scope.number(count), n := scope.number(size)) and 0 <= k <= n
        ):
            j = expr(k) if name == "dbinom" else j_
            chance = call("C", n, j) * p**j * (1 - p) ** (n - k if name == "dbinom" else n - j)
            return [chance if name == "dbinom" else summation(j_, 0, k, chance)]
        case Call("Γ", (of,)) if whole(x := scope.number(of)):
            return [call("!", x - 1)]
        case Call("Γ", (of,)) if 1 < (x := scope.number(of)) < FACTORS:
            start = call("√", PI) if 2 * (x % 1) == 1 else call("Γ", x % 1)
            return [rising((x % 1, int(x))) * start]
        case Over("Σ", index, body, ends) if (
            0 < (high := scope.number(ends[1])) - (low := scope.number(ends[0])) < _LISTED
        ):
            if not any(isinstance(x, Over) for x in walk(body)):
                return [add(substituted(body, index, expr(k)) for k in range(int(low), int(high) + 1))]
    return []


def _search(question: q.Search, length: Length, work: Work) -> Iterator[Step]:
    n = question.variable
    skipped = " Pass over any number at which the condition has no meaning." if question.skipped else ""
    plan = say("Try each whole number {} in turn, starting from 0, until {}.{}", n, question.condition, skipped)
    laws = None
    if question.laws:
        updated = any(rate.history for rate in question.tries[-1][1].rates)
        rule = "An update adds the {successes} to the first shape, and the {failures} to the second. So {}."
        laws = Names(question.tries[-1][1].rates).say(rule if updated else "Here {}.", listed(question.laws))
    yield step("goal", "Search", laws, plan, hint="Work out the condition at one value after another, until it holds.")
    for k, tried in question.tries:
        names, holds = Names(tried.rates), k == question.found
        rates = phrase(", {}", names.givens()) if tried.rates and independent(tried.rates) else ()
        start = say("At {}{}.", chain(n, k), rates) if rates else say("Take {}.", chain(n, k))
        yield step("try", f"Try {k:,}", start)
        yield from (replace(one, hint="") for one in of_leaves(tried, length, work))
        verdict = say("Here {}, so the condition {}.", _sides(tried, names), "holds" if holds else "fails")
        yield step("try", f"The condition {'holds' if holds else 'fails'} at {k:,}", verdict)


def _sides(tried: q.Calculation, names: Names) -> tuple[str | Expr, ...]:
    """The value of each side of the condition, with enough digits to tell it from the others."""
    chains = [x for x in walk(tried.tree) if isinstance(x, Chain) and x.signs[0] not in ("and", "or")]
    scope, found = Evaluator(tried.answers), []
    for one in chains:
        with suppress(InputError):  # a later condition may have no meaning where an earlier one fails
            values = [scope.real(side) for side in one.members]
            digits = next((d for d in (4, 6, 10) if len({numerals.rounded(x, d) for x in values}) == len(values)), 15)
            found += [
                equation(tried.shown(side, names), *near(x, digits))
                for side, x in zip(one.members, values)
                if not is_numeral(side)
            ]
    return listed(found) if found else phrase("the test is {}", tried.label(names))
