"""Compare two images."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from storyshot.compare.antialiasing import mark_antialiased
from storyshot.compare.arrays import Box, Mask, Pixels, area, pack
from storyshot.compare.threshold import mark_differing
from storyshot.compare.window import densest_window

DEFAULT_THRESHOLD = 0.01


@dataclass(frozen=True, eq=False)
class Difference:
    """How two images differ. The masks are as wide as the wider image and as tall as the taller."""

    diff_pixels: int
    """pixelmatch's return value: `total_pixels`, or with a window the count in the densest one."""
    total_pixels: int
    """The number of pixels set in `mask`."""
    size_changed: bool
    mask: Mask
    """The pixels that count."""
    antialiased: Mask | None
    """The pixels excused as anti-aliasing; None when that rule was off."""


def compare(
    before: Pixels,
    after: Pixels,
    *,
    threshold: float = DEFAULT_THRESHOLD,
    ignore_antialiasing: bool = False,
    window_size: int | None = None,
    ignore: Sequence[Box] = (),
) -> Difference:
    """Count the pixels whose colours are more than `threshold` apart, outside the `ignore` boxes.

    Images of different sizes are aligned at the top left. A pixel that only one of them has always counts,
    even inside an ignored box, so no option hides a change of size.
    """
    heights, widths = zip(before.shape[:2], after.shape[:2], strict=True)
    shared = area((0, 0, min(widths), min(heights)))
    old, new = pack(before)[shared], pack(after)[shared]

    mask = np.zeros((max(heights), max(widths)), dtype=np.bool_)
    mark_differing(old, new, threshold, out=mask[shared])
    for box in ignore:
        mask[area(box)] = False

    antialiased = None
    if ignore_antialiasing:
        antialiased = np.zeros_like(mask)
        mark_antialiased(old, new, mask[shared], out=antialiased[shared])
        mask ^= antialiased

    for height, width in zip(heights, widths, strict=True):
        mask[min(heights) : height, :width] = True
        mask[:height, min(widths) : width] = True

    total = int(np.count_nonzero(mask))
    return Difference(
        diff_pixels=total if window_size is None else densest_window(mask, window_size),
        total_pixels=total,
        size_changed=before.shape != after.shape,
        mask=mask,
        antialiased=antialiased,
    )
