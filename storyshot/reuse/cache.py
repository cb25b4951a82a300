"""What earlier runs have learnt, checked against today's build; and what this run adds."""

import json
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from storyshot.results import Renderer
from storyshot.reuse.build import Build, ChangedError
from storyshot.reuse.machine import Machine
from storyshot.reuse.records import Declaration, File, Memory, Outcome, digest, read_memory, update_memory
from storyshot.reuse.requests import Load
from storyshot.secrets import Secrets

_BROWSER = "the browser or the fonts"

AnyEntry = Declaration | Outcome


@dataclass(frozen=True)
class _Draft:
    entry: AnyEntry
    engine: str
    load: Load
    is_carried_over: bool = False


@dataclass
class _News:
    """Turns this run's drafts into records, with each set of files written once."""

    build: Build
    secrets: Secrets
    memory: Memory = field(default_factory=Memory)
    _loads: dict[frozenset[str], tuple[str, str | None]] = field(default_factory=dict)
    _file_ids: dict[str, str] = field(default_factory=dict)

    def add(self, key: str, entry: AnyEntry, load: Load) -> None:
        if load.paths not in self._loads:
            self._loads[load.paths] = self._add_load(load.paths)
        entry.load, trouble = self._loads[load.paths]
        entry.obstacle = entry.obstacle or load.obstacle or trouble
        if self._tells_secrets(entry.model_dump_json(include={"declared", "repeatable"})):
            entry.obstacle = "its record would hold a secret or a URL's query"
        if entry.obstacle:
            entry.obstacle = self.secrets.scrub(entry.obstacle)
            setattr(entry, "declared" if isinstance(entry, Declaration) else "repeatable", None)
        if isinstance(entry, Declaration):
            self.memory.declarations[key] = entry
        else:
            self.memory.outcomes[key] = entry

    def _tells_secrets(self, text: str) -> bool:
        return self.secrets.scrub(text) != text

    def _add_load(self, paths: frozenset[str]) -> tuple[str, str | None]:
        trouble = None
        if self._tells_secrets(json.dumps(sorted(paths))):
            trouble = "it asks for an address with a secret in it"
        elif not all(map(self.build.is_untouched, paths)):
            trouble = "the catalog changed during the last run"
        files = [] if trouble else [self._add_file(path) for path in sorted(paths)]
        self.memory.loads[digest(files)] = files
        return digest(files), trouble

    def _add_file(self, path: str) -> str:
        if path not in self._file_ids:
            file = self.build.file(path)
            self._file_ids[path] = digest(file.model_dump_json())
            self.memory.files[self._file_ids[path]] = file
        return self._file_ids[path]


class Cache:
    def __init__(self, folder: Path, build: Build, machine: Machine) -> None:
        self.memory = read_memory(folder)
        self._folder = folder
        self._build = build
        self._machine = machine
        self._probes = {name: one for name, one in self.memory.probes.items() if machine.still_has(one)}
        self._identities = {name: machine.identity(one) for name, one in self._probes.items()}
        self._drafts: dict[tuple[type, str], _Draft] = {}
        self._follow = cache(self._follow_load)
        self.story_file_changed = cache(self._story_file_changed)

    def renderer(self, engine: str) -> Renderer | None:
        return self._probes[engine].renderer if engine in self._probes else None

    def learn_renderer(self, engine: str, renderer: Renderer) -> None:
        self._probes[engine] = self._machine.record(engine, renderer)
        self._identities[engine] = self._machine.identity(self._probes[engine])

    def _files(self, load: str) -> list[File]:
        return [self.memory.files[file] for file in self.memory.loads[load]]

    def _follow_load(self, load: str, story_file: str) -> frozenset[str] | str:
        try:
            return self._build.follow(self._files(load), story_file)
        except ChangedError as error:
            return str(error)

    def _story_file_changed(self, load: str, story_file: str) -> bool:
        return self._build.story_file_changed(self._files(load), story_file)

    def objection(self, entry: AnyEntry, inputs: dict[str, str], engine: str, story_file: str) -> str | None:
        """Why the entry does not hold today, if it does not."""
        if entry.obstacle:
            return entry.obstacle
        for name, value in (inputs | {_BROWSER: self._identities.get(engine, "unknown")}).items():
            if entry.inputs.get(name) != value:
                return f"{name} changed"
        followed = self._follow(entry.load, story_file)
        return followed if isinstance(followed, str) else None

    def carry_over(self, key: str, entry: AnyEntry, engine: str, story_file: str) -> None:
        """Moves an entry that holds to today's file names, so that old builds do not pile up."""
        paths = self._follow(entry.load, story_file)
        assert not isinstance(paths, str)
        if any(self._build.digest(file.path) != file.digest for file in self._files(entry.load)):
            self._drafts[type(entry), key] = _Draft(entry, engine, Load(paths), is_carried_over=True)

    def add(self, key: str, entry: AnyEntry, engine: str, load: Load) -> None:
        self._drafts[type(entry), key] = _Draft(entry, engine, load)

    def save(self, shared: Load, stories: Collection[str], secrets: Secrets) -> None:
        """`shared` counts for each document of this run. Entries of other stories than these are dropped."""
        if not self._drafts and self._probes.items() <= self.memory.probes.items():
            return
        news = _News(self._build, secrets)
        news.memory.probes = self._probes
        for (_, key), draft in self._drafts.items():
            draft.entry.inputs[_BROWSER] = self._identities[draft.engine]
            news.add(key, draft.entry, draft.load if draft.is_carried_over else draft.load | shared)

        def merge(memory: Memory) -> None:
            memory.absorb(news.memory)
            memory.keep_only(set(stories))

        with suppress(OSError):  # A cache that cannot be written costs only time.
            update_memory(self._folder, merge)


def forget(folder: Path, keys: Collection[str]) -> None:
    """For a run without the cache: what it saw fail must not pass unshot in the next."""

    def drop(memory: Memory) -> None:
        memory.outcomes = {key: one for key, one in memory.outcomes.items() if key not in keys}

    if keys and not read_memory(folder).outcomes.keys().isdisjoint(keys):
        with suppress(OSError):
            update_memory(folder, drop)
