import csv
import html
import io
import re
import zipfile
from fractions import Fraction
from functools import partial
from xml.etree import ElementTree

import pytest

from exactbeta import Beta, ExactBetaError, Result, Trial, Worksheet
from exactbeta.classroom import folder
from exactbeta.classroom.problems.topics import TOPICS
from exactbeta.core.numbers.rounding import to_float
from exactbeta.mistakes import slips
from tests.classroom.problems.test_problem_files import BREWERY

SHEETS = [Worksheet.generate(len(TOPICS), 2, variant) for variant in (1, 2, 3)]
BY_POSITION = [problem for position in zip(*(sheet.problems for sheet in SHEETS)) for problem in position]


def moodle_grade(question, response):
    """Moodle's rule: the first answer within its absolute, inclusive tolerance wins, and * matches anything."""
    for answer in question.findall("answer"):
        key = answer.findtext("text")
        if key == "*" or abs(Fraction(key) - Fraction(response)) <= Fraction(answer.findtext("tolerance")):
            return int(answer.get("fraction")) / 100, "".join(
                ElementTree.fromstring(answer.findtext("feedback/text")).itertext()
            )
    raise AssertionError("no answer matched")


def blanks(question):
    """A Cloze question's blanks, split as Moodle splits them: each one's weight, kind and options."""
    found = re.findall(r"\{(\d*):(NUMERICAL|MULTICHOICE):(.*?)(?<!\\)\}", question.findtext("questiontext/text"))
    option = r"(=|%0%)?(.+?)(?:#(.*))?"
    return [(int(w), kind, [re.fullmatch(option, x).groups() for x in body.split("~")]) for w, kind, body in found]


def blank_grade(options, response):
    for fraction, answer, feedback in options:
        key, _, tolerance = answer.partition(":")
        if key in ("*", response) or (tolerance and abs(Fraction(key) - Fraction(response)) <= Fraction(tolerance)):
            return int(fraction == "="), html.unescape(html.unescape(feedback or ""))
    raise AssertionError("no answer matched")


def typed(part):
    """What a student enters for the part."""
    if isinstance(part.answer, bool):
        return ["Yes" if part.answer else "No"]
    values = part.answer.shapes if isinstance(part.answer, Beta) else part.answer.results
    return [str(x) if isinstance(x, int) else f"{float(x):.{3 + (abs(x) < 0.01)}f}" for x in values]


def test_moodle_marks_every_part_right_and_each_mistake_wrong():
    quiz = ElementTree.fromstring(folder.files(SHEETS, "moodle")["quiz.xml"]())
    assert len({category.text for category in quiz.iterfind("question/category/text")}) == len(TOPICS)
    questions = [question for question in quiz if question.get("type") != "category"]
    for question, problem in zip(questions, BY_POSITION, strict=True):
        assert question.get("type") == ("cloze" if len(problem.parts) > 1 else "numerical")
        assert r"\[" in question.findtext("generalfeedback/text") and "$" not in question.findtext("questiontext/text")
        marked = [part for part in problem.parts if not isinstance(part.answer, str)]
        marks = sum(part.marks for part in marked)
        assert Fraction(question.findtext("defaultgrade")) == marks
        graders = [(w, partial(blank_grade, options)) for w, _, options in blanks(question)]
        graders = graders or [(1, partial(moodle_grade, question))]
        whole, pending = sum(weight for weight, _ in graders), iter(graders)
        for part in marked:
            own = [(next(pending), response) for response in typed(part)]
            assert Fraction(sum(weight for (weight, _), _ in own), whole) == part.marks / Fraction(marks)
            for (_, grade), response in own:
                assert grade(response)[0] == 1 and grade({"Yes": "No", "No": "Yes"}.get(response, "77"))[0] == 0
            for mistake, value in slips(part.answer.question) if isinstance(part.answer, Result) else ():
                if abs(to_float(value) - float(part.answer)) > 0.001:
                    score, feedback = grade(f"{to_float(value):.3f}")
                    assert score == 0 and mistake.message in feedback
        assert next(pending, None) is None


