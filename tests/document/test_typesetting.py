"""Where lines may break, and how rows are kept apart."""

from exactbeta import Beta, Worksheet, explain
from exactbeta.document.blocks import Document, say, show
from exactbeta.document.formats import render
from exactbeta.notation.tree import Sym, add, chain, expr, product

x = Sym("x")


def rendered(block, format):
    return render(Document((), (block,)), format)


def test_a_label_stays_with_its_noun_on_paper():
    line = say("In part (a) of Problem 2, page {} has {} successes. A tie is rare.", "B", 4)
    for format in ("typst", "latex"):
        text = rendered(line, format)
        assert all(tie in text for tie in ("part~(a)", "Problem~2", "page~B", "~successes")) and text.count("~") == 4


def test_a_long_product_keeps_its_short_factors_together():
    long = product(2, x, add(product(100 + k, x**k) for k in range(2, 14)))
    assert "2x" in rendered(say("{}", long), "latex")


def test_a_power_of_a_number_and_a_fraction_do_not_look_like_a_mixed_number():
    assert r"\cdot" in rendered(show(chain(x, product((expr(2) / 3) ** 6, expr(1) / 3))), "latex")


def test_markdown_keeps_rows_of_fractions_apart_and_brackets_whole():
    fraction = chain(x, expr(1) / 3)
    assert rendered(show(fraction, fraction, chain(x, 1)), "markdown").count("vphantom") == 2
    assert "vphantom" not in rendered(show(fraction), "markdown")
    assert rendered(say("{}", x * (1 - x)), "markdown") == "${x(1 - x)}$"
    assert r"\\" not in explain(Beta(3, 2) > Beta(2, 3)).render("markdown")


def test_two_powers_of_one_letter_have_a_sign_between_them():
    assert rendered(say("{}", product(4, x**3, x**2)), "text") == "4x³ · x²"


def test_brackets_that_are_broken_across_lines_hold_no_tall_fractions():
    (step,) = (x for x in explain(Beta(6, 2) > Beta(4, 5) + 0.25) if x.kind == "integrate")
    integral = step.render("latex").partition(r"\int_{1/4}")[2].partition("dx")[0]
    assert "/32768" in integral and "frac" not in integral


def test_html_keeps_punctuation_with_its_formula_and_marks_whole():
    page = Worksheet.generate(topics="difference", count=1).render("html")
    assert '<span class="tied">[2 marks]</span>' in page
    assert page.count("</math>.") == page.count("</math>.</span>") == 3


def test_latex_keeps_a_problem_on_one_page_and_a_part_with_its_solution():
    sheet = Worksheet.generate(topics="difference", count=2)
    assert sheet.render("latex").count(r"\begin{samepage}") == 2
    solutions = sheet.render("latex", solutions=True)
    assert "samepage" not in solutions and solutions.count("marks{]}}\n\n\\nopagebreak") == 4
