import pytest

from storyshot.removed import add_removed
from storyshot.results import Results, Scope
from tests.support.results import ResultsBuilder

BASELINES = ["dark/a", "dark/b|c", "light/a", "light/b|c"]
BOTH = ["light", "dark"]


@pytest.fixture
def run(tmp_path):
    run = ResultsBuilder(tmp_path)
    for key in BASELINES:
        run.baseline(key)
    return run


def removed(run, **scope):
    results = Results(shots=run.shots, scope=Scope(**scope))
    add_removed(results, run.store, run.folder)
    return {shot.key: shot for shot in results.shots if shot.status == "removed"}


@pytest.mark.parametrize(
    ("scope", "keys"),
    [
        ({"stories": {"a": BOTH, "b|c": BOTH}}, []),
        ({"stories": {"a": BOTH}}, ["dark/b|c", "light/b|c"]),
        ({"stories": {"a": ["light"], "b|c": ["dark"]}}, ["dark/a", "light/b|c"]),
        ({"stories": {"a": None, "b|c": None}}, []),
        ({"stories": {"a": ["light"]}, "story_filter": ["a"]}, ["dark/a"]),
        ({"stories": {"a": ["light"]}, "mode_filter": ["light"]}, ["light/b|c"]),
        ({"stories": {"a": None, "b|c": ["dark"]}, "story_filter": ["b|*"]}, ["light/b|c"]),
    ],
    ids=[
        "all there",
        "story gone",
        "mode gone",
        "error or unseen",
        "story filter",
        "mode filter",
        "unsafe id",
    ],
)
def test_only_what_the_run_saw_to_be_gone_is_removed(run, scope, keys):
    assert sorted(removed(run, **scope)) == keys


def test_a_newly_skipped_shot_is_removed_even_in_quarantine(run):
    run.skipped("dark/a", quarantine="flickers")
    [shot] = removed(run, stories={"a": ["light"], "b|c": BOTH}).values()
    assert shot is run.shots[0]
    assert shot.fails
    assert run.folder.read_image(shot.baseline) == run.store.path("dark/a").read_bytes()


def test_a_copied_baseline_is_known_by_its_file_and_not_by_what_it_claims(run):
    run.store.path("dark/copy").write_bytes(run.store.path("dark/a").read_bytes())
    assert list(removed(run, stories={"a": BOTH, "b|c": BOTH})) == ["dark/copy"]
