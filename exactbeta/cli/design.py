"""The design command."""

from __future__ import annotations

import re
from pathlib import Path
from typing import TYPE_CHECKING

import click

from exactbeta.cli import options
from exactbeta.cli.output import check_outputs, draw, echo_json, emit
from exactbeta.errors import InputError, quoted

if TYPE_CHECKING:
    from exactbeta.designs.boundaries import Boundaries
    from exactbeta.designs.design import Design
    from exactbeta.designs.operating import Operating
    from exactbeta.document.blocks import Document
    from exactbeta.model.results.result import Result


def _by_arm(text: str, option: str) -> str | dict[str, str]:
    """One value, or such as A=0.3,B=0.5."""
    if "=" not in text:
        return text
    pairs = [item.partition("=") for item in re.split(r"[,;]\s*(?=[^=,;]*=)", text)]
    named = {name.strip(): value.strip() for name, _, value in pairs}
    if len(named) < len(pairs) or any("=" in value for value in named.values()):
        raise InputError(f"{option} takes each arm once, with commas between, as in A=10,B=20; not {quoted(text)}")
    return named


def _truth(text: str, arms: list[str]) -> str | dict[str, str]:
    if "," in text and "=" not in text:
        example = ",".join(f"{arm}=0.3" for arm in sorted(arms))
        raise InputError(
            f"--at takes one rate, or rates by arm as in {example}, not {quoted(text)}; repeat it for more"
        )
    return _by_arm(text, "--at")


def _looks(texts: tuple[str, ...]) -> list[object]:
    """Each is a list of totals, in which 10..30 is every one between; or one look by arm."""
    from exactbeta import limits
    from exactbeta.reading.values import inputs

    looks: list[object] = []
    for text in texts:
        if "=" in text:
            looks.append(_by_arm(text, "--looks"))
            continue
        for item in re.split(r"[,;\s]+", text.strip()):
            ends = [inputs.count(end, "a look") for end in item.split("..", 1)]
            looks += range(min(ends), max(ends) + 1)[: limits.SINGLE_ARM_PATIENTS + 1]
    return looks


def _document(design: Design, tables: list[Operating | Boundaries], numbers: list[Result], explain: bool) -> Document:
    from exactbeta import explainer
    from exactbeta.document.blocks import Document, say

    if explain:
        subjects: list[object] = [*tables, *numbers]
        workings = [explainer.explain(subject).document() for subject in subjects or [design]]
        return Document(workings[0].title, tuple(block for working in workings for block in working.blocks))
    blocks = [block for table in tables for block in table.blocks()] + [say("{}", x.sentence(9)) for x in numbers]
    return Document((), (*design.document().blocks, *blocks))


@click.command()
@click.argument("event")
@click.option(
    "--patients", required=True, metavar="N", help="The number of patients in all, or on each arm, as in A=50,B=50."
)
@click.option(
    "--threshold", required=True, metavar="P", help="The trial succeeds if the final probability of EVENT is above P."
)
@click.option(
    "--prior",
    "priors",
    multiple=True,
    metavar="[NAME=]PRIOR",
    help='uniform (the default), jeffreys, or such as "A=Beta(2,2)".',
)
@click.option("--allocation", type=options.ALLOCATION, help="By default, thompson.")
@click.option("--burn-in", metavar="N", help="A fair coin allocates the first N patients.")
@click.option("--power", metavar="C", help="Raise Thompson's probabilities to the power C, and rescale them.")
@click.option("--clip", metavar="P", help="The lowest chance of allocation that an arm can have.")
@click.option("--lower-is-better", is_flag=True, help="Allocation favours the lower rate.")
@click.option(
    "--looks",
    multiple=True,
    metavar="N,N",
    help="When the trial may stop early: 10,20 or 10..39. For one look by arm, A=5,B=5.",
)
@click.option("--futility", metavar="P", help="At a look, stop without success if the probability is below P.")
@click.option("--efficacy", metavar="P", help="At a look, stop with success if the probability is above P.")
@click.option(
    "--monitor",
    type=click.Choice(["posterior", "predictive"]),
    default="posterior",
    help="Which probability a look tests. By default, posterior.",
)
@click.option("--at", "truths", multiple=True, metavar="RATES", help="True rates, as in A=0.3,B=0.5. Repeat it.")
@click.option(
    "--type-one-error", "worst", is_flag=True, help="The largest chance of success under the null hypothesis."
)
@click.option("--boundaries", is_flag=True, help="For one arm, the counts at which the trial stops.")
@click.option("--given", metavar="COUNTS", help="The chance of final success after 16/23, or A=2/5,B=1/5.")
@click.option("--explain", is_flag=True, help="Show the working.")
@options.format
@options.output
@click.option("--plot", type=options.FILE, help="Draw the design into a .png, .pdf or .svg file.")
@options.as_json
def design(
    event: str,
    patients: str,
    threshold: str,
    priors: tuple[str, ...],
    allocation: str | None,
    lower_is_better: bool,
    looks: tuple[str, ...],
    monitor: str,
    truths: tuple[str, ...],
    worst: bool,
    boundaries: bool,
    given: str | None,
    explain: bool,
    format: str | None,
    output: Path | None,
    plot: Path | None,
    as_json: bool,
    **numbers: str | None,
) -> None:
    """Give the power and the error rates of a planned trial.

    EVENT is what the trial sets out to show, such as "B > A" or "rate > 0.2". Nothing is simulated.

    With none of --at, --type-one-error, --boundaries and --given, it gives the type I error.
    """
    from exactbeta.designs.design import Design
    from exactbeta.designs.event_text import read_event

    options.check_json(as_json, explain, format, output)
    check_outputs(None, output, format, plot)
    aim = read_event(event, lambda arms: options.read_priors(priors, arms))
    if priors and all(rate.name is None for rate in aim.rates):
        raise InputError("the event names no arm for --prior to go on; leave it out, or write such as rate > 0.2")
    found = Design(
        aim,
        _by_arm(patients, "--patients"),
        threshold,
        allocation,
        higher_is_better=not lower_is_better,
        looks=_looks(looks),
        monitor=monitor,
        **numbers,
    )
    bounds = [found.boundaries()] if boundaries else []
    results: dict[str, Result] = {}
    if given is not None:
        results["chance_of_success"] = found.chance_of_success(_by_arm(given, "--given"))
    tables = [found.at(_truth(truth, found.protocol.arms)) for truth in truths]
    if worst or not (tables or bounds or results or explain):
        results["type_one_error"] = found.type_one_error()
    draw(found, plot)
    if as_json:
        data: dict[str, object] = {"design": found.as_dict(), "at": [table.as_dict() for table in tables]}
        if bounds:
            data["boundaries"] = bounds[0].as_dict()
        echo_json(data | {key: x.as_dict() for key, x in results.items()})
    else:
        emit(_document(found, [*tables, *bounds], list(results.values()), explain), format, output)
