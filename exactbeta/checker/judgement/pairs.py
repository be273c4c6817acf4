"""Answers that are two numbers: a posterior's shapes, or an interval's ends."""

from __future__ import annotations

from dataclasses import replace

from exactbeta.checker.judgement import final_answer
from exactbeta.checker.judgement.accounting import is_near
from exactbeta.checker.judgement.conclusion import Conclusion
from exactbeta.checker.judgement.ending import is_worked_out
from exactbeta.checker.judgement.final_answer import PERCENTAGE, TRUNCATED, brief
from exactbeta.checker.judgement.marking import Marker
from exactbeta.checker.judgement.threads import Thread
from exactbeta.checker.meanings.arms import is_distribution, shapes_in
from exactbeta.checker.meanings.scope import Meanings
from exactbeta.checker.meanings.setting import Setting
from exactbeta.checker.verdict import Verdict
from exactbeta.core.numbers import Shapes
from exactbeta.core.rounding import to_float
from exactbeta.document.blocks import Phrase, phrase
from exactbeta.errors import InputError
from exactbeta.mistakes import Mistake, slips
from exactbeta.model.names import beta_of
from exactbeta.model.rates.beta import Beta
from exactbeta.model.results.groups import Interval
from exactbeta.notation.tree import Add, Expr, Neg, Num, Sym, call


def judge_posterior(shapes: Shapes, truth: Beta) -> Verdict:
    noun = "prior" if truth.is_prior else "posterior"
    if shapes == truth.shapes:
        return Verdict(True, phrase("The {} is {}.", noun, beta_of(*shapes)))
    summary = phrase("The {} is {}, not {}.", noun, beta_of(*truth.shapes), beta_of(*shapes))
    return Verdict(False, summary, mistakes=_miscounts(shapes, truth))


def _miscounts(shapes: Shapes, truth: Beta) -> tuple[Mistake, ...]:
    """A mean and a variance fix the shapes, so a mistake that leads to both leads to this distribution."""
    try:
        given = Beta(*shapes)
    except InputError:
        return ()
    leading = [
        [mistake for mistake, value in slips(right.asked) if value == wrong.value]
        for right, wrong in ((truth.mean(), given.mean()), (truth.variance(), given.variance()))
    ]
    return tuple(mistake for mistake in leading[0] if mistake in leading[1])


def judge_interval(low: Expr, high: Expr, truth: Interval, places: int | None) -> Verdict:
    ends = [final_answer.judge(node, Meanings(Setting(end), {}), places) for node, end in zip((low, high), truth)]
    if all(ends):
        return Verdict(True, phrase("{} Both ends agree with that.", truth.sentence()))
    sides = list(zip(("lower", "upper"), (low, high), truth, ends))
    wrong = [
        phrase("The {} end is {}, not {}.", side, end.shown(6, 0), brief(node))
        for side, node, end, verdict in sides
        if verdict.correct is False
    ]
    if not wrong:
        return Verdict(None, ("An end has too few digits to judge. Give at least two significant digits.",))
    # A mistake of method spoils both ends.
    mistakes = [x for x in ends[0].mistakes if x in ends[1].mistakes]
    mistakes += [x for end in ends for x in end.mistakes if x in (TRUNCATED, PERCENTAGE)]
    return Verdict(False, wrong[0], mistakes=tuple(dict.fromkeys(mistakes)), remarks=tuple(wrong[1:]))


def _two_counts(thread: Thread) -> list[Expr]:
    """Where two shapes are asked for, 8,3 is no decimal."""
    return list(map(Num, thread.last.text.split(","))) if thread.may_be_pair and thread.name is None else []


def _in_one_unit(low: Expr, high: Expr) -> tuple[Expr, Expr]:
    """In "49 to 91%", the sign serves both."""
    if isinstance(low, Num) and isinstance(high, Num) and high.percent and float(low.digits) >= 1:
        return replace(low, percent=True), high
    return low, high


