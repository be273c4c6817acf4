from fractions import Fraction as F

import pytest

from exactbeta import Beta, ExactBetaError
from exactbeta.core.numbers.rounding import to_float
from exactbeta.model.question_text import read_question
from exactbeta.model.rate_text import read_rate
from exactbeta.notation.evaluate import Scope
from exactbeta.notation.parser import parse, readings

SPELLINGS = {
    F(757, 1000): [
        ".757",
        "75.7%",
        "75.7 %",
        "0,757",
        "7.57e-1",
        "7.57*10^-1",
        "7.57×10⁻¹",
        r"75.7\%",
        "0{,}757",
    ],
    F(1, 2): [
        "½",
        "−1/2 + 1",
        r"\frac12",
        r"\dfrac{1}{2}",
        r"\frac1{2}",
        "2**-1",
        "1/4 ÷ 1/2",
        "-1/4 ÷ -1/2",
        "-1/4 ÷ 1/-2",
        "-1/4 / 1/-2",
        "5,000/10,000",
    ],
    F(9, 35): [
        "6B(5,4)/B(3,2)",
        "6(1/280)/(1/12)",
        r"6\frac{B(5,4)}{B(3,2)}",
        "6 · 12 × 4!3!/8!",
        "6 x 12/280",
    ],
    F(6): [
        "C(4,2)",
        "4C2",
        "٤C٢",
        "binom(4,2)",
        r"\binom{4}{2}",
        "(4 choose 2)",
        r"{4 \choose 2}",
        "⁴C₂",
        "3!",
        "gamma(4)",
    ],
    F(1): [
        "Γ(1/2)/√π",
        r"\Gamma(1/2)^2/\pi",
        "sqrt(pi)**2/pi",
        r"\int_0^1 \int_0^x 2\,dy\,dx",
        "∫₀¹ x^(-1/2)/2 dx",
    ],
    F(5, 6): [
        r"\int_0^1 2x(2x-x^2)\,dx",
        "∫₀¹ (4x² − 2x³) dx",
        "[4x^3/3 - x^4/2]_0^1",
        r"\sum_{j=1}^{2} \binom{2}{j} 2B(2+j,3-j)",
    ],
}


@pytest.mark.parametrize(("text", "value"), [(text, value) for value, texts in SPELLINGS.items() for text in texts])
def test_spellings(text, value):
    assert Scope().number(parse(text)) == value


def test_irrational_values():
    assert to_float(Scope().real(parse("1/2 + 4/pi^2"))) == pytest.approx(0.905284734569351, rel=1e-15)


@pytest.mark.parametrize(
    "text", ["Beta(3,2)", "beta(3, 2)", "θ ~ Be(3,2)", "Beta(β=2, α=3)", "Beta(6/2, 2)", "Beta(3,0; 2)"]
)
def test_distributions(text):
    assert read_rate(text) == Beta(3, 2)


def test_two_readings_are_never_settled_silently():
    assert [len(readings(text)) for text in ("1/2x", "1,234", "8!/4!3!", "1/(2x)")] == [2, 2, 2, 1]
    for text in ("P(Beta(1,5,2) > Beta(1,1))", "P(Beta(3,2) > 1,234 Beta(1,1))"):
        with pytest.raises(ExactBetaError):
            read_question(text)


@pytest.mark.parametrize(
    ("before", "after"), [("(", ")"), ("2^", ""), ("", "/2"), ("", "!"), ("¬", ""), ("(", "/2/3)")]
)
def test_nesting_is_limited_however_it_is_written(before, after):
    parse(before * 30 + "x" + after * 30)
    for depth in (110, 5000):
        with pytest.raises(ExactBetaError, match="nested more than 100 deep"):
            parse(before * depth + "x" + after * depth)


def test_an_error_points_at_the_place():
    with pytest.raises(ExactBetaError) as caught:
        parse("1/2 + * 3")
    *_, line, pointer = str(caught.value).splitlines()
    assert line[pointer.index("^")] == "*"
