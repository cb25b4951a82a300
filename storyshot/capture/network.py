"""What stories may reach."""

import io
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol
from urllib.parse import urlsplit

from playwright.async_api import BrowserContext, Route
from playwright.async_api import Error as PlaywrightError

from storyshot.config.project import Network
from storyshot.hosting.site import FIXED_HOST, FIXED_ORIGIN, Site

MOCK_HEADER = "x-storyshot-mock"

_ANIMATED_SIGNS = (b"GIF8", b"acTL", b"ANIM")


def url_pattern(glob: str) -> str:
    """A regular expression, for Python and JavaScript alike, from a glob over a host, a path or a URL."""
    text = ".*".join(re.sub(r"[.+?^${}()|\[\]\\]", r"\\\g<0>", part) for part in re.split(r"\*+", glob))
    if glob.startswith("/"):
        return rf"^\w+://[^/]+{text}(\?.*)?$"
    if "://" in glob or (glob.startswith("*") and "/" in glob):
        return rf"^{text}(\?.*)?$"
    host, slash, path = text.partition("/")
    rest = rf"/{path}(\?.*)?$" if slash else "/"
    return rf"^\w+://{host.replace('.*', '[^/]*')}(:\d+)?{rest}"


def _first_frame(image: bytes) -> bytes:
    if not any(sign in image[:256] for sign in _ANIMATED_SIGNS):
        return image
    from PIL import Image

    still = io.BytesIO()
    try:
        with Image.open(io.BytesIO(image)) as frames:
            frames.convert("RGBA").save(still, "PNG")
    except OSError:
        return image
    return still.getvalue()


async def _still_images(route: Route) -> None:
    """For a browser that does not take the flag that stops animated images."""
    with suppress(PlaywrightError):  # The page that asked has gone.
        if route.request.resource_type == "image":
            with suppress(PlaywrightError):  # The browser then meets the same failure, and names it.
                answer = await route.fetch(max_redirects=0, timeout=0)
                await route.fulfill(response=answer, body=_first_frame(await answer.body()))
                return
        await route.fallback()


class Archive(Protocol):
    """A HAR file that is being recorded or replayed."""

    async def attach(self, context: BrowserContext) -> None: ...

    async def catch_up(self, context: BrowserContext) -> None:
        """Called after each take, while its document is still open."""

    def finish(self) -> list[str]:
        """Returns warnings."""


@dataclass(frozen=True)
class NetworkPolicy:
    site: Site
    rules: Network
    offline: bool
    page_origins: Sequence[str] = ()
    """Where `pages` lie outside the site. They count as its own, but get none of its credentials."""
    archive: Archive | None = None

    @property
    def _own_hosts(self) -> list[str]:
        return [self.site.host, *(urlsplit(origin).hostname or "" for origin in self.page_origins)]

    def chromium_arguments(self) -> list[str]:
        """Resolver rules cost nothing per request, whereas interception turns the HTTP cache off."""
        rules = [f"MAP {FIXED_HOST} 127.0.0.1:{self.site.port}"] if self.site.port else []
        if self.offline:
            rules += [
                "MAP * ~NOTFOUND",
                *(f"EXCLUDE {host}" for host in self._own_hosts if host != FIXED_HOST),
            ]
        # A proxy would resolve the names in the browser's place.
        direct = ["--no-proxy-server", "--force-webrtc-ip-handling-policy=disable_non_proxied_udp"]
        return [f"--host-resolver-rules={', '.join(rules)}", *(direct if self.offline else [])]

    @cached_property
    def _refused(self) -> re.Pattern[str] | None:
        refused = [url_pattern(glob) for glob in self.rules.block]
        if self.offline or self.rules.allow is not None:
            allowed = [*self._own_hosts, *([] if self.offline else self.rules.allow or [])]
            refused.append(f"^(?!{'|'.join(map(url_pattern, allowed))})(http|ws)")
        return re.compile("|".join(refused)) if refused else None

    async def apply(self, context: BrowserContext, *, has_resolver_rules: bool) -> None:
        if not has_resolver_rules:
            await context.route("**/*", _still_images)
        if self.site.port and not has_resolver_rules:
            await context.route(f"{FIXED_ORIGIN}/**", self._relay)
        if self._refused and (self.rules.block or self.rules.allow is not None or not has_resolver_rules):
            await context.route(self._refused, lambda route: route.abort("blockedbyclient"))
            await context.route_web_socket(self._refused, lambda socket: socket.close())
        if self.archive:
            await self.archive.attach(context)

    async def _relay(self, route: Route) -> None:
        """Carries a request to our server for a browser that is remote, or takes no resolver rules."""
        import aiohttp

        request = route.request
        url = request.url.replace(FIXED_HOST, f"127.0.0.1:{self.site.port}", 1)
        try:
            headers = await request.all_headers() | {"host": FIXED_HOST, "accept-encoding": "gzip"}
            async with aiohttp.request(
                request.method, url, headers=headers, data=request.post_data_buffer, allow_redirects=False
            ) as answer:
                body = await answer.read()
            passed = {name.lower(): value for name, value in answer.headers.items()}
            for name in ("content-length", "content-encoding", "transfer-encoding"):
                passed.pop(name, None)
            if request.resource_type == "image":
                body = _first_frame(body)
            await route.fulfill(status=answer.status, headers=passed, body=body)
        except aiohttp.ClientError:
            await route.abort()
        except PlaywrightError:
            pass  # The page that asked has gone.
