"""An invented class of twenty, whose marks were decided from what each student did, before any marking was run."""

from fractions import Fraction

from exactbeta import Worksheet
from exactbeta.classroom.sheets.class_file import class_json
from tests.classroom.marking.test_marking import as_csv, marks_of, students
from tests.classroom.problems.test_problem_files import exceeds
from tests.classroom.sheets.test_codes import WEEK

FULL = [1, 4, 1, 3, 3]
HABITS = {
    "fractions": FULL,
    "decimals": FULL,
    "percentages": FULL,
    "commas": FULL,
    "sentences": FULL,
    "floats": FULL,
    "two places": FULL,
    "trials for failures": [0, 4, 1, 3, 3],
    "miscounts": [0, 4, 1, 3, 3],
    "slips in the sum": [1, 0, 1, 3, 3],
    "reverses": [1, 0, 1, 3, 3],
    "decides wrongly": [1, 4, 0, 3, 3],
    "slips in the allocation": [1, 4, 1, 0, 3],
    "averages the means": [1, 4, 1, 3, 0],
    "runs out of time": [1, 4, 1, 0, 0],
    "guesses": [0, 0, 0, 0, 0],
}
CLASS = [*HABITS, "decimals", "fractions", "decimals", "percentages"]


def shapes(problem):
    counts = [map(int, text.split(" of ")) for text in problem.givens.rates.values()]
    return [x for s, n in counts for x in (1 + s, 1 + n - s)]


def answers(sheet, habit):
    (a, b, c, d), (e, f, g, h) = map(shapes, sheet.problems)
    b += {"trials for failures": a - 1, "miscounts": 1}.get(habit, 0)
    p, r = exceeds(a, b, c, d), exceeds(e, f, g, h)
    p = {"slips in the sum": p * Fraction(93, 100), "reverses": 1 - p}.get(habit, p)
    r *= Fraction(92, 100) if habit == "slips in the allocation" else 1
    share = Fraction(1, 2) if habit == "averages the means" else r
    write = {
        "fractions": str,
        "percentages": lambda x: f"{float(x):.1%}",
        "commas": lambda x: f"{float(x):.3f}".replace(".", ","),
        "sentences": lambda x: f"The probability is {x} ≈ {float(x):.3f}",
        "floats": lambda x: f"{float(x):.15g}",
        "two places": lambda x: f"{float(x):.2g}",
    }.get(habit, lambda x: f"{float(x):.3f}")
    verdict = "Yes" if (p > Fraction(4, 5)) != (habit == "decides wrongly") else "No"
    cells = [f"Beta({a}, {b})", write(p), verdict, write(r), write(share * e / (e + f) + (1 - share) * g / (g + h))]
    return {"runs out of time": [*cells[:3], "", ""], "guesses": ["Beta(1,1)", "0.50", "", "0.99", "0.01"]}.get(
        habit, cells
    )


def class_of_twenty(seed):
    sheets = [Worksheet.from_text(WEEK, seed, variant) for variant in range(1, 21)]
    rows = [
        [f"s{sheet.variant}@example.edu", sheet.code, *answers(sheet, habit)] for sheet, habit in zip(sheets, CLASS)
    ]
    return class_json(sheets), as_csv(["Email", "Sheet code", "1a", "1b", "1c", "2a", "2b"], *rows)


def test_no_automatic_mark_differs_from_the_teachers():
    stored, table = class_of_twenty(seed=22)
    pairs = [pair for x, habit in zip(students(table, stored), CLASS) for pair in zip(marks_of(x), HABITS[habit])]
    assert len(pairs) == 100 and all(given in (None, decided) for given, decided in pairs)
    assert sum(given is None for given, _ in pairs) < 4
