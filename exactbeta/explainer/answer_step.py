"""The last step: the answer, what it means, and the pitfall that this input invites."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from typing import assert_never

from exactbeta.core.numbers import rounding
from exactbeta.core.numbers.real import total
from exactbeta.document.blocks import Block, Equations, Paragraph, Phrase, listed, phrase, say, show
from exactbeta.explainer.already_explained import Fact, Noted, Piece, aside, if_all_known, in_lecture, once
from exactbeta.explainer.derivation import Step, step
from exactbeta.explainer.equations import Length, Links, near
from exactbeta.explainer.mixtures.evidence import in_its_nouns
from exactbeta.explainer.shared_steps.update import introduced
from exactbeta.mistakes import MISTAKES, slips
from exactbeta.model import questions as q
from exactbeta.model.names import Names
from exactbeta.model.results.estimate import Estimate
from exactbeta.model.results.formula import Formula, Truth
from exactbeta.model.results.groups import Answer, Interval, PerArm, Weights
from exactbeta.model.results.result import Result, result
from exactbeta.notation import numerals
from exactbeta.notation.tree import Add, Chain, Expr, Frac, Num, add, chain

_WRONG_DIGITS = 6  # a wrong value is there to be recognised, so its fraction is given only if it is very short
_IN_A_SENTENCE = 4  # values, beyond which the equations above are easier to read


def _invited(question: q.AnyQuestion) -> list[str]:
    """The mistakes to warn of, the likeliest first. A few are not likely everywhere that they are possible."""
    shapes = None if q.is_thompson(question) else q.two_arm_shapes(question)
    likely = {
        "shapes_rounded": shapes is not None,
        "reversed_comparison": shapes is not None,
        "assumed_half": shapes is not None and shapes == shapes[::-1],
        "pairwise_product": isinstance(question, q.Best),
        "mode_for_mean": len(question.rates) == 1,
    }
    return [name for name, mistake in reversed(MISTAKES.items()) if mistake.warning and likely.get(name, True)]


def pitfall(answer: Result, names: Names, alone: bool = True) -> Piece:
    """A warning, with the wrong value, of the first invited mistake that visibly changes this answer."""
    if answer.symbolic or answer.sampled or isinstance(answer.asked, q.AnyComposed):
        return None
    for name in _invited(answer.asked):
        for mistake, value in slips(answer.asked, [name])[:1]:
            if value == 1 - answer.asked.value():
                value = 1 - answer.value  # which is already worked out
            if numerals.rounded(value, 4) != numerals.rounded(answer.value, 4):
                wrong, label = _readable(result(value)), answer.asked.label(names)
                if isinstance(answer.asked, q.Variance) and rounding.sign(value) < 0:
                    wrong = phrase("the impossible value {}", wrong)
                rule, why = mistake.warning.split(".", 1)  # "That mistake" must come straight after the mistake
                words = say("{}. That mistake would give {} for {}.{}", rule, wrong, label, why, lead="Pitfall.")
                # A booklet may not have used the label, and has its answer on the next line.
                briefly = say("{}. That mistake would give {}.{}", rule, wrong, why, lead="Pitfall.")
                return in_lecture(words, booklet=[once(("pitfall", name), briefly if alone else words)])
    return None


def _readable(value: Result, digits: int = _WRONG_DIGITS) -> Phrase:
    return spoken(value.shown(4, digits))


def spoken(sentence: Phrase) -> Phrase:
    """A value for use within prose, where a sign with nothing to its left is a word."""
    return tuple("about " if part == "≈ " else part for part in sentence)


def final_equation(answer: Result, names: Names, length: Length, earlier: Sequence[Chain] = ()) -> Chain:
    label = answer.asked.label(names)
    if isinstance(answer, Formula):
        return chain(label, answer.written())
    if isinstance(answer, Estimate):
        return chain(label, "≈", answer.shown()[1])
    exact = answer.written(digits=_answer_digits(length))
    if exact is None:
        return chain(label, *near(answer.value, length.figures))
    # A short sum of fractions is worth seeing again beside its total.
    recap: Links = [x for last in earlier[-1:] for x in last.members[1:2] if last.members[0] == label and _short_sum(x)]
    if answer.value.is_rational and answer.value.constant.q == 1:
        return chain(label, *recap, exact)
    return chain(label, *recap, exact, *near(answer.value, 4 if answer.value.is_rational else length.figures))


def _answer_digits(length: Length) -> int:
    """The answer itself is worth a longer fraction than a step towards it."""
    return 2 * length.digits


def _short_sum(node: Expr) -> bool:
    return isinstance(node, Add) and len(node.terms) <= 4 and all(_small(term) for term in node.terms)


def _small(node: Expr) -> bool:
    return isinstance(node, Frac) and all(isinstance(x, Num) and len(x.digits) < 5 for x in (node.top, node.bottom))


def answer_step(answer: Answer, names: Names, length: Length, earlier: Sequence[Chain]) -> Step:
    """A lecture dwells on the answer. A booklet has its remarks first, so that it can end there."""
    if isinstance(answer, Truth):
        return step("answer", "Answer", say("{}", answer.sentence()))
    equations = show(*(final_equation(r, names, length, earlier) for r in answer.results))
    warning = pitfall(answer.results[0], names, len(answer.results) == 1)
    closing = aside(_note(answer.asked, names), warning), *_conclusion(answer, names, equations, earlier)
    return step("answer", "Answer", in_lecture(equations, *_reading(answer, names, length), warning, booklet=closing))


def _note(question: q.AnyQuestion, names: Names) -> Piece:
    """How to read an answer of this kind. A forecast or a summary needs no note: its working says what it is."""
    if isinstance(
        question, q.Mean | q.Policy | q.Successes | q.Expectation | q.Variance | q.Deviation | q.Mode | q.Weight
    ):
        return None
    if _is_greedy(question) or isinstance(question, q.AnyComposed):
        return None
    kind = q.Compare if isinstance(question, q.Best | q.Within | q.Band) else type(question)
    meaning = question.meaning(names)
    return once(("meaning", kind), once(meaning, Paragraph(meaning, lead="Note.")))


def _conclusion(answer: Answer, names: Names, equations: Equations, earlier: Sequence[Chain]) -> list[Piece]:
    match answer:
        case Formula() if equations.chains[0] in earlier[-1:]:
            return []
        case Formula():
            return [say("{} is", answer.asked.opening(names)), equations]
        case Result() | PerArm() if _is_greedy(answer.asked):
            return [Paragraph(_choice(answer, names))]
        case Result() if _is_also_a_forecast(answer.asked, names):
            subject, value = answer.asked.subject(names), _readable(answer, 12)
            both = names.say("The {} is {}. This is also {chance}.", subject, value)
            return [once(Fact("mean as forecast"), both, again=[Paragraph(spoken(answer.sentence()))])]
        case Result() | Interval():
            return [_glossed_once(spoken(answer.sentence()), names)]
        case Weights():
            words = "The {posterior} probabilities of the {}, in the order given, are"
            return [in_its_nouns(answer.asked.rate, lambda _, several: [names.say(words, several)]), equations]
        case PerArm():
            return [Paragraph(_each(answer, names))]
        case _:
            assert_never(answer)


def _is_greedy(question: q.AnyQuestion) -> bool:
    return isinstance(question, q.Allocation) and question.rule == "greedy"


def _choice(answer: Result | PerArm, names: Names) -> Phrase:
    """Which arm the greedy rule chooses."""
    question = answer.asked
    assert isinstance(question, q.Allocation)
    chosen = [j for j, share in enumerate(question.for_every_arm()) if rounding.sign(share)]
    arms = listed([names.arm(j) for j in chosen])
    choice = phrase("The greedy rule chooses {}.", arms)
    if len(chosen) > 1:
        share = Fraction(1, len(chosen))
        choice = phrase("The greedy rule chooses one of {} at random, each with probability {}.", arms, share)
    if isinstance(answer, PerArm) or question.arm in chosen:
        return choice
    return phrase("{} It does not choose {}.", choice, names.arm(question.arm))


def _is_also_a_forecast(question: q.AnyQuestion, names: Names) -> bool:
    """A problem may ask for the mean of its only rate in either guise."""
    alone = len(names.rates) == 1 and not names.is_arm(0)
    return isinstance(question, q.Mean) and not question.predictive and alone and bool(names.words.does)


def _glossed_once(sentence: Phrase, names: Names) -> Piece:
    """A piece without its aside on what the symbols stand for, if the problem's solution has said that."""
    if not names.rates:
        return Paragraph(sentence)
    gloss, facts = names.glossed(names.symbols[0])[1:], introduced(names)
    for i in range(len(sentence)):
        if gloss and sentence[i : i + len(gloss)] == gloss:
            bare = Paragraph(sentence[:i] + sentence[i + len(gloss) :])
            return if_all_known(facts, [bare], [Paragraph(sentence), *map(Noted, facts)])
    return Paragraph(sentence)


