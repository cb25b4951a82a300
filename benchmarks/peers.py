"""storyshot against its peers, on the same stories, browser and cores."""

import json
import os
import platform
import subprocess
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer

from benchmarks.harness import npm
from benchmarks.harness.catalog import Catalog, read_catalog, sample
from benchmarks.harness.job import Sample, ToolError
from benchmarks.harness.options import DEFAULT_BROWSER, Browser, Exclude, Repeats, Stories
from benchmarks.harness.tables import catalog_table, summary
from benchmarks.harness.tools import TOOLS


def main(
    folders: Annotated[list[Path], typer.Argument(metavar="CATALOG_FOLDER...", help="Built catalogs.")],
    stories: Stories = None,
    exclude: Exclude = None,
    repeats: Repeats = 3,
    tools: Annotated[str, typer.Option(metavar="TOOL,...", help="The tools to run.")] = ",".join(TOOLS),
    workers: Annotated[str, typer.Option(metavar="TOOL=N,...", help="Fix some worker counts.")] = "",
    tune: Annotated[
        str, typer.Option(metavar="N,...", help="Try these counts for the other tools and keep the best.")
    ] = "",
    tune_stories: Annotated[int, typer.Option(min=1, help="The size of the sample to tune on.")] = 30,
    brief: Annotated[bool, typer.Option("--brief", help="Stop storyshot after its verifying run.")] = False,
    kept: Annotated[
        Path | None, typer.Option(help="Skip the first run: use the baselines of `steadiness --keep`.")
    ] = None,
    browser: Browser = DEFAULT_BROWSER,
    json_file: Annotated[Path | None, typer.Option("--json", help="Write every sample here.")] = None,
) -> None:
    """Run each tool in turn and print a Markdown table for each catalog. Exits with 1 if a tool failed."""
    names = [_tool(name) for name in tools.split(",")]
    pairs = [pair.partition("=") for pair in workers.split(",") if pair]
    fixed = {_tool(name): _count(count) for name, _, count in pairs}
    candidates = [_count(count) for count in tune.split(",") if count]
    catalogs = [read_catalog(folder) for folder in folders]
    npm.install()

    machine = _machine(browser)
    typer.echo(f"{machine}. Medians of {repeats}, start-up included.")
    measured: dict[str, list[Sample]] = {}
    failed: list[str] = []
    for whole in catalogs:
        with TemporaryDirectory(prefix="storyshot-benchmark-") as scratch:
            catalog = sample(whole, Path(scratch, "run", whole.folder.name), stories, exclude or ())
            if kept:
                catalog = replace(catalog, baselines=kept / whole.folder.name / "baselines")
            counts = {
                name: fixed.get(name, TOOLS[name].workers)
                for name in names
                if whole.kind in TOOLS[name].kinds
            }
            if candidates:
                trial = sample(catalog, Path(scratch, "tuning", whole.folder.name), tune_stories)
                for name in [name for name in counts if name not in fixed]:
                    with _noting_failure(name, failed):
                        counts[name] = TOOLS[name].best_workers(trial, Path(browser), candidates)
            samples = _race(catalog, Path(browser), counts, repeats, brief, failed)

        if samples:
            size = f"{len(catalog.stories)} of {len(whole.stories)} stories"
            typer.echo(f"\n### {whole.folder.name} ({whole.kind}, {size})\n\n{catalog_table(samples)}")
        measured[str(whole.folder)] = samples
        if json_file:
            record = {"machine": machine, "catalogs": measured}
            json_file.write_text(json.dumps(record, default=asdict, indent=2), encoding="utf-8")

    typer.echo("\n".join(["", *summary(measured.values())]))
    raise typer.Exit(1 if failed else 0)


def _race(
    catalog: Catalog, browser: Path, workers: Mapping[str, int], repeats: int, brief: bool, failed: list[str]
) -> list[Sample]:
    samples = []
    # Tools alternate, so that a machine that slows down over time favours none of them.
    for _ in range(repeats):
        for name, count in workers.items():
            with _noting_failure(name, failed):
                samples += TOOLS[name].take_turn(catalog, browser, count, brief=brief)
    return samples


@contextmanager
def _noting_failure(name: str, failed: list[str]) -> Iterator[None]:
    """One tool that cannot read a catalog should not cost the others' measurements."""
    try:
        yield
    except ToolError as error:
        typer.echo(f"{name} {error}", err=True)
        failed.append(name)


def _machine(browser: str) -> str:
    version = subprocess.check_output([browser, "--version"], text=True).strip()
    return f"{len(os.sched_getaffinity(0))} cores, {platform.system()} {platform.machine()}, {version}"


def _tool(name: str) -> str:
    if name not in TOOLS:
        raise typer.BadParameter(f"Unknown tool {name!r}. Choose from {', '.join(TOOLS)}.")
    return name


def _count(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise typer.BadParameter(f"{text!r} is not a number of workers.")
    return int(text)


if __name__ == "__main__":
    typer.run(main)
