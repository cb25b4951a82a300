"""Recognises a colour that changed only because it is mixed from another, as by `color-mix()`."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from storyshot.explain.causes import Edit
from storyshot.explain.properties import COLOUR

_SMALLEST_SHARE, _LARGEST_SHARE = 0.03, 0.97
# In levels of 255. Both the tint and its ingredients were rounded.
_ROUNDING = 1
# A new theme changes more colours than this, and is not one token's doing.
_MAX_SOURCES = 16


def without_tints(edits: Sequence[Edit]) -> list[Edit]:
    """The edits, less those whose colour is a mix of another edit's and one that their element has."""
    sources = {edit.words[0] for edit in edits if _is_one_solid_colour(edit)}
    if len(sources) > _MAX_SOURCES:
        return list(edits)
    return [edit for edit in edits if not (_is_one_solid_colour(edit) and _is_tint(edit, sources))]


def _is_one_solid_colour(edit: Edit) -> bool:
    return edit.is_recolouring and len(edit.words) == 1 and all(len(word) == 7 for word in edit.words[0])


def _is_tint(edit: Edit, sources: set[tuple[str, str]]) -> bool:
    others = sources - {edit.words[0]}
    if not others:
        return False
    element = edit.pair.new
    nearby = [*element.style.values(), *(ancestor["background-color"] for ancestor in element.ancestors())]
    bases = {
        "#ffffff",
        "#000000",
        *(colour for colour in COLOUR.findall(" ".join(nearby)) if len(colour) == 7),
    }
    return any(_is_mix(edit.words[0], source, base) for source in others for base in bases - {*edit.words[0]})


def _is_mix(tint: tuple[str, str], source: tuple[str, str], base: str) -> bool:
    """Whether one share of `source` in `base` gives the tint, both before and after."""
    wanted, offered = (_channels(*colours) - _channels(base, base) for colours in (tint, source))
    share = wanted @ offered / (offered @ offered)
    return bool(
        _SMALLEST_SHARE <= share <= _LARGEST_SHARE and np.abs(wanted - share * offered).max() <= _ROUNDING
    )


def _channels(old: str, new: str) -> NDArray[np.float64]:
    return np.array(list(bytes.fromhex(old[1:] + new[1:])), dtype=np.float64)
