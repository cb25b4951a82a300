"""Moves baselines from one store to the other."""

from storyshot.baselines.store import BaselineStore, Digests
from storyshot.errors import StoryshotError

_BATCH = 500


def migrate(source: BaselineStore, target: BaselineStore) -> int:
    """Returns how many baselines moved. Each is whole in the target before it leaves the source."""
    target.check_writable()
    stems = source.stems()
    source.fetch(stems)
    # Everything is checked first, so that one bad file does not leave the folder half converted.
    for stem in stems:
        if target.digests(stem) not in (None, Digests.of(_image(source, stem), str(source.path(stem)))):
            raise StoryshotError(
                f"{source.path(stem)} and {target.path(stem)} are different baselines for one shot. "
                "Delete the one that is out of date, and migrate again."
            )
    for start in range(0, len(stems), _BATCH):
        batch = stems[start : start + _BATCH]
        target.write({stem: _image(source, stem) for stem in batch})
        for stem in batch:
            source.path(stem).unlink()
    return len(stems)


def _image(store: BaselineStore, stem: str) -> bytes:
    baseline = store.read(stem)
    if baseline is None:
        raise StoryshotError(
            f"A baseline has a name that storyshot never gives. Rename it to {store.path(stem)}."
        )
    return baseline.image
