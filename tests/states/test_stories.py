"""Steps, mocks and the audit on a real Storybook, in one run."""

import pytest

from tests.states.projects import Project
from tests.support.catalogs import subset

STORIES = [
    "faults-pointer--*",
    "faults-login--*",
    "faults-users--live",
    "faults-users--loading",
    "faults-users--failed",
    "faults-users--empty",
    "faults-contrast--*",
]


def users(**answer):
    return {"stories": "faults-users--live", "mocks": [{"url": "/api/users", **answer}]}


CONFIG = {
    "step_lists": {
        "sign-in": [
            {"fill": {"label": "User", "value": "${user}"}},
            {"press": "Tab"},
            {"type": "any password"},
            {"click": {"role": "button", "name": "Sign in"}},
        ]
    },
    "modes": {
        "light": {},
        "dark": {"stories": "faults-contrast--*", "globals": {"theme": "dark"}},
        "empty": users(json=[], delay=50),
        "failing": users(status=500),
        "lost": users(abort=True),
        "loading": users(hang=True),
    },
    "stories": {
        "faults-login--form": {
            "steps": {"use": "sign-in", "with": {"user": "admin"}},
            "wait_for": "#welcome",
        },
        "faults-contrast--*": {"a11y": {}},
    },
}


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = tmp_path_factory.mktemp("stories")
    catalog = subset("storybook-11", STORIES, folder / "catalog")
    # One worker, so that every shot follows the others in the same browser.
    return Project(folder).run(CONFIG, catalog, "--workers", 1)


def test_hover_and_focus_are_real_and_do_not_carry_over(project):
    assert project.picture("--hovered") == project.picture("--hovered-twin")
    assert project.picture("--resting") == project.picture("--resting-twin") != project.picture("--hovered")


def test_a_step_list_signs_in(project):
    assert project.picture("--form") == project.picture("--signed-in")


@pytest.mark.parametrize(
    ("mode", "twin"), [("empty", "empty"), ("failing", "failed"), ("lost", "failed"), ("loading", "loading")]
)
def test_a_mock_makes_the_state(project, mode, twin):
    assert project.picture(f"{mode}/--live") == project.picture(f"--{twin}")
    assert not project[f"{mode}/--live"].notes


def test_a_mock_does_not_outlive_its_shot(project):
    assert project.picture("light/--live") not in map(project.picture, ["--empty", "--loading"])


def test_a_contrast_fault_is_reported_for_the_dark_mode_alone(project):
    found = {key: shot.findings for key, shot in project.shots.items() if shot.findings}
    assert list(found) == ["dark/faults-contrast--dark-only"]
    [finding] = found["dark/faults-contrast--dark-only"]
    assert (finding.rule, finding.element, finding.gates) == ("color-contrast", "p#hard-coded", False)
