"""Results into steps. The core has the answer already; these only show how one gets there.

The files here are the framework. Start with `routing.py`, which has `explain`, and `steps_by_question.py`, which picks
the derivation. The derivations are in the folders, by subject.
"""

from exactbeta.explainer.derivation import Derivation, Step
from exactbeta.explainer.routing import explain

__all__ = ["Derivation", "Step", "explain"]
