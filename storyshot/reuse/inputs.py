"""What a shot depends on besides the catalog's files and the browser."""

import json
import os
from contextlib import suppress
from dataclasses import fields
from datetime import date
from typing import Any

from pydantic import BaseModel

from storyshot.config import Config, StoryOptions
from storyshot.config.values import VARIABLE
from storyshot.plan import PlannedShot
from storyshot.reuse.machine import code_digest
from storyshot.reuse.records import digest
from storyshot_discovery import Catalog

# Any other option counts, so that a new one is safe by default.
_WITHOUT_EFFECT = {"catalog", "baselines", "images", "out", "cache", "workers", "strict_renderer", "browser"}
_IN_THE_SHOT = {*StoryOptions.model_fields, "stories", "step_lists", "pages"}


def _plain(value: Any) -> Any:
    if isinstance(value, BaseModel):
        # The second tells `json: null` from a mock without `json`.
        return [value.model_dump(mode="json"), [mock.has_json for mock in getattr(value, "mocks", ())]]
    if isinstance(value, Catalog):
        return value.kind
    return sorted(value) if isinstance(value, set | frozenset) else str(value)


def _text(value: Any) -> str:
    return json.dumps(value, default=_plain)


class Inputs:
    def __init__(self, config: Config, today: date, *, offline: bool) -> None:
        self._today = today
        self._step_lists = _text(config.step_lists)
        recording = None
        if config.har:
            with suppress(OSError):
                recording = digest((config.root / config.har.path).read_bytes())
        rest = config.model_dump(mode="json", exclude={*_WITHOUT_EFFECT, *_IN_THE_SHOT, "har"})
        self._shared = {
            "storyshot or Playwright": code_digest(),
            "the config or --offline": digest([rest, offline, bool(config.har)]),
            "the HAR file": digest(recording),
        }

    def _options(self, shot: PlannedShot) -> str:
        # The entry's key names the story and the mode.
        text = _text([getattr(shot, one.name) for one in fields(shot) if one.name not in ("story", "mode")])
        text += self._step_lists if shot.settings.steps else ""
        return text + (self._today.isoformat() if '"expires": "' in text else "")

    def of(self, shot: PlannedShot) -> dict[str, str]:
        """The names are for `--explain`, which adds "changed"."""
        return self._shared | {
            "its entry in the index": digest(_text(vars(shot.story))),
            "its mode or options": digest(self._options(shot)),
        }

    def obstacle(self, shot: PlannedShot) -> str | None:
        """Why these inputs do not tell all."""
        if shot.story.catalog:
            return "it is a page of a site"
        # The value may be a password, of which not even a hash is kept.
        if any(name in os.environ for name in VARIABLE.findall(self._options(shot))):
            return "its options read an environment variable"
        return None
