"""What a run has planned and decided so far."""

from collections import Counter, defaultdict
from datetime import UTC, datetime
from itertools import combinations
from typing import Any

from storyshot.config import Config
from storyshot.judging.entries import bare_shot
from storyshot.keys import KeyRegistry
from storyshot.plan import PlanError, PlannedShot, plan_story
from storyshot.results import Renderer, Shot
from storyshot.runner.options import Progress, RunOptions
from storyshot.text import count, some
from storyshot_discovery import Story


class Ledger:
    def __init__(
        self, config: Config, options: RunOptions, stories: list[Story], progress: Progress | None
    ) -> None:
        self.shots: list[Shot] = []
        self.modes_by_story: dict[str, list[str]] = {}
        self.other_renderers: Counter[tuple[Renderer, Renderer]] = Counter()
        """How many changed shots were baselined on the first, and taken on the second."""
        self.today = datetime.now(UTC).date()
        self._config = config
        self._wanted_modes = options.modes
        self._progress = progress
        self._keys = KeyRegistry()
        self._warnings: list[str] = []
        self._warned_stories: defaultdict[str, list[str]] = defaultdict(list)
        self._digests: defaultdict[str, dict[str, str]] = defaultdict(dict)
        self._projected = {story.id: plan_story(config, story, None, self.today).shots for story in stories}
        self._expected = 0
        for shots in self._projected.values():
            self._expected += len(self._wanted(shots))
            for shot in shots:
                self._keys.claim(shot.key)

    def _wanted(self, shots: list[PlannedShot]) -> list[PlannedShot]:
        return [shot for shot in shots if not self._wanted_modes or shot.mode in self._wanted_modes]

    def guess(self, story: Story) -> PlannedShot:
        """The shot that the story most likely gets first."""
        projected = self._projected[story.id]
        return (self._wanted(projected) or projected)[0]

    def plan_file(self, stories: list[Story], declared: list[dict[str, Any]]) -> list[PlannedShot]:
        """The shots that need a verdict. The others are entered at once."""
        return [shot for story, its in zip(stories, declared, strict=True) for shot in self._plan(story, its)]

    def _plan(self, story: Story, declared: dict[str, Any]) -> list[PlannedShot]:
        try:
            plan = plan_story(self._config, story, declared, self.today)
        except PlanError as error:
            self.fail(story, str(error))
            return []
        for warning in plan.warnings:
            self._warned_stories[warning].append(story.id)
        self.modes_by_story[story.id] = [shot.mode for shot in plan.shots if not shot.settings.skip]
        shots = self._wanted(plan.shots)
        self._expected += len(shots) - len(self._wanted(self._projected.pop(story.id)))
        for shot in shots:
            self._keys.claim(shot.key)
            if skip := shot.settings.skip:
                self.add(bare_shot(shot, "skipped", notes=[f"Skipped: {self._skip_reason(skip, declared)}."]))
        return [shot for shot in shots if not shot.settings.skip]

    @staticmethod
    def _skip_reason(skip: bool | str, declared: dict[str, Any] | None) -> str:
        if isinstance(skip, str):
            return skip.rstrip(".")
        own = (declared or {}).get("parameters", {}).get("storyshot") or {}
        return "the story asks for it" if own.get("skip") else "the config asks for it"

    def fail(self, story: Story, error: str) -> None:
        """For a story whose own modes cannot be learnt. None of its baselines then counts as removed."""
        projected = self._projected.pop(story.id)
        for shot in self._wanted(projected) or projected[:1]:
            if shot.settings.skip:
                self.add(
                    bare_shot(
                        shot, "skipped", notes=[f"Skipped: {self._skip_reason(shot.settings.skip, None)}."]
                    )
                )
            else:
                self.add(bare_shot(shot, "error", error=error))

    def add(self, shot: Shot, image_digest: str | None = None) -> None:
        self.shots.append(shot)
        if shot.status == "skipped" and shot.mode in self.modes_by_story.get(shot.story, ()):
            # A step has found no target. A baseline of the shot now counts as removed.
            self.modes_by_story[shot.story].remove(shot.mode)
        if image_digest:
            self._digests[shot.mode][shot.story] = image_digest
        if self._progress:
            self._progress(shot, max(self._expected, len(self.shots)))

    def warn(self, *warnings: str) -> None:
        self._warnings += warnings

    def warnings(self) -> list[str]:
        warnings = [f"{text}: {some(sorted(ids))}." for text, ids in sorted(self._warned_stories.items())]
        warnings += self._warnings
        if outdated := sorted(shot.key for shot in self.shots if shot.outdated and shot.acceptable):
            warnings.append(
                f"Same pixels, but other violations or another ARIA tree than the baseline records: "
                f"{some(outdated)}. `storyshot review` shows them, and accepting records them."
            )
        repeats: set[str] = set()
        for (first, ours), (second, theirs) in combinations(sorted(self._digests.items()), 2):
            shared = set() if {first, second} & repeats else ours.keys() & theirs.keys()
            if shared and all(ours[story] == theirs[story] for story in shared):
                repeats.add(second)
                warnings.append(
                    f"The modes {first} and {second} look the same on every story "
                    f"({len(shared):,} compared). Check that the catalog reacts to their settings."
                )
        return warnings

    def renderer_warnings(self) -> list[str]:
        return [
            f"{count(number, 'changed shot')} had a baseline from another renderer, "
            f"which may be the only cause. Then: {then}. Now: {now}. "
            "Compare on one renderer, or accept with --new-renderer."
            for (then, now), number in self.other_renderers.items()
        ]
