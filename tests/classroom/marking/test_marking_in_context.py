"""Marks that rest on more than the cell's numbers: on its names, on earlier parts, and on the other variants.

With Beta(2, 1) priors, peat is Beta(8, 3) and coir is Beta(4, 3). Every chance is summed by `exceeds`.
"""

import json

import pytest

from exactbeta import Worksheet
from exactbeta.classroom.sheets.class_file import class_json
from tests.classroom.marking.test_marking import as_csv, students
from tests.classroom.problems.test_problem_files import exceeds

ASKS = ["posterior(peat)", "mean(peat)", "P(peat > coir)", "P(peat > coir) > 0.55", "best(peat, coir)"]
ASKS += ["posterior(coir)", "mean(peat) > mean(coir)"]


def problem(rates, asks, prior="uniform"):
    parts = ", ".join(f"{{ ask = '{ask}' }}" for ask in asks)
    return f"[[problem]]\ntext = 'x'\nrates = {{ {rates} }}\nprior = '{prior}'\npart = [{parts}]\n"


def stored(*texts):
    """One variant for each text."""
    files = [json.loads(class_json([Worksheet.from_text(text)])) for text in texts]
    variants = [file["variants"][0] | {"variant": k} for k, file in enumerate(files, 1)]
    return json.dumps(files[0] | {"variants": variants}).encode()


def sheet(peat, chipped):
    seeds = problem(f"peat = '{peat}', coir = '2 of 4'", ASKS, "Beta(2, 1)")
    return seeds + problem(f"chip = '{chipped}'", ["posterior(chip)", "variance(chip)", "sd(chip)"])


CLASS = stored(sheet("6 of 8", "6 of 10"), sheet("1 of 9", "3 of 10"))
LABELS = [*(f"1{x}" for x in "abcdefg"), "2a", "2b", "2c"]


def marked(cells, variant=1, scheme=CLASS, labels=LABELS):
    (student,) = students(as_csv(["variant", *labels], [variant, *(cells.get(x, "") for x in labels)]), scheme)
    return {label: student["parts"][label] for label in cells}


def statuses(cells, **options):
    return " ".join(part["status"].removesuffix("-through") for part in marked(cells, **options).values())


def chance(*shapes):
    return f"{float(exceeds(*shapes)):.3f}"


@pytest.mark.parametrize(
    "form",
    [
        "{p} for peat, {c} for coir",
        "{c} for coir and {p} for peat.",
        "{c} (coir), {p} (peat)",
        "{c} coir; {p} peat",
        "coir {c} peat {p}",
        "{c} coir {p} peat",
        "Coir: {c}\nPeat: {p}",
        "{c} for coir, peat: {p}",
    ],
)
@pytest.mark.parametrize(
    ("label", "peat", "coir"), [("1e", "0.758", "24.2%"), ("1b", "8/11", "4/7"), ("1a", "Beta(8,3)", "Beta(4, 3)")]
)
def test_a_name_binds_to_its_value(form, label, peat, coir):
    assert statuses({label: form.format(p=peat, c=coir)}) == "right"
    assert statuses({label: form.format(p=coir, c=peat)}) == "wrong"


@pytest.mark.parametrize(
    ("label", "cell", "status"),
    [
        ("1e", "0.758 for the second, 0.242 for the first", "review"),
        ("1e", "0.758 for coir, 0.242", "review"),
        ("1e", "fibre: 0.758, moss: 0.242", "review"),
        ("1e", "0.758 (not peat), 0.242 (not coir)", "review"),
        ("1e", "r_2 = 0.758, r_1 = 0.242", "review"),
        ("1e", "r_2 = 0.242, r_1 = 0.758", "right"),
        ("1e", "0.758 (3 d.p.), 0.242 (3 d.p.)", "right"),
        ("1e", "24.2 percent for coir, 75.8 percent for peat", "right"),
        ("1e", "P(peat > coir) = 0.758, P(coir > peat) = 0.242", "right"),
        ("1a", "Beta(8,3) (coir is Beta(4,3))", "right"),
        ("1a", "Both priors are Beta(2,1).\npeat:\nBeta(8,3)\ncoir:\nBeta(4,3)", "right"),
        ("1a", "coir: prior Beta(2,1), posterior Beta(8,3); peat: prior Beta(2,1), posterior Beta(4,3)", "wrong"),
        ("1a", "coir: Beta(8,3)", "review"),
        ("1a", "Beta(4,3), peat; Beta(8,3), coir", "review"),
        ("1a", "peat and coir: Beta(4,3) and Beta(8,3)", "review"),
        ("1a", "coir and peat: Beta(8,3) and Beta(4,3)", "review"),
    ],
)
def test_a_label_is_never_passed_over(label, cell, status):
    assert statuses({label: cell}) == status


