"""Where in the picture a change can show."""

from storyshot.explain import properties
from storyshot.explain.matching import Pair
from storyshot.explain.record import Element
from storyshot.explain.rects import EVERYWHERE, Rect


def of_property(pair: Pair, name: str) -> list[Rect]:
    return [rect for element in (pair.old, pair.new) for rect in _of_property(element, name)]


def _of_property(element: Element, name: str) -> list[Rect]:
    if name.startswith("background") and element.tag in ("html", "body"):
        return [EVERYWHERE]
    if name in properties.WHOLE_SUBTREE:
        return of_subtree(element)
    if element.is_pseudo:
        return [element.ink]
    if name == "content":
        return [element.rect]
    if name in properties.LAYOUT:
        return [element.ink] if _has_loose_content(element) else []
    # An inline box that wraps has edges and corners on every line.
    if name == "border-radius" and element["display"] != "inline":
        return _corners(element)
    if name in properties.EDGE and element["display"] != "inline":
        return element.ink.without(element.rect.grown(-_edge_depth(element)))
    return [element.ink]


def of_subtree(root: Element) -> list[Rect]:
    return [element.ink & element.clip for element in root.subtree() if draws(element)]


def of_displacement(pair: Pair, *, seen_from: tuple[float, float] = (0, 0)) -> list[Rect]:
    """What an element's move or new size redraws, for a viewer who moved by `seen_from`.

    The middle of a plain box stays as it was.
    """
    old, new = pair.old, pair.new
    if not draws(new):
        return []
    inks = [old.ink.shifted(*seen_from), new.ink]
    if _has_loose_content(new) or new["background-image"] != "none" or new["display"] == "inline":
        return inks
    middle = old.rect.shifted(*seen_from).grown(-_edge_depth(old)) & new.rect.grown(-_edge_depth(new))
    return [rect for ink in inks for rect in ink.without(middle)]


def _has_loose_content(element: Element) -> bool:
    """It draws something whose place within its box is not recorded."""
    is_closed_component = "-" in element.tag and not element.children
    return bool(element.content) or element.is_pseudo or is_closed_component


def draws(element: Element) -> bool:
    return element.is_visible and (
        _has_loose_content(element)
        or not properties.is_transparent(element["background-color"])
        or element["border-width"] != "0px"
        or any(
            element[name] != "none"
            for name in ("background-image", "box-shadow", "outline-style", "backdrop-filter")
        )
    )


def _radius(element: Element) -> float:
    if "%" in element["border-radius"] or "e+" in element["border-radius"]:
        return max(element.rect.width, element.rect.height) / 2
    radius = max(element.lengths("border-radius"), default=0)
    return min(radius, element.rect.width, element.rect.height)


def _edge_depth(element: Element) -> float:
    """How far into its box an element's border, corners, outline and inner shadow reach."""
    inner_shadow = 2 * sum(element.lengths("box-shadow")) if "inset" in element["box-shadow"] else 0
    inner_outline = sum(element.lengths("outline-offset")) if element["outline-offset"].startswith("-") else 0
    border = max(element.lengths("border-width"), default=0)
    # A round corner strays from the box's edges by under a third of its radius.
    return border + max(inner_shadow, inner_outline) + _radius(element) / 3 + 2 * element.scale


def _corners(element: Element) -> list[Rect]:
    ink, rect = element.ink, element.rect
    # A shadow's corners are as much larger as it reaches.
    size = _radius(element) + (rect.left - ink.left if element["box-shadow"] != "none" else 2 * element.scale)
    return [
        Rect(left, top, right, bottom)
        for left, right in ((ink.left, rect.left + size), (rect.right - size, ink.right))
        for top, bottom in ((ink.top, rect.top + size), (rect.bottom - size, ink.bottom))
    ]
