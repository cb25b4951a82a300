"""The only code that writes a baseline."""

from storyshot.baselines.description import Description, read_description
from storyshot.baselines.file_store import FileStore
from storyshot.baselines.git import GitStore
from storyshot.baselines.store import Baseline, BaselineStore, Digests
from storyshot.config import Config
from storyshot.errors import StoryshotError
from storyshot.text import some

__all__ = [
    "Baseline",
    "BaselineStore",
    "Description",
    "Digests",
    "FileStore",
    "GitStore",
    "both_stores",
    "open_store",
    "read_description",
]


def both_stores(config: Config, *, allow_ci_write: bool = False) -> tuple[FileStore, GitStore]:
    """The baselines folder in each of its two forms, whichever it is in."""
    return (
        FileStore(config.baselines, allow_ci_write=allow_ci_write),
        GitStore(config.baselines, config.cache, allow_ci_write=allow_ci_write),
    )


def open_store(config: Config, *, allow_ci_write: bool = False) -> BaselineStore:
    """Refuses a folder with baselines in the other form, since their shots would all look new."""
    files, git = both_stores(config, allow_ci_write=allow_ci_write)
    store, other = (git, files) if config.images == "git" else (files, git)
    if strays := other.stems():
        form, setting = ("PNG files", "files") if other is files else ("pointers", "git")
        raise StoryshotError(
            f"{config.baselines} holds {form} ({some(strays)}), but you have `images: {config.images}`. "
            f"Run `storyshot baselines migrate --to {config.images}`, or, if you are moving the other way, "
            f"finish with `storyshot baselines migrate --to {setting}` and set `images: {setting}`."
        )
    return store
