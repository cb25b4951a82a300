import shutil
import subprocess
import sys
from datetime import UTC, datetime
from pathlib import Path

import pytest

from storyshot.config import Config, load_config
from storyshot.onboarding import checks
from storyshot.onboarding.doctor import examine
from tests.ci.projects import STATIC
from tests.support.cli import storyshot
from tests.support.results import LINUX, MAC, ResultsBuilder


def warnings(check, setup):
    return [note.text for note in check(setup) if note.level == "warning"]


def test_a_healthy_project_passes(accepted_project):
    done = storyshot("doctor", cwd=accepted_project)
    assert done.returncode == 0, done.stdout + done.stderr
    subjects = ["config", "environment", "browser", "fonts", "catalog", "baselines", "renderer"]
    assert [line.split()[:2] for line in done.stdout.splitlines()] == [["ok", name] for name in subjects]


def test_one_failure_does_not_hide_the_next(project):
    shutil.rmtree(project / "storybook-static")
    (project / f"storyshot-baselines/{STATIC}.png").write_text("version https://git-lfs.github.com/spec/v1")
    done = storyshot("doctor", cwd=project, env={"STORYSHOT_BROWSER": str(project / "no-browser")})
    assert done.returncode == 2
    failed = [line.split()[1] for line in done.stdout.splitlines() if line.startswith("failed")]
    assert failed == ["browser", "catalog", "baselines"]
    assert "git lfs pull" in done.stdout


def test_a_bad_config_is_named(in_tmp_path):
    Path("storyshot.yaml").write_text("dealy: 1")
    ((subject, note),) = examine()
    assert (subject, note.level) == ("config", "failed")
    assert "Did you mean 'delay'?" in note.text


def test_baselines_from_another_renderer_are_a_warning(in_tmp_path):
    ResultsBuilder(in_tmp_path, renderer=MAC).passed("light/a")
    setup = checks.Setup(load_config(), LINUX)
    assert warnings(checks.baselines, setup) == []
    (warning,) = warnings(checks.renderer, setup)
    assert warning.startswith(f"1 baseline came from another renderer ({MAC})")


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux is asked for its fonts")
def test_a_locale_without_a_font_is_a_warning():
    config = Config.model_validate({"modes": {"klingon": {"locale": "tlh"}, "british": {"locale": "en-GB"}}})
    (warning,) = warnings(checks.fonts, checks.Setup(config, LINUX))
    assert warning.startswith("No system font covers tlh,")


def test_expired_and_old_suppressions_are_warnings():
    today = datetime.now(UTC).date()
    config = Config.model_validate(
        {
            "ignore": [".plain", {"selector": ".fresh", "since": today, "expires": today}],
            "modes": {"dark": {"ignore": {"selector": ".ad", "since": "2020-01-01"}}},
            "stories": {"a-*": {"quarantine": {"reason": "Moves", "expires": "2020-01-01"}}},
        }
    )
    old, expired = warnings(checks.suppressions, checks.Setup(config))
    assert old.startswith("modes.dark.ignore (.ad) is ")
    assert expired.startswith("stories.a-*.quarantine expired on 2020-01-01")


def test_unpublished_images_are_a_warning(in_tmp_path):
    subprocess.run(["git", "init", "--quiet"], check=True)
    Path("storyshot.yaml").write_text("images: git")
    run = ResultsBuilder(in_tmp_path)
    run.new("light/a")
    run.save()
    assert storyshot("accept", "--all").returncode == 0
    (warning,) = warnings(checks.images, checks.Setup(load_config()))
    assert "light/a" in warning


@pytest.mark.parametrize(
    ("triggers", "action", "problem"),
    [
        ("[pull_request, merge_group]", "acme", None),
        ("workflow_call", "acme", None),
        ("pull_request # merge_group", "acme", "does not listen to merge_group"),
        ("{pull_request: {paths: [src]}, merge_group: }", "acme", "has a path filter"),
        ("[pull_request_target, merge_group]", "acme", "runs on pull_request_target"),
        ("[pull_request, merge_group]", "OWNER", "still holds the placeholder"),
        ("[", "acme", "is not a valid workflow"),
    ],
)
def test_a_workflow_that_cannot_be_a_required_check_is_a_warning(in_tmp_path, triggers, action, problem):
    folder = in_tmp_path / ".github/workflows"
    folder.mkdir(parents=True)
    (folder / "other.yml").write_text("on: push")
    (folder / "ui.yml").write_text(f"on: {triggers}\njobs:\n a:\n  steps:\n  - uses: {action}/storyshot@v1\n")
    found = warnings(checks.workflow, checks.Setup(load_config()))
    assert [problem in text for text in found] == ([True] if problem else [])
