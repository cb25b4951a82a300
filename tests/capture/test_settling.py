"""Each hard story must settle on the pixels of its static twin, or say what is wrong."""

import pytest

from tests.support.catalogs import subset
from tests.support.projects import Project
from tests.support.server import serve

TWINNED = {
    "late": "suspense custom-element stylesheet background lazy-images request request-then-timer timer "
    "toast delayed too-late",
    "fonts": "slow-loader fails-once after-play",
    "resources": "image-fails-once other-origin",
    "msw": "list slow failed loading",
    "motion": "fade-in transition waapi-finite waapi-endless raf-finite smil gif gif-without-extension video",
    "time": "debounce ticking frozen",
    "geometry": "portal sticky scrollbar",
    "shadow": "caret spinner slow-image",
    "frames": "same-origin other-origin spinner",
    "viewport": "by-parameters built-in",
    "pinned": "viewport rotated",
    "options": "delay wait-for camel-case",
    "chromatic": "delay detected",
    "lottie": "looping once",
    "a11yaddon": "violation",
}
STORIES = [f"faults-{file}--{story}" for file, stories in TWINNED.items() for story in stories.split()]
CHANCY = [
    f"faults-time--{story}" for story in ("today", "timestamp", "random", "random-bytes", "random-uuid")
]
OTHERS = [
    "faults-resources--broken-image",
    "faults-resources--busy-skeleton",
    "faults-resources--counter",
    "faults-motion--raf-endless",
    "faults-geometry--blank",
    "faults-geometry--inner-scroller",
    "faults-geometry--overflow",
]


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = tmp_path_factory.mktemp("settling")
    stories = [*STORIES, *(f"{story}-twin" for story in STORIES), *CHANCY, *OTHERS]
    with serve(subset("storybook-11", stories, folder / "catalog")) as server:
        yield Project(folder, catalog=server.url)


@pytest.fixture(scope="module")
def run(project):
    return project.run()


@pytest.mark.parametrize("story", STORIES)
def test_the_story_equals_its_twin(run, story):
    assert run.same(story, f"{story}-twin")


def test_a_broken_image_is_named_and_a_skeleton_is_shot(run):
    assert run["faults-resources--broken-image"].notes == ["Failed to load: /media/missing.png (404)."]
    assert run["faults-resources--busy-skeleton"].status == "new"


@pytest.mark.parametrize("story", ["faults-resources--counter", "faults-motion--raf-endless"])
def test_what_never_rests_is_flaky_with_its_region(run, story):
    assert (run[story].status, len(run[story].takes), run[story].candidate) == ("flaky", 2, None)
    assert all(region.box[2] < 640 for region in run[story].regions)
    assert run[story].regions


def test_what_the_shot_cannot_show_is_noted(run):
    assert run["faults-geometry--blank"].notes == ["The shot is blank."]
    assert "div#shell scrolls" in run["faults-geometry--inner-scroller"].notes[0]
    assert [finding.kind for finding in run["faults-geometry--overflow"].findings] == ["overflow"]


def test_time_and_chance_repeat_in_another_run_and_in_a_reused_document(project, run):
    project.accept(run)
    again = project.run("--story", "faults-time--*", "--workers", "1")
    assert again.code == 0
    assert again.keys_with("passed") >= set(CHANCY)
