"""What CSS properties do, as far as explaining a change needs to know."""

import re


def _names(text: str) -> frozenset[str]:
    return frozenset(text.split())


COLOUR = re.compile(r"#[0-9a-f]{6}(?:[0-9a-f]{2})?\b")

TEXT = _names("""
    color font-family font-size font-weight font-style font-stretch font-variant font-feature-settings
    font-variation-settings line-height letter-spacing word-spacing word-break overflow-wrap text-align
    text-indent text-transform text-shadow white-space
""")
INHERITED = TEXT | _names("""
    visibility direction writing-mode list-style-type list-style-position accent-color color-scheme fill
    fill-opacity stroke stroke-width stroke-opacity stroke-dasharray stroke-linecap stroke-linejoin
""")
SVG_PAINT = frozenset(name for name in INHERITED if name.startswith(("fill", "stroke")))

SPACING = _names("padding margin gap inset border-spacing")
SIZE = _names("width height min-width min-height max-width max-height")
LAYOUT = (
    SPACING
    | SIZE
    | _names("""
        display position float box-sizing vertical-align align-self justify-self order flex flex-flow
        align-items align-content justify-content justify-items aspect-ratio column-count table-layout
        scroll-position
        grid-area grid-auto-flow grid-auto-rows grid-auto-columns grid-template-columns grid-template-rows
    """)
)
"""These draw nothing. They show by what they move."""

RESOLVED = SIZE | _names("margin inset transform grid-template-columns grid-template-rows")
"""Where a record lacks the values as written, these follow from the layout."""

EDGE = _names("""
    border-width border-style border-color box-shadow outline-style outline-width outline-color outline-offset
""")
WHOLE_SUBTREE = _names(
    "opacity filter clip-path mask-image mix-blend-mode z-index overflow transform rotate scale"
)

_PAINT_ONLY = re.compile(
    r"background|outline|mask|fill|text-decoration|object|box-shadow|text-shadow|border-radius|opacity|"
    r"visibility|z-index|clip-path|mix-blend-mode|accent-color|text-underline-offset"
)
_FOUR_SIDED = _names("padding margin inset gap border-width border-color border-radius")
_WORD = re.compile(r"[^\s,()]+")


def can_move_things(name: str) -> bool:
    return not _PAINT_ONLY.match(name)


def family(name: str) -> str:
    """Properties that one design token commonly feeds."""
    return "spacing" if name in SPACING | SIZE or name.startswith("grid-template") else name


def differing_words(name: str, old: str, new: str) -> list[tuple[str, str]]:
    """The parts of two values that differ: `8px 16px` and `12px 16px` give `8px` and `12px`."""
    olds, news = _WORD.findall(old), _WORD.findall(new)
    if name in _FOUR_SIDED and 0 < len(olds) <= 4 and 0 < len(news) <= 4:
        olds, news = _four_sides(olds), _four_sides(news)
    if len(olds) != len(news):
        return [(old, new)]
    return list(dict.fromkeys(words for words in zip(olds, news, strict=True) if words[0] != words[1]))


def differing_sides(name: str, old: str, new: str) -> list[str]:
    """The sides that differ, for a property that has a value for each and differs on some only."""
    olds, news = _WORD.findall(old), _WORD.findall(new)
    if name not in _FOUR_SIDED - {"gap", "border-radius"} or not (0 < len(olds) <= 4 and 0 < len(news) <= 4):
        return []
    values = zip(("top", "right", "bottom", "left"), _four_sides(olds), _four_sides(news), strict=True)
    sides = [side for side, before, after in values if before != after]
    return sides if len(sides) < 4 else []


def _four_sides(words: list[str]) -> list[str]:
    return [*words, words[1]] if len(words) == 3 else (words * 4)[:4]


def is_transparent(colour: str) -> bool:
    return len(colour) == 9 and colour.endswith("00")
