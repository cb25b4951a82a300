"""What the cache holds, and its one file."""

import gzip
import hashlib
import json
import zlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, Literal

from filelock import FileLock

from storyshot.files import make_ignored_folder, write_atomically
from storyshot.results import Record, Renderer, Shot, Status

CACHE_FILE = "reuse.json.gz"

_PURPOSE = "What storyshot remembers between runs. It is safe to delete."
_LOCK_PATIENCE = 10


def digest(value: object) -> str:
    data = value if isinstance(value, bytes) else json.dumps(value).encode()
    return hashlib.sha256(data).hexdigest()[:32]


class Part(Record):
    """A stretch of a file, apart from the hashes in the chunk names that it holds."""

    digest: str
    links: list[str]
    """The chunks that it names, in order."""


class File(Record):
    path: str
    digest: str | None
    """None for a file that was asked for in vain."""
    parts: dict[str, Part] = {}


class Entry(Record):
    """Something learnt from a document. It holds while all that led to it stays the same."""

    story: str
    inputs: dict[str, str] = {}
    """A digest of each thing it depends on besides the catalog's files, by name."""
    load: str = ""
    """The files that the document had asked for, as a key of `Memory.loads`."""
    obstacle: str | None = None
    """Why it cannot be used again."""


class Declaration(Entry):
    declared: dict[str, Any] | None = None


class Outcome(Entry):
    status: Status
    repeatable: Shot | None = None
    """The result to repeat while the baseline's file has the digest `baseline`."""
    baseline: str | None = None
    image: str | None = None
    """The digest of its image data."""
    fresh: bool = False
    needs_fresh: bool = False
    """A take in a used document was tried, in vain."""


class Probe(Record):
    """A renderer, and how to tell without starting it that it is still the same."""

    renderer: Renderer
    programs: list[str]
    stamp: str


class Memory(Record):
    version: Literal[1] = 1
    probes: dict[str, Probe] = {}
    files: dict[str, File] = {}
    loads: dict[str, list[str]] = {}
    declarations: dict[str, Declaration] = {}
    outcomes: dict[str, Outcome] = {}

    def absorb(self, news: "Memory") -> None:
        self.probes |= news.probes
        self.files |= news.files
        self.loads |= news.loads
        self.declarations |= news.declarations
        self.outcomes |= news.outcomes

    def keep_only(self, stories: set[str]) -> None:
        self.declarations = {key: one for key, one in self.declarations.items() if one.story in stories}
        self.outcomes = {key: one for key, one in self.outcomes.items() if one.story in stories}
        self.loads = {load: self.loads[load] for load in self._used_loads()}
        self.files = {file: self.files[file] for files in self.loads.values() for file in files}

    def is_whole(self) -> bool:
        return self._used_loads() <= self.loads.keys() and all(
            file in self.files for files in self.loads.values() for file in files
        )

    def _used_loads(self) -> set[str]:
        return {one.load for one in (*self.declarations.values(), *self.outcomes.values())}


def read_memory(folder: Path) -> Memory:
    """Empty unless the file is sound. gzip's checksum finds damage that would still parse."""
    with suppress(OSError, EOFError, ValueError, zlib.error):
        memory = Memory.model_validate_json(gzip.decompress((folder / CACHE_FILE).read_bytes()))
        if memory.is_whole():
            return memory
    return Memory()


def update_memory(folder: Path, change: Callable[[Memory], None]) -> None:
    """Changes the file as it is now, since another run may have written it. Raises OSError."""
    make_ignored_folder(folder, _PURPOSE)
    with FileLock(folder / "reuse.lock", timeout=_LOCK_PATIENCE):
        memory = read_memory(folder)
        change(memory)
        write_atomically(folder / CACHE_FILE, gzip.compress(memory.model_dump_json().encode(), 1))
