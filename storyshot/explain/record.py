"""Reads the record that `page/elements.js` writes. It comes out of a PNG file, so it is not trusted."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Annotated, Literal

from pydantic import Field, ValidationError

from storyshot.explain.rects import EVERYWHERE, Rect
from storyshot.results import Record

_MAX_ELEMENTS = 2100
_PIXEL_LENGTH = re.compile(r"(\d{1,6}(?:\.\d+)?)px")
_FETCHED_IMAGE = re.compile(r"url\((?!data:)")
_ANONYMOUS_TAGS = frozenset({"div", "span", "slot", "svg", "g", "path", "circle", "rect", "use"})
# No browser tells where a positioned pseudo-element is, and most stay this close to their host.
_PSEUDO_REACH = 24

_Text = Annotated[str, Field(max_length=400)]
_Length = Annotated[float, Field(ge=-1e9, le=1e9)]
_Style = Annotated[dict[_Text, _Text], Field(max_length=200)]
_Row = tuple[int, _Text, Annotated[int, Field(ge=0)], _Text, _Length, _Length, _Length, _Length]


class _Stored(Record):
    format: Literal[1]
    scale: float = Field(ge=0.01, le=100)
    partial: bool
    exact_sizes: bool = Field(alias="exactSizes")
    base: _Style
    styles: list[_Style] = Field(max_length=_MAX_ELEMENTS)
    elements: list[_Row] = Field(min_length=1, max_length=_MAX_ELEMENTS)


@dataclass(eq=False, repr=False)
class Element:
    label: str
    style: Mapping[str, str]
    content: str
    """`kind:hash` of what the element itself shows, or empty."""
    rect: Rect
    """The border box. A pseudo-element has its host's."""
    scale: float
    parent: Element | None
    clip: Rect = EVERYWHERE
    """What its ancestors' overflow leaves visible."""
    faded_out: bool = False
    """It or an ancestor is transparent, or is there for screen readers alone."""
    inert: bool = False
    """Faded out and out of the flow: it can neither show nor move anything."""
    children: list[Element] = field(default_factory=list)

    def __getitem__(self, name: str) -> str:
        return self.style.get(name, "")

    @property
    def tag(self) -> str:
        return re.split("[.#]", self.label)[0]

    @property
    def is_pseudo(self) -> bool:
        return self.label.startswith("::")

    @property
    def name(self) -> str:
        """The label, with enough of an ancestor's to find an element that has no name of its own."""
        if self.is_pseudo and self.parent:
            return self.parent.label + self.label
        if self.label == self.tag and self.tag in _ANONYMOUS_TAGS:
            for ancestor in self.ancestors():
                if ancestor.tag not in ("body", "html") and ("." in ancestor.label or "-" in ancestor.tag):
                    return f"{ancestor.label} {self.label}"
        return self.label

    @property
    def kind(self) -> str:
        """`text`, `value`, `shape`, `image`, `surface`, or empty."""
        return self.content.partition(":")[0]

    @property
    def has_text(self) -> bool:
        return self.kind in ("text", "value")

    @property
    def is_opaque(self) -> bool:
        """It can change with no trace in the record."""
        images = self["background-image"] + self["mask-image"]
        return self.kind in ("image", "surface") or bool(_FETCHED_IMAGE.search(images))

    @property
    def is_in_flow(self) -> bool:
        return self["position"] not in ("absolute", "fixed")

    @property
    def is_visible(self) -> bool:
        return not self.faded_out and self["visibility"] != "hidden"

    def lengths(self, *names: str) -> list[float]:
        """Every length in these properties, in pixels of the image and without its sign."""
        return [float(found) * self.scale for name in names for found in _PIXEL_LENGTH.findall(self[name])]

    @cached_property
    def ink(self) -> Rect:
        """All that the element may draw on. Too small is safe: what lies outside goes unexplained."""
        if self.label == "::backdrop":
            return EVERYWHERE
        shadows = self.lengths("box-shadow", "text-shadow", "filter")
        reach = 2 * sum(sorted(shadows)[-3:]) + sum(self.lengths("outline-width", "outline-offset"))
        if self.has_text:
            reach += sum(self.lengths("font-size")) * (2.5 if self.label == "::marker" else 0.4)
        if self.is_pseudo and self["position"] in ("absolute", "relative"):
            reach += _PSEUDO_REACH * self.scale
        if self["stroke"] not in ("", "none"):
            reach += sum(self.lengths("stroke-width"))
        return self.rect.grown(reach + self.scale)

    def ancestors(self) -> Iterator[Element]:
        ancestor = self.parent
        while ancestor:
            yield ancestor
            ancestor = ancestor.parent

    def subtree(self) -> Iterator[Element]:
        waiting = [self]
        while waiting:
            yield (element := waiting.pop())
            waiting += reversed(element.children)


@dataclass(frozen=True)
class Page:
    elements: list[Element]
    """Parents first."""
    partial: bool
    """The page had more elements than a record holds."""
    exact_sizes: bool
    """Sizes are as the author wrote them, not as layout resolved them."""


def read_page(record: object) -> Page | None:
    """None for a record that is missing, damaged, or in another format."""
    if not isinstance(record, str):
        return None
    try:
        stored = _Stored.model_validate_json(record)
    except ValidationError:
        return None
    styles = [stored.base | own for own in stored.styles]
    elements: list[Element] = []
    for parent_index, label, style, content, x, y, width, height in stored.elements:
        if style >= len(styles) or not (0 <= parent_index < len(elements) or not elements):
            return None
        parent = elements[parent_index] if elements else None
        element = Element(label, styles[style], content, Rect.of((x, y, width, height)), stored.scale, parent)
        if parent:
            _adopt(parent, element)
        elements.append(element)
    return Page(elements, stored.partial, stored.exact_sizes)


def _adopt(parent: Element, element: Element) -> None:
    parent.children.append(element)
    is_speck = (
        element["overflow"] == "hidden" and max(element.rect.width, element.rect.height) <= element.scale
    )
    is_cut_away = element["clip-path"] == "inset(50%)" or (is_speck and not element.is_in_flow)
    element.faded_out = parent.faded_out or element["opacity"] == "0" or is_cut_away
    element.inert = parent.inert or (element.faded_out and not element.is_in_flow)
    element.clip = _clip_within(parent, element)


def _clip_within(parent: Element, element: Element) -> Rect:
    if element["position"] == "fixed":
        return EVERYWHERE
    clips = parent["overflow"] != "visible" and parent.tag not in ("html", "body")
    escapes = element["position"] == "absolute" and parent["position"] == "static"
    return parent.clip & parent.rect if clips and not escapes else parent.clip
