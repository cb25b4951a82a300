"""A run, from the config to the results folder. Nothing here can write a baseline."""

import hashlib
import json
import time
from datetime import UTC, datetime

from storyshot import environment
from storyshot._version import __version__
from storyshot.baselines import open_store
from storyshot.catalogs import locate, read_catalog
from storyshot.config import Config, StoryOptions
from storyshot.errors import StoryshotError
from storyshot.hosting.source import open_source
from storyshot.keys import matches_any
from storyshot.plan import by_file, shard_files
from storyshot.results import Renderer, Results, ResultsFolder, Scope
from storyshot.runner.finishing import finish
from storyshot.runner.job import Backlog, Job
from storyshot.runner.ledger import Ledger
from storyshot.runner.options import Progress, RunOptions
from storyshot.secrets import Secrets
from storyshot.text import some
from storyshot_discovery import Index, Story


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
        job = Job(config, options, source, index, store, folder, secrets, ledger)
        results.renderer = _decide_shots(job, files)
        job.update_cache()
        _check_coverage(ledger, options)
        _fill_in(results, job)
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


def _decide_shots(job: Job, files: list[list[Story]]) -> Renderer:
    base = job.base_path()
    backlog = job.settle(Backlog(files))
    if not backlog and job.reuser and (renderer := job.reuser.cache.renderer(job.main_engine)):
        return renderer
    from storyshot.runner.shooting import shoot

    return shoot(job, backlog, base)


def _fill_in(results: Results, job: Job) -> None:
    index, ledger = job.index, job.ledger
    results.catalog, results.verify_only, results.shots = index.kind, job.options.verify_only, ledger.shots
    results.scope = _scope(job)
    results.warnings = job.secrets.scrub_all(
        [*index.warnings, *ledger.warnings(), *ledger.renderer_warnings()]
    )
    site = None if job.source.folder else job.source.name
    links = {story.id: (story.catalog or index.catalog).live_url(story) for story in index.stories}
    for shot in results.shots:
        link = links[shot.story]
        shot.url = link if "://" in link else site and site + link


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


def _scope(job: Job) -> Scope:
    config, options, index, ledger = job.config, job.options, job.index, job.ledger
    # What decides verdicts, and not what differs between the machines of one run.
    deciding = {*StoryOptions.model_fields, "stories", "step_lists", "pages", "network", "foreign_tolerances"}
    return Scope(
        commit=environment.ci_commit(),
        index_digest=_digest(sorted((story.id, story.file) for story in index.stories)),
        config_digest=_digest([config.model_dump(mode="json", include=deciding), options.offline]),
        shard=options.shard,
        story_filter=list(options.stories),
        mode_filter=list(options.modes),
        stories={story.id: ledger.modes_by_story.get(story.id) for story in index.stories},
    )
