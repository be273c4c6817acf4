"""A file of patients or of counts, read into the form's arms; and the menus that say how to read it."""

from __future__ import annotations

import contextlib
import re
from collections.abc import Iterable, Sequence

from exactbeta.document.blocks import say
from exactbeta.document.html import escape
from exactbeta.errors import InputError
from exactbeta.reading.counting import count_bytes
from exactbeta.reading.files.grid import filled, read_grids
from exactbeta.reading.layouts.columns import ARMS_IN_COLUMNS
from exactbeta.reading.layouts.header import find_table, possible_headers
from exactbeta.reading.layouts.options import MULTI_VALUED, OR_ITS_OWN_PRIOR, Options, option
from exactbeta.reading.layouts.outcomes import BOTH_OPTIONS
from exactbeta.reading.sequence import in_order
from exactbeta.web.messages import Reply, Request, Upload, blaming
from exactbeta.web.views import markup, replay
from exactbeta.web.views.question_menu import REPLAY

_COLUMNS = {
    "arm": "Arm column",
    "outcome": "Outcome column",
    "successes": "Successes column",
    "failures": "Failures column",
    "trials": "Patients column",
}
_LABELS = _COLUMNS | {
    "success": "Success values",
    "failure": "Failure values",
    "sheet": "Sheet",
    "ignore": "Columns to ignore",
}
_MOST_OUTCOMES = 30  # to choose among; a column with more values than that does not hold outcomes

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


def _reading_options(request: Request) -> Options:
    given = request.part("options")
    named: dict[str, object] = {
        key: given.texts(key) if key in MULTI_VALUED else given.text(key) or None for key in _LABELS
    }
    named["totals"] = {"yes": True, "no": False}.get(given.text("totals"))
    form = request.part("form")
    return Options.of(named, not form.text("lower"), () if form.text("ask") == REPLAY else None)


def _in_page_words(message: str) -> str:
    return re.sub("|".join(map(re.escape, _ON_THE_PAGE)), lambda found: _ON_THE_PAGE[found[0]], message)


def on_file(request: Request) -> Reply:
    """The fields of the form that the file fills. The arms of a trial that is to be replayed start with no patients."""
    with blaming("file", _in_page_words):
        file = request.upload("file")
        counted = count_bytes(file.content, file.name, _reading_options(request))
        data = [f"{arm['successes']} of {sum(arm.values())}" for arm in counted.counts.values()]
        fields: dict[str, object] = {"names": list(counted.counts), "data": data}
        notes = counted.notes
        if request.part("form").text("ask") == REPLAY:
            sequence = in_order(counted)
            fields |= {"data": ["0 of 0"] * len(data), "patients": replay.written(sequence.patients)}
            notes = sequence.notes
    return {"form": fields, "html": {"notes": markup.blocks([say("{}", " ".join(notes), lead=f"{file.name}:")])}}


def on_file_menus(request: Request) -> Reply:
    """The controls that say how to read the file, with its own sheets, columns and outcomes to choose from."""
    try:
        sheets, headings, outcomes = _sheets_headings_outcomes(request.upload("file"), _reading_options(request))
    except InputError:  # `on_file` says what is wrong
        return {"html": {"file-menus": ""}}
    written = [_menu("sheet", "Sheet", zip(sheets, sheets))] if len(sheets) > 1 else []
    written += [_menu(key, label, zip(headings, headings)) for key, label in _COLUMNS.items()]
    written.append(_menu("totals", "Rows like totals", [("yes", "Are totals"), ("no", "Are data")]))
    written += [_ticks("success", outcomes), _ticks("failure", outcomes), _ticks("ignore", headings)]
    return {"html": {"file-menus": "".join(written)}}


def _sheets_headings_outcomes(file: Upload, options: Options) -> tuple[list[str], list[str], list[str]]:
    """The file's sheets, the headings of the chosen sheet, and the values in its column of outcomes."""
    grids = read_grids(file.content, file.name)
    grid = next((grid for grid in grids if grid.sheet == options.sheet), grids[0])
    header = possible_headers(grid)[0]
    headings = [heading.strip() for heading in header.rows[0]]
    column = headings.index(options.outcome) if options.outcome in headings else None
    if column is None:
        with contextlib.suppress(InputError):
            column = find_table(grid, options).columns.outcome
    outcomes: dict[str, None] = {}
    for number, cells in enumerate(grid.rows(), 1):
        if column is None or len(outcomes) == _MOST_OUTCOMES:
            break
        if number > header.end and column < len(cells) and cells[column].strip():
            outcomes[cells[column].strip()] = None
    return [grid.sheet for grid in grids if grid.sheet], list(filled(headings)), list(outcomes)


def _menu(key: str, label: str, choices: Iterable[tuple[str, str]]) -> str:
    return markup.menu(f"option-{key}", key, label, choices)


def _ticks(key: str, values: Sequence[str]) -> str:
    ticks = "".join(
        f'<label class="tick"><input type="checkbox" id="option-{key}-{i}" name="{key}" data-list '
        f'value="{escape(value)}">{escape(value)}</label>'
        for i, value in enumerate(values)
    )
    return f"<fieldset><legend>{_LABELS[key]}</legend>{ticks}</fieldset>" if values else ""
