"""Which shots a story gets and with what settings: pure functions of the config and its parameters."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import UTC, date, datetime
from functools import cached_property
from typing import Any

from pydantic import ValidationError

from storyshot import foreign
from storyshot.config import Config, Mode, ShotOptions, StoryOptions, describe
from storyshot.config.steps import Step, flatten
from storyshot.keys import matches_any, shot_key
from storyshot_discovery import Story, merge
from storyshot_discovery.model import PAGE_PREFIX

DEFAULT_MODE = "default"
PARAMETER_NAMES = ["storyshot", *foreign.TRANSLATIONS]

# These lists add up from layer to layer; an empty one clears what came before.
_ADDED_UP = ("ignore", "mocks", "steps")


class PlanError(Exception):
    """A story's own parameters are wrong. That fails the story, not the run."""


@dataclass(frozen=True)
class PlannedShot:
    story: Story
    mode: str
    settings: Mode
    notes: tuple[str, ...] = ()
    optional_globals: frozenset[str] = frozenset()
    """Globals from another tool's modes, where a name that Storybook does not know is no mistake."""

    @cached_property
    def key(self) -> str:
        return shot_key(self.mode, self.story.id)


@dataclass
class StoryPlan:
    shots: list[PlannedShot] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


def _given(options: ShotOptions, model: type[ShotOptions]) -> dict[str, Any]:
    return {name: getattr(options, name) for name in options.model_fields_set if name in model.model_fields}


def _combine(layers: Iterable[dict[str, Any]]) -> dict[str, Any]:
    settings: dict[str, Any] = {}
    for layer in layers:
        for name, value in layer.items():
            before = settings.get(name)
            if before is None:
                settings[name] = value
            elif name == "redact" or (name in _ADDED_UP and value):
                settings[name] = [*before, *value]
            elif name == "a11y" and value is not None:
                settings[name] = before.overridden_by(value)
            elif name == "compare":
                settings[name] = before.model_copy(
                    update={key: getattr(value, key) for key in value.model_fields_set}
                )
            else:
                settings[name] = merge(before, value) if name == "globals" else value
    return settings


@dataclass(frozen=True)
class _Layer:
    options: dict[str, Any]
    modes: dict[str, Mode | None] = field(default_factory=dict)
    is_foreign: bool = False

    @classmethod
    def of(cls, options: StoryOptions) -> "_Layer":
        return cls(_given(options, ShotOptions), options.modes)


def _story_layers(declared: dict[str, Any], translated: dict[str, Any]) -> list[_Layer]:
    source = "The story's pinned settings"
    try:
        pinned = Mode.model_validate(declared.get("pinned"))
        source = "Another tool's parameters"
        others = Mode.model_validate({key: value for key, value in translated.items() if key != "modes"})
        other_modes = StoryOptions.model_validate({"modes": translated.get("modes", {})}).modes
        source = "The story's storyshot parameters"
        own = StoryOptions.model_validate(declared["parameters"].get("storyshot"))
    except ValidationError as error:
        raise PlanError(f"{source} are wrong: {describe(error)}") from error
    if any(step.has_variables for steps in own.step_lists_in_use() for step in steps):
        # A story's code could send the value anywhere.
        raise PlanError("A story's steps cannot read `${NAME}`. Put them into `step_lists` in the config.")
    return [
        _Layer(_given(pinned, Mode)),
        _Layer(_given(others, Mode), other_modes, is_foreign=True),
        _Layer.of(own),
    ]


def _steps(config: Config, own: list[dict[str, Any]], modes: list[dict[str, Any]]) -> list[Step]:
    """A mode's steps come last, so that `hover` acts on what the story's own steps have opened."""
    steps = [step for parts in (own, modes) for step in _combine(parts).get("steps", ())]
    try:
        return flatten(steps, config.step_lists)
    except ValidationError as error:
        raise PlanError(f"A step list's arguments are wrong: {describe(error)}") from error
    except ValueError as error:
        raise PlanError(f"The story's steps are wrong: {error}") from error


