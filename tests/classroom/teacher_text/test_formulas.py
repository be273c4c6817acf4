import random
from xml.etree import ElementTree

import pytest

from exactbeta import Beta, ExactBetaError, Worksheet
from exactbeta.classroom.teacher_text.formulas import formula
from exactbeta.notation import printers
from exactbeta.notation.tree import Sym

RATES = {"new": Sym("θ", "new"), "B": Sym("θ", "B")}
CASES = [
    (r"\hat\theta_{new} - \hat{new} + \bar{x}_1", "θ̂_new − θ̂_new + x̄₁"),
    (r"p(\theta \mid y) \propto p(y|\theta)\,\pi(\theta)", "p(θ | y) ∝ p(y | θ) π(θ)"),
    (r"P(\theta_{A} > \theta_B \mid \text{data})", "P(θ_A > θ_B | data)"),
    (r"\mathbb{E}[\theta | y]", "E[θ | y]"),
    (r"\theta \mid y \sim \mathrm{Beta}(2,3)", "θ | y ~ Beta(2, 3)"),
    (r"H_1: \theta \neq 1/2", "H₁: θ ≠ 1/2"),
    (r"\theta \in (0.2,0.6]", "θ ∈ (0.2, 0.6]"),
    (r"\theta^* \in \{1,2,3\}", "θ^∗ ∈ {1, 2, 3}"),
    (r"\theta_{\text{new}}", "θ_new"),
    (r"sd(new) <= B/B(2,3)", "sd(θ_new) ≤ θ_B/B(2, 3)"),
    (r"\sum_i y_i", "Σ_i y_i"),
    (r"\beta(1-x)", "β(1 − x)"),
    (r"np^2 + H0", "np² + H₀"),
    (r"x_1, \dots, x_{n+1} \to \infty", "x₁, …, x_(n+1) → ∞"),
    (r"\frac12\omega + \frac{a+b}{c}", "(1/2)ω + (a + b)/c"),
    (r"theta^(a-1) (1-x)^10 sqrt(2) y", "θ^(a−1) (1 − x)¹⁰ √2 y"),
    (r"|new - B| < 5\% \text{ at most}", "|θ_new − θ_B| < 5% at most"),
    (r"{n \choose k} = \binom n2", "C(n, k) = C(n, 2)"),
]


@pytest.mark.parametrize(("typed", "printed"), CASES)
def test_mathematics_prints_as_it_was_typed(typed, printed):
    assert printers.as_text(formula(typed, RATES)) == printed


def test_an_accent_in_each_format():
    item = formula(r"\hat\theta_1", {}).typeset
    assert (printers.latex(item), printers.typst(item)) == (r"\hat{\theta}_{1}", "hat(theta)_(1)")
    assert [node.tag for node in ElementTree.fromstring(printers.mathml(item))] == ["mover", "mn"]


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        (r"\input{x}", r"\input cannot be set"),
        ("#x", "# cannot be set"),
        ("P(X", "never closed"),
        ("x}", "closes nothing"),
        (r"\frac{1}", "missing"),
        ("x^", "missing"),
        ("(" * 500, "nested"),
        ("x^2^3", "^ twice"),
    ],
)
def test_what_cannot_be_set_is_named(typed, cause):
    with pytest.raises(ExactBetaError) as caught:
        formula(typed, {})
    assert cause in str(caught.value)


def test_whatever_is_accepted_compiles(tmp_path):
    pytest.importorskip("typst")
    pieces = r"x ab Var 1 .5 + - = < | , ; : ! ' / * ^ _ { } ( ) [ ] \{ \} \frac \hat \sqrt \text \sum \, \$ \choose é"
    chance, accepted = random.Random(1), [typed for typed, _ in CASES]
    while len(accepted) < 400:
        typed = " ".join(chance.choices(pieces.split(), k=chance.randint(1, 7)))
        try:
            ElementTree.fromstring(f"<math>{printers.mathml(formula(typed, {}).typeset)}</math>")
        except ExactBetaError:
            continue
        accepted.append(typed)
    sheet = Worksheet({" ".join(rf"\({x}\) \[{x}\]" for x in accepted): Beta(2, 3).mean()})
    sheet.save(tmp_path / "sheet.pdf")
    assert (tmp_path / "sheet.pdf").read_bytes().startswith(b"%PDF")
