import pytest
from hypothesis import given
from hypothesis import strategies as st

from storyshot.config import Mode
from storyshot.foreign import TRANSLATIONS
from tests.config.laws import quick
from tests.config.planning import modes, plan


def carrying(key, value):
    tool, name = key.split(".")
    return {tool: {name: value}}


@pytest.mark.parametrize(
    "key",
    [
        *("chromatic.disable", "chromatic.disableSnapshot", "lostpixel.disable", "storyshots.disable"),
        *("loki.skip", "screenshot.skip", "percy.skip"),
    ],
)
def test_skips_say_who_asked_and_ours_wins(key):
    assert modes({}, carrying(key, True))["default"].skip == f"{key} is set"
    assert not modes({}, carrying(key, False))["default"].skip
    assert not modes({}, carrying(key, True) | {"storyshot": {"skip": False}})["default"].skip
    assert modes({"skip": True}, carrying(key, False))["default"].skip


@pytest.mark.parametrize(
    ("key", "value", "ours"),
    [
        ("chromatic.delay", 300, {"delay": 300}),
        ("chromatic.delay", 1000 / 3, {"delay": 333}),
        ("chromatic.ignoreSelectors", [".a", ".b"], {"ignore": [".a", ".b"]}),
        ("chromatic.cropToViewport", True, {"full_page": False}),
        ("chromatic.forcedColors", "active", {"forced_colors": "active"}),
        ("chromatic.prefersReducedMotion", "reduce", {"reduced_motion": "reduce"}),
        ("chromatic.media", "print", {"media": "print"}),
        ("chromatic.pauseAnimationAtEnd", True, {}),
        ("lostpixel.waitBeforeScreenshot", 300, {"delay": 300}),
        ("lostpixel.mask", [{"selector": ".a"}], {"ignore": ".a"}),
        ("lostpixel.elementLocator", ".a", {"selector": ".a"}),
        ("loki.chromeSelector", ".a", {"selector": ".a"}),
        ("screenshot.delay", 300, {"delay": 300}),
        ("screenshot.mask", ".a", {"ignore": ".a"}),
        ("screenshot.mask", {"selector": ".a", "color": "red"}, {"ignore": ".a"}),
        ("screenshot.viewport", {"width": 400, "height": 300}, {"viewport": "400x300"}),
        ("screenshot.viewport", "400x300", {"viewport": "400x300"}),
        ("screenshot.fullPage", False, {"full_page": False}),
        ("percy.waitForTimeout", 300, {"delay": 300}),
        ("percy.waitForSelector", ".a", {"wait_for": ".a"}),
        ("percy.scope", ".a", {"selector": ".a"}),
    ],
)
def test_a_setting_equals_ours(key, value, ours):
    found = plan({}, carrying(key, value))
    assert found.shots[0].settings.model_dump() == Mode.model_validate(ours).model_dump()
    assert found.warnings == []


@pytest.mark.parametrize(
    "key", ["chromatic.viewports", "lostpixel.breakpoints", "percy.widths", "screenshot.viewports"]
)
def test_widths_become_modes(key):
    found = modes({}, carrying(key, [400, 800]))
    assert {name: mode.viewport.width for name, mode in found.items()} == {"400px": 400, "800px": 800}


@pytest.mark.parametrize("key", ["chromatic.modes", "argos.modes"])
def test_modes_set_the_browser_and_the_globals(key):
    theirs = {
        "night/de": {"colorScheme": "dark", "hasTouch": True, "locale": "de_DE", "theme": "dark"},
        "own words": {"colorScheme": "dimmed", "locale": "pseudo language"},
        "off": {"disable": True},
        "also off": {"disabled": True},
    }
    night, own = (found := modes({}, carrying(key, theirs))).values()
    assert list(found) == ["night-de", "own words"]
    assert (night.color_scheme, night.has_touch, night.locale) == ("dark", True, "de-DE")
    assert night.globals == {"locale": "de_DE", "theme": "dark"}
    assert (own.color_scheme, own.locale, own.globals) == ("light", "en-US", theirs["own words"])


@pytest.mark.parametrize(
    ("viewport", "size"),
    [
        (500, (500, 720)),
        ("500px", (500, 720)),
        ({"width": 500, "height": 400}, (500, 400)),
        ("phone", (320, 568)),
        ({"value": "phone", "isRotated": True}, (568, 320)),
        ("unknown", (1280, 720)),
    ],
)
def test_the_viewports_of_a_mode(viewport, size):
    found = modes({}, carrying("chromatic.modes", {"a": {"viewport": viewport}}))["a"].viewport
    assert (found.width, found.height) == size


def test_masks_add_up_across_tools():
    found = modes(
        {"ignore": ".a"},
        {"lostpixel": {"mask": [{"selector": ".b"}]}, "chromatic": {"ignoreSelectors": [".c"]}},
    )
    assert [rule.selector for rule in found["default"].ignore] == [".a", ".b", ".c"]


@pytest.mark.parametrize(
    ("key", "value", "ours"),
    [
        ("chromatic.diffThreshold", 0.5, {"threshold": 0.45}),
        ("chromatic.diffIncludeAntiAliasing", False, {"ignore_antialiasing": True}),
        ("lostpixel.threshold", 0.1, {"max_diff_ratio": 0.1}),
        ("lostpixel.threshold", 20, {"max_diff_pixels": 20}),
    ],
)
def test_tolerances_apply_only_on_opt_in(key, value, ours):
    strict = plan({}, carrying(key, value))
    assert strict.shots[0].settings.compare.model_dump(exclude_defaults=True) == {}
    assert "foreign_tolerances" in strict.warnings[0]
    loose = modes({"foreign_tolerances": True}, carrying(key, value))["default"]
    assert loose.compare.model_dump(exclude_defaults=True) == ours


@pytest.mark.parametrize(
    ("key", "value"),
    [
        ("percy.percyCSS", "a {}"),
        ("lostpixel.extraShots", [{}]),
        ("screenshot.remove", ".a"),
        ("screenshot.viewport", "iPhone 5"),
        ("chromatic.pauseAnimationAtEnd", False),
        ("chromatic.delay", "soon"),
    ],
)
def test_what_is_not_honoured_is_said(key, value):
    assert plan({}, carrying(key, value)).warnings == [f"`{key}` is not honoured"]


_JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text(max_size=4),
    lambda inner: (
        st.lists(inner, max_size=2)
        | st.dictionaries(
            st.sampled_from(["", "width", "value", "selector", "viewport", "locale"]), inner, max_size=2
        )
    ),
    max_leaves=4,
)


@quick
@given(_JSON)
def test_no_value_written_for_another_tool_fails_a_story(value):
    parameters = {tool: dict.fromkeys(keys, value) for tool, keys in TRANSLATIONS.items()}
    assert plan({"foreign_tolerances": True}, parameters).shots
