"""A team's way from no audit to one that gates. The page changes in ways that move no pixel."""

import json
import os
import subprocess

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.states.projects import Project
from tests.viewer.driving import open_shot, press, save_decisions

IMAGE = """<img class="{}" src="data:image/svg+xml,<svg xmlns='http://www.w3.org/2000/svg'/>" width=9 {}>"""
GATE = {"a11y": {"rules": "image-alt", "fail_on_violation": True}}


@pytest.fixture
def project(tmp_path):
    (tmp_path / "site").mkdir()
    return Project(tmp_path)


def run(project, options, *, logo="", photo='alt="Me"'):
    html = f"<!doctype html>{IMAGE.format('logo', logo)}{IMAGE.format('photo', photo)}"
    (project.folder / "site" / "index.html").write_text(html)
    return project.run({"pages": {"base_url": "site", "paths": {"home": "/"}}, **options})["home"]


def gates(shot):
    return {finding.element: finding.gates for finding in shot.findings}


def test_only_violations_that_the_baseline_lacks_fail(project):
    shot = run(project, GATE)
    assert (shot.status, gates(shot)) == ("new", {"img.logo": True})
    assert project.command("accept", "--all").returncode == 1
    assert not list(project.folder.glob("storyshot-baselines/*/*.png"))

    run(project, {})
    project.command("accept", "--all")
    shot = run(project, {"a11y": {"rules": "image-alt"}})
    assert (shot.status, shot.outdated, project.exit_code) == ("passed", True, 0)
    assert project.command("accept", "--all").returncode == 0

    shot = run(project, GATE, photo="")
    assert (shot.status, project.exit_code) == ("passed", 1)
    assert gates(shot) == {"img.logo": False, "img.photo": True}
    assert project.command("accept", "--all").returncode == 1
    sarif = json.loads(project.command("report", "--format=sarif").stdout)["runs"][0]["results"]
    assert sorted(result["level"] for result in sarif) == ["error", "warning"]


def test_a_clone_fetches_the_violations_that_its_baselines_record(project, tmp_path_factory):
    def git(*arguments):
        person = ["-c", "user.name=Test", "-c", "user.email=test@example.com"]
        subprocess.run(["git", *person, *arguments], cwd=project.folder, check=True, capture_output=True)

    remote, clone = tmp_path_factory.mktemp("remote"), Project(tmp_path_factory.mktemp("clone"))
    git("init", "--bare", "--initial-branch=main", remote)
    git("init", "--initial-branch=main")
    git("remote", "add", "origin", remote)
    run(project, {"images": "git", "a11y": {"rules": "image-alt"}})
    project.command("accept", "--all")
    assert project.command("baselines", "push").returncode == 0
    git("add", ".")
    git("commit", "-m", "Add baselines")
    git("push", "origin", "main")
    git("clone", "--no-local", "--single-branch", remote, clone.folder)

    shot = run(clone, {"images": "git", **GATE})
    assert (shot.status, gates(shot), clone.exit_code) == ("passed", {"img.logo": False}, 0)


def test_an_accepted_violation_ages_and_expires(project):
    accept = [
        {"rule": "image-alt", "selector": ".logo", "reason": "A vendor's", "since": "2020-01-01"},
        {"rule": "image-alt", "selector": ".photo", "expires": "2020-06-01"},
    ]
    shot = run(project, {"a11y": GATE["a11y"] | {"accept": accept}}, photo="")
    assert gates(shot) == {"img.logo": False, "img.photo": True}
    assert "The accepted violation image-alt in .photo expired on 2020-06-01" in shot.notes[0]
    assert project.description("home").violations == ["image-alt img.photo"]
    told = " ".join(project.command("doctor").stdout.split())
    assert "(image-alt in .photo) expired" in told
    assert "(image-alt in .logo) is" in told


def test_a_changed_aria_tree_is_shown_and_can_be_accepted_without_gating(project):
    tree = project.folder / "storyshot-baselines" / "default" / "pages--home.aria.yml"
    run(project, {"aria_snapshot": True})
    project.command("accept", "--all")
    assert 'img "Me"' in tree.read_text()

    shot = run(project, {"aria_snapshot": True}, photo='alt="You"')
    assert (shot.status, project.exit_code) == ("passed", 0)
    assert '-- img "Me"\n+- img "You"' in shot.aria_diff
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=os.environ.get("STORYSHOT_BROWSER")).new_page()
        page.goto((project.out / "report.html").as_uri())
        open_shot(page, shot.key)
        expect(page.locator(".facts")).to_contain_text('+- img "You"')
        press(page, "a")
        project.command("accept", "--decisions", save_decisions(page))
    assert 'img "You"' in tree.read_text()


def test_an_unknown_rule_is_an_error_and_an_unfinished_audit_gates(project):
    (project.folder / "site" / "index.html").write_text(
        "<p>Text</p><script>if (location.search) Object.defineProperty(window, 'axe', {value: {}})</script>"
    )
    paths = {"misspelt": {"path": "/", "a11y": {"exclude_rules": "colour-contrast"}}, "hostile": "/?broken"}
    project.run({"pages": {"base_url": "site", "paths": paths}, "a11y": {"fail_on_violation": True}})
    assert 'no rule or tag "colour-contrast"' in project["misspelt"].error
    assert [(one.rule, one.gates) for one in project["hostile"].findings] == [("audit-incomplete", True)]
