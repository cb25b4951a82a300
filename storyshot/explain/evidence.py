"""Everything that a reviewer is shown of two differing images."""

from typing import Any

from storyshot import png
from storyshot.baselines import read_description
from storyshot.compare import Box, Difference, Pixels, content_box, draw
from storyshot.explain.explanation import explain
from storyshot.results import ResultsFolder


def diff_evidence(
    key: str,
    before_png: bytes,
    after_png: bytes,
    before_pixels: Pixels,
    after_pixels: Pixels,
    difference: Difference,
    folder: ResultsFolder,
) -> dict[str, Any]:
    """Write the diff image into the folder, and return the evidence as fields of a `Shot`."""
    explanation = explain(
        _elements(before_png, key), _elements(after_png, key), difference, before_pixels, after_pixels
    )
    changed_boxes = [region.box for region in explanation.regions]
    return {
        "diff": folder.add_image("diffs", key, png.encode(draw(before_pixels, after_pixels, difference))),
        "size": png.size(after_png),
        "baseline_size": png.size(before_png),
        "content": _around([content_box(before_pixels), content_box(after_pixels)])
        or _around([*changed_boxes]),
        "diff_pixels": difference.diff_pixels,
        "regions": explanation.regions,
        "causes": explanation.causes,
        "signature": explanation.signature,
    }


def _elements(image: bytes, key: str) -> object:
    description = read_description(image, key)
    return description.elements if description else None


def _around(boxes: list[Box | None]) -> Box | None:
    edges = [(x, y, x + width, y + height) for x, y, width, height in filter(None, boxes)]
    if not edges:
        return None
    lefts, tops, rights, bottoms = zip(*edges, strict=True)
    return min(lefts), min(tops), max(rights) - min(lefts), max(bottoms) - min(tops)
