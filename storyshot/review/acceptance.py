"""The one path from a decision to the baselines. The page, the prompt and `accept` all take it."""

import hashlib
from collections.abc import Iterable
from contextlib import nullcontext
from pathlib import Path
from tempfile import gettempdir

from filelock import BaseFileLock, FileLock

from storyshot.baselines import BaselineStore
from storyshot.results import Results, ResultsFolder
from storyshot.review import audit
from storyshot.review.checks import Checker, Write, name_clashes
from storyshot.review.decisions import Decisions
from storyshot.review.groups import renames
from storyshot.review.outcome import Outcome, Refusal

__all__ = ["Outcome", "accept", "accept_decisions"]


def accept(
    keys: Iterable[str],
    results: Results,
    folder: ResultsFolder,
    store: BaselineStore,
    *,
    new_renderer: bool = False,
    dry_run: bool = False,
    reviewer: str = "",
) -> Outcome:
    """Accept those of these shots that can be, and say why not of the others.

    A renamed shot takes its old baseline with it. Raises only when the store refuses every write.
    """
    if not dry_run:
        store.check_writable()
    with nullcontext() if dry_run else _lock(store.root):
        verdicts = _judge(keys, results, Checker(results, folder, store, new_renderer=new_renderer), store)
        writes = [verdict for verdict in verdicts.values() if isinstance(verdict, Write)]
        if writes and not dry_run:
            _write(writes, store, reviewer)
    return Outcome(
        accepted=[write.change for write in writes],
        done=[key for key, verdict in verdicts.items() if verdict is None],
        refused=[verdict for verdict in verdicts.values() if isinstance(verdict, Refusal)],
        dry_run=dry_run,
        next_steps=store.next_steps() if writes and not dry_run else [],
    )


def accept_decisions(
    decisions: Decisions,
    results: Results,
    folder: ResultsFolder,
    store: BaselineStore,
    *,
    new_renderer: bool = False,
    dry_run: bool = False,
) -> Outcome:
    """Accept what a person accepted, as long as these results hold the images that they saw."""
    shots = {shot.key: shot for shot in results.shots}
    keys, left = [], []
    for key, decision in {decision.key: decision for decision in decisions.decisions}.items():
        if decision.verdict == "reject":
            note = f": {decision.note}" if decision.note else "."
            left.append(Refusal(key=key, reason=f"rejected in review{note}", exit_code=1))
        elif decision.verdict == "accept" and key in shots and decision.is_about(shots[key]):
            keys.append(key)
        elif decision.verdict == "accept":
            reason = "the decision is about other images than these results hold. Give --from that run."
            left.append(Refusal(key=key, reason=reason))
    outcome = accept(
        keys, results, folder, store, new_renderer=new_renderer, dry_run=dry_run, reviewer=decisions.reviewer
    )
    outcome.notes = {one.key: one.note for one in decisions.decisions if one.note and one.verdict != "reject"}
    outcome.refused += left
    return outcome


def _judge(
    keys: Iterable[str], results: Results, checker: Checker, store: BaselineStore
) -> dict[str, Write | Refusal | None]:
    shots = {shot.key: shot for shot in results.shots}
    renamed = renames(results)
    verdicts: dict[str, Write | Refusal | None] = {}
    for key in dict.fromkeys(keys):
        if key not in shots:
            verdicts[key] = Refusal(key=key, reason="these results have no such shot. Check --from.")
        elif shots[key].reviewable:
            verdicts[key] = checker.check(shots[key])
    pairs = {key: renamed[key] for key in verdicts if key in renamed}
    verdicts |= {old.key: checker.check(old) for old in pairs.values() if old.key not in verdicts}

    writes = [verdict for verdict in verdicts.values() if isinstance(verdict, Write)]
    verdicts |= {refusal.key: refusal for refusal in name_clashes(writes, store)}
    for key, old in pairs.items():
        # Deleting the old half alone would lose the story's only baseline.
        if isinstance(refusal := verdicts[key], Refusal) and verdicts[old.key] is not None:
            verdicts[old.key] = refusal.model_copy(update={"key": old.key})
    return verdicts


def _write(writes: list[Write], store: BaselineStore, reviewer: str) -> None:
    changes = [write.change for write in writes]
    try:
        store.write({write.change.key: write.image for write in writes})
    except BaseException:
        # A full disk or Ctrl-C may strike halfway, and the trail must still name what did change.
        changes = [change for change in changes if _sha256(store, change.key) == change.new_sha256]
        raise
    finally:
        if changes:
            audit.record(store.root, changes, reviewer=reviewer)


def _sha256(store: BaselineStore, key: str) -> str | None:
    digests = store.digests(key)
    return digests.file if digests else None


def _lock(baselines: Path) -> BaseFileLock:
    """Held from the first check to the last write, so that a second accept checks what the first wrote."""
    name = hashlib.sha256(bytes(baselines.resolve())).hexdigest()[:16]
    return FileLock(Path(gettempdir(), f"storyshot-accept-{name}.lock"), mode=0o666)
