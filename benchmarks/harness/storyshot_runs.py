"""Run storyshot through its command line, as a user would."""

import json
import shutil
import sysconfig
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path

from benchmarks.harness.job import Job, Sample

STORYSHOT = Path(sysconfig.get_path("scripts")) / "storyshot"
VERIFYING = "storyshot, verifying"

# Exit code 1 is a finished run that needs a person, which a first run always does.
_FINISHED = (0, 1)


def storyshot(job: Job) -> Iterator[Sample]:
    if job.catalog.baselines:
        shutil.copytree(job.catalog.baselines, job.folder / "baselines")
    else:
        yield record(job)
    one_mode = run(job, VERIFYING, "--no-cache")
    yield one_mode
    yield run(job, "storyshot, verify-only", "--verify-only")

    run(job, "filling the cache")
    yield run(job, "storyshot, warm cache")

    configure_modes(job, {"default": {}, "dark": {"color_scheme": "dark"}})
    record(job)
    two_modes = run(job, "storyshot, two modes", "--no-cache")
    yield two_modes
    extra = replace(
        two_modes.usage,
        seconds=two_modes.usage.seconds - one_mode.usage.seconds,
        cpu_seconds=two_modes.usage.cpu_seconds - one_mode.usage.cpu_seconds,
    )
    yield Sample("storyshot, a further mode", job.workers, two_modes.shots - one_mode.shots, extra)


def configure_modes(job: Job, modes: Mapping[str, Mapping[str, str]]) -> None:
    (job.folder / "storyshot.yaml").write_text(json.dumps({"modes": modes}), encoding="utf-8")


def record(job: Job) -> Sample:
    """Run and accept everything. Only the run is timed."""
    sample = run(job, "storyshot, first run")
    accept = ["accept", "--all", "--from", "results", "--baselines", "baselines", "--allow-ci-write"]
    job.run(STORYSHOT, *accept, exit_codes=_FINISHED)
    return sample


def run(job: Job, row: str, *options: str) -> Sample:
    results = job.folder / "results" / "results.json"
    results.unlink(missing_ok=True)
    usage = job.run(
        *(STORYSHOT, "run", job.catalog.folder, "--offline", "--workers", str(job.workers)),
        *("--baselines", "baselines", "--out", "results", *options),
        exit_codes=_FINISHED,
        STORYSHOT_BROWSER=str(job.browser),
    )
    if not results.exists():
        raise job.failure("wrote no results")
    entries = json.loads(results.read_bytes())["shots"]
    shots = [shot for shot in entries if shot["status"] not in ("skipped", "removed")]
    outcomes = Counter("reused" if shot["reused"] else shot["status"] for shot in shots)
    note = ", ".join(f"{count} {outcome}" for outcome, count in outcomes.items() if outcome != "passed")
    return Sample(row, job.workers, len(shots), usage, note)
