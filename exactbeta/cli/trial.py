"""The trial command."""

from __future__ import annotations

from pathlib import Path

import click

from exactbeta.cli import options
from exactbeta.cli.output import check_outputs, draw, echo_json, emit
from exactbeta.errors import InputError, quoted


def _counts(arms: tuple[str, ...]) -> dict[str, dict[str, int]]:
    """Repeated arms add up, as they do in a file."""
    from exactbeta.reading.values.counts import read_counts

    counts: dict[str, dict[str, int]] = {}
    for arm in arms:
        name, _, text = arm.rpartition("=")
        if not name.strip():
            raise InputError(f"--arm needs a name and its counts, as in A=4/6, not {quoted(arm)}")
        try:
            outcomes = read_counts(text)
        except InputError as error:
            raise InputError(f"arm {quoted(name)}: {error}") from None
        tally = counts.setdefault(name.strip(), {"successes": 0, "failures": 0})
        for side, count in zip(tally, outcomes):
            tally[side] += int(count)
    if len(counts) < 2:
        raise InputError("give at least two arms with different names, as in --arm A=4/6 --arm B=2/6")
    return counts


def _check_replay(replay: bool, arms: tuple[str, ...], control: str | None, allocation: str | None) -> None:
    if allocation and not replay:
        raise InputError("--allocation is the rule for --replay; add that, or leave it out")
    if replay and arms:
        raise InputError("--replay needs the order of the patients, which --arm lacks; give a file with a row for each")
    if replay and control:
        raise InputError("--replay compares no arm with a control; leave out --control")


@click.command()
@click.argument("file", required=False, type=options.FILE)
@click.option("--arm", "arms", multiple=True, metavar="NAME=COUNTS", help="An arm, such as A=4/6. Repeat it.")
@click.option("--arm-column", "arm", metavar="C", help="The column that names the arm.")
@click.option("--outcome-column", "outcome", metavar="C", help="For a row per patient: the outcome's column.")
@click.option("--success", multiple=True, metavar="V", help="An outcome that counts as a success.")
@click.option("--failure", multiple=True, metavar="V", help="An outcome that counts as a failure.")
@click.option("--successes-column", "successes", metavar="C", help="For a row per arm: the successes.")
@click.option("--failures-column", "failures", metavar="C", help="For a row per arm: the failures.")
@click.option("--trials-column", "trials", metavar="C", help="For a row per arm: the patients.")
@click.option("--ignore-column", "ignore", multiple=True, metavar="C", help="A column that is not to be used.")
@click.option("--totals/--no-totals", default=None, help="Leave out rows that may be totals, or count them.")
@click.option("--sheet", metavar="NAME", help="The sheet of an .xlsx file.")
@click.option(
    "--prior",
    "priors",
    multiple=True,
    metavar="[NAME=]PRIOR",
    help='uniform (the default), jeffreys, or such as "Beta(2,2)". With NAME=, for that arm alone; repeat it.',
)
@click.option("--control", metavar="NAME", help="Give each other arm's difference and lift against this one.")
@click.option("--lower-is-better", is_flag=True, help="The lowest rate is best, as for deaths.")
@click.option("--replay", is_flag=True, help="Go through FILE patient by patient, in the order of its rows.")
@click.option("--allocation", type=options.ALLOCATION, help="The rule for --replay.")
@click.option("--explain", is_flag=True, help="Show the working too.")
@options.format
@options.output
@click.option("--plot", type=options.FILE, help="Draw the trial into a .png, .pdf or .svg file.")
@options.as_json
def trial(
    file: Path | None,
    arms: tuple[str, ...],
    priors: tuple[str, ...],
    control: str | None,
    lower_is_better: bool,
    replay: bool,
    allocation: str | None,
    explain: bool,
    format: str | None,
    output: Path | None,
    plot: Path | None,
    as_json: bool,
    **table: object,
) -> None:
    """Compare the arms of a trial.

    Give the data in a CSV or .xlsx FILE, or give each arm's counts with --arm.
    """
    from exactbeta.document.blocks import Document
    from exactbeta.model.trials import path as paths
    from exactbeta.model.trials.trial import Trial, with_account
    from exactbeta.reading.counting import count_file
    from exactbeta.reading.layouts.options import Options
    from exactbeta.reading.sequence import in_order

    named = {key: value for key, value in table.items() if value not in (None, (), "")}
    if bool(file) == bool(arms) or (arms and named):
        raise InputError("give either a file, with any column options, or arms as in --arm A=4/6 --arm B=2/6")
    options.check_json(as_json, explain, format, output)
    _check_replay(replay, arms, control, allocation)
    check_outputs(file, output, format, plot)
    highest = not lower_is_better
    found: Trial | paths.Path
    if file and replay:
        counted = count_file(file, Options.of(named, highest, tuple(options.read_priors(priors, ()))))
        start = Trial.from_counts(
            dict.fromkeys(counted.counts, "0/0"), options.read_priors(priors, counted.counts), highest
        )
        found = start.replay(in_order(counted), allocation or "thompson")
    else:
        read = count_file(file, Options.of(named, highest)) if file else None
        counts = read.counts if read else _counts(arms)
        found = Trial.from_counts(counts, options.read_priors(priors, counts), highest, control=control)
        if read:
            found = with_account(found, read)
    draw(found, plot)
    if as_json:
        echo_json(found.as_dict())
        return
    document = found.document()
    if explain:
        from exactbeta import explainer

        working = explainer.explain(found).document()
        document = Document(working.title, document.blocks + working.blocks)
    emit(document, format, output)
