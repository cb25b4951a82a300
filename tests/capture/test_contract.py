"""What must hold on every kind and version of catalog."""

import pytest

from tests.support.catalogs import plant, subset
from tests.support.projects import Project

STORYBOOKS = [f"storybook-{version}" for version in range(7, 12)]
THEMED = ["contract--themed"]
# The versions differ in how they wait for, freeze and report these.
BY_VERSION = ["faults-errors--*", "faults-aftereach--*", "faults-motion--no-fill*", "faults-motion--pulse*"]


def catalog_for(name, folder):
    globs = ["contract*", *BY_VERSION] if name in STORYBOOKS else ["contract*"]
    return subset(name, globs, folder / "catalog")


@pytest.fixture(scope="module")
def recordings(tmp_path_factory):
    done = {}

    def record(name):
        if name not in done:
            folder = tmp_path_factory.mktemp(name)
            dark = {"color_scheme": "dark", "globals": {"theme": "dark"}, "stories": THEMED}
            modes = {"default": {}, "dark": dark, "rtl": {"direction": "rtl", "stories": THEMED}}
            project = Project(folder, catalog=catalog_for(name, folder), modes=modes)
            done[name] = project, project.run("--offline")
        return done[name]

    return record


@pytest.fixture(params=[*STORYBOOKS, "ladle", "histoire"])
def name(request):
    return request.param


@pytest.fixture
def run(recordings, name):
    return recordings(name)[1]


def test_the_kind_is_detected_and_nothing_is_flaky(run, name):
    assert (run.code, run.results.catalog) == (1, name.partition("-")[0])
    assert not run.keys_with("flaky")


@pytest.mark.parametrize("story", ["late", "async", "delayed"])
def test_late_content_is_in_the_shot(run, story):
    assert run.same(f"contract--{story}", f"contract--{story}-twin")


def test_a_portal_is_in_the_shot(run):
    assert tuple(run.pixels("contract--portal")[210, 210]) == (255, 0, 255, 255)


def test_theme_and_direction_follow_the_mode(run):
    assert not run.same("contract--themed", "dark/contract--themed")
    assert not run.same("contract--themed", "rtl/contract--themed")


def test_a_failure_is_an_error_with_its_message_and_spares_its_neighbour(run):
    assert "Planned render failure" in run["contract--render-error"].error
    assert "Planned import failure" in run["contract-import--broken"].error
    assert run["contract--after-error"].status == "new"


def test_a_story_sets_its_own_options(run):
    assert run["contract--skipped"].status == "skipped"
    assert run["contract--viewport"].size == (400, 300)


def test_the_next_run_fails_on_exactly_what_changed(recordings, name):
    project, first = recordings(name)
    project.accept(first)
    plant(project.folder / "catalog")
    second = project.run("--offline")
    assert second.keys_with("changed") == {"contract--static"}
    assert second.keys_with("passed") == first.keys_with("new") - {"contract--static"}
    assert second.keys_with("error") == first.keys_with("error")


@pytest.mark.parametrize("name", STORYBOOKS)
def test_every_stage_of_a_story_can_fail_it(run, name):
    stories = ["errors--render", "errors--loader", "errors--play", "errors--step", "errors--stray-rejection"]
    for story in stories + ["aftereach--throws"] * (name != "storybook-7"):
        assert "Planned" in (run[f"faults-{story}"].error or ""), story
    assert run["faults-errors--survivor"].status == "new"


@pytest.mark.parametrize("name", STORYBOOKS)
@pytest.mark.parametrize("story", ["faults-motion--no-fill", "faults-motion--pulse"])
def test_animations_stop_alike_on_every_version(run, story):
    assert run.same(story, f"{story}-twin")


@pytest.mark.parametrize("name", ["ladle"])
def test_ladles_own_meta_is_honoured(run):
    assert run["contract-ladle--width-number"].size[0] == 500
    assert run["contract-ladle--width-preset"].size[0] == 414
    assert run["contract-ladle--meta-skip"].status == "skipped"
    assert run["contract-ladle--throws-neighbour"].status == "new"


@pytest.mark.parametrize("name", ["histoire"])
def test_histoires_variants_stay_apart_and_vue_sees_time_pass(run):
    assert not run.same("contract-first--default", "contract-second--default")
    assert run.same("contract-click--bubbles", "contract-click--bubbles-twin")
    assert not [shot for shot in run.results.shots if "docs" in shot.story]
