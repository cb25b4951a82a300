"""`results.json`: the one record of a run."""

from collections import Counter
from typing import Literal, get_args

from pydantic import BaseModel, ConfigDict

RESULTS_VERSION = 1

# In the order in which a person should look at them.
Status = Literal["error", "flaky", "changed", "new", "removed", "skipped", "passed"]
STATUSES: tuple[Status, ...] = get_args(Status)
ACCEPTABLE: tuple[Status, ...] = ("changed", "new", "removed")

Box = tuple[int, int, int, int]
"""x, y, width and height, in pixels of the image."""


class Record(BaseModel):
    model_config = ConfigDict(defer_build=True)


class Renderer(Record):
    """What must agree for two machines to draw the same pixels."""

    model_config = ConfigDict(frozen=True)

    browser: str
    os: str
    architecture: str
    fonts: str
    capture_format: int

    def __str__(self) -> str:
        return (
            f"{self.browser}, {self.os} {self.architecture}, fonts {self.fonts}, format {self.capture_format}"
        )


class Finding(Record):
    kind: str
    """`a11y` or `overflow`."""
    rule: str
    message: str = ""
    element: str | None = None
    impact: str | None = None
    help_url: str | None = None
    gates: bool = False
    """It fails the run, and keeps the shot from being accepted."""


class Region(Record):
    box: Box
    element: str | None = None


class Shot(Record):
    key: str
    story: str
    mode: str
    status: Status
    reused: bool = False
    notes: list[str] = []
    findings: list[Finding] = []
    error: str | None = None
    quarantine: str | None = None
    """Why this shot does not gate."""
    captured_because: str | None = None
    """Why the last pass could not be reused."""

    title: str = ""
    name: str = ""
    file: str | None = None
    """The story file, relative to the catalog's project."""
    export_name: str | None = None
    line: int | None = None
    url: str | None = None
    """The live story, where the catalog has an address."""

    # Images, as paths relative to the results folder.
    candidate: str | None = None
    baseline: str | None = None
    diff: str | None = None
    takes: list[str] = []
    """The two takes of a flaky shot, or what was on screen at an error."""

    # SHA-256 of the whole files. An acceptance is bound to both.
    candidate_sha256: str | None = None
    baseline_sha256: str | None = None
    size: tuple[int, int] | None = None
    baseline_size: tuple[int, int] | None = None
    content: Box | None = None
    """The part of the images that is not background."""

    diff_pixels: int | None = None
    regions: list[Region] = []
    causes: list[str] = []
    """Why the shot changed, in sentences. They explain and never decide."""
    signature: str | None = None
    """Equal for shots that changed for the same causes and no other."""
    moved_from: str | None = None
    """The key of the removed shot that this new one continues."""
    aria_diff: str | None = None
    outdated: bool = False
    """It passed, but its baseline records other violations or another ARIA tree. Accepting updates those."""

    @property
    def blocked(self) -> bool:
        return any(finding.gates for finding in self.findings)

    @property
    def needs_attention(self) -> bool:
        return self.blocked or self.status not in ("passed", "skipped")

    @property
    def reviewable(self) -> bool:
        return self.needs_attention or self.outdated

    @property
    def fails(self) -> bool:
        return self.needs_attention and self.quarantine is None

    @property
    def acceptable(self) -> bool:
        return (self.status in ACCEPTABLE or self.outdated) and not self.blocked


class Scope(Record):
    """What the run set out to see, and what it saw."""

    commit: str | None = None
    index_digest: str = ""
    config_digest: str = ""
    shard: tuple[int, int] | None = None
    story_filter: list[str] = []
    mode_filter: list[str] = []
    stories: dict[str, list[str] | None] = {}
    """Every story of the index with the modes it is shot in; None where the run could not learn them."""


class Results(Record):
    version: int = RESULTS_VERSION
    storyshot: str = ""
    started: str = ""
    seconds: float = 0
    catalog: str = ""
    """`storybook`, `ladle`, `histoire` or `pages`."""
    verify_only: bool = False
    renderer: Renderer | None = None
    scope: Scope = Scope()
    warnings: list[str] = []
    shots: list[Shot] = []

    @property
    def counts(self) -> dict[Status, int]:
        """Shots by status, without the zeros."""
        counted = Counter(shot.status for shot in self.shots)
        return {status: counted[status] for status in STATUSES if counted[status]}

    @property
    def exit_code(self) -> int:
        return int(any(shot.fails for shot in self.shots))
