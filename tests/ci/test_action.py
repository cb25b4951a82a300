import re
import shlex
import shutil
from pathlib import Path

import pytest

from storyshot.results import ResultsFolder
from tests.ci.github import ACTION, TOKEN, GitHub, merge_group, pull_request, push
from tests.ci.projects import READABLE, STATIC, contents, statuses
from tests.support.catalogs import plant
from tests.support.cli import storyshot


@pytest.fixture
def github(tmp_path):
    with GitHub(tmp_path).serving() as github:
        yield github


def test_no_expression_is_pasted_into_a_script():
    assert not [step for step in ACTION["runs"]["steps"] if "${{" in step.get("run", "")]


def test_a_pull_request_goes_red_is_accepted_from_its_artifact_and_goes_green(github, project):
    plant(project / "storybook-static")
    quoted = {"id": 1, "user": {"type": "User"}, "body": "<!-- storyshot: storyshot-results -->"}
    github.comments = [quoted | {"id": number} for number in range(1, 101)]
    event = pull_request("fix/$(echo expanded)")
    inputs = {"working-directory": project.name, "comment": "true"}
    baselines = contents(project / "storyshot-baselines")

    red = github.run(project.parent, event, inputs)
    assert red.code == 1, red.log
    assert {name: red.outputs[name] for name in ("verdict", "exit-code", "changed", "passed", "new")} == {
        "verdict": "failed",
        "exit-code": "1",
        "changed": "1",
        "passed": "1",
        "new": "0",
    }
    assert re.search(r"^::error file=design systém/src/contract/\w+\.stories\.jsx,", red.log, re.MULTILINE)
    assert red.outputs["artifact-url"] in red.summary
    assert red.summary.strip() in github.comments[100]["body"]
    assert Path(red.outputs["results"], "storyshot.sarif").exists()
    assert TOKEN not in red.log + red.summary
    assert contents(project / "storyshot-baselines") == baselines

    change_folder, download, review = map(shlex.split, red.summary.split("```")[1].splitlines()[1:])
    assert change_folder == ["cd", project.name]
    shutil.copytree(github.artifacts[download[download.index("--name") + 1]], project / download[-1])
    assert storyshot("accept", "--all", *review[2:], cwd=project).returncode == 0

    shutil.rmtree(project / ".storyshot-cache", ignore_errors=True)
    github.run_id += 1
    green = github.run(project.parent, event, inputs)
    assert (green.code, green.outputs["verdict"]) == (0, "passed"), green.log
    assert len(github.comments) == 101
    assert "storyshot: passed" in github.comments[100]["body"]
    assert github.comments[0] == quoted
    assert "2 passes reused" in green.summary


def test_a_refused_comment_does_not_change_the_verdict_of_a_fork(github, project):
    github.read_only_token = True
    github.comments = [{"id": 1, "user": {"type": "Bot"}, "body": "<!-- storyshot: storyshot-results -->"}]
    outcome = github.run(project, pull_request(fork=True), {"comment": "true", "cache": "false"})
    assert outcome.code == 0, outcome.log
    assert "::warning title=storyshot::The comment was not written" in outcome.log
    assert "storyshot: passed" in outcome.summary
    assert not github.caches


def test_shards_in_a_merge_queue_are_verify_only_and_all_must_arrive(github, project):
    plant(project / "storybook-static")
    before = contents(project)

    def job(**inputs):
        return github.run(project, merge_group(), {"comment": "true", "verify-only": "false"} | inputs)

    first = job(shard="1/2")
    early = job(merge="true")
    assert (early.code, early.outputs["verdict"]) == (2, "error")
    assert "Shard 2/2 is missing" in early.summary

    second = job(shard="2/2")
    assert sorted([first.code, second.code]) == [0, 1]
    assert "::error" not in first.log + second.log
    merged = job(merge="true")
    assert merged.code == 1, merged.log
    assert statuses(github.artifacts["storyshot-results"]) == {STATIC: "changed", READABLE: "passed"}
    assert ResultsFolder(github.artifacts["storyshot-results"]).load().verify_only
    assert (github.requests, github.caches) == ([], {})
    assert contents(project) == before


def test_the_action_installs_itself_and_verifies_a_push(github, project):
    outcome = github.run(project, push(), {"verify-only": "true"}, install=True)
    assert outcome.code == 0, outcome.log
    assert "2 passed. Verify-only." in outcome.summary
    assert (github.requests, github.caches) == ([], {})


@pytest.mark.parametrize(
    ("inputs", "message"),
    [
        ({"verify-only": "yes"}, "Write true or false"),
        ({"args": "--shard=1/2"}, "Use the input `shard`"),
        ({"merge": "true"}, "No artifact matches"),
        ({"args": "--help"}, "no verdict"),
        ({"catalog": "$(touch expanded)"}, "$(touch expanded)"),
    ],
)
def test_a_job_that_cannot_be_done_is_exit_2_with_its_cause(github, tmp_path, inputs, message):
    outcome = github.run(tmp_path, pull_request(), inputs)
    assert (outcome.code, outcome.outputs["verdict"], outcome.outputs["exit-code"]) == (2, "error", "2")
    assert message in outcome.summary
    assert "::error title=storyshot::" in outcome.log
    assert not github.artifacts
    assert not (tmp_path / "expanded").exists()
