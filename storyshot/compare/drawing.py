"""Draw a difference as pixelmatch does."""

import numpy as np

from storyshot.compare.arrays import OPAQUE, Colours, Pixels, area, bands, channels, pack, runs
from storyshot.compare.colour import luma
from storyshot.compare.difference import Difference

_RED = OPAQUE | 0x0000FF
_YELLOW = OPAQUE | 0x00FFFF
_BACKDROP_STRENGTH = 0.1


def draw(before: Pixels, after: Pixels, difference: Difference) -> Pixels:
    """Counted pixels in red and excused ones in yellow, over a faint grey copy of `before`."""
    image = np.full((*difference.mask.shape, 4), 255, dtype=np.uint8)
    canvas = pack(image)
    height, width = map(min, before.shape[:2], after.shape[:2])
    backdrop = pack(before)[area((0, 0, width, height))]
    for band in bands(height, width):
        canvas[band, :width] = _faded(backdrop[band])
    if difference.antialiased is not None:
        canvas[difference.antialiased] = _YELLOW
    canvas[difference.mask] = _RED
    return image


def _faded(image: Colours) -> Colours:
    colours = image.ravel()
    starts, lengths = runs(colours)
    rgba = channels(colours[starts])
    grey = (255 + (luma(rgba) - 255) * _BACKDROP_STRENGTH * rgba[3] / 255).astype(np.uint32)
    return np.repeat(grey * np.uint32(0x010101) | np.uint32(OPAQUE), lengths).reshape(image.shape)
