"""What a story can ask for, in storyshot's words and in other tools'."""

import pytest

from tests.support.catalogs import plant, subset
from tests.support.projects import Project
from tests.support.server import serve

MASKED = [
    *(f"faults-options--{story}" for story in ("ignore", "ignore-rectangle", "redact")),
    *(f"faults-chromatic--ignore-{story}" for story in ("selectors", "attribute", "class")),
    *(f"faults-othertools--argos-{story}" for story in ("transparent", "blackout", "removed")),
    "faults-othertools--lostpixel-mask",
    "faults-shadow--ignored",
]
MUST_CHANGE = ["faults-chromatic--diff-threshold", "faults-tall--px-17000", "faults-tall--px-40000"]
OTHERS = [
    *(f"faults-options--{story}" for story in ("selector", "modes", "quarantine*")),
    *(
        f"faults-chromatic--{story}"
        for story in ("disable*", "ours-wins", "viewports", "modes", "media", "crop*")
    ),
    "faults-othertools--percy-css",
    "faults-tall--px-41000",
    "faults-names--*",
]


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = tmp_path_factory.mktemp("options")
    with serve(subset("storybook-11", MASKED + MUST_CHANGE + OTHERS, folder / "catalog")) as server:
        yield Project(folder, catalog=server.url)


@pytest.fixture(scope="module")
def recorded(project):
    run = project.run()
    project.accept(run)
    return run


@pytest.fixture(scope="module")
def planted(project, recorded):
    plant(project.folder / "catalog")
    return project.run()


@pytest.mark.parametrize("story", MASKED)
def test_a_masked_change_passes(planted, story):
    assert planted[story].status == "passed"


@pytest.mark.parametrize("story", MUST_CHANGE)
def test_no_foreign_tolerance_and_no_height_hides_a_change(planted, story):
    assert planted[story].status == "changed"


def test_a_tall_page_is_whole_or_an_error(recorded, planted):
    assert tuple(recorded.pixels("faults-tall--px-40000")[-20, 1000]) == (0, 255, 0, 255)
    assert planted["faults-tall--px-40000"].regions[0].box[1] >= 39_900
    assert "over the limit" in recorded["faults-tall--px-41000"].error


@pytest.mark.parametrize(
    ("key", "size"),
    [
        ("faults-options--selector", (320, 56)),
        ("faults-chromatic--crop-to-viewport", (1280, 720)),
        ("faults-chromatic--media", (1280, 720)),
        ("400px/faults-chromatic--viewports", (400, 720)),
        ("800px/faults-chromatic--viewports", (800, 720)),
        ("german/faults-chromatic--modes", (400, 720)),
        ("night/faults-options--modes", (1280, 720)),
    ],
)
def test_the_story_chooses_its_modes_and_size(recorded, key, size):
    assert (recorded[key].status, recorded[key].size) == ("new", size)


def test_another_tools_skip_holds_unless_ours_says_otherwise(recorded):
    assert recorded.keys_with("skipped") == {
        "faults-chromatic--disable",
        "faults-chromatic--disable-snapshot",
    }


def test_what_is_not_honoured_is_said_once(recorded):
    assert recorded.stderr.count("percy.percyCSS") == recorded.stderr.count("chromatic.diffThreshold") == 1


def test_a_quarantined_story_gates_again_when_the_quarantine_expires(recorded):
    assert recorded.keys_with("flaky") == {"faults-options--quarantine", "faults-options--quarantine-expired"}
    assert not recorded["faults-options--quarantine"].fails
    assert recorded["faults-options--quarantine-expired"].fails


def test_awkward_ids_find_their_baselines_again(planted):
    assert [shot.status for shot in planted.results.shots if "faults-names" in shot.key] == ["passed"] * 3
    assert not planted.keys_with("removed")
