"""The text file that stands for a baseline on the code branch."""

import re
from pathlib import Path

from storyshot import png
from storyshot.baselines.store import Digests
from storyshot.errors import StoryshotError

MAX_POINTER_BYTES = 1024

_POINTER = re.compile(rb"(?:\xef\xbb\xbf)?\s*image ([0-9a-f]{64})\s+file ([0-9a-f]{64})\s*")


def format_pointer(digests: Digests) -> bytes:
    return f"image {digests.image}\nfile {digests.file}\n".encode()


def read_pointer(path: Path) -> Digests | None:
    try:
        content = path.read_bytes()
    except FileNotFoundError:
        return None
    if match := _POINTER.fullmatch(content):
        return _digests(match)
    png.refuse_lfs_pointer(content, str(path))
    if b"<<<<<<<" in content:
        raise StoryshotError(f"{path} has a merge conflict. Keep either side, then run and accept again.")
    raise StoryshotError(
        f"{path} is not a baseline pointer. Restore it from git, or delete it and run again."
    )


def find_pointers(content: bytes) -> list[Digests]:
    """Every pointer in a file, so both sides of a conflict that was committed."""
    return [_digests(match) for match in _POINTER.finditer(content)]


def _digests(match: re.Match[bytes]) -> Digests:
    return Digests(image=match[1].decode(), file=match[2].decode())
