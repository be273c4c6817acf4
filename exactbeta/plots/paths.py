"""What to draw for a trial patient by patient."""

from __future__ import annotations

import numpy as np

from exactbeta.document.figures import NEUTRAL
from exactbeta.model import questions as q
from exactbeta.model.cases import mean
from exactbeta.model.names import Names
from exactbeta.plots.curves import floats
from exactbeta.plots.scene import DOTS, Curve, Graph, Panel


def of_path(path: q.Assignments, names: Names) -> list[Panel]:
    """The allocation, and each arm's mean beside the next patient's chance, before each patient."""
    x, arms = np.arange(1.0, len(path.visits) + 1), [str(rate.name) for rate in path.rates]
    shares = np.array([floats(row) for row in path.shares]).T
    means = np.array([floats([mean(rate) for rate in rates]) for rates in path.posteriors[:-1]]).T
    unit, ends, dots = names.words.unit, (0.5, len(x) + 0.5), len(x) <= DOTS
    to_arms = tuple(Curve(x, y, j, arm, dots) for j, (arm, y) in enumerate(zip(arms, shares)))
    of_arms = tuple(Curve(x, y, j, f"mean of {arm}", dots) for j, (arm, y) in enumerate(zip(arms, means)))
    predictive = Curve(x, (shares * means).sum(axis=0), NEUTRAL, "predictive", dots)
    chance = names.words.text("Chance of {outcome}")
    return [
        Graph(f"Allocation by {q.RULES[path.rule]}", unit, "probability", to_arms, ends, 1, True),
        Graph(chance, unit, "probability", (*of_arms, predictive), ends, 1, True),
    ]
