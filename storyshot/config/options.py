"""What the config file, a mode, a rule and a story can say about a shot."""

import re
from datetime import date
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, JsonValue, model_validator

from storyshot.config.a11y import Audit
from storyshot.config.base import Settings
from storyshot.config.mocks import Mock
from storyshot.config.steps import Step
from storyshot.config.values import Milliseconds, OneOrMore, Strings, Suppression

Engine = Literal["chromium", "firefox", "webkit"]


def _no_is_false(skip: bool | str) -> bool | str:
    """`skip: no` is text to YAML 1.2, and must not become a reason to skip."""
    return False if str(skip).strip().lower() in ("no", "off", "false") else skip


def _check_timeout(milliseconds: int) -> int:
    if milliseconds < 200:
        raise ValueError(f"a plain number is milliseconds. For seconds, write {milliseconds}s.")
    return milliseconds


def _check_mode_name(name: str) -> str:
    if not name or "/" in name:
        raise ValueError("a mode's name cannot be empty or hold a slash. Rename it.")
    return name


ModeName = Annotated[str, AfterValidator(_check_mode_name)]


class Viewport(Settings):
    width: int = Field(1280, ge=1, le=10_000)
    height: int = Field(720, ge=1, le=10_000)

    @classmethod
    def expand(cls, value: Any) -> Any:
        if not isinstance(value, str | int):
            return value
        found = re.fullmatch(r"\s*(\d+)(?:px)?\s*(?:[xX×]\s*(\d+)(?:px)?)?\s*", str(value))
        if not found:
            raise ValueError("write a viewport as WIDTHxHEIGHT, such as 375x667, or as a width.")
        return {"width": found[1]} | ({"height": found[2]} if found[2] else {})


class Tolerance(Settings):
    threshold: float = Field(0.01, ge=0, le=1)
    """The largest colour distance that counts as equal; black to white is 1."""
    max_diff_pixels: int = Field(0, ge=0)
    """How many pixels may differ."""
    max_diff_ratio: float = Field(0, ge=0, le=1)
    """The share of the image that may differ, where that is more."""
    ignore_antialiasing: bool = False
    """Leave out pixels that look anti-aliased. This also hides most of a recoloured hairline."""
    window_size: int | None = Field(None, ge=1)
    """Count only the densest square of this side."""


class Quarantine(Suppression):
    reason: str
    """Why the story does not gate."""
    expires: date
    """The last day on which it applies."""


class Ignore(Suppression):
    selector: str | None = None
    """A CSS selector; it is also tried in shadow roots and frames."""
    x: int = 0
    """The left edge of a rectangle, in CSS pixels of the shot."""
    y: int = 0
    """Its top edge."""
    width: int | None = Field(None, ge=1)
    """Its width."""
    height: int | None = Field(None, ge=1)
    """Its height."""

    @classmethod
    def expand(cls, value: Any) -> Any:
        return {"selector": value} if isinstance(value, str) else value

    @model_validator(mode="after")
    def _selector_or_rectangle(self) -> Self:
        if (self.selector is None) == (self.width is None or self.height is None):
            raise ValueError("give either a selector, or x, y, width and height.")
        return self

    @property
    def label(self) -> str:
        return self.selector or f"{self.width}x{self.height} at {self.x},{self.y}"


class ShotOptions(Settings):
    skip: Annotated[bool | str, AfterValidator(_no_is_false)] = False
    """Take no shot. Text gives the reason."""
    delay: Milliseconds = 0
    """More page time before the shot. It is fast-forwarded, so it costs no waiting."""
    timeout: Annotated[Milliseconds, AfterValidator(_check_timeout)] = 15_000
    """The real time that one take may last."""
    wait_for: str | None = None
    """A CSS selector that must be visible before the shot."""
    selector: str | None = None
    """Shoot only the box around the elements that match."""
    full_page: bool = True
    """`false` cuts the shot off at the viewport's height."""
    viewport: Viewport = Field(default_factory=Viewport)
    """`375x667`, a width, or `{width, height}`."""
    ignore: Annotated[list[Ignore], OneOrMore] = []
    """Selectors or rectangles to leave out of the comparison."""
    redact: Strings = []
    """Selectors to paint over before the image exists."""
    clock: Literal["running", "frozen"] = "running"
    """`frozen` stops `Date` at the fixed start; timers still run."""
    compare: Tolerance = Field(default_factory=Tolerance)
    """How much difference passes."""
    quarantine: Quarantine | None = None
    """Shoot and report, but do not gate, until it expires."""
    steps: Annotated[list[Step], OneOrMore] = []
    """Real input before the shot. The lists of all layers add up; `[]` clears those before it."""
    mocks: Annotated[list[Mock], OneOrMore] = []
    """Answers that stand in for a server's."""
    a11y: Audit | None = None
    """`{}` turns on the accessibility audit, and `false` turns it off."""
    aria_snapshot: bool = False
    """Keep the ARIA tree beside the baseline and show its changes, which never fail the run."""

    @property
    def audit(self) -> Audit | None:
        return self.a11y if self.a11y and self.a11y.enabled else None


class Mode(ShotOptions):
    stories: Strings = ["*"]
    """Globs over the ids of the stories that get this mode."""
    browser: Engine = "chromium"
    """The browser engine."""
    color_scheme: Literal["light", "dark"] = "light"
    """`prefers-color-scheme`. Ladle's and Histoire's themes follow it."""
    forced_colors: Literal["none", "active"] = "none"
    """`forced-colors`."""
    contrast: Literal["no-preference", "more"] = "no-preference"
    """`prefers-contrast`."""
    reduced_motion: Literal["no-preference", "reduce"] = "no-preference"
    """`prefers-reduced-motion`."""
    media: Literal["screen", "print"] = "screen"
    """The CSS media type."""
    locale: str = Field("en-US", pattern=r"^[A-Za-z]{2,3}(-[A-Za-z0-9]{1,8})*$")
    """The browser's language, as a BCP 47 tag."""
    timezone: str = "UTC"
    """An IANA time zone."""
    direction: Literal["ltr", "rtl"] | None = None
    """The `dir` attribute of `html`."""
    device_scale_factor: float = Field(1, ge=0.25, le=4)
    """Device pixels per CSS pixel."""
    has_touch: bool = False
    """A touch screen, with no hover."""
    globals: dict[str, JsonValue] = {}
    """Storybook globals, of any value."""


def _as_mode(value: Any) -> Any:
    return None if value is False else {} if value is True or value is None else value


class StoryOptions(ShotOptions):
    modes: dict[ModeName, Annotated[Mode | None, BeforeValidator(_as_mode)]] = {}
    """Named modes. `false` drops an inherited one."""

    def step_lists_in_use(self) -> list[list[Step]]:
        return [self.steps, *(mode.steps for mode in self.modes.values() if mode)]
