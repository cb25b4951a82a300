"""From two element records and a difference to regions, causes and a signature."""

from dataclasses import dataclass

from storyshot.compare import Box, Difference, Pixels, regions
from storyshot.explain import signature
from storyshot.explain.accounting import Accounts
from storyshot.explain.causes import find_causes
from storyshot.explain.matching import match
from storyshot.explain.record import Element, Page, read_page
from storyshot.explain.rects import Rect
from storyshot.explain.sentences import UNKNOWN, describe_causes, sentence
from storyshot.results import Region
from storyshot.text import one_line

_UNEXPLAINED_REGIONS = 8


@dataclass(frozen=True)
class Explanation:
    regions: list[Region]
    causes: list[str]
    signature: str | None


def explain(
    before_elements: object,
    after_elements: object,
    difference: Difference,
    before_pixels: Pixels,
    after_pixels: Pixels,
) -> Explanation:
    """Either record may be missing or damaged; then the cause is unknown."""
    changed = difference.mask
    before, after = read_page(before_elements), read_page(after_elements)
    named = [_region(box, after or before) for box in regions(changed)]
    if not named:
        return Explanation([], [], None)
    if before is None or after is None:
        gap = f"the {'baseline' if before is None else 'candidate'} has no record of its elements"
        return Explanation(
            named, [f"{UNKNOWN} ({gap})"], signature.of_pixels(before_pixels, after_pixels, changed)
        )

    matching = match(before, after)
    partial = before.partial or after.partial
    if partial:
        # The two records may break off at different elements.
        matching.added, matching.removed = [], []
    causes = find_causes(matching, changed, exact_sizes=before.exact_sizes and after.exact_sizes)
    sentences = describe_causes(causes, matching)
    unexplained = Accounts(matching, causes, before_pixels, after_pixels, changed).unexplained()
    if unexplained.any():
        places = [_element_at(box, after) for box in regions(unexplained, limit=_UNEXPLAINED_REGIONS)]
        sentences.append(sentence(places, f"{'further change, ' if sentences else ''}{UNKNOWN}"))
    elif partial:
        sentences.append("The page has more elements than a record holds, so there may be further causes")
    elif sentences:
        return Explanation(named, sentences, signature.of_causes(causes))
    return Explanation(
        named, sentences or [UNKNOWN], signature.of_pixels(before_pixels, after_pixels, changed)
    )


def _region(box: Box, page: Page | None) -> Region:
    return Region(box=box, element=one_line(_element_at(box, page).name) if page else None)


def _element_at(box: Box, page: Page) -> Element:
    """The element that fits a region best. Of a wrapper and its equal child, the child."""
    region = Rect.of(box)

    def fit(element: Element) -> float:
        held = (element.ink & region).area / region.area
        size = max(element.rect.area, 1)
        # Holding all of the region counts for more than being of its size.
        return float(held**4 * min(size, region.area) / max(size, region.area))

    visible = [element for element in page.elements if element.is_visible and not element.is_pseudo]
    best = max(reversed(visible), key=fit, default=page.elements[0])
    return best if fit(best) else page.elements[0]
