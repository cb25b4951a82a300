"""The config file's model."""

from pathlib import Path
from typing import Literal

from pydantic import Field

from storyshot.config.base import Settings
from storyshot.config.options import Milliseconds, StoryOptions, Strings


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


class Config(StoryOptions):
    catalog: str | None = None
    """A built folder or a URL."""
    server: Server | None = None
    """A dev server to start for the run and stop after it."""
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
    headers: dict[str, str] = Field({}, repr=False)
    """Headers for the catalog's origin alone. `${NAME}` reads an environment variable."""
    basic_auth: BasicAuth | None = None
    """Credentials for the catalog's origin alone."""
    storage_state: str | None = None
    """A Playwright storage state file; its cookies and local storage for the catalog's origin are used."""

    root: Path = Field(Path(), exclude=True)
    """The folder that relative paths start from. The default is the config file's."""
