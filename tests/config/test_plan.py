import pytest
from hypothesis import given
from hypothesis import strategies as st

from storyshot.plan import PlanError, by_file, shard_files
from tests.config.laws import quick
from tests.config.planning import modes, plan, story

THEMES = {"modes": {"light": {}, "dark": {"color_scheme": "dark", "globals": {"theme": "dark"}}}}


@pytest.mark.parametrize("last", range(1, 8))
def test_later_layers_win(last):
    def width(layer):
        return {"viewport": layer * 100} if layer <= last else {}

    config = width(1) | {
        "modes": {"one": width(2)},
        "stories": {"button-*": width(3), "*--primary": width(4), "other-*": {"viewport": 9}},
    }
    settings = modes(config, {"screenshot": width(6), "storyshot": width(7)}, pinned=width(5))
    assert settings["one"].viewport.width == last * 100


def test_without_modes_there_is_a_pinned_default():
    [(name, mode)] = modes().items()
    assert (name, mode.viewport.width, mode.locale, mode.timezone) == ("default", 1280, "en-US", "UTC")


def test_modes_add_up_and_merge_by_name():
    own = {"modes": {"dark": {"globals": {"brand": "b"}}, "print": {"media": "print"}}}
    found = modes(THEMES, {"storyshot": own})
    assert list(found) == ["light", "dark", "print"]
    assert (found["dark"].color_scheme, found["dark"].globals) == ("dark", {"theme": "dark", "brand": "b"})


def test_a_mode_is_dropped_limited_and_brought_back():
    assert list(modes(THEMES, {"storyshot": {"modes": {"dark": False}}})) == ["light"]
    assert list(modes({"modes": {"a": {"stories": "card-*"}, "b": {"stories": ["button-*"]}}})) == ["b"]
    dropped = THEMES | {"stories": {"*": {"modes": {"dark": False}}}}
    assert modes(dropped, {"storyshot": {"modes": {"dark": True}}})["dark"].color_scheme == "dark"


def test_no_story_vanishes_without_a_trace():
    assert list(modes({"modes": {"a": {"stories": "card-*"}}})) == ["default"]
    found = modes(THEMES, {"storyshot": {"modes": {"dark": False, "light": False}}})
    assert [mode.skip for mode in found.values()] == ["it drops every mode"] * 2


def test_lists_add_up_and_only_ignore_can_be_cleared():
    config = {"ignore": ".a", "redact": ".secret", "compare": {"threshold": 0.1}}
    more = modes(config, {"storyshot": {"ignore": ".b", "compare": {"max_diff_pixels": 2}}})["default"]
    assert [rule.selector for rule in more.ignore] == [".a", ".b"]
    assert (more.compare.threshold, more.compare.max_diff_pixels) == (0.1, 2)
    cleared = modes(config, {"storyshot": {"ignore": [], "redact": []}})["default"]
    assert (cleared.ignore, cleared.redact) == ([], [".secret"])


@pytest.mark.parametrize(("expires", "applies"), [("2027-01-02", True), ("2027-01-01", False)])
def test_suppressions_apply_through_their_last_day(expires, applies):
    until = {"reason": "flickers", "expires": expires}
    [shot] = plan({"ignore": [{"selector": ".a", **until}], "quarantine": until}).shots
    assert bool(shot.settings.ignore) == bool(shot.settings.quarantine) == applies
    assert len(shot.notes) == (0 if applies else 2)


def test_a_pinned_global_is_noted_where_it_wins():
    light, dark = plan(THEMES, globals={"theme": "light"}).shots
    assert light.notes == ()
    assert "pins the global theme" in dark.notes[0]


@pytest.mark.parametrize(("own", "message"), [({"dealy": 1}, "Did you mean 'delay'"), ("skip", "dictionary")])
def test_wrong_parameters_fail_the_story(own, message):
    with pytest.raises(PlanError, match=message):
        plan({}, {"storyshot": own})


@quick
@given(st.lists(st.integers(1, 12), max_size=30), st.integers(1, 8), st.randoms(use_true_random=False))
def test_shards_are_an_even_partition_by_file_in_any_index_order(sizes, total, random):
    stories = [story(f"{file}--{n}", f"{file}.jsx") for file, size in enumerate(sizes) for n in range(size)]

    def shards(order):
        return [{file[0].file for file in shard_files(by_file(order), n + 1, total)} for n in range(total)]

    split = shards(stories)
    assert sorted(file for shard in split for file in shard) == sorted({one.file for one in stories})
    assert shards(sorted(stories, key=lambda _, seeded=random.random: seeded())) == split
    # A file costs its stories and one document.
    loads = [len(shard) + sum(one.file in shard for one in stories) for shard in split]
    assert max(loads) - min(loads) <= max(sizes, default=0) + 1
