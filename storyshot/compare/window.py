"""Score a difference by its densest square, so that scattered pixels weigh less than a cluster."""

import numpy as np

from storyshot.compare.arrays import Mask, area, bands, bounding_box


def densest_window(mask: Mask, size: int) -> int:
    """The most set pixels in any square of `size`, which shrinks to the short side of a thin image."""
    box = bounding_box(mask)
    if box is None:
        return 0
    size = min(max(size, 1), *mask.shape)
    mask = mask[area(box)]
    height, width = mask.shape

    densest = 0
    column_counts = np.zeros(width, dtype=np.int32)
    for band in bands(height, width):
        # Slide the window down: each row enters once and leaves `size` rows later.
        changes = mask[band].astype(np.int32)
        leaving = mask[max(band.start - size, 0) : max(band.stop - size, 0)]
        changes[len(changes) - len(leaving) :] -= leaving
        changes[0] += column_counts
        columns = changes.cumsum(axis=0, dtype=np.int32)
        column_counts = columns[-1]

        windows = columns.cumsum(axis=1, dtype=np.int32)
        windows[:, size:] -= windows[:, :-size]
        densest = max(densest, int(windows.max()))
    return densest
