"""The QTI 1.2 zip that Canvas imports. A question there is of one kind, so each part is a question of its own."""

from __future__ import annotations

import io
import zipfile
from collections.abc import Sequence
from decimal import ROUND_HALF_DOWN, ROUND_HALF_UP, Context, Decimal
from xml.etree.ElementTree import Element

from exactbeta.classroom.quizzes import quiz
from exactbeta.classroom.quizzes.quiz import Entry, QuizItem
from exactbeta.classroom.quizzes.xml_and_html import TITLE_LENGTH, Groups, MathJax, add, fingerprint, shortened, to_xml
from exactbeta.document.blocks import say

_EXACT = Context(prec=50)
_COMMENT_BYTES = 5000  # Canvas imports a general comment of over 5 kB, but cannot then save the question


def _question(section: Element, item: QuizItem, k: int, ident: str) -> None:
    """Add one part's question.

    It repeats the story and the earlier parts, since Canvas draws each part's variant afresh.
    """
    html, part, entries = MathJax(), item.problem.parts[k], item.entries[k]
    blocks = [*item.problem.story, *(block for p in item.problem.parts[: k + 1] for block in p.document().blocks)]
    text = html.blocks(
        blocks + ([say("Answer only part {} here, with the values above.", part.bracketed)] if k > 0 else [])
    )
    node = add(section, "item", ident=ident, title=f"{item.name} {part.bracketed}".strip())
    metadata, presentation = add(node, "itemmetadata/qtimetadata"), add(node, "presentation")
    wording = add(presentation, "material/mattext", texttype="text/html")
    marking = add(node, "resprocessing")
    add(marking, "outcomes/decvar", maxvalue="100", minvalue="0", varname="SCORE", vartype="Decimal")
    always = add(marking, "respcondition", **{"continue": "Yes"})
    add(always, "conditionvar/other")
    add(always, "displayfeedback", feedbacktype="Response", linkrefid="general_fb")

    if len(entries) == 1:
        kind, text = _numerical(presentation, marking, entries[0]), text + html.blocks([entries[0].instruction])
    elif entries:
        kind = _blanks(presentation, marking, entries)
        text += "".join(f"<p>{html.phrase(e.instruction.parts)} [entry{i}]</p>" for i, e in enumerate(entries, 1))
    elif item.marked[k] and isinstance(part.answer, bool):
        kind = _yes_or_no(presentation, marking, part.answer)
    else:
        kind = _essay(presentation)
    wording.text = text
    for label, entry in (("question_type", kind), ("points_possible", f"{Decimal(part.marks):f}")):
        field = add(metadata, "qtimetadatafield")
        add(field, "fieldlabel", label)
        add(field, "fieldentry", entry)
    fitting = (text for text in map(html.blocks, quiz.solutions(part)) if len(text.encode()) <= _COMMENT_BYTES)
    feedback = add(node, "itemfeedback", ident="general_fb")
    add(feedback, "flow_mat/material/mattext", next(fitting, ""), texttype="text/html")


def _numerical(presentation: Element, marking: Element, entry: Entry) -> str:
    """Add a numerical answer.

    Only the right answer is listed: Canvas gives full marks to every numeric answer that it imports.
    """
    response = add(presentation, "response_str", ident="response1", rcardinality="Single")
    add(add(response, "render_fib", fibtype="Decimal"), "response_label", ident="answer1")
    right = add(marking, "respcondition", **{"continue": "No"})
    either = add(right, "conditionvar/or")
    add(either, "varequal", entry.answer, respident="response1")
    between = add(either, "and")
    add(between, "vargte", _EXACT.subtract(entry.answer, entry.tolerance), respident="response1")
    add(between, "varlte", _EXACT.add(entry.answer, entry.tolerance), respident="response1")
    add(right, "setvar", "100", action="Set", varname="SCORE")
    return "numerical_question"


def _spellings(entry: Entry) -> list[str]:
    """A blank is matched as text, so each way to write the rounded value is listed."""
    found = []
    for halves in (ROUND_HALF_UP, ROUND_HALF_DOWN):
        rounded = entry.answer.quantize(Decimal(1).scaleb(-entry.places), halves, _EXACT)
        for places in range(max(0, -int(rounded.normalize(_EXACT).as_tuple().exponent)), entry.places + 1):
            text = f"{rounded:.{places}f}"
            found += [text, text.replace("0.", ".", abs(rounded) < 1), text.replace(".", ",")]
    return list(dict.fromkeys(found))


