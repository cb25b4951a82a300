"""The config file's model."""

from pathlib import Path
from typing import Any, Literal, Self

from pydantic import Field, field_validator, model_validator

from storyshot.config.base import Settings
from storyshot.config.mocks import Har
from storyshot.config.options import StoryOptions
from storyshot.config.steps import Step, flatten
from storyshot.config.values import Milliseconds, Strings


class Server(Settings):
    command: str
    """The shell command that starts the catalog's server."""
    url: str
    """Where it answers."""
    timeout: Milliseconds = 120_000
    """How long it may take to become healthy."""


class BasicAuth(Settings):
    username: str
    """`${NAME}` reads an environment variable."""
    password: str = Field(repr=False)
    """`${NAME}` reads an environment variable."""


class Network(Settings):
    block: Strings = []
    """Hosts or URL globs that stories cannot reach."""
    allow: Strings | None = None
    """The only hosts or URL globs, besides the catalog's own, that stories can reach."""


class Page(StoryOptions):
    """One page of a site. It also takes the story options."""

    path: str = Field(repr=False)
    """A path under `base_url`, or a whole URL. `${NAME}` reads an environment variable."""

    @classmethod
    def expand(cls, value: Any) -> Any:
        return {"path": value} if isinstance(value, str) else value


class Pages(Settings):
    """Pages of a site, to shoot alone or beside the catalog."""

    base_url: str | None = None
    """The site's URL or, without a `catalog`, its built folder. The default is the catalog's own."""
    paths: dict[str, Page] = Field(min_length=1)
    """The pages by name. A page's story id is `pages--NAME`."""

    @field_validator("paths")
    @classmethod
    def _plain_names(cls, paths: dict[str, Page]) -> dict[str, Page]:
        if not all(name and "/" not in name for name in paths):
            raise ValueError("a page's name cannot be empty or hold a slash. Write `about: /about`.")
        return paths


class Config(StoryOptions):
    catalog: str | None = None
    """A built folder or a URL."""
    server: Server | None = None
    """A dev server to start for the run and stop after it."""
    pages: Pages | None = None
    """Pages of a site to shoot."""
    baselines: Path = Path("storyshot-baselines")
    """The folder of baselines."""
    images: Literal["files", "git"] = "files"
    """`git` keeps pointers on the code branch and the images on a ref of their own."""
    out: Path = Path("storyshot-results")
    """The results folder."""
    cache: Path = Path(".storyshot-cache")
    """The folder that remembers what passed."""
    stories: dict[str, StoryOptions] = {}
    """Rules by glob over story ids; later rules win."""
    step_lists: dict[str, list[Step]] = {}
    """Named lists of steps, which a `use` step runs."""
    browser: str | None = None
    """The Chromium executable. `STORYSHOT_BROWSER` wins over it."""
    workers: int | None = Field(None, ge=1, le=256)
    """Pages at work at once. The default follows the CPUs."""
    strict_renderer: bool = False
    """Exit 2 when changed shots were baselined on another renderer."""
    foreign_tolerances: bool = False
    """Apply the tolerances that stories carry for other tools."""
    network: Network = Field(default_factory=Network)
    """What stories may reach."""
    har: Har | None = None
    """Answer requests to other hosts from this file, which `run --record-har` writes."""
    headers: dict[str, str] = Field({}, repr=False)
    """Headers for the catalog's origin alone. `${NAME}` reads an environment variable."""
    basic_auth: BasicAuth | None = None
    """Credentials for the catalog's origin alone."""
    storage_state: str | None = None
    """A Playwright storage state file; its cookies and local storage for the catalog's origin are used."""

    root: Path = Field(Path(), exclude=True)
    """The folder that relative paths start from. The default is the config file's."""

    @model_validator(mode="after")
    def _step_lists_exist(self) -> Self:
        layers: list[StoryOptions] = [self, *self.stories.values()]
        layers += self.pages.paths.values() if self.pages else ()
        for steps in [*self.step_lists.values(), *(one for it in layers for one in it.step_lists_in_use())]:
            flatten(steps, self.step_lists)
        return self
