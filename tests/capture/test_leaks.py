"""A neighbour can neither cause a change nor hide one."""

import pytest

from tests.support.catalogs import plant, subset
from tests.support.projects import Project

KINDS = [
    *["html-attribute", "body-class", "body-child", "head-style", "local-storage", "session-storage"],
    *["cookie", "focus", "scroll", "timer", "module-state"],
]
STORIES = ["faults-leaks--*", "faults-hidden--*", "faults-importedcss*", "faults-lateerror--*", "*--resting*"]


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = tmp_path_factory.mktemp("leaks")
    return Project(folder, catalog=subset("storybook-11", STORIES, folder / "catalog"))


@pytest.fixture(scope="module")
def recorded(project):
    run = project.run()
    project.accept(run)
    return run


@pytest.fixture(scope="module")
def planted(project, recorded):
    plant(project.folder / "catalog")
    return project.run("--workers", "1")


@pytest.mark.parametrize(
    "story",
    [*(f"leaks--{kind}-victim" for kind in KINDS), "importedcssvictim--plain", "pointer--resting"],
)
def test_a_neighbour_causes_no_change(recorded, planted, story):
    assert recorded.same(f"faults-{story}", f"faults-{story}-twin")
    assert planted[f"faults-{story}"].status == "passed"


@pytest.mark.parametrize("kind", KINDS[:-1])
def test_a_neighbour_hides_no_change(planted, kind):
    assert planted[f"faults-hidden--{kind}-dependent"].status == "changed"


def test_isolation_sees_through_module_state(project, planted):
    run = project.run("--isolate", "--workers", "1", "--story", "faults-hidden--module-state-*")
    assert run.keys_with("changed") == {"faults-hidden--module-state-dependent"}


def test_a_late_error_is_not_blamed_on_the_next_story(planted):
    assert {"faults-lateerror--after-timer", "faults-lateerror--after-click"} <= planted.keys_with("passed")


def test_a_tall_shot_leaves_the_generic_fonts_as_they_were(tmp_path):
    stories = ["faults-tall--px-9000", "faults-tall--px-17000", "contract--static"]
    catalog = subset("storybook-11", stories, tmp_path / "catalog")
    families = "serif sans-serif monospace cursive fantasy system-ui"
    plant(
        catalog,
        f"""addEventListener("DOMContentLoaded", () => document.body.insertAdjacentHTML("beforeend",
          "{families}".split(" ").map((f) => `<p style="font-family: ${{f}}">Sphinx 019</p>`).join("")))""",
    )
    project = Project(tmp_path, catalog=catalog)
    alone, after_tall = project.run("--story", "contract--static"), project.run("--workers", "1")
    assert (alone.pixels("contract--static") == after_tall.pixels("contract--static")).all()
