"""Every question that can be asked. Each class owns its value, label, sentence, meaning and bounds.

Start with `base.py`, and then `comparison.py` as an example.

Steps, sampling, quadrature and plots are arranged by operation, as matches on `AnyQuestion` that end in
`assert_never`, so mypy names each one that a new class is missing from.
"""

# Every name here is for export.
# mypy: implicit-reexport
# ruff: noqa: F401

from __future__ import annotations

from typing import TypeAlias

from exactbeta.model.questions.allocation import RULES, TIES, Allocation, Mean, Policy
from exactbeta.model.questions.base import ArmQuestion, Bounds, Condition, Event, Proposition, Question, two_arm_shapes
from exactbeta.model.questions.calculator import Average, Calculation, Search, Written
from exactbeta.model.questions.comparison import Compare
from exactbeta.model.questions.contrast import AnyQuantity, Band, Contrast
from exactbeta.model.questions.evidence import Hypothesis, OddsGained, SeparateRates, TwoPriors, Weight
from exactbeta.model.questions.paths import Assignments
from exactbeta.model.questions.planning import Characteristic
from exactbeta.model.questions.quantities import RATE, FutureCount, TheRate
from exactbeta.model.questions.ranges import Successes, Within
from exactbeta.model.questions.ranking import Best, Loss
from exactbeta.model.questions.shape import DensestEnd, InSymbol, Mode
from exactbeta.model.questions.summaries import Density, Deviation, Expectation, Quantile, Summary, Variance

AnyEvent: TypeAlias = Compare | Within | Band | Successes | Best
AnyArmQuestion: TypeAlias = Best | Allocation | Loss | Mean
AnySummary: TypeAlias = Expectation | Variance | Deviation | Density | Quantile
AnyShape: TypeAlias = Mode | DensestEnd | InSymbol
AnyEvidence: TypeAlias = Weight | TwoPriors | OddsGained | SeparateRates
AnyOverTime: TypeAlias = Assignments | Characteristic
AnyComposed: TypeAlias = Calculation | Average | Search
AnyQuestion: TypeAlias = (
    AnyEvent | AnyArmQuestion | Policy | AnySummary | AnyShape | AnyEvidence | AnyOverTime | AnyComposed
)


def is_thompson(question: Question | None) -> bool:
    return isinstance(question, Allocation) and question.rule == "thompson"


def ranks(question: Question) -> bool:
    """Whether the question is only which rate is the higher."""
    return is_thompson(question) or isinstance(question, Best) or (isinstance(question, Compare) and question.direct)
