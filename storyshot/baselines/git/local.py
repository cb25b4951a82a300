"""The images on this machine: those accepted here, on refs, and those downloaded, in the cache."""

import shutil
import tempfile
import threading
import weakref
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path

from storyshot.baselines.git import tree
from storyshot.baselines.git.repository import GitError, Repository
from storyshot.baselines.store import Digests
from storyshot.errors import StoryshotError
from storyshot.files import make_ignored_folder

UNPUBLISHED_REF = "refs/storyshot/unpublished"
PUBLISHED_REF = "refs/storyshot/published"


class AcceptedImages:
    """Two refs of the user's repository. They share no history with the remote's, so never need all of it."""

    def __init__(self, repository: Repository) -> None:
        self._repository = repository
        self._entries: dict[str, tree.Entry] | None = None
        self._listing = threading.Lock()

    def read(self, name: str) -> bytes | None:
        with self._listing:
            if self._entries is None:
                # In this order, an image that another process publishes meanwhile is still seen.
                self._entries = self._list(UNPUBLISHED_REF)[1] | self._list(PUBLISHED_REF)[1]
            entry = self._entries.get(name)
        return self._repository.read(entry.object_id) if entry else None

    def refresh(self) -> None:
        with self._listing:
            self._entries = None

    def add(self, images: Mapping[str, bytes]) -> None:
        self._commit(UNPUBLISHED_REF, "Accept images", lambda: (tree.add(*item) for item in images.items()))

    def unpublished(self) -> tuple[str | None, dict[str, tree.Entry]]:
        """The ref's commit, for `mark_published`, and its images."""
        return self._list(UNPUBLISHED_REF)

    def mark_published(self, commit: str) -> None:
        entries = tree.list_images(self._repository, commit).values()
        self._commit(PUBLISHED_REF, "Keep published images", lambda: map(tree.link, entries))
        try:
            self._repository.run("update-ref", "-d", UNPUBLISHED_REF, commit)
        except GitError:
            # If more was accepted meanwhile, the ref stays for the next push.
            if self._repository.tip(UNPUBLISHED_REF) == commit:
                raise

    def _list(self, ref: str) -> tuple[str | None, dict[str, tree.Entry]]:
        commit = self._repository.tip(ref)
        return commit, tree.list_images(self._repository, commit)

    def _commit(self, ref: str, subject: str, edits: Callable[[], Iterable[bytes]]) -> None:
        while True:
            parent = self._repository.tip(ref)
            try:
                tree.commit(self._repository, ref, parent, subject, edits())
            except GitError as error:
                if self._repository.tip(ref) == parent:
                    raise StoryshotError(
                        f"Cannot commit images to {ref} ({error}). Check the repository's permissions."
                    ) from error
            else:
                return self.refresh()


class Downloads:
    """Plain files. Each is checked against its pointer when read, so a damaged one is only a missing one."""

    def __init__(self, folder: Path) -> None:
        self._folders = [folder]

    def read(self, name: str, pointer: Digests) -> bytes | None:
        for folder in self._folders:
            if (folder / name).is_file() and tree.is_genuine(
                name, image := (folder / name).read_bytes(), pointer
            ):
                return image
        return None

    def add(self, name: str, image: bytes) -> None:
        try:
            self._write(name, image)
        except OSError:
            # A read-only checkout: keep the images for as long as this process needs them.
            self._folders.append(Path(tempfile.mkdtemp(prefix="storyshot-images-")))
            weakref.finalize(self, shutil.rmtree, self._folders[-1], ignore_errors=True)
            self._write(name, image)

    def _write(self, name: str, image: bytes) -> None:
        folder = self._folders[-1]
        if not (folder / ".gitignore").exists():
            make_ignored_folder(folder, "Baseline images that storyshot downloaded. Safe to delete.")
        (folder / name).write_bytes(image)
