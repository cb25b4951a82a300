import json
import subprocess
from pathlib import Path

import pytest
import yaml

from storyshot.config import load_config
from storyshot.errors import StoryshotError
from storyshot.onboarding.init import set_up
from tests.ci.github import ROOT
from tests.ci.linting import lint
from tests.ci.projects import contents
from tests.support.cli import storyshot

pytestmark = pytest.mark.usefixtures("in_tmp_path")

WORKFLOW = Path(".github/workflows/storyshot.yml")
STORYBOOK = json.dumps({"scripts": {"dev": "storybook dev", "build-storybook": "storybook build"}})


def write(files):
    for name, text in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text, encoding="utf-8")


def commands(workflow):
    (job,) = yaml.safe_load(workflow.read_bytes())["jobs"].values()
    return [(step["run"], step.get("working-directory")) for step in job["steps"] if "run" in step]


def test_it_writes_the_example_workflow_and_says_what_to_fill_in():
    write({"package.json": STORYBOOK, "package-lock.json": "{}"})
    done = storyshot("init")
    assert (done.returncode, done.stdout) == (0, "")
    assert "Fill in OWNER/storyshot@REF" in done.stderr
    assert load_config().catalog == "storybook-static"
    assert WORKFLOW.read_text() == (ROOT / "examples/github.yml").read_text()


@pytest.mark.parametrize(
    ("files", "catalog", "build"),
    [
        (
            {
                "package.json": '\ufeff{"scripts": {"docs": "tsc && storybook build -o \'out: #1\'"}}',
                "yarn.lock": "",
            },
            "out: #1",
            "yarn run docs",
        ),
        ({"package.json": '{"devDependencies": {"@ladle/react": "5"}}'}, "build", "npx ladle build"),
        (
            {"histoire.config.ts": "export default { outDir: 'café' }", "bun.lock": ""},
            "café",
            "bunx histoire build",
        ),
    ],
)
def test_it_finds_how_the_catalog_is_built(files, catalog, build):
    write(files)
    list(set_up())
    assert load_config().catalog == catalog
    assert commands(WORKFLOW)[-1] == (build, None)


def test_in_a_monorepo_the_workflow_goes_to_the_root(tmp_path, monkeypatch):
    git = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.com"]
    subprocess.run([*git, "init", "--quiet", "--initial-branch=master"], check=True)
    subprocess.run([*git, "commit", "--quiet", "--allow-empty", "--message=Start"], check=True)
    write({"pnpm-lock.yaml": "", ".nvmrc": "24", "packages/my ui/package.json": STORYBOOK})
    monkeypatch.chdir("packages/my ui")
    list(set_up())

    workflow = tmp_path / ".github/workflows/storyshot-packages-my-ui.yml"
    assert commands(workflow)[-2:] == [
        ("pnpm install --frozen-lockfile", None),
        ("pnpm run build-storybook", "packages/my ui"),
    ]
    assert "branches: [master]" in workflow.read_text()
    assert lint(workflow.read_text(), tmp_path / "lint") == ""


def test_a_named_action_leaves_nothing_to_fill_in():
    write({"package.json": STORYBOOK})
    said = "\n".join(set_up(action="acme/storyshot@v1"))
    assert "uses: acme/storyshot@v1" in WORKFLOW.read_text()
    assert "fill in" not in (said + WORKFLOW.read_text()).lower()


@pytest.mark.parametrize("workflow", [WORKFLOW, WORKFLOW.with_name("ci.yaml")])
def test_it_overwrites_nothing(tmp_path, workflow):
    write({"package.json": STORYBOOK, "storyshot.yml": "delay: 1", workflow: "- run: storyshot run"})
    before = contents(tmp_path)
    assert sum(line.startswith("Kept") for line in set_up()) == 2
    assert contents(tmp_path) == before


@pytest.mark.parametrize(
    ("manifest", "message"), [("{}", "Found no Storybook"), ("[", "not a valid package")]
)
def test_without_a_catalog_it_writes_nothing(tmp_path, manifest, message):
    write({"package.json": manifest})
    with pytest.raises(StoryshotError, match=message):
        list(set_up())
    assert [path.name for path in tmp_path.iterdir()] == ["package.json"]