def _each(answer: PerArm, names: Names) -> Phrase:
    first, *rest = answer.results
    others = (phrase(" For {}, the value is {}.", names.arm(j), _readable(r, 12)) for j, r in enumerate(rest, 1))
    return *spoken(first.sentence()), *(part for other in others for part in other)


def _exact_value(answer: Result) -> Block | None:
    """A note on the exact value, where only a decimal was shown."""
    if answer.sampled:
        return say("This value is an {}.", answer.remark())
    if answer.value.is_rational:
        digits = numerals.digit_count(answer.value.constant.q)
        return say("The exact value is a fraction whose denominator has {} digits.", f"{digits:,}")
    return None


def _reading(answer: Answer, names: Names, length: Length) -> list[Piece]:
    meaning = answer.asked.meaning(names)
    match answer:
        case Formula():
            return [say("This is the {}. {}", answer.asked.subject(names), meaning)]
        case Result() | PerArm() if _is_greedy(answer.asked):
            return [Paragraph(_choice(answer, names))]
        case Result():
            more = _exact_value(answer) if answer.written(digits=_answer_digits(length)) is None else None
            return [say("{} {}", spoken(answer.sentence()), meaning), more]
        case Interval():
            return [say("{} {}", answer.sentence(), meaning)]
        case Weights():
            return [say("{}", meaning)]
        case PerArm():
            values = _each(answer, names)
            if len(answer) > _IN_A_SENTENCE or answer.results[0].symbolic:
                values = names.phrase(
                    "Each value answers this question for one {arm}: {}", answer.asked.heading(names).asks
                )
            return [say("{} {}", values, meaning), *_total(answer, names)]
        case _:
            assert_never(answer)


def _total(answer: PerArm, names: Names) -> list[Block]:
    first = answer.results[0]
    if not isinstance(answer.asked, q.Best) or first.sampled or first.symbolic:
        return []
    whole_sum = total(r.value for r in answer.results)
    if rounding.sign(whole_sum - 1) == 0:
        return [names.say("Exactly one {arm} is best, so these probabilities add up to 1.")]
    labels = add(names.of("q", j) for j in range(len(answer)))
    equation = Length().equation(labels, whole_sum)
    return [names.say("In a tie, each tied {arm} counts as best. So the total exceeds 1: {}.", equation)]
