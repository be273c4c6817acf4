"""The value of written mathematics: exact where it can be, and otherwise a `Real` with a bounded error."""

from __future__ import annotations

from collections.abc import Hashable
from functools import lru_cache, reduce

from flint import fmpq, fmpz

from exactbeta import limits
from exactbeta.core.arms import one_arm
from exactbeta.core.numbers import gamma, rounding
from exactbeta.core.numbers.conversions import HALF, Number, absolute, height_bits, plain, whole
from exactbeta.core.numbers.real import Power, Real
from exactbeta.core.numbers.sums import hypergeometric
from exactbeta.errors import InputError, LimitError, UndecidedError, quoted
from exactbeta.notation import kernels, printers
from exactbeta.notation.kernels import ONE, ZERO, Kernel, Value
from exactbeta.notation.ratios import Ratio
from exactbeta.notation.tree import PI, Add, Call, Expr, Frac, Mul, Neg, Num, Over, Pow, Sym

BUILT_IN = {"√": 1, "!": 1, "Γ": 1, "B": 2, "C": 2}
"""The functions that mean the same in every scope, each with its number of arguments."""

_WORK = 400_000  # steps for one scope: about a second
_SHORT_SUM = 8  # terms that are quicker to add one by one than by their ratio
_QUICK_BETA = 10_000  # up to this total of whole arguments, B is quickest as the reciprocal of a binomial coefficient


class Undefined(InputError):
    """Mathematics that has no value, such as 1/0."""


class Unknown(InputError):
    """Mathematics that may well have a value, but not one that can be found here."""


def shown(node: Expr) -> str:
    return quoted(printers.as_text(node), 60)[1:].removesuffix("'")


@lru_cache(maxsize=1024)
def literal(node: Num) -> Real:
    units, _, fraction = node.digits.partition(".")
    if not (fraction or node.exponent or node.percent):
        return Real(fmpq(fmpz(units.lstrip("0") or "0")))
    return ten_to(node.exponent - len(fraction) - (2 if node.percent else 0)) * fmpz(
        (units + fraction).lstrip("0") or "0"
    )


def short_fraction(value: Real, node: Expr) -> Number:
    if value.constant.height_bits() > limits.NUMBER_DIGITS * 10 // 3:
        raise LimitError(f"{shown(node)} has more than {limits.NUMBER_DIGITS} digits; use a shorter number")
    return plain(value.constant)


def ten_to(exponent: int) -> Real:
    if exponent > limits.VALUE_BITS // 4:
        raise LimitError(f"10^{exponent} is too large to work with")
    if exponent < -limits.VALUE_BITS // 4:
        return Real.of(gamma.gammas(powers=[(10, exponent)]))
    return Real(fmpq(10) ** exponent)


def sign(value: Real) -> int:
    """The sign, counting as zero what cannot be told from it in hundreds of digits."""
    try:
        return rounding.sign(value)
    except UndecidedError:
        if value.is_limited():
            raise
        return 0


def _convergent(body: Value, depth: int, ends: list[Value]) -> dict[kernels.Key, Value]:
    """The terms of an integrand, in a form in which each has a finite integral between these ends."""
    terms = kernels.terms_at(body, depth)
    if isinstance(body, Kernel) and any(min(key[:2]) <= -1 for key in terms):
        terms = kernels.terms_at(kernels.factored(body), depth)
    for side, end in enumerate((ZERO, ONE)):
        powers = {key: key[1] if side else key[0] for key in terms}
        lowest = min(powers.values())
        if lowest > -1 or end not in ends or ends[0] == ends[1]:
            continue
        size = reduce(kernels.add, [weight for key, weight in terms.items() if powers[key] == lowest])
        if any(key[2] for key in terms) or isinstance(size, Kernel) or not sign(size):
            raise Unknown(f"this integral cannot be evaluated near {side}")
        raise Undefined("the integral is infinite")
    return terms


