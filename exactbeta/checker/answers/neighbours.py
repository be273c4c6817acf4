"""What stands beside a final answer. A neighbour that was not read may change its meaning, as "menos" or "1:" does.

Only known words may lead up to a value that stands alone. An unknown word, in any language, keeps it from being right.
"""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence

from exactbeta.checker import vocabulary
from exactbeta.checker.answers.candidates import agrees
from exactbeta.checker.statements.statement import Statement
from exactbeta.checker.verdict import Verdict
from exactbeta.checker.working.equation_chains import EquationChain
from exactbeta.checker.working.loose_values import Accounts
from exactbeta.checker.working.names import SUMMARIES, TOPICS
from exactbeta.errors import quoted
from exactbeta.model.results.result import Result
from exactbeta.notation.printers import as_text
from exactbeta.notation.tree import Call, Sym, is_numeral, walk

_PASSED_OVER = {"a", "an", "the", "of", "de", "di", "von", "with", "at", "only", "-"}
_LEADING = "and between from be got need has have make think returns total sum difference"
_HARMLESS = {*",;:!?(|→±\n", "", *vocabulary.LINKS, *_LEADING.split()}
_LETTERS: dict[object, str] = {Sym("σ"): "sd", Sym("μ"): "mean"}


def unread(
    answer: Sequence[EquationChain], truths: Sequence[Result], labels: Collection[str], page: Accounts, is_right: bool
) -> Iterator[str]:
    """The neighbours that may change the answer. None can change a value that an equation has worked out."""
    worked = [x for x in page.chains if x.is_number and x.checked and not is_numeral(x.members[0].tree)]
    is_alone = not worked and {x.line for x in page.record.chains} <= {x.line for x in answer}
    for chain, truth in zip(answer, truths):
        if any(agrees(x, chain) for x in worked):
            continue
        line = [x for x in page.record.chains if x.line == chain.line]
        said = _LETTERS.get(chain.head, chain.topic)
        if is_alone and said in SUMMARIES and said != TOPICS.get(type(truth.asked).__name__, said):
            yield getattr(chain.name, "name", said)
        if is_alone and is_right and not chain.checked:
            least = truth.asked.bounds()[0]
            yield word_before(chain, labels, 1 if least is None or least < 0 else 3)
        if len(answer) == 1:
            yield _number_before(chain, line)
        elif chain is not answer[0]:  # "5/6 or 1/6" is not the two values that were asked for
            yield from (x for x in chain.statement.lead[-1:] if vocabulary.topic(x) == "hedge")
        if chain is answer[-1]:
            yield _open_hedge(chain, line)


def in_doubt(neighbour: str) -> Verdict:
    """The verdict on an answer that has this word or number beside it."""
    doubt = f"{quoted(neighbour)} stands beside the answer, and may change its meaning."
    return Verdict(None, (f"{doubt} Give one answer on its own, in digits and signs.",))


def of_distribution(statement: Statement) -> str:
    """The word that denies or hedges a stated distribution, as in "not Beta(9, 6)"; or nothing."""
    beside = *statement.lead[-1:], *statement.trail[:1]
    return next((x for x in beside if vocabulary.topic(x) in ("bounding", "hedge")), "")


def word_before(chain: EquationChain, labels: Collection[str], within: int) -> str:
    """The word before a bare value, unless one of the last few is a link or a label, or says what the value is.

    Where the value may be negative, the very last word must be known, since it may be a sign.
    """
    words = [x for x in chain.statement.lead if x.lower() not in _PASSED_OVER][-within:]
    if not words or chain.name or chain.anchored or chain.members[0].sign:
        return ""
    is_known = any(x.casefold().rstrip(".") in {*_HARMLESS, *labels} for x in words)
    return "" if is_known or set(vocabulary.topics(words)) - {"governing", "bounding"} else words[-1]


def _number_before(chain: EquationChain, line: Sequence[EquationChain]) -> str:
    """The 1 of "1:3.22", "1 in 3" or "1 4/5"."""
    lead, place = chain.statement.lead, line.index(chain)
    if not place or chain.name or len(lead) > 1 or lead in ((",",), (".",), ("→",)):
        return ""
    before, tree = line[place - 1], line[place - 1].last.tree
    is_formula = lead == (":",) and not (is_numeral(tree) or any(isinstance(x, Call) for x in walk(tree)))
    return as_text(tree) if (before.is_count or is_formula) and not (before.name or before.checked) else ""


def _open_hedge(last: EquationChain, line: Sequence[EquationChain]) -> str:
    """The "or" of "0.757 or its complement", which leads neither to the same value nor to odds or the like."""
    place = line.index(last)
    later = [x for x in line[place + 1 :] if x.is_number]
    harmless = [x for x in later if agrees(x, last) or "quantity" in vocabulary.topics(x.statement.lead)]
    led = {word for x in (*line[: place + 1], *harmless) for word in x.statement.lead}
    return next((x for x in last.statement.sentence if vocabulary.topic(x) == "hedge" and x not in led), "")
