"""Find the pixels whose colours are further apart than a threshold."""

from itertools import product

import numpy as np
from numpy.typing import NDArray

from storyshot.compare.arrays import OPAQUE, Colours, Mask, bands, runs
from storyshot.compare.colour import distance

# A translucent pixel is seen against one of eight backdrops, picked by a hash of its position, so that a
# change of alpha shows whatever the colour. A pair of colours thus gets eight verdicts: a bit for each.
_BACKDROPS = np.array(list(product((48.0, 207.0), repeat=3)))
_FIBONACCI_HASH = np.uint32(0x9E3779B1)
_ON_EVERY_BACKDROP = 0xFF


def mark_differing(before: Colours, after: Colours, threshold: float, out: Mask) -> None:
    """Set the pixels of `out` at which two images of its size differ."""
    height, width = before.shape
    for band in bands(height, width):
        changed_rows = np.flatnonzero((before[band] != after[band]).any(axis=1))
        if changed_rows.size:
            rows = slice(band.start + changed_rows[0], band.start + changed_rows[-1] + 1)
            differing = _differing(before[rows].ravel(), after[rows].ravel(), threshold, rows.start * width)
            out[rows] = differing.reshape(-1, width)


def _differing(before: Colours, after: Colours, threshold: float, first_position: int) -> Mask:
    starts, lengths = runs(before, after)
    before, after = before[starts], after[starts]
    unequal = np.flatnonzero(before != after)
    pairs = before[unequal].astype(np.uint64) << 32 | after[unequal]
    distinct, pair_of_run = np.unique(pairs, return_inverse=True)
    pair_verdicts = _verdicts((distinct >> 32).astype(np.uint32), distinct.astype(np.uint32), threshold)

    verdicts = np.zeros(starts.size, dtype=np.uint8)
    verdicts[unequal] = pair_verdicts[pair_of_run]
    if ((pair_verdicts == 0) | (pair_verdicts == _ON_EVERY_BACKDROP)).all():
        return np.repeat(verdicts != 0, lengths)

    verdicts = np.repeat(verdicts, lengths)
    positions = np.arange(first_position, first_position + verdicts.size, dtype=np.uint32)
    backdrops = positions * _FIBONACCI_HASH >> 29
    return (verdicts >> backdrops & 1).astype(np.bool_)


def _verdicts(before: Colours, after: Colours, threshold: float) -> NDArray[np.uint8]:
    verdicts = (distance(before, after) > threshold) * np.uint8(_ON_EVERY_BACKDROP)
    translucent = np.flatnonzero(before & after < OPAQUE)
    if translucent.size:
        before, after = before[translucent], after[translucent]
        bits = [distance(before, after, backdrop) > threshold for backdrop in _BACKDROPS]
        verdicts[translucent] = np.packbits(bits, axis=0, bitorder="little")[0]
    return verdicts
