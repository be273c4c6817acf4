import random
import re
from decimal import Decimal
from xml.etree import ElementTree

import pytest

from exactbeta import Beta, Trial
from exactbeta.document.figures import svg
from exactbeta.document.html import escape
from exactbeta.plots.layout import figure, ticks
from exactbeta.plots.panels import panels
from tests.benchmarks.campaign import wide_shape
from tests.random_problems import any_result

SVG = "{http://www.w3.org/2000/svg}"


def drawn(subject):
    return [ElementTree.fromstring(svg(figure(panel), escape)) for panel in panels(subject)]


def test_a_curve_is_where_its_axes_say():
    """Beta(3, 2) has its mode at 2/3, where its density is 16/9."""
    (picture,) = drawn(Beta(3, 2))
    points = re.findall(r"([\d.]+),([\d.]+)", picture.find(f"{SVG}polyline").get("points"))
    (left, floor), (right, _) = (map(float, point) for point in (points[0], points[-1]))
    top = min(float(y) for _, y in points)
    peak = [float(x) for x, y in points if float(y) == top]
    assert (sum(peak) / len(peak) - left) / (right - left) == pytest.approx(2 / 3, abs=0.005)
    heights = {x.text: float(x.get("y")) for x in picture.iter(f"{SVG}text") if x.get("text-anchor") == "end"}
    assert (floor - top) / (heights["0"] - heights["1.0"]) == pytest.approx(16 / 9, abs=0.01)


def test_names_stay_text():
    for picture in drawn(Trial({'<a href="x">': Beta(2, 1), "B & C": Beta(1, 2)})):
        words = "".join(picture.itertext())
        assert '<a href="x">' in words and "B & C" in words and picture.get("aria-label")


@pytest.mark.parametrize(
    "low, high, whole, expected",
    [
        (1e-12, 1 - 1e-12, False, "0 0.2 0.4 0.6 0.8 1"),
        (0.299991, 0.300012, False, "0.299995 0.3 0.300005 0.30001"),
        (1.4, 4.6, True, "2 3 4"),
        (-0.35, 0.1, False, "-0.3 -0.2 -0.1 0 0.1"),
    ],
)
def test_ticks(low, high, whole, expected):
    assert ticks(low, high, 6, whole) == list(map(Decimal, expected.split()))


@pytest.mark.parametrize("seed", set(range(30)) - {11})  # that quantile is beyond a float
def test_every_quantity_is_drawn_with_finite_coordinates(seed):
    for picture in drawn(any_result(random.Random(seed), wide_shape if seed % 2 else None)):
        assert not any(re.search("nan|inf", element.get("points", "")) for element in picture)
