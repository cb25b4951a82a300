from storyshot.explain import pair_renames
from storyshot.review.groups import group_shots
from tests.support.results import DARK_BLUE, ResultsBuilder, picture

ORIGIN = {"file": "Tag.stories.js", "export_name": "Plain"}


def paired(run):
    results = run.save()
    pair_renames(results, run.folder)
    return results, {shot.key: shot.moved_from for shot in results.shots if shot.status == "new"}


def test_the_same_pixels_are_one_move(tmp_path):
    run = ResultsBuilder(tmp_path)
    for name in ("a", "b"):
        run.removed(f"light/old--{name}", picture(label=name))
        run.new(f"light/new--{name}", picture(label=name))
    results, pairs = paired(run)
    assert pairs == {"light/new--a": "light/old--a", "light/new--b": "light/old--b"}
    assert [(group.status, group.keys) for group in group_shots(results)] == [("moved", list(pairs))]


def test_a_rename_that_also_changed_shows_its_diff(tmp_path):
    run = ResultsBuilder(tmp_path)
    old = run.removed("light/old--plain", picture(), **ORIGIN)
    old.file = old.export_name = None  # Only the baseline itself still knows them.
    run.new("light/new--plain", picture(DARK_BLUE), **ORIGIN)
    results, pairs = paired(run)
    shot = results.shots[1]
    assert pairs == {"light/new--plain": "light/old--plain"}
    assert (shot.baseline, shot.baseline_sha256) == (old.baseline, None)
    assert [region.box for region in shot.regions] == [(16, 16, 120, 40)]
    assert run.folder.read_image(shot.diff)
    assert [group.status for group in group_shots(results)] == ["changed"]


def test_pairs_stay_within_a_mode_and_use_each_shot_once(tmp_path):
    run = ResultsBuilder(tmp_path)
    run.removed("light/old--small", picture())
    run.removed("light/old--large", picture())
    for key in ("dark/new--large", "light/new--large", "light/new--small", "light/new--third"):
        run.new(key, picture())
    assert list(paired(run)[1].values()) == [None, "light/old--large", "light/old--small", None]


def test_unrelated_shots_stay_apart(tmp_path):
    run = ResultsBuilder(tmp_path)
    run.removed("light/banner--legacy")
    run.new("light/badge--plain")
    assert paired(run)[1] == {"light/badge--plain": None}
