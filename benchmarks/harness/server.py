"""Serve a catalog to the peers as a good static host would."""

import asyncio
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from aiohttp import web

from benchmarks.harness.catalog import Catalog


@contextmanager
def serve(catalog: Catalog) -> Iterator[str]:
    """Yield the catalog's URL, on loopback and without the last slash."""

    async def home(_: web.Request) -> web.FileResponse:
        return web.FileResponse(catalog.folder / "index.html")

    async def allow_caching(_: web.Request, response: web.StreamResponse) -> None:
        response.headers["Cache-Control"] = "max-age=3600"

    app = web.Application()
    for path in {catalog.base or "/", catalog.base + "/"}:
        app.router.add_get(path, home)
    app.router.add_static(catalog.base or "/", catalog.folder)
    app.on_response_prepare.append(allow_caching)
    site = web.AppRunner(app, access_log=None)

    with asyncio.Runner() as runner:
        runner.run(site.setup())
        runner.run(web.TCPSite(site, "127.0.0.1", 0).start())
        loop = runner.get_loop()
        thread = threading.Thread(target=loop.run_forever)
        thread.start()
        try:
            yield f"http://127.0.0.1:{site.addresses[0][1]}{catalog.base}"
        finally:
            loop.call_soon_threadsafe(loop.stop)
            thread.join()
            runner.run(site.cleanup())
