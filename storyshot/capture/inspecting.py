"""What a page is besides its pixels: axe-core's audit, and the ARIA tree. Both come after the screenshot."""

import json
from dataclasses import dataclass, field
from functools import cache
from importlib.resources import files
from pathlib import Path

from storyshot.bundle import bundle
from storyshot.capture.framing import take_settings
from storyshot.capture.tab import Tab
from storyshot.capture.take import StoryError
from storyshot.config.a11y import Audit
from storyshot.plan import PlannedShot
from storyshot.secrets import Secrets

_AUDIT = "options => window.__storyshotAudit?.(options)"


@dataclass(frozen=True)
class Violation:
    rule: str
    impact: str
    message: str
    help_url: str
    label: str
    """The element's own name, such as `button.primary`."""
    place: str
    """That name after the nearest ancestor's that helps to find it."""
    acceptance: int | None
    """Which of the `accept` list covers it."""


@dataclass
class Inspection:
    violations: list[Violation] | None = None
    """None where no audit was asked for, or it did not finish."""
    aria: str | None = None
    failures: list[str] = field(default_factory=list)


@cache
def _installer() -> str:
    axe = files("axe_playwright_python").joinpath("axe.min.js").read_text(encoding="utf-8")
    audit = bundle(Path(__file__).parent / "page" / "audit.js")
    return f"{audit}.install((setTimeout, clearTimeout, module, define) => {{\n{axe}\n}})"


async def _audit(tab: Tab, audit: Audit, found: Inspection, secrets: Secrets, *, whole_page: bool) -> None:
    options = {
        "wholePage": whole_page,
        "impact": audit.impact,
        "rules": audit.rules,
        "excludeRules": audit.exclude_rules,
        "accept": [{"rule": one.rule, "selector": one.selector} for one in audit.accept],
    }
    if (text := await tab.page.evaluate(_AUDIT, options)) is None:
        await tab.page.evaluate(_installer())
        text = await tab.page.evaluate(_AUDIT, options)
    answer = json.loads(text)
    if "mistake" in answer:
        raise StoryError(f"The `a11y` options are wrong: {answer['mistake']}")
    if "failure" in answer:
        found.failures.append(answer["failure"])
    else:
        found.violations = [
            Violation(**one | {name: secrets.scrub(one[name]) for name in ("label", "place")})
            for one in answer["violations"]
        ]


async def inspect(
    tab: Tab, shot: PlannedShot, found: Inspection, secrets: Secrets, *, whole_page: bool
) -> None:
    """Fills in `found`, which keeps what was learnt if a later part fails."""
    mode = shot.settings
    if mode.aria_snapshot:
        await tab.call("hideFromAria", [*mode.redact, *take_settings(shot)["ignore"]])
        found.aria = secrets.scrub(await tab.page.locator(":root > body").aria_snapshot()) + "\n"
        await tab.call("hideFromAria", [])
    if mode.audit:
        await _audit(tab, mode.audit, found, secrets, whole_page=whole_page)
