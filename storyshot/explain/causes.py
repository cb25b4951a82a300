"""The differences between two records that show in the picture."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from math import isclose

from storyshot.compare import Mask
from storyshot.explain import properties, zones
from storyshot.explain.matching import Matching, Pair
from storyshot.explain.record import Element
from storyshot.explain.rects import Rect, touches

CONTENT = "content"
_PIXELS = re.compile(r"-?\d{1,9}(\.\d+)?px")


@dataclass(frozen=True, eq=False)
class Edit:
    """One property of one element, or its `CONTENT`, with another value than before."""

    pair: Pair
    name: str
    old: str
    new: str

    @cached_property
    def words(self) -> list[tuple[str, str]]:
        return properties.differing_words(self.name, self.old, self.new)

    @cached_property
    def is_recolouring(self) -> bool:
        colours_only = all(properties.COLOUR.fullmatch(word) for words in self.words for word in words)
        # A native control derives other shades from its accent.
        return colours_only and self.name != "accent-color"

    @property
    def can_move_things(self) -> bool:
        return not self.is_recolouring and properties.can_move_things(self.name)

    @cached_property
    def zone(self) -> list[Rect]:
        return zones.of_property(self.pair, self.name)


@dataclass(frozen=True)
class Causes:
    edits: list[Edit]
    """Every edit that shows, on the element where it shows."""
    origins: list[Edit]
    """The same without those that follow from another, and with inherited ones where they start."""
    added: list[Element]
    removed: list[Element]

    @property
    def can_move_things(self) -> bool:
        return bool(self.added or self.removed) or any(edit.can_move_things for edit in self.edits)


def find_causes(matching: Matching, changed: Mask, *, exact_sizes: bool) -> Causes:
    edits = [
        edit
        for pair in matching.pairs.values()
        for edit in _edits(pair, exact_sizes=exact_sizes)
        if _shows(edit, matching, changed)
    ]
    origins = {(edit.pair, edit.name): edit for edit in (_origin(edit, matching) for edit in edits)}
    reflowed = any(pair.displaced for pair in matching.pairs.values())

    def showing(roots: list[Element]) -> list[Element]:
        return [
            root
            for root in roots
            if touches(changed, zones.of_subtree(root)) or (reflowed and _takes_room(root))
        ]

    return Causes(edits, list(origins.values()), showing(matching.added), showing(matching.removed))


def _takes_room(element: Element) -> bool:
    return element.is_in_flow and element.rect.area > 0


def _edit(pair: Pair, name: str) -> Edit:
    return Edit(pair, name, pair.old[name], pair.new[name])


def _edits(pair: Pair, *, exact_sizes: bool) -> Iterator[Edit]:
    old, new = pair.old, pair.new
    if old.content != new.content:
        yield Edit(pair, CONTENT, old.content, new.content)
    if old.style == new.style:
        return
    sizes_follow_layout = pair.resized if new.is_pseudo else not exact_sizes
    for name in {**old.style, **new.style}:
        if old[name] == new[name] or (sizes_follow_layout and name in properties.RESOLVED):
            continue
        # Some properties are recorded only for some content, whose change is an edit of its own.
        if old.kind == new.kind or (old[name] and new[name]):
            yield _edit(pair, name)


def _shows(edit: Edit, matching: Matching, changed: Mask) -> bool:
    pair, element = edit.pair, edit.pair.new
    if pair.old.inert and element.inert:
        return False
    if edit.name in properties.TEXT and not element.has_text:
        # Without text of its own, an element is still as tall as its lines, and aligns what is in them.
        if edit.name not in ("line-height", "font-size", "text-align", "white-space"):
            return False
        has_lines = any(child["display"].startswith("inline") for child in element.children)
        return has_lines and _rearranged(pair, matching)
    if edit.name in properties.SVG_PAINT and element.tag in ("svg", "g"):
        return False
    if edit.can_move_things and _rearranged(pair, matching):
        return edit.name != CONTENT or pair.resized or touches(changed, edit.zone)
    return (pair.old.is_visible or element.is_visible) and touches(changed, edit.zone)


def _rearranged(pair: Pair, matching: Matching) -> bool:
    """Whether the element, a child or its parent took another place or size, or a sibling did."""
    parent = matching.parent(pair)
    if pair.displaced or (parent and parent.resized):
        return True
    neighbours = matching.children(pair) + (matching.children(parent) if parent else [])
    return any(neighbour.displaced for neighbour in neighbours)


def _origin(edit: Edit, matching: Matching) -> Edit:
    edit = _leader(edit)
    while edit.name in properties.INHERITED and (parent := matching.parent(edit.pair)):
        if (parent.old[edit.name], parent.new[edit.name]) != (edit.old, edit.new):
            break
        edit = _leader(_edit(parent, edit.name))
    return edit


def _leader(edit: Edit) -> Edit:
    """The edit that this one follows through `currentcolor` or `em`, else itself."""
    colour, font_size = _edit(edit.pair, "color"), _edit(edit.pair, "font-size")
    if edit.is_recolouring and edit.name != "background-color" and edit.words == [(colour.old, colour.new)]:
        return colour
    growth = _growth(font_size.old, font_size.new)
    if growth not in (0, 1) and all(isclose(_growth(*words), growth, rel_tol=0.002) for words in edit.words):
        return font_size
    return edit


def _growth(old: str, new: str) -> float:
    if _PIXELS.fullmatch(old) and _PIXELS.fullmatch(new) and float(old[:-2]):
        return float(new[:-2]) / float(old[:-2])
    return 0
