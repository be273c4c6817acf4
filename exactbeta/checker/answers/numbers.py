"""An answer that is one number, or several in order: an interval's ends, a value for each arm, a mixture's weights."""

from __future__ import annotations

import math
import numbers
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from decimal import Decimal

from flint import fmpq

from exactbeta.checker.answers import candidates, known_mistakes, neighbours, one_number
from exactbeta.checker.answers.digits_in_text import numerals_in, regrouped, same_digits
from exactbeta.checker.answers.targets import Found, Offer, Target
from exactbeta.checker.meanings import tolerance
from exactbeta.checker.meanings.scope import Meanings
from exactbeta.checker.meanings.setting import Setting
from exactbeta.checker.quoting import brief
from exactbeta.checker.statements.statement import PRINTS
from exactbeta.checker.verdict import Verdict
from exactbeta.checker.working import methods
from exactbeta.checker.working.equation_chains import EquationChain
from exactbeta.checker.working.line_by_line import Working
from exactbeta.checker.working.links import QUADRATURE
from exactbeta.checker.working.loose_values import Accounts, is_near
from exactbeta.core.numbers import rounding
from exactbeta.core.numbers.real import Real
from exactbeta.document.blocks import Phrase, listed, phrase
from exactbeta.errors import InputError, quoted
from exactbeta.model.names import Names
from exactbeta.model.results.formula import Truth
from exactbeta.model.results.groups import Interval
from exactbeta.model.results.result import Result
from exactbeta.notation import numerals
from exactbeta.notation.evaluate import Undefined, Unknown, literal
from exactbeta.notation.tree import PI, Add, Call, Expr, Neg, Num, expr, is_numeral

_YES_OR_NO = {"yes": True, "true": True, "no": False, "false": False}
_FLOAT_DIGITS = 13  # the later digits of a float are noise
_CARRIED = 3  # times its own rounding by which a last digit may be out, after rounding on the way


