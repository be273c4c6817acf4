"""No number is broken or lost, at any width and in any format, and decimals line up."""

import random
import re
import subprocess
from fractions import Fraction
from xml.etree import ElementTree

import pytest

from exactbeta import Trial
from exactbeta.document import formats
from exactbeta.document.blocks import Document, phrase, table
from exactbeta.document.text import Terminal
from exactbeta.notation.tree import Num, add, call, expr
from tests.document.test_formats import through_pdflatex, tool

DECIMALS = table(
    ["Arm", "Value"],
    [["A", Num("0.5")], ["B", Num("123.0625")], ["C", phrase("{} ≈ {}", Fraction(53, 70), Num("0.757"))], ["D", 42]],
    decimals=[1],
)


def random_table(seed, longest):
    """A table, and every number in it as plain text."""
    rng, numbers = random.Random(seed), []

    def whole():
        return rng.randrange(10 ** rng.choice([2, 6, longest]))

    def cell():
        a, b, c = whole(), whole(), whole()
        content, held = rng.choice(
            [
                (phrase("{} of {}", a, b), [a, b]),
                (phrase("{} ≈ {}", expr(a) / b, Num(f"0.{c}")), [f"{a}/{b}", f"0.{c}"]),
                (add([call("Beta", a, b), call("Beta", b, c), call("Beta", c, a)]), [a, b, c]),
                (f"it agrees with {a}/{b} to within 2.5e-{c % 99}, by a route of its own", [f"{a}/{b}"]),
                (f"{'long_name_' * 3}{a}", [a]),
            ]
        )
        numbers.extend(map(str, held))
        return content

    header = ["Arm", "Next patient", "Counts", "P(best)", "Mean", "Expected loss"][: rng.randint(1, 6)]
    return table(header, [[cell() for _ in header] for _ in range(2)], decimals=[3]), numbers


def numbers_in(text):
    return set(re.findall(r"\d+(?:[./]\d+)?", text))


@pytest.mark.parametrize("width", range(20, 101, 4))
def test_a_trial_at_any_width(width):
    counts = {"control": "1200/100000", "new checkout page": "1300/100000"}
    large = Terminal(width).write(Trial.from_counts(counts).document())
    assert "Beta(1201, 98801)" in large and "Beta(1301, 98701)" in large and "1300 of 100000" in large
    assert max(map(len, large.splitlines())) <= max(width, 30)


def test_a_wide_table_is_split_and_then_stacked():
    row = ["A", phrase("{} of {}", 4, 6), call("Beta", 5, 3), phrase("{} ≈ {}", Fraction(2941, 3432), Num("0.8569"))]
    document = Document((), (table(["Treatment group", "Counts", "Posterior", "P(best)"], [row]),))
    assert Terminal(56).write(document).splitlines()[2] == "A                4 of 6  Beta(5, 3)  2941/3432 ≈ 0.8569"
    headings = [line.split()[-1] for line in Terminal(36).write(document).splitlines() if line.startswith("Treat")]
    assert headings == ["Posterior", "P(best)"]
    huge = Document((), (table(["Arm", "Mean"], [["A", 10**40]]),))
    assert Terminal(30).write(huge).splitlines() == ["Arm: A", "─" * 30, "Mean:", str(10**40)]


@pytest.mark.parametrize("seed", range(40))
def test_random_tables_in_text_and_html(seed):
    block, numbers = random_table(seed, 12 if seed % 2 else 70)
    for width in (30, 43, 56, 80, 100):
        text = Terminal(width).write(Document((), (block,)))
        assert set(numbers) <= numbers_in(text)
        assert seed % 2 == 0 or width == 30 or max(map(len, text.splitlines())) <= width
    page = ElementTree.fromstring(formats.render(Document((), (block,)), "html"))
    for formula in page.iter("math"):
        formula.tail = " " + (formula.tail or "")  # a line may end after any of them
    assert set(numbers) <= numbers_in(" ".join("".join(cell.itertext()) for cell in page.iter("td")))


def printed_words(document, format, tmp_path):
    """Each word on paper, with the place of its right edge in points."""
    if format == "latex":
        through_pdflatex(document, tmp_path)
    else:
        formats.save(document, tmp_path / "all.pdf")
    boxes = subprocess.run([tool("pdftotext"), "-bbox", tmp_path / "all.pdf", "-"], capture_output=True, text=True)
    return [(word, float(edge)) for edge, word in re.findall(r'xMax="([\d.]+)"[^>]*>([^<]*)<', boxes.stdout)]


@pytest.mark.parametrize("format", ["latex", "pdf"])
def test_random_tables_on_paper(format, tmp_path):
    blocks, numbers = zip(*(random_table(seed, 12 if seed % 2 else 40) for seed in range(24)))
    words = printed_words(Document((), blocks), format, tmp_path)
    assert {number for held in numbers for number in held} <= numbers_in(" ".join(word for word, _ in words))
    assert max(edge for _, edge in words) < 595 - 66  # A4 is 595 points wide, and the margin 68


@pytest.mark.parametrize("format", ["latex", "pdf"])
def test_a_number_longer_than_the_paper_keeps_every_digit(format, tmp_path):
    digits = "1234567890" * 30
    words = printed_words(Document((), (table(["a", "b"], [[digits, int(digits)]]),)), format, tmp_path)
    assert "".join(word for word, _ in words).count(digits) == 2 and max(edge for _, edge in words) < 595 - 66


def test_decimals_line_up_in_text_markdown_and_html():
    document = Document((), (DECIMALS,))
    assert formats.render(document, "text").splitlines()[2:] == [
        "A            0.5",
        "B          123.0625",
        "C    53/70 ≈ 0.757",
        "D           42",
    ]
    assert "| :--- | ---: |" in formats.render(document, "markdown")
    cells = [row[1] for row in ElementTree.fromstring(formats.render(document, "html")).iter("tr")]
    assert all("text-align: right" in cell.get("style") for cell in cells)
    pads = [float(re.search(r"[\d.]+", cells[i][0].get("style"))[0]) for i in (1, 3)]
    assert pads == pytest.approx([3 * 0.525, 0.525], abs=0.01)  # three digits short of 0.0625, and one


@pytest.mark.parametrize("format", ["latex", "pdf"])
def test_decimals_line_up_on_paper(format, tmp_path):
    edges = dict(printed_words(Document((), (DECIMALS,)), format, tmp_path))
    digit = 5 if format == "latex" else 4.75  # half an em, in points
    point = edges["123.0625"] - 4 * digit
    assert [edges["0.5"] - digit, edges["0.757"] - 3 * digit] == pytest.approx([point, point], abs=0.3)


def test_a_markdown_table_has_its_numbers_in_one_font():
    def last_row(*cells):
        return formats.render(Document((), (table(["a", "b"], [cells]),)), "markdown").splitlines()[-1]

    assert last_row(Num("0.5"), Num("12.5", percent=True)) == "| 0.5 | 12.5% |"
    assert last_row(Num("0.5"), call("B", 1, 2)).startswith("| $0.5$ | $")
    assert last_row(Num("12.5", percent=True), call("B", 1, 2)).startswith("| $12.5$% | $")
