"""Finds the catalog and reads its index."""

from collections.abc import Sequence
from pathlib import Path
from urllib.parse import urlsplit

from storyshot.config import Config
from storyshot.errors import StoryshotError
from storyshot.hosting.source import CREDENTIALS_HINT, Source, open_source
from storyshot.secrets import Secrets
from storyshot_discovery import CATALOGS, DiscoveryError, Index, IndexInPageError, read_index


def locate(config: Config) -> str:
    """The catalog's folder or URL."""
    if config.catalog:
        return config.catalog
    if config.pages:
        from storyshot.pages import locate_site

        return locate_site(config, config.pages)
    if config.server:
        return config.server.url
    for catalog in CATALOGS:
        folder: Path = config.root / catalog.output_folder
        if any((folder / name).is_file() for name in catalog.index_files):
            return str(folder)
    usual = ", ".join(catalog.output_folder for catalog in CATALOGS)
    raise StoryshotError(
        f"No catalog was given, and none is built in {usual}. Build one, or give its folder or URL."
    )


def _read_index(config: Config, source: Source, servers: Sequence[str]) -> Index:
    try:
        return read_index(source.read)
    except IndexInPageError as needed:
        if source.folder:
            raise
        from storyshot.capture.listing import list_in_browser

        return list_in_browser(config, source, needed.catalog, needed.page, servers)


def _check_served(page: str, source: Source) -> None:
    """One message now, in place of a time-out for every story. It also lets a dev server compile the page."""
    asked = page.removeprefix("index.html")
    if source.read(asked) is None:
        raise DiscoveryError(f"it serves no {page}. Check that the whole build is deployed.")
    place = source.redirected.get(asked, asked)
    # Another origin is fine, as from http to https. Another folder is not the catalog that was listed.
    if "://" in place:
        place = urlsplit(place).path.removeprefix(urlsplit(source.name).path)
    if place not in (asked, page) and page not in source.clean_urls:
        raise DiscoveryError(
            f"{page} redirects to {place or 'the start page'}. "
            "Give the catalog's final address, sign in through the config, or give the built folder."
        )


def read_catalog(config: Config, source: Source, servers: Sequence[str] = ()) -> Index:
    """`servers` are Playwright servers, for a catalog that only a browser can list."""
    if not config.pages:
        return _read_stories(config, source, servers)
    from storyshot import pages

    if not config.catalog:
        return pages.index_of_pages(config.pages, source)
    return pages.with_pages(_read_stories(config, source, servers), config.pages, source)


def _read_stories(config: Config, source: Source, servers: Sequence[str]) -> Index:
    try:
        index = _read_index(config, source, servers)
        if not source.folder:
            _check_served(index.catalog.page, source)
    except DiscoveryError as error:
        if source.forbidden:
            raise StoryshotError(
                f"{source.name}{min(source.forbidden)} answers 403. Check the address. {CREDENTIALS_HINT}"
            ) from error
        raise StoryshotError(f"{source.name} is no usable catalog: {error}") from error
    return index


def discover(config: Config) -> Index:
    with open_source(locate(config), config, Secrets()) as source:
        return read_catalog(config, source)
