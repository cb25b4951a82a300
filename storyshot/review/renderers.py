"""Keeps baselines from being mixed across machines that draw differently."""

from collections.abc import Iterator
from itertools import groupby, islice

from storyshot.baselines import BaselineStore
from storyshot.keys import split_key
from storyshot.results import Renderer

_FETCHED_PER_MODE = 10


def _engine(renderer: Renderer) -> str:
    return next((name for name in ("firefox", "webkit") if name in renderer.browser.lower()), "chromium")


class KnownRenderers:
    """The renderers of the existing baselines, read only as far as a question needs."""

    def __init__(self, store: BaselineStore) -> None:
        self._store = store
        self._seen: list[Renderer] = []
        self._unread = self._read_all()

    def conflict(self, renderer: Renderer, replaced: Renderer | None) -> Renderer | None:
        """The baselines' renderer that a candidate's disagrees with, within the candidate's engine.

        After a browser upgrade most shots pass and keep their old description. So a renderer that any
        baseline has is welcome, except over a baseline from another kind of machine.
        """
        if renderer == replaced:
            return None
        if replaced and (replaced.os, replaced.architecture) != (renderer.os, renderer.architecture):
            return replaced
        while renderer not in self._seen:
            found = next(self._unread, None)
            if found is None:
                rivals = filter(None, [replaced, *self._seen])
                return next((rival for rival in rivals if _engine(rival) == _engine(renderer)), None)
            if found not in self._seen:
                self._seen.append(found)
        return None

    def _read_all(self) -> Iterator[Renderer]:
        stems = self._store.stems()
        local = set(filter(self._store.is_local, stems))
        yield from self._read(sorted(local))
        by_mode = groupby((stem for stem in stems if stem not in local), lambda stem: split_key(stem)[0])
        if sample := [stem for _, remote in by_mode for stem in islice(remote, _FETCHED_PER_MODE)]:
            self._store.fetch(sample)
            yield from self._read(sample)

    def _read(self, keys: list[str]) -> Iterator[Renderer]:
        for key in keys:
            baseline = self._store.read(key)
            if baseline and baseline.description and baseline.description.renderer:
                yield baseline.description.renderer
