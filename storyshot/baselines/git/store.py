"""The store behind `images: git`."""

import threading
from collections.abc import Collection, Iterable, Mapping
from functools import cached_property
from pathlib import Path

from storyshot import environment
from storyshot.baselines.git import remote, tree
from storyshot.baselines.git.local import UNPUBLISHED_REF, AcceptedImages, Downloads
from storyshot.baselines.git.pointer import format_pointer, read_pointer
from storyshot.baselines.git.repository import GitError, Repository
from storyshot.baselines.store import BaselineStore, Digests
from storyshot.errors import StoryshotError
from storyshot.files import write_atomically
from storyshot.text import count, some


class GitStore(BaselineStore):
    """Git is first called when an image is needed: a run in which every shot matches reads only pointers."""

    suffix = ".sha256"

    def __init__(self, root: Path, cache: Path, *, allow_ci_write: bool = False) -> None:
        super().__init__(root, allow_ci_write=allow_ci_write)
        self._downloads = Downloads(cache / "images")
        self._fetching = threading.Lock()

    @cached_property
    def repository(self) -> Repository:
        return Repository.around(self.root)

    @cached_property
    def accepted(self) -> AcceptedImages:
        return AcceptedImages(self.repository)

    def digests(self, key: str) -> Digests | None:
        return read_pointer(self.path(key))

    def pointers(self, keys: Iterable[str] | None = None) -> dict[str, Digests]:
        """The pointers of these keys, or of every baseline."""
        keys = self.stems() if keys is None else keys
        return {key: pointer for key in keys if (pointer := self.digests(key))}

    def local_image(self, pointer: Digests) -> tuple[str, bytes] | None:
        """The name and content of the pointer's image, checked against its hashes."""
        for name in tree.names(pointer):
            if image := self._downloads.read(name, pointer):
                return name, image
            if (image := self.accepted.read(name)) and tree.is_genuine(name, image, pointer):
                return name, image
        return None

    def is_local(self, key: str) -> bool:
        return not self._lacking(self.pointers([key]))

    def fetch(self, keys: Iterable[str]) -> None:
        pointers = self.pointers(keys)
        if not pointers:
            return
        with self._fetching:
            self.accepted.refresh()
            if not (lacking := self._lacking(pointers)):
                return
            causes = []
            for name in remote.remote_names(self.repository):
                try:
                    cause = self._download(name, lacking.values())
                except GitError as error:
                    cause = f"{name} cannot be read ({error}); check the network and your access to it"
                causes.append(cause)
                if not (lacking := self._lacking(lacking)):
                    return
        raise StoryshotError(
            f"Cannot get the image of {count(len(lacking), 'baseline')} ({some(sorted(lacking))}): "
            f"{'; '.join(causes)}. Whoever accepted an image publishes it with `storyshot baselines push`. "
            "A fork's is supplied after the merge by `storyshot baselines push --from RESULTS`. "
            f"If it is lost, delete its pointer in {self.root}, run and accept again."
        )

    def unpublished(self) -> list[str]:
        """Asks the remote. Without an answer, the baselines accepted here since the last push."""
        pointers = self.pointers()
        if not pointers:
            return []
        waiting = self.accepted.unpublished()[1]
        try:
            with remote.snapshot(self.repository, remote.remote_names(self.repository)[0]) as seen:
                return [key for key, at in pointers.items() if seen.entries.keys().isdisjoint(tree.names(at))]
        except StoryshotError:
            return [key for key, pointer in pointers.items() if tree.names(pointer)[0] in waiting]

    def wants_passed_shots(self) -> bool:
        # Which images the remote lacks cannot be known without asking it, and only merged code supplies them.
        return not environment.is_pull_request()

    def next_steps(self) -> list[str]:
        waiting = self.repository.tip(UNPUBLISHED_REF)
        return ["Publish the images before you push the branch: storyshot baselines push"] if waiting else []

    def _image(self, key: str) -> bytes | None:
        pointer = self.digests(key)
        if pointer is None:
            return None
        if found := self.local_image(pointer):
            return found[1]
        self.fetch([key])
        return self._image(key)

    def _put(self, images: Mapping[str, bytes]) -> None:
        if not images:
            return
        pointers = {key: Digests.of(image, key) for key, image in images.items()}
        # Images first, so that an interruption leaves no pointer without one.
        self.accepted.add({tree.names(pointers[key])[0]: image for key, image in images.items()})
        for key, pointer in pointers.items():
            write_atomically(self.path(key), format_pointer(pointer))

    def _lacking(self, pointers: Mapping[str, Digests]) -> dict[str, Digests]:
        return {key: pointer for key, pointer in pointers.items() if not self.local_image(pointer)}

    def _download(self, source: str, pointers: Collection[Digests], *, whole: bool = False) -> str:
        """Returns the cause to give for any image that is lacking afterwards."""
        with remote.snapshot(self.repository, source, whole=whole) as seen:
            wanted = {name for pointer in pointers for name in tree.names(pointer) if name in seen.entries}
            try:
                for name, image in seen.download(wanted):
                    self._downloads.add(name, image)
            except GitError:
                if whole:
                    raise
                # Some servers list a tree without its files, yet refuse to send a file by its id.
                return self._download(source, pointers, whole=True)
        if any(wanted.intersection(tree.names(each)) and not self.local_image(each) for each in pointers):
            return f"what {source} holds does not match the pointer's hashes"
        return f"not published on {source}"
