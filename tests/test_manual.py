"""Every example in the manual runs, and prints what the manual says."""

import ast
import doctest
import json
import re
import runpy
import shlex
import shutil
from collections.abc import Mapping
from pathlib import Path

import pytest
from click.testing import CliRunner

import exactbeta
from exactbeta.classroom.problems.template_table import PROBLEM_KEYS
from exactbeta.classroom.problems.topics import TOPICS
from exactbeta.cli import main
from exactbeta.mistakes import MISTAKES

ROOT = Path(__file__).parent.parent
EXAMPLES = ROOT / "examples"
PAGES = [ROOT / "README.md", *sorted(EXAMPLES.glob("*.md"))]


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def copy_samples():
    for sample in (*EXAMPLES.glob("*.toml"), *EXAMPLES.glob("*.csv")):
        shutil.copy(sample, ".")


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text("utf-8"), re.DOTALL)


@pytest.mark.slow
@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_page(page):
    """A tutorial starts from an empty folder, and gives the text of each file that the reader must save."""
    is_tutorial = page.name.startswith("tutorial")
    if not is_tutorial:
        copy_samples()
    for name, text in re.findall(r"as `([\w.]+)`:\n\n```\w+\n(.*?)```", page.read_text("utf-8"), re.DOTALL):
        Path(name).write_text(text, "utf-8")
    session = "".join(blocks(page, "pycon")).replace("\n\n", "\n<BLANKLINE>\n")
    assert not doctest.DocTestRunner().run(doctest.DocTestParser().get_doctest(session, {}, page.name, None, 0)).failed
    for command, output in re.findall(
        r"\$ exactbeta (.*)\n((?:[^$].*\n|\n)*?)(?=\$ |\Z)", "".join(blocks(page, "console"))
    ):
        assert CliRunner().invoke(main, shlex.split(command)).output == output
    for command in re.findall("^exactbeta (.*)", "".join(blocks(page, "sh")), re.MULTILINE) if is_tutorial else ():
        assert CliRunner().invoke(main, shlex.split(command)).exit_code == 0


def anchors(page):
    prose = re.sub(r"```.*?```", "", page.read_text("utf-8"), flags=re.DOTALL)
    headings = re.findall("^#+ (.*)", prose, re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_each_link_reaches_a_file_and_a_heading(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists()
        assert not anchor or anchor in anchors(target)


def test_the_tables_are_complete_and_true():
    assert all(f"`{name}`" in (EXAMPLES / "checking.md").read_text("utf-8") for name in MISTAKES)


def _numbers(answer):
    if isinstance(answer, Mapping | tuple):
        return [_numbers(x) for x in (answer.values() if isinstance(answer, Mapping) else answer)]
    return answer.decimal() if isinstance(answer, exactbeta.Result) else re.sub(r", name='\w'", "", repr(answer))


def test_each_question_and_the_python_beside_it_agree():
    page = (EXAMPLES / "calculator.md").read_text("utf-8").replace("\\|", "∣")
    rows = re.findall(r"^\|[^|]*\| `([^`]*)` \|(?: `([^`]*)`)? \|$", page, re.MULTILINE)
    shapes = {"X": (3, 2), "Y": (2, 3), "Z": (2, 2)}
    names = {name: getattr(exactbeta, name) for name in exactbeta.__all__}
    names |= {name: exactbeta.Beta(*pair, name=name) for name, pair in shapes.items()}
    assert len(rows) > 45
    for question, python in ([text.replace("∣", "|") for text in row] for row in rows):
        found = _numbers(exactbeta.calc(f"X ~ Beta(3,2), Y ~ Beta(2,3), Z ~ Beta(2,2); {question}"))
        assert not python or found == _numbers(eval(python, names)), question


def test_the_manual_shows_the_sample_of_problems_and_lists_every_key():
    page = EXAMPLES / "own-problems.md"
    assert blocks(page, "toml")[0] == (EXAMPLES / "week4.toml").read_text("utf-8")
    assert all(exactbeta.Worksheet.from_text(text).render(solutions=True) for text in blocks(page, "toml"))
    assert all(f"`{key}`" in page.read_text("utf-8") for key in PROBLEM_KEYS)
    assert all(f"`{topic}`" in (EXAMPLES / "worksheets.md").read_text("utf-8") for topic in TOPICS)


@pytest.mark.parametrize("script", sorted(EXAMPLES.glob("*.py")), ids=lambda script: script.name)
def test_script(script, capsys):
    copy_samples()
    runpy.run_path(str(script))
    assert capsys.readouterr().out


def test_every_cell_of_the_notebook_is_typeset():
    cells, names = json.loads((EXAMPLES / "lecture.ipynb").read_text("utf-8"))["cells"], {}
    for cell in (cell for cell in cells if cell["cell_type"] == "code"):
        body = ast.parse("".join(cell["source"])).body
        last = body.pop() if isinstance(body[-1], ast.Expr) else None
        exec(compile(ast.Module(body, []), "cell", "exec"), names)
        if last:
            shown = eval(compile(ast.Expression(last.value), "cell", "eval"), names)
            assert any(getattr(shown, f"_repr_{kind}_", str)() for kind in ("latex", "markdown", "png"))


@pytest.mark.parametrize("name", exactbeta.__all__)
def test_help_has_an_example(name):
    assert ">>>" in getattr(exactbeta, name).__doc__
