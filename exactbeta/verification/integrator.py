"""The integrals that questions are made of, on plain shapes."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cache

from exactbeta.core.differences.contrasts import Scale
from exactbeta.core.numbers.conversions import Number, Shapes
from exactbeta.model.parts import Part, Point
from exactbeta.progress import Progress
from exactbeta.verification import peaks
from exactbeta.verification.quadrature import (
    Arm,
    LongMesh,
    Mpf,
    QuadratureGrid,
    TooHard,
    log_beta,
    mp,
    real,
    sigmoid_logs,
)

NO_INTEGRAL = "this value involves no integral"

_PEAKS = 400  # arms in all the integrals that are taken round their own peaks: several seconds
_SHALLOW = 35  # nats below its own peak to which an integrand is followed


class Integrator:
    """Values whose error is about exp(-depth) plus a part in 10^11. With no depth, each is taken round its peak."""

    def __init__(self, depth: float | None, fineness: float) -> None:
        self._depth, self._fineness = depth, fineness
        self._contenders, self._of_arms = cache(self._leading), cache(self._on_one_mesh)
        self._peaks_left = _PEAKS

    def _grid(self, *arms: Arm) -> QuadratureGrid:
        if self._depth is None:
            raise LongMesh
        return QuadratureGrid(arms, self._depth, self._fineness)

    def _product(self, densities: Sequence[Arm], cdfs: Sequence[Arm] = (), p: int = 0, r: int = 0) -> Mpf:
        """The integral over z of these densities and CDFs, times σ(z)^p σ(-z)^r."""
        if self._depth is None:
            return self._round_peak(densities, cdfs, [], p, r)
        grid = self._grid(*densities, *cdfs)
        factors = grid.densities[: len(densities)]
        for j, arm in enumerate(cdfs, len(densities)):
            below = self.mass((arm.a, arm.b), 0, arm.low)
            factors.append([below + mass for mass in grid.running(j)])
        if p or r:
            factors.append([mp.exp(p * up + r * down) for up, down in grid.logs])
        return grid.integral(*factors)

    def _round_peak(self, densities: Sequence[Arm], cdfs: Sequence[Arm], tails: Sequence[Arm], p: int, r: int) -> Mpf:
        """The same, with upper tails as factors too."""
        self._peaks_left -= len(densities) + len(cdfs) + len(tails)
        if self._peaks_left < 0:
            raise LongMesh
        heights = [arm.log_density() for arm in densities]
        masses = [(peaks.log_cdf(arm.a, arm.b), arm.rate_logs()) for arm in cdfs]
        beyond = [peaks.log_cdf(arm.b, arm.a) for arm in tails]

        def log_integrand(z: Mpf) -> Mpf:
            up, down = sigmoid_logs(z)
            logs = [height(up, down) for height in heights] + [mass(*rate(up, down)[:2]) for mass, rate in masses]
            return mp.fsum(logs + [mass(down, up) for mass in beyond]) + p * up + r * down

        return peaks.integral(log_integrand)

    def power(self, part: Part, p: int, r: int = 0, centre: Mpf = None) -> Mpf:
        """E[θ^p (1 - θ)^r]; or with a `centre`, the mean square distance of that product from it."""
        if isinstance(part, Point):
            value = real(part.p) ** p * real(1 - part.p) ** r
            return value if centre is None else (value - centre) ** 2
        a, b = part.shapes
        if centre is None:
            return self._moment_of(part.shapes, p, r)
        guides = [Arm(a + 1, b), Arm(a, b + 1), Arm(a + 2 * p, b + 2 * r)]
        grid = QuadratureGrid([Arm(a, b)], self._depth or 3 * _SHALLOW, self._fineness, guides)
        return grid.integral(grid.densities[0], [(mp.exp(p * up + r * down) - centre) ** 2 for up, down in grid.logs])

    def _moment_of(self, shapes: Shapes, p: int, r: int) -> Mpf:
        """The integrand has a peak of its own, however far that is in the density's tail."""
        grid = QuadratureGrid([Arm(shapes[0] + p, shapes[1] + r)], _SHALLOW, self._fineness)
        log_density = Arm(*shapes).log_density()
        return grid.integral([mp.exp(log_density(up, down) + p * up + r * down) for up, down in grid.logs])

    def mass(self, shapes: Shapes, low: Number, high: Number) -> Mpf:
        low, high = max(low, 0), min(high, 1)
        return self._product([Arm(*shapes, low, high)]) if low < high else mp.zero

    def of_arm(self, arms: tuple[Shapes, ...], j: int, loss: bool) -> Mpf:
        """∫ f_j Π F_l; or the loss, ∫ F_j (1 - Π F_l) dx. One mesh serves every j."""
        rivals = [Arm(*arm) for arm in arms[:j] + arms[j + 1 :]]
        if self._depth is None and loss:  # 1 - Π F is the chance that each rival is the first above x
            terms = (([Arm(*arms[j]), *rivals[:k]], rival) for k, rival in enumerate(rivals))
            return mp.fsum(self._round_peak([], below, [rival], 1, 1) for below, rival in terms)
        if self._depth is None:
            return self._product([Arm(*arms[j])], rivals)
        if loss:
            return self._of_arms(arms, True)[j]
        kept = self._contenders(arms)
        return self._of_arms(kept, False)[kept.index(arms[j])] if arms[j] in kept else mp.zero

    def _leading(self, arms: tuple[Shapes, ...]) -> tuple[Shapes, ...]:
        """The arms, less those whose whole mesh lies below that of another."""
        meshes = [Arm(*arm).mesh(self._depth or 0, 1) for arm in arms]
        floor = max(mesh[0] for mesh in meshes)
        return tuple(arm for arm, mesh in zip(arms, meshes) if mesh[-1] > floor)

    def _on_one_mesh(self, arms: tuple[Shapes, ...], loss: bool) -> list[Mpf]:
        grid = self._grid(*(Arm(*arm) for arm in arms), *([Arm(1, 1)] if loss else []))
        cdfs = []
        with Progress("quadrature", len(arms)) as progress:
            for j in range(len(arms)):
                cdfs.append(grid.running(j))
                progress.advance()
        if loss:  # 1 - Π F is built up from the upper tails, so that it does not cancel
            tails = [grid.running(j, from_right=True) for j in range(len(arms))]
            others = _all_but_each(tails, lambda s, t: s + t - s * t, mp.zero)
            return [grid.integral(cdf, rest, grid.densities[-1]) for cdf, rest in zip(cdfs, others)]
        others = _all_but_each(cdfs, lambda s, t: s * t, mp.one)
        return [grid.integral(density, rest) for density, rest in zip(grid.densities, others)]

    def exceeds(self, x: Shapes, y: Shapes, ratio: Number, margin: Number) -> Mpf:
        low, high = max(0, margin), min(1, ratio + margin)
        if low >= high:
            return mp.mpf(margin < 0)
        start, stop = Fraction(low - margin, ratio), Fraction(high - margin, ratio)
        return self._product([Arm(*x, low, high)], [Arm(*y, start, stop)]) + self.mass(x, high, 1)

    def successes(self, shapes: Shapes, n: int, low: int, high: int) -> Mpf:
        """The binomial probability against the density. A tail of it is a running integral."""
        if low > (high := min(high, n)):
            return mp.zero
        if low == high:
            ways = -log_beta(low + 1, n - low + 1) - mp.log(n + 1)
            return mp.exp(ways) * self._moment_of(shapes, low, n - low)
        if low == 0:
            return mp.one if high == n else self.exceeds((high + 1, n - high), shapes, 1, 0)
        at_least = [self.exceeds(shapes, (k, n - k + 1), 1, 0) if k <= n else 0 for k in (low, high + 1)]
        if at_least[1] > 0.99 * at_least[0]:
            raise TooHard("the two tails cancel")
        return at_least[0] - at_least[1]

    def above(self, scale: Scale, x: Shapes, y: Shapes, t: Number) -> Mpf:
        """The chance that a contrast exceeds t."""
        if scale == "difference":
            return self.exceeds(x, y, 1, t)
        if t <= 0:
            return mp.one
        if scale == "ratio":
            return self.exceeds(x, y, t, 0)
        return self._product([Arm(*x)], [Arm(*y, odds=t)])

    def below(self, scale: Scale, x: Shapes, y: Shapes, t: Number) -> Mpf:
        """The other tail, as an integral of its own."""
        if scale != "difference" and t <= 0:
            return mp.zero
        return self.above(scale, y, x, -t if scale == "difference" else Fraction(1, t))

    def contrast_density(self, scale: Scale, x: Shapes, y: Shapes, t: Number) -> Mpf:
        """The density of X, against that of Y at the point where the contrast is t."""
        ratio, margin = (1, t) if scale == "difference" else (t, 0)
        low, high = max(0, margin), min(1, ratio + margin)
        if low >= high:
            raise TooHard(NO_INTEGRAL)
        if scale == "odds ratio":
            return self._product([Arm(*x), Arm(*y, odds=t)]) / real(t)
        if min(*x, *y) < 1:
            raise TooHard("the integrand is unbounded")
        start, stop = Fraction(low - margin, ratio), Fraction(high - margin, ratio)
        both = Arm(*x, low, high), Arm(*y, start, stop)
        # Each density is of z, so one Jacobian, dy/dz, is taken off; a ratio brings the factor dy/dt = y/t in size.
        if scale == "difference":
            return self._product(both, p=-1, r=-1) / real(stop - start)
        return self._product(both, r=-1) / real(t)


def density(a: Number, b: Number, x: Mpf) -> Mpf:
    if not 0 < x < 1:
        raise TooHard(NO_INTEGRAL)
    return mp.exp(real(a - 1) * mp.log(x) + real(b - 1) * mp.log(1 - x) - log_beta(a, b))


def _all_but_each(rows: list[list[Mpf]], combine: Callable[[Mpf, Mpf], Mpf], neutral: Mpf) -> list[list[Mpf]]:
    def running(ordered: list[list[Mpf]]) -> list[list[Mpf]]:
        found = [[neutral] * len(rows[0])]
        for row in ordered[:-1]:
            found.append(list(map(combine, found[-1], row)))
        return found

    return [list(map(combine, before, after)) for before, after in zip(running(rows), running(rows[::-1])[::-1])]
