"""The one function that answers the page, whether over HTTP or in the browser's worker."""

from __future__ import annotations

import decimal
import json
import re
import sys
from collections.abc import Callable
from importlib import import_module

from exactbeta import progress
from exactbeta.errors import ExactBetaError, InputError, quoted
from exactbeta.web.messages import FieldError, Reply, Request

# Each module of `views`, with its actions. The module is imported on first use, and has a function on_ACTION.
_ACTIONS = {
    "compare": ("answer", "steps", "download", "plot", "table"),
    "opened_file": ("file", "file_menus"),
    "checking": ("check",),
    "practise": ("problem", "attempt", "solution"),
    "sheets": ("preview", "sheets"),
    "marking": ("columns", "mark", "blank", "marks", "feedback", "gradebook_menu", "gradebook"),
}
_MODULES = {action: module for module, actions in _ACTIONS.items() for action in actions}


def respond(request: object) -> Reply:
    """A request's reply, or an "error" with its field. "missing" names a library for a static site to fetch.

    >>> respond({"action": "answer", "form": {"ask": "typed", "typed": "3 2 2 0"}})
    {'error': {'field': 'typed', 'message': "Shape d must be positive, but it is '0'."}}
    """
    try:
        given = Request(request)
        action = given.text("action")
        if action not in _MODULES:
            raise InputError(f"there is no action {quoted(action)}; reload the page")
        handler: Callable[[Request], Reply] = getattr(
            import_module(f"exactbeta.web.views.{_MODULES[action]}"), f"on_{action}"
        )
        return handler(given)
    except ImportError as error:
        return {**failure(str(error)), "missing": _missing_library(error)}
    except ExactBetaError as error:
        return failure(str(error), error.field if isinstance(error, FieldError) else None)
    except (OverflowError, decimal.InvalidOperation):
        if sys.maxsize > 2**32:
            raise
        return failure("counts in the billions are too large for a browser to do this; use exactbeta serve")
    except MemoryError:
        return failure("there is not enough memory for this; ask for less")


def _missing_library(error: ImportError) -> str:
    """The library that was not found. Its error may have been reworded, as SymPy rewords that of mpmath."""
    while not error.name and isinstance(error.__context__, ImportError):
        error = error.__context__
    return (error.name or "").partition(".")[0]


def failure(message: str, field: str | None = None) -> Reply:
    """The reply for an error, with its message as a sentence. A symbol or a name at the start keeps its case."""
    first = message.partition(" ")[0]
    article = first == "a" and not re.match(r"a (?:has|is|was|must|cannot|and|or|[^\w'\"])(?!\w)", message)
    if first.isascii() and first.isalpha() and first.islower() and (len(first) > 1 or article):
        message = message[0].upper() + message[1:]
    return {"error": {"field": field, "message": message if message[-1:] in ".?^" else f"{message}."}}


def exchange(request: str, report: Callable[[str, float], object]) -> str:
    """`respond`, from JSON to JSON. Long work calls `report` with its name and the fraction that is done."""
    try:
        parsed = json.loads(request)
    except (ValueError, RecursionError):
        parsed = None
    with progress.reported(lambda label, done: report(label.capitalize(), done)):
        return json.dumps(respond(parsed))
