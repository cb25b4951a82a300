"""Tells the kind of a catalog from its files, and reads its index."""

import re
from collections import Counter
from typing import Any
from urllib.parse import unquote

from storyshot_discovery.histoire import Histoire
from storyshot_discovery.ladle import Ladle
from storyshot_discovery.model import Catalog, DiscoveryError, Index, Read, parse_json
from storyshot_discovery.storybook import Storybook

CATALOGS: tuple[Catalog, ...] = (Storybook(), Ladle(), Histoire())

# The entry script that Vite writes into a build: its base, and its file.
_VITE_ENTRY = re.compile(r'<script type="module"[^>]* src="(\./|/|/[^/"][^"]*/)(assets/[^"/]+-[\w-]{8}\.js)"')


class IndexInPageError(DiscoveryError):
    """A dev server that lists its stories only to a browser: hand what the driver lists to `make_index`."""

    def __init__(self, catalog: Catalog, page: str) -> None:
        super().__init__(f"it has no {catalog.index_files[0]}. Build it again.")
        self.catalog, self.page = catalog, page


def make_index(catalog: Catalog, content: dict[str, Any], read: Read) -> Index | None:
    try:
        stories = catalog.stories(content)
        if stories is None:
            return None
        if not all(isinstance(text, str) for s in stories for text in (s.id, s.title, s.name, s.file)):
            raise TypeError("a name is not text")
        warnings = catalog.warnings(read)
    except (KeyError, TypeError, ValueError, AttributeError) as error:
        raise DiscoveryError(f"its index has an unknown shape ({error!r}). Build it again.") from error
    if not stories:
        raise DiscoveryError(" ".join(["it has no stories. Check its `stories` setting.", *warnings]))
    story_id, uses = Counter(story.id for story in stories).most_common(1)[0]
    if uses > 1:
        raise DiscoveryError(f"{uses} stories have the id {story_id!r}. Give each its own.")
    return Index(catalog, stories, warnings)


def read_index(read: Read) -> Index:
    unreadable: dict[str, bytes] = {}
    for catalog in CATALOGS:
        for name in catalog.index_files:
            if (data := read(name)) is None:
                continue
            # Dev servers answer any unknown path with HTML, so this is no reason to stop yet.
            if (content := parse_json(data)) is None:
                unreadable[name] = data
            elif index := make_index(catalog, content, read):
                return index
    for catalog in CATALOGS:
        if page := catalog.index_page(read):
            raise IndexInPageError(catalog, page)
    for name, data in unreadable.items():
        if data.lstrip().startswith(b"<"):
            raise DiscoveryError(
                f"{name} is a web page, perhaps a login page. Check the address, "
                "or give `headers`, `basic_auth` or `storage_state` in the config."
            )
        raise DiscoveryError(f"{name} is not valid JSON; the build may be unfinished. Build it again.")
    names = ", ".join(catalog.index_files[0] for catalog in CATALOGS)
    raise DiscoveryError(f"it has none of {names}. Give the output of a Storybook, Ladle or Histoire build.")


def _unfinished(name: str) -> DiscoveryError:
    return DiscoveryError(f"it has no {name}; the build may be unfinished. Build it again.")


def base_path(catalog: Catalog, read: Read) -> str:
    """The path that a build was made for, such as `/docs/`. It is blank when served anywhere else."""
    if catalog.has_whole_pages:
        return "/"
    page = read(catalog.page)
    if not page:
        raise _unfinished(catalog.page)
    entries = _VITE_ENTRY.findall(page.decode(errors="replace"))
    for base, file in entries:
        if read(file) is not None:
            return unquote(base).removeprefix(".")
    if entries:
        raise _unfinished(entries[0][1])
    return "/"
