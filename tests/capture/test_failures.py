"""Stories that hang, crash or lose a file cost their own time and nothing else."""

import json
import threading
import time
from contextlib import suppress

import psutil
import pytest

from tests.support.catalogs import plant, subset
from tests.support.projects import Project
from tests.support.server import serve

SLOW = ["faults-hangs--endless-*", "faults-resources--stalled-image", "faults-options--wait-for-missing"]


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("failures")
    catalog = subset(
        "storybook-11", [*SLOW, "faults-hangs--after-*", "faults-misspelt--*"], folder / "catalog"
    )
    index = json.loads((catalog / "index.json").read_bytes())
    known = index["entries"]["faults-hangs--after-loop"]
    index["entries"]["ghost--story"] = known | {"id": "ghost--story", "importPath": "./src/Ghost.stories.jsx"}
    (catalog / "index.json").write_text(json.dumps(index))
    with serve(catalog) as server:
        return Project(folder, catalog=server.url, stories={glob: {"timeout": "6s"} for glob in SLOW}).run()


@pytest.mark.parametrize(
    ("story", "cause"),
    [
        ("faults-hangs--endless-loop", "a script that never ends"),
        ("faults-hangs--endless-play", "play function"),
        ("faults-resources--stalled-image", "media/picture.png"),
        ("faults-options--wait-for-missing", "#never"),
        ("faults-misspelt--key", "Did you mean 'delay'?"),
        ("ghost--story", "failed to load"),
    ],
)
def test_the_error_names_what_held_the_story_up(run, story, cause):
    assert (run[story].status, run[story].candidate) == ("error", None)
    assert cause in run[story].error


def test_the_stories_after_a_hang_are_shot(run):
    assert run.keys_with("new") == {"faults-hangs--after-loop", "faults-hangs--after-play"}


@pytest.mark.parametrize("victim", ["--type=renderer", "--remote-debugging-pipe"])
def test_a_run_survives_the_death_of_a_renderer_or_the_browser(tmp_path, victim):
    killed = []

    def kill_once_the_loader_runs():
        while not any("/assets/" in url and "onts.stories" in url for url, _ in server.requests):
            time.sleep(0.02)
        for process in psutil.Process().children(recursive=True):
            with suppress(psutil.Error):
                if victim in " ".join(process.cmdline()):
                    process.kill()
                    killed.append(process)

    stories = ["faults-fonts--slow-loader", "faults-fonts--slow-loader-twin"]
    with serve(subset("storybook-11", stories, tmp_path / "catalog")) as server:
        threading.Thread(target=kill_once_the_loader_runs, daemon=True).start()
        run = Project(tmp_path, catalog=server.url).run("--workers", "1")
    assert killed
    assert run.keys_with("new") == set(stories)


def test_a_shared_worker_does_not_hold_the_shot_up(tmp_path):
    catalog = subset("storybook-11", ["contract--static"], tmp_path / "catalog")
    (catalog / "shared.js").write_text("onconnect = () => {};")
    plant(catalog, 'window.worker = new SharedWorker("shared.js")')
    assert Project(tmp_path, catalog=catalog).run().keys_with("new") == {"contract--static"}


def test_a_font_that_loaded_for_the_baseline_and_now_fails_is_an_error(tmp_path):
    catalog = subset("storybook-11", ["faults-fonts--after-play-twin"], tmp_path / "catalog")
    project = Project(tmp_path, catalog=catalog)
    project.accept(project.run())
    for font in catalog.glob("assets/pacifico*"):
        font.unlink()
    run = project.run()
    assert run.code == 1
    assert "pacifico" in run["faults-fonts--after-play-twin"].error
