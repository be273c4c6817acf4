"""`serve` and `site`, without a browser."""

import contextlib
import errno
import json
import os
import queue
import re
import subprocess
import sys
import threading
import tomllib
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

import pytest
from click.testing import CliRunner

from exactbeta import ExactBetaError
from exactbeta.cli import main
from exactbeta.web import page
from exactbeta.web.hosting import pins, site
from exactbeta.web.hosting.server import Server, listen
from tests.web.messages import form

JSON = {"Content-Type": "application/json"}
ENDLESS = {"action": "sheets", "source": "topics", "topics": ["three-arms"], "length": "20", "level": "hard"}
ENDLESS |= {"seed": "1", "variants": "2000", "format": "html"}


@pytest.fixture(scope="module")
def running():
    with listen(0, page.files()) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


@contextlib.contextmanager
def opened(server, method, path, body=None, headers=()):
    with contextlib.closing(HTTPConnection(*server.server_address)) as connection:
        connection.request(method, path, body, dict(headers))
        with connection.getresponse() as response:
            yield response


def fetch(*request, **options):
    with opened(*request, **options) as response:
        return response.status, response.read().decode()


def test_the_page_comes_with_its_example_worked(running):
    status, body = fetch(running, "GET", "/")
    assert status == 200 and "<mn>53</mn><mn>70</mn>" in body and "<svg" in body
    assert running.server_address[0] == "127.0.0.1"


def test_no_file_names_another_host():
    for content in page.files().values():
        assert set(re.findall(rb"https?://[^\s\"']*", content)) <= {b"http://www.w3.org/2000/svg"}


@pytest.mark.parametrize("path", ["/../page.py", "/%2e%2e/page.py", "/static/main.js", "/page.py", "/answer"])
def test_only_the_pages_own_files_are_served(running, path):
    assert fetch(running, "GET", path)[0] == 404


@pytest.mark.parametrize(
    "headers, status",
    [
        ({"Host": "other.example"}, 403),
        ({"Origin": "http://other.example"}, 403),
        ({"Origin": "null"}, 403),
        ({"Content-Type": "text/plain"}, 415),
        ({"Content-Length": str(10**12)}, 413),
    ],
)
def test_other_hosts_and_origins_are_refused(running, headers, status):
    assert fetch(running, "POST", "/answer", b"", JSON | headers)[0] == status


@pytest.mark.slow
def test_hanging_up_ends_the_work_and_the_next_request_is_answered(running):
    with opened(running, "POST", "/answer", json.dumps(ENDLESS), JSON) as response:
        progress = next(json.loads(line) for line in response if line.strip())["progress"]
        (worker,) = running.workers._busy
    assert 0 <= progress["done"] < 1
    for _ in range(600):
        if worker.pipe.closed:
            break
        threading.Event().wait(0.1)
    assert not worker._process.is_alive()
    _, body = fetch(running, "POST", "/answer", json.dumps({"action": "answer", "form": form()}), JSON)
    assert "53" in json.loads(body)["reply"]["html"]["answer"]
    assert "error" in json.loads(fetch(running, "POST", "/answer", b"\xff{", JSON)[1])["reply"]


def test_a_port_that_is_taken(running):
    result = CliRunner().invoke(main, ["serve", "--no-open", "--port", str(running.server_address[1])])
    assert result.exit_code == 2 and "choose another with --port" in result.output


def test_a_fault_in_the_teachers_file_is_found_at_the_start(tmp_path):
    (tmp_path / "q.toml").write_text("[[problem]]\ntxet = 'a'")
    result = CliRunner().invoke(main, ["serve", "--no-open", "--questions", str(tmp_path / "q.toml")])
    assert result.exit_code == 2 and "txet" in result.output


def test_the_teachers_text_stays_text():
    index = page.files('title = "</script><b>$x"\n[[problem]]\ntopic = "ties"')["index.html"].decode()
    assert "<b>" not in index and "&lt;/script&gt;&lt;b&gt;$x" in index


