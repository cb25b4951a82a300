"""Answers a context's requests from a shot's `mocks`."""

import asyncio
import json
import mimetypes
import re
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from urllib.parse import urlsplit

from playwright.async_api import BrowserContext, Route
from playwright.async_api import Error as PlaywrightError

from storyshot.capture.network import MOCK_HEADER, url_pattern
from storyshot.config.mocks import Mock


async def install_mocks(context: BrowserContext, mocks: Sequence[Mock]) -> None:
    """For good: a context with mocks serves only the shots that have the same ones."""
    for mock in mocks:
        await context.route(re.compile(url_pattern(mock.url)), partial(_answer, mock))


def hanging_patterns(mocks: Sequence[Mock]) -> list[str]:
    """The URLs that hang, without those that a later mock answers."""
    return [
        "^" + "".join(f"(?!{url_pattern(later.url)})" for later in mocks[index + 1 :]) + url_pattern(mock.url)
        for index, mock in enumerate(mocks)
        if mock.hang
    ]


def is_mocked(url: str, mocks: Sequence[Mock]) -> bool:
    return any(re.search(url_pattern(mock.url), url) for mock in mocks)


async def _answer(mock: Mock, route: Route) -> None:
    if mock.hang:
        return
    await asyncio.sleep(mock.delay / 1000)
    guessed = mimetypes.guess_type(urlsplit(route.request.url).path)[0] or "text/plain"
    usual = f"{'application/json' if mock.has_json else guessed}; charset=utf-8"
    with suppress(PlaywrightError):  # The page that asked has gone.
        if mock.abort:
            await route.abort()
        else:
            await route.fulfill(
                status=mock.status,
                body=json.dumps(mock.data) if mock.has_json else mock.body or "",
                headers={"content-type": mock.content_type or usual, MOCK_HEADER: "1"},
            )
