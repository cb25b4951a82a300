"""The array types of the comparator, and the ways it walks them."""

from collections.abc import Iterator
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

Pixels: TypeAlias = NDArray[np.uint8]
"""Non-premultiplied RGBA, of shape (height, width, 4)."""

Mask: TypeAlias = NDArray[np.bool_]
"""One flag per pixel, of shape (height, width)."""

Box: TypeAlias = tuple[int, int, int, int]
"""x, y, width, height."""

Colours: TypeAlias = NDArray[np.uint32]
"""One word per pixel, red in the lowest byte and alpha in the highest."""

Floats: TypeAlias = NDArray[np.float64]

OPAQUE = 0xFF000000
BAND_PIXELS = 1 << 17


def pack(pixels: Pixels) -> Colours:
    """View each pixel as one word, so that one instruction compares it."""
    return np.ascontiguousarray(pixels).view("<u4")[..., 0]


def channels(colours: Colours) -> Floats:
    """Red, green, blue and alpha from 0 to 255, along a new first axis."""
    return np.array([(colours >> shift) & 0xFF for shift in (0, 8, 16, 24)], dtype=np.float64)


def bands(height: int, width: int) -> Iterator[slice]:
    """Cut an image into bands of rows, so that temporary arrays stay small however tall it is."""
    rows = max(BAND_PIXELS // max(width, 1), 1)
    for top in range(0, height, rows):
        yield slice(top, min(top + rows, height))


def runs(*sequences: Colours) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """The starts and lengths of the stretches over which no sequence changes.

    A screenshot is mostly flat colour, so it has far fewer runs than pixels.
    """
    size = sequences[0].size
    edges = np.zeros(size + 1, dtype=np.bool_)
    edges[0] = edges[size] = True
    for sequence in sequences:
        edges[1:size] |= sequence[1:] != sequence[:-1]
    bounds = np.flatnonzero(edges)
    return bounds[:-1], np.diff(bounds)


def bounding_box(mask: Mask) -> Box | None:
    rows = np.flatnonzero(mask.any(axis=1))
    if not rows.size:
        return None
    top, bottom = int(rows[0]), int(rows[-1]) + 1
    columns = np.flatnonzero(mask[top:bottom].any(axis=0))
    left, right = int(columns[0]), int(columns[-1]) + 1
    return left, top, right - left, bottom - top


def area(box: Box) -> tuple[slice, slice]:
    """The rows and columns of a box, less whatever lies outside the image."""
    x, y, width, height = box
    return slice(max(y, 0), max(y + height, 0)), slice(max(x, 0), max(x + width, 0))
