"""Puts the catalog where a browser can reach it."""

import mimetypes
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from pathlib import Path
from urllib.parse import urlsplit

from aiohttp import web
from aiohttp.typedefs import Handler

from storyshot.hosting.log import RequestLog
from storyshot.hosting.site import FIXED_HOST, FIXED_ORIGIN, Site
from storyshot.hosting.source import Source

# Python's own table, since Windows' registry may call a script plain text.
_TYPES = mimetypes.MimeTypes()
_TYPES.add_type("image/webp", ".webp")


def _add_folder(app: web.Application, folder: Path, base: str) -> None:
    async def home(_: web.Request) -> web.StreamResponse:
        return web.FileResponse(folder / "index.html")

    async def add_headers(request: web.Request, response: web.StreamResponse) -> None:
        if isinstance(response, web.FileResponse):
            # The cache lives only as long as the run's browser context.
            response.headers["Cache-Control"] = "max-age=86400, immutable"
            if content_type := _TYPES.guess_type(request.path)[0]:
                response.content_type = content_type

    app.router.add_get(base, home)
    app.router.add_static(base, folder)
    app.on_response_prepare.append(add_headers)


@web.middleware
async def _only_the_fixed_host(request: web.Request, handler: Handler) -> web.StreamResponse:
    """No web page that finds the port may read the catalog, or borrow its credentials."""
    if request.host != FIXED_HOST:
        raise web.HTTPMisdirectedRequest
    return await handler(request)


@asynccontextmanager
async def open_site(source: Source, base: str) -> AsyncIterator[Site]:
    if not source.folder and not source.credentials:
        yield Site(source.name, clean_urls=source.clean_urls)
        return
    log = RequestLog()

    @web.middleware
    async def note_request(request: web.Request, handler: Handler) -> web.StreamResponse:
        log.served[request.path].add(request.headers.get("Sec-Fetch-Dest", ""))
        return await handler(request)

    app = web.Application(middlewares=[_only_the_fixed_host, note_request])
    async with AsyncExitStack() as stack:
        if source.folder:
            _add_folder(app, source.folder, base)
        elif source.credentials:
            from storyshot.hosting.proxy import signing_proxy

            base = urlsplit(source.name).path
            proxy = await stack.enter_async_context(
                signing_proxy(source.name, source.credentials, FIXED_ORIGIN)
            )
            app.router.add_route("*", "/{path:.*}", proxy)
        runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.1, handler_cancellation=True)
        await runner.setup()
        stack.push_async_callback(runner.cleanup)
        await web.TCPSite(runner, "127.0.0.1", 0).start()
        signed_in = source.credentials
        yield Site(
            FIXED_ORIGIN + base,
            runner.addresses[0][1],
            signed_in.cookies if signed_in else [],
            signed_in.storage if signed_in else {},
            source.clean_urls,
            log,
        )
