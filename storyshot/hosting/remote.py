"""Reads a catalog from its URL."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from http import HTTPStatus

import httpx

from storyshot.config import Config
from storyshot.errors import StoryshotError
from storyshot.hosting.credentials import origin_of, read_credentials
from storyshot.hosting.dev_server import dev_server
from storyshot.hosting.source import Source, check_size
from storyshot.secrets import Secrets

_PATIENCE = 60


def _folder_url(url: httpx.URL) -> httpx.URL:
    """People paste whatever their browser shows: `/sb`, `/sb/index.html?path=/story/a`."""
    path = url.raw_path.partition(b"?")[0]
    if path.endswith((b".html", b".json")):
        path = path.rpartition(b"/")[0]
    return url.copy_with(raw_path=path.rstrip(b"/") + b"/", fragment=None, userinfo=b"")


@contextmanager
def open_remote(location: str, config: Config, secrets: Secrets) -> Iterator[Source]:
    try:
        given = httpx.URL(location)
    except httpx.InvalidURL as error:
        raise StoryshotError(f"{secrets.scrub(location)} is not a valid URL. Correct it.") from error
    base = _folder_url(given)
    credentials = read_credentials(config, given, secrets)

    def sign(request: httpx.Request) -> None:
        """Runs for each hop of a redirect too."""
        for name, value in credentials.request_headers().items():
            if origin_of(request.url) == origin_of(base):
                request.headers[name] = value
            else:
                request.headers.pop(name, None)

    def read(name: str) -> bytes | None:
        url = f"{base}{name}"
        try:
            with client.stream("GET", url) as response:
                if response.status_code in (
                    HTTPStatus.UNAUTHORIZED,
                    HTTPStatus.PROXY_AUTHENTICATION_REQUIRED,
                ):
                    raise StoryshotError(
                        f"{url} answers {response.status_code}. "
                        "Give or correct `headers`, `basic_auth` or `storage_state` in the config."
                    )
                if response.is_server_error:
                    raise StoryshotError(f"{url} answers {response.status_code}. Look at the server's log.")
                if not response.is_success:
                    return None
                body = bytearray()
                for chunk in response.iter_bytes():
                    body += chunk
                    check_size(url, len(body))
                return bytes(body)
        except httpx.HTTPError as error:
            raise StoryshotError(
                f"Cannot read {url}: {secrets.scrub(str(error))}. Check the address, and that its server runs."
            ) from error

    with ExitStack() as stack:
        client = stack.enter_context(
            httpx.Client(follow_redirects=True, timeout=_PATIENCE, event_hooks={"request": [sign]})
        )
        if config.server and origin_of(httpx.URL(config.server.url)) == origin_of(base):
            stack.enter_context(dev_server(config.server, config.root, client, secrets))
        yield Source(str(base), read, credentials=credentials)
