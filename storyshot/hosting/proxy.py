"""Adds the credentials on the way to a protected catalog.

The browser never holds the headers, so no request to another origin and no redirect can carry them off.
"""

import asyncio
import re
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import aiohttp
from aiohttp import web
from aiohttp.typedefs import Handler
from multidict import CIMultiDict, MultiMapping
from yarl import URL

from storyshot.hosting.credentials import Credentials, is_loopback

_PER_HOP = re.compile(r"host|connection|keep-alive|transfer-encoding|upgrade|sec-websocket-.*", re.IGNORECASE)
_COOKIE_DOMAIN = re.compile(r";\s*domain=[^;]*", re.IGNORECASE)

_Socket = web.WebSocketResponse | aiohttp.ClientWebSocketResponse


def _passed_on(headers: MultiMapping[str], old_origin: str, new_origin: str) -> CIMultiDict[str]:
    result: CIMultiDict[str] = CIMultiDict()
    for name, value in headers.items():
        if name.lower() == "set-cookie":
            result.add(name, _COOKIE_DOMAIN.sub("", value))
        elif not _PER_HOP.fullmatch(name):
            is_address = f"{value}/".startswith(f"{old_origin}/")
            result.add(name, new_origin + value.removeprefix(old_origin) if is_address else value)
    return result


async def _pump(source: _Socket, target: _Socket) -> None:
    async for message in source:
        if message.type is aiohttp.WSMsgType.TEXT:
            await target.send_str(message.data)
        elif message.type is aiohttp.WSMsgType.BINARY:
            await target.send_bytes(message.data)
    await target.close()


@asynccontextmanager
async def signing_proxy(
    catalog_url: str, credentials: Credentials, own_origin: str
) -> AsyncIterator[Handler]:
    origin = str(URL(catalog_url).origin())

    async def forward(request: web.Request) -> web.StreamResponse:
        url = URL(origin + request.rel_url.raw_path_qs, encoded=True)
        headers = _passed_on(request.headers, own_origin, origin)
        headers.update(credentials.headers)
        try:
            if request.headers.get("Upgrade", "").lower() == "websocket":
                protocols = re.findall(r"[^,\s]+", request.headers.get("Sec-WebSocket-Protocol", ""))
                async with session.ws_connect(url, headers=headers, protocols=protocols) as far:
                    near = web.WebSocketResponse(protocols=protocols)
                    await near.prepare(request)
                    await asyncio.gather(_pump(near, far), _pump(far, near))
                    return near
            body = request.content if request.body_exists else None
            async with session.request(
                request.method, url, headers=headers, data=body, allow_redirects=False
            ) as answer:
                response = web.StreamResponse(
                    status=answer.status, headers=_passed_on(answer.headers, origin, own_origin)
                )
                await response.prepare(request)
                async for chunk in answer.content.iter_any():
                    await response.write(chunk)
                return response
        except aiohttp.ClientError:
            raise web.HTTPBadGateway from None

    async def refuse_to_leave(
        request: aiohttp.ClientRequest, send: aiohttp.ClientHandlerType
    ) -> aiohttp.ClientResponse:
        # The client follows the redirects of a WebSocket handshake by itself.
        if str(request.url.origin()) != origin:
            raise aiohttp.InvalidURL(request.url.origin())
        return await send(request)

    async with aiohttp.ClientSession(
        auto_decompress=False,
        cookie_jar=aiohttp.DummyCookieJar(),
        timeout=aiohttp.ClientTimeout(),
        trust_env=not is_loopback(URL(origin).host or ""),
        middlewares=[refuse_to_leave],
    ) as session:
        yield forward
