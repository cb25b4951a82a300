"""Finds the catalog and reads its index."""

from pathlib import Path

from storyshot.config import Config
from storyshot.errors import StoryshotError
from storyshot.hosting.source import Source, open_source
from storyshot.secrets import Secrets
from storyshot_discovery import CATALOGS, DiscoveryError, Index, IndexInPageError, read_index


def locate(config: Config) -> str:
    """The catalog's folder or URL."""
    if config.catalog:
        return config.catalog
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


def read_catalog(config: Config, source: Source) -> Index:
    try:
        try:
            return read_index(source.read)
        except IndexInPageError as needed:
            if source.folder:
                raise
            from storyshot.capture.listing import list_in_browser

            return list_in_browser(config, source, needed.catalog, needed.page)
    except DiscoveryError as error:
        raise StoryshotError(f"{source.name} is no usable catalog: {error}") from error


def discover(config: Config) -> Index:
    with open_source(locate(config), config, Secrets()) as source:
        return read_catalog(config, source)
