"""Lists the stories of a dev server that tells them only to a browser."""

import asyncio
from collections.abc import Sequence
from contextlib import aclosing
from typing import Any

from playwright.async_api import Error as PlaywrightError
from playwright.async_api import async_playwright

from storyshot.capture.browsers import BrowserChoice, Browsers
from storyshot.capture.network import NetworkPolicy
from storyshot.capture.tab import Tab
from storyshot.capture.take import StoryError
from storyshot.config import Config, Mode
from storyshot.hosting.serving import open_site
from storyshot.hosting.source import Source
from storyshot_discovery import Catalog, DiscoveryError, Index, make_index

_PATIENCE = 120
_POLL = 0.5


async def _list(
    config: Config, source: Source, catalog: Catalog, page: str, servers: Sequence[str]
) -> dict[str, Any]:
    mode, choice = Mode.model_validate({}), BrowserChoice.of(config, servers=servers)
    async with (
        open_site(source, "/") as site,
        async_playwright() as playwright,
        aclosing(Browsers(playwright, choice, NetworkPolicy(site, config.network, offline=True))) as browsers,
        asyncio.timeout(_PATIENCE),
    ):
        tab = await Tab.open(browsers, 0, mode, catalog.driver)
        # The list is empty or partial until the server has collected its stories.
        while True:
            try:
                await tab.navigate(page, mode)
                index: dict[str, Any] = await tab.call("index")
                if catalog.stories(index):
                    return index
            except (StoryError, PlaywrightError, KeyError):
                pass
            await asyncio.sleep(_POLL)


def list_in_browser(
    config: Config, source: Source, catalog: Catalog, page: str, servers: Sequence[str]
) -> Index:
    try:
        content = asyncio.run(_list(config, source, catalog, page, servers))
    except TimeoutError:
        raise DiscoveryError(f"it listed no stories in {_PATIENCE} s. Look at the server's log.") from None
    index = make_index(catalog, content, source.read)
    assert index
    return index
