"""A mode's settings, sorted by what it costs to change them: a new context, or only a new document."""

import hashlib
import json
from typing import Any

from storyshot.config import Mode
from storyshot.plan import PlannedShot
from storyshot_discovery import Look

_DOCUMENT_FIELDS = {"viewport", "direction", "globals", "clock"}


def context_options(mode: Mode) -> dict[str, Any]:
    return {
        "locale": mode.locale,
        "timezone_id": mode.timezone,
        "device_scale_factor": mode.device_scale_factor,
        "has_touch": mode.has_touch,
    }


def media_options(mode: Mode) -> dict[str, Any]:
    return mode.model_dump(include={"media", "color_scheme", "forced_colors", "contrast", "reduced_motion"})


def _digest(parts: list[str]) -> str:
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:16]


def _mocks(mode: Mode) -> dict[str, str]:
    parts = [mock.model_dump_json(exclude_unset=True) for mock in mode.mocks]
    return {"mocks": _digest(parts)} if parts else {}


def context_key(mode: Mode) -> str:
    return json.dumps([mode.browser, context_options(mode), _mocks(mode)])


def environment(mode: Mode) -> dict[str, Any]:
    """All that a document can notice of a mode. Shots for which it is equal can share one."""
    rest = mode.model_dump(mode="json", include=_DOCUMENT_FIELDS)
    return {"browser": mode.browser, **context_options(mode), **media_options(mode), **rest, **_mocks(mode)}


def description(mode: Mode) -> dict[str, Any]:
    """For a baseline. Steps are hashed by their names, since even a hash would give a short password away."""
    return environment(mode) | ({"steps": _digest([*map(str, mode.steps)])} if mode.steps else {})


def document_key(shot: PlannedShot) -> str:
    return json.dumps([shot.story.file, environment(shot.settings)], sort_keys=True)


def look(mode: Mode) -> Look:
    return Look(dark=mode.color_scheme == "dark", right_to_left=mode.direction == "rtl")


def page_settings(shot: PlannedShot) -> dict[str, Any]:
    """The `ModeSettings` of types.d.ts."""
    mode = shot.settings
    queries = [
        mode.media,
        f"(forced-colors: {mode.forced_colors})",
        f"(prefers-reduced-motion: {mode.reduced_motion})",
        f"(prefers-color-scheme: {mode.color_scheme})",
        f"(prefers-contrast: {mode.contrast})",
    ]
    return {
        "globals": mode.globals,
        "optionalGlobals": sorted(shot.optional_globals),
        "dark": look(mode).dark,
        "direction": mode.direction,
        "locale": mode.locale,
        "timezone": mode.timezone,
        "scale": mode.device_scale_factor,
        "touch": mode.has_touch,
        "frozen": mode.clock == "frozen",
        "media": queries,
    }
