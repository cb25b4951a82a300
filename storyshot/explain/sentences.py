"""Puts causes into words."""

from collections import defaultdict
from collections.abc import Sequence

from storyshot.explain.causes import CONTENT, Causes, Edit
from storyshot.explain.matching import Matching, Pair
from storyshot.explain.properties import differing_sides, is_transparent
from storyshot.explain.record import Element
from storyshot.text import count, one_line, some

UNKNOWN = "cause unknown"

_MAX_SENTENCES = 12
_LONGEST_VALUE = 80
_CONTENT_NOUNS = {"surface": "content"}


def describe_causes(causes: Causes, matching: Matching) -> list[str]:
    """One sentence for each distinct change, however many elements it touched."""
    subjects: defaultdict[str, list[Element]] = defaultdict(list)
    movers: dict[str, Element] = {}
    for edit in causes.origins:
        subjects[phrase := _phrase(edit)].append(edit.pair.new)
        if edit.can_move_things:
            movers.setdefault(phrase, edit.pair.new)
    for phrase, roots in (("added", causes.added), ("removed", causes.removed)):
        if roots:
            subjects[phrase] = roots
            movers[phrase] = roots[0]

    sentences = {phrase: sentence(elements, phrase) for phrase, elements in subjects.items()}
    moves = _moves(matching, [element for phrase in movers for element in subjects[phrase]])
    if moves and len(movers) == 1:
        sentences[next(iter(movers))] += f"; {moves}"
    lines = list(sentences.values())
    if len(lines) > _MAX_SENTENCES:
        lines[_MAX_SENTENCES - 1 :] = [count(len(lines) - _MAX_SENTENCES + 1, "more change")]
    if moves and len(movers) != 1:
        lines.append(moves)
    return lines


def sentence(elements: Sequence[Element], phrase: str) -> str:
    return one_line(f"{some(list(dict.fromkeys(element.name for element in elements)), 2)}: {phrase}")


def _phrase(edit: Edit) -> str:
    if edit.name == CONTENT:
        kind = edit.pair.new.kind or edit.pair.old.kind
        return f"{_CONTENT_NOUNS.get(kind, kind)} changed"
    if "url(" in edit.old and "url(" in edit.new:
        return f"{edit.name} changed"
    old, new = edit.old, edit.new
    sides = differing_sides(edit.name, old, new) if len(edit.words) == 1 else []
    if len(edit.words) == 1 and (sides or edit.is_recolouring or max(len(old), len(new)) > _LONGEST_VALUE):
        old, new = edit.words[0]
    return f"{edit.name} {_value(old)} → {_value(new)}" + (f" (at {', '.join(sides)})" if sides else "")


def _value(value: str) -> str:
    return (
        "transparent"
        if value[:1] == "#" and is_transparent(value)
        else one_line(value, _LONGEST_VALUE) or "none"
    )


def _moves(matching: Matching, movers: list[Element]) -> str | None:
    """What moved around the elements that changed; failing that, what moved inside them."""
    holders = {ancestor for mover in movers for ancestor in mover.ancestors()}
    moved = [
        pair
        for element, pair in matching.pairs.items()
        if pair.moved and element.is_visible and element.rect.area and not element.is_pseudo
        if element not in holders
    ]
    within = {element for mover in set(movers) for element in mover.subtree()}
    around = [pair for pair in moved if pair.new not in within]
    inside = [pair for pair in moved if pair.new not in movers]
    if not (pairs := around or inside):
        return None
    if around:
        top = min((mover.rect.top for mover in movers), default=None)
        is_below = top is not None and all(not pair.shift[0] and pair.new.rect.top >= top for pair in pairs)
        place = " below" if is_below else ""
    else:
        place = " inside"
    distances = set(map(_distance, pairs))
    return (
        f"{count(len(pairs), 'element')}{place} moved {'up to ' * (len(distances) > 1)}{max(distances):g} px"
    )


def _distance(pair: Pair) -> float:
    return max(round(max(map(abs, pair.shift)) / pair.new.scale, 1), 0.1)