@pytest.mark.parametrize(
    "cell", ["peat Beta(8,9), coir Beta(4,5)", "Beta(4,5) for coir, Beta(8,9) for peat", "Beta(8,9) and Beta(4,5)"]
)
def test_both_posteriors_in_one_cell_are_followed(cell):
    cells = {"1a": cell, "1b": "8/17", "1c": chance(8, 9, 4, 5)}
    assert statuses(cells) == "wrong follow follow"
    assert "peat" not in cell or "Beta(4, 5)" not in marked(cells)["1a"]["feedback"]


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        ({"1a": "Beta(8.9)", "1b": "8/17", "1c": "0.758", "2a": "Beta(1, 1)"}, "review review right wrong"),
        ({"1a": "Beta(8.9)", "1c": "0.318", "1d": "no"}, "review review review"),
        ({"1a": "Beta(8.9)", "1c": "0.758", "1d": "no"}, "review right wrong"),
        ({"1c": "22-Sep", "1d": "no", "1f": "Beta(1, 1)", "1g": "no"}, "review review wrong wrong"),
        ({"1c": "P(coir > peat) = 0.758", "1d": "no"}, "review review"),
        ({"1c": "24.2", "1d": "no"}, "wrong review"),
        ({"2b": "?", "2c": "0.316"}, "review review"),
        ({"1b": "?", "1c": "0.318"}, "review wrong"),
    ],
)
def test_what_depends_on_an_unread_part_goes_to_a_person(cells, expected):
    assert statuses(cells) == expected


def test_the_reason_names_the_unread_part():
    assert "may follow from 1a" in marked({"1a": "Beta(8.9)", "1b": "8/17"})["1b"]["feedback"]
    assert statuses({"1b": "8/17"}, labels=LABELS[1:]) == "review"


@pytest.mark.parametrize(
    ("variance", "sd", "expected"),
    [
        ("0.019", "0.138", "right follow"),  # √0.019 = 0.13784, and √(35/1872) = 0.13674
        ("35/1872 = 0,019 (3 d.p.)", "0.138", "right follow"),
        ("0.019", "0.139", "right wrong"),
        ("35/1872", "0.138", "right wrong"),
        ("0.0187", "0.138", "right wrong"),
    ],
)
def test_a_rounded_answer_is_carried_on(variance, sd, expected):
    cells = {"2b": variance, "2c": sd}
    assert statuses(cells) == expected
    assert ("your rounded answer to 2b" in marked(cells)["2c"]["feedback"]) == ("follow" in expected)


@pytest.mark.parametrize(
    ("rates", "asks", "cells", "expected"),
    [
        ("p = '6 of 10'", ["sd(p)", "variance(p)"], ["0.14", "0.0196"], "right follow"),
        ("p = '6 of 10'", ["mean(p)", "mean(p) > 0.58"], ["0.58", "no"], "right follow"),
        *(  # the means are 3/4, 1/3 and 1/2
            ("A = '2 of 2', B = '0 of 1', C = '0 of 0'", ["thompson(A, B, C)", "predictive(A, B, C)"], *case)
            for case in [
                (["0.70, 0.067, 0.23", "0.662"], "right follow"),  # 7/10, 1/15 and 7/30 give 0.664
                (["C: 1/4, B: 1/12, A: 2/3", "47/72"], "wrong follow"),
                (["C: 1/4, B: 1/4, A: 1/2", "7/12"], "wrong review"),
                (["A is best", "7/12"], "review review"),
            ]
        ),
    ],
)
def test_other_numbers_that_are_carried_on(rates, asks, cells, expected):
    labels = ["1a", "1b"]
    assert statuses(dict(zip(labels, cells)), scheme=stored(problem(rates, asks)), labels=labels) == expected


