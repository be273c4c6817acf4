import html
import io
import os
import re
import shutil
import subprocess
import sys
from dataclasses import replace
from xml.etree import ElementTree

import pypdf
import pytest
import sympy
from markdown_it import MarkdownIt

from exactbeta import Beta, ExactBetaError, Trial, Worksheet, check, explain, verify
from exactbeta.document import formats
from exactbeta.document.blocks import Document, say, table

NAMES = ["<b>A&B</b>", "50% $dose_1 #2", "a|b", "Müller", r'\input{x} *"q"* $y$ [z]']


@pytest.fixture(scope="module")
def everything():
    """One document with every kind of block, and with numbers and sums too long for a line."""
    trial = Trial.from_counts(dict(zip(NAMES, ["4/10", "6/11", "3/9", "7/12", "2/10"])))
    a, b, c, d = sympy.symbols("a b c d")
    parts = [
        trial,
        explain(trial.best()),
        explain(Beta(30, 35) > Beta(25, 40), terms="all"),
        explain(Beta(300, 350) > Beta(250, 3), terms="all"),
        explain(Beta(9, 12) > Beta(8, 11), method="integral"),
        explain(Beta(4.5, 2.5) > Beta(2.5, 4.5)),
        explain(Beta(2.3, 4.6) > Beta(1.9, 3.1) + 0.1),
        explain(Beta(3e8, 7e8) > Beta(3e8, 7.0001e8), method="series"),
        explain(Beta(a, b) > Beta(c, d)),
        explain(Beta(a, b) > Beta(4, 6)),
        verify(Beta(3, 2) > Beta(2, 3)),
        check(Beta(3, 2) > Beta(2, 3), "B(6,3) = 1/186\nw = #$&<\nP = 75%"),
        Worksheet.generate(count=10, seed=1),
    ]
    return replace(parts[1].document(), blocks=tuple(block for part in parts for block in part.document().blocks))


def tool(name):
    if not shutil.which(name):
        assert not os.environ.get("CI"), f"{name} must be installed in CI"
        pytest.skip(f"{name} is not installed")
    return name


def pdf_text(content):
    return "".join("".join(page.extract_text().split()) for page in pypdf.PdfReader(io.BytesIO(content)).pages[:2])


def test_text_fits_the_terminal(everything, monkeypatch):
    assert all(name in formats.render(everything, "text") for name in NAMES)
    for width in (50, 80):
        monkeypatch.setenv("COLUMNS", str(width))
        assert max(map(len, formats.for_terminal(everything).splitlines())) <= width


def test_a_terminal_that_is_not_utf8(everything, monkeypatch):
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(io.BytesIO(), "ascii"))
    text = formats.for_terminal(Document((), explain(Beta(4.5, 2.5) > Beta(2.5, 4.5)).document().blocks))
    assert text.isascii() and "\\" not in text and "1048576/(282975pi^2) ~=" in text
    assert max(map(len, formats.for_terminal(everything).splitlines())) <= 80


@pytest.mark.parametrize("format", formats.SUFFIXES)
def test_control_characters_are_shown_and_not_obeyed(format):
    rendered = Trial({"\x1b[2J\u202e": Beta(1, 2), "B": Beta(2, 1)}).render(format)
    assert "\x1b" not in rendered and "\u202e" not in rendered and "x1b" in rendered


def test_markdown_leaves_names_and_mathematics_alone(everything):
    source = formats.render(everything, "markdown")
    page = MarkdownIt("commonmark").enable("table").render(source)
    shown = html.unescape(re.sub(r"</?span>", "", page))
    assert all(name in shown for name in NAMES) and "<b>" not in page and "<em>" not in page
    for formula in re.findall(r"\$\$[^$]+\$\$|\$[^$]+\$", source):
        assert formula in shown


def test_jupyter_finds_no_mathematics_in_names():
    """It pairs $, \\( and \\[, and \\begin with \\end, and fills in @@0@@, before it reads the Markdown."""
    names = ["$5 off", "$10 off", r"a\(b", r"c\)d", r"\begin{x}", "@@0@@"]
    source = formats.render(Document((), (table(["Arm"], [[name] for name in names]),)), "markdown")
    assert not re.search(r"\$|\\\\|\\begin|@@", source) and "<span>&#36;</span>5 off" in source
    page = ElementTree.fromstring(MarkdownIt("commonmark").enable("table").render(source))
    assert ["".join(cell.itertext()) for cell in page.iter("td")] == names


def test_html_is_well_formed_and_self_contained(everything):
    page = formats.render(everything, "html", whole=True)
    text = "".join(ElementTree.fromstring(page).itertext())
    assert all(name in text for name in NAMES) and "<details" in page and "<mfrac" in page
    assert not re.search(r"<script|<link|src=|https?:|url\(", page)


