import hashlib
import re
from collections import Counter
from fractions import Fraction

import pytest

from exactbeta import Beta, ExactBetaError, P, Result, SameAs, Trial, Worksheet, check, explain, verify
from exactbeta.classroom.problems.topics import DIFFICULTIES, TOPICS
from exactbeta.classroom.quizzes import quiz
from exactbeta.core.numbers.rounding import to_float
from exactbeta.document.blocks import words
from exactbeta.mistakes import slips
from tests.explainer.test_equations import assert_every_link_holds


@pytest.mark.slow
@pytest.mark.parametrize("first", range(0, 200, 20))
def test_two_hundred_seeds(first, verified=set()):  # noqa: B006
    for seed in range(first, first + 20):
        others = list(TOPICS)[:-1]
        topics = [others[seed % len(others)], others[(seed // len(others) + seed + 1) % len(others)], "find-the-error"]
        for problem in Worksheet.generate(3, seed, topics=topics, difficulty=DIFFICULTIES[seed % 3]).problems:
            answer = problem.answer if isinstance(problem.answer, Result) else problem.answer.high
            assert check(answer, repr(answer)).correct and check(answer, f"{answer:.4f}").correct
            assert answer != Fraction(1, 2)
            # Exchanging the counts mirrors a rate, which leaves its spread as it was.
            harmless = ["rounded_early", *["counts_exchanged"] * (problem.topic in ("summaries", "difference"))]
            harmless += ["trials_as_failures"] * ("none of the" in " ".join(problem.question.split()))
            wrong = [to_float(value) for mistake, value in slips(answer.question) if mistake.name not in harmless]
            assert all(abs(value - float(answer)) > min(0.001, abs(answer) / 50) for value in wrong)
            if (problem.topic, answer) not in verified:
                verified.add((problem.topic, answer))
                assert verify(answer).passed
            if problem.mistake:
                verdict = check(answer, problem.working)
                assert [x for x in verdict.mistakes if x.name != "rounded_early"] == [problem.mistake]
                assert verdict.line == 1 + (problem.mistake.name == "gamma_as_factorial")


@pytest.mark.slow
@pytest.mark.parametrize("difficulty", DIFFICULTIES)
def test_thirty_variants_differ_in_every_position(difficulty):
    sheets = [Worksheet.generate(len(TOPICS), 7, variant, difficulty=difficulty) for variant in range(1, 31)]
    for topic, position in zip(TOPICS, zip(*(sheet.problems for sheet in sheets))):
        assert {problem.topic for problem in position} == {topic}
        assert len({problem.answer for problem in position}) == 30
    for part in (part for problem in sheets[0].problems for part in problem.parts):
        if isinstance(part.answer, Result):
            assert_every_link_holds(part.answer, explain(part.answer, part.method))
    for problem in (problem for sheet in sheets for problem in sheet.problems):
        assert all(int(n) >= 3 for n in re.findall(r"\d+ of (\d+) ", " ".join(problem.question.split())))


@pytest.mark.slow
@pytest.mark.parametrize("difficulty", ["easy", "medium"])
def test_yes_and_no_vary_and_are_true(difficulty):
    seen = Counter()
    for variant in range(1, 31):
        (problem,) = Worksheet.generate(1, 3, variant, "does-it-apply", difficulty).problems
        x, y, *_ = re.findall(r"Beta\((.*?)\)", problem.question, re.DOTALL)
        applies, factorials = (part.answer for part in problem.parts[:2])
        assert (applies, factorials) == ("/" not in y, "/" not in x + y)
        seen[applies, factorials] += 1
    assert len(seen) == 3 and min(seen.values()) >= 8


@pytest.mark.slow
def test_every_page_has_the_variant(tmp_path):
    pypdf = pytest.importorskip("pypdf")
    sheet = Worksheet.generate(10, variant=17)
    lengths = []
    for options in ({}, {"space": True}, {"solutions": True}):
        sheet.save(tmp_path / "a.pdf", **options)
        pages = ["".join(page.extract_text().split()) for page in pypdf.PdfReader(tmp_path / "a.pdf").pages]
        assert all("Variant17" in page for page in pages) and "Madewithexactbeta" in pages[0]
        lengths.append(len(pages))
    assert lengths[0] <= 2 < lengths[1]


LONGEST = ["summaries", "does-it-apply", "best-or-predictive", "bayes-factor", "thompson", "three-arms"]


@pytest.mark.parametrize(("seed", "topics"), [(1, None), (5, None), (9, None), (1, LONGEST)])
def test_six_medium_solutions_fit_four_pages(seed, topics, tmp_path):
    pypdf = pytest.importorskip("pypdf")
    Worksheet.generate(seed=seed, topics=topics).save(tmp_path / "a.pdf", solutions=True)
    assert len(pypdf.PdfReader(tmp_path / "a.pdf").pages) <= 4


@pytest.mark.slow
@pytest.mark.parametrize("difficulty", DIFFICULTIES)
def test_solutions_keep_to_the_problems_nouns_and_end_on_each_answer(difficulty):
    for variant in (1, 2, 3):
        for problem in Worksheet.generate(len(TOPICS), 4, variant, difficulty=difficulty).problems:
            text = problem.solution.render()
            for noun in (r"\bpatient", r"\barms?\b"):
                assert re.search(noun, problem.question) or not re.search(noun, text)
            assert problem.solution[-1].kind == "answer" and text.count("Answer.") == len(problem.parts)
            if isinstance(last := problem.parts[-1].answer, Result):
                assert repr(last).split(" ≈")[0] in " ".join(problem.solution[-1].render().split())


def test_a_story_is_kept():
    new, old = Beta(5, 3, name="new"), Beta(3, 4, name="old")
    stories = {"A brewery tests two yeasts, at $5 a batch.": P(new > old), "It tests again.": [new.mean(), new > old]}
    sheet = Worksheet(stories)
    assert all(story in sheet.render(solutions=both) for story in stories for both in (False, True))
    assert [part.label for problem in sheet.problems for part in problem.parts] == ["1", "2a", "2b"]
    assert sheet.problems[1].parts[0].answer == Fraction(5, 8) and "Beta(3, 4)" in sheet.problems[1].question
    assert not re.search(r"patient|\barm", sheet.render(solutions=True))


def test_no_repeats_and_too_many_is_refused():
    assert len({problem.answer for problem in Worksheet.generate(30, topics="finite-sum", variant=40).problems}) == 30
    with pytest.raises(ExactBetaError, match=r"only \d+ different easy problems"):
        Worksheet.generate(100, topics="direct-integral", difficulty="easy")


def exactly(answer):
    """A fraction without the decimal that may be shown beside it."""
    return str(Fraction(answer)) if isinstance(answer, Fraction) else repr(answer)


def test_a_seed_gives_the_same_sheet_everywhere():
    """A fingerprint, so that each supported Python and platform is compared with the others."""
    answers = " ".join(exactly(p.answer) for v in (1, 30) for p in Worksheet.generate(10, 1, v).problems)
    assert hashlib.sha256(answers.encode()).hexdigest()[:12] == "71bdbb079065"


def test_the_sheet_keeps_its_answers_apart():
    sheet = Worksheet.generate(topics="finite-sum", count=2, seed=5, variant=3)
    student, solutions = sheet.render(), sheet.render(solutions=True)
    assert "Name:" in student and f"Variant 3, code {sheet.code}. Made with exactbeta " in student
    assert "seed" not in student and "seed 5." in solutions
    assert all(exactly(p.answer) in solutions and exactly(p.answer) not in student for p in sheet.problems)


def test_a_teachers_own_problems():
    counted = Trial.from_counts({"A": "4/6", "B": "2/6"})
    tied = Trial({"A": Beta(2, 2), "B": SameAs("A")})
    sheet = Worksheet(
        [P(Beta(3, 2) > Beta(2, 3)), counted.best(), tied.allocation()["A"], Beta(5, 3) > 0.5], title="Week 4"
    )
    assert len(sheet.problems) == 5 and sheet.render().startswith("Week 4")
    assert "Successes" in sheet.problems[1].question and "Beta(5, 3)" not in sheet.problems[1].question
    assert "53/70" in sheet.render("markdown", solutions=True).replace(r"\frac{53}{70}", "53/70")


def solutions_of(text):
    return " ".join(Worksheet.from_text(text).render(solutions=True).split())


@pytest.mark.parametrize("difficulty", DIFFICULTIES)
def test_a_planted_mistake_could_be_a_probability_and_is_named_in_the_sheets_numbers(difficulty):
    for variant in range(1, 31):
        (problem,) = Worksheet.generate(1, 2, variant, "find-the-error", difficulty).problems
        assert 0 < Fraction(problem.working.rpartition("=")[2]) < 1
        (said,) = (" ".join(part.answer.split()) for part in problem.parts if part.asked is None)
        assert not re.search(r"\b[bcdjn]\b", said)
        if "divided by" in said:
            first = re.search(r"X ~ Beta\((\d+), (\d+)\)", " ".join(problem.question.split()))
            assert f"B({first[1]},{first[2]})" in said


@pytest.mark.slow
@pytest.mark.parametrize("seed", [1, 2, 3])
def test_two_topics_on_a_sheet_have_different_counts(seed):
    topics = ["finite-sum", "best-or-predictive", "thompson"]
    sheets = [Worksheet.generate(3, seed, variant, topics) for variant in range(1, 31)]
    for sheet in sheets:
        assert len({tuple(re.findall(r"\d+ of \d+", " ".join(p.question.split()))) for p in sheet.problems}) == 3
    assert all(len({problem.answer for problem in place}) == 30 for place in zip(*(s.problems for s in sheets)))


def test_a_typed_decimal_is_asked_as_typed_and_its_fraction_is_explained_once():
    text = """[[problem]]
    text = "The rate is 0.25 or 0.75, equally likely. Two of three seeds germinate."
    rates = { theta = "2 of 3" }
    prior = "mixture(1/2 point(0.25) + 1/2 point(0.75))"
    part = [{ ask = "weights(theta)" }, { ask = "mean(theta)" }, { ask = "mean(theta) > 0.25" }]
    """
    solved = solutions_of(text)
    assert solved.count("In fractions,") == 1 and "In fractions, 0.25 = 1/4 and 0.75 = 3/4." in solved
    assert "Is it true that E[θ] > 0.25?" in solved and "Yes: E[θ] is greater than 0.25." in solved
    for typed, source in (("0.25", text), ("1/4", text.replace("0.25", "1/4").replace("0.75", "3/4"))):
        ((item,),) = quiz.groups([Worksheet.from_text(source)])
        assert f"the value {typed} " in words(item.entries[0][0].instruction.parts)
        assert ("In fractions" in solutions_of(source)) == (typed == "0.25")


def test_a_yes_or_no_finds_its_sides_without_dwelling_on_them():
    solved = solutions_of("""[[problem]]
    text = "Two ovens, with uniform priors."
    rates = { A = "4 of 6", B = "3 of 7" }
    part = [{ ask = "mean(A) > mean(B)" }, { ask = "mean(A)" }]
    """)
    comparison, mean = solved.split("(b)")
    assert "5/8" in comparison and "4/9" in comparison
    assert all(aside in mean and aside not in comparison for aside in ("weighted average", "Pitfall"))


@pytest.mark.parametrize(("story", "repeated"), [("independent", False), ("two", True)])
def test_distributions_are_repeated_only_if_the_problem_does_not_give_them_as_independent(story, repeated):
    solved = solutions_of(rf"""[[problem]]
    text = 'Take {story} rates \(X \sim Beta(3, 2)\) and \(Y \sim Beta(2, 4)\).'
    rates = {{ X = "Beta(3, 2)", Y = "Beta(2, 4)" }}
    ask = "P(X > Y)"
    """)
    assert ("Here X ~ Beta(3, 2)" in solved) == repeated
