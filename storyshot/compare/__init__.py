"""Image comparison: arrays in, numbers out. The counts are those of pixelmatch 8."""

from storyshot.compare.arrays import Box, Mask, Pixels
from storyshot.compare.boxes import content_box, regions
from storyshot.compare.difference import DEFAULT_THRESHOLD, Difference, compare
from storyshot.compare.drawing import draw

__all__ = [
    "DEFAULT_THRESHOLD",
    "Box",
    "Difference",
    "Mask",
    "Pixels",
    "compare",
    "content_box",
    "draw",
    "regions",
]
