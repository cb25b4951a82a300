"""A run, from the config to the results folder. Nothing here can write a baseline."""

import asyncio
import hashlib
import json
import time
from datetime import UTC, datetime

from storyshot import environment
from storyshot._version import __version__
from storyshot.baselines import BaselineStore, open_store
from storyshot.capture.browsers import BrowserChoice, open_browsers
from storyshot.capture.network import NetworkPolicy
from storyshot.catalogs import locate, read_catalog
from storyshot.config import Config, StoryOptions
from storyshot.errors import StoryshotError
from storyshot.hosting.site import open_site
from storyshot.hosting.source import Source, open_source
from storyshot.judging.recording import Recorder
from storyshot.keys import matches_any
from storyshot.plan import by_file, shard_files
from storyshot.results import Renderer, Results, ResultsFolder, Scope
from storyshot.runner.finishing import finish
from storyshot.runner.ledger import Ledger
from storyshot.runner.options import Progress, RunOptions
from storyshot.runner.shooting import Crew, default_workers
from storyshot.secrets import Secrets
from storyshot.text import some
from storyshot_discovery import DiscoveryError, Index, Story, base_path


def run(config: Config, options: RunOptions | None = None, progress: Progress | None = None) -> Results:
    """Capture, compare and write the results folder. Raises StoryshotError where the command exits 2."""
    options = (options or RunOptions()).checked()
    began = time.monotonic()
    results = Results(storyshot=__version__, started=datetime.now(UTC).isoformat(timespec="seconds"))
    folder, store, secrets = ResultsFolder(config.out), open_store(config), Secrets()
    _check_apart(config)
    with folder.start(), open_source(locate(config), config, secrets) as source:
        index = read_catalog(config, source, options.connect)
        files = _select(index, options)
        ledger = Ledger(config, options, [story for file in files for story in file], progress)
        recorder = Recorder(folder, secrets)
        results.renderer = asyncio.run(_shoot(config, options, source, index, files, store, ledger, recorder))

        _check_coverage(ledger, options)
        results.catalog, results.verify_only, results.shots = index.kind, options.verify_only, ledger.shots
        results.scope = _scope(config, options, index, ledger)
        results.warnings = secrets.scrub_all(
            [*index.warnings, *ledger.warnings(), *ledger.renderer_warnings()]
        )
        if not source.folder:
            links = {story.id: source.name + index.catalog.live_url(story) for story in index.stories}
            for shot in results.shots:
                shot.url = links[shot.story]
        results.seconds = round(time.monotonic() - began, 2)
        finish(results, store, folder)
    if config.strict_renderer and ledger.other_renderers:
        raise StoryshotError(f"{ledger.renderer_warnings()[0]} (`strict_renderer` is on.)")
    return results


def _check_apart(config: Config) -> None:
    if config.baselines.resolve().is_relative_to(config.out.resolve()):
        raise StoryshotError(
            f"A run empties {config.out}, which holds the baselines. Give --out another folder."
        )
    if config.out.resolve().is_relative_to(config.baselines.resolve()):
        raise StoryshotError(f"{config.out} lies among the baselines. Give --out another folder.")


def _select(index: Index, options: RunOptions) -> list[list[Story]]:
    for glob in options.stories:
        if not any(matches_any(story.id, [glob]) for story in index.stories):
            raise StoryshotError(f"--story {glob} matches no story. `storyshot list` shows their ids.")
    files = by_file(story for story in index.stories if matches_any(story.id, options.stories or ["*"]))
    return shard_files(files, *options.shard) if options.shard else files


async def _shoot(
    config: Config,
    options: RunOptions,
    source: Source,
    index: Index,
    files: list[list[Story]],
    store: BaselineStore,
    ledger: Ledger,
    recorder: Recorder,
) -> Renderer:
    try:
        base = base_path(index.catalog, source.read) if source.folder else "/"
    except DiscoveryError as error:
        raise StoryshotError(f"{source.name} is no usable catalog: {error}") from error
    unplanned, shots = [], []
    for file in files:
        if file[0].declared is None:
            unplanned.append(file)
        else:
            shots += [shot for story in file for shot in ledger.plan(story, story.declared)]
    choice = BrowserChoice.of(config, headed=options.headed, servers=options.connect)
    workers = config.workers or default_workers() * max(1, len(options.connect))
    engines = [mode.browser for mode in config.modes.values() if mode]
    async with (
        open_site(source, base) as site,
        open_browsers(choice, NetworkPolicy(site, config.network, options.offline)) as browsers,
    ):
        crew = Crew(browsers, index.catalog, store, ledger, recorder, workers, options.isolate)
        await crew.shoot(unplanned, shots)
        return await browsers.renderer(min(engines, default="chromium"))


def _check_coverage(ledger: Ledger, options: RunOptions) -> None:
    """An empty run is never green. One shard may be empty; `merge` then looks at them all."""
    if options.shard or any(shot.status == "error" for shot in ledger.shots):
        return
    for mode in options.modes:
        if all(shot.mode != mode for shot in ledger.shots):
            known = sorted({name for names in ledger.modes_by_story.values() for name in names})
            raise StoryshotError(f"--mode {mode} matches no shot. The modes are: {some(known, 20)}.")
    if all(shot.status == "skipped" for shot in ledger.shots):
        raise StoryshotError("Every story is skipped, so nothing was tested. Check the `skip` settings.")


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()[:16]


def _scope(config: Config, options: RunOptions, index: Index, ledger: Ledger) -> Scope:
    # What decides verdicts, and not what differs between the machines of one run.
    deciding = {*StoryOptions.model_fields, "stories", "network", "foreign_tolerances"}
    return Scope(
        commit=environment.ci_commit(),
        index_digest=_digest(sorted((story.id, story.file) for story in index.stories)),
        config_digest=_digest([config.model_dump(mode="json", include=deciding), options.offline]),
        shard=options.shard,
        story_filter=list(options.stories),
        mode_filter=list(options.modes),
        stories={story.id: ledger.modes_by_story.get(story.id) for story in index.stories},
    )
