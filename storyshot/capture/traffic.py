"""Watches the files that one page's current document loads."""

import asyncio
import re
from http import HTTPStatus

from playwright.async_api import Frame, Page, Request, WebSocket

VISUAL = ("font", "image", "stylesheet")
# Scripts' own requests are awaited inside the page, and media may stream for ever.
_AWAITED = (*VISUAL, "script", "document")
_CANCELLED = ("net::ERR_ABORTED", "NS_BINDING_ABORTED", "cancelled")


class Traffic:
    def __init__(self, page: Page, seen: set[str]) -> None:
        """`seen` gathers the URLs that any page of the run asks for."""
        self._seen = seen
        self.documents = 0
        """Goes up with every new document, also one that the page loads by itself."""
        self.events = 0
        """Goes up whenever an awaited request starts or ends."""
        self.requested: dict[str, str] = {}
        """The type of each URL that the document asked for."""
        self.failed: dict[str, str] = {}
        """Why each URL failed."""
        self.requested_earlier: set[str] = set()
        """What the documents asked for that the page has left by itself, or through a step."""
        self.hanging: list[str] = []
        """Regular expressions for the URLs that are never answered, on purpose."""
        self._page = page
        self._open: set[Request] = set()
        self._quiet = asyncio.Event()
        self._quiet.set()
        self._arriving: list[str] = []
        page.on("request", self._started)
        page.on("requestfinished", self._ended)
        page.on("requestfailed", self._failed)
        page.on("websocket", self._connected)
        page.on("framenavigated", self._navigated)
        page.on("framedetached", self._forget_frame)

    @property
    def open_urls(self) -> list[str]:
        return sorted(request.url for request in self._open)

    async def quiet(self) -> None:
        await self._quiet.wait()

    def stop_awaiting(self, urls: list[str]) -> None:
        self._keep({request for request in self._open if request.url not in urls})

    def _started(self, request: Request) -> None:
        self._seen.add(request.url)
        if not request.url.startswith("http"):
            return
        if request.is_navigation_request() and request.frame is self._page.main_frame:
            self._arriving.append(request.url)
            return
        self.requested[request.url] = request.resource_type
        if request.resource_type in _AWAITED and not any(re.search(one, request.url) for one in self.hanging):
            self.events += 1
            self._open.add(request)
            self._quiet.clear()

    def _connected(self, socket: WebSocket) -> None:
        self.requested[socket.url] = "websocket"

    def _failed(self, request: Request) -> None:
        self._ended(request)
        if request.failure not in _CANCELLED:
            self._note_failure(request, request.failure or "failed")

    def _note_failure(self, request: Request, reason: str) -> None:
        if request.url in self.requested:
            self.failed.setdefault(request.url, reason)

    def _ended(self, request: Request) -> None:
        if (response := request.existing_response) and response.status >= HTTPStatus.BAD_REQUEST:
            self._note_failure(request, str(response.status))
        if request in self._open:
            self.events += 1
            self._keep(self._open - {request})

    def _navigated(self, frame: Frame) -> None:
        # The event also comes for history.replaceState, which has no request before it.
        if frame is self._page.main_frame and self._arriving:
            self.documents += 1
            self.requested_earlier.update(self.requested)
            self.requested, self.failed = dict.fromkeys(self._arriving, "document"), {}
            self._arriving = []
            self._keep(set())

    def _forget_frame(self, frame: Frame) -> None:
        self._keep({request for request in self._open if request.frame is not frame})

    def _keep(self, requests: set[Request]) -> None:
        self._open = requests
        if not requests:
            self._quiet.set()
