"""Known counts, written in random layouts: each file gives those counts or a refusal, and never other counts."""

import csv
import io
import random

import pytest

from exactbeta import ExactBetaError
from exactbeta.reading.counting import count_bytes
from exactbeta.reading.layouts.options import Options

ARM_HEADINGS = ["arm", "treatment", "group", "Variant", "drug", "trt"]
OUTCOME_HEADINGS = ["outcome", "result", "success", "y", "Response", "improved"]
PLAIN_ARMS = ["A", "B", "control", "Müller", "Dose 2", "new, slow", "treatment", "drug"]
OUTCOMES = [("yes", "no"), ("1", "0"), ("TRUE", "FALSE"), ("success", "failure"), ("y", "n"), ("S", "F")]
WORDS = [*ARM_HEADINGS, *OUTCOME_HEADINGS, "n", "count", "failure", "trials", "successes"]


def by_patient(rng, counts, odd):
    yes, no = rng.choice(OUTCOMES)
    rows = [[arm, yes if i < s else no] for arm, (s, n) in counts.items() for i in range(n)]
    header = [rng.choice(ARM_HEADINGS), rng.choice(OUTCOME_HEADINGS if odd else OUTCOME_HEADINGS[:2])]
    if rng.random() < 0.7:
        rng.shuffle(rows)
    extras = {
        "id": lambda i: 100 + 3 * i,
        "age": lambda _: rng.randint(18, 90),
        "sex": lambda _: rng.choice("FM"),
        "note": lambda _: rng.choice(WORDS),
        "bmi": lambda _: rng.randint(180, 350) / 10,
    }
    if odd or len(rows) > 40:
        extras["pulse"] = lambda _: rng.randint(50, 110)
    for name in rng.sample(sorted(extras), rng.randint(0, 4)):
        header.append(name)
        for i, row in enumerate(rows):
            row.append(extras[name](i))
    return header, rows


def sites(rng, counts):
    """Each arm's counts, shared between two sites."""
    for arm, (s, n) in counts.items():
        wins, losses = rng.randint(0, s), rng.randint(0, n - s)
        yield from (("East", arm, wins, losses), ("West", arm, s - wins, n - s - losses))


def with_totals(rng, parts, odd):
    """Rows of site, arm, successes and failures, and sums over the sites, the arms or both."""
    label = rng.choice(["Total", "All", "Sum", "Overall", "Yhteensä", "Both"] if odd else ["Total", "Grand Total"])
    sums = {}
    for over_sites, over_arms in rng.sample([(True, True), (True, False), (False, True)], rng.randint(0, 2)):
        if len({site for site, *_ in parts}) == 1 and not (over_sites and over_arms):
            continue
        for site, arm, s, f in parts:
            key = label if over_sites else site, label if over_arms else arm
            sums[key] = [a + b for a, b in zip(sums.get(key, (0, 0)), (s, f))]
    totals = [(*key, *sides) for key, sides in sums.items()]
    return rng.choice([parts + totals, totals + parts, sorted(parts + totals)])


def summed(rng, counts, odd):
    split = rng.random() < 0.5
    parts = list(sites(rng, counts)) if split else [("East", arm, s, n - s) for arm, (s, n) in counts.items()]
    parts = with_totals(rng, parts, odd)
    if rng.random() < 0.5:
        yes, no = rng.choice(OUTCOMES)
        weight = rng.choice(["k", "wt", "size", "x", "Häufigkeit", "n"] if odd else ["Freq", "count", "n_patients"])
        header = ["site", rng.choice(ARM_HEADINGS), rng.choice(OUTCOME_HEADINGS if odd else ["outcome"]), weight]
        rows = [[site, arm, y, n] for site, arm, s, f in parts for y, n in ((yes, s), (no, f))]
    else:
        header = ["site", rng.choice(ARM_HEADINGS), rng.choice(["successes", "conversions", "x"]), "failures", "n"]
        rows = [[site, arm, s, f, s + f] for site, arm, s, f in parts]
        unused = rng.choice([3, 4, 5])
        header, *rows = (row[:unused] + row[unused + 1 :] for row in [header, *rows])
    return header[not split :], [row[not split :] for row in rows]


def saved(rng, header, rows, odd):
    order = rng.sample(range(len(header)), len(header))
    header, *rows = ([row[i] for i in order] for row in [header, *rows])
    if rng.random() < 0.3:
        header = rng.choice([header, ["", *header]])
        rows = [[i, *row] for i, row in enumerate(rows, 1)]
    above = rng.choice([[], [], [["Week 4"], []], [["# made by hand"]], [["Site", "Leeds"], ["Rows", len(rows)], []]])
    separator = rng.choice(",,;\t| ")
    text = io.StringIO()
    quoting = csv.QUOTE_NONNUMERIC if separator == " " else rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
    writer = csv.writer(text, delimiter=separator, quoting=quoting, lineterminator=rng.choice(["\n", "\r\n"]))
    writer.writerows([*above, *([] if odd and rng.random() < 0.2 else [header]), *rows])
    return text.getvalue().encode(rng.choice(["utf-8", "utf-8-sig", "utf-16", "cp1252"]))


def trial(seed, odd):
    """An odd file has arms named as headings are, unfamiliar words, tiny counts, or no header."""
    rng = random.Random(seed)
    names = rng.sample(sorted({*PLAIN_ARMS, *WORDS}) if odd else PLAIN_ARMS, rng.randint(2, 4))
    sizes = [rng.randint(2 if odd else 8, rng.choice([9, 60])) for _ in names]
    counts = {name: (rng.randint(1, n - 1), n) for name, n in zip(names, sizes)}
    return counts, saved(rng, *rng.choice([by_patient, summed])(rng, counts, odd), odd)


def found(data):
    counts = count_bytes(data, "data", Options()).counts
    return {name: (sides["successes"], sum(sides.values())) for name, sides in counts.items()}


@pytest.mark.parametrize("odd", [False, True], ids=["ordinary", "odd"])
def test_true_counts_or_a_refusal(odd):
    read = 0
    for seed in range(300):
        counts, data = trial(seed, odd)
        try:
            assert found(data) == counts, (seed, data)
            read += 1
        except ExactBetaError as error:
            assert odd or "equals the sum of other rows" in str(error), (seed, data)
    assert read > (120 if odd else 290)