def _choices(response: Element, texts: dict[str, str]) -> None:
    choices = add(response, "render_choice")
    for ident, text in texts.items():
        add(add(choices, "response_label", ident=ident), "material/mattext", text, texttype="text/plain")


def _blanks(presentation: Element, marking: Element, entries: Sequence[Entry]) -> str:
    for i, entry in enumerate(entries, 1):
        response = add(presentation, "response_lid", ident=f"response_entry{i}")
        add(response, "material/mattext", f"entry{i}")
        _choices(response, {str(1000 * i + j): text for j, text in enumerate(_spellings(entry))})
        right = add(marking, "respcondition")
        add(right, "conditionvar/varequal", str(1000 * i), respident=f"response_entry{i}")
        add(right, "setvar", f"{100 / len(entries):.2f}", action="Add", varname="SCORE")
    return "fill_in_multiple_blanks_question"


def _yes_or_no(presentation: Element, marking: Element, yes: bool) -> str:
    _choices(add(presentation, "response_lid", ident="response1", rcardinality="Single"), {"1": "Yes", "2": "No"})
    right = add(marking, "respcondition", **{"continue": "No"})
    add(right, "conditionvar/varequal", "1" if yes else "2", respident="response1")
    add(right, "setvar", "100", action="Set", varname="SCORE")
    return "multiple_choice_question"


def _essay(presentation: Element) -> str:
    response = add(presentation, "response_str", ident="response1", rcardinality="Single")
    add(response, "render_fib/response_label", ident="answer1", rshuffle="No")
    return "essay_question"


def canvas(title: str, groups: Groups) -> bytes:
    ident = f"exactbeta_{fingerprint(title, groups)}"
    title = shortened(title, TITLE_LENGTH)
    root = Element("questestinterop", xmlns="http://www.imsglobal.org/xsd/ims_qtiasiv1p2")
    sections = add(add(root, "assessment", ident=ident, title=title), "section", ident="root_section")
    for items in groups:
        for k, part in enumerate(items[0].problem.parts):
            title_of_group = f"Problem {part.number}{part.bracketed}"
            section = add(sections, "section", ident=f"{ident}_{part.label}", title=title_of_group)
            selection = add(section, "selection_ordering/selection")
            add(selection, "selection_number", "1")
            add(selection, "selection_extension/points_per_item", Decimal(part.marks))
            for variant, item in enumerate(items, 1):
                _question(section, item, k, f"{ident}_{part.label}_{variant}")

    settings = Element("quiz", identifier=ident, xmlns="http://canvas.instructure.com/xsd/cccv1p0")
    for tag, text in (
        ("title", title),
        ("description", "Comparing Beta posteriors"),
        ("quiz_type", "assignment"),
    ):
        add(settings, tag, text)
    add(settings, "points_possible", sum((items[0].problem.marks for items in groups), Decimal(0)))

    quiz_path, settings_path = f"{ident}/{ident}.xml", f"{ident}/assessment_meta.xml"
    manifest = Element(
        "manifest", identifier=f"{ident}_manifest", xmlns="http://www.imsglobal.org/xsd/imsccv1p1/imscp_v1p1"
    )
    add(manifest, "organizations")
    resources = add(manifest, "resources")
    resource = add(resources, "resource", identifier=ident, type="imsqti_xmlv1p2")
    add(resource, "file", href=quiz_path)
    add(resource, "dependency", identifierref=f"{ident}_settings")
    kind = "associatedcontent/imscc_xmlv1p1/learning-application-resource"
    add(
        add(resources, "resource", identifier=f"{ident}_settings", type=kind, href=settings_path),
        "file",
        href=settings_path,
    )

    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for path, element in (("imsmanifest.xml", manifest), (quiz_path, root), (settings_path, settings)):
            archive.writestr(zipfile.ZipInfo(path), to_xml(element), zipfile.ZIP_DEFLATED)
    return buffer.getvalue()
