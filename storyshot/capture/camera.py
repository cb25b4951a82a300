"""Takes shots, one at a time, in documents that it reuses for as long as that is safe."""

from __future__ import annotations

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from typing import TYPE_CHECKING, Any

from playwright.async_api import Error as PlaywrightError

from storyshot.capture import emulation, framing
from storyshot.capture.browsers import Browsers, first_line
from storyshot.capture.diagnosis import conceal, diagnose
from storyshot.capture.framing import Measures
from storyshot.capture.settling import ReloadedError, left_document, settle, settle_frames
from storyshot.capture.tab import Tab
from storyshot.capture.take import MishapError, NoTargetError, StoryError, Take
from storyshot.capture.traffic import Traffic
from storyshot.plan import PARAMETER_NAMES, PlannedShot
from storyshot.results import Box
from storyshot.secrets import Secrets
from storyshot.text import some
from storyshot_discovery import Catalog, Story

if TYPE_CHECKING:
    from storyshot.capture.inspecting import Inspection

_KEPT_CONTEXTS = 3
_MAX_RELOADS = 4


class Camera:
    def __init__(self, browsers: Browsers, catalog: Catalog, secrets: Secrets, worker: int) -> None:
        self.last_was_fresh = True
        self._browsers = browsers
        self._catalog = catalog
        self._run_secrets = secrets
        self._secrets = secrets.for_shot()
        self._worker = worker
        self._tabs: dict[str, Tab] = {}
        self._tab: Tab
        self._document: str | None = None
        """The `document_key` of the open document, while it is fit to use."""
        self._document_number = 0
        self._untouched = False
        self._last_frame: tuple[Box, Box]

    @property
    def traffic(self) -> Traffic:
        """That of the open document."""
        return self._tab.traffic

    async def describe(self, stories: list[Story], guess: PlannedShot) -> list[dict[str, Any]]:
        """What each story of a file says about itself. The document stays open for shots like `guess`."""
        wanted = {"ids": [story.id for story in stories], "tools": PARAMETER_NAMES}
        for _ in range(_MAX_RELOADS):
            with suppress(ReloadedError):
                async with self._guarded(guess):
                    await self._open(guess)
                    return list(await self._tab.call("describe", wanted))
        raise StoryError("The page keeps reloading itself.")

    async def take(self, shot: PlannedShot, *, fresh: bool) -> Take:
        """Without `fresh`, the story may be switched to in place. The take says which it was."""
        for _ in range(_MAX_RELOADS):
            with suppress(ReloadedError):
                async with self._guarded(shot):
                    return await self._take(shot, fresh=fresh)
        raise StoryError("The page keeps reloading itself, or leaves for another address.")

    async def record_elements(self, shot: PlannedShot, take: Take) -> None:
        from storyshot.explain import ELEMENTS_SCRIPT

        with suppress(ReloadedError):
            async with self._guarded(shot):
                area = {"clip": list(take.clip), "scale": shot.settings.device_scale_factor}
                take.elements = await self._tab.page.evaluate(ELEMENTS_SCRIPT, area)

    async def inspect(self, shot: PlannedShot) -> Inspection:
        """The audit and the ARIA tree of the last take's scene."""
        from storyshot.capture.inspecting import Inspection, inspect

        found, whole_page = Inspection(), self._catalog_of(shot).has_whole_pages
        try:
            async with self._guarded(shot):
                self._tab.doing = "the audit"
                await inspect(self._tab, shot, found, self._secrets, whole_page=whole_page)
                self._tab.doing = None
        except MishapError as error:
            found.failures.append(str(error))
        except ReloadedError:
            found.failures.append("The page reloaded itself.")
        return found

    async def watch_motion(self, shot: PlannedShot) -> tuple[bytes, bool]:
        """The last take's scene a few frames later, and whether its script animates for ever."""
        with suppress(ReloadedError):
            async with self._guarded(shot):
                self._document = None
                await self._tab.call("nudge")
                if not await conceal(self._tab, shot.settings.redact, self._secrets):
                    raise MishapError("The moving page could not be redacted.")
                return await self._tab.screenshot(*self._last_frame), await self._tab.call("outlastAnimation")
        raise MishapError("The page reloaded itself.")

    async def aclose(self) -> None:
        while self._tabs:
            await self._tabs.popitem()[1].close()

    def _catalog_of(self, shot: PlannedShot) -> Catalog:
        return shot.story.catalog or self._catalog

    async def _choose_tab(self, shot: PlannedShot) -> None:
        key = emulation.context_key(shot.settings)
        tab = self._tabs.pop(key, None)
        if tab and not tab.can_start_clean:
            await tab.close()
            tab = None
        if len(self._tabs) >= _KEPT_CONTEXTS:
            await self._tabs.pop(next(iter(self._tabs))).close()
        driver = self._catalog_of(shot).driver
        self._tab = self._tabs[key] = tab or await Tab.open(
            self._browsers, self._worker, shot.settings, driver
        )
        self._tab.doing = None
        await self._tab.use_driver(driver)
        if tab and tab.had_input:
            await tab.park_pointer()
        if not tab and shot.settings.mocks:
            from storyshot.capture.mocks import hanging_patterns, install_mocks

            self._tab.traffic.hanging = hanging_patterns(shot.settings.mocks)
            await install_mocks(self._tab.page.context, shot.settings.mocks)

    async def _open(self, shot: PlannedShot) -> None:
        self._document, self.last_was_fresh = None, True
        await self._choose_tab(shot)
        catalog = self._catalog_of(shot)
        address = catalog.document(shot.story, emulation.look(shot.settings))
        # Only the config names pages. A catalog's index may not read the environment.
        await self._tab.navigate(
            self._secrets.expand_url(address) if catalog.has_whole_pages else address, shot.settings
        )
        self._document_number = self._tab.traffic.documents
        self._tab.traffic.requested_earlier.clear()
        await self._tab.call("open", emulation.page_settings(shot))
        self._document, self._untouched = emulation.document_key(shot), True

    async def _take(self, shot: PlannedShot, *, fresh: bool) -> Take:
        settings = framing.take_settings(shot)
        self._secrets = self._run_secrets.for_shot()
        may_switch = not fresh and self._catalog_of(shot).switches_in_place and not shot.settings.steps
        if self._document != emulation.document_key(shot) or not (self._untouched or may_switch):
            await self._open(shot)
        self.last_was_fresh, self._untouched = self._untouched, False
        measures, notes = await self._render(shot, settings)
        if "residue" in measures:
            return await self._take(shot, fresh=True)
        if self._tab.page.main_frame.child_frames:
            measures = await settle_frames(self._tab, settings)
        self._secrets.add(measures["redacted"])

        clip = framing.clip_of(measures, shot.settings)
        self._last_frame = (
            framing.from_page_corner(clip, measures),
            framing.from_page_corner(measures["viewport"], measures),
        )
        image = await self._tab.screenshot(*self._last_frame)
        traffic = self._tab.traffic
        if traffic.documents != self._document_number:
            raise ReloadedError
        if archive := self._browsers.network.archive:
            await archive.catch_up(self._tab.page.context)
        return Take(
            image=image,
            fresh=self.last_was_fresh,
            clip=clip,
            masks=framing.masks_of(measures, shot.settings, clip),
            requested=dict(traffic.requested),
            requested_earlier=set(traffic.requested_earlier),
            failed=self._failures(shot, measures),
            notes=notes + framing.notes_of(measures, shot.settings),
            secrets=self._secrets,
            findings=framing.findings_of(measures),
            animating=measures["animating"],
        )

    async def _render(self, shot: PlannedShot, settings: dict[str, Any]) -> tuple[Measures, list[str]]:
        if not shot.settings.steps:
            return await settle(self._tab, "render", settings), []
        from storyshot.capture.steps import Performance

        self._document, self._tab.had_input = None, True
        performance = Performance(self._tab, shot, settings, self._secrets)
        measures = await performance.run()
        self._document_number = self._tab.traffic.documents
        return measures, performance.notes

    def _failures(self, shot: PlannedShot, measures: Measures) -> dict[str, str]:
        traffic = self._tab.traffic
        failed = {
            url: "not an image" for url in measures["broken"] if url in traffic.requested
        } | traffic.failed
        if not shot.settings.mocks:
            return failed
        from storyshot.capture.mocks import is_mocked

        return {url: why for url, why in failed.items() if not is_mocked(url, shot.settings.mocks)}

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
            # The error may quote an element that is to be redacted.
            await conceal(self._tab, shot.settings.redact, self._secrets)
            traffic = self._tab.traffic
            if lost := [url for url in traffic.failed if traffic.requested[url] == "script"]:
                raise MishapError(f"{error} (failed to load: {some(lost)})") from error
            raise
        except ReloadedError:
            await self._discard()
            raise
        except NoTargetError:
            self._document = None
            raise
        except TimeoutError:
            cause, screen = "while the browser opened a page", None
            if self._tabs:
                cause, screen = await diagnose(self._tab, shot.settings.redact, self._secrets)
            await self._discard()
            raise MishapError(
                f"Timed out after {shot.settings.timeout / 1000:g} s {cause}.", screen
            ) from None
        except PlaywrightError as error:
            # Also for a reload: it may still be under way, and would interrupt each next navigation in turn.
            await self._discard()
            if left_document(error):
                raise ReloadedError from error
            raise MishapError(f"The page crashed or was lost: {first_line(error)}") from error

    async def _discard(self) -> None:
        self._document = None
        if self._tabs:
            await self._tabs.popitem()[1].close()
