import pytest

from exactbeta import Beta, ExactBetaError, P, Trial, explain

EVENT = Beta(3, 2) > Beta(2, 3)


def test_stepping_through():
    steps = explain(EVENT)
    assert [step.kind for step in steps[:2]] == ["assumptions", "condition"] and steps[-1].kind == "answer"
    assert "53/70" not in repr(steps[:4]) and repr(steps[5]).startswith("6. ") and repr(steps[5]) in repr(steps)


def test_levels_of_detail():
    full, brief, hint = (explain(EVENT, detail=detail).render() for detail in ("full", "brief", "hint"))
    assert len(full) > len(brief) and "1/280" in brief and "53/70" in brief
    assert "53/70" not in hint and "0.757" not in hint and "binomial tail" in hint


def test_long_sums_are_abridged_unless_all_are_asked_for():
    def terms(d, **options):
        (step,) = (s for s in explain(Beta(30, 35) > Beta(25, d), **options) if s.kind == "terms")
        return len(step.equations)

    assert (terms(25), terms(40), terms(40, terms="all"), terms(40, terms=10)) == (25, 5, 40, 10)
    with pytest.raises(ExactBetaError, match="can be printed"):
        explain(Beta(3e5, 7e5) > Beta(3e5, 7.1e5), terms="all")


def test_names_are_carried_through():
    assert "P(θ₁ > θ₂)" in explain(Beta(3, 2, name="θ₁") > Beta(2, 3, name="θ₂")).render()
    assert "F_control(x)" in explain(Trial({"drug": Beta(3, 2), "control": Beta(2, 3)}).best()).render()


def test_an_impossible_count():
    assert "no number of successes" in explain(Beta(3, 2).future(3) == 5).render()


def test_the_default_method():
    def kinds(*shapes):
        return {step.kind for step in explain(Beta(*shapes[:2]) > Beta(*shapes[2:]))}

    assert {"reverse", "binomial tail"} <= kinds(3, 2, 1.5, 2.5)
    assert "recurrences" in kinds(4.5, 2.5, 2.5, 4.5) and "binomial tail" not in kinds(4.5, 2.5, 2.5, 4.5)
    assert "error bound" in kinds(2.3, 4.6, 1.9, 3.1)


@pytest.mark.parametrize(
    "attempt",
    [
        lambda: explain(P(EVENT) // 1),
        lambda: explain(0.5),
        lambda: explain(EVENT, method="guess"),
        lambda: explain(EVENT, terms="some"),
        lambda: explain(Beta(5, 3).mean(), method="sum"),
    ],
)
def test_refusals(attempt):
    with pytest.raises(ExactBetaError):
        attempt()
