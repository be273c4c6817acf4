"""What a statement really claims: which members are mathematics, and whether a link that fails was meant as one."""

from __future__ import annotations

from exactbeta.checker import vocabulary
from exactbeta.checker.meanings import identities, tolerance
from exactbeta.checker.meanings.scope import INDICES, Meanings
from exactbeta.checker.quoting import brief
from exactbeta.checker.statements.statement import IS, LEADS, RESTATES, Member, Statement
from exactbeta.checker.working import names
from exactbeta.checker.working.equation_chains import EquationChain
from exactbeta.checker.working.links import Links
from exactbeta.document.blocks import phrase
from exactbeta.notation.parser import Reading
from exactbeta.notation.tree import Call, Expr, Frac, Num, Over, Sym, is_numeral, walk

_ROUGHLY = 0.03  # how far from a probability "about three quarters" may be


def is_description(tree: Expr, opens: bool, scope: Meanings) -> bool:
    """Whether a member only says what the others are: "successes / trials", or p(y | θ) p(θ)."""
    if opens and isinstance(tree, Sym | Call):
        return False
    parts = list(walk(tree))
    if any(isinstance(x, Num) and x.digits not in ("0", "1", "2") for x in parts):
        return False
    labels = (x for x in parts if isinstance(x, Call) and x.name in ("P", "p", "π", "L", "f"))
    if any(not isinstance(x.args[0], Num) and names.has_no_value(x, scope) for x in labels):
        return True
    wordy = any(isinstance(x, Sym) and len(x.name) > 2 for x in parts) and not any(isinstance(x, Over) for x in parts)
    return wordy and any(len(x.name) > 2 or isinstance(tree, Call) for x in scope.unknowns(tree))


def is_within_support(statement: Statement) -> bool:
    """Whether it is more than the "= 0 otherwise" or "= 1 for x > 1" that completes a density or a CDF."""
    match statement.members:
        case [Member(sign, [Reading(Num("0" | "1"))])] if sign:
            return statement.trail[:1] not in (("otherwise",), ("elsewhere",), ("else",), ("for",), ("if",))
    return True


def is_intended(chain: EquationChain, member: Member, trail: tuple[str, ...], links: Links) -> bool:
    """Whether a link that fails can only have been meant as an equality of its two sides.

    If not, each side is taken as a value on its own. Where the link may still have been meant, it is in doubt.
    """
    left, scope = chain.last.tree, links.scope
    in_words = member.sign in (IS, RESTATES)
    if member.sign == LEADS or (in_words and (chain.head in INDICES or getattr(left, "name", "") == "Beta")):
        return False
    if member.sign == RESTATES and (scope.symbols(left) or not is_numeral(member.tree)):
        return False
    if member.sign in (RESTATES, "≈", "~") and is_numeral(left) and _is_comment(left, member.tree, trail, scope):
        return False
    opening = len(chain.members) == 1 and chain.name is None
    before = _word_before(chain.statement) if opening else ""
    whole = vocabulary.topic(before) != "governing" and not chain.is_supposed
    if member.sign == IS:
        intended = opening and whole and (isinstance(left, Call) or not (is_numeral(left) or scope.symbols(left)))
    else:
        is_count = isinstance(left, Num) and not tolerance.is_decimal(left)  # "for arm 1 = 5/6"
        is_label = is_count or (is_numeral(left) and before in ("at", "for", "to"))  # "f at 1/2 is about 1.7"
        intended = not before[:1].isalpha() or (whole and not is_label)
    is_equation = not is_numeral(left) or (member.sign == "=" and not isinstance(left, Num))
    if not intended and is_equation and is_numeral(member.tree) and len(identities.outline(scope, left)) == 1:
        links.record.doubt(member.line, phrase("{} does not equal {}.", brief(left), brief(member.tree)))
    return intended


def _word_before(statement: Statement) -> str:
    """The last word before a statement. A line that ends on "of" has not ended its sentence."""
    *_, word, last = ("", "", *statement.lead)
    return word if last == "\n" and vocabulary.topic(word) == "governing" else last


def _is_comment(value: Expr, other: Expr, trail: tuple[str, ...], scope: Meanings) -> bool:
    """Whether "roughly 3/4" or "which is 20% more than" only comments on the value."""
    (u,), (v,) = (identities.outline(scope, x)[:1] or (0.0,) for x in (value, other))
    return "bounding" in vocabulary.topics(trail) or is_rough_form(other, v, u)


def is_rough_form(node: Expr, value: float, of: float) -> bool:
    """Whether a value is what people quote as a rough guide to another: 3/4 or 75% for 0.757."""
    match node:
        case Frac(Num(top), Num(bottom)) if bottom.isdigit() and len(bottom) < 4:
            simple = top == "1" or int(bottom) <= 10
        case _:
            simple = round(value * 20, 6).is_integer()
    return simple and abs(value - of) < min(_ROUGHLY, abs(of) / 4)