class Numbers(Target):
    """`truths` has each number under the words for it, such as "The lower end"; one number needs no words."""

    def __init__(self, truths: Mapping[str, Result], setting: Setting, places: int | None) -> None:
        self.titles, self.truths = list(truths), list(truths.values())
        self.setting, self.places = setting, places
        self.wanted = "one number" if len(truths) == 1 else f"{len(truths)} numbers"

    def judge_given(self, answer: object) -> Verdict:
        if isinstance(answer, bool) and (verdict := self.judge_choice(str(answer))) is not None:
            return verdict
        if isinstance(answer, Mapping) and set(map(str, answer)) == set(self.titles):
            answer = [{str(key): x for key, x in answer.items()}[title] for title in self.titles]
        given = [answer] if len(self.truths) == 1 else answer
        if not isinstance(given, tuple | list) or len(given) != len(self.truths):
            raise InputError(f"the answer must be text or {len(self.truths)} numbers, but it is {quoted(answer)}")
        return self.judge(list(map(_as_notation, given, self.truths)))

    def judge_choice(self, text: str) -> Verdict | None:
        """The verdict on yes or no, for a claim; or on an arm's name, where the greedy rule gives one for certain."""
        if isinstance(claim := self.truths[0], Truth) and len(self.truths) == 1:
            if (holds := _YES_OR_NO.get(text.strip(" .!\n").casefold())) is None:
                return Verdict(None, ("This question asks for yes or no. Give one of those words, and nothing else.",))
            is_right = holds == bool(claim)
            return Verdict(is_right, phrase("The answer is right. {}" if is_right else "{}", claim.sentence()))
        certain = [title for title, truth in zip(self.titles, self.truths) if truth.value == Real.of(1)]
        if getattr(self.setting.question, "rule", "") != "greedy" or len(self.truths) < 2 or not certain:
            return None
        said, noun = text.strip(" .\n").casefold(), self.setting.names.words.arm.casefold()
        named = [title for title in self.titles if title.casefold() in (said, said.removeprefix(f"{noun} "))]
        if len(named) != 1:
            return None
        chosen = phrase("The greedy rule chooses {}", self.setting.names.arm(self.titles.index(certain[0])))
        return Verdict(named == certain, phrase("The answer is right. {}." if named == certain else "{}.", chosen))

    def judge(self, nodes: Sequence[Expr]) -> Verdict:
        scope = Meanings(self.setting, {})
        return self._together(nodes, [one_number.judge(*pair, scope, self.places) for pair in zip(nodes, self.truths)])

    def _together(self, nodes: Sequence[Expr], verdicts: Sequence[Verdict]) -> Verdict:
        if len(verdicts) == 1:
            return verdicts[0]
        if all(verdicts):
            return Verdict(True, phrase("The answer is right. {}", self._sentence()))
        wrong = [i for i, verdict in enumerate(verdicts) if verdict.correct is False]
        if not wrong:
            return next(verdict for verdict in verdicts if verdict.correct is None)
        first, *others = (
            phrase("{} is {}, not {}.", self._noun(i), self.truths[i].shown(6, 7), brief(nodes[i])) for i in wrong
        )
        shared = [x for x in verdicts[0].mistakes if all(x in verdict.mistakes for verdict in verdicts)]
        of_form = [x for verdict in verdicts for x in verdict.mistakes if x.name in known_mistakes.OF_ROUNDING]
        return Verdict(False, first, tuple(dict.fromkeys(shared + of_form)), tuple(others))

    def _sentence(self) -> Phrase:
        return phrase("The values are {}.", listed([truth.shown(4, 7) for truth in self.truths]))

    def _noun(self, i: int) -> Phrase:
        question = self.truths[i].asked
        return phrase("The {}", question.subject(Names(question.rates)))

    def example(self) -> Phrase:
        if len(self.truths) == 1:
            return phrase("{} = …", self.setting.label)
        return (", ".join(f"{title}: …" for title in self.titles[:6]) + (", …" if self.titles[6:] else ""),)

    def find(self, working: Working, accounts: Accounts) -> Found:
        offered = candidates.offered(accounts, dict(zip(self.titles, self.truths)))
        if len(self.truths) > 1:
            chains, is_final = self._in_order(offered[-len(self.truths) :]), True
        else:
            chains, is_final = candidates.final(offered, accounts)
        if len(chains) != len(self.truths):
            return Found()
        with suppress(Unknown, Undefined):
            judged = self._judge_chains(chains, working)
            labels = {word.casefold() for title in (*self.titles, *working.scope.tags) for word in title.split()}
            if beside := next(filter(None, neighbours.unread(chains, self.truths, labels, accounts, bool(judged))), ""):
                judged = neighbours.in_doubt(beside)
            others = [_offer([x]) for x in candidates.rivals(chains, offered, accounts)]
            told = any(candidates.is_announced(x, accounts) or candidates.is_told(x, accounts) for x in chains)
            return Found(_offer(chains), judged, is_final, others, told)
        return Found()

    def _in_order(self, chains: list[EquationChain]) -> list[EquationChain]:
        """The values in the order of their titles. Those without a label fill the places that are left."""
        labels = {chain: self._titles_among(candidates.label_words(chain)) for chain in chains}
        by_title = {title: chain for chain, titles in labels.items() for title in titles if len(titles) == 1}
        rest = [chain for chain in reversed(chains) if not labels[chain]]
        if by_title and self._titles_among({x for chain in rest for x in chain.statement.sentence}) - by_title.keys():
            return []  # another title is in the sentence, as in "5/6 and 1/6 for B and A"
        return [by_title.get(title) or rest.pop() for title in self.titles if title in by_title or rest]

    def _titles_among(self, words: set[str]) -> set[str]:
        folded = {word.casefold() for word in words}
        return words & set(self.titles) or {title for title in self.titles if title.casefold() in folded}

    def _judge_chains(self, chains: Sequence[EquationChain], working: Working) -> Verdict:
        verdicts = [self._judge_chain(chain, truth, working) for chain, truth in zip(chains, self.truths)]
        return self._together([chain.last.tree for chain in chains], verdicts)

    def _judge_chain(self, chain: EquationChain, truth: Result, working: Working) -> Verdict:
        """The last member decides, unless it is only a rougher form of the one before."""
        scope, last = working.scope, chain.last
        if letters := scope.symbols(last.tree) - scope.definitions.keys() - scope.setting.given.keys() - {PI}:
            shown = listed(sorted(letters, key=str))
            return Verdict(None, phrase("{} is a formula. Put in the numbers for {}.", brief(last.tree), shown))
        right = [x for x in last.readings if one_number.is_right(x.tree, truth, scope, self.places)]
        reading = (right or last.readings)[0]
        working.links.note(last.line, reading)
        if not right and self.places is None and isinstance(last.tree, Num) and not chain.slip:
            for member in filter(lambda x: candidates.is_worked_out(x.tree), reversed(chain.members[:-1])):
                if one_number.is_right(member.tree, truth, scope, None) and tolerance.close(
                    literal(last.tree), truth.value, tolerance.unit(last.tree) / 2
                ):
                    return one_number.judge(member.tree, truth, scope, None)
            if self._is_rounded_on_the_way(chain, last.tree, truth, scope):
                summary = "The answer is right. {} The last digit of {} differs only by rounding on the way."
                return Verdict(True, phrase(summary, truth.sentence(), last.tree))
        is_exact = chain.checked and not chain.error  # as the 0.8 of 4/5 = 0.8 is
        if is_exact and isinstance(last.tree, Num) and one_number.is_right(last.tree, truth, scope, None) is None:
            return one_number.judge(expr(literal(last.tree).constant), truth, scope, None)
        return one_number.judge(reading.tree, truth, scope, self.places)

    def _is_rounded_on_the_way(self, chain: EquationChain, last: Num, truth: Result, scope: Meanings) -> bool:
        own = tolerance.unit(last) / 2
        if chain.last.sign == PRINTS:
            return tolerance.close(literal(last), truth.value, own + QUADRATURE)
        carries = (
            not tolerance.close(scope.errors.get(last, own), own * 0, own) and tolerance.significant_digits(last) > 1
        )
        return carries and tolerance.close(literal(last), truth.value, own * _CARRIED)

    def is_stated(self, lines: Sequence[str], working: Working, accounts: Accounts) -> bool:
        """Digits are sought in the text itself, so that no mistake in parsing it can hide them."""
        text = "\n".join(lines)
        finest = math.inf if self.places is None else 10.0**-self.places / 2
        written = [(x, min(error, finest) + 1e-12 * abs(x)) for x, error in numerals_in(text)]
        if len(set(written)) == len(accounts.chains) == 1:  # then that one number has been judged
            written = []
        written += [(x, min(error, finest)) for x, error in regrouped(text)]
        return self._has_right_digits(lines, accounts) or all(
            any(abs(x - rounding.to_float(truth.value)) <= error for x, error in written)
            or any(self._reaches(chain, truth, working) for chain in accounts.chains if chain.is_number)
            for truth in self.truths
        )

    def _has_right_digits(self, lines: Sequence[str], accounts: Accounts) -> bool:
        """Whether the last values may be right but for a sign or a scale that was not read, as in "1.5 million"."""
        last = [x for x in accounts.chains if x.line == accounts.chains[-1].line]
        plain = [
            x for x in last if is_numeral(x.last.tree) and not (x.statement.trail or neighbours.word_before(x, (), 1))
        ]
        if len(plain) == len(last) <= len(self.truths):
            return False
        line = lines[last[-1].last.line - 1]
        written = [(abs(x), error) for x, error in (*numerals_in(line), *regrouped(line)) if x and error]
        return all(any(same_digits(x, error, abs(truth)) for x, error in written) for truth in self.values)

    def _reaches(self, chain: EquationChain, truth: Result, working: Working) -> bool:
        """Whether a chain ends on the right value, or states it in a closed form on the way."""
        members = chain.members if not truth.value.is_rational else [x for x in chain.members if is_numeral(x.tree)]
        with suppress(Unknown, Undefined):
            trees = [x.tree for x in members[:-1] if candidates.is_worked_out(x.tree)]
            if any(one_number.is_right(tree, truth, working.scope, self.places) for tree in trees):
                return True
            near = is_near(chain.value, _CARRIED * chain.error, [rounding.to_float(truth.value)])
            if near and candidates.is_worked_out(chain.last.tree):
                correct = self._judge_chain(chain, truth, working).correct
                return bool(correct or (correct is None and (chain.checked or chain.name)))
        return False

    def method(self, working: Working, accounts: Accounts, found: Found) -> str | None:
        return methods.recognised(accounts, working.words)


