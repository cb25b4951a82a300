"""The review as a prompt: one key for each group, or for each of its shots."""

import sys
from dataclasses import dataclass

import typer

from storyshot.baselines import BaselineStore
from storyshot.errors import StoryshotError
from storyshot.results import Results, ResultsFolder, Shot
from storyshot.review.acceptance import accept
from storyshot.review.groups import Group, group_shots
from storyshot.review.outcome import Outcome
from storyshot.text import count, one_line

_LISTED_SHOTS = 8
_COLOURS = {"error": "red", "flaky": "magenta", "changed": "yellow", "new": "green", "moved": "cyan"}


@dataclass(frozen=True)
class _Question:
    group: Group
    position: str
    shots: list[Shot]

    def one_by_one(self) -> list["_Question"]:
        return [
            _Question(self.group, f"{self.position}, shot {number}/{len(self.shots)}", [shot])
            for number, shot in enumerate(self.shots, 1)
        ]


def review_in_terminal(
    results: Results, folder: ResultsFolder, store: BaselineStore, *, new_renderer: bool = False
) -> Outcome:
    """Ask, write what was accepted, and say what to commit. Ctrl-C writes nothing."""
    store.check_writable()
    if not (sys.stdin.isatty() and sys.stderr.isatty()):
        raise StoryshotError(
            "There is no terminal to ask in. Use `storyshot accept --dry-run --all` to list the shots and "
            "`storyshot accept GLOB` to accept some, or decide in report.html and run "
            "`storyshot accept --decisions FILE`."
        )
    preview = accept(
        (shot.key for shot in results.shots), results, folder, store, new_renderer=new_renderer, dry_run=True
    )
    shots = {shot.key: shot for shot in results.shots}
    for key in preview.done:
        del shots[key]
    groups = [group for group in group_shots(results) if not shots.keys().isdisjoint(group.keys)]
    questions = [
        _Question(group, f"{number}/{len(groups)}", [shots[key] for key in group.keys if key in shots])
        for number, group in enumerate(groups, 1)
    ]
    keys = _ask_all(questions, {refusal.key: refusal.reason for refusal in preview.refused}, folder)
    outcome = accept(keys, results, folder, store, new_renderer=new_renderer)
    _say("\n" + "\n".join(outcome.summary_lines(store.root)))
    return outcome


def _ask_all(waiting: list[_Question], refusals: dict[str, str], folder: ResultsFolder) -> list[str]:
    accepted: list[str] = []
    history: list[tuple[list[_Question], list[str]]] = []
    while waiting:
        question, *rest = waiting
        acceptable = [shot.key for shot in question.shots if shot.key not in refusals]
        _show(question, refusals, folder)
        choices = {
            "accept": bool(acceptable),
            "skip": True,
            "one by one": len(question.shots) > 1,
            "undo": bool(history),
            "quit": True,
        }
        answer = _ask([choice for choice, is_offered in choices.items() if is_offered])
        if answer == "quit":
            break
        if answer == "undo":
            waiting, accepted = history.pop()
            continue
        history.append((waiting, accepted))
        waiting = question.one_by_one() + rest if answer == "one by one" else rest
        if answer == "accept":
            accepted = accepted + acceptable
    return accepted


def _ask(choices: list[str]) -> str:
    by_key = {choice[0]: choice for choice in choices}
    legend = "  ".join(f"[{typer.style(choice[0], bold=True)}]{choice[1:]}" for choice in choices)
    typer.echo(f"  {legend} > ", nl=False, err=True)
    try:
        while (key := typer.getchar().lower()) not in by_key:
            pass
    except (KeyboardInterrupt, EOFError):
        _say("\nStopped. Nothing was written.")
        raise typer.Exit(1) from None
    _say(by_key[key])
    return by_key[key]


def _show(question: _Question, refusals: dict[str, str], folder: ResultsFolder) -> None:
    group, shots = question.group, question.shots
    status = typer.style(group.status, fg=_COLOURS.get(group.status, "red"), bold=True)
    _say(f"\n[{question.position}] {status}  {group.title}  ({count(len(shots), 'shot')})")
    lines = [
        f"{shot.moved_from} → {shot.key}" if shot.moved_from else shot.key for shot in shots[:_LISTED_SHOTS]
    ]
    if len(shots) > _LISTED_SHOTS:
        lines.append(f"and {len(shots) - _LISTED_SHOTS:,} more")
    first = shots[0]
    if len(shots) == 1:
        lines += [fact for fact in first.causes + first.notes if fact not in group.title]
    images = {"before": first.baseline, "after": first.candidate, "diff": first.diff}
    images |= {f"take {number}": take for number, take in enumerate(first.takes, 1)}
    lines += [f"{name + ':':<8}{folder.path / path}" for name, path in images.items() if path]
    reasons = dict.fromkeys(refusals[shot.key] for shot in shots if shot.key in refusals)
    lines += [f"Cannot be accepted: {reason}" for reason in reasons]
    for line in lines:
        _say(f"  {one_line(line)}")


def _say(text: str) -> None:
    typer.echo(text, err=True)
