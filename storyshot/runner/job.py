"""What the parts of one run share, and how much of it can be settled without a browser."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from storyshot.baselines import BaselineStore
from storyshot.config import Config, Engine
from storyshot.errors import StoryshotError
from storyshot.hosting.source import Source
from storyshot.plan import PlannedShot
from storyshot.results import ResultsFolder
from storyshot.reuse.build import Build
from storyshot.reuse.cache import Cache, forget
from storyshot.reuse.inputs import Inputs
from storyshot.reuse.machine import Machine
from storyshot.reuse.reuser import Reuser
from storyshot.runner.ledger import Ledger
from storyshot.runner.options import RunOptions
from storyshot.secrets import Secrets
from storyshot_discovery import DiscoveryError, Index, Story, base_path


@dataclass
class Backlog:
    files: list[list[Story]] = field(default_factory=list)
    """Story files that are not planned yet."""
    shots: list[PlannedShot] = field(default_factory=list)

    def __bool__(self) -> bool:
        return bool(self.files or self.shots)


@dataclass(frozen=True)
class Job:
    config: Config
    options: RunOptions
    source: Source
    index: Index
    store: BaselineStore
    folder: ResultsFolder
    secrets: Secrets
    ledger: Ledger

    @property
    def main_engine(self) -> Engine:
        """The one whose fingerprint the results hold."""
        return min((mode.browser for mode in self.config.modes.values() if mode), default="chromium")

    def base_path(self) -> str:
        try:
            return base_path(self.index.catalog, self.source.read) if self.source.folder else "/"
        except DiscoveryError as error:
            raise StoryshotError(f"{self.source.name} is no usable catalog: {error}") from error

    @property
    def _why_no_reuse(self) -> str | None:
        if not self.options.cache:
            return "the run is verify-only" if self.options.verify_only else "the cache is turned off"
        if self.options.record_har:
            return "the run records a HAR file"
        if self.options.connect:
            return "the browser is remote"
        return None if self.source.folder else "the catalog is not a built folder"

    @cached_property
    def reuser(self) -> Reuser | None:
        if self._why_no_reuse:
            return None
        assert self.source.folder
        config, options = self.config, self.options
        build = Build(self.source.folder, {story.file for story in self.index.stories})
        cache = Cache(config.cache, build, Machine(config.browser, headed=options.headed))
        inputs = Inputs(config, self.ledger.today, offline=options.offline)
        return Reuser(cache, inputs, self.store, isolate=options.isolate)

    def reason_to_capture(self, shot: PlannedShot) -> str | None:
        return self.reuser.reason(shot) if self.reuser else self._why_no_reuse

    def settle(self, backlog: Backlog) -> Backlog:
        """Enters what the index and the cache can answer. Returns what needs a browser."""
        rest, shots = Backlog(), list(backlog.shots)
        for file in backlog.files:
            if declared := self._declared(file):
                shots += self.ledger.plan_file(file, declared)
            else:
                rest.files.append(file)
        rest.shots = self.enter_repeats(shots)
        return rest

    def _declared(self, file: list[Story]) -> list[dict[str, Any]] | None:
        if file[0].declared is not None:
            return [story.declared or {} for story in file]
        return self.reuser.declared(file, self.ledger.guess(file[0])) if self.reuser else None

    def enter_repeats(self, shots: list[PlannedShot]) -> list[PlannedShot]:
        """Returns the shots that must be taken."""
        rest = []
        for shot in shots:
            if repeat := self.reuser and self.reuser.repeat(shot):
                self.ledger.add(*repeat)
            else:
                rest.append(shot)
        return rest

    def update_cache(self) -> None:
        if self.reuser:
            self.reuser.save({story.id for story in self.index.stories}, self.secrets)
        elif self.source.folder and not self.options.verify_only:
            forget(self.config.cache, {shot.key for shot in self.ledger.shots if shot.needs_attention})
