"""Whether changed pixels are what a set of colour edits would make of them.

Browsers blend linearly, so when a colour goes from A to B, a pixel that holds any share of it moves by that
share of B - A. A pixel that moved in another direction, or further, changed for another reason.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator

import numpy as np
from numpy.typing import NDArray

from storyshot.compare import Mask, Pixels
from storyshot.explain.causes import Edit
from storyshot.explain.properties import COLOUR
from storyshot.explain.record import Element
from storyshot.explain.rects import Rect, cover

_Vector = NDArray[np.float64]

# In levels of 255: rounding, dithering, and the anti-aliasing of a shape at another place.
_TOLERANCE = 4
# Text is drawn bolder or thinner by its colour, by up to this share of its contrast.
_TEXT_WEIGHT = 0.25
_MAX_STEPS = 31
_ROUNDS = 12


class Recolouring:
    def __init__(self, edits: Iterable[Edit], shape: tuple[int, ...]) -> None:
        zones: defaultdict[tuple[int, ...], list[Rect]] = defaultdict(list)
        for edit in edits:
            for step in _steps(edit):
                if (rounded := step.round()).any():
                    zones[tuple(map(int, rounded))] += edit.zone
        kept = list(zones)[:_MAX_STEPS]
        self._steps = np.array(kept, dtype=np.float64)
        # Bit i is set where step i applies.
        self._applies = np.zeros(shape, dtype=np.uint32)
        for bit, key in enumerate(kept):
            self._applies[cover(zones[key], shape)] |= np.uint32(1 << bit)

    def leftovers(self, before: Pixels, after: Pixels, among: Mask, place: tuple[slice, slice]) -> Mask:
        """Which pixels `among` those of two equal-sized crops are unexplained. `after` lies at `place`."""
        result = np.zeros_like(among)
        old, new = (pixels.view("<u4")[..., 0][among] for pixels in (before, after))
        if not old.size:
            return result
        applies = self._applies[place][among]
        # Flat colour makes long runs of one case, and each run is solved once.
        starts = np.ones(old.size, dtype=np.bool_)
        starts[1:] = (old[1:] != old[:-1]) | (new[1:] != new[:-1]) | (applies[1:] != applies[:-1])
        moves = _channels(new[starts]) - _channels(old[starts])
        strays = np.abs(self._residue(moves, applies[starts])).max(axis=1) > _TOLERANCE
        result[among] = strays[np.cumsum(starts) - 1]
        return result

    def _residue(self, moves: _Vector, applies: NDArray[np.uint32]) -> _Vector:
        """What is left of each move after the best mix of steps, found by coordinate descent."""
        best = moves.copy()
        limits = [(applies >> bit) & 1 for bit in range(len(self._steps))]
        # Most pixels take one step alone, which descent is slow to find among near-parallel ones.
        for step, limit in zip(self._steps, limits, strict=True):
            rest = moves - np.clip(moves @ step / (step @ step), 0, limit)[:, None] * step
            closer = np.abs(rest).max(axis=1) < np.abs(best).max(axis=1)
            best[closer] = rest[closer]
        hard = np.flatnonzero((np.abs(best).max(axis=1) > _TOLERANCE) & (applies > 0))
        rest, shares = moves[hard], np.zeros((len(self._steps), hard.size))
        for _ in range(_ROUNDS):
            for step, limit, share in zip(self._steps, limits, shares, strict=True):
                better = np.clip(share + rest @ step / (step @ step), 0, limit[hard])
                rest -= (better - share)[:, None] * step
                share[:] = better
        best[hard] = rest
        return best


def _channels(colours: NDArray[np.uint32]) -> _Vector:
    return colours.view(np.uint8).reshape(-1, 4)[:, :3].astype(np.float64)


def _steps(edit: Edit) -> Iterator[_Vector]:
    element = edit.pair.new
    backdrop = _backdrop(element.parent if edit.name == "background-color" else element)
    for old, new in edit.words:
        yield _over(new, backdrop) - _over(old, backdrop)
        if edit.name in ("color", "text-decoration-color") or (edit.name == "fill" and element.has_text):
            contrast = _over(new, backdrop) - backdrop
            yield from (contrast * _TEXT_WEIGHT, contrast * -_TEXT_WEIGHT)


def _backdrop(element: Element | None) -> _Vector:
    colour = np.full(3, 255.0)
    for layer in reversed([element, *element.ancestors()] if element else []):
        if COLOUR.fullmatch(layer["background-color"]):
            colour = _over(layer["background-color"], colour)
    return colour


def _over(colour: str, backdrop: _Vector) -> _Vector:
    *rgb, alpha = bytes.fromhex(colour[1:].ljust(8, "f"))
    return np.asarray(backdrop + (np.array(rgb) - backdrop) * (alpha / 255))
