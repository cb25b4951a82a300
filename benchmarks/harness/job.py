"""One tool's turn on one catalog, and what it yields."""

from collections.abc import Container
from dataclasses import dataclass
from pathlib import Path

from benchmarks.harness.catalog import Catalog
from benchmarks.harness.measure import Usage, measure


class ToolError(Exception):
    """A tool gave nothing that could be measured."""


@dataclass(frozen=True)
class Sample:
    row: str
    workers: int
    shots: int
    usage: Usage
    note: str = ""

    @property
    def shots_per_second(self) -> float:
        return self.shots / self.usage.seconds


@dataclass(frozen=True)
class Job:
    catalog: Catalog
    browser: Path
    workers: int
    folder: Path
    """The tool's working directory, empty at the start."""

    def run(self, *command: str | Path, exit_codes: Container[int] = (0,), **env: str) -> Usage:
        usage = measure(command, cwd=self.folder, env=env, log=self._log)
        if usage.exit_code not in exit_codes:
            raise self.failure(f"exited with {usage.exit_code}")
        return usage

    def failure(self, what: str) -> ToolError:
        output = self._log.read_text(encoding="utf-8", errors="replace")
        return ToolError(f"{what}. Its output ends:\n{output[-2000:]}")

    @property
    def _log(self) -> Path:
        return self.folder / "output.log"
