"""Every equation of every derivation is evaluated, from its tree, its text and its LaTeX."""

import random
from dataclasses import replace

import pytest
import sympy

from exactbeta import Beta, ExactBetaError, Mixture, P, Trial, check, explain
from exactbeta.checker.meanings import tolerance
from exactbeta.checker.meanings.setting import Setting
from exactbeta.document import formats
from exactbeta.document.blocks import Document, Equations
from exactbeta.explainer.booklet import Booklet
from exactbeta.model import instances
from exactbeta.model.names import Names
from exactbeta.notation.tree import Chain, Num, rewrite, walk
from tests.checker.chains import marked_chains
from tests.random_problems import any_result, singly, small_shape

METHODS = ["sum", "integral", "recurrence", "fisher", "series"]


def assert_every_link_holds(subject, derivation, ends_in_equations=True):
    answers = [instances.of(answer)[0] for answer in singly(subject)]
    first, values = answers[0]
    scope, findings = marked_chains(Setting(first, given=values), derivation.equations)
    assert not findings, (findings[0].reason, derivation)
    for (answer, _), last in zip(answers, derivation[-1].equations * ends_in_equations):
        assert last.members[0] == answer.question.label(Names(answer.question.rates))
        final = last.members[-1]
        assert tolerance.close(scope.real(final), answer.value, tolerance.slack(final, scope))


def two_arm_derivations(seed):
    draw = random.Random(seed)
    kind = draw.choice(["whole", "whole", "half", "mixed"])
    a, b, c, d = (small_shape(draw, kind) for _ in range(4))
    answer = P(Beta(a, b) > Beta(c, d))
    for method in METHODS:
        try:
            yield answer, explain(answer, method)
        except ExactBetaError as error:
            assert "the methods that apply are" in str(error)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(40))
def test_every_method(seed):
    for answer, derivation in two_arm_derivations(seed):
        assert_every_link_holds(answer, derivation)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(300))
def test_every_quantity(seed):
    subject = any_result(random.Random(seed))
    assert_every_link_holds(subject, explain(subject))


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(100))
def test_every_quantity_in_a_booklet(seed):
    subject, booklet = any_result(random.Random(seed)), Booklet()
    for where in "12":  # the second time, nothing general is said
        assert_every_link_holds(subject, booklet.solve(subject, where), ends_in_equations=False)


@pytest.mark.parametrize(
    "shapes", [(30, 45, 28, 40), (30.5, 70.5, 4.5, 40.5), (2.3, 4.7, 25, 40), (200, 300, 180, 290)]
)
def test_abridged_derivations(shapes):
    answer = P(Beta(*shapes[:2]) > Beta(*shapes[2:]))
    derivation = explain(answer)
    assert "not shown" in derivation.render()
    assert_every_link_holds(answer, derivation)


@pytest.mark.parametrize(
    "shapes", ["a b c d", "a b 2 3", "2 3 a b", "a 2 c 3", "a b 1/2 3/2", "3 b 1/2 1/2", "a 1/2 2 1/2"]
)
def test_symbolic_derivations(shapes):
    a, b, c, d = (sympy.Symbol(x) if x.isalpha() else sympy.Rational(x) for x in shapes.split())
    answer = P(Beta(a, b) > Beta(c, d))
    assert_every_link_holds(answer, explain(answer))


def printed(chains, format):
    return formats.render(Document((), tuple(Equations((chain,)) for chain in chains)), format)


@pytest.mark.slow
@pytest.mark.parametrize("format", ["text", "latex", "markdown"])
@pytest.mark.parametrize("seed", range(20))
def test_the_checker_accepts_the_explainer(seed, format):
    for answer, derivation in two_arm_derivations(seed):
        verdict = check(answer, printed(derivation.equations, format))
        assert verdict.correct, (verdict, printed(derivation.equations, format))


@pytest.mark.slow
@pytest.mark.parametrize("format", ["text", "latex"])
@pytest.mark.parametrize("seed", range(25))
def test_a_planted_slip_is_located(seed, format):
    draw = random.Random(seed)
    answer = P(Beta(draw.randint(1, 6), draw.randint(1, 6)) > Beta(draw.randint(1, 5), draw.randint(2, 5)))
    chains = explain(answer, "sum").equations
    i = draw.randrange(4, len(chains))
    k = draw.randrange(1, len(chains[i].members))
    victim = draw.choice([x for x in walk(chains[i].members[k]) if isinstance(x, Num)])
    wrong = replace(victim, digits=str(int(victim.digits) + 2) if victim.digits.isdigit() else "0.0123")
    members = list(chains[i].members)
    members[k] = rewrite(members[k], lambda x: wrong if x is victim else None)
    spoiled = [*chains[:i], Chain(tuple(members), chains[i].signs), *chains[i + 1 :]]

    clean, text = (printed(version, format).splitlines() for version in (chains, spoiled))
    changed = next(n for n, (x, y) in enumerate(zip(clean, text), 1) if x.split() != y.split())
    verdict = check(answer, "\n".join(text))
    assert not verdict.correct
    assert changed <= verdict.line <= len(printed(spoiled[: i + 1], format).splitlines())


@pytest.mark.parametrize("highest", [True, False])
@pytest.mark.parametrize("points", [[0.5], [0.25, 0.6], [0.5, 0.5], [0], [1]])
@pytest.mark.parametrize("shapes", [[(2, 1)], [(2, 1), (3, 2)]])
def test_known_rates_beside_unknown_ones(highest, points, shapes):
    trial = Trial([*(Mixture([(1, p)]) for p in points), *(Beta(*x) for x in shapes)], higher_is_better=highest)
    for subject in (trial.best(), trial.allocation(), trial.expected_loss()):
        derivation = explain(subject)
        assert_every_link_holds(subject, derivation)
        assert ("tied" in derivation.render().lower().split()) == (len(set(points)) < len(points))
    assert "∫" in explain(trial.best()).render()


def test_a_known_rate_bounds_the_other():
    known, rate = Mixture([(1, 0.5)]), Beta(2, 2)
    events = {"{0}^{0.4}": known > rate + 0.1, "{0.6}^{1}": rate > known + 0.1, "{1/4}^{1}": known < 2 * rate}
    for limits, event in events.items():
        assert f"∫_{limits}" in explain(event).render()
        assert_every_link_holds(P(event), explain(event))


@pytest.mark.parametrize(("ratio", "margin"), [(1, 0.25), (1, -0.25), (1, 0.1), (2, 0), (0.5, 0), (0.5, 0.25)])
def test_a_margin_on_small_whole_shapes_is_worked_in_polynomials(ratio, margin):
    answer = P(Beta(7, 3) > ratio * Beta(4, 4) + margin)
    derivation = explain(answer)
    assert "35x⁴ − 84x⁵ + 70x⁶ − 20x⁷" in derivation.render() and "Some values" not in derivation.render()
    assert_every_link_holds(answer, derivation)
