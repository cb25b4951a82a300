import re
import subprocess
import sys

import pytest

from tests.ci.github import ACTION, ROOT
from tests.ci.linting import lint

EXAMPLES = ROOT / "examples"


@pytest.mark.parametrize("file", sorted(EXAMPLES.glob("github*.yml")), ids=lambda file: file.name)
def test_example_workflows_pass_actionlint(file, tmp_path):
    assert lint(file.read_text(encoding="utf-8"), tmp_path) == ""


def test_the_linter_knows_the_actions_inputs(tmp_path):
    misspelt = (EXAMPLES / "github.yml").read_text(encoding="utf-8").replace("verify-only:", "verify:")
    assert 'input "verify" is not defined' in lint(misspelt, tmp_path)


def test_the_actions_steps_pass_actionlint(tmp_path):
    # actionlint checks scripts and expressions only in workflows, so the steps are put into one.
    inputs = {name: {"type": "string"} for name in ACTION["inputs"]}
    outputs = {name: output["value"] for name, output in ACTION["outputs"].items()}
    job = {"runs-on": "ubuntu-24.04", "outputs": outputs, "steps": ACTION["runs"]["steps"]}
    assert lint({"on": {"workflow_call": {"inputs": inputs}}, "jobs": {"action": job}}, tmp_path) == ""


@pytest.mark.parametrize(
    ("file", "schema"),
    [
        ("action.yml", "github-actions"),
        ("examples/gitlab.yml", "gitlab-ci"),
        ("examples/circleci.yml", "circle-ci"),
    ],
)
def test_files_fit_the_schema_of_their_ci_system(file, schema):
    command = [sys.executable, "-m", "check_jsonschema", "--builtin-schema", f"vendor.{schema}", ROOT / file]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


def test_the_docs_list_every_input_and_output():
    rows = re.findall(r"^\| (`.*?) \|", (ROOT / "docs/ci.md").read_text(encoding="utf-8"), re.MULTILINE)
    assert set(re.findall(r"`([\w-]+)`", " ".join(rows))) >= {*ACTION["inputs"], *ACTION["outputs"]}
