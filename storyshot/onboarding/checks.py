"""What `doctor` looks at. To add a check, write a function and list it in `CHECKS`.

A check yields notes, or raises StoryshotError. It is silent where it does not apply.
"""

import asyncio
import os
import shutil
import subprocess
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from importlib.metadata import version
from platform import python_version
from typing import Literal

import yaml
from pydantic import BaseModel

from storyshot import __version__, catalogs
from storyshot.baselines import GitStore, open_store
from storyshot.capture.browsers import probe_renderer
from storyshot.checkout import checkout_root
from storyshot.config import Config, Ignore, Mode
from storyshot.config.a11y import AcceptedViolation
from storyshot.config.values import Suppression
from storyshot.environment import ci_sign, verify_only_sign
from storyshot.errors import StoryshotError
from storyshot.onboarding.workflows import PLACEHOLDER, find_workflows
from storyshot.results import Renderer
from storyshot.text import count, some

OLD_AFTER = timedelta(days=90)


@dataclass(frozen=True)
class Note:
    level: Literal["ok", "warning", "failed"]
    text: str


@dataclass
class Setup:
    """The config, and what earlier checks learnt."""

    config: Config
    renderer: Renderer | None = None
    baseline_renderers: Counter[Renderer] = field(default_factory=Counter)


def environment(setup: Setup) -> Iterator[Note]:
    yield Note(
        "ok", f"storyshot {__version__}, Playwright {version('playwright')}, Python {python_version()}."
    )
    if sign := verify_only_sign():
        yield Note("ok", f"Verify-only ({sign}): no baseline can be written.")
    elif sign := ci_sign():
        yield Note("ok", f"CI ({sign} is set): writing a baseline needs --allow-ci-write.")


def browser(setup: Setup) -> Iterator[Note]:
    setup.renderer = asyncio.run(probe_renderer(setup.config))
    yield Note("ok", f"{setup.renderer.browser} starts.")


def fonts(setup: Setup) -> Iterator[Note]:
    if setup.renderer:
        yield Note("ok", f"The installed fonts have the fingerprint {setup.renderer.fonts}.")
    # macOS and Windows come with fonts for every script; a Linux image may have none.
    if setup.renderer and sys.platform == "linux" and (fc_list := shutil.which("fc-list")):
        listing = subprocess.run(
            [fc_list, "--format", "%{lang}|"], capture_output=True, text=True, check=False
        )
        covered = {_language(tag) for tag in listing.stdout.split("|")}
        wanted = {"en"} | {
            _language(mode.locale) for _, mode in _walk(setup.config) if isinstance(mode, Mode)
        }
        if missing := sorted(wanted - covered):
            yield Note(
                "warning",
                f"No system font covers {some(missing)}, so such text needs a web font or is drawn as boxes. "
                "Install one, from the Noto family for instance.",
            )


def catalog(setup: Setup) -> Iterator[Note]:
    index = catalogs.discover(setup.config)
    yield Note("ok", f"{index.kind}, with {count(len(index.stories), 'story', 'stories')}.")
    yield from (Note("warning", warning) for warning in index.warnings)


def baselines(setup: Setup) -> Iterator[Note]:
    store = open_store(setup.config)
    stems, problems = store.stems(), []
    for stem in stems:
        try:
            store.digests(stem)
            baseline = store.read(stem) if store.is_local(stem) else None
        except StoryshotError as error:
            problems.append(error)
            continue
        if baseline and baseline.description and baseline.description.renderer:
            setup.baseline_renderers[baseline.description.renderer] += 1
    if problems:
        raise StoryshotError(f"{len(problems):,} of {len(stems):,} cannot be read. {problems[0]}")
    if stems:
        yield Note("ok", f"{count(len(stems), 'baseline')} in {store.root}.")
    else:
        yield Note(
            "warning", f"There are none in {store.root}. Run `storyshot run`, then `storyshot review`."
        )