@pytest.mark.parametrize(
    ("peat", "coir", "slip"), [((7, 3), (3, 3), "shift"), ((3, 8), (3, 4), "exchange"), ((9, 4), (5, 4), "shift")]
)
def test_the_same_slip_on_the_other_arm(peat, coir, slip):
    cells = {"1a": f"Beta{peat}", "1c": chance(*peat, *coir), "1f": f"Beta{coir}"}
    assert statuses(cells) == "wrong follow follow"
    assert f"the same {slip} of the shapes (Beta{coir} for coir)" in marked(cells)["1c"]["feedback"]


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        ({"1a": "peat Beta(7,3), coir Beta(4,3)", "1c": chance(7, 3, 3, 3)}, "wrong wrong"),
        ({"1a": "peat Beta(8,3), coir Beta(4,5)", "1c": chance(8, 3, 4, 5)}, "right wrong"),
        ({"1a": "Beta(8,9)", "1c": "0.758", "1d": "no"}, "wrong right wrong"),
        ({"1a": "Beta(8,9)", "1c": "0.912", "1d": "no"}, "wrong wrong wrong"),
        ({"1a": "Beta(8,9)", "1c": chance(8, 9, 4, 3), "1d": "no"}, "wrong follow follow"),
        ({"1a": "α=8 β=9", "1b": "8/17"}, "wrong follow"),
        ({"1a": "b = 9, a = 8", "1b": "8/17"}, "wrong follow"),
        ({"1a": "Beta(8,9)", "1d": "no"}, "wrong review"),
        ({"1a": "Beta(8,9)", "1b": "8/11", "1g": "no"}, "wrong right wrong"),
    ],
)
def test_an_answer_must_agree_with_the_students_own(cells, expected):
    assert statuses(cells) == expected


def test_a_yes_or_no_alone_does_not_show_the_same_slip():
    asks = ["posterior(peat)", "mean(coir) > 1/2", "mean(coir)", "mean(coir) > 1/2"]
    scheme = stored(problem("peat = '6 of 8', coir = '2 of 4'", asks, "Beta(2, 1)"))
    cells = {"1a": "Beta(3, 8)", "1b": "no", "1c": "3/7", "1d": "no"}
    assert statuses(cells, scheme=scheme, labels=list(cells)) == "wrong wrong follow follow"


FIRST = {"1a": "Beta(8, 3)", "1b": "72.7%", "1c": "69/91", "1d": "yes", "2a": "Beta(7, 5)", "2c": "0.137"}


@pytest.mark.parametrize(("changes", "share"), [({}, "all 6 of its"), ({"2c": "0.911"}, "5 of its 6")])
def test_a_row_with_another_variants_answers(changes, share):
    for part in marked(FIRST | changes, variant=2).values():
        assert (
            part["marks"] is None and f"says variant 2, but {share} answers are right for variant 1" in part["feedback"]
        )


def test_a_slip_that_lands_on_another_variant_is_marked():
    assert statuses({"1a": "Beta(8, 3)"}, variant=2) == "wrong"
    assert statuses({"1a": "Beta(8, 3)", "1b": "8/11", "2a": "Beta(4, 8)"}, variant=2) == "wrong review right"


# After 4 heads in 4, the Bayes factor for a fair coin is (1/16)/(1/5) = 5/16. Its prior odds are 1/3.
COIN = stored(
    problem(
        "coin = '4 of 4'",
        ["bayes_factor(1/2, Prior(1, 1), 4 of 4)", "weights(coin)"],
        "mixture(1/4 * point(1/2) + 3/4 * Beta(1, 1))",
    )
)


@pytest.mark.parametrize(
    ("factor", "weights", "expected"),
    [
        ("0.33", "11/111, 100/111", "wrong follow"),
        ("30", "10/11, 1/11", "wrong review"),
        ("0.33", "0.4, 0.6", "wrong wrong"),
        ("5/16", "P(H2|data) = 48/53, P(H1|data) = 5/53", "right right"),
        ("5/16", "first: 0.0943, second: 0.906", "right right"),
        ("5/16", "second: 0.0943, first: 0.906", "right review"),
    ],
)
def test_a_bayes_factor_is_followed_into_the_weights(factor, weights, expected):
    assert statuses({"1a": factor, "1b": weights}, scheme=COIN, labels=["1a", "1b"]) == expected


def test_wrong_weights_are_each_given_their_answer():
    feedback = marked({"1b": "0.4, 0.6"}, scheme=COIN, labels=["1a", "1b"])["1b"]["feedback"]
    assert "first hypothesis. The answer is 5/53" in feedback and "second hypothesis is 48/53" in feedback


def test_a_guess_of_one_half_earns_no_follow_through():
    assert statuses({"1c": "0.5", "1d": "no"}) == "wrong review"
