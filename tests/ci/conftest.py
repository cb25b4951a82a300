import shutil

import pytest

from tests.support.catalogs import subset
from tests.support.cli import storyshot


@pytest.fixture(scope="session")
def accepted_project(tmp_path_factory):
    """A Storybook of two stories in two files, with its baselines and no git history."""
    project = tmp_path_factory.mktemp("accepted")
    subset("storybook-11", ["contract--static", "faults-contrast--readable"], project / "storybook-static")
    (project / "storyshot.yaml").write_text("viewport: 400x200\nworkers: 1\n")
    assert storyshot("run", "--no-cache", cwd=project).returncode == 1
    assert storyshot("accept", "--all", cwd=project).returncode == 0
    shutil.rmtree(project / "storyshot-results")
    return project


@pytest.fixture
def project(accepted_project, tmp_path):
    return shutil.copytree(accepted_project, tmp_path / "checkout" / "design systém")
