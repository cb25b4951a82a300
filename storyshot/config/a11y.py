"""The accessibility audit's options."""

from typing import Annotated, Any, Literal

from storyshot.config.base import Settings
from storyshot.config.values import OneOrMore, Strings, Suppression

Impact = Literal["minor", "moderate", "serious", "critical"]


class AcceptedViolation(Suppression):
    """A violation that is reported but does not fail the run."""

    rule: str
    """The id of axe's rule."""
    selector: str | None = None
    """Only in the elements that match this CSS selector."""

    @classmethod
    def expand(cls, value: Any) -> Any:
        return {"rule": value} if isinstance(value, str) else value

    @property
    def label(self) -> str:
        return f"{self.rule} in {self.selector}" if self.selector else self.rule


class Audit(Settings):
    """The accessibility audit, by axe-core."""

    enabled: bool = True
    """`a11y: false` is short for turning this off."""
    impact: Impact = "minor"
    """The least impact that is reported."""
    rules: Strings = []
    """Run only these rules or tags, such as `color-contrast` or `wcag2aa`."""
    exclude_rules: Strings = []
    """Rules or tags not to run."""
    fail_on_violation: bool = False
    """Fail on a violation that the baseline did not have, and on an audit that did not finish."""
    accept: Annotated[list[AcceptedViolation], OneOrMore] = []
    """Violations that do not fail. The lists of all layers add up."""

    @classmethod
    def expand(cls, value: Any) -> Any:
        return {"enabled": value} if isinstance(value, bool) else value

    def overridden_by(self, later: "Audit") -> "Audit":
        given = {name: getattr(later, name) for name in later.model_fields_set}
        return self.model_copy(
            update=given | {"enabled": later.enabled, "accept": [*self.accept, *later.accept]}
        )
