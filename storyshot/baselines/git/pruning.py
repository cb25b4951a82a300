"""Drops the remote's images that nothing points to any more."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from datetime import date, timedelta

from storyshot.baselines.git import remote, tree
from storyshot.baselines.git.pointer import MAX_POINTER_BYTES, find_pointers
from storyshot.baselines.git.repository import GitError, Repository
from storyshot.baselines.git.store import GitStore
from storyshot.baselines.store import Digests
from storyshot.errors import StoryshotError
from storyshot.text import some

# As GitHub and Gitea, GitLab, and Bitbucket Data Center name them.
_PULL_REQUEST = re.compile(r"refs/(pull|merge-requests|pull-requests)/\d+/(head|from)")


@dataclass(frozen=True)
class Pruning:
    remote: str
    dropped: list[str]
    kept: int


def prune(store: GitStore, *, keep_days: int, apply: bool) -> Pruning:
    if apply:
        store.check_writable()
    repository = store.repository
    target = remote.remote_names(repository)[0]
    _require_full_clone(repository)
    since = tree.today() - timedelta(keep_days)

    def drop_unused(seen: remote.Snapshot) -> Pruning:
        tips = _remote_tips(repository, target)
        _require_tips(repository, target, tips)
        pointers = _committed_pointers(repository, tips.values(), since) | set(store.pointers().values())
        used = {name for pointer in pointers for name in tree.names(pointer)}
        unused = {
            name: entry for name, entry in seen.entries.items() if name not in used and entry.day < str(since)
        }
        if apply and unused:
            if _remote_tips(repository, target) != tips:
                raise remote.RemoteMovedError("a branch moved")
            seen.push("Prune images", map(tree.drop, unused.values()), drop_history=True)
        return Pruning(target, sorted(unused), len(seen.entries) - len(unused))

    try:
        return remote.update(repository, target, drop_unused)
    except GitError as error:
        raise StoryshotError(
            f"Cannot prune the images on {target} ({error}). Check the network and your right to push."
        ) from error


def _require_full_clone(repository: Repository) -> None:
    if repository.run("rev-parse", "--is-shallow-repository") == "true":
        raise StoryshotError(
            "A shallow clone cannot tell which images are in use. "
            "Run `git fetch --unshallow`, or set `fetch-depth: 0` on actions/checkout."
        )
    if any(name.endswith((".promisor", ".partialclone")) for name, _ in repository.settings()):
        raise StoryshotError("A partial clone cannot tell which images are in use. Clone without --filter.")


def _remote_tips(repository: Repository, target: str) -> dict[str, str]:
    listed = (line.split("\t") for line in repository.lines("ls-remote", "--refs", "--", target))
    return {
        ref: tip
        for tip, ref in listed
        if ref.startswith(("refs/heads/", "refs/tags/")) or _PULL_REQUEST.fullmatch(ref)
    }


def _require_tips(repository: Repository, target: str, tips: Mapping[str, str]) -> None:
    absent = [ref for ref, tip in tips.items() if repository.read(tip) is None]
    if stale := [ref for ref in absent if not _PULL_REQUEST.fullmatch(ref)]:
        raise StoryshotError(
            f"This clone is behind {target} on {some(stale)}, so it cannot tell which images are in use. "
            f'Run `git fetch --tags {target} "+refs/heads/*:refs/remotes/{target}/*"`.'
        )
    if absent:
        # No clone has these by default. Only their objects are fetched; no ref is made.
        repository.lines(*remote.FETCH, "--refmap=", "--stdin", "--", target, stdin=absent)


def _committed_pointers(repository: Repository, tips: Collection[str], since: date) -> set[Digests]:
    """In any folder, since projects share the ref and folders move."""
    starts = [*tips, *repository.lines("rev-parse", "--branches")]
    # The boundary is what the oldest recent commit replaced, which a revert brings back.
    recent = repository.lines("rev-list", f"--since={since}T00:00:00Z", "--boundary", "--stdin", stdin=starts)
    small_files = repository.lines(
        *("rev-list", "--objects", "--no-object-names", "--no-walk", "--stdin"),
        *("--filter=object:type=blob", f"--filter=blob:limit={MAX_POINTER_BYTES}"),
        stdin=[*starts, *(commit.removeprefix("-") for commit in recent)],
    )
    return {pointer for file in small_files for pointer in find_pointers(repository.read(file) or b"")}