class Scope:
    """Evaluates trees. A subclass gives meaning to more names, through `symbol`, `function` and `area`."""

    def __init__(self) -> None:
        self.bound: dict[Sym, Value] = {}
        self._depth = 0
        self.work_left: float = _WORK

    def symbol(self, node: Sym) -> Value:
        raise Unknown(f"{shown(node)} has no value here")

    def function(self, node: Call) -> Value:
        raise Unknown(f"{shown(node)} has no value here")

    def meaning(self, node: Sym) -> Expr | None:
        """What a name stands for, unless its value is fixed."""
        return None

    def error(self, node: Expr) -> Real | None:
        """How far a name or a decimal is from what it stands for, where that is known."""
        return None

    def area(self, a: Number, b: Number, factors: tuple[Hashable, ...], low: Number, high: Number) -> Real:
        """E[factors; low < θ < high] for θ ~ Beta(a, b)."""
        return one_arm.cdf(a, b, high) - one_arm.cdf(a, b, low)

    def sign(self, value: Real) -> int:
        return sign(value)

    def spend(self, steps: int) -> None:
        self.work_left -= steps
        if self.work_left < 0:
            raise LimitError("this mathematics takes too many steps to evaluate; check it in parts")

    def real(self, node: Expr) -> Real:
        value = self.value(node)
        if isinstance(value, Kernel):
            raise Unknown(f"{shown(node)} cannot be integrated here")
        return value

    def number(self, node: Expr) -> Number:
        """A value that has to be a fraction of modest size."""
        value = self.real(node)
        if not value.is_rational:
            raise Unknown(f"{shown(node)} is not a fraction, which it must be here")
        return short_fraction(value, node)

    def value_with(self, node: Expr, values: dict[Sym, Value]) -> Value:
        outer, self.bound = self.bound, self.bound | values
        try:
            return self.value(node)
        finally:
            self.bound = outer

    def value(self, node: Expr) -> Value:
        self.spend(1)
        match node:
            case Num():
                return self._checked(literal(node))
            case Sym():
                if node == PI:
                    return Real.of(gamma.gammas((HALF, HALF)))
                return self.bound[node] if node in self.bound else self.symbol(node)
            case Neg(of):
                return kernels.negated(self.value(of))
            case Add(terms):
                return reduce(self.plus, [self.value(term) for term in terms])
            case Mul(factors):
                return reduce(self.times, [self.value(factor) for factor in factors])
            case Frac(top, bottom):
                return self.times(self.value(top), self.power(self.value(bottom), -1))
            case Pow(base, exponent):
                return self._raised(self.value(base), exponent)
            case Call():
                return self._call(node)
            case Over():
                return self._over(node)
        raise Unknown(f"{shown(node)} is a statement, not a number")

    def _checked(self, value: Value) -> Value:
        """Charge for a value by its size, and refuse one that is too large."""
        if isinstance(value, Kernel):
            self.spend(4 * kernels.count(value))
            for weight in value.terms.values():
                self._checked(weight)
            return value
        if not value.terms and value.constant.height_bits() < 512:
            return value
        bits = max(x.height_bits() for x in (value.constant, *value.terms.values()))
        if bits > limits.VALUE_BITS:
            raise LimitError("a value here has more than 300,000 digits; look for a mistyped power or factorial")
        if value.nesting() > limits.NESTING:
            raise LimitError("this expression is too involved to evaluate; check it in parts")
        self.spend(int((bits / 512) ** 1.4) + 8 * len(value.terms))
        return value

    def plus(self, u: Value, v: Value) -> Value:
        return self._checked(kernels.add(u, v))

    def times(self, u: Value, v: Value) -> Value:
        self.spend(4 * (kernels.count(u) * kernels.count(v) - 1))
        return self._checked(kernels.times(u, v))

    def _raised(self, base: Value, exponent: Expr) -> Value:
        power = self.real(exponent)
        if power.is_rational:
            return self.power(base, self.number(exponent))
        if isinstance(base, Kernel) or self.sign(base) <= 0:
            raise Unknown("this irrational power cannot be evaluated")
        if sign(power * power - 10**12) > 0:
            raise LimitError("a power here is too large to work with; look for a mistyped exponent")
        return self._checked(Real.of(Power(base, power)))

    def power(self, base: Value, exponent: Number) -> Value:
        if exponent in (0, 1):
            return base if exponent else ONE
        if isinstance(base, Kernel):
            return self._kernel_power(base, exponent)
        side = self.sign(base)
        if side == 0 and exponent < 0:
            raise Undefined("it divides by zero")
        if side < 0 and exponent.denominator > 1:
            raise Undefined("it takes a root of a negative number")
        if side == 0 or base == ONE:
            return ONE if side else ZERO
        if exponent == -1:
            return self._checked(ONE / base)
        if absolute(exponent) * (base.constant.height_bits() if base.is_rational else 100) > limits.VALUE_BITS:
            raise LimitError("a power here has more than 300,000 digits; look for a mistyped exponent")
        if base.is_rational and exponent.denominator == 1:
            return self._checked(Real(base.constant ** int(exponent)))
        if base.is_rational and base.constant.height_bits() < 10_000:
            return self._checked(gamma.gammas(powers=[(plain(base.constant), exponent)]).simplest())
        match list(base.terms.items()):
            case [(gamma.Gammas() as atom, weight)] if not base.constant and absolute(exponent) <= 8 and weight > 0:
                if all(whole(k * exponent) for _, k in atom.gammas):  # as in √π
                    return self.times(self.power(Real(weight), exponent), atom.raised(exponent).simplest())
        if exponent.denominator == 1 and absolute(exponent) <= 8:
            return self.power(self._repeated(base, abs(int(exponent))), 1 if exponent > 0 else -1)
        flip = -1 if side < 0 and exponent % 2 else 1
        return self._checked(Real.of(Power(base * side, Real.of(exponent))) * flip)

    def _repeated(self, base: Value, count: int) -> Value:
        return reduce(self.times, [base] * count)

    def _kernel_power(self, base: Kernel, exponent: Number) -> Value:
        if (single := kernels.monomial(base)) and not single[0][2]:
            (p, q, _), weight = single
            return Kernel(base.depth, {(plain(p * exponent), plain(q * exponent), ()): self.power(weight, exponent)})
        if exponent.denominator > 1 or exponent < 0:
            raise Unknown("only sums of x^p (1 − x)^q can be integrated here")
        if exponent > limits.DEGREE:
            raise LimitError("this polynomial is too long to multiply out; check a smaller problem")
        return self._repeated(base, int(exponent))

    def _call(self, node: Call) -> Value:
        name = "B" if node.name == "Beta" else node.name
        wanted = BUILT_IN.get(name)
        if wanted is None:
            return self._checked(self.function(node))
        if len(node.args) != wanted:
            raise Unknown(f"{shown(node)} needs {wanted} argument{'s' if wanted > 1 else ''}")
        if name == "√":
            return self.power(self.value(node.args[0]), HALF)
        args = [self.number(arg) for arg in node.args]
        n, k = args[0], args[-1]
        if name == "C" and n >= 0 and n.denominator == k.denominator == 1:
            if not 0 <= k <= n:
                return ZERO
            if min(k, n - k) < 3000 and n < 10**12:
                return self._checked(Real.of(fmpz.bin_uiui(int(n), int(k))))
        if name == "B" and whole(n, k) and min(n, k) > 0 and n + k < _QUICK_BETA:
            return self._checked(Real(fmpq(1, fmpz.bin_uiui(int(n + k) - 1, int(n)) * int(n))))
        ups, downs = {
            "!": ([n + 1], []),
            "Γ": ([n], []),
            "B": ([n, k], [n + k]),
            "C": ([n + 1], [k + 1, n - k + 1]),
        }[name]
        if min(ups + downs) <= 0:
            raise Undefined(f"{shown(node)} is not defined: its arguments are too small")
        return self._gammas(ups, downs, node)

    def _gammas(self, ups: list[Number], downs: list[Number], node: Expr) -> Value:
        largest = max(ups + downs)
        if largest > (10 * limits.MAX_SHAPE if downs else limits.VALUE_BITS // 16):
            raise LimitError(f"{shown(node)} is too large to work with")
        product = gamma.gammas(ups, downs)
        self.spend(20)
        return self._checked(product.simplest())

    def _sum(self, node: Over) -> Value:
        low, high = map(self.number, node.limits)
        if low.denominator > 1 or high.denominator > 1:
            raise Undefined("a sum runs between whole numbers, and these limits are not")
        if high - low > limits.SUM_TERMS:
            raise LimitError(f"a sum here has more than {limits.SUM_TERMS:,} terms; check a smaller problem")
        terms = (self.value_with(node.body, {node.variable: Real.of(j)}) for j in range(int(low), int(high) + 1))
        if node.operator == "∏":
            return reduce(self.times, [ONE, *terms])
        if high - low > _SHORT_SUM and (quick := self._by_ratio(node, int(low), int(high))) is not None:
            return quick
        return reduce(self.plus, [ZERO, *terms])

    def _by_ratio(self, node: Over, low: int, high: int) -> Value | None:
        ratio = Ratio(node.variable, high - low, self.number, self.meaning)
        outer, self.bound = self.bound, self.bound | {node.variable: Real.of(low)}
        try:
            first = self.value(node.body)
            if not ratio.take(node.body):
                return None
        except Unknown:
            return None
        finally:
            self.bound = outer
        bits = (high - low) * sum(height_bits(x) for x in (*ratio.ups, *ratio.downs, ratio.z))
        if bits > limits.VALUE_BITS * 4:
            raise LimitError("a sum here has terms of more than 300,000 digits; check a smaller problem")
        self.spend(bits // 50)
        # The last term is found apart, since the ratio that follows it may divide by zero.
        others = self.times(first, Real(hypergeometric(ratio.ups, ratio.downs, high - low, ratio.z)))
        return self.plus(others, self.value_with(node.body, {node.variable: Real.of(high)}))

    def _over(self, node: Over) -> Value:
        if node.operator in "Σ∏":
            return self._sum(node)
        ends = [self.value(limit) for limit in node.limits]
        if node.operator == "[":
            first, last = (self.value_with(node.body, {node.variable: end}) for end in ends)
            return self.plus(last, kernels.negated(first))
        self._depth += 1
        depth = self._depth
        try:
            body = self.value_with(node.body, {node.variable: kernels.variable(depth)})
        finally:
            self._depth -= 1
        if node.operator == "d":
            if any(factors for _, _, factors in kernels.terms_at(body, depth)):
                raise Unknown(f"{shown(node)} cannot be differentiated here")
            return self._at(kernels.derivative(body, depth), depth, self.value(node.variable))
        terms = _convergent(body, depth, ends)
        return reduce(self.plus, [self.times(weight, self._integral(key, *ends)) for key, weight in terms.items()])

    def _at(self, function: Value, depth: int, x: Value) -> Value:
        rest = kernels.add(ONE, kernels.negated(x))
        parts = [
            self.times(weight, self.times(self.power(x, p), self.power(rest, q)))
            for (p, q, _), weight in kernels.terms_at(function, depth).items()
        ]
        return reduce(self.plus, parts)

    def _integral(self, key: kernels.Key, low: Value, high: Value) -> Value:
        p, q, factors = key
        if not factors and q.denominator == 1 and q >= 0 and p > -1 and (q == 0 or (low, high) != (ZERO, ONE)):
            terms = [((e + 1, 0, ()), Real.of(c) / (e + 1)) for e, c in kernels.powers_of_x(p, int(q))]
            area = Kernel(-1, dict(terms))
            return self.plus(self._at(area, -1, high), kernels.negated(self._at(area, -1, low)))
        ends = [plain(end.constant) for end in (low, high) if isinstance(end, Real) and end.is_rational]
        if len(ends) < 2 or not 0 <= ends[0] <= ends[1] <= 1 or min(p, q) < limits.MIN_SHAPE - 1:
            raise Unknown("this integral cannot be evaluated here")
        a, b = plain(p + 1), plain(q + 1)
        scale = self._gammas([a, b], [a + b], Sym("the integral"))
        self.spend(2000 if factors or ends != [0, 1] else 0)
        return self.times(scale, self.area(a, b, factors, *ends))
