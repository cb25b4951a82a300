"""A run in the terminal: progress, then only what needs attention."""

import shlex
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from rich.console import Console
from rich.text import Text

from storyshot import environment
from storyshot.results import STATUSES, Results, Shot, Status
from storyshot.text import count, for_log, one_line

_STYLES: dict[Status, str] = {
    "error": "red",
    "flaky": "magenta",
    "changed": "yellow",
    "new": "cyan",
    "removed": "blue",
    "skipped": "dim",
    "passed": "green",
}
_LISTED_PER_STATUS = 25
_SECONDS_BETWEEN_LINES = 10


def _console() -> Console:
    return Console(stderr=True, soft_wrap=True, highlight=False, markup=False, emoji=False)


def _safe(text: str, limit: int = 300) -> str:
    return for_log(one_line(text, limit))


@contextmanager
def show_progress() -> Iterator[Callable[[Shot, int], None]]:
    """A bar on a terminal, and a plain line now and then elsewhere."""
    console = _console()
    if console.is_terminal and not environment.ci_sign():
        from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

        columns = ("Shooting", BarColumn(), MofNCompleteColumn(), TimeRemainingColumn())
        with Progress(*columns, console=console, transient=True, refresh_per_second=4) as bar:
            task = bar.add_task("", total=None)
            yield lambda _, expected: bar.update(task, advance=1, total=expected)
        return

    done, last_line = 0, time.monotonic()

    def report(_: Shot, expected: int) -> None:
        nonlocal done, last_line
        done += 1
        if time.monotonic() - last_line >= _SECONDS_BETWEEN_LINES:
            last_line = time.monotonic()
            console.print(f"{done:,} of {count(expected, 'shot')}")

    yield report


def _details(shot: Shot, said: set[str]) -> list[str]:
    """A note that many shots share is given once."""
    details = [shot.error] if shot.error else shot.causes[:2]
    details += [f"{finding.rule}: {finding.message}" for finding in shot.findings if finding.gates]
    if shot.moved_from:
        details.append(f"Was {shot.moved_from}.")
    if shot.quarantine:
        details.append(f"Quarantined, so it does not gate: {shot.quarantine}")
    notes = [note for note in shot.notes if note not in said][:2]
    said.update(notes)
    return [*details, *notes]


def _counts(results: Results) -> Text:
    parts = [
        Text(count(number, "error") if status == "error" else f"{number:,} {status}", _STYLES[status])
        for status, number in results.counts.items()
    ]
    line = Text(", ").join(parts) if parts else Text("No shots")
    if reused := sum(shot.reused for shot in results.shots):
        line.append(f" ({reused:,} reused)")
    if findings := sum(len(shot.findings) for shot in results.shots):
        line.append(f", {count(findings, 'finding')}")
    return line.append(f" in {results.seconds:.1f} s")


def _next_step(results: Results, folder: Path, options: str) -> str | None:
    if not results.exit_code:
        return None
    report = folder / "report.html"
    if results.verify_only:
        return f"Open {report}. A verify-only run accepts nothing: update the pull request and accept there."
    if not any(shot.acceptable for shot in results.shots):
        return f"Open {report}, fix these stories, and run again."
    if environment.ci_sign():
        return f"Download {folder}, then: storyshot review --from {shlex.quote(folder.name)}"
    if folder != Path("storyshot-results"):
        options = f" --from {shlex.quote(str(folder))}{options}"
    only_new = all(shot.status == "new" for shot in results.shots if shot.acceptable)
    return f"Next: storyshot review{options}" + (
        f"   (or: storyshot accept --new{options})" if only_new else ""
    )


def print_results(results: Results, folder: Path, options: str = "") -> None:
    """`options` are those that the next command needs to find the same config and baselines."""
    console = _console()
    said: set[str] = set()
    for status in STATUSES:
        shots = [shot for shot in results.shots if shot.status == status and shot.needs_attention]
        for shot in shots[:_LISTED_PER_STATUS]:
            word = "blocked" if status == "passed" else status
            console.print(Text.assemble((f"{word:<8}", _STYLES[status]), _safe(shot.key)))
            for detail in _details(shot, said):
                console.print(f"        {_safe(detail)}", style="dim")
        if len(shots) > _LISTED_PER_STATUS:
            console.print(f"        … and {len(shots) - _LISTED_PER_STATUS:,} more", style="dim")
    for warning in results.warnings:
        console.print(Text.assemble(("warning ", "yellow"), _safe(warning, 1000)))
    console.print(_counts(results))
    if step := _next_step(results, folder, options):
        console.print(step, style="bold")


def print_capture_reasons(results: Results) -> None:
    console = _console()
    for shot in results.shots:
        if shot.captured_because:
            console.print(f"captured {_safe(shot.key)}: {_safe(shot.captured_because)}")
