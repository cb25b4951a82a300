"""Whether two images count as the same, under tolerances and masks."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from storyshot import png
from storyshot.baselines import Baseline
from storyshot.capture.take import Take
from storyshot.config import Tolerance
from storyshot.results import Box

if TYPE_CHECKING:
    from storyshot.compare import Difference, Pixels

Masks = dict[str, list[Box]]


@dataclass(frozen=True)
class Mismatch:
    before: Pixels
    after: Pixels
    difference: Difference
    only_as_recorded: bool = False
    """Today's tolerance and masks would pass it; those that the baseline records do not."""


def _exceeds(before: Pixels, after: Pixels, tolerance: Tolerance, ignore: list[Box]) -> Difference | None:
    from storyshot.compare import compare

    difference = compare(
        before,
        after,
        threshold=tolerance.threshold,
        ignore_antialiasing=tolerance.ignore_antialiasing,
        window_size=tolerance.window_size,
        ignore=ignore,
    )
    allowed = max(tolerance.max_diff_pixels, tolerance.max_diff_ratio * difference.mask.size)
    return difference if difference.size_changed or difference.diff_pixels > allowed else None


def _near(box: Box, recorded: Box) -> Box:
    """The part of `box` within the recorded box's own size of it: room for a longer date, no more."""
    x, y, width, height = recorded
    left, top = max(box[0], x - width), max(box[1], y - height)
    right, bottom = min(box[0] + box[2], x + 2 * width), min(box[1] + box[3], y + 2 * height)
    return left, top, max(0, right - left), max(0, bottom - top)


def _todays_boxes(today: Masks, recorded: Masks) -> list[Box]:
    return [box for rule, boxes in today.items() for box in (*boxes, *recorded.get(rule, ()))]


def _recorded_boxes(today: Masks, recorded: Masks) -> list[Box]:
    moved = [
        _near(new, old)
        for rule in recorded
        for new, old in zip(today.get(rule, ()), recorded[rule], strict=False)
    ]
    return [*moved, *(box for boxes in recorded.values() for box in boxes)]


def between_takes(first: Take, second: Take, tolerance: Tolerance) -> Mismatch | None:
    if first.digest == second.digest:
        return None
    before, after = png.decode_pair(first.image, second.image)
    difference = _exceeds(before, after, tolerance, _todays_boxes(first.masks, second.masks))
    return Mismatch(before, after, difference) if difference else None


def against_baseline(baseline: Baseline, name: str, take: Take, tolerance: Tolerance) -> Mismatch | None:
    """A shot must pass under today's rules and under its baseline's, so that loosening them hides nothing."""
    before, after = png.decode_pair(baseline.image, take.image, name)
    recorded = baseline.description
    masks = recorded.masks if recorded else {}
    if difference := _exceeds(before, after, tolerance, _todays_boxes(take.masks, masks)):
        return Mismatch(before, after, difference)
    if recorded and (recorded.compare != tolerance or masks != take.masks):
        difference = _exceeds(before, after, recorded.compare, _recorded_boxes(take.masks, masks))
        return Mismatch(before, after, difference, only_as_recorded=True) if difference else None
    return None
