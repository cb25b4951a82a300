"""Reads a catalog from its URL."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from http import HTTPStatus

import httpx

from storyshot.config import Config
from storyshot.errors import StoryshotError
from storyshot.hosting.credentials import Credentials, is_loopback, origin_of, read_credentials
from storyshot.hosting.dev_server import dev_server
from storyshot.hosting.source import CREDENTIALS_HINT, Source, check_size
from storyshot.secrets import Secrets

# A webpack dev server holds its first answer until all is compiled.
_PATIENCE = httpx.Timeout(180, connect=15)


def _parse(location: str, secrets: Secrets) -> httpx.URL:
    problem = StoryshotError(
        f"{secrets.scrub(location)} is not a valid URL. Write it like http://localhost:6006."
    )
    try:
        url = httpx.URL(location)
        if url.scheme in ("http", "https") and url.host and (url.port or 0) < 2**16:
            return url
    except (httpx.InvalidURL, ValueError) as error:
        raise problem from error
    raise problem


def _folder_url(url: httpx.URL) -> httpx.URL:
    """People paste whatever their browser shows: `/sb`, `/sb/index.html?path=/story/a`."""
    path = url.raw_path.partition(b"?")[0]
    if path.endswith((b".html", b".json")):
        path = path.rpartition(b"/")[0]
    return url.copy_with(raw_path=path.rstrip(b"/") + b"/", fragment=None, userinfo=b"")


def _client(base: httpx.URL, credentials: Credentials) -> httpx.Client:
    def sign(request: httpx.Request) -> None:
        """Runs for each hop of a redirect too."""
        for name, value in credentials.request_headers().items():
            if origin_of(request.url) == origin_of(base):
                request.headers[name] = value
            else:
                request.headers.pop(name, None)

    return httpx.Client(
        follow_redirects=True,
        timeout=_PATIENCE,
        event_hooks={"request": [sign]},
        mounts={f"all://{base.netloc.decode()}": None} if is_loopback(base.host) else None,
    )


@dataclass
class _Reader:
    client: httpx.Client
    base: str
    secrets: Secrets
    redirected: dict[str, str] = field(default_factory=dict)
    forbidden: set[str] = field(default_factory=set)

    def __call__(self, name: str) -> bytes | None:
        url = self.base + name
        try:
            with self.client.stream("GET", url) as response:
                if response.history:
                    self.redirected[name] = str(response.url.copy_with(query=None)).removeprefix(self.base)
                if response.status_code == HTTPStatus.FORBIDDEN:
                    self.forbidden.add(name)
                return _body(url, response)
        except httpx.HTTPError as error:
            cause = self.secrets.scrub(str(error)).rstrip(".")
            raise StoryshotError(
                f"Cannot read {url}: {cause}. Check the address, and that its server runs."
            ) from error


def _body(url: str, response: httpx.Response) -> bytes | None:
    if response.status_code in (HTTPStatus.UNAUTHORIZED, HTTPStatus.PROXY_AUTHENTICATION_REQUIRED):
        if origin_of(response.url) != origin_of(httpx.URL(url)):
            raise StoryshotError(
                f"{url} redirects to {origin_of(response.url)}, which asks for a login. Credentials go to "
                "the catalog's origin alone: correct them, or give the address that it redirects to."
            )
        raise StoryshotError(f"{url} answers {response.status_code}. {CREDENTIALS_HINT}")
    if response.is_server_error:
        raise StoryshotError(f"{url} answers {response.status_code}. Look at the server's log.")
    if not response.is_success:
        return None
    body = bytearray()
    for chunk in response.iter_bytes():
        body += chunk
        check_size(url, len(body))
    return bytes(body)


@contextmanager
def open_remote(location: str, config: Config, secrets: Secrets) -> Iterator[Source]:
    given = _parse(location, secrets)
    base = _folder_url(given)
    credentials = read_credentials(config, given, secrets)
    with ExitStack() as stack:
        client = stack.enter_context(_client(base, credentials))
        if config.server and origin_of(_parse(config.server.url, secrets)) == origin_of(base):
            stack.enter_context(dev_server(config.server, config.root, client, secrets))
        read = _Reader(client, str(base), secrets)
        yield Source(
            str(base), read, credentials=credentials, redirected=read.redirected, forbidden=read.forbidden
        )
