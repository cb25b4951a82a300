"""From what the page measured to what the shot shows, masks and notes."""

import math
from collections.abc import Sequence
from typing import Any

from storyshot import foreign, png
from storyshot.capture.take import StoryError
from storyshot.config import Mode
from storyshot.plan import PlannedShot
from storyshot.results import Box, Finding

MAX_SIDE = 40_000

Measures = dict[str, Any]
"""What `advance` in page/runtime.js returns once the page is ready."""


def take_settings(shot: PlannedShot) -> dict[str, Any]:
    """The `TakeSettings` of types.d.ts."""
    mode = shot.settings
    hanging = []
    if mode.mocks:
        from storyshot.capture.mocks import hanging_patterns

        hanging = hanging_patterns(mode.mocks)
    return {
        "id": shot.story.id,
        "delay": mode.delay,
        "waitFor": mode.wait_for,
        "selector": mode.selector,
        "cropToViewport": not mode.full_page,
        "ignore": [foreign.IGNORE_MARKERS, *(rule.selector for rule in mode.ignore if rule.selector)],
        "redact": mode.redact,
        "hanging": hanging,
    }


def _outward(box: Sequence[float], scale: float = 1, origin: Sequence[float] = (0, 0)) -> Box:
    x, y = (box[0] - origin[0]) * scale, (box[1] - origin[1]) * scale
    left, top = math.floor(x + 1e-3), math.floor(y + 1e-3)
    return left, top, math.ceil(x + box[2] * scale - 1e-3) - left, math.ceil(y + box[3] * scale - 1e-3) - top


def clip_of(measures: Measures, mode: Mode) -> Box:
    page = _outward(measures["page"])
    clip = page
    if mode.selector:
        if not (boxes := measures["selected"]):
            raise StoryError(f"Nothing visible matches the selector {mode.selector}.")
        left, top = max(page[0], min(box[0] for box in boxes)), max(0, min(box[1] for box in boxes))
        right = min(page[0] + page[2], max(box[0] + box[2] for box in boxes))
        bottom = min(page[3], max(box[1] + box[3] for box in boxes))
        if right <= left or bottom <= top:
            raise StoryError(f"What matches the selector {mode.selector} lies outside the page.")
        clip = _outward((left, top, right - left, bottom - top))
    if max(clip[2:]) > MAX_SIDE or clip[2] * clip[3] * mode.device_scale_factor**2 > png.MAX_PIXELS:
        raise StoryError(
            f"The page's size is {clip[2]:,}x{clip[3]:,} px, over the limit of {MAX_SIDE:,} px a side and "
            f"{png.MAX_PIXELS:,} pixels. Split the story, or give it a `selector`."
        )
    return clip


def from_page_corner(box: Sequence[float], measures: Measures) -> Box:
    return _outward(box, origin=measures["page"])


def masks_of(measures: Measures, mode: Mode, clip: Box) -> dict[str, list[Box]]:
    scale = mode.device_scale_factor
    masks = {
        rule: [_outward(box, scale, clip) for box in boxes]
        for rule, boxes in measures["masks"].items()
        if boxes
    }
    for rule in mode.ignore:
        if rule.width and rule.height:
            masks[rule.label] = [_outward((rule.x, rule.y, rule.width, rule.height), scale)]
    return masks


def notes_of(measures: Measures, mode: Mode) -> list[str]:
    notes = [f"The page threw: {message}" for message in dict.fromkeys(measures["uncaught"])]
    if scroller := measures.get("scroller"):
        notes.append(
            f"{scroller['element']} scrolls, and {scroller['hidden']:,} px of its content are clipped "
            "from the shot. A taller `viewport` may show them."
        )
    if mode.direction and measures["direction"] != mode.direction:
        notes.append(f"The story sets its own direction, which wins over the mode's {mode.direction}.")
    return notes


def findings_of(measures: Measures) -> list[Finding]:
    if not (overflow := measures.get("overflow")):
        return []
    message = f"{overflow['element']} overflows the viewport's width by {overflow['by']:,} px."
    return [
        Finding(kind="overflow", rule="horizontal-overflow", message=message, element=overflow["element"])
    ]
