import pytest

from exactbeta.checker.markup.lines import lines_of
from exactbeta.checker.parsing import statements_of
from exactbeta.notation.printers import as_text


def read(text):
    def side(member):
        return f"{member.sign} {as_text(member.tree).replace(' ', '') if member.readings else '?'}".strip()

    return [" ".join(map(side, statement.members)) for statement in statements_of(lines_of(text))]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("0.6   2/7   ≈ 0.003   ≈ 0.46", ["0.6", "2/7", "0.003", "0.46"]),
        ("a=4 b=2", ["a = 4", "b = 2"]),
        ("On a f(x) = 3x² et B(3,2) = 1/12.", ["f(x) = 3x²", "B(3,2) = 1/12"]),
        ("所以P（X＞Y）＝5/6。", ["P(X>Y) = 5/6"]),
        ("B(3,2) is 1/12, or about 0,083", ["B(3,2) is 1/12", "0.083"]),
        ("11/252 (0.04)", ["11/252 restates 0.04"]),
        ("4 x 1/360 = 2x(1-x)", ["4·1/360 = 2x(1−x)"]),
        ("alpha_A = a' + 4C2", ["α_A = a′+C(4,2)"]),
        ("top = 3, so P = top/4", ["top = 3", "P = top/4"]),
        ("E[θ | data] = 3 over 4", ["E[θ|data] = 3/4"]),
        ("the integral of t^2 from 0 to 1/2 = 1/24", ["∫_{0}^{1/2}t²dt = 1/24"]),
        ("P = 1/2 +\n1/3\n= 5/6", ["P = 1/2+1/3", "= 5/6"]),
        ("(a, b) = (3, 2)", ["a = 3", "b = 2"]),
        ("a, b = 3, 2", ["a = 3", "b = 2"]),
        ("f=2x F=x^2", ["f = 2x", "F = x²"]),
        ("the mean of arm 2 = 1/3", ["= 1/3"]),
        ("0.757 x 100 = 75.7%", ["0.757·100% = 75.7%"]),
        ("t = 3 @ 4 = 5", ["t = ? = 5"]),
        ("the chance that X > Y is a beta-binomial sum", []),
        ("| j | C(4,j) |\n|--|--|\n| 2 | 6 |", ["2", "C(4,2) is 6"]),
        ("> j <- 2:3\n> sum(choose(3, j))\n[1] 4", ["j_at1 = 2", "j_at2 = 3", "C(3,2)+C(3,3) prints 4"]),
        (">>> from scipy.stats import beta\n>>> beta(5, 3).sf(0.5)\n0.77", ["sbeta(0.5,5,3) prints 0.77"]),
        ("=BETA.DIST(0,5;5;3;TRUE) → 0,23", ["betadist(0.5,5,3,TRUE) prints 0.23"]),
        (">>> __import__('os').getcwd()", ["= ?"]),
    ],
)
def test_statements(text, expected):
    assert read(text) == expected


def test_a_program_that_would_grow_without_end_is_left_unread():
    assert read(">>> f = lambda n: f(n) + f(n)\n>>> f(1)")[-1] == "= ?"
    assert read(">>> sum(j for j in range(10**9))") == ["= ?"]
