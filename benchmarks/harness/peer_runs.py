"""Run each peer as its documentation suggests, changing only the browser, viewport and worker count."""

import json
import shlex
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path

from benchmarks.harness.job import Job, Sample
from benchmarks.harness.measure import Usage
from benchmarks.harness.npm import BIN, SCRIPTS
from benchmarks.harness.server import serve

STORYCAP = "storycap"
PLAYWRIGHT_VERIFYING = "Playwright loop, verifying"
LOST_PIXEL = "Lost Pixel, recording"
FLOOR = "Floor: rendering alone"

_OFFLINE_FLAGS = ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--no-proxy-server"]
_ENV = {"LOST_PIXEL_DISABLE_TELEMETRY": "1", "no_proxy": "127.0.0.1"}


def storycap(job: Job) -> Iterator[Sample]:
    with serve(job.catalog) as url:
        options = ["-o", "shots", "-p", str(job.workers), "-V", "1280x720"]
        usage = _run(job, BIN / "storycap", url, *options, "--chromiumPath", _offline_browser(job))
    yield _sample(job, STORYCAP, _shots_written(job), usage)


def playwright(job: Job) -> Iterator[Sample]:
    with serve(job.catalog) as url:
        _describe(job, url)
        command = (BIN / "playwright", "test", "--config", SCRIPTS / "playwright.config.js")
        usage = _run(job, *command, "--update-snapshots")
        yield _sample(job, "Playwright loop, recording", _shots_written(job), usage)

        usage = _run(job, *command)
        stats = json.loads((job.folder / "report.json").read_bytes())["stats"]
        failed = stats["unexpected"]
        yield _sample(job, PLAYWRIGHT_VERIFYING, stats["expected"] + failed, usage, failed)


def lost_pixel(job: Job) -> Iterator[Sample]:
    # Its Histoire mode refuses a URL. Its page mode takes the same shots with the same code.
    pages = [{"name": str(n), "path": f"/{story.path}"} for n, story in enumerate(job.catalog.stories)]
    with serve(job.catalog) as url:
        sources: dict[str, dict[str, object]] = {
            "storybook": {"storybookShots": {"storybookUrl": url}},
            "ladle": {"ladleShots": {"ladleUrl": url}},
            "histoire": {"pageShots": {"baseUrl": url, "pages": pages}},
        }
        config = {
            **sources[job.catalog.kind],
            "generateOnly": True,
            "imagePathBaseline": "shots",
            "shotConcurrency": job.workers,
            "browserLaunchOptions": {"chromium": {"executablePath": str(_offline_browser(job))}},
        }
        source = f"module.exports = {json.dumps(config)};"
        (job.folder / "lostpixel.config.js").write_text(source, encoding="utf-8")
        usage = _run(job, BIN / "lost-pixel", "update")
    yield _sample(job, LOST_PIXEL, _shots_written(job), usage)


def floor(job: Job) -> Iterator[Sample]:
    with serve(job.catalog) as url:
        _describe(job, url)
        usage = job.run("node", SCRIPTS / "floor.js")
    counts = json.loads((job.folder / "report.json").read_bytes())
    yield _sample(job, FLOOR, counts["rendered"], usage, counts["failed"])


def _run(job: Job, *command: str | Path) -> Usage:
    # A peer exits with 1 when a single story fails, so it is judged by the shots it took.
    return job.run(*command, exit_codes=(0, 1), **_ENV)


def _sample(job: Job, row: str, shots: int, usage: Usage, failed: int = 0) -> Sample:
    stories = len(job.catalog.stories)
    if shots == 0:
        raise job.failure("took no shots")
    notes = [f"{shots} shots of {stories} stories"] if shots != stories else []
    if failed:
        notes.append(f"{failed} failed")
    elif usage.exit_code:
        notes.append(f"exit code {usage.exit_code}")
    return Sample(row, job.workers, shots, usage, ", ".join(notes))


def _shots_written(job: Job) -> int:
    return len(list((job.folder / "shots").rglob("*.png")))


def _offline_browser(job: Job) -> Path:
    wrapper = job.folder / "browser"
    command = shlex.join([str(job.browser), *_OFFLINE_FLAGS])
    wrapper.write_text(f'#!/bin/sh\nexec {command} "$@"\n', encoding="utf-8")
    wrapper.chmod(0o755)
    return wrapper


def _describe(job: Job, url: str) -> None:
    """Write the job.json that js/job.js reads."""
    description = {
        "url": f"{url}/",
        "kind": job.catalog.kind,
        "stories": [asdict(story) for story in job.catalog.stories],
        "browser": str(_offline_browser(job)),
        "workers": job.workers,
        "folder": str(job.folder),
    }
    (job.folder / "job.json").write_text(json.dumps(description), encoding="utf-8")
