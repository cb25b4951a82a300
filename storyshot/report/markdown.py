"""Markdown for a step summary or a pull request comment.

Text from a story appears only in code spans, where GitHub sees no markup, link, mention or issue number.
"""

import re
import shlex
from collections import defaultdict
from collections.abc import Iterator

from storyshot.report import facts
from storyshot.report.facts import Context
from storyshot.results import Results, Shot
from storyshot.text import count

# A comment may hold 65,536 characters, a step summary 1 MiB. Nobody reads more than the smaller.
MAX_BYTES = 58_000
_SECTION_BYTES = {"Needs a person": 34_000, "In quarantine": 6_000, "Findings that do not gate": 6_000}
_WARNINGS_BYTES = 5_000
_SHOTS_PER_GROUP = 10
_CAUSES_PER_GROUP = 6


def render(results: Results, context: Context, *, error: str | None = None) -> str:
    """`error` is why the run exited with 2 although it has results."""
    failing = sum(shot.fails for shot in results.shots)
    verdict = f"{count(failing, 'shot needs', 'shots need')} a person" if failing else "passed"
    blocks = [f"## storyshot: {verdict}" if error is None else render_error(error), _overview(results)]
    if failing or error:
        blocks += _next_steps(results, context)

    sections: dict[str, list[Shot]] = {title: [] for title in _SECTION_BYTES}
    gating, quarantined, advisory = sections.values()
    for shot in facts.by_urgency(results):
        (gating if shot.fails else quarantined if shot.needs_attention else advisory).append(shot)
    for title, shots in sections.items():
        if shots:
            blocks += [f"### {title}", _fit(_groups(shots), len(shots), "shot", _SECTION_BYTES[title])]
    if results.warnings:
        items = ((f"- {code(warning)}", 1) for warning in results.warnings)
        blocks += ["### Warnings", _fit(items, len(results.warnings), "warning", _WARNINGS_BYTES)]
    return "\n\n".join(blocks) + "\n"


def render_error(message: str) -> str:
    return f"## storyshot: could not do the job\n\n{code(message, 1000)}"


def code(text: str, limit: int = 200) -> str:
    line = facts.plain(text, limit)
    fence = _fence(line, 1)
    return f"{fence} {line} {fence}" if "`" in line or not line else f"`{line}`"


def _fence(text: str, shortest: int) -> str:
    return "`" * max([shortest, *(len(run) + 1 for run in re.findall("`+", text))])


def _overview(results: Results) -> str:
    sentences = [f"{facts.tally(results).capitalize()}."]
    if reused := sum(shot.reused for shot in results.shots):
        sentences.append(f"{count(reused, 'pass', 'passes')} reused.")
    if results.scope.shard:
        sentences.append("Shard {} of {}: the verdict is the merge's.".format(*results.scope.shard))
    if results.scope.story_filter or results.scope.mode_filter:
        sentences.append("A filter left out part of the catalog.")
    if results.verify_only:
        sentences.append("Verify-only.")
    if results.scope.commit:
        sentences.append(f"Commit {code(results.scope.commit[:12])}.")
    return " ".join(sentences)


def _next_steps(results: Results, context: Context) -> list[str]:
    commands, review = [], ["storyshot", "review", *context.review_options]
    advice = "To review them:"
    if artifact := context.artifact:
        # gh will not write over files, so each attempt gets its own folder. It ignores itself in git.
        folder = f"{artifact.name}-{artifact.run}-{artifact.attempt}"
        source = [artifact.run, "--repo", artifact.repository, "--name", artifact.name]
        commands.append(["gh", "run", "download", *source, "--dir", folder])
        review += ["--from", folder]
        advice = f"To review them, download [the results]({artifact.url}) into your checkout:"
    if context.project != ".":
        commands.insert(0, ["cd", context.project])
    script = "\n".join(facts.plain(shlex.join(command)) for command in [*commands, review])
    fence = _fence(script, 3)
    blocks = [advice, f"{fence}sh\n{script}\n{fence}"]
    if results.verify_only:
        blocks.append(
            "Nothing can be accepted in a verify-only run. If each change passed alone, they break together: "
            "bring the pull request up to date, then fix or accept the difference there."
        )
    return blocks


def _groups(shots: list[Shot]) -> Iterator[tuple[str, int]]:
    """A list item for each set of shots with the same causes, and the number of shots in it."""
    groups: dict[tuple[str, ...], list[Shot]] = defaultdict(list)
    for shot in shots:
        quarantine = [shot.quarantine] if shot.quarantine else []
        findings = map(facts.describe_finding, shot.findings)
        groups[facts.label(shot), *quarantine, *facts.causes(shot), *findings].append(shot)
    for (label, *causes), members in groups.items():
        name = f"**{label.capitalize()}**" if label == members[0].status else code(label)
        lines = [f"- {name}: {_names(members)}"]
        lines += [f"  - {code(cause, 300)}" for cause in causes[:_CAUSES_PER_GROUP]]
        if len(causes) > _CAUSES_PER_GROUP:
            lines.append(f"  - and {len(causes) - _CAUSES_PER_GROUP:,} more")
        yield "\n".join(lines), len(members)


def _names(shots: list[Shot]) -> str:
    names = [
        code(shot.key) + (f" ({size})" if (size := facts.measure(shot)) else "")
        for shot in shots[:_SHOTS_PER_GROUP]
    ]
    rest = len(shots) - len(names)
    return ", ".join(names) + (f" and {rest:,} more" if rest else "")


def _fit(items: Iterator[tuple[str, int]], total: int, noun: str, room: int) -> str:
    """As many whole items as there is room for, and a count of what is left."""
    kept = []
    for text, covered in items:
        room -= len(text.encode()) + 1
        if room < 0:
            kept.append(f"- {count(total, 'more ' + noun)}: see `report.html` in the results.")
            break
        kept.append(text)
        total -= covered
    return "\n".join(kept)
