"""The git store against committed files: a warm run, and each step of a baseline's life."""

import json
import shutil
import subprocess
import time
from collections.abc import Callable
from dataclasses import replace
from hashlib import sha256
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Annotated

import typer

from benchmarks.harness.catalog import read_catalog, sample
from benchmarks.harness.job import Job, ToolError
from benchmarks.harness.options import DEFAULT_BROWSER, Browser, Exclude, Repeats, Stories
from benchmarks.harness.storyshot_runs import STORYSHOT, configure_modes, record, run
from benchmarks.harness.tables import markdown, ratio
from benchmarks.harness.tools import TOOLS
from storyshot.baselines import BaselineStore, FileStore, open_store
from storyshot.config import load_config
from storyshot.keys import shot_key
from storyshot.reuse.records import Memory, update_memory

_CACHE = ".storyshot-cache"
_CHANGED_SHOTS = 100


def main(
    folder: Annotated[Path, typer.Argument(metavar="CATALOG_FOLDER", help="A built catalog.")],
    baselines: Annotated[int, typer.Option(min=1, help="About how many baselines to make.")] = 10_000,
    stories: Stories = None,
    exclude: Exclude = None,
    workers: Annotated[int, typer.Option(min=1)] = TOOLS["storyshot"].workers,
    repeats: Repeats = 3,
    browser: Browser = DEFAULT_BROWSER,
) -> None:
    """Record a catalog, repeat it under as many modes as it takes, and keep the baselines in each store."""
    with TemporaryDirectory(prefix="storyshot-benchmark-") as scratch:
        catalog = sample(read_catalog(folder), Path(scratch, "catalog"), stories, exclude or ())
        files = Job(catalog, Path(browser), workers, Path(scratch, "files"))
        git = replace(files, folder=Path(scratch, "git"))
        try:
            _record_both(files, git, modes=max(1, round(baselines / len(catalog.stories))))
            times = [_share(job) for job in (files, git)]
            # The first round fills the caches. The stores take turns, so that load falls on both.
            _, *rounds = ([run(job, "warm") for job in (files, git)] for _ in range(repeats + 1))
        except ToolError as error:
            raise SystemExit(f"storyshot {error}") from None
    for steps, samples in zip(times, zip(*rounds, strict=True), strict=True):
        steps[f"Warm run of {samples[0].shots:,} shots"] = median(each.usage.seconds for each in samples)
    rows = [
        {"Step": step, "files, s": f"{old:.2f}", "git, s": f"{new:.2f}", "git ÷ files": ratio(new, old)}
        for (step, old), new in zip(times[0].items(), times[1].values(), strict=True)
    ]
    typer.echo(markdown(rows))
    for name, samples in zip(("files", "git"), zip(*rounds, strict=True), strict=True):
        typer.echo(f"\nWarm runs with {name}: {'; '.join(each.note or 'none reused' for each in samples)}.")


def _record_both(files: Job, git: Job, modes: int) -> None:
    files.folder.mkdir()
    configure_modes(files, {"m0": {}})
    recorded = record(files)
    if not (files.folder / "baselines").is_dir():
        raise files.failure(f"accepted no shot ({recorded.note})")
    _repeat_mode(files, [f"m{number}" for number in range(modes)])
    for name in ("baselines", _CACHE):
        shutil.copytree(files.folder / name, git.folder / name)
    config = json.loads((files.folder / "storyshot.yaml").read_bytes()) | {"images": "git"}
    (git.folder / "storyshot.yaml").write_text(json.dumps(config), encoding="utf-8")
    for job in (files, git):
        remote = job.folder.with_suffix(".git")
        _git(job.folder, "init", "--initial-branch=main")
        _git(job.folder, "init", "--initial-branch=main", "--bare", remote)
        _git(remote, "config", "uploadpack.allowFilter", "true")
        _git(job.folder, "remote", "add", "origin", remote.as_uri())
    for command in (["migrate", "--to", "git"], ["push"]):
        git.run(STORYSHOT, "baselines", *command, "--baselines", "baselines", "--allow-ci-write")


def _repeat_mode(job: Job, modes: list[str]) -> None:
    """Copy the first mode's baselines and cached passes to the others, which would take an hour to shoot."""
    store = FileStore(job.folder / "baselines", allow_ci_write=True)

    def repeat(memory: Memory) -> None:
        for outcome in list(memory.outcomes.values()):
            baseline = store.read(shot_key(modes[0], outcome.story))
            if not (baseline and baseline.description and outcome.repeatable):
                continue
            for mode in modes[1:]:
                key = shot_key(mode, outcome.story)
                # Its own key makes each copy a file of its own to git.
                image = baseline.description.model_copy(update={"key": key}).attach(baseline.image)
                store.write({key: image})
                shot = outcome.repeatable.model_copy(update={"key": key, "mode": mode})
                memory.outcomes[key] = outcome.model_copy(
                    update={"repeatable": shot, "baseline": sha256(image).hexdigest()}
                )

    update_memory(job.folder / _CACHE, repeat)
    configure_modes(job, {mode: {} for mode in modes})


def _share(job: Job) -> dict[str, float]:
    """Commit the baselines, and time what a CI job does with them."""
    _git(job.folder, "add", "baselines", "storyshot.yaml")
    _git(job.folder, "-c", "user.name=Benchmark", "-c", "user.email=none@localhost", "commit", "-m", "Accept")
    _git(job.folder, "push", "origin", "main")
    clone = job.folder.with_suffix(".clone")
    remote = job.folder.with_suffix(".git").as_uri()
    times = {"Depth-1 clone": _seconds(lambda: _git(job.folder, "clone", "--depth=1", remote, clone))}
    store = open_store(load_config(clone / "storyshot.yaml", baselines=clone / "baselines"))
    stems = store.stems()
    changed = stems[:_CHANGED_SHOTS]
    times[f"Digests of {len(stems):,} baselines"] = _seconds(lambda: list(map(store.digests, stems)))
    times[f"Fetch and read {len(changed):,}"] = _seconds(lambda: _read(store, changed))
    times["Fetch and read all"] = _seconds(lambda: _read(store, stems))
    return times


def _read(store: BaselineStore, stems: list[str]) -> None:
    store.fetch(stems)
    for stem in stems:
        store.read(stem)


def _git(folder: Path, *arguments: str | Path) -> None:
    subprocess.run(["git", *arguments], cwd=folder, capture_output=True, check=True)


def _seconds(step: Callable[[], object]) -> float:
    start = time.perf_counter()
    step()
    return time.perf_counter() - start


if __name__ == "__main__":
    typer.run(main)
