"""Values of the Beta function, worked as by hand: by factorials, or by cancelling Gamma values."""

from __future__ import annotations

from exactbeta.core.numbers.conversions import Number, whole
from exactbeta.core.numbers.gamma import beta
from exactbeta.core.numbers.real import Real
from exactbeta.document.blocks import listed, phrase, say
from exactbeta.explainer.already_explained import WHERE, Noted, Piece, once
from exactbeta.explainer.equations import B, Length, Links, applied, equation
from exactbeta.model.names import written
from exactbeta.notation.tree import Chain, Expr, Sym, call, chain, mul

FACTORS = 8
"""The most factors that are written out in one product; more do not fit on a line."""

_INTEGER = "Gamma of an integer"
_r, _s, _k = map(Sym, "rsk")


def rising(*runs: tuple[Number, int]) -> Expr:
    """x (x + 1) … to that many factors, for each x in turn."""
    return mul(written(*(x + i for x, count in runs for i in range(count))))


def cancels(a: Number, b: Number) -> bool:
    """Whether B(a, b) is a short product, because one argument is a small integer."""
    return any(whole(x) and x <= FACTORS for x in (a, b))


def gamma_rule(x: Expr) -> Chain:
    return chain(call("Γ", x + 1), x * call("Γ", x))


def in_gammas(a: Number | Expr, b: Number | Expr) -> Expr:
    """B(a, b), for any shapes."""
    return applied("Γ", a) * applied("Γ", b) / applied("Γ", a + b)


def factorials(a: Number | Expr, b: Number | Expr) -> Expr:
    """B(a, b), for integers."""
    return call("!", a - 1) * call("!", b - 1) / call("!", a + b - 1)


def beta_value(a: Number, b: Number, length: Length, exact: bool = True) -> Chain:
    value = Real.of(beta(a, b))
    last = length.links(value, tidy=True) if exact else Length(digits=0).links(value)
    if whole(a, b):
        return equation(B(a, b), factorials(a, b), *last)
    links: Links = [in_gammas(a, b)]
    if cancels(a, b):
        count, other = (int(a), b) if whole(a) else (int(b), a)
        links.append((call("!", count - 1) if count > 1 else 1) / rising((other, count)))
    return equation(B(a, b), *links, *last)


def cancelled_ratio(a: Number, b: Number, n: int, j: int) -> Expr:
    """B(a + j, b + n - j)/B(a, b), once its Gamma values have cancelled."""
    return rising((a, j), (b, n - j)) / rising((a + b, n))


def by_factorials() -> Piece:
    rule = chain(B(_r, _s), factorials(_r, _s))
    return once(
        "factorials",
        say("The Beta functions have integer arguments, so use {}:", rule),
        again=[say("Evaluate the Beta functions with factorials:")],
    )


def by_gammas(a: Number, b: Number, cancelling: bool) -> Piece:
    odd = written(*(x for x in dict.fromkeys((a, b)) if not whole(x)))
    reason = phrase("{} {}", listed(odd), "is not an integer" if len(odd) == 1 else "are not integers")
    rule = chain(B(_r, _s), in_gammas(_r, _s))
    if not cancelling:
        return say("Factorials do not apply, because {}. Use {}, and evaluate Γ with a computer:", reason, rule)
    first = say(
        "Factorials do not apply, because {}. Use {} instead. Then cancel Gamma values with the rule {}. For example, "
        "{}.",
        reason,
        rule,
        gamma_rule(_r),
        chain(call("Γ", _r + 2) / call("Γ", _r), mul([_r, _r + 1])),
    )
    return once("gamma values", first, again=[say("Since {}, use Gamma values, and cancel as in {}.", reason, WHERE)])


def at_an_integer(with_one: bool) -> Piece:
    """What is left of B(r, k) for an integer k."""
    gamma = chain(call("Γ", _k), call("!", _k - 1))
    if with_one:
        return once(
            "B(r,1)",
            say("For a positive integer {}, {}. Also, {}. So", _k, gamma, chain(B(1, _r), B(_r, 1), 1 / _r)),
            Noted(_INTEGER),
        )
    return once(_INTEGER, say("For a positive integer {}, {}. So", _k, gamma))
