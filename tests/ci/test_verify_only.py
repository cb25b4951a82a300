import os
import shutil
import subprocess
import sys

import pytest

from storyshot.baselines import FileStore
from storyshot.errors import StoryshotError
from storyshot.results import ResultsFolder
from tests.ci.projects import READABLE, STATIC, add_to_head, contents, statuses
from tests.support.cli import storyshot
from tests.support.results import ResultsBuilder, typical_run

QUEUE = {"CI": "true", "GITHUB_EVENT_NAME": "merge_group"}
QUEUE_BRANCH = "gh-readonly-queue/release/2.x/pr-104-" + "a" * 40


@pytest.fixture
def write_baseline(tmp_path, monkeypatch):
    def write(variables, **permission):
        run = ResultsBuilder(tmp_path)
        image = run.folder.read_image(run.new("light/a").candidate)
        for name, value in variables.items():
            monkeypatch.setenv(name, value)
        store = FileStore(run.store.root, **permission)
        store.write({"light/a": image})
        return store.stems()

    return write


@pytest.mark.parametrize(
    ("variable", "value"),
    [
        ("STORYSHOT_VERIFY_ONLY", "1"),
        ("GITHUB_EVENT_NAME", "merge_group"),
        ("GITHUB_REF", f"refs/heads/{QUEUE_BRANCH}"),
        ("CIRCLE_BRANCH", QUEUE_BRANCH),
        ("BUILDKITE_BRANCH", QUEUE_BRANCH),
        ("GIT_BRANCH", f"origin/{QUEUE_BRANCH}"),
        ("CI_MERGE_REQUEST_EVENT_TYPE", "merge_train"),
        ("GITHUB_HEAD_REF", "mergify/merge-queue/4f9a1c"),
        ("GITHUB_HEAD_REF", "tmp-mergify/merge-queue/4f9a1c"),
        ("GITHUB_HEAD_REF", "gtmq_spec_4f9a1c"),
    ],
)
def test_each_sign_of_a_queue_stops_the_store_whatever_else_is_said(write_baseline, variable, value):
    with pytest.raises(StoryshotError, match=f"verify-only run .{variable}"):
        write_baseline({"STORYSHOT_VERIFY_ONLY": "0", variable: value}, allow_ci_write=True)


@pytest.mark.parametrize(
    "variables",
    [
        {"GITHUB_EVENT_NAME": "pull_request", "GITHUB_HEAD_REF": "fix/gh-readonly-queue/docs"},
        {"CI_MERGE_REQUEST_EVENT_TYPE": "merged_result"},
        {"CIRCLE_BRANCH": "staging", "GITHUB_HEAD_REF": ""},
    ],
)
def test_ordinary_ci_writes_only_when_allowed(write_baseline, variables):
    with pytest.raises(StoryshotError, match="--allow-ci-write"):
        write_baseline(variables | {"CI": "true"})
    assert write_baseline(variables | {"CI": "true"}, allow_ci_write=True) == ["light/a"]


@pytest.mark.parametrize(
    "command",
    [
        "accept --all --new-renderer --allow-ci-write",
        "review --terminal --allow-ci-write",
        "review --no-open --allow-ci-write",
        "baselines migrate --to=git --allow-ci-write",
        "baselines push --config=git.yaml --allow-ci-write",
        "baselines prune --config=git.yaml --apply --allow-ci-write",
    ],
)
def test_every_writing_command_exits_2(tmp_path, command):
    subprocess.run(["git", "init", "--quiet", tmp_path], check=True)
    (tmp_path / "git.yaml").write_text("{images: git, baselines: pointers}")
    typical_run(tmp_path)
    before = contents(tmp_path)
    done = storyshot(*command.split(), cwd=tmp_path, env=QUEUE, stdin="a\n" * 20)
    assert (done.returncode, "verify-only" in done.stderr) == (2, True), done.stderr
    assert contents(tmp_path) == before


@pytest.mark.parametrize(
    ("options", "variables"), [("--verify-only --story=contract-*", {}), ("--mode=default", QUEUE)]
)
def test_filters_are_refused(accepted_project, tmp_path, options, variables):
    done = storyshot("run", *options.split(), "--out", tmp_path, cwd=accepted_project, env=variables)
    assert done.returncode == 2
    assert "verify-only" in done.stderr.lower()


def test_a_missing_baseline_fails_and_is_not_written(project):
    shutil.rmtree(project / "storyshot-baselines")
    assert storyshot("run", "--verify-only", cwd=project).returncode == 1
    assert statuses(project / "storyshot-results") == {STATIC: "new", READABLE: "new"}
    assert not (project / "storyshot-baselines").exists()


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no read-only folders")
def test_a_read_only_checkout_is_enough(project, tmp_path):
    subprocess.run(["chmod", "-R", "a-w", project], check=True)
    # Root obeys file modes once it has given up the capability to override them.
    bound = (
        ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override"] if os.geteuid() == 0 else []
    )

    def run(*command):
        return subprocess.run([*bound, *command], cwd=project, env=os.environ | QUEUE, capture_output=True)

    assert b"denied" in run("touch", "probe").stderr
    done = run(sys.executable, "-m", "storyshot", "run", "--out", tmp_path / "out")
    assert done.returncode == 0, done.stderr
    assert ResultsFolder(tmp_path / "out").load().verify_only


def test_two_changes_that_pass_alone_fail_together(project, tmp_path):
    defines_token = "<style>:root { --frame: 2px solid red }</style>"
    uses_token = "<style>#storybook-root { outline: var(--frame, none) }</style>"
    other = shutil.copytree(project, tmp_path / "other pull request")
    for checkout, change in ((project, defines_token), (other, uses_token)):
        add_to_head(checkout, change)
        assert storyshot("run", cwd=checkout, env={"CI": "true"}).returncode == 0

    add_to_head(project, uses_token)
    kept = [project / "storyshot-baselines", project / ".storyshot-cache"]
    before = list(map(contents, kept))
    assert storyshot("run", cwd=project, env=QUEUE).returncode == 1
    assert statuses(project / "storyshot-results") == {STATIC: "changed", READABLE: "changed"}
    assert list(map(contents, kept)) == before
