"""The catalog's address, as a browser sees it."""

from dataclasses import dataclass, field
from typing import Any
from urllib.parse import urlsplit

from storyshot.hosting.log import RequestLog

# Stories print their origin, so it is the same in every run. The browser maps it to a free port.
# Names under .localhost count as secure, which service workers and crypto need.
FIXED_HOST = "storyshot.localhost"
FIXED_ORIGIN = f"http://{FIXED_HOST}"


@dataclass(frozen=True)
class Site:
    url: str
    """The catalog's root as the browser sees it, with a final slash."""
    port: int | None = None
    """The loopback port behind the fixed origin, if the catalog is served from there."""
    cookies: list[dict[str, Any]] = field(default_factory=list, repr=False)
    storage: dict[str, str] = field(default_factory=dict, repr=False)
    clean_urls: dict[str, str] = field(default_factory=dict)
    log: RequestLog = field(default_factory=RequestLog, repr=False)

    def address(self, relative_url: str) -> str:
        if urlsplit(relative_url).scheme:
            return relative_url
        page, mark, query = relative_url.partition("?")
        return self.url + self.clean_urls.get(page, page) + mark + query

    @property
    def origin(self) -> str:
        return "/".join(self.url.split("/")[:3])

    @property
    def host(self) -> str:
        return urlsplit(self.url).hostname or ""
