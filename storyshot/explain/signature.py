"""A signature is equal for shots that changed in the same way, and in no other."""

import hashlib
from collections.abc import Iterator

import numpy as np

from storyshot.compare import Mask, Pixels
from storyshot.compare.arrays import area, bounding_box
from storyshot.explain import properties
from storyshot.explain.causes import Causes, Edit
from storyshot.explain.record import Element
from storyshot.explain.tints import without_tints

_LENGTH = 16


def of_causes(causes: Causes) -> str:
    """Which values became which. Elements are left out, since one token styles many."""
    facts = {fact for edit in without_tints(causes.origins) for fact in _facts(edit)}
    facts |= {("added", *_appearance(root)) for root in causes.added}
    facts |= {("removed", *_appearance(root)) for root in causes.removed}
    return hashlib.sha256(ascii(sorted(facts)).encode()).hexdigest()[:_LENGTH]


def of_pixels(before: Pixels, after: Pixels, changed: Mask) -> str | None:
    """For a change of unknown cause: the very same pixels changed in the very same way, wherever they lie."""
    box = bounding_box(changed)
    if box is None:
        return None
    mask = changed[area(box)]
    digest = hashlib.sha256(repr(mask.shape).encode() + np.packbits(mask).tobytes())
    for pixels in (before, after):
        crop = np.ascontiguousarray(pixels[area(box)]).view("<u4")[..., 0]
        digest.update(repr(crop.shape).encode() + crop[mask[: crop.shape[0], : crop.shape[1]]].tobytes())
    return digest.hexdigest()[:_LENGTH]


def _facts(edit: Edit) -> Iterator[tuple[str, ...]]:
    for old, new in edit.words:
        if properties.COLOUR.fullmatch(old) and properties.COLOUR.fullmatch(new):
            # A token is often used at several opacities.
            yield ("colour", old[:7], new[:7]) if old[7:] == new[7:] else ("colour", old, new)
        elif edit.name in properties.SPACING and old.startswith("-") and new.startswith("-"):
            yield "spacing", old[1:], new[1:]
        else:
            yield properties.family(edit.name), old, new


def _appearance(root: Element) -> Iterator[str]:
    for element in root.subtree():
        yield ascii((element.tag, element.content, len(element.children), sorted(element.style.items())))