def test_a_teachers_words_open_no_blank():
    text = """[[problem]]
    text = "Enter {1:NUMERICAL:=3} or [entry1] or <b>"
    rates = { A = "4 of 6" }
    words = { unit = "<i>}~#", units = "<i>}~#s" }
    part = [{ ask = "posterior(A)", marks = 0.5 }, { ask = "mean(A)" }, { text = "Why?", solution = "So." }]"""
    question = moodle_quiz(Worksheet.from_text(text))[1]
    found = blanks(question)
    assert [weight for weight, _, _ in found] == [1, 1, 4]
    feedback = [html.unescape(feedback) for _, _, feedback in found[2][2]]
    assert any("&lt;i&gt;}~#s" in message for message in feedback) and not any("<" in message for message in feedback)
    items = canvas_quiz(Worksheet.from_text(text)).findall(".//{*}item")
    assert items[0].findtext(".//{*}mattext").count("[entry1]") == 1
    assert [item.findtext(".//{*}fieldentry") for item in items][1:] == ["numerical_question", "essay_question"]


def canvas_items():
    parts = [
        problem.parts[k]
        for position in zip(*(sheet.problems for sheet in SHEETS))
        for k in range(len(position[0].parts))
        for problem in position
    ]
    return list(zip(canvas_quiz(*SHEETS).findall(".//{*}item"), parts, strict=True))


def test_canvas_has_every_part_and_lists_only_right_answers():
    archive = zipfile.ZipFile(io.BytesIO(folder.files(SHEETS, "canvas")["quiz.zip"]()))
    manifest = ElementTree.fromstring(archive.read("imsmanifest.xml"))
    quiz = ElementTree.fromstring(
        archive.read(manifest.find(".//{*}resource[@type='imsqti_xmlv1p2']/{*}file").get("href"))
    )
    assert {number.text for number in quiz.findall(".//{*}selection_number")} == {"1"}
    assert sum(int(points.text) for points in quiz.findall(".//{*}points_per_item")) == SHEETS[0].marks
    for item, part in canvas_items():
        if isinstance(part.answer, Result):
            (low,), (high,), (_,) = (item.findall(f".//{{*}}{tag}") for tag in ("vargte", "varlte", "setvar"))
            assert Fraction(low.text) <= Fraction(*typed(part)) <= Fraction(high.text)
            assert Fraction(high.text) - Fraction(low.text) == Fraction(1, 10_000 if abs(part.answer) < 0.01 else 1000)
        elif isinstance(part.answer, str):
            assert item.findtext(".//{*}fieldentry") == "essay_question"
        else:
            texts = {x.get("ident"): x.findtext(".//{*}mattext") for x in item.findall(".//{*}response_label")}
            rights = [texts[right.text] for right in item.findall(".//{*}varequal")]
            assert set(typed(part)) <= set(texts.values())
            assert rights == typed(part) or list(map(float, rights)) == list(map(float, typed(part)))


def test_canvas_takes_each_spelling_in_a_blank():
    item = canvas_quiz(Worksheet({"Ends.": Beta(1, 1).interval(0.5)})).find(".//{*}item")
    low, high = (
        {x.text for x in blank.findall(".//{*}response_label//{*}mattext")}
        for blank in item.iterfind(".//{*}response_lid")
    )
    assert low == {"0.25", "0.250", ".25", ".250", "0,25", "0,250"} and "0.750" in high


def test_an_independent_reader_recovers_the_canvas_answers():
    reader = pytest.importorskip("qti2latex")
    for item, part in canvas_items():
        if isinstance(part.answer, Result):
            (key,) = reader.get_correct_idents(item)
            assert round(float(key), 6) == round(float(part.answer), 6)


def moodle_quiz(*sheets):
    return ElementTree.fromstring(folder.files(sheets, "moodle")["quiz.xml"]())


def canvas_quiz(*sheets):
    archive = zipfile.ZipFile(io.BytesIO(folder.files(sheets, "canvas")["quiz.zip"]()))
    return ElementTree.fromstring(archive.read(archive.namelist()[1]))


def categories(*sheets):
    return {text.text for text in moodle_quiz(*sheets).iterfind("question/category/text")}


def test_two_quizzes_with_one_title_stay_apart():
    one, other = (Worksheet([Beta(a, a).mean()]) for a in (2, 3))  # their answers are the same too
    assert categories(one) == categories(one) and not categories(one) & categories(other)
    assert canvas_quiz(one)[0].get("ident") != canvas_quiz(other)[0].get("ident")


@pytest.mark.parametrize("title", ["A/B tests <week 4>", "/", "long " * 80])
def test_any_title_is_one_category(title):
    sheet = Worksheet([Beta(2, 3).mean()], title)
    (path,) = categories(sheet)
    _, _, name, problem = path.split("/")
    assert problem == "Problem 1" and len(name) <= 255 and not set(name) & set("<>")
    assert all(word in name for word in re.findall(r"\w+", title))
    assert len(canvas_quiz(sheet)[0].get("title")) <= 255


