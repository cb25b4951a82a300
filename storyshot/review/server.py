"""Serves the viewer on loopback, and takes its decisions to the one write path."""

import asyncio
import secrets
import shlex
import socket
from collections.abc import Awaitable, Callable
from contextlib import suppress

from aiohttp import web
from aiohttp.typedefs import Handler
from pydantic import ValidationError

from storyshot import png
from storyshot.baselines import BaselineStore
from storyshot.errors import StoryshotError
from storyshot.report.html import render
from storyshot.results import Results, ResultsFolder
from storyshot.review.acceptance import accept, accept_decisions
from storyshot.review.decisions import MAX_BYTES, Decisions
from storyshot.review.outcome import Outcome

_HOST = "127.0.0.1"
_HEADERS = {
    "Content-Security-Policy": "frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class ReviewServer:
    def __init__(
        self, results: Results, folder: ResultsFolder, store: BaselineStore, *, new_renderer: bool = False
    ) -> None:
        self._results = results
        self._folder = folder
        self._store = store
        self._new_renderer = new_renderer
        self._token = secrets.token_urlsafe(24)
        self._hosts: set[str] = set()
        self._outcome: Outcome | None = None
        self._ended = asyncio.Event()
        self._images = {
            path for shot in results.shots for path in (shot.candidate, shot.baseline, shot.diff, *shot.takes)
        }
        # The page can then say what would be refused before anyone spends time on it.
        keys = (shot.key for shot in results.shots)
        forecast = accept(keys, results, folder, store, new_renderer=new_renderer, dry_run=True)
        self._page = render(results, folder, forecast)

    async def serve(self, port: int, on_ready: Callable[[str], Awaitable[None]]) -> Outcome:
        """Call `on_ready` with the page's address, and return once the page has ended the review."""
        app = web.Application(middlewares=[self._guard], client_max_size=MAX_BYTES)
        app.router.add_get("/{token}/", self._get_page)
        app.router.add_post("/{token}/decisions", self._post_decisions)
        app.router.add_get("/{token}/{path:.+}", self._get_image)
        runner = web.AppRunner(app, access_log=None, shutdown_timeout=2)
        with _listen(port) as listener:
            port = listener.getsockname()[1]
            self._hosts = {f"{_HOST}:{port}", f"localhost:{port}"}
            await runner.setup()
            try:
                await web.SockSite(runner, listener).start()
                await on_ready(f"http://{_HOST}:{port}/{self._token}/")
                await self._ended.wait()
            finally:
                await runner.cleanup()
        assert self._outcome is not None
        return self._outcome

    @web.middleware
    async def _guard(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        """Host stops a name that was pointed at loopback; Origin and the token stop every other page."""
        host = request.headers.get("Host")
        own_origin = f"http://{host}"
        origin = request.headers.get("Origin", None if request.method == "POST" else own_origin)
        token = request.match_info.get("token", "").encode(errors="replace")
        if host not in self._hosts or origin != own_origin:
            raise web.HTTPForbidden(text="Only the review page may ask this.")
        if not secrets.compare_digest(token, self._token.encode()):
            raise web.HTTPForbidden(text="Open the address that `storyshot review` printed.")
        response = await handler(request)
        response.headers.update(_HEADERS)
        return response

    async def _get_page(self, _request: web.Request) -> web.Response:
        return web.Response(text=self._page, content_type="text/html", headers={"Cache-Control": "no-store"})

    async def _get_image(self, request: web.Request) -> web.Response:
        path = request.match_info["path"]
        if path in self._images:
            with suppress(StoryshotError):
                image = self._folder.read_image(path)
                png.size(image)  # Raises for anything but a PNG.
                headers = {"Cache-Control": "private, max-age=86400"}
                return web.Response(body=image, content_type="image/png", headers=headers)
        raise web.HTTPNotFound(text="The results have no such image.")

    async def _post_decisions(self, request: web.Request) -> web.Response:
        try:
            decisions = Decisions.model_validate_json(await request.read())
        except ValidationError as error:
            raise web.HTTPBadRequest(text="These are not decisions. Reload the page.") from error
        if self._outcome:
            raise web.HTTPConflict(text="This review has ended.")
        try:
            # Not in a thread: neither a second request nor Ctrl-C may come between the writes.
            outcome = accept_decisions(
                decisions, self._results, self._folder, self._store, new_renderer=self._new_renderer
            )
        except (StoryshotError, OSError) as error:
            raise web.HTTPConflict(text=f"{error} Your decisions are kept, so you can try again.") from error
        self._outcome = outcome
        self._ended.set()
        root = self._store.root
        lines = outcome.summary_lines(root)
        if not outcome.accepted:
            return web.json_response({"lines": lines, "command": None})
        return web.json_response({"lines": lines[:-1], "command": f"git add {shlex.quote(root.as_posix())}"})


def _listen(port: int) -> socket.socket:
    try:
        return socket.create_server((_HOST, port))
    except OSError as error:
        raise StoryshotError(
            f"Cannot listen on port {port}: {error.strerror}. Give another --port, or leave it out."
        ) from error
