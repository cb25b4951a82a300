"""One long-lived browser context with its page."""

import base64
import json
from contextlib import AsyncExitStack, suppress
from functools import cache
from pathlib import Path
from typing import Any

from playwright.async_api import BrowserContext, CDPSession, Frame, Page
from playwright.async_api import Error as PlaywrightError

from storyshot.bundle import bundle
from storyshot.capture import chromium, emulation, far_frames
from storyshot.capture.browsers import Browsers, first_line
from storyshot.capture.take import StoryError
from storyshot.capture.traffic import Traffic
from storyshot.config import Mode
from storyshot.errors import StoryshotError
from storyshot.results import Box

_RUNTIME = Path(__file__).parent / "page" / "runtime.js"


@cache
def _installer(driver: Path) -> str:
    return f"{bundle(_RUNTIME)}.install({bundle(driver)}.createDriver, "


class Tab:
    def __init__(
        self, browsers: Browsers, context: BrowserContext, page: Page, cdp: CDPSession | None
    ) -> None:
        self.page = page
        self.traffic = Traffic(page, browsers.network.site.log.seen_by_pages)
        self.doing: str | None = None
        """The step under way, for the message of a time-out."""
        self.had_input = False
        self._keeps_console = browsers.choice.headed
        self._installed: tuple[Path, bool] | None = None
        self._init_script = AsyncExitStack()
        self._site = browsers.network.site
        self._context = context
        self._cdp = cdp
        self._shown: Mode | None = None
        self._holds_lasting_storage = False
        page.on("popup", lambda popup: popup.close())

    @classmethod
    async def open(cls, browsers: Browsers, worker: int, mode: Mode, driver: Path) -> "Tab":
        browser = await browsers.get(mode.browser, worker)
        context = await browser.new_context(
            viewport={"width": mode.viewport.width, "height": mode.viewport.height},
            accept_downloads=False,
            **emulation.context_options(mode),
        )
        # Each take has one time limit of its own.
        context.set_default_timeout(0)
        is_local_chromium = browsers.is_local_chromium(mode.browser)
        await browsers.network.apply(context, has_resolver_rules=is_local_chromium)
        try:
            page = await context.new_page()
        except PlaywrightError as error:
            if "timezone" not in error.message.lower():
                raise
            raise StoryshotError(f"{first_line(error)}. Give an IANA name, such as Africa/Cairo.") from error
        cdp = await context.new_cdp_session(page) if is_local_chromium else None
        if cdp:
            await chromium.pin_fonts(cdp)
        tab = cls(browsers, context, page, cdp)
        await tab.use_driver(driver)
        await tab.park_pointer()
        return tab

    async def use_driver(self, driver: Path, *, starts_clean: bool = True) -> None:
        """For the documents that load from now on. Without `starts_clean`, they keep the storage as it is."""
        if self._installed == (driver, starts_clean):
            return
        storage = self._site.storage if starts_clean else None
        settings = {"origin": self._site.origin, "storage": storage, "keepConsole": self._keeps_console}
        await self._init_script.aclose()
        script = await self._context.add_init_script(f"{_installer(driver)}{json.dumps(settings)});")
        await self._init_script.enter_async_context(script)
        self._installed = driver, starts_clean

    def retire(self) -> None:
        """The context has been to places whose storage no new document would clear."""
        self._holds_lasting_storage = True

    @property
    def can_start_clean(self) -> bool:
        return not self._holds_lasting_storage and not self.page.is_closed()

    async def park_pointer(self) -> None:
        """The pointer starts at 0,0, where it would hover whatever is there."""
        await self.page.mouse.move(-1, -1)
        self.had_input = False

    async def navigate(self, relative_url: str, mode: Mode) -> None:
        """Load a document with clean storage, in the mode."""
        if self._shown is None or emulation.media_options(mode) != emulation.media_options(self._shown):
            await self.page.emulate_media(**emulation.media_options(mode))
            if self._cdp:
                # Each new document would otherwise get this session's lack of a media type.
                await self._cdp.send("Emulation.setEmulatedMedia", {"media": mode.media})
        if self._shown is None or mode.viewport != self._shown.viewport:
            await self._resize(mode)
        self._shown = mode
        await self._context.clear_cookies()
        if self._site.cookies:
            cookies: Any = [one | {"domain": self._site.host, "path": "/"} for one in self._site.cookies]
            await self._context.add_cookies(cookies)
        response = await self.page.goto(self._site.address(relative_url), wait_until="commit")
        if response and not response.ok:
            raise StoryError(f"{response.url} answered {response.status}.")

    async def _resize(self, mode: Mode) -> None:
        width, height = mode.viewport.width, mode.viewport.height
        if self.page.viewport_size != {"width": width, "height": height}:
            await self.page.set_viewport_size({"width": width, "height": height})
        if self._cdp:
            # A screenshot goes by the metrics of the session that asks for it.
            metrics = {"width": width, "height": height, "screenWidth": width, "screenHeight": height}
            scale = {"deviceScaleFactor": mode.device_scale_factor, "mobile": False}
            await self._cdp.send("Emulation.setDeviceMetricsOverride", metrics | scale)

    async def call(self, name: str, argument: Any = None, frame: Frame | None = None) -> Any:
        """Call a function of page/runtime.js."""
        message = json.dumps(json.dumps([name, argument]))
        answer = json.loads(await (frame or self.page).evaluate(f"__storyshot({message})"))
        # Another origin's frame has storage that only a new context clears.
        self._holds_lasting_storage |= answer.get("needsNewContext", False) or frame is not None
        if scripts := answer.get("sharedWorkerScripts"):
            self.traffic.stop_awaiting(scripts)
            self.retire()
        if "failure" in answer:
            raise StoryError(answer["failure"])
        return answer.get("value")

    async def screenshot(self, clip: Box, viewport: Box) -> bytes:
        """Both boxes are in CSS pixels, from the top left corner of the whole page."""
        image = await self._capture(clip, viewport)
        if clip == viewport or not self.page.main_frame.child_frames:
            return image

        async def shoot_in_view(box: Box) -> bytes:
            await self.call("bringIntoView", box)
            return await self._capture(box, viewport)

        if frames := await self.call("farFrames"):
            image = await far_frames.paint_in(image, clip, frames, shoot_in_view)
            await self.call("bringIntoView")
        return image

    async def _capture(self, clip: Box, viewport: Box) -> bytes:
        x, y, width, height = clip
        if self._cdp is None:
            return await self.page.screenshot(
                full_page=True, clip={"x": x, "y": y, "width": width, "height": height}, caret="initial"
            )
        options: dict[str, Any] = {"optimizeForSpeed": True}
        if clip != viewport:
            options["clip"] = {"x": x, "y": y, "width": width, "height": height, "scale": 1}
            options["captureBeyondViewport"] = True
        return base64.b64decode((await self._cdp.send("Page.captureScreenshot", options))["data"])

    async def close(self) -> None:
        with suppress(PlaywrightError):
            await self._context.close()
