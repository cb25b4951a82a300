import gzip
import json
import os
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest

import storyshot
from benchmarks.reuse_soundness import STORIES
from storyshot.reuse.records import CACHE_FILE, read_memory, update_memory
from storyshot.runner import shooting
from tests.support.catalogs import plant
from tests.support.server import serve

ONE = ["components-badge--neutral"]
BADGES = ["components-badge--*"]


def reasons(results):
    return [shot.captured_because for shot in results.shots]


def comparable(results):
    return (
        results.warnings,
        results.scope,
        results.renderer,
        [shot.model_dump(exclude={"reused", "captured_because"}) for shot in results.shots],
    )


def test_a_warm_run_needs_no_browser_and_says_what_a_cold_one_says(project, monkeypatch):
    rules = {
        "*--chunks": {"skip": True},
        "*--assets": {"viewport": "40x300", "modes": {"default": {}, "b": {}}},
    }
    project = replace(project, settings={"stories": rules}, stories=["*--chunks", "*--assets"])
    project.accept(project.run())
    cold = project.run(cache=False, isolate=True)
    monkeypatch.setattr(shooting, "shoot", None)
    warm = project.run()
    assert [shot.reused for shot in warm.shots if shot.status == "passed"] == [True, True]
    assert comparable(warm) == comparable(cold)
    assert "look the same" in warm.warnings[0]
    assert any("later.svg (404)" in note for note in warm.shots[0].notes)
    assert warm.shots[0].findings


def test_the_command_imports_nothing_heavy_when_warm_and_notices_its_own_code(project, tmp_path):
    checkout = tmp_path / "checkout"
    for folder in (storyshot.__path__[0], *sys.modules["storyshot_discovery"].__path__):
        shutil.copytree(folder, checkout / Path(folder).name)

    def command():
        arguments = ["run", "catalog", "--baselines", "baselines", "--story", *ONE, "--explain"]
        return subprocess.run(
            [sys.executable, "-X", "importtime", "-m", "storyshot", *arguments],
            cwd=project.root,
            env=os.environ | {"PYTHONPATH": str(checkout)},
            capture_output=True,
            encoding="utf-8",
            check=True,
        ).stderr

    assert "captured default/components-badge--neutral: the cache has no record of it" in command()
    assert (project.root / ".storyshot-cache/.gitignore").read_text().endswith("*\n")
    warm = command()
    assert "1 passed (1 reused)" in warm
    imported = {line.rpartition("|")[2].strip() for line in warm.splitlines()}
    assert "pydantic" in imported
    assert imported.isdisjoint({"playwright", "aiohttp", "numpy", "PIL"})
    with (checkout / "storyshot/capture/page/runtime.js").open("a") as file:
        file.write("// edited\n")
    assert "storyshot or Playwright changed" in command()


def test_another_baseline_is_compared_again_and_other_entries_stay(project):
    baselines = project.config.baselines / "default"
    shutil.copyfile(baselines / "components-badge--tones.png", baselines / "components-badge--neutral.png")
    [shot] = project.run(stories=ONE).shots
    assert (shot.status, shot.reused) == ("changed", False)
    others = project.run(stories=[*STORIES[1:], "*--tones"])
    assert reasons(others) == [None] * 7


def test_isolate_takes_no_pass_from_a_used_document(project):
    project = replace(project, stories=BADGES, settings={"delay": 1, "workers": 1})
    assert reasons(project.run()) == ["its mode or options changed"] * 2
    assert reasons(project.run(isolate=True)) == [None, "its last pass was not in a fresh document"]
    assert reasons(project.run(isolate=True)) == [None, None]


def test_an_edit_to_the_story_file_gives_each_of_its_shots_a_fresh_document(project):
    [chunk] = project.catalog.glob("assets/Badge.stories-*.js")
    chunk.write_bytes(chunk.read_bytes() + b";")
    project = replace(project, stories=BADGES, settings={"workers": 1})
    results = project.run()
    assert [(shot.status, shot.reused) for shot in results.shots] == [("passed", False)] * 2
    assert reasons(project.run(isolate=True)) == [None, None]


@pytest.mark.parametrize("blocked", [False, True])
def test_another_host_is_asked_again_unless_it_is_blocked_and_no_query_is_kept(project, blocked):
    with serve(project.catalog) as server:
        address = f"{server.url.rstrip('/')}/logo.svg?token=canary-77"
        plant(project.catalog, f"new Image().src = '{address}'; fetch('team.json?key=canary-77')")
        project = replace(project, stories=ONE, settings={"network": {"block": ["127.0.0.1"] * blocked}})
        project.run()
        assert reasons(project.run()) == [None if blocked else "it uses another host, 127.0.0.1"]
    assert b"canary" not in gzip.decompress((project.config.cache / CACHE_FILE).read_bytes())


def test_a_new_machine_with_the_same_renderer_reuses_and_new_fonts_do_not(project, monkeypatch, tmp_path):
    monkeypatch.setenv("CHROME_UNUSED_SETTING", "1")
    assert reasons(project.run(stories=ONE)) == [None]
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    (tmp_path / "fonts").mkdir()
    shutil.copy(next(project.catalog.rglob("inter-*.woff2")), tmp_path / "fonts")
    assert reasons(project.run(stories=ONE)) == ["the browser or the fonts changed"]


def test_a_cache_that_cannot_be_written_only_costs_time(project):
    shutil.rmtree(project.config.cache)
    project.config.cache.write_text("Not a folder")
    [shot] = project.run(stories=ONE).shots
    assert (shot.status, shot.reused) == ("passed", False)


def test_a_damaged_or_foreign_cache_is_empty(project):
    file = project.config.cache / CACHE_FILE
    sound = file.read_bytes()
    record = json.loads(gzip.decompress(sound))
    assert read_memory(project.config.cache).outcomes
    flipped = [sound[:at] + bytes([sound[at] ^ 4]) + sound[at + 1 :] for at in range(99, len(sound), 97)]
    foreign = [record | {"version": 2}, record | {"files": {}}, record | {"loads": {}}, [], {"outcomes": 1}]
    for content in [
        b"",
        b"text",
        sound[:-9],
        *flipped,
        *(gzip.compress(json.dumps(one).encode()) for one in foreign),
    ]:
        file.write_bytes(content)
        assert not read_memory(project.config.cache).outcomes


def test_a_run_keeps_what_another_wrote_meanwhile(project):
    folder = project.config.cache
    memory = read_memory(folder)
    (folder / CACHE_FILE).unlink()

    def other_run_ends(_shot, _expected):
        update_memory(folder, lambda current: current.absorb(memory))

    storyshot.run(project.config, storyshot.RunOptions(stories=ONE), other_run_ends)
    assert reasons(project.run()) == [None] * 8


def test_a_build_that_changes_during_the_run_is_not_remembered(project):
    project = replace(project, stories=["*--brand"], settings={"delay": 1})

    def rebuild(_shot, _expected):
        (project.catalog / "logo.svg").write_text("<svg/>")

    storyshot.run(project.config, storyshot.RunOptions(stories=project.stories), rebuild)
    assert read_memory(project.config.cache).outcomes["default/components-card--brand"].repeatable is None
