"""The results folder: `results.json` and the images beside it."""

import json
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Literal

from filelock import FileLock
from pydantic import ValidationError

from storyshot.config import describe
from storyshot.errors import StoryshotError
from storyshot.files import make_ignored_folder, write_atomically
from storyshot.keys import key_stem
from storyshot.results.model import RESULTS_VERSION, Results

RESULTS_FILE = "results.json"
MAX_FILE_BYTES = 256 * 2**20
ImageKind = Literal["candidates", "baselines", "diffs", "takes", "retakes", "thumbnails"]

_PURPOSE = "Results of a storyshot run. The next run empties this folder."
_LOCK_FILE = ".storyshot.lock"


def parse_results(data: bytes, name: str) -> Results:
    try:
        record = json.loads(data)
        version = record["version"]
        if version > RESULTS_VERSION:
            raise StoryshotError(
                f"{name} comes from a newer storyshot (format {version}). Upgrade storyshot."
            )
        return Results.model_validate(record)
    except ValidationError as error:
        raise StoryshotError(f"{name} is damaged: {describe(error)[:300]} Run storyshot again.") from error
    except (ValueError, TypeError, KeyError, RecursionError) as error:
        raise StoryshotError(f"{name} is not a storyshot results file. Run storyshot again.") from error


class ResultsFolder:
    def __init__(self, path: Path) -> None:
        self.path = path

    @contextmanager
    def start(self) -> Iterator[None]:
        """Empty the folder and hold it; a second run waits here. `results.json` exists only after `save`."""
        if not self._may_empty():
            raise StoryshotError(
                f"{self.path} holds files that storyshot did not make, and a run empties its results folder. "
                "Give --out a new or empty folder."
            )
        self.path.mkdir(parents=True, exist_ok=True)
        with FileLock(self.path / _LOCK_FILE):
            make_ignored_folder(self.path, _PURPOSE)
            (self.path / RESULTS_FILE).unlink(missing_ok=True)
            for entry in self.path.iterdir():
                if entry.is_dir() and not entry.is_symlink():
                    shutil.rmtree(entry)
                elif entry.name not in (_LOCK_FILE, ".gitignore"):
                    entry.unlink()
            yield

    def _may_empty(self) -> bool:
        if not self.path.is_dir():
            return not self.path.exists()
        marker = self.path / ".gitignore"
        if marker.is_file() and _PURPOSE.encode() in marker.read_bytes():
            return True
        entries = [entry for entry in self.path.iterdir() if entry.name != _LOCK_FILE]
        # A run that was killed, or that filled the disk, may have left the marker empty.
        return not entries or (entries == [marker] and marker.stat().st_size == 0)

    def add_image(self, kind: ImageKind, key: str, data: bytes) -> str:
        relative = f"{kind}/{key_stem(key)}.png"
        path = self.path / relative
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)
        return relative

    def read_image(self, relative: str) -> bytes:
        """Results may come from anywhere, so a path that leads out of the folder is refused."""
        try:
            path = (self.path / relative).resolve()
            if path.is_relative_to(self.path.resolve()) and path.is_file():
                if path.stat().st_size > MAX_FILE_BYTES:
                    raise StoryshotError(f"{path} is over the limit of 256 MiB. Check where it came from.")
                return path.read_bytes()
        except (OSError, ValueError, RuntimeError):
            pass
        raise StoryshotError(f"{relative!r} is not a file in {self.path}. Run or download it again.")

    def save(self, results: Results) -> None:
        write_atomically(self.path / RESULTS_FILE, results.model_dump_json(exclude_none=True).encode())

    def load(self) -> Results:
        file = self.path / RESULTS_FILE
        if not file.is_file():
            raise StoryshotError(f"{self.path} holds no finished run. Run `storyshot run` first.")
        return parse_results(self.read_image(RESULTS_FILE), str(file))
