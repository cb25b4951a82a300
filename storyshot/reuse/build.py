"""Today's built folder, and whether a document would load the same from it as it did from an earlier one."""

import os
import re
from collections import defaultdict, deque
from collections.abc import Collection, Iterator
from functools import cache, cached_property
from pathlib import Path
from posixpath import basename, splitext

from storyshot.reuse.outline import BODY, Outliner, is_chunk, stable_name
from storyshot.reuse.records import File, Part, digest

# The server sends these in the file's place.
_COMPRESSED = (".br", ".gz")


class ChangedError(Exception):
    """The message says what changed, as a reason to capture."""


def stamp(path: str | Path) -> tuple[int, ...] | None:
    """Changes whenever the file is written or replaced."""
    try:
        status = os.stat(path)  # noqa: PTH116 - called for every file, and a Path costs more than the call
    except (OSError, ValueError):
        return None
    return status.st_size, status.st_mtime_ns, status.st_ctime_ns


def files_under(folder: str | Path) -> Iterator[str]:
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(set(folders) - {"__pycache__"})
        yield from (f"{parent}{os.sep}{name}" for name in sorted(names))


def _letters(name: str) -> str:
    return re.sub(r"\W|_", "", name).casefold()


class Build:
    def __init__(self, folder: Path, story_files: Collection[str]) -> None:
        self._folder = folder.resolve()
        self._story_files = story_files
        self._stamps = {
            os.path.relpath(file, self._folder).replace(os.sep, "/"): stamp(file)
            for file in files_under(self._folder)
        }
        self.digest = cache(self._digest)
        self.file = cache(self._file)

    def is_untouched(self, path: str) -> bool:
        """Whether the file is as it was when the run began, so that its digest is of what the browser got."""
        file = self._folder / path
        return self._stamps.get(path) == (stamp(file) if os.path.isfile(file) else None)  # noqa: PTH113

    def _read(self, path: str) -> bytes | None:
        file = self._folder / path
        try:
            return file.read_bytes() if file.is_file() else None
        except (OSError, ValueError):
            return None

    def _twins(self, path: str) -> list[str]:
        return [path + suffix for suffix in _COMPRESSED if path + suffix in self._stamps]

    def _digest(self, path: str) -> str | None:
        data = self._read(path)
        own = None if data is None else digest(data)
        twins = self._twins(path)
        return digest([own, *map(self.digest, twins)]) if twins else own

    @cached_property
    def _outliner(self) -> Outliner:
        return Outliner(self._stamps, self._story_files)

    def _file(self, path: str) -> File:
        data = None if self._twins(path) else self._read(path)
        parts = {} if data is None else self._outliner.parts(path, data)
        return File(path=path, digest=self.digest(path), parts=parts)

    def follow(self, loaded: list[File], story_file: str) -> frozenset[str]:
        """Today's paths of the files that a document loaded. Raises ChangedError unless they are the same.

        A chunk is found by its place in the file that names it, never by its name: many are called `index`.
        """
        files = {file.path: file for file in loaded}
        found: dict[str, str] = {}
        # A chunk that no loaded file names can only be found under its old name.
        for start in sorted(files, key=is_chunk):
            waiting = deque([] if start in found else [(start, start)])
            while waiting:
                then, now = waiting.popleft()
                if then in found:
                    if found[then] != now:
                        raise ChangedError(f"another chunk stands in for {stable_name(then)}")
                    continue
                found[then] = now
                for link, successor in self._links(files[then], now, files, story_file):
                    if link != successor and not self._is_renamed(link, successor):
                        raise ChangedError(f"{stable_name(then)} names another chunk")
                    if link in files:
                        waiting.append((link, successor))
        paths = frozenset(found.values())
        if len(paths) < len(found):
            raise ChangedError("two chunks became one")
        return paths

    def _is_renamed(self, then: str, now: str) -> bool:
        return then not in self._stamps and stable_name(then) == stable_name(now)

    def _links(
        self, file: File, now: str, loaded: Collection[str], story_file: str
    ) -> Iterator[tuple[str, str]]:
        """Pairs each chunk that the file named with the one in its place today."""
        is_identical = self.digest(now) == file.digest
        if not is_identical and not (file.parts and self.digest(now)):
            what = "is new" if file.digest is None else "changed" if self.digest(now) else "is gone"
            raise ChangedError(f"{stable_name(file.path)} {what}")
        todays: dict[str, Part] = file.parts if is_identical else self.file(now).parts
        for name, part in file.parts.items():
            # An entry of a table was used only if the chunk that it leads to was loaded.
            if name in (BODY, story_file) or (part.links and part.links[0] in loaded):
                if name not in todays or todays[name].digest != part.digest:
                    raise ChangedError(f"{stable_name(file.path)} changed")
                yield from zip(part.links, todays[name].links, strict=False)

    @cached_property
    def _namesakes(self) -> dict[str, list[str]]:
        paths = defaultdict(list)
        for path in self._stamps:
            paths[stable_name(path)].append(path)
        return paths

    def story_file_changed(self, loaded: list[File], story_file: str) -> bool:
        """Bundlers name a chunk after its story file. Where none is, any script may hold the stories."""
        scripts = [file for file in loaded if file.path.endswith((".js", ".mjs")) and file.digest]
        name = _letters(splitext(basename(story_file))[0])
        own = [file for file in scripts if name in _letters(basename(file.path))]
        return not all(map(self._still_exists, own or scripts))

    def _still_exists(self, file: File) -> bool:
        if self.digest(file.path) == file.digest:
            return True
        bodies = (self.file(path).parts.get(BODY) for path in self._namesakes.get(stable_name(file.path), ()))
        return BODY in file.parts and any(body and body.digest == file.parts[BODY].digest for body in bodies)
