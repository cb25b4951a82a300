"""All that knows a catalog by name: for each kind, one index reader and one in-page driver."""

from storyshot_discovery.model import Catalog, DiscoveryError, Index, Look, Read, Story, merge
from storyshot_discovery.reading import CATALOGS, IndexInPageError, base_path, make_index, read_index

__all__ = [
    "CATALOGS",
    "Catalog",
    "DiscoveryError",
    "Index",
    "IndexInPageError",
    "Look",
    "Read",
    "Story",
    "base_path",
    "make_index",
    "merge",
    "read_index",
]
