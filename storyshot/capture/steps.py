"""Real input on a settled story. Page time moves only between steps, so the machine's speed cannot show."""

import asyncio
import re
from typing import Any
from urllib.parse import urljoin

from playwright.async_api import Error as PlaywrightError
from playwright.async_api import Frame, Locator, Page, Request, Response
from playwright.async_api import TimeoutError as PlaywrightTimeoutError

from storyshot.capture import emulation
from storyshot.capture.browsers import first_line
from storyshot.capture.framing import Measures
from storyshot.capture.settling import left_document, settle
from storyshot.capture.tab import Tab
from storyshot.capture.take import MishapError, NoTargetError, StoryError
from storyshot.config.steps import Scroll, Step, Target
from storyshot.plan import PlannedShot
from storyshot.secrets import Secrets
from storyshot_discovery.pages import Pages

_PATIENCE = 10
"""How many times the page is settled, a second of its time each, for a target to turn up."""

# Playwright's log of an action also quotes the page, so only these phrases are passed on.
_OBSTACLE = re.compile(r"intercepts pointer events|is not (?:enabled|editable|stable|visible)|is outside of")
_OBSTACLE_WORDS = {"intercepts pointer events": "is covered", "is outside of": "is out of reach"}

_FOCUS = "element => (element.focus({ focusVisible: true }), element.matches(':focus-within'))"
_SCROLL = "(element, to) => element.scrollTo(to)"
_REVEAL = "element => element.scrollIntoView({ block: 'nearest', inline: 'nearest', behavior: 'instant' })"


class _Navigation:
    """Knows whether the page is on its way to another document, and whether that failed."""

    def __init__(self, page: Page) -> None:
        self.landed = asyncio.Event()
        self.landed.set()
        self.failure: str | None = None
        self._page = page
        self._listeners: dict[Any, Any] = {
            "request": self._started,
            "response": self._answered,
            "requestfailed": self._failed,
            "framenavigated": self._committed,
        }

    def __enter__(self) -> None:
        for event, listener in self._listeners.items():
            self._page.on(event, listener)

    def __exit__(self, *_: object) -> None:
        for event, listener in self._listeners.items():
            self._page.remove_listener(event, listener)

    def _is_ours(self, request: Request) -> bool:
        return request.is_navigation_request() and request.frame is self._page.main_frame

    def _started(self, request: Request) -> None:
        if self._is_ours(request):
            self.landed.clear()

    def _answered(self, response: Response) -> None:
        if response.status >= 400 and self._is_ours(response.request):
            self.failure = f"{response.url} answered {response.status}"

    def _failed(self, request: Request) -> None:
        if self._is_ours(request):
            # A download is an aborted navigation.
            if "ABORTED" not in (request.failure or ""):
                self.failure = self.failure or f"{request.url} did not load ({request.failure})"
            self.landed.set()

    def _committed(self, frame: Frame) -> None:
        if frame is self._page.main_frame:
            self.landed.set()


def _matches(page: Page, target: Target) -> Locator:
    found: Any = page.locator(target.selector) if target.selector else page
    if target.role:
        found = found.get_by_role(target.role, name=target.name, exact=target.exact)
    if target.label:
        found = found.get_by_label(target.label, exact=target.exact)
    if target.text:
        found = found.get_by_text(target.text, exact=target.exact)
    visible: Locator = found.filter(visible=True)
    return visible


