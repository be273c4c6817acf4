"""Small workbooks that describe enormous sheets, and the text that number formats give."""

import io
import subprocess
import sys
import zipfile

import openpyxl
import pytest

from exactbeta.reading.files.grid import read_grids

SHEET = "xl/worksheets/sheet1.xml"
END = "</sheetData>"


def workbook(*edits, compression=zipfile.ZIP_DEFLATED):
    """A table of two arms. Each edit is a part of the file, some text in it, and what to put in its place."""
    book, plain, edited = openpyxl.Workbook(), io.BytesIO(), io.BytesIO()
    for row in (["arm", "successes", "trials"], ["A", 4, 6], ["B", 2, 6]):
        book.active.append(row)
    book.save(plain)
    with zipfile.ZipFile(plain) as source, zipfile.ZipFile(edited, "w", compression) as target:
        for name in source.namelist():
            text = source.read(name).decode()
            for old, new in (edit[1:] for edit in edits if edit[0] == name):
                assert old in text
                text = text.replace(old, new, 1)
            target.writestr(name, text)
    return edited.getvalue()


def merged(*ranges):
    return SHEET, END, END + "<mergeCells>" + "".join(f'<mergeCell ref="{x}"/>' for x in ranges) + "</mergeCells>"


def rows(xml):
    return SHEET, END, xml + END


LAUGHS = "".join(f'<!ENTITY e{k + 1} "{f"&e{k};" * 10}">' for k in range(9))
ENORMOUS = {
    "merged": (workbook(merged("E1:XFD1048576")), 0),
    "merged often": (workbook(merged(*["E1:XFD1048576"] * 10_000)), 0),
    "link": (
        workbook((SHEET, END, END + '<hyperlinks><hyperlink ref="E1:XFD1048576" location="A1"/></hyperlinks>')),
        0,
    ),
    "dimension": (workbook((SHEET, "A1:C3", "A1:XFD1048576")), 0),
    "far empty cell": (workbook(rows('<row r="1048576"><c r="XFD1048576"/></row>')), 0),
    "far cell": (workbook(rows('<row r="1048576"><c r="XFD1048576"><v>1</v></c></row>')), 2),
    "far column": (workbook(rows('<row r="300"><c r="XFD300"><v>1</v></c></row>')), 2),
    "far row": (workbook(rows('<row r="2000000000"><c><v>1</v></c></row>')), 2),
    "many cells": (workbook(rows("<row>" + "<c/>" * 5_000_000 + "</row>")), 2),
    "other compression": (workbook(compression=zipfile.ZIP_BZIP2), 2),
    "entities": (
        workbook((SHEET, "<worksheet", f'<!DOCTYPE w [<!ENTITY e0 "<c/>">{LAUGHS}]><worksheet'), rows("&e9;")),
        2,
    ),
}
CAPPED = """
import resource
resource.setrlimit(resource.RLIMIT_AS, (2 * 10**9, 2 * 10**9))
from exactbeta.cli import main
main()
"""


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="the cap on memory is Linux's")
@pytest.mark.parametrize("kind", ENORMOUS)
def test_a_small_file_never_fills_the_memory(kind, tmp_path):
    data, status = ENORMOUS[kind]
    (path := tmp_path / "a.xlsx").write_bytes(data)
    done = subprocess.run([sys.executable, "-c", CAPPED, "trial", path], capture_output=True, text=True)
    assert done.returncode == status, done.stderr
    assert "save it as CSV" in done.stderr if status else "Beta(5, 3)" in done.stdout


@pytest.mark.parametrize(
    ("value", "number_format", "plain", "padded"),
    [
        (0.7, "0.000", "0.7", "0.700"),
        (0.7571, "0.0", "0.7571", "0.7571"),
        (0.757, "0.00%", "75.7%", "75.70%"),
        (75.7, '0.0"%"', "75.7%", "75.7%"),
        (75.7, r"0\%", "75.7%", "75.7%"),
        (0.75, "0.00_%", "0.75", "0.75"),
        (0.75, "0.000E+00", "0.75", "0.75"),
        ("=28/33", "0.00", "=28/33", "=28/33"),
    ],
)
def test_a_number_keeps_its_digits_and_its_meaning(value, number_format, plain, padded):
    book, data = openpyxl.Workbook(), io.BytesIO()
    book.active.cell(1, 1, value).number_format = number_format
    book.save(data)
    found = [list(read_grids(data.getvalue(), "a", padded=flag)[0].rows()) for flag in (False, True)]
    assert found == [[[plain]], [[padded]]]