def entry(instruction, value):
    """What a student types who follows the instruction."""
    factor = re.search(r"Multiply .* by \\\((?:1000|10\^\{(\d+)\})\\\)", instruction)
    scaled = value * 10 ** int(factor[1] or 3) if factor else value
    places, example = re.search(r"rounded to (\d) places, written like (0\.\d+)\.", instruction).groups()
    assert len(example) == 2 + int(places) and abs(Fraction(example) - scaled) > 0.01
    return round(scaled, int(places))


@pytest.mark.parametrize("b", [1, 7, 15, 98, 200, 799, 1000, 1100, 48_619, 10**6, 3 * 10**9])
def test_the_answer_as_asked_for_is_right_in_both_systems(b):
    sheet, mean = Worksheet([Beta(1, b).mean()]), Fraction(1, 1 + b)
    question = moodle_quiz(sheet)[1]
    typed = entry(question.findtext("questiontext/text"), mean)
    assert moodle_grade(question, typed)[0] == 1 and moodle_grade(question, 0)[0] == 0
    assert re.fullmatch(r"0\.\d{1,5}", repr(float(question.findtext("answer/text"))))  # as Moodle would show it

    item = canvas_quiz(sheet).find(".//{*}item")
    low, high = (Fraction(item.findtext(f".//{{*}}{tag}")) for tag in ("vargte", "varlte"))
    assert 0 < low <= round(entry(item.findtext("{*}presentation//{*}mattext"), mean), 4) <= high


def test_moodle_shows_a_rounded_key_and_takes_either_rounding_of_a_half():
    sevenths, sixteenth = moodle_quiz(Worksheet([Beta(3, 4).mean(), Beta(1, 15).mean()]))[1::2]
    assert sevenths.findtext("answer/text") == "0.429"
    assert [moodle_grade(sevenths, x)[0] for x in ("0.428", "0.4286", "0.429", "0.430")] == [0, 1, 1, 0]
    assert [moodle_grade(sixteenth, x)[0] for x in ("0.061", "0.062", "0.063", "0.064")] == [0, 1, 1, 0]


def test_an_answer_too_small_for_a_calculator_is_refused():
    with pytest.raises(ExactBetaError, match="too small"):
        moodle_quiz(Worksheet([Beta(1, 400) > 0.5]))


def test_canvas_comments_can_be_saved_after_editing():
    arms = Trial({f"arm {k}": Beta(2 + k, 3) for k in range(6)})
    sheet = Worksheet(
        [Beta(3, 2).mean(), arms.best()["arm 0"], Beta(9, 12) > Beta(8, 11), Beta(19.5, 12.5) > Beta(18, 12)]
    )
    full = [text.text for text in moodle_quiz(sheet).iterfind("question/generalfeedback/text")]
    comments = [text.text for text in canvas_quiz(sheet).iterfind(".//{*}itemfeedback//{*}mattext")]
    assert max(len(text.encode()) for text in full) > 5120
    for solution, comment in zip(full, comments, strict=True):
        assert 0 < len(comment.encode()) <= 5120 and (comment == solution or len(solution.encode()) > 5000)


def test_the_key_holds_no_date_and_no_formula():
    own = Worksheet([Trial({"=1+1": Beta(1, 2), "@x": Beta(3, 2)}).best()], title="=cmd")
    rows = list(csv.DictReader(io.StringIO(folder.files([*SHEETS, own], "text")["key.csv"]().decode("utf-8-sig"))))
    assert [row["exact"] for row in rows[: len(TOPICS)]] == [
        f"exactly {p.answer}".split(" ≈")[0] if isinstance(p.answer, Result) else "" for p in SHEETS[0].problems
    ]
    assert all(cell[0].isalpha() or float(cell) >= 0 for row in rows for cell in row.values() if cell)


def test_the_key_has_every_part():
    text = folder.files([Worksheet.from_file(BREWERY)], "text")["key.csv"]().decode("utf-8-sig")
    (row,) = csv.DictReader(io.StringIO(text))
    assert list(row)[:7] == ["variant", "problem", "topic", "decimal", "exact", "statement", "planted mistake"]
    s, n = map(int, re.search(r"(\d) of (\d)", Worksheet.from_file(BREWERY).render()).groups())
    assert row["answer (a)"] == f"Beta({s + 1}, {n - s + 1})" and row["decimal"] in row["answer (b)"]
    assert (row["marks (a)"], row["marks (b)"]) == ("1", "4")
