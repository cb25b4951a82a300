"""From the URLs that documents and their workers asked for to the files of the build."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from posixpath import splitext
from typing import Protocol
from urllib.parse import unquote, urlsplit

from storyshot.hosting.log import RequestLog
from storyshot.reuse.outline import is_chunk

_BLOCKED = "BLOCKED_BY_CLIENT"
_NOT_RECORDED = "INTERNET_DISCONNECTED"
_HIDDEN_WORKERS = ("serviceworker", "sharedworker")
# It only relays the requests of its page, where the handlers run.
_MSW_WORKER = "mockServiceWorker.js"


class Document(Protocol):
    """A take, or the traffic of an open page."""

    requested: dict[str, str]
    requested_earlier: set[str]
    failed: dict[str, str]


@dataclass(frozen=True)
class Load:
    paths: frozenset[str] = frozenset()
    obstacle: str | None = None
    """Why the files do not tell all that the document got."""

    def __or__(self, other: "Load") -> "Load":
        return Load(self.paths | other.paths, self.obstacle or other.obstacle)


@dataclass(frozen=True)
class Requests:
    site_url: str
    log: RequestLog
    index_files: Collection[str]
    offline: bool
    """Whether it is certain that no other host answers."""

    def _paths(self, url_paths: Iterable[str]) -> frozenset[str]:
        """Nothing is served outside the base. Of the index, only a story's own entry counts."""
        base = unquote(urlsplit(self.site_url).path)
        paths = {path.removeprefix(base) for path in url_paths if path.startswith(base)}
        for path in [path.rstrip("/") for path in paths if not splitext(path)[1]]:
            paths |= {path, f"{path}.html", f"{path}/index.html".lstrip("/")}
        return frozenset(paths.difference(self.index_files))

    def _is_ours(self, url: str) -> bool:
        return urlsplit(url)[:2] == urlsplit(self.site_url)[:2]

    def _our_url_paths(self, urls: Iterable[str]) -> set[str]:
        return {unquote(urlsplit(url).path) for url in urls if self._is_ours(url)}

    def of_document(self, document: Document) -> Load:
        requested = sorted(document.requested_earlier.union(document.requested))
        paths = self._paths(self._our_url_paths(requested))
        for url in requested:
            failure = document.failed.get(url, "")
            if _BLOCKED in failure:
                continue
            if _NOT_RECORDED in failure:
                return Load(paths, "the HAR file has no answer for it")
            if not self._is_ours(url):
                if not self.offline:
                    return Load(paths, f"it uses another host, {urlsplit(url).hostname}")
            elif failure.startswith(("net::", "NS_", "5")):
                return Load(paths, "a request failed last time, perhaps by chance")
        return Load(paths)

    def of_workers(self) -> Load:
        """What counts for every shot of the run, since no page reports what these workers fetch."""
        served = self.log.served
        unclaimed = served.keys() - self._our_url_paths(self.log.seen_by_pages)
        workers = {path for path, purposes in served.items() if not purposes.isdisjoint(_HIDDEN_WORKERS)}
        if all(path.endswith(_MSW_WORKER) for path in workers):
            return Load(self._paths(unclaimed | workers))
        # It may have taken from the browser's cache what a page had fetched.
        paths = self._paths(unclaimed | workers | {path for path in served if not is_chunk(path)})
        return Load(paths, None if self.offline else "a service or shared worker may use other hosts")
