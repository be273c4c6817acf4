"""A file of patients or of counts, read into the form's arms."""

from __future__ import annotations

import re
from dataclasses import asdict, replace

from exactbeta.document.blocks import say
from exactbeta.errors import InputError
from exactbeta.reading.counting import Counted, count_bytes
from exactbeta.reading.layouts.columns import ARMS_IN_COLUMNS
from exactbeta.reading.layouts.options import MULTI_VALUED, OR_ITS_OWN_PRIOR, Options, option
from exactbeta.reading.layouts.outcomes import BOTH_OPTIONS
from exactbeta.reading.sequence import in_order
from exactbeta.web.messages import Reply, Request, Upload, blaming
from exactbeta.web.views import markup, replay
from exactbeta.web.views.form import Form
from exactbeta.web.views.question_menu import ASKS, REPLAY

_LABELS = {
    "arm": "Arm column",
    "outcome": "Outcome column",
    "success": "Success values",
    "failure": "Failure values",
    "successes": "Successes column",
    "failures": "Failures column",
    "trials": "Patients column",
    "sheet": "Sheet",
    "ignore": "Columns to ignore",
}

# The reader's messages name options as Python and the command line have them. Here they are fields.
_ON_THE_PAGE = {
    BOTH_OPTIONS: f"“{_LABELS['success']}” and “{_LABELS['failure']}”",
    **{option(key): f"“{label}”" for key, label in _LABELS.items()},
    ARMS_IN_COLUMNS: "type their counts above",
    OR_ITS_OWN_PRIOR: ", and add the arm afterwards if it is in the trial",
    "give totals=True (--totals)": "choose “Are totals”",
    "totals=False (--no-totals)": "“Are data”",
    "give higher_is_better=False (--lower-is-better)": "tick “A lower rate is better”",
    "leave out higher_is_better=False (--lower-is-better)": "untick “A lower rate is better”",
}


def fields() -> str:
    """The controls that say how to read a file."""
    written = []
    for key, label in _LABELS.items():
        several = f'<textarea data-option="{key}" rows="2" placeholder="one a line"></textarea>'
        control = several if key in MULTI_VALUED else f'<input data-option="{key}">'
        written.append(f"<label>{label}{control}</label>")
    totals = markup.options([("", "Ask me"), ("yes", "Are totals"), ("no", "Are data")])
    return f'{"".join(written)}<label>Rows like totals<select data-option="totals">{totals}</select></label>'


def _options(request: Request) -> Options:
    given = request.part("options")
    named: dict[str, object] = {key: given.text(key).strip() or None for key in _LABELS}
    named |= {key: [line.strip() for line in given.text(key).splitlines() if line.strip()] for key in MULTI_VALUED}
    named["totals"] = {"yes": True, "no": False}.get(given.text("totals"))
    form = request.part("form")
    return Options.of(named, not form.text("lower"), () if form.text("ask") == REPLAY else None)


def _counted(file: Upload, options: Options) -> Counted:
    try:
        return count_bytes(file.content, file.name, options)
    except InputError as error:
        named = "|".join(map(re.escape, _ON_THE_PAGE))
        raise InputError(re.sub(named, lambda found: _ON_THE_PAGE[found[0]], str(error))) from None


def on_file(request: Request) -> Reply:
    """A trial that is to be replayed starts with no patients; any other is asked which of its arms is best."""
    given = request.part("form")
    form = Form(prior=given.text("prior"), ask="best", lower=given.text("lower"))
    with blaming("file"):
        file = request.upload("file")
        counted = _counted(file, _options(request))
        data = tuple(f"{arm['successes']} of {sum(arm.values())}" for arm in counted.counts.values())
        form, notes = replace(form, names=tuple(counted.counts), data=data), counted.notes
        if form.names == given.texts("names"):
            form = replace(form, control=given.text("control"))
        if len(data) < ASKS[form.ask].fewest_arms:
            form = replace(form, ask="posterior")
        elif given.text("ask") == REPLAY:
            sequence = in_order(counted)
            notes, patients = sequence.notes, replay.written(sequence.patients)
            form = replace(form, ask=REPLAY, data=("0 of 0",) * len(data), patients=patients)
    return {"form": asdict(form), "html": {"notes": markup.blocks([say("{}", " ".join(notes), lead=f"{file.name}:")])}}
