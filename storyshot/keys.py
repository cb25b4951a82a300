"""Shot keys (`<mode>/<story id>`) and the file names they get."""

import hashlib
import re
import unicodedata
from collections.abc import Iterable
from fnmatch import fnmatchcase

from storyshot.errors import StoryshotError

_MAX_NAME_BYTES = 120
_UNSAFE = re.compile(r'[<>:"/\\|?*\x00-\x1f\x7f\ud800-\udfff]|^[. ]|[. ]\Z')
_WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d) *(\.|\Z)", re.IGNORECASE)


def shot_key(mode: str, story: str) -> str:
    return f"{mode}/{story}"


def split_key(key: str) -> tuple[str, str]:
    """The mode and the story id. A mode's name has no slash; an id may."""
    mode, _, story = key.partition("/")
    return mode, story


def safe_name(name: str) -> str:
    """A file name that Linux, macOS and Windows all take. A name that is safe already stays as it is."""
    name = unicodedata.normalize("NFC", name)
    raw = name.encode(errors="surrogatepass")
    if 0 < len(raw) <= _MAX_NAME_BYTES and not _UNSAFE.search(name) and not _WINDOWS_DEVICE.match(name):
        return name
    stem = _UNSAFE.sub("_", name).replace(".", "_").encode()[: _MAX_NAME_BYTES - 9]
    return f"{stem.decode(errors='ignore')}~{hashlib.sha256(raw).hexdigest()[:8]}"


def key_stem(key: str) -> str:
    """The relative path of a key's files, without a suffix. It cannot leave its folder."""
    return "/".join(map(safe_name, split_key(key)))


def matches_any(name: str, globs: Iterable[str]) -> bool:
    return any(name == glob or fnmatchcase(name, glob) for glob in globs)


class KeyRegistry:
    """Refuses two keys that would share a file or a folder on a disk that ignores letter case."""

    def __init__(self) -> None:
        self._owners: dict[str, str] = {}

    def claim(self, key: str) -> None:
        mode, _ = split_key(key)
        for name, path in ((mode, safe_name(mode)), (key, key_stem(key))):
            owner = self._owners.setdefault(path.casefold(), name)
            if owner != name:
                raise StoryshotError(
                    f"{owner!r} and {name!r} would share one baseline on macOS and Windows. Rename one."
                )
