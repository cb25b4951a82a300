"""Takes shots, one at a time, in documents that it reuses for as long as that is safe."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from typing import Any

from playwright.async_api import Error as PlaywrightError
from playwright.async_api import Frame

from storyshot.capture import emulation, framing
from storyshot.capture.browsers import Browsers, first_line
from storyshot.capture.framing import Measures
from storyshot.capture.tab import Tab
from storyshot.capture.take import MishapError, StoryError, Take
from storyshot.plan import PARAMETER_NAMES, PlannedShot
from storyshot.results import Box
from storyshot.secrets import Secrets
from storyshot.text import some
from storyshot_discovery import Catalog, Story

_KEPT_CONTEXTS = 3
_MAX_RELOADS = 4
_DIAGNOSIS_SECONDS = 1


class _ReloadedError(Exception):
    """The page replaced its own document, as Vite and msw do."""


class Camera:
    def __init__(self, browsers: Browsers, catalog: Catalog, secrets: Secrets, worker: int) -> None:
        self.last_was_fresh = True
        self._browsers = browsers
        self._catalog = catalog
        self._secrets = secrets
        self._worker = worker
        self._tabs: dict[str, Tab] = {}
        self._tab: Tab
        self._document: str | None = None
        """The `document_key` of the open document, while it is fit to use."""
        self._document_number = 0
        self._untouched = False
        self._last_frame: tuple[Box, Box]

    async def describe(self, stories: list[Story], guess: PlannedShot) -> list[dict[str, Any]]:
        """What each story of a file says about itself. The document stays open for shots like `guess`."""
        wanted = {"ids": [story.id for story in stories], "tools": PARAMETER_NAMES}
        for _ in range(_MAX_RELOADS):
            with suppress(_ReloadedError):
                async with self._guarded(guess):
                    await self._open(guess)
                    return list(await self._tab.call("describe", wanted))
        raise StoryError("The page keeps reloading itself.")

    async def take(self, shot: PlannedShot, *, fresh: bool) -> Take:
        """Without `fresh`, the story may be switched to in place. The take says which it was."""
        for _ in range(_MAX_RELOADS):
            with suppress(_ReloadedError):
                async with self._guarded(shot):
                    return await self._take(shot, fresh=fresh)
        raise StoryError("The page keeps reloading itself, or leaves for another address.")

    async def record_elements(self, shot: PlannedShot, take: Take) -> None:
        from storyshot.explain import ELEMENTS_SCRIPT

        with suppress(_ReloadedError):
            async with self._guarded(shot):
                area = {"clip": list(take.clip), "scale": shot.settings.device_scale_factor}
                take.elements = await self._tab.page.evaluate(ELEMENTS_SCRIPT, area)

    async def watch_motion(self, shot: PlannedShot) -> tuple[bytes, bool]:
        """The last take's scene a few frames later, and whether its script animates for ever."""
        with suppress(_ReloadedError):
            async with self._guarded(shot):
                self._document = None
                await self._tab.call("nudge")
                return await self._tab.screenshot(*self._last_frame), await self._tab.call("outlastAnimation")
        raise MishapError("The page reloaded itself.")

    async def aclose(self) -> None:
        while self._tabs:
            await self._tabs.popitem()[1].close()

    async def _choose_tab(self, shot: PlannedShot) -> None:
        key = emulation.context_key(shot.settings)
        tab = self._tabs.pop(key, None)
        if tab and not tab.can_start_clean:
            await tab.close()
            tab = None
        if len(self._tabs) >= _KEPT_CONTEXTS:
            await self._tabs.pop(next(iter(self._tabs))).close()
        self._tab = self._tabs[key] = tab or await Tab.open(
            self._browsers, self._worker, shot.settings, self._catalog.driver
        )

    async def _open(self, shot: PlannedShot) -> None:
        self._document, self.last_was_fresh = None, True
        await self._choose_tab(shot)
        await self._tab.navigate(
            self._catalog.document(shot.story, emulation.look(shot.settings)), shot.settings
        )
        self._document_number = self._tab.traffic.documents
        await self._tab.call("open", emulation.page_settings(shot))
        self._document, self._untouched = emulation.document_key(shot), True

    async def _take(self, shot: PlannedShot, *, fresh: bool) -> Take:
        settings = framing.take_settings(shot)
        may_switch = not fresh and self._catalog.switches_in_place
        if self._document != emulation.document_key(shot) or not (self._untouched or may_switch):
            await self._open(shot)
        self.last_was_fresh, self._untouched = self._untouched, False
        measures = await self._settle("render", settings)
        if "residue" in measures:
            return await self._take(shot, fresh=True)
        if self._tab.page.main_frame.child_frames:
            measures = await self._settle_frames(settings)
        self._secrets.add(measures["redacted"])

        clip = framing.clip_of(measures, shot.settings)
        self._last_frame = (
            framing.from_page_corner(clip, measures),
            framing.from_page_corner(measures["viewport"], measures),
        )
        image = await self._tab.screenshot(*self._last_frame)
        traffic = self._tab.traffic
        if traffic.documents != self._document_number:
            raise _ReloadedError
        return Take(
            image=image,
            fresh=self.last_was_fresh,
            clip=clip,
            masks=framing.masks_of(measures, shot.settings, clip),
            requested=dict(traffic.requested),
            failed={url: "not an image" for url in measures["broken"] if url in traffic.requested}
            | traffic.failed,
            notes=framing.notes_of(measures, shot.settings),
            findings=framing.findings_of(measures),
            animating=measures["animating"],
        )

    async def _settle(self, start: str, settings: dict[str, Any], frame: Frame | None = None) -> Measures:
        """Let page time and the network take turns, until a whole turn passes with both at rest."""
        traffic = self._tab.traffic
        measures: Measures = await self._tab.call(start, settings, frame)
        while "residue" not in measures:
            if measures["ready"] and not traffic.open_urls:
                break
            await traffic.quiet()
            measures = await self._tab.call("advance", None, frame)
        return measures

    async def _settle_frames(self, settings: dict[str, Any]) -> Measures:
        """Each frame has its own clock. The page is measured after them, since they may resize."""
        inner_settings = settings | {"waitFor": None, "selector": None}
        inner: list[tuple[Frame, Measures]] = []
        await self._tab.traffic.quiet()
        for frame in self._tab.page.frames[1:]:
            try:
                if await _runs_scripts(frame):
                    inner.append((frame, await self._settle("settle", inner_settings, frame)))
            except PlaywrightError:
                if not frame.is_detached():
                    raise _ReloadedError from None
        measures = await self._settle("advance", settings)
        for frame, found in inner:
            measures["redacted"] += found["redacted"]
            if any(found["masks"].values()):
                left, top = await _content_corner(frame, measures)
                for rule, boxes in found["masks"].items():
                    measures["masks"][rule] += [(x + left, y + top, *size) for x, y, *size in boxes]
        return measures

    @asynccontextmanager
    async def _guarded(self, shot: PlannedShot) -> AsyncIterator[None]:
        """Gives the work its time limit, and leaves the camera usable whatever happens."""
        # Starting the browser is not the story's time.
        await self._browsers.get(shot.settings.browser, self._worker)
        try:
            async with asyncio.timeout(shot.settings.timeout / 1000):
                yield
        except StoryError as error:
            self._document = None
            traffic = self._tab.traffic
            if lost := [url for url in traffic.failed if traffic.requested[url] == "script"]:
                raise MishapError(f"{error} (failed to load: {some(lost)})") from error
            raise
        except _ReloadedError:
            self._document = None
            raise
        except TimeoutError:
            cause, screen = await self._diagnose()
            await self._discard()
            raise MishapError(
                f"Timed out after {shot.settings.timeout / 1000:g} s {cause}.", screen
            ) from None
        except PlaywrightError as error:
            self._document = None
            if (
                "context was destroyed" in error.message
                or "interrupted by another navigation" in error.message
            ):
                raise _ReloadedError from error
            await self._discard()
            raise MishapError(f"The page crashed or was lost: {first_line(error)}") from error

    async def _diagnose(self) -> tuple[str, bytes | None]:
        if not self._tabs:
            return "while the browser opened a page", None
        waits = self._tab.traffic.open_urls
        screen = None
        try:
            async with asyncio.timeout(_DIAGNOSIS_SECONDS):
                for frame in self._tab.page.frames:
                    waits += (await self._tab.call("status", None, frame))["waitingFor"]
        except (TimeoutError, PlaywrightError):
            if not waits:
                return "in a script that never ends", None
        with suppress(TimeoutError, PlaywrightError):
            async with asyncio.timeout(_DIAGNOSIS_SECONDS):
                screen = await self._tab.page.screenshot(caret="initial")
        return f"waiting for {some(waits) or 'the page to come to rest'}", screen

    async def _discard(self) -> None:
        self._document = None
        if self._tabs:
            await self._tabs.popitem()[1].close()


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
