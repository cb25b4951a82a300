import pytest

from tests.hosting.shooting import shoot
from tests.support.catalogs import subset


@pytest.fixture
def ladle(tmp_path):
    """The smallest real catalog, with one story."""
    return subset("ladle", ["contract--static"], tmp_path / "site")


@pytest.fixture(scope="session")
def static_pixels(tmp_path_factory):
    """The digest of `contract--static`, shot from a plain folder, by catalog."""
    known = {}

    def of(name):
        if name not in known:
            project = tmp_path_factory.mktemp("static")
            known[name] = shoot(project, subset(name, ["contract--static"], project / "site")).digests
        return known[name]

    return of
