"""Pages of a site, and the steps that move between them."""

import pytest

from tests.states.projects import SITE, Project
from tests.support.catalogs import subset
from tests.support.server import serve

FILL = {"fill": {"label": "User", "value": "Ada"}}
SUBMIT = {"click": {"role": "button", "name": "Sign in"}}


def home(*steps, **options):
    return {"path": "/", "steps": steps, **options}


PATHS = {
    "home": "/",
    "signed-in": home(FILL, SUBMIT),
    "revisited": home(FILL, {"press": "Enter"}, {"navigate": "/"}, {"navigate": "account.html"}),
    "greeting": "/account?as=Ada",
    "signed-out": "/account",
    "about": {"path": "/about/", "a11y": {"impact": "serious"}},
    "scrolled": {"path": "/about/", "viewport": "300x200", "steps": {"scroll": {"y": 500}}},
    "late": home({"wait_for": "#late"}),
    "several": home({"hover": "button"}),
    "disabled": home({"hover": "[disabled]"}, {"focus": "[disabled]"}),
    "gone": "/missing.html",
    "broken-link": home({"click": {"text": "Broken link"}}),
    "no-target": home({"press": "Tab"}, {"click": "#nothing"}),
    "optional": home({"hover": "#nothing", "if_missing": "skip"}),
    "bad-key": home({"press": "Tabb"}),
}


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    return Project(tmp_path_factory.mktemp("pages")).run({"pages": {"base_url": SITE, "paths": PATHS}})


def test_entries_with_one_path_have_their_own_shots(project):
    assert project.results.catalog == "pages"
    assert project["home"].key == "default/pages--home"
    assert project.picture("home") != project.picture("--late")


def test_storage_lasts_through_the_steps_and_no_longer(project):
    assert project.picture("signed-in") == project.picture("revisited") == project.picture("greeting")
    assert project.picture("signed-out") != project.picture("greeting")


def test_page_level_rules_apply_to_pages(project):
    assert {finding.rule for finding in project["about"].findings} == {"document-title", "html-has-lang"}


def test_what_a_step_chose_is_noted(project):
    assert project["several"].notes == ["Step 1 (hover button) took the first of 2 matches; `nth` chooses."]
    assert project["disabled"].notes == ["Step 2 (focus [disabled]) has a target that takes no focus."]
    assert project["scrolled"].status == "new"


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("gone", ["missing.html answered 404"]),
        ("broken-link", ["Step 1 (click text 'Broken link') failed", "answered 404"]),
        ("no-target", ["Step 2 (click #nothing) failed: nothing visible matches"]),
        ("bad-key", ["Step 1 (press Tabb) failed", "Unknown key"]),
    ],
)
def test_a_failure_is_an_error_that_names_it(project, name, words):
    assert project[name].status == "error"
    assert all(word in project[name].error for word in words), project[name].error


def test_a_missing_target_may_skip_the_shot_but_never_loses_a_baseline_unseen(project, tmp_path):
    assert project["optional"].status == "skipped"
    other = Project(tmp_path)
    other.run({"pages": {"base_url": SITE, "paths": {"home": "/", "optional": "/"}}})
    other.command("accept", "--all")
    other.run({"pages": {"base_url": SITE, "paths": {"home": "/", "optional": PATHS["optional"]}}})
    assert (other["home"].status, other["optional"].status, other.exit_code) == ("passed", "removed", 1)


def test_pages_stand_beside_a_catalog_even_offline(tmp_path):
    catalog = subset("ladle", ["contract--static"], tmp_path / "catalog")
    with serve(SITE) as server:
        config = {"catalog": catalog, "pages": {"base_url": server.url, "paths": {"home": "/"}}}
        project = Project(tmp_path).run(config, "--offline", "--workers", 1)
    assert project.results.counts == {"new": 2}
    assert project["home"].url == server.url
