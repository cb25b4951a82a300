"""The only code that writes a baseline."""

from storyshot.baselines.description import Description, read_description
from storyshot.baselines.file_store import FileStore
from storyshot.baselines.store import Baseline, BaselineStore, Digests
from storyshot.config import Config

__all__ = [
    "Baseline",
    "BaselineStore",
    "Description",
    "Digests",
    "FileStore",
    "open_store",
    "read_description",
]


def open_store(config: Config, *, allow_ci_write: bool = False) -> BaselineStore:
    return FileStore(config.baselines, allow_ci_write=allow_ci_write)