class Ends(Numbers):
    """The two ends of an interval."""

    def __init__(self, truth: Interval, places: int | None) -> None:
        super().__init__({"lower": truth.low, "upper": truth.high}, Setting(*truth, level=truth.level), places)
        self.interval, self.wanted = truth, "an interval, which has two ends"

    def _sentence(self) -> Phrase:
        return self.interval.sentence()

    def _noun(self, i: int) -> Phrase:
        return (f"The {self.titles[i]} end",)

    def example(self) -> Phrase:
        return ("(lower, upper)",)

    def find(self, working: Working, accounts: Accounts) -> Found:
        offered = candidates.offered(accounts, dict(zip(self.titles, self.truths)))
        match [member.tree for chain in offered[-1:] for member in chain.members]:
            case [Add((Num() as low, Neg(Num() as high)))]:  # the dash of 0.29–0.90
                others = [_offer([x]) for x in offered[:-1] if x.statement.is_hedged]
                return Found(_offer(offered[-1:]), self.judge(_in_one_unit(low, high)), True, others)
        return super().find(working, accounts)

    def _in_order(self, chains: list[EquationChain]) -> list[EquationChain]:
        if len(chains) < 2 or chains[1].statement.lead == ("±",) or _in_one_unit(*_last(chains)) != _last(chains):
            return chains
        is_labelled = all(self._titles_among(candidates.label_words(chain)) for chain in chains)
        return super()._in_order(chains) if is_labelled else sorted(chains, key=lambda chain: chain.value)

    def _judge_chains(self, chains: Sequence[EquationChain], working: Working) -> Verdict:
        first, second = _in_one_unit(*_last(chains))
        if chains[1].statement.lead == ("±",):
            return self.judge([first - second, first + second])
        return super()._judge_chains(chains, working) if first == chains[0].last.tree else self.judge([first, second])

    def method(self, working: Working, accounts: Accounts, found: Found) -> str | None:
        chains = found.offer.chains if found.offer else []
        return "cdf" if chains and all(chain.anchored and chain.checked for chain in chains) else None