def _without_expired(settings: Mode, today: date) -> tuple[Mode, list[str]]:
    expired = [rule for rule in settings.ignore if rule.expired(today)]
    notes = [
        f"The ignore rule {rule.label} expired on {rule.expires} and no longer applies." for rule in expired
    ]
    update: dict[str, Any] = {"ignore": [rule for rule in settings.ignore if rule not in expired]}
    if settings.quarantine and settings.quarantine.expired(today):
        notes.append(f"The quarantine expired on {settings.quarantine.expires}.")
        update["quarantine"] = None
    if (audit := settings.audit) and (lapsed := [one for one in audit.accept if one.expired(today)]):
        notes += [
            f"The accepted violation {one.label} expired on {one.expires} and no longer applies."
            for one in lapsed
        ]
        update["a11y"] = audit.model_copy(
            update={"accept": [one for one in audit.accept if one not in lapsed]}
        )
    return (settings.model_copy(update=update) if notes else settings), notes


def plan_story(config: Config, story: Story, declared: dict[str, Any] | None, today: date) -> StoryPlan:
    """`declared` is what the story says about itself; without it, the plan is a projection."""
    layers = [_Layer.of(config)]
    layers += [_Layer.of(rule) for glob, rule in config.stories.items() if matches_any(story.id, [glob])]
    if config.pages and story.catalog:
        layers.append(_Layer.of(config.pages.paths[story.id.removeprefix(PAGE_PREFIX)]))
    plan = StoryPlan()
    pinned_globals: dict[str, Any] = {}
    if declared:
        translation = foreign.translate(
            declared["parameters"], declared.get("viewports", {}), with_tolerances=config.foreign_tolerances
        )
        layers += _story_layers(declared, translation.keys)
        plan.warnings = translation.warnings
        pinned_globals = declared.get("globals") or {}

    def shot(name: str, **forced: Any) -> PlannedShot:
        parts: list[dict[str, Any]] = []
        mode_parts: list[dict[str, Any]] = []
        optional: set[str] = set()
        for layer in layers:
            parts.append(layer.options)
            if mode := layer.modes.get(name):
                mode_parts.append(_given(mode, Mode))
                parts.append(mode_parts[-1])
                optional.update(mode.globals if layer.is_foreign else ())
        if any("steps" in part for part in parts):
            forced["steps"] = _steps(config, [layer.options for layer in layers], mode_parts)
        settings, notes = _without_expired(
            Mode.model_validate({}).model_copy(update=_combine(parts) | forced), today
        )
        notes += [
            f"The story pins the global {key}, which wins over the mode."
            for key, value in settings.globals.items()
            if pinned_globals.get(key, value) != value
        ]
        return PlannedShot(story, name, settings, tuple(notes), frozenset(optional))

    kept = {name: mode is not None for layer in layers for name, mode in layer.modes.items()}
    shots = [one for one in map(shot, kept) if matches_any(story.id, one.settings.stories)]
    plan.shots = [one for one in shots if kept[one.mode]]
    if not plan.shots:
        inherited = [one.mode for one in shots if config.modes.get(one.mode)]
        plan.shots = [shot(name, skip="it drops every mode") for name in inherited] or [shot(DEFAULT_MODE)]
    return plan


def projected_modes(config: Config, stories: Iterable[Story]) -> dict[str, list[str]]:
    """The modes that each story is shot in, as far as the index and the config tell."""
    today = datetime.now(UTC).date()
    modes = {}
    for story in stories:
        try:
            plan = plan_story(config, story, story.declared, today)
        except PlanError:
            plan = plan_story(config, story, None, today)
        modes[story.id] = [shot.mode for shot in plan.shots if not shot.settings.skip]
    return modes


def by_file(stories: Iterable[Story]) -> list[list[Story]]:
    """Stories by file, the longest files first, so that no worker starts a long one last."""
    files: defaultdict[str, list[Story]] = defaultdict(list)
    for story in stories:
        files[story.file].append(story)
    return [files[name] for name in sorted(files, key=lambda name: (-len(files[name]), name))]


def shard_files(files: Sequence[list[Story]], number: int, total: int) -> list[list[Story]]:
    """Shard `number` (from 1) of `total`. Each file goes to the lightest shard so far."""
    loads = [0] * min(total, len(files))
    mine = []
    for file in files:
        lightest = loads.index(min(loads))
        loads[lightest] += len(file) + 1
        if lightest == number - 1:
            mine.append(file)
    return mine
