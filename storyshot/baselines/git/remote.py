"""The remote's images, seen through a temporary repository so that the user's stays as it is."""

import os
import random
import re
import time
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypeVar

from storyshot.baselines.git import tree
from storyshot.baselines.git.repository import GitError, Repository
from storyshot.errors import StoryshotError

IMAGES_REF = "refs/storyshot/images"

_ATTEMPTS = 20
_LOST_RACE = re.compile(r"stale info|fetch first|cannot lock ref|failed to update ref|incorrect old value")
# How to reach a remote. actions/checkout, for one, leaves its token in the repository's own config.
_TRANSPORT_SETTING = re.compile(
    r"(http|credential|url|ssh|protocol)\..+|core\.(sshcommand|askpass|gitproxy)"
    r"|remote\..+\.(url|pushurl|proxy|proxyauthmethod|uploadpack|receivepack|vcs)"
)
_SCRATCH_SETTINGS = {"core.hooksPath": os.devnull, "gc.auto": "0", "maintenance.auto": "false"}
FETCH = ("fetch", "--quiet", "--no-tags", "--no-write-fetch-head", "--no-recurse-submodules")

Outcome = TypeVar("Outcome")


class RemoteMovedError(Exception):
    """Someone else pushed first."""


def remote_names(repository: Repository) -> list[str]:
    """The remote that images are published to, then a fork's `upstream`, which they are also read from."""
    known = repository.lines("remote")
    chosen = dict(repository.settings()).get("storyshot.remote", known[0] if len(known) == 1 else "origin")
    if chosen not in known:
        raise StoryshotError(
            f"{repository.folder} has no remote named {chosen!r} to keep images on. "
            "Add it, or name another with `git config storyshot.remote NAME`."
        )
    return [name for name in dict.fromkeys([chosen, "upstream"]) if name in known]


class Snapshot:
    """The remote's images at one moment. The list is downloaded at once, an image only when asked for."""

    def __init__(self, scratch: Repository, remote: str, *, whole: bool) -> None:
        self._scratch = scratch
        self._remote = remote
        if scratch.run("ls-remote", "--", remote, IMAGES_REF):
            # A server that cannot filter ignores the option and sends every image.
            only_trees = () if whole else ("--filter=blob:none",)
            scratch.run(*FETCH, "--depth=1", *only_trees, "--", remote, f"{IMAGES_REF}:{IMAGES_REF}")
        self._tip = scratch.tip(IMAGES_REF)
        self.entries = tree.list_images(scratch, self._tip)

    def download(self, names: Collection[str]) -> Iterator[tuple[str, bytes]]:
        """These images, in one request, and any others that the server sent unasked."""
        present = set(self._scratch.lines("cat-file", "--batch-all-objects", "--batch-check=%(objectname)"))
        if lacking := {self.entries[name].object_id for name in names} - present:
            no_negotiation = ("-c", "fetch.negotiationAlgorithm=noop")
            request = (*FETCH, "--filter=blob:none", "--stdin", "--", self._remote)
            self._scratch.lines(*no_negotiation, *request, stdin=lacking)
        present |= lacking
        for name, entry in self.entries.items():
            if entry.object_id in present and (image := self._scratch.read(entry.object_id)):
                yield name, image

    def push(self, subject: str, edits: Iterable[bytes], *, drop_history: bool = False) -> None:
        """Raises `RemoteMovedError`, and changes nothing, unless the remote is still as it was seen."""
        ref = "refs/storyshot/edited"
        tree.commit(self._scratch, ref, self._tip, subject, edits)
        if drop_history:
            edited, ref = ref, "refs/storyshot/orphan"
            tree.commit_orphan(self._scratch, ref, edited, subject)
        lease = f"--force-with-lease={IMAGES_REF}:{self._tip or ''}"
        try:
            self._scratch.run("push", "--quiet", lease, "--", self._remote, f"{ref}:{IMAGES_REF}")
        except GitError as error:
            if _LOST_RACE.search(str(error)):
                raise RemoteMovedError(str(error)) from error
            raise


@contextmanager
def snapshot(repository: Repository, remote: str, *, whole: bool = False) -> Iterator[Snapshot]:
    with (
        TemporaryDirectory(prefix="storyshot-git-") as folder,
        closing(_make_scratch(repository, Path(folder))) as scratch,
    ):
        yield Snapshot(scratch, remote, whole=whole)


def update(repository: Repository, remote: str, change: Callable[[Snapshot], Outcome]) -> Outcome:
    """Call `change` on a new snapshot until its push is not overtaken by another."""
    for attempt in range(1, _ATTEMPTS + 1):
        try:
            with snapshot(repository, remote) as seen:
                return change(seen)
        except RemoteMovedError as error:
            reason = error
            time.sleep(random.uniform(0, 0.05 * attempt))
    raise StoryshotError(f"Cannot update {remote} in {_ATTEMPTS} attempts ({reason}). Try again later.")


def _make_scratch(repository: Repository, folder: Path) -> Repository:
    """An empty repository that reaches remotes as `repository` does. No credential is written to disk."""
    object_format = repository.run("rev-parse", "--show-object-format")
    repository.run(
        "init", "--quiet", "--bare", "--template=", f"--object-format={object_format}", str(folder)
    )
    # The working folder stays the user's, since a remote's address may be relative to it.
    variables = {"GIT_DIR": str(folder)}
    # What both read, such as the global config, must not be given twice: some settings add up.
    shared = Counter(Repository(repository.folder, variables).settings())
    settings = []
    for setting in repository.settings():
        shared[setting] -= 1
        if shared[setting] < 0 and _TRANSPORT_SETTING.fullmatch(setting[0]):
            settings.append(setting)
    first = int(os.environ.get("GIT_CONFIG_COUNT") or 0)
    for number, (name, value) in enumerate([*settings, *_SCRATCH_SETTINGS.items()], first):
        variables[f"GIT_CONFIG_KEY_{number}"] = name
        variables[f"GIT_CONFIG_VALUE_{number}"] = value
        variables["GIT_CONFIG_COUNT"] = str(number + 1)
    return Repository(repository.folder, variables)
