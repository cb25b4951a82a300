"""Decides for each story and shot whether the last run's answer still stands."""

import json
import re
from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import Any

from storyshot.baselines import BaselineStore
from storyshot.config import Engine
from storyshot.keys import shot_key
from storyshot.plan import PlannedShot
from storyshot.results import Shot
from storyshot.reuse.cache import AnyEntry, Cache
from storyshot.reuse.inputs import Inputs
from storyshot.reuse.records import Declaration, Outcome
from storyshot.reuse.requests import Document, Load, Requests
from storyshot.secrets import Secrets
from storyshot_discovery import Story

_TYPED_VALUES = re.compile(r'"steps":.*"(fill|type|with|navigate)":')


class Reuser:
    def __init__(self, cache: Cache, inputs: Inputs, store: BaselineStore, *, isolate: bool) -> None:
        self.cache = cache
        self.requests: Requests | None = None
        """Set when the catalog is served."""
        self._inputs = inputs
        self._store = store
        self._isolate = isolate
        self._reasons: dict[str, str] = {}
        self._engines: set[Engine] = set()

    def unknown_engines(self) -> set[Engine]:
        """Those that this run uses, and whose renderer only a running browser can tell."""
        return {engine for engine in self._engines if not self.cache.renderer(engine)}

    def doubted_engines(self) -> set[Engine]:
        """The unknown engines for which the cache holds something."""
        return {engine for engine in self.unknown_engines() if engine in self.cache.memory.probes}

    def _objection(self, entry: AnyEntry | None, shot: PlannedShot) -> str | None:
        self._engines.add(shot.settings.browser)
        if entry is None:
            return "the cache has no record of it"
        return self.cache.objection(entry, self._inputs.of(shot), shot.settings.browser, shot.story.file)

    def declared(self, stories: list[Story], guess: PlannedShot) -> list[dict[str, Any]] | None:
        """What the stories of a file would say about themselves in the document of `guess`."""
        answers = []
        for story in stories:
            key = shot_key(guess.mode, story.id)
            entry = self.cache.memory.declarations.get(key)
            if self._objection(entry, replace(guess, story=story)) or not entry or entry.declared is None:
                return None
            self.cache.carry_over(key, entry, guess.settings.browser, story.file)
            answers.append(entry.declared)
        return answers

    def _baseline(self, shot: PlannedShot) -> str | None:
        digests = self._store.digests(shot.key)
        return digests.file if digests else None

    def _reason_to_capture(self, shot: PlannedShot, last: Outcome | None) -> str | None:
        if objection := self._objection(last, shot):
            return objection
        assert last
        if last.repeatable is None or last.baseline != self._baseline(shot):
            if last.status not in ("passed", "skipped"):
                return f"it was {'an error' if last.status == 'error' else last.status} last time"
            return "its baseline changed" if last.repeatable else "its audit or ARIA tree was not settled"
        if self._isolate and not last.fresh:
            return "its last pass was not in a fresh document"
        return None

    def repeat(self, shot: PlannedShot) -> tuple[Shot, str | None] | None:
        """The shot's pass and the digest of its image, if it needs no take."""
        last = self.cache.memory.outcomes.get(shot.key)
        if reason := self._reason_to_capture(shot, last):
            self._reasons[shot.key] = reason
            return None
        assert last
        assert last.repeatable
        self.cache.carry_over(shot.key, last, shot.settings.browser, shot.story.file)
        return last.repeatable.model_copy(update={"reused": True}, deep=True), last.image

    def reason(self, shot: PlannedShot) -> str:
        return self._reasons[shot.key]

    def needs_fresh_document(self, shot: PlannedShot) -> bool:
        """After an edit to the story's file, a sibling could supply what the edit took away."""
        last = self.cache.memory.outcomes.get(shot.key)
        if last is None:
            return False
        was_accepted = last.repeatable is not None and last.baseline == self._baseline(shot)
        still_fails = last.status != "passed" and not was_accepted
        return still_fails or last.needs_fresh or self.cache.story_file_changed(last.load, shot.story.file)

    def _load(self, document: Document | None) -> Load:
        assert self.requests
        return self.requests.of_document(document) if document else Load()

    def remember_declared(
        self, answers: Mapping[Story, dict[str, Any]], guess: PlannedShot, document: Document
    ) -> None:
        load = self._load(document)
        for story, declared in answers.items():
            inputs = self._inputs.of(replace(guess, story=story))
            entry = Declaration(story=story.id, inputs=inputs, declared=declared)
            if _TYPED_VALUES.search(json.dumps(declared)):
                entry.obstacle = "its steps may hold a secret"
            self.cache.add(shot_key(guess.mode, story.id), entry, guess.settings.browser, load)

    def remember(self, shot: PlannedShot, outcome: Outcome, document: Document | None) -> None:
        """Fills in what the outcome depends on."""
        outcome.inputs = self._inputs.of(shot)
        outcome.obstacle = self._inputs.obstacle(shot)
        last = self.cache.memory.outcomes.get(shot.key)
        if last and last.needs_fresh and not self.cache.story_file_changed(last.load, shot.story.file):
            outcome.needs_fresh = True
        self.cache.add(shot.key, outcome, shot.settings.browser, self._load(document))

    def save(self, stories: Collection[str], secrets: Secrets) -> None:
        self.cache.save(self.requests.of_workers() if self.requests else Load(), stories, secrets)
