"""The viewer as one HTML page: `report.html`, and what `storyshot review` serves."""

import base64
import hashlib
import json
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from jinja2 import Environment

from storyshot import png
from storyshot.bundle import bundle
from storyshot.errors import StoryshotError
from storyshot.files import write_atomically
from storyshot.report import facts
from storyshot.results import Results, ResultsFolder, Shot
from storyshot.review.groups import group_shots

if TYPE_CHECKING:
    from storyshot.review.outcome import Outcome

REPORT_FILE = "report.html"

_VIEWER = Path(__file__).with_name("viewer")
# A shot that needs nobody is only listed, so that thousands of them cost little.
_LISTED_FIELDS = {"key", "story", "mode", "status", "title", "name", "notes", "findings", "url"}


def write_report(results: Results, folder: ResultsFolder) -> Path:
    path = folder.path / REPORT_FILE
    write_atomically(path, render(results, folder).encode())
    return path


def render(results: Results, folder: ResultsFolder, forecast: "Outcome | None" = None) -> str:
    """With `forecast`, a dry run of accepting everything, the page is one that a server stands behind."""
    style = "".join(file.read_text(encoding="utf-8") for file in sorted(_VIEWER.glob("styles/*.css")))
    script = bundle(_VIEWER / "main.js")
    policy = (
        f"default-src 'none'; script-src {_hash_source(script)}; style-src {_hash_source(style)}; "
        "base-uri 'none'; form-action 'none'; img-src 'self' data:"
    ) + ("; connect-src 'self'" if forecast else " file:")
    template = Environment(autoescape=True).from_string((_VIEWER / "page.html.jinja").read_text("utf-8"))
    return template.render(
        title=facts.tally(results),
        policy=policy,
        style=style,
        script=script,
        # Only `<` could end the element that holds the data.
        data=json.dumps(_page_data(results, folder, forecast), separators=(",", ":")).replace("<", "\\u003c"),
    )


def _page_data(results: Results, folder: ResultsFolder, forecast: "Outcome | None") -> dict[str, object]:
    """`PageData` of viewer/types.d.ts."""
    pending = [shot for shot in results.shots if shot.reviewable]
    obstacles = {shot.key: obstacle for shot in pending if (obstacle := _obstacle(shot, results))}
    if forecast:
        obstacles |= {refusal.key: _sentence(refusal.reason) for refusal in forecast.refused}
    images = [(shot.key, shot.status, shot.candidate_sha256, shot.baseline_sha256) for shot in pending]
    return {
        # Stored decisions belong to these very images, and to no other run's.
        "id": hashlib.sha256(json.dumps(images).encode()).hexdigest()[:16],
        "live": forecast is not None,
        "facts": _run_facts(results),
        "warnings": results.warnings,
        "groups": [group.model_dump() for group in group_shots(results)],
        "shots": [_shot_data(shot, folder) for shot in results.shots],
        "obstacles": obstacles,
        "done": forecast.done if forecast else [],
    }


def _shot_data(shot: Shot, folder: ResultsFolder) -> dict[str, object]:
    if not shot.reviewable:
        return shot.model_dump(exclude_defaults=True, include=_LISTED_FIELDS)
    evidence = []
    for take in shot.takes[:2]:
        # Takes may differ in size from each other. A lost one leaves the rest of the report standing.
        with suppress(StoryshotError):
            evidence.append({"path": take, "size": png.size(folder.read_image(take))})
    return shot.model_dump(exclude_defaults=True) | {"evidence": evidence}


def _obstacle(shot: Shot, results: Results) -> str | None:
    """What stands in the way of accepting, as far as the results alone can tell."""
    if shot.status in ("error", "flaky"):
        return f"{facts.MEANINGS[shot.status]} Fix it and run again."
    if shot.blocked:
        return "A finding fails the shot. Fix it and run again."
    return "This was a verify-only run. Accept on the pull request." if results.verify_only else None


def _run_facts(results: Results) -> list[str]:
    renderer, commit = results.renderer, results.scope.commit
    known = [
        facts.tally(results),
        commit and f"commit {commit[:8]}",
        renderer and f"{renderer.browser} on {renderer.os}",
        results.started[:16].replace("T", " "),
    ]
    return [fact for fact in known if fact]


def _sentence(text: str) -> str:
    return text[:1].upper() + text[1:]


def _hash_source(code: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(code.encode()).digest()).decode()}'"