def _last(chains: Sequence[EquationChain]) -> tuple[Expr, ...]:
    return tuple(chain.last.tree for chain in chains)


def _in_one_unit(low: Expr, high: Expr) -> tuple[Expr, Expr]:
    """The two ends of an interval, in one unit. In "49 to 91%", the sign serves both."""
    if isinstance(low, Num) and isinstance(high, Num) and high.percent and float(low.digits) >= 1:
        return replace(low, percent=True), high
    return low, high


def _offer(chains: Sequence[EquationChain]) -> Offer:
    written = listed([brief(x) for x in _last(chains)])
    if len(chains) == 1 and chains[0].anchored and not chains[0].gives_answer and isinstance(chains[0].head, Call):
        written = phrase("{} = {}", brief(chains[0].head), written)
    return Offer(max(chain.last.line for chain in chains), written, chains)


def _as_notation(answer: object, truth: Result) -> Expr:
    if isinstance(answer, Result):
        return answer.written(answer.budget, 10**5) or numerals.decimal(answer.decimal())
    if isinstance(answer, numbers.Rational) and not isinstance(answer, bool):
        return expr(fmpq(int(answer.numerator), int(answer.denominator)))
    if not getattr(answer, "is_Number", True):  # a SymPy expression
        return numerals.formula(answer)
    try:
        number = Decimal(str(answer))
    except ArithmeticError:
        number = Decimal("nan")
    if not number.is_finite():
        raise InputError(f"the answer must be text or a finite number, but it is {quoted(answer)}")
    if isinstance(answer, float) and len(number.as_tuple().digits) > _FLOAT_DIGITS:
        close = math.isclose(answer, float(truth), rel_tol=10**-_FLOAT_DIGITS)
        return numerals.decimal(
            rounding.certain(truth.value, _FLOAT_DIGITS) if close else Decimal(f"{answer:.{_FLOAT_DIGITS - 1}e}")
        )
    return numerals.decimal(number)
