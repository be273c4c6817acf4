from exactbeta import Beta, Mixture, Trial, explain

GRID = Mixture([(1, k / 100) for k in range(101)])


def test_a_long_bayes_table_shows_the_rows_that_matter():
    shown = explain(GRID.update(successes=140, trials=250).mean()).render()
    rows = [line.split()[0] for line in shown.splitlines() if " 1/101 " in line]
    assert rows == [str(k / 100) for k in range(51, 62)] and "other 90 values" in shown


def test_grids_with_a_million_cases_are_explained():
    best = Trial.from_counts({"A": "3/10", "B": "6/10", "C": "2/9"}, prior=GRID).best()
    assert "970,299 cases" in explain(best).render()  # the data rule out 0 and 1 on each arm, which leaves 99³


def test_a_whole_number_is_not_rounded():
    assert "e4" not in explain(Beta(3, 2).future(10**5).interval())[-1].render()
