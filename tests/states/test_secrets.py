"""One canary for each way in, looked for in every way out; and the HAR file that the same run records."""

import base64
import gzip
import json

import pytest
from PIL import Image

from storyshot import png
from tests.states.projects import Project
from tests.support.server import serve

CANARY = "canary"
PAGE = """<!doctype html>
<link rel="stylesheet" href="OTHER/look.css?api_key=canary-query-1&v=2">
<img src="other-origin/dot.png?q=canary-shape-22" alt="">
<label>Password <input type="password"></label>
<label>Code <input oninput="echo.textContent = value; fetch('OTHER/data.json?echo=' + value)"></label>
<p id="echo"></p>
<button aria-labelledby="card">Pay</button>
<div class="secret" id="card">Card <b>canary-redacted</b> <a href="mailto:canary-link"><img></a></div>
<p id="stored"></p>
<script>
  stored.textContent = localStorage.token ? "Signed in" : "Signed out";
  fetch("OTHER/data.json?access_token=" + localStorage.token).catch(() => {});
  const text = card.querySelector("b").textContent;
  if (location.search.includes("throw")) setTimeout(() => { card.remove(); throw Error(`Bad ${text}`) }, 500);
</script>"""
STALLED = '<body style="margin: 0"><div class="secret" style="height: 50px; color: red">canary-stalled</div>'


def contents(file):
    data = file.read_bytes()
    yield file.name.encode() + data
    if file.suffix == ".gz":
        yield gzip.decompress(data)
    elif file.suffix == ".png":
        yield png.text(data, file.name) or b""
    elif file.suffix == ".har":
        for entry in json.loads(data)["log"]["entries"]:
            if (content := entry["response"]["content"]).get("encoding"):
                yield base64.b64decode(content["text"])


@pytest.fixture(scope="module")
def scene(tmp_path_factory):
    site, folder = tmp_path_factory.mktemp("site"), tmp_path_factory.mktemp("project")
    project = Project(folder, {"HEADER": "canary-header", "PASSWORD": "canary-env", "KEY": "canary-path"})
    with serve(site) as server:
        (site / "index.html").write_text(PAGE.replace("OTHER/", server.other_url))
        (site / "stalled.html").write_text(STALLED)
        (site / "look.css").write_text("body { background: url(dot.png?token=canary-css) }")
        (site / "data.json").write_text('"canary-body"')
        (site / "plain.html").write_text("<script>document.write(localStorage.token ?? 'Nothing')</script>")
        (site / "nothing.html").write_text("Nothing")
        Image.new("RGB", (8, 8), "gold").save(site / "dot.png")
        state = {
            "cookies": [{"name": "session", "value": "canary-cookie", "domain": "127.0.0.1"}],
            "origins": [
                {"origin": server.url[:-1], "localStorage": [{"name": "token", "value": "canary-storage"}]}
            ],
        }
        (site / "state.json").write_text(json.dumps(state))
        steps = [
            {"fill": {"label": "Password", "value": "${PASSWORD}"}},
            {"fill": {"label": "Code", "value": "canary-fill"}},
        ]
        paths = {
            "form": {"path": "/?token=canary-literal&x=${KEY}", "steps": steps},
            "throws": "/?throw",
            "stalled": {"path": "/stalled.html", "wait_for": "#never", "timeout": "4s"},
            "failing": {"path": "/", "steps": [*steps, {"navigate": "/missing?secret=canary-step"}]},
            "visit": {"path": "/nothing.html", "steps": {"navigate": f"{server.other_url}plain.html"}},
            "nothing": "/nothing.html",
        }
        config = {
            "pages": {"base_url": server.url, "paths": paths},
            "headers": {"X-Token": "${HEADER}"},
            "storage_state": site / "state.json",
            "har": "recorded.har",
            "redact": ".secret",
            "a11y": {},
            "aria_snapshot": True,
        }
        project.run(config, "--record-har")
        yield project, config, server


def test_no_canary_is_in_any_file_or_message(scene):
    project, _, server = scene
    assert project.results.counts == {"error": 2, "new": 4}
    assert any(headers.get("X-Token") == "canary-header" for _, headers in server.requests)
    assert "The page threw: Bad [hidden]" in project["throws"].notes
    assert project["form"].findings
    project.command("accept", "--new")
    for command in (
        ["list", "--json"],
        ["report", "--format=markdown"],
        ["report", "--format=junit"],
        ["report", "--format=sarif"],
    ):
        assert project.command(*command).stdout

    assert CANARY not in project.said
    files = [file for file in project.folder.rglob("*") if file.is_file() and file.name != "storyshot.yaml"]
    assert {".har", ".html", ".json", ".png", ".yml"} <= {file.suffix for file in files}
    assert [file.name for file in files if any(CANARY.encode() in data for data in contents(file))] == []


def test_the_screen_at_a_time_out_is_redacted(scene):
    project, *_ = scene
    [screen] = project["stalled"].takes
    with Image.open(project.out / screen) as image:
        assert image.convert("RGB").crop((0, 0, 400, 50)).getcolors() == [(400 * 50, (0, 0, 0))]


def test_another_origin_gets_no_credentials(scene):
    project, _, server = scene
    assert project.picture("visit") == project.picture("nothing")
    elsewhere = [headers for url, headers in server.requests if url.startswith(server.other_url)]
    assert elsewhere
    sent = [value for headers in elsewhere for value in headers.values()]
    assert [value for value in sent if CANARY in value and not value.startswith(server.other_url)] == []


def test_a_har_file_is_replayed_without_the_other_host(scene, tmp_path):
    project, config, server = scene
    assert "holds no body" in " ".join(project.results.warnings)
    server.requests.clear()
    replay = Project(tmp_path, project.env)
    replay.run(config | {"har": project.folder / "recorded.har"}, "--story", "*--form")
    assert replay.picture("form") == project.picture("form")
    assert not [url for url, _ in server.requests if url.startswith(server.other_url)]
    assert "has no answer for" in " ".join(replay.results.warnings)
