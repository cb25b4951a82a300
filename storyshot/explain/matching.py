"""Finds each element of the baseline in the candidate."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from difflib import SequenceMatcher

from storyshot.explain.record import Element, Page

# Boxes are recorded to a hundredth of a pixel.
_ROUNDING = 0.03

_Key = Callable[[Element], Hashable]


@dataclass(frozen=True, eq=False)
class Pair:
    old: Element
    new: Element

    @property
    def shift(self) -> tuple[float, float]:
        old, new = self.old.rect, self.new.rect
        return round(new.left - old.left, 2), round(new.top - old.top, 2)

    @property
    def moved(self) -> bool:
        return max(map(abs, self.shift)) > _ROUNDING

    @property
    def resized(self) -> bool:
        old, new = self.old.rect, self.new.rect
        return max(abs(new.width - old.width), abs(new.height - old.height)) > _ROUNDING

    @property
    def displaced(self) -> bool:
        return self.moved or self.resized

    @property
    def on_whole_pixels(self) -> bool:
        """It moved by whole pixels or not at all, so it is drawn as it was."""
        return not self.resized and all(abs(step - round(step)) <= _ROUNDING for step in self.shift)


@dataclass
class Matching:
    pairs: dict[Element, Pair] = field(default_factory=dict)
    """By the candidate's element, parents first."""
    removed: list[Element] = field(default_factory=list)
    """The roots of what the baseline alone has."""
    added: list[Element] = field(default_factory=list)

    def parent(self, pair: Pair) -> Pair | None:
        return self.pairs[pair.new.parent] if pair.new.parent else None

    def children(self, pair: Pair) -> list[Pair]:
        return [self.pairs[child] for child in pair.new.children if child in self.pairs]


def match(before: Page, after: Page) -> Matching:
    shown: dict[Element, int] = {}
    for element in reversed(before.elements + after.elements):
        shown[element] = hash((element.tag, element.content, *(shown[child] for child in element.children)))
    keys: list[_Key] = [
        lambda element: (element.label, shown[element]),
        lambda element: element.label,
        lambda element: element.tag,
    ]
    matching = Matching()
    waiting = [Pair(before.elements[0], after.elements[0])]
    while waiting:
        pair = waiting.pop()
        matching.pairs[pair.new] = pair
        children = list(_align(pair.old.children, pair.new.children, keys))
        kept = {element for child in children for element in (child.old, child.new)}
        matching.removed += [child for child in pair.old.children if child not in kept]
        matching.added += [child for child in pair.new.children if child not in kept]
        waiting += reversed(children)
    return matching


def _align(olds: Sequence[Element], news: Sequence[Element], keys: Sequence[_Key]) -> Iterator[Pair]:
    """Pair siblings in order by the strictest key, and what is left between them by the next."""
    if not (olds and news and keys):
        return
    old_keys, new_keys = list(map(keys[0], olds)), list(map(keys[0], news))
    if old_keys == new_keys:
        yield from map(Pair, olds, news)
        return
    for verb, old_start, old_end, new_start, new_end in SequenceMatcher(
        None, old_keys, new_keys
    ).get_opcodes():
        stretches = olds[old_start:old_end], news[new_start:new_end]
        yield from map(Pair, *stretches) if verb == "equal" else _align(*stretches, keys[1:])
