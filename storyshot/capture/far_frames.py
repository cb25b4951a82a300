"""Browsers do not paint a frame of another origin outside the viewport, so each is shot in view."""

from collections.abc import Awaitable, Callable

from storyshot import png
from storyshot.results import Box


async def paint_in(
    image: bytes, clip: Box, frames: list[Box], shoot_in_view: Callable[[Box], Awaitable[bytes]]
) -> bytes:
    """`image` shows `clip`. All boxes are in CSS pixels of the page."""
    pixels = png.decode(image).copy()
    scale = pixels.shape[1] / clip[2]
    for x, y, width, height in frames:
        left, top = max(x, clip[0]), max(y, clip[1])
        right, bottom = min(x + width, clip[0] + clip[2]), min(y + height, clip[1] + clip[3])
        if left < right and top < bottom:
            patch = png.decode(await shoot_in_view((left, top, right - left, bottom - top)))
            area = pixels[round((top - clip[1]) * scale) :, round((left - clip[0]) * scale) :]
            area[: patch.shape[0], : patch.shape[1]] = patch[: area.shape[0], : area.shape[1]]
    return png.encode(pixels)
