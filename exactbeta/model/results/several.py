"""The answers to several questions that were asked together."""

from __future__ import annotations

from typing import Protocol

from exactbeta.document.blocks import Block, Document, say
from exactbeta.document.display import Displayable
from exactbeta.model.results.groups import Answer, Interval, Weights
from exactbeta.model.results.result import Result


class Shown(Protocol):
    """A distribution or a table, which displays itself."""

    def document(self) -> Document: ...

    def as_dict(self, digits: int = 15) -> dict[str, object]: ...


class Answers(Displayable, tuple[Answer | Shown, ...]):
    """The answers, in the order of their questions. It is a tuple.

    >>> from exactbeta import calc
    >>> mean, sd = calc("X ~ Beta(3,2); mean(X), sd(X)")
    >>> mean, sd
    (3/5, 1/5)
    """

    def as_dict(self, digits: int = 15) -> dict[str, object]:
        """Each answer in order, under "answers", ready for JSON.

        >>> from exactbeta import calc
        >>> [one["exact"] for one in calc("X ~ Beta(3,2); mean(X), sd(X)").as_dict()["answers"]]
        ['3/5', '1/5']
        """
        return {"answers": [answer.as_dict(digits) for answer in self]}

    def document(self) -> Document:
        blocks: list[Block] = []
        for answer in self:
            if isinstance(answer, Result | Interval):
                blocks.append(say("{}", answer.sentence()))
            elif isinstance(answer, Weights):
                blocks += [say("{}", weight.sentence()) for weight in answer]
            else:
                blocks += answer.document().blocks
        return Document((), tuple(blocks))

    __repr__ = __str__ = tuple.__repr__
