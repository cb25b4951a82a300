"""What can be learnt from a page whose take has failed, without showing what the shot redacts."""

import asyncio
from contextlib import suppress

from playwright.async_api import Error as PlaywrightError

from storyshot.capture.tab import Tab
from storyshot.secrets import Secrets
from storyshot.text import some

_PATIENCE = 1


async def conceal(tab: Tab, selectors: list[str], secrets: Secrets) -> bool:
    """Redacts the page as it is now. False where that did not work in every frame."""
    try:
        async with asyncio.timeout(3 * _PATIENCE):
            for frame in tab.page.frames if selectors else ():
                secrets.add(await tab.call("conceal", selectors, frame))
    except (TimeoutError, PlaywrightError):
        return False
    return True


async def diagnose(tab: Tab, redact: list[str], secrets: Secrets) -> tuple[str, bytes | None]:
    """Why the take ran out of time, and what is on screen."""
    waits = tab.traffic.open_urls
    screen = None
    try:
        async with asyncio.timeout(_PATIENCE):
            for frame in tab.page.frames:
                waits += (await tab.call("status", None, frame))["waitingFor"]
    except (TimeoutError, PlaywrightError):
        if not waits:
            return f"in {tab.doing or 'a script that never ends'}", None
    if await conceal(tab, redact, secrets):
        with suppress(TimeoutError, PlaywrightError):
            async with asyncio.timeout(_PATIENCE):
                screen = await tab.page.screenshot(caret="initial")
    if tab.doing:
        return f"in {tab.doing}" + (f", waiting for {some(waits)}" if waits else ""), screen
    return f"waiting for {some(waits) or 'the page to come to rest'}", screen
