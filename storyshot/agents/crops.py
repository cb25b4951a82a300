"""Cuts out what changed. Clients shrink a large image, and a hairline is the first thing lost."""

from storyshot import png
from storyshot.agents.evidence import Crop
from storyshot.errors import StoryshotError
from storyshot.results import Box, ResultsFolder, Shot

MAX_SIDE = 1000
_MARGIN = 24


def _around(boxes: list[Box]) -> Box:
    left, top = (max(0, min(box[axis] for box in boxes) - _MARGIN) for axis in (0, 1))
    right, bottom = (max(box[axis] + box[axis + 2] for box in boxes) + _MARGIN for axis in (0, 1))
    return left, top, right - left, bottom - top


def _window(shot: Shot, region: int | None) -> Box:
    """All regions where they fit in one image, else the first."""
    boxes = [one.box for one in shot.regions]
    if region is not None:
        if region >= len(boxes):
            raise StoryshotError(f"The shot has {len(boxes)} regions, counted from 0. Leave `region` out.")
        boxes = [boxes[region]]
    window = _around(boxes or [shot.content or (0, 0, MAX_SIDE, MAX_SIDE)])
    if boxes and max(window[2:]) > MAX_SIDE:
        window = _around(boxes[:1])
    x, y, width, height = window
    return x, y, min(width, MAX_SIDE), min(height, MAX_SIDE)


def crops(shot: Shot, folder: ResultsFolder, region: int | None) -> list[tuple[Crop, bytes]]:
    """The same window of each image. An image that ends before the window is left out."""
    x, y, width, height = _window(shot, region)
    images = {"before": shot.baseline, "after": shot.candidate}
    images |= {f"take {number}": path for number, path in enumerate(shot.takes[:2], 1)}
    result = []
    for label, path in images.items():
        if path and (pixels := png.decode(folder.read_image(path), path)[y : y + height, x : x + width]).size:
            box = (x, y, pixels.shape[1], pixels.shape[0])
            result.append((Crop(shows=label, box=box), png.encode(pixels)))
    return result
