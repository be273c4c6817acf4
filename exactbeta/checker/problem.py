"""What the names in someone's working mean: the shapes, densities, CDFs and probabilities of one question."""

from __future__ import annotations

import math
import re
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from exactbeta.checker.tolerance import equal
from exactbeta.core import gamma, many_arms, margins, one_arm, series, two_arms
from exactbeta.core.numbers import Number, Shapes, plain, whole
from exactbeta.core.real import Real, total
from exactbeta.errors import InputError, LimitError
from exactbeta.model import answers, inputs, wording
from exactbeta.model import questions as q
from exactbeta.model.asking import ask
from exactbeta.model.posterior import Marginal, cases
from exactbeta.model.rates import Rate
from exactbeta.model.typed import Reader
from exactbeta.notation import kernels, printers
from exactbeta.notation.evaluate import Scope, Undefined, Unknown, shown
from exactbeta.notation.kernels import Kernel, Value
from exactbeta.notation.tree import Call, Chain, Expr, Num, Over, Sym, free_symbols, integral

ANSWER = Sym("P")
INDICES = tuple(map(Sym, "jki"))
_POLYNOMIAL = 40  # up to this degree a CDF is multiplied out


@dataclass(frozen=True)
class _Cdf:
    """F((x - margin)/ratio), as a factor of an integrand."""

    shapes: Shapes
    ratio: Number
    margin: Number


