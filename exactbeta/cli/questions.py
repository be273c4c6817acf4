"""The commands that take a QUESTION: calc, explain and check."""

from __future__ import annotations

import sys
from itertools import takewhile
from pathlib import Path
from typing import TYPE_CHECKING, cast

import click

from exactbeta import limits
from exactbeta.cli import options
from exactbeta.cli.output import check_outputs, echo_json, emit
from exactbeta.errors import InputError, quoted

if TYPE_CHECKING:
    from exactbeta.model.question_text import Asked

# Unknown options pass through, so that a negative shape is refused as a shape.
_SETTINGS = {"ignore_unknown_options": True}
_question = click.argument("question", nargs=-1, required=True)
_arm = click.option(
    "--arm", metavar="NAME", help="If each arm or component has its own answer, use only this one, such as 1."
)


def _answer(words: tuple[str, ...], arm: str | None, exact: bool | None = None) -> Asked:
    from exactbeta.model.four_shapes import read_shapes
    from exactbeta.model.results.groups import PerArm, Weights

    if unknown := [word for word in words if word.startswith("--")]:
        raise InputError(f"there is no option {quoted(unknown[0])}; see --help")
    names = {name for option in click.get_current_context().command.params for name in option.opts}
    if short := [word for word in words if f"-{word}" in names]:
        raise InputError(f"write -{short[0]} with two dashes")
    text = " ".join(words)
    answer: Asked | None = read_shapes(text, exact)
    if answer is None:
        from exactbeta.model.question_text import read_question

        answer = read_question(text, exact)
    if arm is None:
        return answer
    if isinstance(answer, Weights):
        answer = PerArm((str(k), weight) for k, weight in enumerate(answer, 1))
    if not isinstance(answer, PerArm):
        raise InputError("--arm is for a question about several arms, such as best(...); leave it out")
    return answer[arm]


def _print(answer: Asked, digits: int, every_digit: bool) -> None:
    from exactbeta.document.blocks import Document, say
    from exactbeta.model.results.groups import Answer, Interval
    from exactbeta.model.results.several import Answers
    from exactbeta.notation.printers import legible

    if isinstance(answer, Answers):
        for i, one in enumerate(answer):
            click.echo("\n" if i else "", nl=False)
            _print(cast("Asked", one), digits, every_digit)
        return
    if not isinstance(answer, Answer):
        emit(answer.document())
        return
    for result in answer.results:
        click.echo(legible(result.equation(digits, every_digit)))
        if not isinstance(answer, Interval):
            emit(Document((), (say("{}", result.sentence()),)))
    if isinstance(answer, Interval):
        emit(Document((), (say("{}", answer.sentence()),)))


@click.command(context_settings=_SETTINGS)
@_question
@click.option(
    "--digits",
    type=click.IntRange(1, limits.DIGITS),
    default=15,
    show_default=True,
    help="Significant digits.",
)
@click.option("--exact/--decimal", default=None, help="Always give the whole exact value, or give only the decimal.")
@click.option("--verify", is_flag=True, help="Check the answer by other methods.")
@_arm
@options.as_json
def calc(
    question: tuple[str, ...], digits: int, exact: bool | None, verify: bool, arm: str | None, as_json: bool
) -> None:
    """Answer a QUESTION.

    \b
    For example:
      exactbeta calc "P(Beta(3,2) > Beta(2,3))"
      exactbeta calc "X ~ update(Beta(1,1), 7 of 10); mean(X), interval(X)"
    """
    answer = _answer(question, arm, exact)
    report = None
    if verify:
        from exactbeta.verification import checks as verification

        report = verification.verify(answer)
    if as_json:
        echo_json({**answer.as_dict(digits), **({} if report is None else {"verification": report.as_dict()})})
    else:
        _print(answer, digits, bool(exact))
        if report is not None:
            click.echo()
            emit(report.document())
    sys.exit(0 if report is None or report.passed else 1)


@click.command(context_settings=_SETTINGS)
@_question
@click.option("--method", metavar="M", help="For two arms: sum, integral, recurrence, fisher or series.")
@click.option(
    "--detail",
    type=click.Choice(["full", "brief", "hint"]),
    default="full",
    show_default=True,
    help="brief gives only the equations. hint says what to do, with no numbers.",
)
@click.option("--terms", metavar="N|all", help="How many terms of a long sum to show.")
@options.format
@options.output
@_arm
def explain(
    question: tuple[str, ...],
    method: str | None,
    detail: str,
    terms: str | None,
    format: str | None,
    output: Path | None,
    arm: str | None,
) -> None:
    """Show the worked solution to a QUESTION.

    \b
    For example:
      exactbeta explain "P(Beta(3,2) > Beta(2,3))" --detail hint
      exactbeta explain "mean(Beta(5,3))" -o solution.html
    """
    from exactbeta import explainer

    check_outputs(None, output, format)
    count = int(terms) if terms and terms.isdecimal() and len(terms) < 10 else terms
    emit(explainer.explain(_answer(question, arm), method, detail, count).document(), format, output)


class _Check(click.Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """In `QUESTION --answer 31 / 42`, click would add "/ 42" to the question, and a right answer would be wrong."""
        after = args[args.index("--answer") + 1 :] if "--answer" in args else []
        loose = list(takewhile(lambda word: not word.startswith("--"), after[1:]))
        rest = super().parse_args(ctx, args)
        if 0 < len(loose) < len(ctx.params.get("question") or ()):
            whole = quoted(" ".join([after[0], *loose]))
            raise InputError(f"the answer {whole} has spaces in it; put it between double quotes")
        return rest


@click.command(cls=_Check, context_settings=_SETTINGS)
@_question
@click.option("--answer", metavar="TEXT", help="A final answer, such as 53/70, 75.7% or (0.29, 0.90).")
@click.option(
    "--working",
    metavar="FILE",
    help="A text file of your working, with one step on each line. If FILE is -, or if you give neither --answer nor "
    "--working, standard input is read.",
)
@click.option("--places", type=click.IntRange(0, limits.DIGITS), help="A decimal must be right to this many places.")
@_arm
@options.as_json
def check(
    question: tuple[str, ...],
    answer: str | None,
    working: str | None,
    places: int | None,
    arm: str | None,
    as_json: bool,
) -> None:
    """Judge an answer to a QUESTION, the working for it, or both.

    \b
    For example:
      exactbeta check "P(Beta(3,2) > Beta(2,3))" --answer 0.757
      exactbeta check "mean(Beta(5,3))" --answer 5/8 --working working.txt
    """
    from exactbeta.checker import checking

    if answer is None and working is None and sys.stdin.isatty():
        raise InputError("give --answer TEXT, --working FILE, or both")
    truth = _answer(question, arm)
    if answer is None:
        verdict = checking.check(truth, options.read_text(working or "-"), places)
    else:
        verdict = checking.check(truth, answer, places, working=working and options.read_text(working))
    if as_json:
        echo_json(verdict.as_dict())
    else:
        emit(verdict.document())
        if answer is not None and not working and verdict.correct is False and len(verdict.lines) <= 1:
            click.echo("\nAdd --working FILE to look for the line of your working that is wrong.")
    sys.exit(0 if verdict.correct else 1)
