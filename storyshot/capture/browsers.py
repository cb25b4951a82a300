"""Finds, starts and replaces browsers."""

import asyncio
import os
import platform
import shutil
from collections.abc import Sequence
from contextlib import aclosing, suppress
from dataclasses import dataclass
from pathlib import Path

from playwright.async_api import Browser, BrowserType, Playwright, async_playwright
from playwright.async_api import Error as PlaywrightError

from storyshot import png
from storyshot.capture import chromium
from storyshot.capture.network import NetworkPolicy
from storyshot.config import Config, Engine
from storyshot.errors import StoryshotError
from storyshot.hosting.site import FIXED_ORIGIN, Site
from storyshot.results import Renderer
from storyshot.secrets import Secrets

CAPTURE_FORMAT = 1
"""Raised whenever a change to storyshot moves pixels."""

_ON_PATH = (
    "chromium-headless-shell",
    "chrome-headless-shell",
    "chromium",
    "chromium-browser",
    "google-chrome",
)
_CONNECT_PATIENCE = 30_000
_PROBE = Path(__file__).with_name("probe.html")
_SYSTEMS = {"Darwin": "macOS"}
_ARCHITECTURES = {"amd64": "x86_64", "x86": "x86_64", "aarch64": "arm64", "arm": "arm64"}


@dataclass(frozen=True)
class BrowserChoice:
    executable: str | None = None
    headed: bool = False
    servers: Sequence[str] = ()
    """Playwright servers to use in place of a local browser."""

    @classmethod
    def of(cls, config: Config, *, headed: bool = False, servers: Sequence[str] = ()) -> "BrowserChoice":
        return cls(os.environ.get("STORYSHOT_BROWSER") or config.browser, headed, servers)


def first_line(error: PlaywrightError) -> str:
    return error.message.partition("\n")[0].split(": ", 1)[-1]


class Browsers:
    """One browser per engine and server, started when first needed and again when it has died."""

    def __init__(self, playwright: Playwright, choice: BrowserChoice, network: NetworkPolicy) -> None:
        self.choice = choice
        self.network = network
        self._playwright = playwright
        self._running: dict[tuple[Engine, int], Browser] = {}
        self._renderers: dict[Engine, asyncio.Task[Renderer]] = {}
        self._starting = asyncio.Lock()

    def is_local_chromium(self, engine: Engine) -> bool:
        return engine == "chromium" and not self.choice.servers

    async def get(self, engine: Engine, worker: int = 0) -> Browser:
        server = worker % (len(self.choice.servers) or 1)
        async with self._starting:
            browser = self._running.get((engine, server))
            if browser is None or not browser.is_connected():
                kind: BrowserType = getattr(self._playwright, engine)
                start = (
                    self._connect(kind, self.choice.servers[server])
                    if self.choice.servers
                    else self._launch(kind)
                )
                browser = self._running[engine, server] = await start
            return browser

    async def _connect(self, kind: BrowserType, address: str) -> Browser:
        site = self.network.site
        try:
            # A catalog's own host is reached through this machine, which is known to reach it.
            exposed = None if site.port else site.host
            return await kind.connect(address, expose_network=exposed, timeout=_CONNECT_PATIENCE)
        except PlaywrightError as error:
            raise StoryshotError(
                Secrets().scrub(f"Cannot use the Playwright server at {address} ({first_line(error)}).")
                + " Check that it runs, in the Playwright version that `storyshot doctor` shows."
            ) from error

    def _executables(self, kind: BrowserType) -> list[str | None]:
        """In order of preference; None is Playwright's own."""
        if kind.name != "chromium":
            return [None]
        if named := self.choice.executable:
            if not (found := shutil.which(named)):
                raise StoryshotError(
                    f"The browser {named} does not exist. Correct STORYSHOT_BROWSER or `browser`."
                )
            return [found]
        names = [name for name in _ON_PATH if not (self.choice.headed and "headless" in name)]
        return [None, *filter(None, map(shutil.which, names))]

    async def _launch(self, kind: BrowserType) -> Browser:
        arguments = (
            [*chromium.ARGUMENTS, *self.network.chromium_arguments()] if kind.name == "chromium" else []
        )
        for executable in self._executables(kind):
            try:
                return await kind.launch(
                    executable_path=executable,
                    headless=not self.choice.headed,
                    args=arguments,
                    ignore_default_args=chromium.unwanted_defaults(),
                    handle_sigint=False,
                )
            except PlaywrightError as error:
                if executable or "Executable doesn't exist" not in error.message:
                    hint = "--headed needs a screen and a full browser. " if self.choice.headed else ""
                    raise StoryshotError(
                        f"{executable or kind.name} did not start ({first_line(error)}). "
                        f"{hint}`storyshot install --with-deps` adds the libraries it needs."
                    ) from error
        option = " --headed" if self.choice.headed else ""
        raise StoryshotError(
            f"No {kind.name} browser is installed. Run `storyshot install {kind.name}{option}`"
            + (", or name one in STORYSHOT_BROWSER." if kind.name == "chromium" else ".")
        )

    async def renderer(self, engine: Engine) -> Renderer:
        if engine not in self._renderers:
            self._renderers[engine] = asyncio.create_task(self._probe_all(engine))
        return await asyncio.shield(self._renderers[engine])

    async def _probe_all(self, engine: Engine) -> Renderer:
        servers = range(len(self.choice.servers) or 1)
        first, *others = dict.fromkeys([await self._probe(engine, server) for server in servers])
        if others:
            raise StoryshotError(
                f"The servers draw differently: {first}; {others[0]}. Run the same image on each."
            )
        return first

    async def _probe(self, engine: Engine, server: int) -> Renderer:
        browser = await self.get(engine, server)
        async with await browser.new_context(
            viewport={"width": 480, "height": 140}, locale="en-US"
        ) as context:
            page = await context.new_page()
            await page.route(f"{FIXED_ORIGIN}/", lambda route: route.fulfill(path=_PROBE))
            await page.goto(f"{FIXED_ORIGIN}/")
            picture = await page.screenshot(caret="initial")
            system, machine = platform.system(), platform.machine()
            if self.choice.servers:
                system, machine = await page.evaluate(
                    _PROBE.with_name("platform.js").read_text(encoding="utf-8")
                )
        return Renderer(
            browser=f"{engine} {browser.version}",
            os=_SYSTEMS.get(system, system),
            architecture=_ARCHITECTURES.get(machine.lower(), machine.lower()),
            fonts=png.image_digest(picture)[:12],
            capture_format=CAPTURE_FORMAT,
        )

    async def aclose(self) -> None:
        for probe in self._renderers.values():
            probe.cancel()
        await asyncio.gather(*self._renderers.values(), return_exceptions=True)
        for browser in self._running.values():
            with suppress(PlaywrightError):
                await browser.close()


async def probe_renderer(config: Config) -> Renderer:
    network = NetworkPolicy(Site(f"{FIXED_ORIGIN}/"), config.network, offline=True)
    async with (
        async_playwright() as playwright,
        aclosing(Browsers(playwright, BrowserChoice.of(config), network)) as browsers,
    ):
        return await browsers.renderer("chromium")
