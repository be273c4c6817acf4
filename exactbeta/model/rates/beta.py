"""A rate with a Beta distribution."""

from __future__ import annotations

from exactbeta.model import names
from exactbeta.model.marginals import BetaMarginal
from exactbeta.model.parts import Variable
from exactbeta.model.rates.rate import Rate, checked_name
from exactbeta.notation import numerals, printers
from exactbeta.notation.boxes import Style, lay_out
from exactbeta.notation.tree import expr
from exactbeta.reading.values import inputs
from exactbeta.reading.values.inputs import Shape


def spelled(*shapes: Shape, simple: int = 10) -> str:
    """Numbers or symbols as one would type them in a call: decimals if all end, and a denominator passes `simple`."""
    numbers = [x for x in shapes if not inputs.is_symbolic(x)]
    decimals = {x: shown for x in numbers if (shown := numerals.terminating(x))}
    if len(decimals) < len(set(numbers)) or all(x.denominator <= simple for x in numbers):
        decimals = {}
    return ", ".join(str(x) if inputs.is_symbolic(x) else printers.as_text(decimals.get(x) or expr(x)) for x in shapes)


class Beta(Rate, BetaMarginal):
    """A rate with a Beta(a, b) distribution. Compare two of them to make an event.

    A shape is any kind of number, text such as "3/2", or a SymPy expression. A float means what was typed.
    `name` is what explanations call the rate.

    >>> from exactbeta import Beta, P
    >>> Beta(0.1, 1/3)
    Beta(1/10, 1/3)
    >>> P(Beta(3, 2) > Beta(2, 3) + 0.1)
    4503529449/7000000000 ≈ 0.643361
    """

    def __init__(self, a: object, b: object, name: str | None = None) -> None:
        super().__init__(Variable(inputs.shape(a, "shape a"), inputs.shape(b, "shape b")))
        self.name = checked_name(name)

    @property
    def a(self) -> Shape:
        """The first shape, which successes add to."""
        return self.variable.a

    @property
    def b(self) -> Shape:
        """The second shape, which failures add to."""
        return self.variable.b

    def __eq__(self, other: object) -> bool:
        """Whether the shapes are the same."""
        return isinstance(other, Beta) and self.shapes == other.shapes

    def __hash__(self) -> int:
        return hash(self.shapes)

    def __repr__(self) -> str:
        return printers.legible(f"Beta({spelled(self.a, self.b)}{self._name_argument()})")

    def _repr_latex_(self) -> str:
        return f"${printers.latex(lay_out(names.beta_of(self.a, self.b), Style.INLINE))}$"
