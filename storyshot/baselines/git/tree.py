"""How images lie on a ref: `<day added>/<first digit>/<name>`, where the name is a pointer's file hash.

The day is in the path so that it can be read without history, and outlives a prune.
"""

import hashlib
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import UTC, date, datetime
from itertools import chain

from storyshot import png
from storyshot.baselines.git.repository import Repository
from storyshot.baselines.store import Digests
from storyshot.errors import StoryshotError

_STAND_IN = ".stand-in.png"
_ENTRY = re.compile(r"\d+ blob (\w+)\t((\d{4}-\d\d-\d\d)/\w/([0-9a-f]{64}(?:\.stand-in)?\.png))")


@dataclass(frozen=True)
class Entry:
    object_id: str
    path: str
    day: str


def today() -> date:
    return datetime.now(UTC).date()


def names(pointer: Digests) -> tuple[str, str]:
    """The accepted file, then its stand-in: the same image data under another run's description."""
    return f"{pointer.file}.png", pointer.file + _STAND_IN


def is_genuine(name: str, image: bytes, pointer: Digests) -> bool:
    if not name.endswith(_STAND_IN) and hashlib.sha256(image).hexdigest() != pointer.file:
        return False
    try:
        return png.image_digest(image) == pointer.image
    except StoryshotError:
        return False


def list_images(repository: Repository, commit: str | None) -> dict[str, Entry]:
    """By name. It reads trees alone, so it works before the images are downloaded."""
    matches = map(_ENTRY.fullmatch, repository.lines("ls-tree", "-r", commit) if commit else ())
    return {match[4]: Entry(match[1], match[2], match[3]) for match in matches if match}


def add(name: str, image: bytes) -> bytes:
    return f"M 100644 inline {_path(name)}\ndata {len(image)}\n".encode() + image + b"\n"


def link(entry: Entry) -> bytes:
    """Add an image that the repository already holds."""
    return f"M 100644 {entry.object_id} {entry.path}\n".encode()


def renew(name: str, entry: Entry) -> bytes:
    """Count an image as added today. Empty if it was."""
    return b"" if entry.path == _path(name) else f"R {entry.path} {_path(name)}\n".encode()


def drop(entry: Entry) -> bytes:
    return f"D {entry.path}\n".encode()


def commit(
    repository: Repository, ref: str, parent: str | None, subject: str, edits: Iterable[bytes]
) -> None:
    """Commit with no index and no work tree. It fails if `ref` has moved on from `parent`."""
    stream = chain(_header(ref, subject, f"from {parent}\n" if parent else ""), edits, [b"done\n"])
    _import(repository, stream)


def commit_orphan(repository: Repository, ref: str, source: str, subject: str) -> None:
    """Commit the files of `source` without its history."""
    root = repository.run("rev-parse", f"{source}^{{tree}}")
    _import(repository, _header(ref, subject, f'M 040000 {root} ""\ndone\n'))


def _path(name: str) -> str:
    return f"{today()}/{name[0]}/{name}"


def _header(ref: str, subject: str, rest: str) -> Iterator[bytes]:
    yield f"commit {ref}\ncommitter storyshot <storyshot@localhost> now\n".encode()
    yield f"data <<END\n{subject}\nEND\n{rest}".encode()


def _import(repository: Repository, stream: Iterable[bytes]) -> None:
    # Depth 0, because PNG files gain nothing from deltas.
    repository.run("fast-import", "--quiet", "--done", "--depth=0", "--date-format=now", stdin=stream)
