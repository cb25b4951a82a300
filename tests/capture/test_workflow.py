"""A team's first day: record, accept, change a token, and see what fails."""

import shutil

import pytest

from scripts.build_fixtures import build
from storyshot.baselines import read_description
from tests.support.catalogs import plant, subset
from tests.support.projects import Project

STATIC = "contract--static"
MODES = {"light": {}, "dark": {"color_scheme": "dark", "globals": {"theme": "dark"}}}


def test_a_token_change_fails_exactly_the_stories_and_modes_that_use_it(tmp_path):
    stories = ["--story", "components-button--*", "--story", "components-alert--*"]
    project = Project(tmp_path, modes=MODES)
    first = project.run(build("storybook-11", design_only=True), *stories)
    assert (first.code, list(first.results.counts)) == (1, ["new"])
    assert not (tmp_path / "storyshot-baselines").exists()
    assert project.accept(first).returncode == 0

    edited = build("storybook-11", design_only=True, edits={"src/tokens.css": ("#2563eb", "#1d4ed8")})
    second = project.run(edited, *stories)
    blue = ["alert--info", "button--primary", "button--disabled", "button--with-icon"]
    using_it = {f"light/components-{story}" for story in blue}
    assert (second.code, second.keys_with("changed")) == (1, using_it)
    assert second.keys_with("passed") == first.keys_with("new") - using_it
    assert "#2563eb → #1d4ed8" in second.stderr
    assert "dark/" not in second.stderr


@pytest.fixture(scope="module")
def accepted(tmp_path_factory):
    folder = tmp_path_factory.mktemp("accepted")
    subset("storybook-11", [STATIC, "contract--portal"], folder / "storybook-static")
    project = Project(folder)
    project.accept(project.run())
    return folder


@pytest.fixture
def project(accepted, tmp_path):
    return Project(
        shutil.copytree(accepted, tmp_path / "a team's folder", ignore=shutil.ignore_patterns("results-*"))
    )


def test_loosening_the_rules_hides_nothing_until_someone_accepts(project):
    plant(project.folder / "storybook-static")
    for loose in ({"compare": {"threshold": 1, "max_diff_ratio": 1}}, {"ignore": ["body"]}):
        project.configure(**loose)
        run = project.run("--story", STATIC)
        assert run[STATIC].status == "changed"
        assert "its baseline records" in run[STATIC].notes[0]


def test_lost_coverage_is_removed_unless_a_filter_hid_it(project):
    project.configure(stories={STATIC: {"skip": True}})
    assert project.run("--story", "contract--portal").code == 0
    run = project.run()
    assert (run.code, run.keys_with("removed")) == (1, {STATIC})


def test_another_renderer_is_named_once_and_can_be_refused(project):
    for file in project.folder.glob("storyshot-baselines/default/*.png"):
        description = read_description(file.read_bytes(), file.name)
        description.renderer = description.renderer.model_copy(update={"os": "Plan 9"})
        file.write_bytes(description.attach(file.read_bytes()))
    plant(project.folder / "storybook-static")
    run = project.run()
    assert (run.code, run.stderr.count("Plan 9")) == (1, 1)
    project.configure(strict_renderer=True)
    assert project.run().code == 2


@pytest.mark.parametrize(
    ("arguments", "config", "env", "message"),
    [
        (["--story", "nothing-*"], {}, {}, "matches no story"),
        (["--mode", "drak"], {}, {}, "matches no shot"),
        ([], {"skip": True}, {}, "Every story is skipped"),
        ([], {"modes": {"Dark": {}, "dark": {}}}, {}, "would share one baseline"),
        ([], {"modes": {"far": {"timezone": "Mars/Olympus"}}}, {}, "IANA"),
        ([], {}, {"STORYSHOT_BROWSER": "no-such-browser"}, "does not exist"),
        (
            [],
            {},
            {"STORYSHOT_BROWSER": "", "PATH": "", "PLAYWRIGHT_BROWSERS_PATH": "none"},
            "storyshot install",
        ),
        (["--out", "."], {}, {}, "another folder"),
    ],
)
def test_a_run_that_cannot_be_trusted_is_exit_2(project, arguments, config, env, message):
    project.configure(**config)
    run = project.run(*arguments, env=env)
    assert (run.code, run.results) == (2, None)
    assert message in run.stderr


def test_a_baseline_that_is_an_lfs_pointer_names_the_fix(project):
    (project.folder / f"storyshot-baselines/default/{STATIC}.png").write_text(
        "version https://git-lfs.github.com/spec/v1\n"
    )
    run = project.run()
    assert run.code == 2
    assert "git lfs pull" in run.stderr
