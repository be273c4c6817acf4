"""Secret seeds, and the code on each sheet."""

import io
import json
import re
import zipfile
from pathlib import Path

import pytest
from click.testing import CliRunner

from exactbeta import Beta, Worksheet
from exactbeta.cli import main
from tests.web.messages import saved, send

WEEK = (Path(__file__).parents[3] / "examples" / "week4.toml").read_text("utf-8")


@pytest.fixture(autouse=True)
def secret(one_seed, monkeypatch):
    monkeypatch.undo()


def written(folder, *options):
    line = ["worksheet", "--count", "1", "--variants", "2", "--format", "text", "--out", str(folder), *options]
    return CliRunner().invoke(main, line).stdout, {path.name: path.read_text("utf-8") for path in folder.iterdir()}


def test_the_command_draws_a_seed_that_only_the_teacher_sees(tmp_path):
    said, files = written(tmp_path / "a")
    stored = json.loads(files["class.json"])
    seed = str(stored["seed"])
    assert len(seed) == 18 and f"--seed {seed}" in said and seed in files["solutions-02.txt"]
    assert seed not in files["sheet-02.txt"] and f"{stored['code']}-2" in files["sheet-02.txt"]
    assert written(tmp_path / "b", "--seed", seed)[1] == files
    assert seed not in written(tmp_path / "c")[1]["class.json"]


def test_python_and_the_page_draw_one_too():
    seeds = [Worksheet.generate(1).seed, Worksheet.generate(1).seed, Worksheet.from_text(WEEK).seed]
    reply = send("sheets", source="own", questions=WEEK, seed="", variants="2", format="text")
    with zipfile.ZipFile(io.BytesIO(saved(reply))) as archive:
        seeds.append(json.loads(archive.read("class.json"))["seed"])
    assert len(set(seeds)) == 4 and min(seeds) > 10**16 and str(seeds[-1]) in reply["html"]["made"]


def test_the_letters_belong_to_the_set():
    def code(text=WEEK, seed=1, variant=1):
        return Worksheet.from_text(text, seed, variant).code

    assert re.fullmatch("[^AEIOUY]{4}-1", code()) and code(variant=17) == code() + "7"
    assert code(WEEK.replace("bakery", "baker").replace("marks = 4", "marks = 3")) == code()
    assert code(seed=2) != code() != code(WEEK.replace("thompson", "ties"))
    one, other = (Worksheet([Beta(5, b).mean()]) for b in (3, 4))
    assert one.code != other.code and one.code in one.render()
