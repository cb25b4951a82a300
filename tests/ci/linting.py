"""Lints workflows with actionlint, against this repository's own action.yml."""

import os
import shutil
import subprocess

import yaml

from storyshot.onboarding.workflows import PLACEHOLDER
from tests.ci.github import ROOT


def lint(workflow, scratch):
    """actionlint's complaints. It reads an action only through a workflow that uses it from a local path."""
    path = os.pathsep.join([str(ROOT / ".tools"), os.environ["PATH"]])
    actionlint = shutil.which("actionlint", path=path)
    assert actionlint, "Run scripts/install_actionlint."
    (scratch / ".git").mkdir(parents=True)
    (scratch / ".github/workflows").mkdir(parents=True)
    shutil.copy(ROOT / "action.yml", scratch)
    text = workflow if isinstance(workflow, str) else yaml.safe_dump(workflow)
    (scratch / ".github/workflows/test.yml").write_text(text.replace(PLACEHOLDER, "./"), encoding="utf-8")
    done = subprocess.run(
        [actionlint], cwd=scratch, env=os.environ | {"PATH": path}, capture_output=True, text=True
    )
    return done.stdout + done.stderr
