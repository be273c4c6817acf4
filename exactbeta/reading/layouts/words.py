"""The words of headings and cells that have a usual meaning."""

from __future__ import annotations

import re

_EITHER = "success response responded converted conversion event death cured improved"
_HEADINGS = {
    "arm": "arm arms treatment trt tx group variant variation condition therapy drug armname treatmentarm "
    "treatmentgroup testgroup studyarm",
    "outcome": f"outcome result y responder died survived clicked recovered {_EITHER}",
    "successes": f"successes responses responders conversions events deaths clicks wins s x nsuccess {_EITHER}",
    "failures": "failures failure failed fails nonresponders losses f nfailure",
    "trials": "trials n total patients visitors users subjects participants samplesize size impressions count freq "
    "frequency",
}
HEADINGS = {role: frozenset(words.split()) for role, words in _HEADINGS.items()}
FREQUENCY = {"freq", "frequency", "count", "fweight"}
WEIGHT = {"w", "wt", "wgt", "weight", "weights"}
ADVERSE = {"death", "deaths", "died", "event", "events"}

YES = {"1", "true", "t", "yes", "y", "success", "s", "wahr", "vrai", "verdadero", "ja", "oui"}
NO = {"0", "false", "f", "no", "n", "failure", "fail", "falsch", "faux", "falso", "nein", "non"}
MISSING = {"", "na", "n/a", "#n/a", "<na>", "nan", "null", "#null!", "missing", "unknown", ".", "-", "?"}

_PERSON = "(patient|subject|participant|user|visitor|case|person|individual|observation|trial|respondent|row)"
_PEOPLE = f"({_PERSON}s|people|pts|obs)"
_HOW_MANY = "(n|num|number|counts?|cnt|freq|frequency|tally|anzahl|effectif)"
_COUNTING = re.compile(f"(total|no(?=.)|{_HOW_MANY})?(of)?{_PEOPLE}?|({_PERSON}|{_PEOPLE}|total)(count|freq)|fweight")
_ATTRIBUTES = {"id", "age", "dose", "year", "month", "week", "day", "date", "visit"}
_WHO = "(patient|subject|participant|user|person|visitor|customer|client|respondent|pat|pt|subj|usubj)"
_IDENTIFIER = re.compile(f"{_WHO}(id|no|nr|number|name|code)?|(record|study|anonymous|session|[psu]|uu)?id|name|mrn")
# What is measured on one patient, and so shows that a row is one; then what a whole stratum may share.
_MEASURED = (
    "age alter âge edad età idade leeftijd height bmi kg lb lbs cm mm mg gewicht poids peso bp sbp dbp systolic "
    "diastolic pressure pulse hr heart temp temperature chol cholesterol glucose hb hba1c platelet platelets wbc cd4 "
    "crp nodes baseline score rating pain time duration seconds minutes hours days weeks months years los stay "
    "followup income salary revenue spend price cost pageviews pages tenure"
)
_SHARED = (
    "sex gender race ethnicity site centre center clinic hospital ward region country zip stratum block batch cohort "
    "period cycle wave stage grade severity ecog class level education status type category code device hour timestamp"
)
MEASURED, SHARED = frozenset(_MEASURED.split()), frozenset(_SHARED.split())


def key(heading: str) -> str:
    """A heading without its case, spaces and punctuation."""
    return re.sub(r"[\W_]", "", heading.casefold())


def parts(heading: str) -> list[str]:
    """The words of "dose_mg" or "patientID"."""
    return re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", heading).casefold())


def plain(cell: str) -> str:
    """A cell as it is compared: 1.0 is 1, and every dash is a hyphen."""
    text = " ".join(cell.split()).casefold()
    if whole := re.fullmatch(r"(\d*)[.,]0+", text):
        return whole[1] or "0"  # SPSS writes 0 as .00
    return "-" if text in ("–", "—", "−") else text


def is_number(cell: str) -> bool:
    return re.fullmatch(r"[-+−]?[.,]?\d[\d.,'\s]*([eE][-+]?\d+)?%?", cell.strip()) is not None


def counts_patients(heading: str) -> bool:
    """Whether a heading counts patients, as "Freq", "n" and "n_patients" do, and "platelet count" does not."""
    return bool(key(heading) and _COUNTING.fullmatch(key(heading)))


def identifies_patient(heading: str) -> bool:
    """Whether a heading tells patients apart, as "id" and "Patient no." do, and "site_id" does not."""
    return _IDENTIFIER.fullmatch(key(heading)) is not None


def is_about(heading: str, topics: frozenset[str]) -> bool:
    """Whether a heading is about a topic, as "Pain at 6h" is about pain. "n per site" is not about a site."""
    words = parts(heading)
    counting = any(counts_patients(word) or word in ("per", "size") for word in words)
    return any(word in topics and not (counting and word in SHARED) for word in words)


def is_share(heading: str) -> bool:
    """Whether a heading is of a share, as "%" and "Valid percent" are, and "No. (%)" is not."""
    words = parts(heading)
    if any(counts_patients(word) or word == "no" for word in words):
        return False
    return "%" in heading or any(re.fullmatch("pct|perc|percent(age)?|prop(ortion)?|share", word) for word in words)


def describes_patient(heading: str) -> bool:
    """Whether a heading describes a patient, as "patient_id", "age" and "dose (mg)" do, and "n per day" does not."""
    words = parts(heading)
    if re.fullmatch("(patient|subject|participant|user|person)(no|number)?", key(heading)):
        return True
    if not words or any(counts_patients(word) or word == "per" for word in words):
        return False
    return words[0] in _ATTRIBUTES or words[-1] in ("id", "age", "dose")
