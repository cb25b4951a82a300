"""Boxes around what changed, and around what an image shows."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from storyshot.compare.arrays import Box, Mask, Pixels, area, bounding_box, pack

# Closer than this, pixels belong to one area: the words of a sentence, the lines of a paragraph.
_SMALLEST_GAP = 16


@dataclass(frozen=True)
class _Region:
    box: Box
    gap: int
    """The width of the widest empty strip that crosses the box."""
    halves: tuple[Box, Box]
    """What lies on either side of that strip."""


def regions(mask: Mask, *, limit: int = 50) -> list[Box]:
    """Up to `limit` tight, disjoint boxes that cover every set pixel, in reading order.

    The widest empty strip is cut first, so past the limit it is the closest areas that share a box.
    """
    if not mask.any():
        return []
    height, width = mask.shape
    found = [_region(mask, (0, 0, width, height))]
    while len(found) < limit:
        loosest = max(found, key=lambda region: region.gap)
        if loosest.gap < _SMALLEST_GAP:
            break
        found.remove(loosest)
        found += [_region(mask, half) for half in loosest.halves]
    return _in_reading_order([region.box for region in found])


def content_box(pixels: Pixels) -> Box | None:
    """The box around all that differs from the commonest colour on the image's edge; None if blank."""
    image = pack(pixels)
    edge = np.concatenate([image[0], image[-1], image[:, 0], image[:, -1]])
    colours, counts = np.unique(edge, return_counts=True)
    return bounding_box(image != colours[counts.argmax()])


def _region(mask: Mask, within: Box) -> _Region:
    part = mask[area(within)]
    left, right, gap_x, cut_x = _extent(np.flatnonzero(part.any(axis=0)) + within[0])
    top, bottom, gap_y, cut_y = _extent(np.flatnonzero(part.any(axis=1)) + within[1])
    width, height = right - left, bottom - top
    if gap_x > gap_y:
        halves = (left, top, cut_x - left, height), (cut_x, top, right - cut_x, height)
    else:
        halves = (left, top, width, cut_y - top), (left, cut_y, width, bottom - cut_y)
    return _Region((left, top, width, height), max(gap_x, gap_y), halves)


def _extent(positions: NDArray[np.intp]) -> tuple[int, int, int, int]:
    """Along one axis: where the set pixels start and stop, their widest gap, and where that gap ends."""
    gaps = np.diff(positions, prepend=positions[0] - 1) - 1
    widest = np.flatnonzero(gaps == gaps.max())
    # Of equal gaps the middle one halves the work that is left.
    cut = widest[widest.size // 2]
    return int(positions[0]), int(positions[-1]) + 1, int(gaps[cut]), int(positions[cut])


def _in_reading_order(boxes: list[Box]) -> list[Box]:
    """Top to bottom, and left to right among the boxes that start beside a line's highest one."""
    line_bottom = 0
    placed = []
    for box in sorted(boxes, key=lambda box: (box[1], box[0])):
        x, y, _, height = box
        if y >= line_bottom:
            line_bottom = y + height
        placed.append((line_bottom, x, box))
    return [box for _, _, box in sorted(placed)]