class OfPosterior(Conclusion):
    def __init__(self, marker: Marker, truth: Beta) -> None:
        super().__init__(marker, None)
        self.truth = truth

    def answer(self) -> Verdict | None:
        stated = self.marker.distributions.stated
        offered = [x for x in stated if x.role == "posterior"]
        pair = [] if offered else self._pair()
        offered = offered or [x for x in stated if x.role != "prior" or self.truth.is_prior]
        if pair and (not offered or pair[-1].line > offered[-1].line):
            return self._from_numbers(pair)
        if not offered:
            return None
        right = [x for x in stated if x.shapes == self.truth.shapes and x.line >= offered[-1].line]
        last = (right or offered)[-1]
        self.final_line = last.line
        return judge_posterior(last.result, self.truth)

    def is_hedged(self) -> bool:
        return self.marker.distributions.hedged

    def _pair(self) -> list[Thread]:
        """The chains that give the shapes without the word Beta: α = 9 and β = 6; or just 9, 6; or B(9, 6)."""
        threads = self.accounts.threads
        named = [t for t in threads if isinstance(t.name, Sym) and t.name.name[0] in "abαβ"][-2:]
        if len(named) == 2:
            return sorted(named, key=lambda t: getattr(t.name, "name", "")[0] in "bβ")
        if threads and (is_distribution(threads[-1].last.tree) or (len(threads) == 1 and _two_counts(threads[0]))):
            return threads[-1:]
        return threads if len(threads) == 2 and not self.marker.distributions.stated else []

    def _from_numbers(self, pair: list[Thread]) -> Verdict | None:
        trees = _two_counts(pair[0]) or [thread.last.tree for thread in pair]
        shapes = shapes_in(trees[0] if len(trees) == 1 else call("Beta", *trees), self.scope)
        if shapes is None or min(shapes) <= 0:
            return None
        self.final, self.final_line = pair, pair[-1 if shapes[0] == self.truth.a else 0].line
        return judge_posterior(shapes, self.truth)

    def is_only_an_answer(self) -> bool:
        stated, threads = self.marker.distributions.stated, self.record.threads
        alone = (
            len(stated) + bool(threads) == 1 and set(threads) == set(self.final) and not any(t.checked for t in threads)
        )
        return alone and not any(x.summed for x in stated) and not self.record.lines("unread")

    def method(self) -> str | None:
        summed = any(x.summed and x.shapes == self.truth.shapes for x in self.marker.distributions.stated)
        values = [t.outline[0] for t in self.accounts.threads if isinstance(t.members[0].tree, Add)]
        return "update" if summed or all(is_near(float(x), 0, values) for x in self.truth.shapes) else None

    def example(self) -> Phrase:
        return ("Beta(…, …)",)

    def lack(self) -> str:
        return "The question asks for a distribution, not one number" if self._is_one_number() else super().lack()


class OfInterval(Conclusion):
    def __init__(self, marker: Marker, truth: Interval, places: int | None) -> None:
        super().__init__(marker, places)
        self.truth = truth
        self.accounts.marks.headlines += [*self._ends, self._ends[1] - self._ends[0], *self._levels]

    @property
    def _ends(self) -> list[float]:
        return [to_float(end.value) for end in self.truth]

    @property
    def _levels(self) -> list[float]:
        level = float(self.truth.level)
        return [level, 1 - level, (1 - level) / 2, (1 + level) / 2]

    def answer(self) -> Verdict | None:
        threads = [t for t in self.accounts.threads if len(t.outline) == 1 and is_worked_out(t.last.tree)]
        match [t.last.tree for t in threads[-1:] if not t.checked]:
            case [Add((Num() as low, Neg(Num() as high)))]:  # the dash of 0.29–0.90
                self.final, self.final_line = threads[-1:], threads[-1].line
                return judge_interval(*_in_one_unit(low, high), self.truth, self.places)
        self.final = self._end_threads(threads)
        if len(self.final) < 2:
            return None
        ends = _in_one_unit(*(thread.last.tree for thread in self.final))
        if self.final[1].statement.lead == ("±",):
            ends = ends[0] - ends[1], ends[0] + ends[1]
        elif ends[0] == self.final[0].last.tree and self.final[0].value > self.final[1].value:
            self.final, ends = self.final[::-1], (ends[1], ends[0])
        lower, upper = self.final
        wrong = upper if is_near(lower.value, lower.error, self._ends[:1]) else lower
        sources = (t for t in threads if t.checked and is_near(wrong.value, wrong.error + t.error, t.outline))
        self.final_line = next(sources, wrong).line
        with self.marker.guarded(self.final_line):
            return judge_interval(*ends, self.truth, self.places)
        return None

    def is_hedged(self) -> bool:
        ends = [t for t in self.accounts.threads if len(t.outline) == 1 and self._may_be_end(t)]
        others = [t for t in ends if not is_near(t.value, t.error, (x.value for x in self.final))]
        return len(others) > 1 and any("or" in thread.statement.sentence for thread in ends)

    def _end_threads(self, threads: list[Thread]) -> list[Thread]:
        """The last two values that may be ends. The level is one only if there is no other."""
        bracketed = all(t.statement.lead[-1:] == (",",) and t.line == threads[-1].line for t in threads[-2:])
        if len(threads) < 3 or threads[-1].statement.lead == ("±",) or (bracketed and self._may_be_end(threads[-2])):
            return threads[-2:]
        ends = [t for t in threads if self._may_be_end(t)]
        others = [t for t in ends if not is_near(t.value, 0, self._levels)]
        return (others if len(others) > 1 else ends)[-2:]

    def _may_be_end(self, thread: Thread) -> bool:
        value = thread.value
        if is_near(value, thread.error, self._ends):
            return True
        return (
            not (value.is_integer() and not thread.error)
            and not is_near(value, 0, self._levels)
            and not (thread.topic != "interval" and self.accounts.is_headline(thread))
        )

    def is_only_an_answer(self) -> bool:
        others = [
            t
            for t in self.record.threads
            if t not in self.final and not is_near(t.outline[0] if t.outline else -1, 0, self._levels)
        ]
        return (
            not others
            and not any(t.checked for t in self.record.threads)
            and not self.marker.distributions.stated
            and not self.record.lines("unread")
        )

    def method(self) -> str | None:
        return "cdf" if all(thread.anchored for thread in self.final) and all(t.checked for t in self.final) else None

    def example(self) -> Phrase:
        return ("(lower, upper)",)

    def lack(self) -> str:
        return "An interval has two ends, and this is one number" if self._is_one_number() else super().lack()
