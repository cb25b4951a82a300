import shutil

import pytest

from storyshot.config import load_config
from storyshot.errors import StoryshotError
from storyshot.merge import merge_shards
from storyshot.results import ResultsFolder, Scope
from tests.support.cli import storyshot
from tests.support.results import MAC, ResultsBuilder

pytestmark = pytest.mark.usefixtures("in_tmp_path")

STORIES = ("a--one", "a--two", "b--one")


@pytest.fixture
def shard(tmp_path):
    """Makes a shard's folder from statuses by story."""

    def make(number, statuses, *, out=None, scope=None, **fields):
        run = ResultsBuilder(tmp_path, out=out or f"shard {number}")
        for story, status in statuses.items():
            getattr(run, status)(f"light/{story}")
        stories = dict.fromkeys(STORIES) | {story: ["light"] for story in statuses}
        usual = {"shard": (number, 2), "commit": "c1", "index_digest": "i1", "config_digest": "g1"}
        run.save(scope=Scope(stories=stories, **usual | (scope or {})), **fields)
        return run.folder.path

    return make


def test_folders_and_zips_become_one_folder_that_can_be_accepted(shard, tmp_path):
    first = shard(1, {"a--one": "changed", "a--two": "flaky"})
    second = shutil.make_archive(tmp_path / "second", "zip", shard(2, {"b--one": "new"}))
    old = ResultsBuilder(tmp_path, out="unused")
    old.baseline("light/gone--story")
    old.baseline("dark/b--one")

    assert storyshot("merge", second, first, "--out", "all").returncode == 1

    shutil.rmtree(first)
    folder = ResultsFolder(tmp_path / "all")
    results = folder.load()
    assert {shot.key: shot.status for shot in results.shots} == {
        "light/a--one": "changed",
        "light/a--two": "flaky",
        "light/b--one": "new",
        "light/gone--story": "removed",
        "dark/b--one": "removed",
    }
    assert results.scope.shard is None
    assert (folder.path / "report.html").exists()
    (flaky,) = (shot for shot in results.shots if shot.status == "flaky")
    assert len(set(map(folder.read_image, flaky.takes))) == 2
    storyshot("accept", "--all", "--from", "all")
    assert old.store.stems() == ["light/a--one", "light/b--one"]


def test_a_baseline_whose_story_no_shard_could_load_is_not_removed(shard, tmp_path):
    ResultsBuilder(tmp_path, out="unused").baseline("dark/b--one")
    results = merge_shards([shard(1, {"a--one": "passed"}), shard(2, {})], load_config())
    assert results.counts == {"passed": 1}


def test_different_renderers_are_a_warning(shard):
    shards = [shard(1, {"a--one": "passed"}), shard(2, {"b--one": "passed"}, renderer=MAC)]
    results = merge_shards(shards, load_config())
    assert results.exit_code == 0
    assert "different renderers" in results.warnings[0]


@pytest.mark.parametrize(
    ("second", "message"),
    [
        ({"scope": {"shard": (1, 2)}}, "Shard 1/2 is repeated"),
        ({"scope": {"shard": (2, 3)}}, "not one of 2"),
        ({"scope": {"shard": (3, 2)}}, "not one of 2"),
        ({"scope": {"shard": None}}, "is not a shard"),
        ({"scope": {"commit": "c2"}}, "different commits"),
        ({"scope": {"index_digest": "i2"}}, "different story indexes"),
        ({"scope": {"config_digest": "g2"}}, "different configs"),
        ({"scope": {"mode_filter": ["dark"]}}, "different filters"),
        ({"verify_only": True}, "different verify-only settings"),
        ({"storyshot": "9.0"}, "different storyshot versions"),
        ({"statuses": {"a--one": "passed"}}, "More than one shard holds light/a--one"),
        ({"statuses": {"A--One": "passed"}}, "would share one baseline"),
        ({"out": "storyshot-results"}, "Give another --out"),
    ],
)
def test_shards_that_are_not_one_run_are_refused(shard, second, message):
    shards = [shard(1, {"a--one": "passed"}), shard(2, **{"statuses": {"b--one": "passed"}} | second)]
    with pytest.raises(StoryshotError, match=message):
        merge_shards(shards, load_config())
    assert all((folder / "results.json").exists() for folder in shards)


@pytest.mark.parametrize(
    ("variable", "value", "message"),
    [("GITHUB_SHA", "c2", "this job checks c2"), ("GITHUB_EVENT_NAME", "merge_group", "the shards were not")],
)
def test_shards_must_fit_the_job_that_merges_them(shard, monkeypatch, variable, value, message):
    shards = [shard(1, {"a--one": "passed"}), shard(2, {})]
    monkeypatch.setenv(variable, value)
    with pytest.raises(StoryshotError, match=message):
        merge_shards(shards, load_config())


def test_a_run_without_a_shot_does_not_pass(shard):
    with pytest.raises(StoryshotError, match="No shard took a shot"):
        merge_shards([shard(1, {"a--one": "skipped"}), shard(2, {})], load_config())


def test_a_shard_that_lost_an_image_leaves_no_verdict(shard, tmp_path):
    shards = [shard(1, {"a--one": "new"}), shard(2, {})]
    shutil.rmtree(shards[0] / "candidates")
    with pytest.raises(StoryshotError, match="is not a file"):
        merge_shards(shards, load_config())
    assert not (tmp_path / "storyshot-results/results.json").exists()


def test_a_missing_shard_is_exit_2(shard):
    done = storyshot("merge", shard(1, {"a--one": "passed"}))
    assert done.returncode == 2
    assert "Shard 2/2 is missing" in done.stderr
