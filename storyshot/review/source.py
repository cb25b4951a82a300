"""Opens the results of a run: a folder, or a zip downloaded from CI. Neither is trusted."""

import stat
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PureWindowsPath
from tempfile import TemporaryDirectory
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from storyshot.errors import StoryshotError
from storyshot.results import RESULTS_FILE, ResultsFolder
from storyshot.results.folder import MAX_FILE_BYTES

MAX_UNPACKED_BYTES = 2 * 2**30
MAX_ENTRIES = 200_000


@contextmanager
def open_results(path: Path) -> Iterator[ResultsFolder]:
    """A zip is unpacked into a temporary folder, which lasts as long as the context."""
    if not path.exists():
        raise StoryshotError(f"There are no results at {path}. Run `storyshot run` first, or check --from.")
    if path.is_dir():
        yield ResultsFolder(_results_root(path, path))
        return
    with TemporaryDirectory(prefix="storyshot-") as scratch:
        _unpack(path, Path(scratch))
        root = _results_root(Path(scratch), path)
        if not (root / RESULTS_FILE).is_file():
            raise StoryshotError(f"{path} holds no {RESULTS_FILE}. Give --from a zip of a results folder.")
        yield ResultsFolder(root)


def _results_root(folder: Path, source: Path) -> Path:
    """Artifacts hold either the results folder's content or the folder itself."""
    if (folder / RESULTS_FILE).exists():
        return folder
    inner = [file.parent for file in folder.glob(f"*/{RESULTS_FILE}") if not file.parent.is_symlink()]
    if len(inner) > 1:
        raise StoryshotError(
            f"{source} holds the results of {len(inner)} runs. "
            "Give --from one of them, or join shards with `storyshot merge`."
        )
    return inner[0] if inner else folder


def _unpack(path: Path, destination: Path) -> None:
    try:
        with ZipFile(path) as archive:
            if problem := _problem(archive.infolist()):
                raise StoryshotError(f"{path} is refused: {problem}. Check where it came from.")
            # zipfile never writes more of an entry than the size that the entry declares.
            archive.extractall(destination)
    except (BadZipFile, zlib.error, EOFError, ValueError, RuntimeError) as error:
        raise StoryshotError(
            f"{path} is not a results folder or a readable zip ({error}). Download it again."
        ) from error
    except (FileExistsError, NotADirectoryError, IsADirectoryError) as error:
        raise StoryshotError(f"{path} uses one name for a file and a folder. Download it again.") from error


def _problem(entries: list[ZipInfo]) -> str | None:
    if len(entries) > MAX_ENTRIES:
        return f"it has over {MAX_ENTRIES:,} entries"
    if sum(entry.file_size for entry in entries) > MAX_UNPACKED_BYTES:
        return f"it unpacks to over the limit of {MAX_UNPACKED_BYTES // 2**30} GiB"
    for entry in entries:
        # Windows reads both kinds of slash, and drives too.
        name = PureWindowsPath(entry.filename)
        if name.anchor or ".." in name.parts:
            return f"{entry.filename!r} leads out of the folder"
        if stat.S_ISLNK(entry.external_attr >> 16):
            return f"{entry.filename!r} is a symbolic link"
        if entry.file_size > MAX_FILE_BYTES:
            return f"{entry.filename!r} is over the limit of {MAX_FILE_BYTES // 2**20} MiB"
        if entry.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
            return f"{entry.filename!r} is packed by a method whose size cannot be limited"
    return None
