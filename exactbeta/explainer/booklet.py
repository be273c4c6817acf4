"""Solutions that are read one after another, and so say each thing once."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import replace

from exactbeta.document.blocks import Block, Paragraph, Phrase, words
from exactbeta.explainer.already_explained import Fact, Memory
from exactbeta.explainer.derivation import Derivation, Step
from exactbeta.explainer.equations import Length
from exactbeta.explainer.joining_steps import joined
from exactbeta.explainer.routing import derive
from exactbeta.explainer.shared_steps.update import printed
from exactbeta.model.rewording import in_its_own_words

# A sum that was set to be done by hand is shown whole; one much longer than that shows only its ends.
# An integral has as many digits as any other decimal in the working.
_LENGTH = Length(terms=12, figures=6)


class Booklet:
    """The memory of one solutions document, or of one question's feedback in a quiz.

    >>> from exactbeta import Beta
    >>> booklet, rate = Booklet(), Beta(1, 1).update(successes=4, failures=2)
    >>> _ = booklet.solve(rate, "1(a)")
    >>> booklet.solve(rate.mean(), "1(b)")[0].render()[:37]
    'From part (a), θ | data ~ Beta(5, 3).'
    """

    def __init__(self) -> None:
        self._memory = Memory(booklet=True)

    def read(self, problem: Iterable[Block], where: str) -> None:
        """Notes the independent distributions that a problem states, where it is printed above its solution."""
        self._memory.turn_to(where)
        for block in problem:
            if isinstance(block, Paragraph) and re.search(r"(?<!not )\bindependent", words(block.parts)):
                for part in block.parts:
                    if not isinstance(part, str):
                        self._memory.learns(printed(part))

    def unsaid(self, remarks: Iterable[Phrase], where: str) -> list[Phrase]:
        """The statements that this problem's solution has yet to make."""
        self._memory.turn_to(where)
        return [remark for remark in remarks if self._memory.learns(Fact(remark))]

    def solve(
        self,
        subject: object,
        where: str = "",
        method: str | None = None,
        words: object = None,
        in_passing: bool = False,
        as_proof: bool = False,
    ) -> Derivation:
        """The solution of anything that `explain` takes, as steps without headings. The last step is the answer.

        `where` is the part's label, such as "1(a)" or "2". Labels that agree up to the bracket are one problem.
        A value that is found `in_passing` comes without its pitfall or other asides.
        A posterior that is found `as_proof` is derived from prior × likelihood.
        """
        title, steps = derive(in_its_own_words(subject, words), method, _LENGTH)
        self._memory.turn_to(where, in_passing, as_proof)
        *working, last = _run_on(step.told(self._memory) for step in steps)
        return Derivation(title, (*working, replace(last, kind="answer")))


def _run_on(steps: Iterable[Step]) -> list[Step]:
    """The steps without headings, so that a step may carry on the paragraph before it. The answer stands apart."""
    kept: list[tuple[Step, list[Block]]] = []
    for step in steps:
        blocks = list(step.blocks)
        before = kept[-1][1] if kept and blocks and step.kind != "answer" else []
        if before and (paragraph := joined(before[-1], blocks[0])):
            before[-1], blocks = paragraph, blocks[1:]
        if blocks:
            kept.append((step, blocks))
    return [replace(step, blocks=tuple(blocks), headed=False) for step, blocks in kept]
