"""The distribution of X - Y, X/Y and the odds ratio, below the point at which the two arms are equal.

Above that point the arms are exchanged. So one variable v in (0, 1) serves every scale: the ratio itself, or 1 plus the
difference. `routes` picks the cheapest way to the CDF at v: `powers` of v for small shapes; `fourier` inversion of the
characteristic functions in `spectra` for bell-shaped arms; the leading powers at the `extremes` of v; and the panels
for everything else. `search` finds a quantile, starting from its `float_cdf`, and `density` a density.
Start with `routes`.
"""

from typing import Literal, TypeAlias

Scale: TypeAlias = Literal["difference", "ratio", "odds ratio"]