class Performance:
    """One run through a shot's steps."""

    def __init__(self, tab: Tab, shot: PlannedShot, settings: dict[str, Any], secrets: Secrets) -> None:
        self.notes: list[str] = []
        self._tab = tab
        self._shot = shot
        self._secrets = secrets
        self._final_settings = settings
        # These describe the shot's own moment, which comes after the last step.
        self._settings = settings | {"waitFor": None, "selector": None, "delay": 0}
        self._navigation = _Navigation(tab.page)
        self._documents = tab.traffic.documents

    async def run(self) -> Measures:
        """Renders the story, performs the steps, and settles for the shot."""
        measures = await settle(self._tab, "render", self._settings)
        self._secrets.add(measures["redacted"])
        # A document that a step opens is no story, and keeps the storage that the steps have filled.
        await self._tab.use_driver(Pages().driver, starts_clean=False)
        steps = self._shot.settings.steps
        with self._navigation:
            for number, step in enumerate(steps, 1):
                self._tab.doing = f"step {number} ({step})"
                await self._perform(step)
                measures = await self._rest(self._final_settings if number == len(steps) else self._settings)
        self._tab.doing = None
        return measures

    def _about_step(self, text: str) -> str:
        return f"S{str(self._tab.doing)[1:]} {text}."

    async def _perform(self, step: Step) -> None:
        try:
            await self._act(step, await self._find(step, step.target) if step.target else None)
        except PlaywrightTimeoutError as error:
            found = _OBSTACLE.findall(error.message)
            obstacle = f"its target {_OBSTACLE_WORDS.get(found[-1], found[-1])}" if found else "it timed out"
            raise MishapError(self._about_step(f"failed: {obstacle}")) from None
        except PlaywrightError as error:
            if "crashed" in error.message or self._tab.page.is_closed():
                raise
            if not left_document(error):
                raise StoryError(self._about_step(f"failed: {first_line(error).rstrip('.')}")) from None

    async def _find(self, step: Step, target: Target) -> Locator:
        matches = _matches(self._tab.page, target)
        chosen = matches.nth(target.nth or 0)
        for _ in range(_PATIENCE):
            if await chosen.count() and (step.action not in ("click", "fill") or await chosen.is_enabled()):
                break
            await self._rest(self._settings)
        if step.wait_for and step.if_missing == "error":
            await self._wait_really(chosen)
        if not await chosen.count():
            if step.if_missing == "skip":
                raise NoTargetError(f"Skipped: {self._tab.doing} has no target.")
            raise StoryError(
                self._about_step("failed: nothing visible matches")
                + " Correct it, or add `if_missing: skip` to leave out such stories."
            )
        if target.nth is None and not step.wait_for and (number := await matches.count()) > 1:
            self.notes.append(self._about_step(f"took the first of {number:,} matches; `nth` chooses"))
        return chosen

    async def _wait_really(self, chosen: Locator) -> None:
        """For what page time cannot bring, such as a message on a socket."""
        if not await chosen.count():
            await self._tab.call("resume")
            await chosen.wait_for()

    async def _act(self, step: Step, element: Locator | None) -> None:
        page = self._tab.page
        # Shorter than the take's limit, so that Playwright can still say what is in the way.
        limit = self._shot.settings.timeout / 3
        if step.press:
            await page.keyboard.press(step.press)
        elif step.navigate:
            await page.goto(self._address(step.navigate), wait_until="commit")
        elif step.scroll:
            await self._scroll(step.scroll, element)
        elif step.type:
            if element:
                await element.focus()
            await page.keyboard.type(self._secrets.expand(step.type.value))
        elif element and step.fill:
            await element.fill(self._secrets.expand(step.fill.value), timeout=limit)
        elif element and step.click:
            await element.click(timeout=limit)
        elif element and step.hover:
            # A pointer can rest on a disabled or covered element too.
            await element.hover(force=True, timeout=limit)
        elif element and step.focus and not await element.evaluate(_FOCUS):
            self.notes.append(self._about_step("has a target that takes no focus"))

    def _address(self, template: str) -> str:
        address = urljoin(self._tab.page.url, self._secrets.expand_url(template))
        if not address.startswith(("http://", "https://")):
            raise StoryError(self._about_step("failed: only http and https addresses can be opened"))
        return address

    async def _scroll(self, scroll: Scroll, element: Locator | None) -> None:
        to = {side: at for side, at in (("left", scroll.x), ("top", scroll.y)) if at is not None}
        scroller = element or self._tab.page.locator(":root")
        await scroller.evaluate(_SCROLL if to else _REVEAL, to | {"behavior": "instant"})

    async def _rest(self, settings: dict[str, Any]) -> Measures:
        """Settles whichever document the page ends up in."""
        navigation, traffic = self._navigation, self._tab.traffic
        while True:
            await navigation.landed.wait()
            if navigation.failure:
                raise StoryError(self._about_step(f"failed: {navigation.failure}"))
            is_new, self._documents = self._documents != traffic.documents, traffic.documents
            try:
                if is_new:
                    self._tab.retire()
                    await self._tab.call("open", emulation.page_settings(self._shot))
                measures = await settle(self._tab, "render" if is_new else "settle", settings)
            except PlaywrightError as error:
                if not left_document(error):
                    raise
                continue
            self._secrets.add(measures["redacted"])
            if navigation.landed.is_set() and self._documents == traffic.documents:
                return measures
