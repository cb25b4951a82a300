"""PNG files: their image data, their pixels, and the text chunk in which a baseline describes itself."""

from __future__ import annotations

import hashlib
import io
import struct
import zlib
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TYPE_CHECKING

from storyshot.errors import StoryshotError

if TYPE_CHECKING:
    from storyshot.compare import Pixels

MAX_PIXELS = 250_000_000
MAX_TEXT_BYTES = 4 * 2**20

_SIGNATURE = b"\x89PNG\r\n\x1a\n"
_LFS_POINTER = b"version https://git-lfs"
_IMAGE_CHUNKS = (b"IHDR", b"PLTE", b"tRNS", b"IDAT")
_TEXT_PREFIX = b"storyshot\0\0"  # A zTXt keyword, its terminator and compression method 0.


def _damaged(name: str, problem: str) -> StoryshotError:
    return StoryshotError(f"{name} {problem}. Restore it from git, or delete it and run again.")


def refuse_lfs_pointer(data: bytes, name: str) -> None:
    if data.startswith(_LFS_POINTER):
        raise StoryshotError(
            f"{name} is a Git LFS pointer, not an image. "
            "Run `git lfs pull`, or set `lfs: true` on actions/checkout."
        )


def _chunks(data: bytes, name: str) -> Iterator[tuple[bytes, memoryview]]:
    refuse_lfs_pointer(data, name)
    if not data.startswith(_SIGNATURE + b"\0\0\0\rIHDR"):
        raise _damaged(name, "is not a PNG image")
    view, start = memoryview(data), len(_SIGNATURE)
    while start + 12 <= len(data):
        length, kind = struct.unpack_from(">I4s", data, start)
        end = start + 8 + length
        if end + 4 > len(data):
            break
        if zlib.crc32(view[start + 4 : end]) != int.from_bytes(view[end : end + 4]):
            raise _damaged(name, "is a damaged PNG image")
        yield kind, view[start + 8 : end]
        if kind == b"IEND":
            return
        start = end + 4
    raise _damaged(name, "is a truncated PNG image")


def _chunk(kind: bytes, body: bytes | memoryview) -> bytes:
    checked = kind + body
    return len(body).to_bytes(4) + checked + zlib.crc32(checked).to_bytes(4)


def read(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise StoryshotError(f"Cannot read {path}: {error.strerror}. Check the path.") from error


def size(data: bytes, name: str = "The image") -> tuple[int, int]:
    _, header = next(_chunks(data, name))
    width, height = struct.unpack_from(">II", header)
    return width, height


def image_digest(data: bytes, name: str = "The image") -> str:
    """SHA-256 of the encoded image data alone. Equal digests mean equal pixels, with nothing decoded."""
    digest = hashlib.sha256()
    for kind, body in _chunks(data, name):
        if kind in _IMAGE_CHUNKS:
            digest.update(body)
    return digest.hexdigest()


def decode(data: bytes, name: str = "The image") -> Pixels:
    # Imported here because a run in which nothing changed decodes nothing.
    import numpy as np
    from PIL import PngImagePlugin

    width, height = size(data, name)
    if width * height > MAX_PIXELS:
        raise StoryshotError(
            f"{name} is {width}x{height}, over the limit of {MAX_PIXELS:,} pixels. Shoot less."
        )
    # The decoder gets only what the digest covers, and only the header whose size was checked.
    header, *rest = _chunks(data, name)
    kept = [header, *(chunk for chunk in rest if chunk[0] in (*_IMAGE_CHUNKS[1:], b"IEND"))]
    bare = b"".join([_SIGNATURE, *(_chunk(kind, body) for kind, body in kept)])
    try:
        with PngImagePlugin.PngImageFile(io.BytesIO(bare)) as image:
            return np.asarray(image if image.mode == "RGBA" else image.convert("RGBA"))
    except (OSError, SyntaxError, ValueError, struct.error) as error:
        raise _damaged(name, f"cannot be decoded ({error})") from error


def decode_pair(before: bytes, after: bytes, name: str = "The image") -> tuple[Pixels, Pixels]:
    """Both at once, since the decoder releases the GIL. `name` is that of `before`."""
    with ThreadPoolExecutor(1) as thread:
        first = thread.submit(decode, before, name)
        second = decode(after)
        return first.result(), second


def encode(pixels: Pixels) -> bytes:
    from PIL import Image

    buffer = io.BytesIO()
    Image.fromarray(pixels).save(buffer, "PNG", compress_level=1)
    return buffer.getvalue()


def _is_ours(kind: bytes, body: memoryview) -> bool:
    return kind == b"zTXt" and body[: len(_TEXT_PREFIX)] == _TEXT_PREFIX


def text(data: bytes, name: str = "The image") -> bytes | None:
    """The content of storyshot's text chunk, if the file has one."""
    for kind, body in _chunks(data, name):
        if _is_ours(kind, body):
            try:
                return zlib.decompressobj().decompress(body[len(_TEXT_PREFIX) :], MAX_TEXT_BYTES)
            except zlib.error as error:
                raise _damaged(name, "has a damaged description") from error
    return None


def with_text(data: bytes, content: bytes | None, name: str = "The image") -> bytes:
    """The same image data with storyshot's text chunk replaced, or removed."""
    header, *rest = (_chunk(kind, body) for kind, body in _chunks(data, name) if not _is_ours(kind, body))
    ours = b"" if content is None else _chunk(b"zTXt", _TEXT_PREFIX + zlib.compress(content, 9))
    return b"".join([_SIGNATURE, header, ours, *rest])