def test_site_says_what_is_missing_and_writes_nothing(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    result = CliRunner().invoke(main, ["site", "--out", str(tmp_path / "out")])
    assert result.exit_code == 2 and "install Node.js" in result.output and not (tmp_path / "out").exists()


def test_site_keeps_a_page_that_is_not_its_own(tmp_path):
    (tmp_path / "index.html").write_text("mine")
    result = CliRunner().invoke(main, ["site", "--out", str(tmp_path)])
    assert "not from an earlier site" in result.output and (tmp_path / "index.html").read_text() == "mine"


@pytest.fixture
def build(tmp_path, monkeypatch):
    """Builds a site whose Python is a stand-in with this content, and returns all that the folder then holds."""
    monkeypatch.setattr(site.gathering, "check_tools", lambda: None)
    monkeypatch.setattr(site, "_add_fonts", lambda *_: "")
    monkeypatch.setattr(site.licences, "page", lambda _: b"")

    def building(content):
        monkeypatch.setattr(site, "_add_python", lambda runtime, *_: runtime.add("core", ".bin", content))
        site.build(tmp_path)
        return everything(tmp_path)

    return building


def everything(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_building_again_replaces_only_the_earlier_build(tmp_path, build):
    build(b"old")
    (tmp_path / "runtime" / "mine.txt").touch()
    build(b"new")
    (bundle,) = tmp_path.glob("runtime/*.bin")
    assert bundle.read_bytes() == b"new" and bundle.name in (tmp_path / "index.html").read_text("utf-8")
    assert (tmp_path / "runtime" / "mine.txt").exists()


@pytest.mark.parametrize("name", ["index.html", "style-*.css", "runtime/files.json"])
@pytest.mark.slow
def test_building_again_keeps_a_file_that_the_user_changed(tmp_path, build, name):
    before = build(b"old")
    (changed,) = tmp_path.glob(name)
    before[changed] = b"mine"
    changed.write_bytes(b"mine")
    with pytest.raises(ExactBetaError, match="changed"):
        build(b"new")
    assert everything(tmp_path) == before


def test_a_changed_script_changes_the_name_of_every_file_that_could_load_it(tmp_path, build, monkeypatch):
    before, files = build(b"same"), page.files
    monkeypatch.setattr(page, "files", lambda *given: files(*given) | {"dom.js": b"// changed"})
    after = build(b"same")
    assert {path.name for path in before.keys() & after.keys() if path.suffix != ".bin"} == {"index.html", "files.json"}
    named = {
        name for content in after.values() for name in re.findall(rb'"(?:\./)?([\w-]+\.(?:js|css|toml))"', content)
    }
    assert {name for name in named if not (tmp_path / name.decode()).exists()} == {
        b"example.toml"
    }  # its name once saved


def test_building_again_does_not_remove_a_changed_file_that_it_no_longer_needs(tmp_path, build):
    build(b"old")
    (bundle,) = tmp_path.glob("runtime/*.bin")
    bundle.write_bytes(b"mine")
    assert build(b"new")[bundle] == b"mine"


@pytest.mark.parametrize("earlier", [False, True])
def test_a_failed_build_leaves_no_record(tmp_path, build, monkeypatch, earlier):
    before, replace = build(b"old") if earlier else {}, Path.replace

    def full(source, target):
        if target.name.startswith("main-") and not failed:
            failed.append(target)
            raise OSError(errno.ENOSPC, "No space left on device")
        return replace(source, target)

    failed = []
    monkeypatch.setattr(Path, "replace", full)
    with pytest.raises(ExactBetaError, match="No space"):
        build(b"new")
    assert everything(tmp_path) == before


@pytest.mark.slow
def test_a_teachers_file_is_served_only_at_the_printed_address(tmp_path, monkeypatch):
    (tmp_path / "q.toml").write_text('title = "Final exam"\n[[problem]]\ntopic = "ties"')
    launched, seen, forever = queue.Queue(), {}, Server.serve_forever

    def visit(server):
        threading.Thread(target=forever, args=(server,), daemon=True).start()
        launch = launched.get(timeout=60)
        file = Path(url2pathname(urlsplit(launch).path))
        seen.update(root=server.root, launch=launch, file=file, forward=file.read_text("utf-8"))
        seen["shut"] = os.name != "posix" or not file.parent.stat().st_mode & 0o077
        request = json.dumps({"action": "answer", "form": form()})
        seen["own"] = fetch(server, "GET", server.root), fetch(server, "POST", f"{server.root}answer", request, JSON)
        seen["others"] = [fetch(server, "GET", path) for path in ("/", "/index.html", f"/{'0' * 32}/")]
        seen["others"].append(fetch(server, "POST", "/answer", b"", JSON))
        server.shutdown()

    monkeypatch.setattr("webbrowser.open", launched.put)
    monkeypatch.setattr("signal.signal", lambda *_: None)
    monkeypatch.setattr(Server, "serve_forever", visit)
    arguments = ["serve", "--port=0", "--questions", str(tmp_path / "q.toml")]
    address = CliRunner().invoke(main, arguments, catch_exceptions=False).stdout.strip()
    token = seen["root"].strip("/")
    assert len(token) == 32 and address.endswith(seen["root"])
    assert "Final exam" in seen["own"][0][1] and "53" in seen["own"][1][1]
    assert all(status == 403 and token not in body and "exam" not in body for status, body in seen["others"])
    assert token not in seen["launch"] and address in seen["forward"] and seen["shut"] and not seen["file"].exists()


@pytest.mark.slow
def test_all_but_the_plot_is_answered_without_the_heavy_libraries():
    script = (
        "import json, sys; from exactbeta.web.answering import respond\n"
        "for request in json.load(sys.stdin): assert 'html' in respond(request)\n"
        "print(*{'numpy', 'sympy', 'mpmath', 'bs4', 'openpyxl', 'typst'} & sys.modules.keys())"
    )
    requests = json.dumps([request for request in page.warm_up_requests() if request["action"] != "plot"])
    assert subprocess.check_output([sys.executable, "-c", script], input=requests, text=True).split() == []


def test_the_pins_are_the_libraries_that_the_page_can_need():
    project = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text("utf-8"))["project"]
    needed = {re.split("[<>=]", name)[0] for name in project["dependencies"]} - {"click", "rich"}
    theirs = {"soupsieve", "typing-extensions", "et-xmlfile"}  # of Beautiful Soup and openpyxl
    assert {pin.partition("==")[0] for bundle in pins.BUNDLES.values() for pin in bundle} == needed | theirs | {"typst"}