def renderer(setup: Setup) -> Iterator[Note]:
    if setup.renderer is None:
        return
    engine = setup.renderer.browser.split()[0]
    for other, number in setup.baseline_renderers.most_common():
        made = f"{count(number, 'baseline')} came from"
        if other == setup.renderer:
            yield Note("ok", f"{made} this renderer: {other}.")
        elif other.browser.split()[0] == engine:
            yield Note(
                "warning",
                f"{made} another renderer ({other}) than this one ({setup.renderer}), so shots may differ "
                "here. Review CI's results with `review --from`, or share a browser with `run --connect`.",
            )


def images(setup: Setup) -> Iterator[Note]:
    store = open_store(setup.config)
    if not isinstance(store, GitStore):
        return
    if keys := store.unpublished():
        yield Note(
            "warning",
            f"{count(len(keys), 'image is', 'images are')} not published, so CI cannot show a diff: "
            f"{some(keys)}. Run `storyshot baselines push`.",
        )
    else:
        yield Note("ok", "Every image is published.")


def suppressions(setup: Setup) -> Iterator[Note]:
    today = datetime.now(UTC).date()
    for place, rule in _walk(setup.config):
        if not isinstance(rule, Suppression):
            continue
        name = f"{place} ({rule.label})" if isinstance(rule, Ignore | AcceptedViolation) else place
        if rule.expired(today):
            yield Note(
                "warning", f"{name} expired on {rule.expires} and no longer applies. Remove or renew it."
            )
        elif rule.since and today - rule.since > OLD_AFTER:
            yield Note(
                "warning", f"{name} is {(today - rule.since).days} days old. Check that it is still needed."
            )


def workflow(setup: Setup) -> Iterator[Note]:
    for file, text in find_workflows(checkout_root(setup.config.root)).items():
        name = os.path.relpath(file)
        problems = [Note("warning", f"{name} {problem}") for problem in _workflow_problems(text)]
        yield from problems or [Note("ok", f"{name} can serve as a required check.")]


CHECKS: list[Callable[[Setup], Iterator[Note]]] = [
    environment,
    browser,
    fonts,
    catalog,
    baselines,
    renderer,
    images,
    suppressions,
    workflow,
]


def _language(tag: str) -> str:
    return tag.partition("-")[0].lower()


def _walk(value: object, place: str = "") -> Iterator[tuple[str, BaseModel]]:
    """Every model within the config, with its place."""
    if isinstance(value, BaseModel):
        yield place, value
        value = dict(value)
    if isinstance(value, dict):
        for key, item in value.items():
            yield from _walk(item, f"{place}.{key}" if place else key)
    elif isinstance(value, list):
        for item in value:
            yield from _walk(item, place)


def _workflow_problems(text: str) -> Iterator[str]:
    try:
        # The base loader keeps the key `on` as text.
        triggers = yaml.load(text, yaml.BaseLoader)["on"]
        events = triggers if isinstance(triggers, dict) else dict.fromkeys(_listed(triggers), "")
    except (yaml.YAMLError, KeyError, TypeError):
        yield "is not a valid workflow. Check it with actionlint."
        return
    if PLACEHOLDER.partition("@")[0] in text:
        yield f"still holds the placeholder {PLACEHOLDER}. Fill in storyshot's repository."
    if "pull_request_target" in events:
        yield "runs on pull_request_target, which gives a fork's code your secrets. Use pull_request."
    if "workflow_call" in events:
        return
    if "merge_group" not in events:
        yield "does not listen to merge_group, so a merge queue would wait in vain. Add it under `on:`."
    filters = events.get("pull_request")
    if isinstance(filters, dict) and filters.keys() & {"paths", "paths-ignore"}:
        yield "has a path filter, and a required check that never starts blocks the merge. Remove the filter."


def _listed(triggers: str | list[str]) -> list[str]:
    return [triggers] if isinstance(triggers, str) else triggers
