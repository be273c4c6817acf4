"""An answer that is a distribution: Beta(9, 6), its two shapes, its density, or a mixture of Betas."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property

from exactbeta.checker.answers import known_mistakes, neighbours, one_number
from exactbeta.checker.answers.targets import Found, Offer, Target
from exactbeta.checker.meanings import identities
from exactbeta.checker.meanings.arm_names import is_distribution, shapes_in
from exactbeta.checker.meanings.scope import Meanings
from exactbeta.checker.meanings.setting import Setting
from exactbeta.checker.quoting import brief
from exactbeta.checker.verdict import Verdict
from exactbeta.checker.working.equation_chains import EquationChain
from exactbeta.checker.working.line_by_line import Working
from exactbeta.checker.working.loose_values import Accounts, is_near
from exactbeta.core.numbers.conversions import Shapes
from exactbeta.document.blocks import Phrase, phrase
from exactbeta.errors import InputError, quoted
from exactbeta.mistakes import Mistake
from exactbeta.model.names import beta_of, distribution, written_part
from exactbeta.model.parts import Point
from exactbeta.model.rates.beta import Beta
from exactbeta.model.rates.mixture import Mixture
from exactbeta.notation.printers import as_text
from exactbeta.notation.tree import Add, Call, Expr, Frac, Mul, Num, Sym, call, children, mul


class Posterior(Target):
    """One Beta distribution."""

    def __init__(self, truth: Beta) -> None:
        self.truth, self.setting = truth, Setting(truth.mean())
        self.noun = "prior" if truth.is_prior else "posterior"

    @property
    def values(self) -> list[float]:
        return list(map(float, self.truth.shapes))

    def example(self) -> Phrase:
        return ("Beta(…, …)",)

    def judge_given(self, answer: object) -> Verdict:
        if isinstance(answer, tuple | list) and len(answer) == 2:
            answer = Beta(*answer)
        if not isinstance(answer, Beta):
            raise InputError(f"the answer must be text, a Beta or its two shapes, but it is {quoted(answer)}")
        return self._judge(answer.shapes)

    def _judge(self, shapes: Shapes) -> Verdict:
        truth = beta_of(*self.truth.shapes)
        if shapes == self.truth.shapes:
            return Verdict(True, phrase("The answer is right. The {} is {}.", self.noun, truth))
        return Verdict(
            False, phrase("The {} is {}, not {}.", self.noun, truth, beta_of(*shapes)), self._mistakes(shapes)
        )

    def _mistakes(self, shapes: Shapes) -> tuple[Mistake, ...]:
        """A mean and a variance fix the shapes, so a mistake that leads to both leads to this distribution."""
        try:
            given = Beta(*shapes)
        except InputError:
            return ()
        by_mean, by_variance = (
            [mistake for mistake, value in known_mistakes.possible(right.asked) if value == wrong.value]
            for right, wrong in ((self.truth.mean(), given.mean()), (self.truth.variance(), given.variance()))
        )
        return tuple(mistake for mistake in by_mean if mistake in by_variance)

    def find(self, working: Working, accounts: Accounts) -> Found:
        stated = [x for x in working.distributions.stated if x.role != "prior" or self.truth.is_prior]
        offers = [(_offer(x.line, x.shapes), x.shapes) for x in stated]
        if not any(x.role == "posterior" for x in stated):
            offers = sorted([*self._from_numbers(accounts), *offers], key=lambda pair: pair[0].line)
        if not offers:
            return self._from_density(accounts)
        final, shapes = offers[-1]
        bare = [x for x in stated if not x.statement.sentence or not any(map(str.isalpha, x.statement.sentence))]
        called = [x for x in stated if x.role == "posterior" and not _leads_to(x.shapes, shapes)]
        bare = [x for x in bare if x.shapes not in self.setting.priors]
        others = [x for x in stated if x.shapes != shapes and (x in bare or x in called or x.statement.is_hedged)]
        beside = neighbours.of_distribution(stated[0].statement) if len(stated) == 1 else ""
        judged = neighbours.in_doubt(beside) if beside else self._judge(shapes)
        return Found(final, judged, True, [_offer(x.line, x.shapes) for x in others])

    def _from_numbers(self, accounts: Accounts) -> Iterator[tuple[Offer, Shapes]]:
        """The shapes without the word Beta: α = 9 and β = 6; or just 9, 6; or B(9, 6)."""
        chains = [x for x in accounts.chains if x.is_number]
        named = [x for x in chains if isinstance(x.name, Sym) and x.name.name[0] in "abαβ"][-2:]
        trees: list[Expr] = []
        if len(named) == 2:
            chains = sorted(named, key=lambda x: getattr(x.name, "name", "")[0] in "bβ")
        elif chains and is_distribution(chains[-1].last.tree):
            chains, trees = chains[-1:], [chains[-1].last.tree]
        elif len(chains) == 1 and re.fullmatch(r"\d+,\d+", chains[0].last.text):
            trees = [call("Beta", *map(Num, chains[0].last.text.split(",")))]
        elif (
            len(chains) != 2
            or len(accounts.record.chains) != 2
            or not all(x.is_count or x.statement.listed for x in chains)
        ):
            return
        tree = trees[0] if trees else call("Beta", *(x.last.tree for x in chains))
        if (shapes := shapes_in(tree, accounts.scope)) and min(shapes) > 0:
            yield _offer(max(x.last.line for x in chains), shapes, chains), shapes

    def _from_density(self, accounts: Accounts) -> Found:
        """A density, or after ∝ its kernel. Any other function may be only a step, such as the likelihood."""
        for chain in [x for x in accounts.chains if len(x.outline) == 2][-1:]:
            offer = Offer(chain.last.line, brief(chain.last.tree), [chain])
            if self._is_density(chain):
                return Found(offer, self._judge(self.truth.shapes))
            summary = phrase("{} is not the density of {}.", offer.written, beta_of(*self.truth.shapes))
            return Found(offer, Verdict(False, summary), is_final=False)
        return Found()

    @cached_property
    def _density(self) -> tuple[float, ...]:
        """The true density at the sample points. It has its own scope, since the writer may have given x a value."""
        return identities.outline(Meanings(self.setting, {}), call("f", Sym("x")))

    def _is_density(self, chain: EquationChain) -> bool:
        density = self._density
        if not (len(chain.outline) == len(density) == 2 and all(chain.outline + density)):
            return False
        first, second = (u / v for u, v in zip(chain.outline, density))
        return math.isclose(first, second) and (math.isclose(first, 1) or any(x.sign == "∝" for x in chain.members))

    def is_stated(self, lines: Sequence[str], working: Working, accounts: Accounts) -> bool:
        a, b = (re.escape(as_text(x)) for x in children(beta_of(*self.truth.shapes)))
        pairs = zip(accounts.chains, accounts.chains[1:])
        return (
            bool(re.search(rf"(?<![\d.]){a} ?[,;] ?{b}(?!\.?\d)", "\n".join(lines)))
            or any(x.shapes == self.truth.shapes for x in working.distributions.stated)
            or any(self._is_density(chain) for chain in accounts.chains)
            or any(u.name and v.name and u.outline + v.outline == self.truth.shapes for u, v in pairs)
        )

    def method(self, working: Working, accounts: Accounts, found: Found) -> str | None:
        summed = any(x.summed and x.shapes == self.truth.shapes for x in working.distributions.stated)
        sums = [x.value for x in accounts.chains if isinstance(x.members[0].tree, Add)]
        return "update" if summed or all(is_near(float(x), 0, sums) for x in self.truth.shapes) else None


def _offer(line: int, shapes: Shapes, chains: Sequence[EquationChain] = ()) -> Offer:
    return Offer(line, (beta_of(*shapes),), chains)


def _leads_to(earlier: Shapes, later: Shapes) -> bool:
    return earlier[0] <= later[0] and earlier[1] <= later[1]


class MixturePosterior(Target):
    """A mixture, written as a sum such as 6/7 Beta(5, 1) + 1/7 point(1/2)."""

    def __init__(self, truth: Mixture, places: int | None) -> None:
        self.truth, self.places, self.setting = truth, places, Setting(*truth.weights)

    def example(self) -> Phrase:
        return (" + ".join("… point(…)" if isinstance(x, Point) else "… Beta(…, …)" for x in self.truth.parts[:3]),)

    def judge_given(self, answer: object) -> Verdict:
        if not isinstance(answer, Mixture):
            raise InputError(f"the answer must be text or a Mixture, but it is {quoted(answer)}")
        weights = [weight.written() or Num(str(weight.decimal())) for weight in answer.weights]
        return self._judge(list(zip(weights, map(written_part, answer.parts))), Meanings(self.setting, {}))

    def _judge(self, terms: list[tuple[Expr, Expr]], scope: Meanings) -> Verdict:
        given = {shapes_in(part, scope) or scope.number(part): weight for weight, part in terms}
        parts = [part.p if isinstance(part, Point) else part.shapes for part in self.truth.parts]
        truth = phrase("The posterior is {}.", distribution(self.truth))
        if len(terms) != len(parts) or given.keys() != set(parts):
            return Verdict(False, phrase("The components are not right. {}", truth))
        for part, weight in zip(self.truth.parts, self.truth.weights):
            node = given[part.p if isinstance(part, Point) else part.shapes]
            if not (verdict := one_number.judge(node, weight, scope, self.places)):
                wrong = phrase("The weight of {} is {}, not {}.", written_part(part), weight.shown(), brief(node))
                return verdict if verdict.correct is None else replace(verdict, summary=wrong)
        return Verdict(True, phrase("The answer is right. {}", truth))

    def _written(self, working: Working) -> Iterator[tuple[Offer, Verdict]]:
        for chain in working.record.chains:
            tree = chain.last.tree
            terms = [_weighted(term) for term in tree.terms] if isinstance(tree, Add) else []
            if terms and all(terms):
                judged = self._judge([term for term in terms if term], working.scope)
                yield Offer(chain.last.line, brief(tree), [chain]), judged

    def find(self, working: Working, accounts: Accounts) -> Found:
        written = list(self._written(working))
        hedged = [offer for offer, judged in written[:-1] if not judged and offer.chains[0].statement.is_hedged]
        return Found(*written[-1], others=hedged) if written else Found()

    def is_stated(self, lines: Sequence[str], working: Working, accounts: Accounts) -> bool:
        return any(judged for _, judged in self._written(working))

    def method(self, working: Working, accounts: Accounts, found: Found) -> str | None:
        return None


def _weighted(term: Expr) -> tuple[Expr, Expr] | None:
    """A term's weight, and its Beta or the place of its point mass. 6/7 Beta(5, 1) may have been read as a quotient."""
    match term:
        case Frac(top, Mul((bottom, part))):
            return _weighted(Mul((top / bottom, part)))
        case Mul((*weight, Call("point", (place,)))):
            return mul(weight), place
        case Mul((*weight, part)) if is_distribution(part):
            return mul(weight), part
    return None
