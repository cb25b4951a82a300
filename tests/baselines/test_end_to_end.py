import pytest

from storyshot.results import ResultsFolder
from tests.support.catalogs import plant, subset
from tests.support.cli import storyshot


@pytest.fixture
def catalog(tmp_path):
    return subset("ladle", ["contract--static"], tmp_path / "catalog")


def run(clone, catalog):
    """The exit code, and the one shot."""
    done = storyshot("run", catalog, "--offline", "--workers", "1", cwd=clone.path)
    assert done.returncode != 2, done.stderr
    [shot] = ResultsFolder(clone.path / "storyshot-results").load().shots
    return done.returncode, shot


def test_from_the_first_run_to_a_change_and_its_acceptance_in_a_fork(remote, author, catalog):
    assert run(author, catalog)[1].status == "new"
    assert storyshot("accept", "--all", cwd=author.path).returncode == 0
    assert storyshot("baselines", "push", cwd=author.path).returncode == 0
    author.commit()
    author.git("push", "origin", "main")

    fork = remote.clone("fork", "--depth=1")
    code, shot = run(fork, catalog)
    assert (code, shot.status, fork.store().is_local(shot.key)) == (0, "passed", False)
    plant(catalog)
    code, shot = run(fork, catalog)
    assert (code, shot.status) == (1, "changed")
    assert (fork.path / "storyshot-results" / shot.baseline).read_bytes() == author.images()[shot.key]
    assert fork.git("status", "--porcelain") == ""

    assert storyshot("accept", "--all", cwd=fork.path).returncode == 0
    fork.commit()
    author.git("pull", fork.path, "main")
    assert run(author, catalog)[0] == 0
    assert author.store().unpublished() == [shot.key]
    assert storyshot("baselines", "push", "--from", "storyshot-results", cwd=author.path).returncode == 0
    assert author.store().read(shot.key).description.key == shot.key
