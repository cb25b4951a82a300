"""A catalog's files, from a folder or from a server."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from storyshot.config import Config
from storyshot.errors import StoryshotError
from storyshot.secrets import Secrets
from storyshot_discovery import Read

if TYPE_CHECKING:
    from storyshot.hosting.credentials import Credentials

MAX_INDEX_BYTES = 128 * 2**20
CREDENTIALS_HINT = "Give or correct `headers`, `basic_auth` or `storage_state` in the config."


@dataclass(frozen=True)
class Source:
    name: str
    """The folder, or the URL with a final slash and no login."""
    read: Read
    folder: Path | None = None
    credentials: Credentials | None = None
    redirected: dict[str, str] = field(default_factory=dict)
    """Where the server has sent `read` for a file, relative to `name` if that is possible."""
    forbidden: set[str] = field(default_factory=set)
    """Files answered with 403, which some hosts also say of a file that is missing."""

    @property
    def clean_urls(self) -> dict[str, str]:
        """The pages that the server wants asked for without `.html`. Its redirect may lose the query."""
        return {name: place for name, place in self.redirected.items() if f"{place}.html" == name}


def check_size(name: str, size: int) -> None:
    if size > MAX_INDEX_BYTES:
        raise StoryshotError(f"{name} is over the limit of 128 MiB. Split the catalog.")


def _folder_source(folder: Path) -> Source:
    if not folder.is_dir():
        raise StoryshotError(
            f"{folder} is not a folder. Build the catalog, or give a URL that starts with http."
        )

    def read(name: str) -> bytes | None:
        file = folder / name
        if not file.is_file():
            return None
        check_size(str(file), file.stat().st_size)
        return file.read_bytes()

    return Source(str(folder), read, folder)


@contextmanager
def open_source(location: str, config: Config, secrets: Secrets) -> Iterator[Source]:
    if not location.lower().startswith(("http://", "https://")):
        yield _folder_source(Path(location))
        return
    from storyshot.hosting.remote import open_remote

    with open_remote(location, config, secrets) as source:
        yield source
