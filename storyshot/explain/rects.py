"""Rectangles in pixels of an image."""

from __future__ import annotations

from collections.abc import Iterable
from math import ceil, floor
from typing import NamedTuple

import numpy as np

from storyshot.compare import Box, Mask


class Rect(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @classmethod
    def of(cls, box: Box | tuple[float, float, float, float]) -> Rect:
        x, y, width, height = box
        return cls(x, y, x + width, y + height)

    @property
    def width(self) -> float:
        return max(self.right - self.left, 0)

    @property
    def height(self) -> float:
        return max(self.bottom - self.top, 0)

    @property
    def area(self) -> float:
        return self.width * self.height

    @property
    def slices(self) -> tuple[slice, slice]:
        """The rows and columns that it touches."""
        return (
            slice(max(floor(self.top), 0), max(ceil(self.bottom), 0)),
            slice(max(floor(self.left), 0), max(ceil(self.right), 0)),
        )

    def grown(self, margin: float) -> Rect:
        return Rect(self.left - margin, self.top - margin, self.right + margin, self.bottom + margin)

    def shifted(self, dx: float, dy: float) -> Rect:
        return Rect(self.left + dx, self.top + dy, self.right + dx, self.bottom + dy)

    def snapped(self) -> Rect:
        """On whole pixels, as browsers draw boxes."""
        return Rect(*(floor(edge + 0.5) for edge in self))

    def __and__(self, other: Rect) -> Rect:
        return Rect(*map(max, self[:2], other[:2]), *map(min, self[2:], other[2:]))

    def without(self, hole: Rect) -> list[Rect]:
        hole &= self
        if not hole.area:
            return [self]
        return [
            self._replace(bottom=hole.top),
            self._replace(top=hole.bottom),
            self._replace(right=hole.left),
            self._replace(left=hole.right),
        ]


EVERYWHERE = Rect(-1e9, -1e9, 1e9, 1e9)


def cover(rects: Iterable[Rect], shape: tuple[int, ...]) -> Mask:
    mask = np.zeros(shape, dtype=np.bool_)
    for rect in set(rects):
        mask[rect.slices] = True
    return mask


def touches(mask: Mask, rects: Iterable[Rect]) -> bool:
    return any(mask[rect.slices].any() for rect in rects)
