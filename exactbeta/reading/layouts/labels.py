"""The labels of rows that may sum up other rows."""

from __future__ import annotations

import re
from collections.abc import Collection

from exactbeta.reading.layouts import words

_TOTAL = (
    "(?:(?:grand|sub|sous)[- ]?)?(?:totals?|totale|totaal)|total général|(?:ins)?gesamt(?:ergebnis)?|summe|合計|合计"
)
_AVERAGE = "average|avg|mean|mittelwert|durchschnitt|moyenne|promedio|média|media|gemiddelde|平均値?|среднее"
_STATISTIC = re.compile(
    rf"(?:(?:grand|overall|weighted) )?(?:({_AVERAGE})|median|min(?:imum)?|max(?:imum)?|std(?:ev)?|diff(?:erence)?"
    r"|(?:up)?lift)(?: (?:per|of|across|over) .+| ?\(.*\))?[.:]?"
)
_WHOLE = r"(?:[ _](?:patient|subject|participant|user|visitor|arm|group|variant|variation|treatment|site)s)?"
_HINT = re.compile("tota|gesamt|sum|all|every|合", re.IGNORECASE)  # spares most cells the full patterns


def total_label(cell: str, names: Collection[str] = ()) -> bool | None:
    """True for "Total" or "East total"; False for "All", which may be a name; None for any other label."""
    if not _HINT.search(cell):
        return None
    text = words.plain(cell)
    text = re.sub(r"\(.*\)", "", text).strip(" :*") or text.strip("()")
    if re.fullmatch(f"(?:{_TOTAL}){_WHOLE}", text):
        return True
    if (match := re.fullmatch(f"(.+?)[ :-]+(?:{_TOTAL})", text)) and match[1] in names:
        return True
    if (match := re.fullmatch(f"(?:{_TOTAL})[ :-]+(.+)", text)) and match[1] in names:
        return False
    return False if re.fullmatch(rf"(?:all|sum|overall){_WHOLE}|all \w+s|all traffic|everyone", text) else None


def statistic_label(cell: str) -> bool | None:
    """True for "Average"; False for another summary, such as "Max"; None for any other label."""
    match = _STATISTIC.fullmatch(cell.strip().casefold())
    return bool(match[1]) if match else None
