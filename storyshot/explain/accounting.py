"""Finds the changed pixels that the causes do not account for.

The record vouches for what it describes. Wherever pixels can still be compared, they have the last word:
under a new colour, in a part that only moved, and in every image and canvas.
"""

from collections.abc import Iterator

import numpy as np
from PIL import Image

from storyshot.compare import Mask, Pixels
from storyshot.explain import properties, zones
from storyshot.explain.causes import CONTENT, Causes
from storyshot.explain.matching import Matching, Pair
from storyshot.explain.recolouring import Recolouring
from storyshot.explain.record import Element
from storyshot.explain.rects import Rect, cover, touches

_THUMBNAIL = (16, 16)
_THUMBNAIL_TOLERANCE = 24


class Accounts:
    def __init__(
        self, matching: Matching, causes: Causes, before: Pixels, after: Pixels, changed: Mask
    ) -> None:
        self._matching, self._causes = matching, causes
        self._before, self._after = np.ascontiguousarray(before), np.ascontiguousarray(after)
        self._changed = changed
        self._recolouring = Recolouring((edit for edit in causes.edits if edit.is_recolouring), changed.shape)
        self._reshaping = [edit for edit in causes.edits if not edit.is_recolouring]
        trimming = properties.EDGE | {"border-radius"}
        self._trimmed = cover(
            (rect for edit in self._reshaping if edit.name in trimming for rect in edit.zone), changed.shape
        )
        self._redrawn = cover(self._redrawn_zones(), changed.shape)
        self._pairs = list(matching.pairs.values())
        self._drawn = [pair for pair in self._pairs if zones.draws(pair.new)]
        self._inks = np.array([(pair.old.ink, pair.new.ink) for pair in self._drawn]).reshape(-1, 2, 4)

    def unexplained(self) -> Mask:
        height, width = map(min, self._before.shape[:2], self._after.shape[:2])
        shared = Rect(0, 0, width, height).slices
        left = self._changed & ~self._redrawn
        if self._causes.can_move_things:
            left &= ~cover(self._reflowed_zones(), left.shape)
            left[height:] = left[:, width:] = False
        left[shared] = self._recolouring.leftovers(
            self._before[shared], self._after[shared], left[shared], shared
        )
        if self._reshaping or self._causes.can_move_things:
            for pair in self._rigid_parts():
                self._compare_in_place(pair, self._redrawn, left)
            self._check_opaque_elements(left)
        return left

    def _redrawn_zones(self) -> Iterator[Rect]:
        for edit in self._reshaping:
            yield from [edit.pair.old.ink, edit.pair.new.ink] if edit.name == CONTENT else edit.zone
        for root in self._causes.added + self._causes.removed:
            yield from zones.of_subtree(root)

    def _reflowed_zones(self) -> Iterator[Rect]:
        # Text flows around its element's children, so it may move when they do.
        stirred: set[Element | None] = {root.parent for root in self._causes.added + self._causes.removed}
        stirred |= {pair.new.parent for pair in self._pairs if pair.displaced}
        stirred |= {edit.pair.new.parent for edit in self._reshaping if edit.can_move_things}
        for pair in self._pairs:
            if pair.displaced:
                yield from zones.of_displacement(pair)
            holder = (
                self._matching.parent(pair) if pair.new.is_pseudo else pair if pair.new.has_text else None
            )
            if holder and stirred & {holder.old, holder.new}:
                yield from (pair.old.ink, pair.new.ink)

    def _rigid_parts(self) -> Iterator[Pair]:
        """The largest subtrees that moved as one piece, by whole pixels, and so must look as they did."""
        reshaped = {edit.pair for edit in self._reshaping if edit.can_move_things}
        rigid: set[Pair] = set()
        for pair in reversed(self._pairs):
            children = self._matching.children(pair)
            if (
                pair.on_whole_pixels
                and pair not in reshaped
                and len(children) == len(pair.old.children) == len(pair.new.children)
                and all(child in rigid and child.shift == pair.shift for child in children)
            ):
                rigid.add(pair)
        for pair in rigid:
            if self._matching.parent(pair) not in rigid and _can_be_compared(pair.new):
                yield pair

    def _check_opaque_elements(self, left: Mask) -> None:
        replaced = {
            edit.pair for edit in self._reshaping if edit.name in (CONTENT, "background-image", "mask-image")
        }
        for pair in self._pairs:
            old, new = pair.old, pair.new
            if not (new.is_opaque and new.is_visible and touches(self._changed, [old.rect, new.rect])):
                continue
            if pair in replaced or new.is_pseudo:
                continue
            old_box, new_box = old.rect.snapped(), new.rect.snapped()
            if (old_box.width, old_box.height) == (new_box.width, new_box.height) and (
                pair.on_whole_pixels or new.kind == "surface"
            ):
                self._compare_in_place(pair, self._trimmed, left, despite_overlap=True)
            elif new.kind == "surface" or not self._looks_alike(old_box, new_box):
                left[new_box.slices] = True
        for root in self._causes.added:
            for element in root.subtree():
                if element.kind == "surface":
                    left[element.rect.slices] = True

    def _compare_in_place(
        self, pair: Pair, exempt: Mask, left: Mask, *, despite_overlap: bool = False
    ) -> None:
        """Compare an element with itself before it moved, and mark what differs in `left`."""
        old_box, new_box = pair.old.rect.snapped(), pair.new.rect.snapped()
        dx, dy = new_box.left - old_box.left, new_box.top - old_box.top
        seen_before = pair.old.rect & pair.old.clip & _whole(self._before)
        # Less its outermost pixels, which it may share with a neighbour.
        part = (
            (seen_before.shifted(dx, dy) & pair.new.rect & pair.new.clip & _whole(self._after))
            .snapped()
            .grown(-1)
        )
        if not part.area:
            return
        here, there = part.slices, part.shifted(-dx, -dy).slices
        before, after = self._before[there], self._after[here]
        differing = (before.view("<u4") != after.view("<u4"))[..., 0]
        # A pixel that is the same in both images, or ignored, needs no explanation.
        differing &= (self._changed[here] | self._changed[there]) & ~exempt[here] & ~exempt[there]
        if differing.any() and not despite_overlap:
            differing &= ~self._crossed_by_others(pair, part, dx, dy)
        left[here] |= self._recolouring.leftovers(before, after, differing, here)

    def _crossed_by_others(self, pair: Pair, part: Rect, dx: float, dy: float) -> Mask:
        """Where in `part` elements that went their own way are drawn over or under this one."""
        places = np.array([part.shifted(-dx, -dy), part])
        overlaps = (self._inks[..., :2] < places[:, 2:]) & (self._inks[..., 2:] > places[:, :2])
        rects = []
        for index in np.flatnonzero(np.any(overlaps.all(axis=2), axis=1)):
            other = self._drawn[index]
            if other.resized or other.shift != pair.shift:
                rects += zones.of_displacement(other, seen_from=(dx, dy))
        return cover(
            (rect.shifted(-part.left, -part.top) for rect in rects), (int(part.height), int(part.width))
        )

    def _looks_alike(self, old_box: Rect, new_box: Rect) -> bool:
        """An image that was scaled has no pixel in common with itself, but its thumbnail does."""
        crops = self._before[old_box.slices], self._after[new_box.slices]
        if not all(crop.size for crop in crops):
            return False
        old, new = (
            np.asarray(Image.fromarray(crop).resize(_THUMBNAIL, Image.Resampling.BICUBIC), dtype=np.int16)
            for crop in crops
        )
        return bool(np.abs(old - new).max() <= _THUMBNAIL_TOLERANCE)


def _whole(pixels: Pixels) -> Rect:
    return Rect(0, 0, pixels.shape[1], pixels.shape[0])


def _can_be_compared(element: Element) -> bool:
    """Its box holds it and no neighbour, and what shows through it is the same everywhere."""
    wraps = element["display"] == "inline" and element.rect.height >= 2 * sum(element.lengths("font-size"))
    if element.is_pseudo or element["display"] == "contents" or wraps:
        return False
    return all(ancestor["background-image"] == "none" for ancestor in element.ancestors())
