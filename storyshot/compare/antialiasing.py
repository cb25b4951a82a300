"""pixelmatch's anti-aliasing rule: a pixel on a brightness slope beside a flat area is an edge's fringe."""

import numpy as np

from storyshot.compare.arrays import OPAQUE, Colours, Floats, Mask, bands, channels
from storyshot.compare.colour import luma

# Column by column, because the first of two equally bright neighbours wins.
_NEIGHBOURS = [(dy, dx) for dx in (-1, 0, 1) for dy in (-1, 0, 1) if dy or dx]
_DY, _DX = np.array(_NEIGHBOURS).T[..., np.newaxis]
_MOST_EQUAL_NEIGHBOURS = 2
# The rule looks at a pixel's neighbours and at theirs.
_REACH = 2


def mark_antialiased(before: Colours, after: Colours, differing: Mask, out: Mask) -> None:
    """Set the pixels of `out` that are `differing` and look anti-aliased in either image."""
    for band in bands(*before.shape):
        if not differing[band].any():
            continue
        top = max(band.start - _REACH, 0)
        context = slice(top, band.stop + _REACH)
        own_rows = slice(band.start - top, band.stop - top)
        flat_before, flat_after = _flat(before[context]), _flat(after[context])
        flat_in_both = flat_before & flat_after
        for image, flat in ((before, flat_before), (after, flat_after)):
            candidates = np.zeros_like(flat)
            candidates[own_rows] = differing[band] & ~flat[own_rows] & ~out[band]
            out[context] |= _on_slope(image[context], candidates, flat_in_both)


def _flat(image: Colours) -> Mask:
    """The pixels with three or more identical neighbours. The image's border counts as one."""
    height, width = image.shape
    identical = np.ones(image.shape, dtype=np.uint8)
    identical[1:-1, 1:-1] = 0
    for dy, dx in ((0, 1), (1, 0), (1, 1), (1, -1)):
        here = slice(0, height - dy), slice(max(-dx, 0), width - max(dx, 0))
        there = slice(dy, height), slice(max(dx, 0), width - max(-dx, 0))
        same = (image[here] == image[there]).view(np.uint8)
        identical[here] += same
        identical[there] += same
    return identical > _MOST_EQUAL_NEIGHBOURS


def _on_slope(image: Colours, candidates: Mask, flat: Mask) -> Mask:
    """The candidates that have a darker and a brighter neighbour, the most extreme of either being flat."""
    height, width = image.shape
    centres = np.flatnonzero(candidates)
    y, x = np.divmod(centres, width)
    inside = (y + _DY >= 0) & (y + _DY < height) & (x + _DX >= 0) & (x + _DX < width)
    neighbours = np.where(inside, centres + _DY * width + _DX, centres)
    colours = image.ravel()
    steps = _brightness_steps(colours[centres][np.newaxis], colours[neighbours])

    equal = ((steps == 0) & inside).sum(axis=0) + ~inside.all(axis=0)
    sloped = (equal <= _MOST_EQUAL_NEIGHBOURS) & (steps.min(axis=0) < 0) & (steps.max(axis=0) > 0)
    extremes = np.take_along_axis(neighbours, np.array([steps.argmin(axis=0), steps.argmax(axis=0)]), axis=0)
    found = np.zeros_like(candidates)
    found.put(centres, sloped & flat.take(extremes).any(axis=0))
    return found


def _brightness_steps(centres: Colours, neighbours: Colours) -> Floats:
    """How much brighter each centre is than each of its neighbours, over white."""
    centre, neighbour = channels(centres), channels(neighbours)
    if (centres & neighbours >= OPAQUE).all():
        return luma(centre - neighbour)
    alpha_step = centre[3] - neighbour[3]
    steps = luma((centre[:3] * centre[3] - neighbour[:3] * neighbour[3] - 255 * alpha_step) / 255)
    return np.where(steps == 0, alpha_step / 2, steps)
