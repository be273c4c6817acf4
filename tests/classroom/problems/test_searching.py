"""The search for a problem's values finds rare ones, and its work and memory are limited."""

import itertools
import re
from types import SimpleNamespace

import pytest

from exactbeta import ExactBetaError, Worksheet, limits
from exactbeta.classroom.problems import choosing
from exactbeta.classroom.problems.problem_file import read_problems
from exactbeta.classroom.problems.varying import read_grid


def file(require, vary='n = "10..2000", s = "5..500"'):
    lines = "text = '{s} of {n}, flat'", "rates = { a = '{s} of {n}' }", "ask = 'posterior(a)'"
    return "\n".join(["[[problem]]", *lines, f"vary = {{ {vary} }}", f"require = {require}"])


@pytest.fixture
def clock(monkeypatch):
    """Makes every try seem to take this many seconds."""

    def ticking(seconds):
        ticks = itertools.count(0, seconds)
        monkeypatch.setattr(choosing, "time", SimpleNamespace(process_time=lambda: next(ticks)))
        return ticks

    ticking(0)
    return ticking


@pytest.mark.slow
@pytest.mark.parametrize(
    ("require", "holds"),
    [
        (["{n} == 4*{s}"], lambda s, n: n == 4 * s),
        (["{s} > 100", "{n} - 7 = 3*{s}"], lambda s, n: s > 100 and n - 7 == 3 * s),
        (["mean(a) == 1/3"], lambda s, n: 3 * (s + 1) == n + 2),
    ],
)
def test_rare_values_are_found(clock, require, holds):
    sheets = [Worksheet.from_text(file(require), 1, variant) for variant in range(1, 31)]
    counts = {tuple(map(int, re.findall(r"\d+", sheet.problems[0].question)[:2])) for sheet in sheets}
    assert len(counts) == 30 and all(itertools.starmap(holds, counts))


@pytest.mark.slow
def test_only_a_whole_search_advises_wider_ranges(clock):
    with pytest.raises(ExactBetaError, match=r"no values meet .* widen vary"):
        Worksheet.from_text(file(["{s} > 600"], 'n = "10..20", s = "5..9"'), 1)
    with pytest.raises(ExactBetaError, match="narrow vary"):
        Worksheet.from_text(file(["{s} > 600"]), 1)
    (note,) = read_problems(file(["{n} == 300*{s}"])).notes(1, 5)
    assert "found only 2 sets" in note and "widen" not in note


def test_a_dear_condition_is_limited_by_its_work(clock):
    ticks = clock(1)
    with pytest.raises(ExactBetaError, match=r"P\(a > 0.1\) > 1"):
        Worksheet.from_text(file(["P(a > 0.1) > 1"], 'n = "1000..5000", s = "100..900"'), 1)
    assert next(ticks) <= 2 * (limits.SEARCH_SECONDS + 1)


def ranges(count, values="1..9999"):
    vary = ", ".join(f'x{k} = "{values}"' for k in range(count))
    return f'[[problem]]\ntext = "x"\nask = "mean(Beta({{x1}}, 2))"\nvary = {{ {vary} }}\n'


@pytest.mark.parametrize("text", [ranges(1500), ranges(15) * 100, ranges(1500, "1..2")], ids=range(3))
def test_too_many_ranges_are_refused_before_any_is_listed(text, monkeypatch):
    monkeypatch.setattr("exactbeta.classroom.problems.varying._choices", None)
    with pytest.raises(ExactBetaError, match="limited to"):
        read_problems(text)


def test_the_last_range_of_a_vast_grid_varies_too():
    drawn = itertools.islice(read_grid({f"x{k}": "1..999" for k in range(40)}).shuffled(1), 10)
    assert len({values["x39"] for values in drawn}) > 5
