import random

import numpy as np
import pytest

from exactbeta import Beta, P, Trial, plot
from tests.benchmarks.campaign import wide_shape
from tests.random_problems import any_result


def area(line):
    x, y = line.get_data()
    return float(np.sum(np.diff(x) * (y[1:] + y[:-1]) / 2))


@pytest.mark.parametrize(
    "event", [Beta(3, 2) > Beta(2, 3), Beta(3e8, 7e8) < Beta(3.0001e8, 7e8), Beta(3, 2) < Beta(2, 3) + 0.1]
)
def test_the_area_under_the_integrand_is_the_answer(event):
    densities, integrand, *_ = plot(event).axes
    assert [area(line) for line in densities.lines] == pytest.approx([1, 1], abs=2e-3)
    assert area(integrand.lines[0]) == pytest.approx(float(P(event)), abs=2e-3)


def test_the_bars_are_the_terms():
    bars = plot(Beta(3, 2) > Beta(2, 3)).axes[2].patches
    assert [bar.get_height() for bar in bars] == pytest.approx([9 / 35, 2 / 7, 3 / 14])


def test_a_trial_shows_both_probabilities():
    figure = plot(Trial({"$a$ _b": Beta(2, 1), "_B": Beta(1, 2)}))
    assert [bar.get_width() for bar in figure.axes[1].patches] == pytest.approx([5 / 6, 1 / 6, 2 / 3, 1 / 3])
    assert len(figure.axes[0].get_legend().get_texts()) == 2 and figure._repr_png_().startswith(b"\x89PNG")


def test_an_unbounded_density_does_not_flatten_the_rest():
    assert 1 < plot(Beta(0.5, 0.5)).axes[0].get_ylim()[1] < 5


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(60))
def test_every_quantity_has_finite_axes(seed):
    for axes in plot(any_result(random.Random(seed), wide_shape if seed % 2 else None)).axes:
        assert np.isfinite([*axes.get_xlim(), *axes.get_ylim()]).all()
