import json
import shutil

import pytest

from scripts.build_fixtures import build
from storyshot import StoryshotError
from storyshot.catalogs import discover
from storyshot.hosting import source
from tests.hosting.shooting import configure
from tests.support.cli import storyshot
from tests.support.server import serve

LOGIN_PAGE = b"<!doctype html><title>Histoire: sign in to histoire</title>"


def listed(project, catalog):
    return discover(configure(project, catalog=catalog))


def ids(index):
    return [story.id for story in index.stories]


@pytest.mark.parametrize(
    ("name", "file", "version"),
    [("storybook-7", "stories.json", 3), ("storybook-7", "index.json", 4), ("storybook-11", "index.json", 5)],
)
def test_each_index_version_gives_the_stories_without_docs(tmp_path, name, file, version):
    shutil.copy(build(name) / file, tmp_path)
    assert json.loads((tmp_path / file).read_bytes())["v"] == version
    entries = json.loads((build(name) / "index.json").read_bytes())["entries"].values()
    assert any(entry["type"] == "docs" for entry in entries)

    index = listed(tmp_path, tmp_path)

    assert index.kind == "storybook"
    assert ids(index) == [entry["id"] for entry in entries if entry["type"] == "story"]
    assert index.stories[0].file.startswith("src/")


@pytest.mark.parametrize("name", ["ladle", "histoire"])
def test_the_kind_is_detected(tmp_path, name):
    index = listed(tmp_path, build(name))
    assert index.kind == name
    assert "contract--static" in ids(index)
    assert not [story for story in ids(index) if "docs" in story]


@pytest.mark.parametrize("name", ["storybook-7", "storybook-11"])
def test_composed_storybooks_are_named(tmp_path, name):
    refs = {"brand": {"id": "brand", "title": "Brand {a};", "url": "https://brand.example"}}
    page = (build(name) / "index.html").read_text(encoding="utf-8")
    composed = page.replace("window['REFS'] = {};", f"window['REFS'] = {json.dumps(refs, indent=2)};")
    (tmp_path / "index.html").write_text(composed, encoding="utf-8")
    shutil.copy(build(name) / "index.json", tmp_path)

    assert listed(tmp_path, build(name)).warnings == []
    assert "brand (https://brand.example)" in listed(tmp_path, tmp_path).warnings[0]

    (tmp_path / "index.json").write_text('{"v": 5, "entries": {}}')
    with pytest.raises(StoryshotError, match=r"no stories.*brand"):
        listed(tmp_path, tmp_path)


def test_the_usual_folder_is_found_beside_the_config(tmp_path):
    with pytest.raises(StoryshotError, match="none is built in storybook-static"):
        listed(tmp_path, None)
    shutil.copytree(build("ladle"), tmp_path / "build")
    assert listed(tmp_path, None).kind == "ladle"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_list_reads_an_index_saved_on_windows(tmp_path, encoding):
    entry = {"type": "story", "title": "Café", "name": "日本語", "importPath": "./é.jsx"}
    folder = tmp_path / "my café"
    folder.mkdir()
    text = json.dumps({"v": 5, "entries": {"café--日本語": entry}}, ensure_ascii=False, indent=2)
    (folder / "index.json").write_text(text, encoding=encoding, newline="\r\n")
    (tmp_path / "storyshot.yaml").write_text("modes: {light: {}, dark: {}}")

    result = storyshot("list", folder, "--json", cwd=tmp_path)

    story = {
        "id": "café--日本語",
        "title": "Café",
        "name": "日本語",
        "file": "é.jsx",
        "modes": ["light", "dark"],
    }
    assert json.loads(result.stdout) == {"catalog": "storybook", "stories": [story], "shots": 2}
    assert result.stderr == "1 story, 2 shots\n"


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({}, "none of index.json, meta.json, histoire.json"),
        ({"index.json": b""}, "index.json is not valid JSON.*Build it again"),
        ({"index.json": b'{"v": 5, "entries": {"a'}, "index.json is not valid JSON"),
        ({"index.json": b"[" * 100_000}, "index.json is not valid JSON"),
        ({"index.json": LOGIN_PAGE}, "perhaps a login page.*basic_auth"),
        ({"index.json": b'{"v": 5, "entries": {}}'}, "no stories"),
        ({"index.json": b'{"v": 5, "entries": {"a": 1}}'}, "unknown shape"),
        ({"meta.json": b'{"about": {}, "stories": []}'}, "unknown shape"),
        ({"histoire.json": b'{"stories": [{"id": 1}]}'}, "unknown shape"),
    ],
)
def test_a_bad_folder_is_named_with_the_cause(tmp_path, files, message):
    for name, data in files.items():
        (tmp_path / name).write_bytes(data)
    with pytest.raises(StoryshotError, match=message) as caught:
        listed(tmp_path, tmp_path)
    assert str(tmp_path) in str(caught.value)


def test_an_oversized_index_is_refused(tmp_path, ladle, monkeypatch):
    monkeypatch.setattr(source, "MAX_INDEX_BYTES", 10)
    with serve(ladle) as server:
        for catalog in (ladle, server.url):
            with pytest.raises(StoryshotError, match=r"meta\.json is over the limit"):
                listed(tmp_path, catalog)


@pytest.mark.parametrize("ending", ["a/b", "a/b/", "a/b/index.html?path=/story/x#y", "a/b/meta.json"])
def test_any_address_of_a_sub_path_will_do(tmp_path, ladle, ending):
    shutil.copytree(ladle, tmp_path / "a" / "b")
    with serve(tmp_path) as server:
        assert ids(listed(tmp_path, server.url + ending)) == ["contract--static"]


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        ((200, LOGIN_PAGE, {}), "perhaps a login page"),
        ((401, b"", {}), "answers 401.*basic_auth"),
        ((403, b"", {}), "answers 403.*basic_auth"),
        ((500, b"", {}), "answers 500"),
        ((302, b"", {"Location": "/again"}), "Cannot read.*redirects"),
    ],
)
def test_a_server_that_withholds_the_index(tmp_path, answer, message):
    with serve(tmp_path) as server:
        server.intercept = lambda _: answer
        with pytest.raises(StoryshotError, match=message):
            listed(tmp_path, server.url)


def test_403_for_a_missing_file_is_no_obstacle(tmp_path, ladle):
    with serve(ladle) as server:
        server.intercept = lambda request: (
            request.path.endswith(("index.json", "stories.json")) and (403, b"", {})
        )
        assert listed(tmp_path, server.url).kind == "ladle"


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        ((302, b"", {"Location": "/"}), "iframe.html redirects to the start page"),
        ((404, b"", {}), "no iframe.html"),
    ],
)
def test_a_server_that_withholds_the_story_page(tmp_path, answer, message):
    with serve(build("storybook-11")) as server:
        server.intercept = lambda request: request.path == "/iframe.html" and answer
        with pytest.raises(StoryshotError, match=message):
            listed(tmp_path, server.url)


def test_loopback_is_not_sent_to_a_proxy(tmp_path, ladle, monkeypatch):
    with serve(ladle) as server:
        monkeypatch.setenv("http_proxy", server.other_url)
        monkeypatch.setenv("no_proxy", "")
        assert listed(tmp_path, server.url).kind == "ladle"
        assert all(url.count("http://") == 1 for url, _ in server.requests)


@pytest.mark.parametrize("url", ["http://", "http://[::1", "http://localhost:port", "http://localhost:99999"])
def test_a_malformed_url(tmp_path, url):
    with pytest.raises(StoryshotError, match="not a valid URL"):
        listed(tmp_path, url)
