"""Sends images to the remote."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import chain

from storyshot.baselines.git import remote, tree
from storyshot.baselines.git.repository import GitError
from storyshot.baselines.git.store import GitStore
from storyshot.baselines.store import Digests
from storyshot.errors import StoryshotError
from storyshot.keys import key_stem
from storyshot.results import ResultsFolder

Supplier = Callable[[str, Digests], tuple[str, bytes] | None]
"""Given a baseline's stem and pointer, the name and content of an image for it."""


@dataclass(frozen=True)
class Publication:
    remote: str
    images: int
    missing: list[str]
    """Baselines whose image is neither on the remote nor to be had here."""


def publish(store: GitStore, results: ResultsFolder | None = None) -> Publication:
    """Send what was accepted here, on any branch, and whatever else today's pointers lack on the remote."""
    store.check_writable()
    target = remote.remote_names(store.repository)[0]
    pointers = store.pointers()
    from_results = _supplier(results) if results else lambda stem, pointer: None
    commit, accepted = store.accepted.unpublished()
    store.accepted.refresh()

    def send(seen: remote.Snapshot) -> Publication:
        sent: set[str] = set()
        missing = []

        def additions() -> Iterator[bytes]:
            for name in accepted.keys() - seen.entries.keys():
                if image := store.accepted.read(name):
                    sent.add(name)
                    yield tree.add(name, image)
            for stem, pointer in pointers.items():
                if any(name in seen.entries or name in sent for name in tree.names(pointer)):
                    continue
                if found := store.local_image(pointer) or from_results(stem, pointer):
                    sent.add(found[0])
                    yield tree.add(*found)
                else:
                    missing.append(stem)

        # An old image that was accepted again must look recent to a prune, even one that is under way.
        renewals = (tree.renew(name, seen.entries[name]) for name in accepted.keys() & seen.entries.keys())
        edits = filter(None, chain(renewals, additions()))
        if first := next(edits, None):
            seen.push("Add images", chain([first], edits))
        return Publication(target, len(sent), missing)

    try:
        publication = remote.update(store.repository, target, send)
    except GitError as error:
        raise StoryshotError(
            f"Cannot publish images to {target} ({error}). Check the network and your right to push. "
            "Without that right, commit the pointers anyway: they pass, and the images can follow the merge."
        ) from error
    if commit:
        store.accepted.mark_published(commit)
    return publication


def _supplier(folder: ResultsFolder) -> Supplier:
    """Results may come from anywhere, so an image counts only if its own data has the pointer's hash."""
    candidates = {key_stem(shot.key): shot.candidate for shot in folder.load().shots if shot.candidate}

    def supply(stem: str, pointer: Digests) -> tuple[str, bytes] | None:
        if stem not in candidates:
            return None
        image = folder.read_image(candidates[stem])
        return next(
            ((name, image) for name in tree.names(pointer) if tree.is_genuine(name, image, pointer)), None
        )

    return supply