@pytest.mark.slow
@pytest.mark.parametrize("width", [360, 1000])
def test_html_in_chromium_without_a_network(everything, tmp_path, width):
    measure = """<script>document.title = [...document.querySelectorAll("math")].filter(
        m => !m.closest(".table") && m.getBoundingClientRect().right > innerWidth).length
        + " too wide, fraction " + (document.querySelector("mfrac").getBoundingClientRect().height > 24);
        parent.postMessage(document.title, "*")</script>"""
    (tmp_path / "page.html").write_text(formats.render(everything, "html", whole=True) + measure, "utf-8")
    listen = "<script>onmessage = event => document.title = event.data</script>"
    (tmp_path / "frame.html").write_text(f'{listen}<iframe src="page.html" width="{width}"></iframe>')
    flags = [
        "--headless",
        "--disable-gpu",
        "--disable-background-networking",
        "--disable-component-update",
        "--hide-scrollbars",
    ]
    flags += [
        "--host-resolver-rules=MAP * ~NOTFOUND",
        f"--user-data-dir={tmp_path / 'profile'}",
        "--virtual-time-budget=5000",
    ]
    flags += ["--no-sandbox"] * (hasattr(os, "geteuid") and os.geteuid() == 0)
    command = [tool("chromium"), *flags, "--dump-dom", (tmp_path / "frame.html").as_uri()]
    assert (
        "<title>0 too wide, fraction true"
        in subprocess.run(command, capture_output=True, text=True, timeout=120).stdout
    )


def through_pdflatex(document, tmp_path):
    formats.save(document, tmp_path / "all.tex")
    command = [tool("pdflatex"), "-halt-on-error", "-no-shell-escape", "-interaction=nonstopmode", "all.tex"]
    log = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, errors="replace", timeout=120)
    assert log.returncode == 0 and "Overfull \\hbox" not in log.stdout, log.stdout[-1500:]
    return pdf_text((tmp_path / "all.pdf").read_bytes())


def test_latex_compiles_with_nothing_overfull(everything, tmp_path):
    text = through_pdflatex(everything, tmp_path)
    assert all(name.replace(" ", "") in text for name in NAMES)


def test_pdflatex_prints_signs_and_accents_in_names(tmp_path):
    names = ["Δ dose", "x ≠ y", "5 µg → 10 μg", "Łódź", "Nguyễn", "Mu\u0308ller"]
    trial = Trial.from_counts(dict.fromkeys(names, "1/3"))
    text = through_pdflatex(Document((names[0],), trial.document().blocks), tmp_path)
    assert re.search("[Δ∆]dose", text) and "→" in text and "Łódź" in text and "Müller" in text and "U+" not in text
    assert r"\ensuremath{\Delta} dose" in trial.render("latex") and r"x \ensuremath{\neq} y" in trial.render("latex")


def test_pdflatex_shows_the_code_of_what_it_cannot_print(tmp_path):
    text = through_pdflatex(Trial({"Контроль": Beta(1, 2), "药🙂": Beta(2, 1)}).document(), tmp_path)
    assert all(f"[U+{ord(char):04X}]" in text for char in "Контроль药🙂") and "cannotprint" in text


@pytest.mark.slow
def test_no_character_stops_pdflatex(tmp_path):
    characters = map(
        chr, [*range(0xA0, 0x500), *range(0x1E00, 0x2B00), *range(0xFB00, 0xFB07), *range(0x1D400, 0x1D800)]
    )
    document = Document((), tuple(say("a{}b", char) for char in characters))
    assert "a£b" in through_pdflatex(document, tmp_path)


def test_pdf_keeps_names_and_stays_on_the_page(everything, tmp_path):
    formats.save(everything, tmp_path / "all.pdf")
    content = (tmp_path / "all.pdf").read_bytes()
    text = pdf_text(content)
    assert all(name.replace(" ", "") in text for name in NAMES)
    assert content == formats.to_bytes(everything, "pdf")
    boxes = subprocess.run(
        [tool("pdftotext"), "-bbox", tmp_path / "all.pdf", "-"], capture_output=True, text=True
    ).stdout
    assert max(map(float, re.findall(r'xMax="([\d.]+)"', boxes))) < 595 - 60  # the margin is 68 points


def test_a_character_that_no_font_has_is_refused(tmp_path):
    (tmp_path / "old.pdf").write_text("kept")
    with pytest.raises(ExactBetaError, match="no installed font"):
        Trial({"\U00018b10": Beta(1, 2), "B": Beta(2, 1)}).save(tmp_path / "old.pdf")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["kept"]


@pytest.mark.slow
@pytest.mark.parametrize(("module", "extra"), [("typst", "pdf"), ("matplotlib.figure", "plot")])
def test_a_missing_extra_gives_its_install_command(module, extra, tmp_path):
    call = "explain(event).save('x.pdf')" if extra == "pdf" else "plot(event)"
    program = f"import sys; sys.modules['{module}'] = None\nfrom exactbeta import *\nevent = Beta(3, 2) > 0.5\n{call}"
    error = subprocess.run([sys.executable, "-c", program], cwd=tmp_path, capture_output=True, text=True).stderr
    assert f'pip install ".[{extra}]"' in error
