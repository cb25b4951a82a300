"""Turns the config's `pages` into stories, alone or beside a catalog's."""

from dataclasses import replace
from urllib.parse import urlsplit

from storyshot.config import Config
from storyshot.config.project import Pages as PagesConfig
from storyshot.errors import StoryshotError
from storyshot.hosting.source import Source
from storyshot_discovery import Index, Story
from storyshot_discovery.pages import Pages


def locate_site(config: Config, pages: PagesConfig) -> str:
    """For pages without a catalog."""
    if base := pages.base_url or (config.server and config.server.url):
        return base if "://" in base else str(config.root / base)
    raise StoryshotError("`pages` needs to know its site. Give `pages.base_url`, `server` or `catalog`.")


def _in_folder(address: str, source: Source) -> str:
    """The file that a static host would answer with, for `about` or `about/`."""
    path = urlsplit(address).path
    stem = path.rstrip("/")
    files = [path, f"{stem}/index.html", f"{stem}.html"] if stem else []
    return next((file for file in files if source.read(file) is not None), path) + address[len(path) :]


def _stories(pages: PagesConfig, source: Source, elsewhere: str | None) -> list[Story]:
    addresses = {}
    for name, page in pages.paths.items():
        address = page.path.lstrip("/")
        if elsewhere and not urlsplit(page.path).scheme:
            address = f"{elsewhere.rstrip('/')}/{address}"
        if (parts := urlsplit(address)).username is not None or parts.scheme not in ("", "http", "https"):
            raise StoryshotError(f"The page {name} needs a path, or an http(s) URL without a login.")
        addresses[name] = _in_folder(address, source) if source.folder and not parts.scheme else address
    return Pages().stories(addresses)


def index_of_pages(pages: PagesConfig, source: Source) -> Index:
    if not source.folder:
        source.read("")  # One message for a site that is down, in place of an error for every page.
    return Index(Pages(), _stories(pages, source, None))


def with_pages(index: Index, pages: PagesConfig, source: Source) -> Index:
    if pages.base_url and "://" not in pages.base_url:
        raise StoryshotError("Beside a catalog, `pages.base_url` must be a URL. Serve the folder.")
    stories = _stories(pages, source, pages.base_url)
    if shared := {story.id for story in stories} & {story.id for story in index.stories}:
        raise StoryshotError(f"A page and a story both have the id {min(shared)}. Rename the page.")
    return replace(index, stories=[*index.stories, *stories])


def origins_of(stories: list[Story]) -> list[str]:
    """Where the pages are that have a whole URL."""
    places = (urlsplit(story.entry["address"]) for story in stories if isinstance(story.catalog, Pages))
    return sorted({f"{place.scheme}://{place.netloc}" for place in places if place.scheme})
