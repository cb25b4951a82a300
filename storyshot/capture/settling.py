"""The outer half of settling: the page moves its own time, and this waits for the files that it loads."""

from typing import Any

from playwright.async_api import Error as PlaywrightError
from playwright.async_api import Frame

from storyshot.capture.framing import Measures
from storyshot.capture.tab import Tab


class ReloadedError(Exception):
    """The page replaced its own document, as Vite and msw do."""


def left_document(error: PlaywrightError) -> bool:
    return "context was destroyed" in error.message or "interrupted by another navigation" in error.message


async def settle(tab: Tab, start: str, settings: dict[str, Any], frame: Frame | None = None) -> Measures:
    """Let page time and the network take turns, until a whole turn passes with both at rest."""
    traffic = tab.traffic
    events = traffic.events
    measures: Measures = await tab.call(start, settings, frame)
    while "residue" not in measures:
        # A file that arrived during the turn may have arrived after the page last looked.
        if measures["ready"] and traffic.events == events and not traffic.open_urls:
            break
        await traffic.quiet()
        events = traffic.events
        measures = await tab.call("advance", None, frame)
    return measures


async def settle_frames(tab: Tab, settings: dict[str, Any]) -> Measures:
    """Each frame has its own clock. The page is measured after them, since they may resize."""
    inner_settings = settings | {"waitFor": None, "selector": None}
    inner: list[tuple[Frame, Measures]] = []
    await tab.traffic.quiet()
    for frame in tab.page.frames[1:]:
        try:
            if await _runs_scripts(frame):
                inner.append((frame, await settle(tab, "settle", inner_settings, frame)))
        except PlaywrightError:
            if not frame.is_detached():
                raise ReloadedError from None
    measures = await settle(tab, "advance", settings)
    for frame, found in inner:
        measures["redacted"] += found["redacted"]
        if any(found["masks"].values()):
            left, top = await _content_corner(frame, measures)
            for rule, boxes in found["masks"].items():
                measures["masks"][rule] += [(x + left, y + top, *size) for x, y, *size in boxes]
    return measures


async def _runs_scripts(frame: Frame) -> bool:
    sandbox = await (await frame.frame_element()).get_attribute("sandbox")
    if not frame.url or (sandbox is not None and "allow-scripts" not in sandbox):
        return False
    return not frame.url.startswith("chrome-error:") and bool(await frame.evaluate("'__storyshot' in window"))


async def _content_corner(frame: Frame, measures: Measures) -> tuple[float, float]:
    """Where the frame's own page starts, in the outer page."""
    element = await frame.frame_element()
    box = await element.bounding_box() or {"x": 0, "y": 0}
    left, top = await element.evaluate("frame => [frame.clientLeft, frame.clientTop]")
    return box["x"] + left + measures["viewport"][0], box["y"] + top + measures["viewport"][1]
