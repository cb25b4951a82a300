"""Who asked the catalog's server for what, in one run."""

from collections import defaultdict
from dataclasses import dataclass, field


@dataclass(frozen=True)
class RequestLog:
    served: defaultdict[str, set[str]] = field(default_factory=lambda: defaultdict(set))
    """Each decoded path, with the `Sec-Fetch-Dest` of the requests for it."""
    seen_by_pages: set[str] = field(default_factory=set)
    """The URLs that the browser reported for a page, its frames or its dedicated workers."""
