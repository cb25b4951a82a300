"""Keeps baselines from being mixed across machines that draw differently."""

from collections.abc import Iterator
from itertools import groupby, islice

from storyshot.baselines import BaselineStore
from storyshot.errors import StoryshotError
from storyshot.keys import split_key
from storyshot.results import Renderer

_FETCHED_PER_MODE = 10


def _engine(renderer: Renderer) -> str:
    return renderer.browser.partition(" ")[0]


class KnownRenderers:
    """The renderers of the existing baselines, read only as far as a question needs."""

    def __init__(self, store: BaselineStore) -> None:
        self._store = store
        self._seen: list[Renderer] = []
        self._failure: StoryshotError | None = None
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
                return self._rival(renderer, replaced)
            if found not in self._seen:
                self._seen.append(found)
        return None

    def _rival(self, renderer: Renderer, replaced: Renderer | None) -> Renderer | None:
        for rival in filter(None, [replaced, *self._seen]):
            if _engine(rival) == _engine(renderer):
                return rival
        if self._failure:
            raise StoryshotError(f"the baselines' renderer is unknown. {self._failure}")
        return None

    def _read_all(self) -> Iterator[Renderer]:
        remote = []
        for stem in self._store.stems():
            if self._store.is_local(stem):
                yield from self._read([stem])
            else:
                remote.append(stem)
        by_mode = groupby(remote, lambda stem: split_key(stem)[0])
        yield from self._read([stem for _, stems in by_mode for stem in islice(stems, _FETCHED_PER_MODE)])

    def _read(self, keys: list[str]) -> list[Renderer]:
        try:
            self._store.fetch(key for key in keys if not self._store.is_local(key))
            baselines = filter(None, map(self._store.read, keys))
            descriptions = [baseline.description for baseline in baselines if baseline.description]
        except StoryshotError as error:
            # It matters only if no other baseline answers the question.
            self._failure = error
            return []
        return [description.renderer for description in descriptions if description.renderer]
