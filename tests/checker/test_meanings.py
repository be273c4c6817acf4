from fractions import Fraction as F

import pytest

from exactbeta import Beta, P
from exactbeta.checker.markup.lines import lines_of
from exactbeta.checker.meanings import identities
from exactbeta.checker.meanings.arm_names import namings
from exactbeta.checker.meanings.scope import Meanings
from exactbeta.checker.meanings.setting import Setting
from exactbeta.checker.parsing import statements_of
from exactbeta.notation.evaluate import Scope, Undefined, Unknown
from exactbeta.notation.parser import parse

TWO, ONE = Setting(P(Beta(3, 2) > Beta(2, 3))), Setting(P(Beta(4, 1) > 0.75))


def holds(setting, text):
    *_, statement = statements = statements_of(lines_of(text))
    left, right = statement.members
    return identities.holds(Meanings(setting, namings(setting, statements)[0]), left.tree, right.sign, right.tree)


@pytest.mark.parametrize(
    ("setting", "text", "expected"),
    [
        (TWO, "I_{1/2}(5,3) = 29/128", True),
        (TWO, "pbeta(0.5, 5, 3, FALSE) = 99/128", True),
        (TWO, "betainc(5, 3, 0.5) = pbinom(4, 7, 0.5, FALSE)", True),
        (TWO, "exp(lbeta(3, 2)) = 0.0833", True),
        (TWO, "P(X > Y | X = 1/2) = 11/16", True),
        (TWO, "Var(X) = 1/25", True),
        (TWO, "E[X/(1 - X)] = 3", True),
        (TWO, "Y ~ Beta(3,2), X ~ Beta(2,3)\nP(Y > X) = 53/70", True),
        (TWO, "Placebo: Beta(2,3)\nP(placebo > drug) = 17/70", True),
        (TWO, "c + d - 1 = 4", True),
        (TWO, "a/(a + b) = 2/5", True),
        (TWO, "a/(a + b) = 1/2", False),
        (TWO, "B(r,1) = 1/r", True),
        (TWO, "B(r,2) = 1/r^2", False),
        (TWO, "0.75^4 = 0.325", True),
        (ONE, "0.75^4 = 0.325", False),
        (ONE, "5/7 = 0.7142857142857142", True),
        (ONE, "5/7 = 0.71428571428572", False),
        (ONE, "(a + s)/(a + b + n) = 4/5", True),
    ],
)
def test_relations(setting, text, expected):
    assert holds(setting, text) is expected


def test_a_name_that_may_mean_anything_convicts_nothing():
    with pytest.raises(Unknown):
        holds(TWO, "w + 1 = 17")


def test_arms_that_the_writer_leaves_open_are_tried_both_ways():
    assert [tags["B"] for tags in namings(TWO, statements_of(lines_of("P(p_B > p_A) = 53/70")))] == [1, 0]


@pytest.mark.parametrize(
    ("text", "value"),
    [
        (r"\sum_{j=0}^{40} C(40,j) (1/3)^j (2/3)^(40-j)", 1),
        (r"\sum_{j=0}^{30} C(30,j) B(5/2+j, 63/2-j)/B(5/2,3/2)", 1),
        (r"\sum_{j=0}^{20} C(10,j)", 1024),
        (r"\sum_{j=0}^{12} C(12,j) B(1+j, 13-j)", 1),
        (r"\sum_{j=1}^{20} (j-1)!/(j+1)!", F(20, 21)),
        (r"\sum_{j=1}^{20} j/2^j", 2 - F(22, 2**20)),
        (r"\sum_{j=0}^{11} (-1)^j C(12,j)", -1),
    ],
)
def test_long_sums(text, value):
    assert Scope().number(parse(text)) == value


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("∫ 12x^2(1-x) * x/(1-x) dx", 3),
        ("∫ (x^2 - x^3)/(1-x) dx", F(1, 3)),
        ("∫ (1/(1-x) - x/(1-x)) dx", 1),
        ("∫ 30x^2(1-x)^2/(x - x^2) dx", 5),
        ("∫ (1-x)^2/x^(1/2) dx", F(16, 15)),
    ],
)
def test_convergence_is_decided_for_the_whole_integrand(text, value):
    assert Scope().number(parse(text)) == value


@pytest.mark.parametrize("text", ["∫ x/(1-x) dx", "∫ (1-x)/x dx", "∫ 2(1-x)/(1-x)^2 dx"])
def test_an_infinite_integral(text):
    with pytest.raises(Undefined, match="infinite"):
        Scope().real(parse(text))
