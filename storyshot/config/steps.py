"""Real input before a shot."""

from collections.abc import Mapping, Sequence
from difflib import get_close_matches
from typing import Any, Literal, Self

from pydantic import Field, model_validator

from storyshot.config.base import Settings
from storyshot.config.values import VARIABLE

ACTIONS = ("click", "hover", "focus", "press", "fill", "type", "scroll", "wait_for", "navigate", "use")
_MAX_STEPS = 200


class Target(Settings):
    """An element that a step acts on. Only visible elements count."""

    selector: str | None = None
    """A Playwright selector, such as CSS. With `role`, `label` or `text`, it is where to look."""
    role: str | None = None
    """An ARIA role."""
    name: str | None = None
    """A part of the accessible name that goes with `role`."""
    label: str | None = None
    """A part of a field's label."""
    text: str | None = None
    """A part of the element's text."""
    exact: bool = False
    """Match the whole name, label or text, with its letter case."""
    nth: int | None = None
    """Which match, from 0; -1 is the last. The default is the first."""

    @classmethod
    def expand(cls, value: Any) -> Any:
        return {"selector": value} if isinstance(value, str) else value

    @property
    def is_given(self) -> bool:
        return bool(self.selector or self.role or self.label or self.text)

    @model_validator(mode="after")
    def _finds_something(self) -> Self:
        if self.name is not None and not self.role:
            raise ValueError("`name` goes with `role`. Add the role, or use `text` or `label`.")
        if not self.is_given and not isinstance(self, Typing | Scroll):
            raise ValueError("give a selector, `role`, `label` or `text`.")
        return self

    def __str__(self) -> str:
        names = {"role": self.name, "label": self.label, "text": self.text}
        quoted = [f"{kind} {text!r}".removeprefix("role ") for kind, text in names.items() if text]
        return " ".join(filter(None, [self.selector, self.role, *quoted]))


class Filling(Target):
    """A field, and the value that replaces its content."""

    value: str = Field(repr=False)
    """It counts as a secret. In the config file, `${NAME}` reads an environment variable."""


class Typing(Filling):
    """Text to type key by key, into a target or else into whatever has the focus."""

    @classmethod
    def expand(cls, value: Any) -> Any:
        return {"value": value} if isinstance(value, str) else value


class Scroll(Target):
    """A target alone is brought into view. `x` and `y` scroll the target, or else the page."""

    x: int | None = None
    """The position from the left, in CSS pixels."""
    y: int | None = None
    """The position from the top."""

    @model_validator(mode="after")
    def _goes_somewhere(self) -> Self:
        if not self.is_given and self.x is None and self.y is None:
            raise ValueError("give a target, `x` or `y`.")
        return self


class Step(Settings):
    """One action."""

    click: Target | None = None
    """Click it."""
    hover: Target | None = None
    """Move the pointer onto it."""
    focus: Target | None = None
    """Focus it as the keyboard would, so that `:focus-visible` applies."""
    press: str | None = Field(None, min_length=1)
    """A key or a chord, such as `Tab` or `Shift+Tab`."""
    fill: Filling | None = None
    """Set a field's value."""
    type: Typing | None = None
    """Type text."""
    scroll: Scroll | None = None
    """Scroll."""
    wait_for: Target | None = None
    """Wait until it is visible."""
    navigate: str | None = Field(None, min_length=1, repr=False)
    """Open a path or a URL."""
    use: str | None = None
    """Run one of the config's `step_lists`."""
    arguments: dict[str, str] = Field({}, alias="with", repr=False)
    """The value of each `${name}` in that list."""
    if_missing: Literal["error", "skip"] = "error"
    """`skip` leaves out the shot of a story that lacks the target."""

    @model_validator(mode="after")
    def _one_action(self) -> Self:
        if sum(getattr(self, name) is not None for name in ACTIONS) != 1:
            raise ValueError(f"a step has exactly one of {', '.join(ACTIONS)}. Start each with its own dash.")
        if self.arguments and self.use is None:
            raise ValueError("`with` goes with `use`.")
        if self.if_missing == "skip" and self.target is None:
            raise ValueError("`if_missing` goes on a step that has a target.")
        return self

    @property
    def action(self) -> str:
        return next(name for name in ACTIONS if getattr(self, name) is not None)

    @property
    def target(self) -> Target | None:
        value = getattr(self, self.action)
        return value if isinstance(value, Target) and value.is_given else None

    @property
    def has_variables(self) -> bool:
        return bool(VARIABLE.search(self.model_dump_json()))

    def __str__(self) -> str:
        """Never with a value that is typed, or the query of an address."""
        detail = self.target or self.press or self.use or (self.navigate or "").partition("?")[0]
        return f"{self.action} {detail}".strip()


def _with_arguments(value: Any, arguments: Mapping[str, str]) -> Any:
    if isinstance(value, dict):
        return {key: _with_arguments(item, arguments) for key, item in value.items()}
    if isinstance(value, str):
        return VARIABLE.sub(lambda found: arguments.get(found[1], found[0]), value)
    return value


def flatten(steps: Sequence[Step], lists: Mapping[str, list[Step]], within: Sequence[str] = ()) -> list[Step]:
    """With each `use` replaced by its list. Raises ValueError."""
    flat: list[Step] = []
    for step in steps:
        if step.use is None:
            flat.append(step)
        elif step.use in within:
            raise ValueError(f"the step list {step.use!r} uses itself. Break the circle.")
        elif step.use not in lists:
            near = get_close_matches(step.use, list(lists), n=1)
            hint = f"Did you mean {near[0]!r}?" if near else "Add it to `step_lists` in the config."
            raise ValueError(f"there is no step list {step.use!r}. {hint}")
        else:
            listed = (one.model_dump(exclude_unset=True) for one in lists[step.use])
            filled = [Step.model_validate(_with_arguments(one, step.arguments)) for one in listed]
            flat += flatten(filled, lists, [*within, step.use])
        if len(flat) > _MAX_STEPS:
            raise ValueError(f"a shot has over {_MAX_STEPS} steps. Split it.")
    return flat