class Problem(Scope):
    def __init__(self, question: q.Question, answer: Real, given: Mapping[Sym, Number]) -> None:
        super().__init__()
        self.given = self.bound = {symbol: Real.of(value) for symbol, value in given.items()}
        self.question, self.answer = question, answer
        self.names = names = wording.Names(question.rates)
        self.label = wording.label(question, names)
        self.definitions: dict[Expr, Expr] = {}
        self.bare: dict[str, str] = {}
        """Whose density or CDF the writer means by f or F without a subscript."""
        self._aliases: set[Expr] = set()
        self._open: set[Expr] = set()

        rule = question.allocation if isinstance(question, q.Policy) else None
        order = answers.two_arm_order(question if rule is None else rule) or tuple(range(len(question.rates)))
        self.order = order if len(order) == 2 or not hasattr(question, "arm") else (question.arm,)
        self.tags: dict[str, int] = {}
        self.rates: dict[Sym, Marginal] = {}
        for j, rate in enumerate(question.rates):
            for tag in (str(j + 1), chr(ord("A") + j), *"XYZ"[j : j + 1], *"xyz"[j : j + 1]):
                self.tags[tag] = j
                self.rates |= {Sym(letter, tag): rate for letter in "θp"}
            self.rates |= {Sym(tag): rate for tag in (*"XYZ"[j : j + 1], *"AB"[j : j + 1])}
        self.tags |= {tag: j for j, tag in enumerate(names.tags)}
        self.rates |= {Sym(letter, tag): question.rates[j] for tag, j in self.tags.items() for letter in "θp"}
        self.rates |= dict(zip(names.symbols, question.rates))
        self.rates.pop(Sym("p"), None)

        self.letters: dict[Sym, Number] = {}
        if all(len(question.rates[j].variables) == 1 for j in self.order):
            self.assign([x for j in self.order for x in question.rates[j].shapes])

    def assign(self, shapes: list[Number]) -> None:
        self.letters = dict(zip(map(Sym, "abcd"), shapes))

    def look_ahead(self, openings: Sequence[Sequence[Expr]]) -> None:
        """Note names that are defined after their first use, and letters given to the other rate's shapes."""
        claimed = {}
        for name, meaning in reversed(openings):
            if isinstance(name, Sym) and name in self.letters and isinstance(meaning, Num):
                claimed[name] = meaning
            elif isinstance(name, Sym) and not self.knows(name) and name.name not in "nxyijk":
                self.definitions[name] = meaning
        if len(self.letters) == 4 and len(claimed) > 1:
            a, b, c, d = self.letters.values()
            for shapes in ([a, b, c, d], [c, d, a, b]):
                if all(self.number(claimed[x]) == k for x, k in zip(self.letters, shapes) if x in claimed):
                    return self.assign(shapes)

    def name_rate(self, name: Sym, rate: Marginal) -> None:
        self.rates[name] = rate
        self.tags[name.sub or name.name] = next(j for j, own in enumerate(self.question.rates) if own is rate)

    def label_for(self, words: str, alone: bool) -> str:
        """What P(A is best) or P(success) stands for: the first arm that it names, or else the answer.

        Where several such labels name no arm, each is only a name of the writer's own.
        """
        if re.search(r"Beta|max|min|theta|future", words):
            return ""
        tags = {**{str(rate.name): j for j, rate in enumerate(self.question.rates)}, **self.tags}
        arm = next((tags[word] for word in re.findall(r"\w+", words) if word in tags), None)
        if arm is None or len(self.question.rates) == 1:
            return "P" if alone else "v_P" + re.sub("[^A-Za-z]", "", words)
        letter = (
            "m" if re.search("succe|respon", words) else "r" if re.search("cho|sel|alloc|assign|pick", words) else "q"
        )
        return printers.plain(self.names.of(letter, arm))

    def is_answer(self, node: Expr) -> bool:
        """Whether this is a name for the quantity that was asked for."""
        if node in (ANSWER, self.label):
            return True
        try:
            named = (isinstance(node, Sym) and node.name in "qmrL") or (
                isinstance(node, Call) and node.name in ("P", "E", "Var", "mean", "F", "g")
            )
            return named and self.knows(node) and equal(self.real(node), self.answer)
        except LimitError:
            raise
        except InputError:
            return False

    def has_label(self, node: Expr) -> bool:
        """Whether a chain that starts with this says what it is about."""
        return isinstance(node, Sym | Call)

    def knows(self, node: Expr) -> bool:
        """Whether a name has a meaning of its own, which a line of working can get wrong but not change."""
        if isinstance(node, Sym):
            if self._is_function(node) or node in self._aliases:
                return True
            quantity = node.name in "qmrL" and node.sub in self.tags and len(self.question.rates) > 1
            return (
                node in self.letters
                or node in self.given
                or node in (ANSWER, self.label, Sym("π"))
                or quantity
                or self._indexed(node)
            )
        return not (isinstance(node, Call) and node.name in "ghIGH" and len(node.args) < 3)

    def _is_function(self, node: Sym) -> bool:
        """Whether this is a function written without its argument, as in f F."""
        own = any(isinstance(head, Call) and head.name == node.name for head in self.definitions)
        return own or (node.name in "fF" and (node.sub in self.tags or not node.sub))

    def _indexed(self, node: Sym) -> bool:
        """Whether this is t₃, and a general term t_j has been given."""
        return node.sub.isdigit() and any(Sym(node.name, i.name) in self.definitions for i in INDICES)

    def define(self, name: Expr, meaning: Expr, alias: bool = False) -> None:
        """An alias, as in "let u = P(Y > X)", keeps its meaning: later lines about it are claims."""
        if name in (Sym("x"), Sym("y")):
            return
        if alias:
            self._aliases.add(name)
        if isinstance(name, Sym) and Sym(name.sub) in INDICES:
            self.definitions = {k: v for k, v in self.definitions.items() if getattr(k, "name", 0) != name.name}
        self.definitions[name] = meaning

    def meaning(self, node: Sym) -> Expr | None:
        return None if node in self.bound or self.knows(node) else self.definitions.get(node)

    def _defined(self, name: Expr, values: dict[Sym, Value]) -> Value:
        if name in self._open or len(self._open) > 3:
            raise Unknown(f"{shown(name)} is defined in terms of itself, or through too many other names")
        self._open.add(name)
        try:
            return self.value_with(self.definitions[name], values)
        finally:
            self._open.discard(name)

    def symbol(self, node: Sym) -> Value:
        if node in (ANSWER, self.label):
            return self.answer
        if node in self.letters:
            return Real.of(self.letters[node])
        if self._is_function(node):
            return self.function(Call(node.name, (Sym("x"),), node.sub))
        if Sym(node.sub) in self.bound and node not in self.definitions:
            return self.symbol(Sym(node.name, str(self.number(Sym(node.sub)))))
        for index in INDICES:
            if (
                node.sub.isdigit()
                and len(node.sub) < 12
                and (general := Sym(node.name, index.name)) in self.definitions
            ):
                return self._defined(general, {index: Real.of(int(node.sub))})
        if node.name in "qmrL" and node.sub in self.tags and len(self.question.rates) > 1:
            return self._of_arm(node.name, self.tags[node.sub])
        if node in self.definitions:
            return self._defined(node, {})
        if node == Sym("n") and isinstance(self.question, q.Successes):
            return Real.of(self.question.patients)
        if node == Sym("n") and len(self.letters) == 4:
            a, b, c, d = self.letters.values()
            return Real.of((c + d if whole(c, d) else a + b) - 1)
        if node == Sym("h") and len(self.letters) == 4:
            return series.step_size(*self.letters.values()).simplest()
        return self.answer if node in (Sym("p"), Sym("q")) else super().symbol(node)

    def _solved(self, value: Real) -> Real:
        """Exact where that is cheap, so that equal values can be proved equal."""
        self.spend(300 + 5000 * any(atom.method == "integration" for atom in value.terms))
        return value.closed(0.01) or value

    def _ask(self, question: q.Question) -> Real:
        if question.rate.draws is not None:
            return ask(question).value
        return self._solved(answers.value(question))

    def _of_arm(self, letter: str, j: int) -> Real:
        question = self.question
        rates, highest = question.rates, getattr(question, "highest", True)
        if letter == "r" and isinstance(question, q.Policy):
            return question.shares[j]
        if letter == "r" and isinstance(question, q.Allocation):
            return self._ask(replace(question, arm=j))
        if letter == "r":
            return self._ask(q.Allocation(rates, j, highest, "thompson", "uniform"))
        return self._ask({"q": q.Best, "m": q.Mean, "L": q.Loss}[letter](rates, j, highest))

    def function(self, node: Call) -> Value:
        if node == self.label:
            return self.answer
        name, args = node.name, node.args
        for head in self.definitions:
            if isinstance(head, Call) and (head.name, len(head.args)) == (name, len(args)) and not self.knows(head):
                return self._defined(head, {p: self.value(x) for p, x in zip(head.args, args) if isinstance(p, Sym)})
        try:
            return self._function(node)
        except (Unknown, Undefined, LimitError):
            raise
        except InputError as error:
            raise Unknown(f"{shown(node)} has no value here: {error}") from None

    def _function(self, node: Call) -> Value:
        name, args = node.name, node.args
        if name in "fF" and len(args) == 1:
            at = self.value(args[0])
            return self._distribution(node, at if isinstance(at, Kernel) else Real.of(self.number(args[0])))
        if name in "gh" and len(args) == 4:
            a, b, c, d = (inputs.shape(self.number(x), "a shape") for x in args)
            return self._solved(two_arms.greater(a, b, c, d) if name == "g" else Real.of(series.step_size(a, b, c, d)))
        if name == "Q" and len(args) == 1:
            return self._ask(q.Quantile(self.question.rates[:1], inputs.probability(self.number(args[0]), "p")))
        reader = Reader(self.rates, self)
        if isinstance(self.question, q.Successes) and isinstance(self.question.rate, Rate):
            reader.rates[wording.FUTURE] = self.question.rate.future(self.question.patients)
        match name, args:
            case "P", (Chain((x, y), ("=",)),) if x in self.rates and y in self.rates:
                weak, strict = (reader.event(Chain((x, y), (sign,))) for sign in "≥>")
                return self._ask(weak) - self._ask(strict)
            case "P", _:
                return self._ask(reader.joint_event(args))
            case "E", (Call("max" | "min" as which, rates),):
                arms = tuple(map(reader.rate, rates))
                loss = self._ask(q.Loss(arms, 0, which == "max"))
                return (loss if which == "max" else -loss) + answers.mean(arms[0])
            case "E" | "mean", (rate,) if rate in self.rates:
                return self._ask(q.Mean((reader.rate(rate),), 0, True))
            case "E", (body,) if len(random := free_symbols(body) & self.rates.keys()) == 1:
                return self._expectation(body, random.pop())
            case "Var", (rate,):
                return self._ask(q.Variance((reader.rate(rate),)))
        return super().function(node)

    def _expectation(self, body: Expr, name: Sym) -> Real:
        """E[g(X)] = ∫ g(x) f(x) dx."""
        return total(
            self.real(integral(name, body * name ** (v.a - 1) * (1 - name) ** (v.b - 1)))
            * gamma.beta(v.a, v.b).inverse()
            * weight
            for weight, (v,) in cases([self.rates[name]])
        )

    def _distribution(self, node: Call, x: Value) -> Value:
        """A density or a CDF. Without a subscript, f is the first rate's and F the second's."""
        node = Call(node.name, node.args, node.sub or self.bare.get(node.name, ""))
        if node.sub not in self.tags and node.sub:
            return super().function(node)
        rate = self.question.rates[self.tags[node.sub] if node.sub else self.order[0 if node.name == "f" else -1]]
        if rate.draws is not None:
            return super().function(node)
        parts = [
            self.times(Real.of(weight), self._density(*v.shapes, x) if node.name == "f" else self._cdf(*v.shapes, x))
            for weight, (v,) in cases([rate])
        ]
        return parts[0] if len(parts) == 1 else total(self._real(part) for part in parts)

    def _real(self, value: Value) -> Real:
        if isinstance(value, Kernel):
            raise Unknown("a mixture cannot be integrated here")
        return value

    def _density(self, a: Number, b: Number, x: Value) -> Value:
        if isinstance(x, Real) and x.is_rational:
            return self._solved(one_arm.pdf(a, b, plain(x.constant)))
        rest = kernels.add(kernels.ONE, kernels.negated(x))
        scale = gamma.beta(a, b).inverse()
        return self.times(scale, self.times(self.power(x, a - 1), self.power(rest, b - 1)))

    def _cdf(self, a: Number, b: Number, x: Value) -> Value:
        if isinstance(x, Real) and x.is_rational:
            return self._solved(one_arm.cdf(a, b, plain(x.constant)))
        line = x.line() if isinstance(x, Kernel) else None
        ends = [plain(end.constant) for end in line or () if isinstance(end, Real) and end.is_rational]
        if isinstance(x, Kernel) and len(ends) == 2 and ends[1] > 0:
            factor = _Cdf((a, b), plain(Fraction(1, ends[1])), plain(Fraction(-ends[0], ends[1])))
            if not (whole(a, b) and a + b <= _POLYNOMIAL and factor == _Cdf((a, b), 1, 0)):
                return Kernel(x.depth, {(0, 0, (factor,)): kernels.ONE})
            n = int(a + b - 1)
            return Kernel(x.depth, {(j, n - j, ()): Real.of(math.comb(n, j)) for j in range(int(a), n + 1)})
        raise Unknown("this CDF cannot be evaluated at that argument")

    def area(self, a: Number, b: Number, factors: tuple[Hashable, ...], low: Number, high: Number) -> Real:
        cdfs = [factor for factor in factors if isinstance(factor, _Cdf)]
        if not cdfs:
            return super().area(a, b, factors, low, high)
        if (low, high) == (0, 1) and all((cdf.ratio, cdf.margin) == (1, 0) for cdf in cdfs):
            return self._solved(many_arms.best([(a, b), *(cdf.shapes for cdf in cdfs)])[0])
        cdf = cdfs[0]
        if len(cdfs) > 1 or (low, high) != margins.overlap(cdf.ratio, cdf.margin):
            raise Unknown("this integral cannot be evaluated here")
        return self._solved(margins.exceeds((a, b), cdf.shapes, cdf.ratio, cdf.margin) - 1 + one_arm.cdf(a, b, high))

    def unknowns(self, node: Expr, depth: int = 0, ignore_bound: bool = False) -> set[Sym]:
        """The symbols that stand for no particular value."""
        found: set[Sym] = set()
        for symbol in free_symbols(node):
            if self._is_function(symbol) and not isinstance(node, Over):
                found.add(Sym("x"))
            if (
                symbol in (self.given if ignore_bound else self.bound)
                or symbol in self.rates
                or self.knows(symbol)
                or symbol == wording.FUTURE
            ):
                continue
            if symbol in self.definitions and Sym(symbol.sub) not in INDICES:
                found |= self.unknowns(self.definitions[symbol], depth + 1) if depth < 3 else set()
            elif Sym(symbol.sub) not in INDICES and symbol.name not in "nhpq":
                found.add(symbol)
        return found
