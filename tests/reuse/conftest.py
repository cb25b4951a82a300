from functools import cache

import pytest

from benchmarks.reuse_soundness import STORIES, Change, Project


@pytest.fixture(scope="session")
def accepted(tmp_path_factory):
    """Gives the project of a fixture after its first run, with every shot accepted. Copy it before use."""

    @cache
    def of(fixture):
        project = Project(fixture, tmp_path_factory.mktemp(fixture), STORIES).built(Change())
        results = project.run()
        assert set(results.counts) == {"new"}
        project.accept(results)
        return project

    return of


@pytest.fixture
def project(accepted, tmp_path):
    return accepted("storybook-10").copy(tmp_path / "naïve project")
