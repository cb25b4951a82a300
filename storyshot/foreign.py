"""Translates what stories already say to other visual testers into storyshot's own keys."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from storyshot.config import Mode, StoryOptions, Viewport
from storyshot_discovery import merge

Keys = dict[str, Any]
Sizes = dict[str, Any]
Translate = Callable[[Any, Sizes], Keys]
"""Takes a value and the catalog's named viewports. Raises for a value that has no counterpart."""

# Chromatic measures colour in YIQ; this is the nearest scale to ours for greys.
_YIQ_TO_OKLAB = 0.9


def _as(key: str) -> Translate:
    return lambda value, _: {key: value}


def _step(action: str) -> Translate:
    return lambda selector, _: {"steps": [{action: selector}] if selector else []}


def _delay(value: Any, _: Sizes) -> Keys:
    return {"delay": round(value) if isinstance(value, float) else value}


def _skip(value: Any, _: Sizes) -> Keys:
    if isinstance(value, dict | list):
        raise TypeError
    return {"skip": bool(value)}


def _size(value: Any, sizes: Sizes) -> Keys:
    if isinstance(value, dict):
        if "value" not in value:
            return _sides(value)
        size = _size(value["value"], sizes)
        return {"width": size["height"], "height": size["width"]} if value.get("isRotated") else size
    return _sides(sizes.get(value) or Viewport.expand(value))


def _sides(size: Keys) -> Keys:
    return {side: int(str(size[side]).removesuffix("px")) for side in ("width", "height") if size.get(side)}


def _viewport(value: Any, sizes: Sizes) -> Keys:
    extras = {"deviceScaleFactor", "isMobile", "hasTouch"} & set(value if isinstance(value, dict) else ())
    if any(value[extra] not in (1, False) for extra in extras):
        raise ValueError
    return {"viewport": _size(value, sizes)}


def _label(size: Keys) -> str:
    return f"{size['width']}x{size['height']}" if "height" in size else f"{size['width']}px"


def _viewports(value: Any, sizes: Sizes) -> Keys:
    named = value if isinstance(value, dict) else {_label(_size(one, sizes)): one for one in value}
    return {"modes": {name: {"viewport": _size(one, sizes)} for name, one in named.items()}}


def _mode(settings: Keys, sizes: Sizes) -> Keys | bool:
    if settings.get("disable") or settings.get("disabled"):
        return False
    mode: Keys = {}
    if "viewport" in settings:
        with suppress(ValueError):  # Storybook ignores a name that it does not know, too.
            mode["viewport"] = _size(settings["viewport"], sizes)
    # Projects also use these names for globals, whose values may mean nothing to a browser.
    for key in settings.keys() & {"colorScheme", "hasTouch", "locale"}:
        value = str(settings[key]).replace("_", "-") if key == "locale" else settings[key]
        with suppress(ValueError):
            Mode.model_validate({key: value})
            mode[key] = value
    used = {"viewport", "disable", "disabled", *mode} - {"locale"}
    return mode | {"globals": {key: value for key, value in settings.items() if key not in used}}


def _modes(value: Any, sizes: Sizes) -> Keys:
    return {"modes": {name.replace("/", "-"): _mode(mode, sizes) for name, mode in value.items()}}


def _masks(value: Any, _: Sizes) -> Keys:
    masks = value if isinstance(value, list) else [value]
    return {"ignore": [mask["selector"] if isinstance(mask, dict) else mask for mask in masks]}


def _only(expected: Any) -> Translate:
    """For a key of which storyshot always behaves as one value."""
    return lambda value, _: {expected: {}}[value]


def _pixel_allowance(value: Any, _: Sizes) -> Keys:
    return {"compare": {"max_diff_ratio": value} if value < 1 else {"max_diff_pixels": int(value)}}


# None marks a key that changes the other tool's shot and has no counterpart here.
TRANSLATIONS: dict[str, dict[str, Translate | None]] = {
    "storyshots": {"disable": _skip},
    "loki": {"skip": _skip, "chromeSelector": _as("selector")},
    "lostpixel": {
        "disable": _skip,
        "waitBeforeScreenshot": _delay,
        "mask": _masks,
        "breakpoints": _viewports,
        "elementLocator": _as("selector"),
        "threshold": _pixel_allowance,
        **dict.fromkeys(["args", "extraShots"]),
    },
    "screenshot": {
        "skip": _skip,
        "delay": _delay,
        "mask": _masks,
        "viewport": _viewport,
        "viewports": _viewports,
        "fullPage": _as("full_page"),
        "omitBackground": _only(False),
        **{action: _step(action) for action in ("hover", "focus", "click")},
        **dict.fromkeys(["waitFor", "variants", "clip", "remove"]),
    },
    "percy": {
        "skip": _skip,
        "waitForTimeout": _delay,
        "waitForSelector": _as("wait_for"),
        "widths": _viewports,
        "scope": _as("selector"),
        **dict.fromkeys(
            ["args", "globals", "queryParams", "percyCSS", "additionalSnapshots", "include", "exclude"]
        ),
    },
    "argos": {"modes": _modes, "fitToContent": _only(False)},
    "chromatic": {
        "disable": _skip,
        "disableSnapshot": _skip,
        "delay": _delay,
        "ignoreSelectors": _masks,
        "cropToViewport": lambda value, _: {"full_page": not value},
        "viewports": _viewports,
        "modes": _modes,
        "forcedColors": _as("forced_colors"),
        "prefersReducedMotion": _as("reduced_motion"),
        "media": _as("media"),
        "pauseAnimationAtEnd": _only(True),
        "diffThreshold": lambda value, _: {"compare": {"threshold": value * _YIQ_TO_OKLAB}},
        "diffIncludeAntiAliasing": lambda value, _: {"compare": {"ignore_antialiasing": not value}},
    },
}

IGNORE_MARKERS = '[data-chromatic="ignore"], .chromatic-ignore, [data-visual-test="blackout"]'


@dataclass
class Translation:
    keys: Keys = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)


def _convert(convert: Translate | None, value: Any, sizes: Sizes) -> Keys | None:
    """None for what storyshot cannot honour. A value written for another tool never fails a story."""
    if convert is None:
        return None
    try:
        keys = convert(value, sizes)
        (StoryOptions if "modes" in keys else Mode).model_validate(keys)
    except (TypeError, ValueError, KeyError, AttributeError, OverflowError):
        return None
    return keys


def translate(parameters: Keys, sizes: Sizes, *, with_tolerances: bool) -> Translation:
    result = Translation()
    for tool, table in TRANSLATIONS.items():
        given = parameters.get(tool)
        for key, convert in table.items():
            if not isinstance(given, dict) or given.get(key) is None:
                continue
            keys = _convert(convert, given[key], sizes)
            if keys is None:
                result.warnings.append(f"`{tool}.{key}` is not honoured")
            elif "compare" in keys and not with_tolerances:
                result.warnings.append(
                    f"The tolerance `{tool}.{key}` applies only with `foreign_tolerances: true`"
                )
            elif keys.get("skip"):
                result.keys["skip"] = f"{tool}.{key} is set"
            elif added := keys.keys() & {"ignore", "steps"}:
                result.keys |= {name: [*result.keys.get(name, ()), *keys[name]] for name in added}
            elif "skip" not in keys:
                result.keys = merge(result.keys, keys)
    return result
