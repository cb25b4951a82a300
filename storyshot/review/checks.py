"""Whether one shot may become, or delete, a baseline."""

import hashlib
from dataclasses import dataclass

from storyshot import png
from storyshot.baselines import BaselineStore, Description, read_description
from storyshot.errors import StoryshotError
from storyshot.keys import key_stem
from storyshot.results import Renderer, Results, ResultsFolder, Shot
from storyshot.review.outcome import Change, Refusal
from storyshot.review.renderers import KnownRenderers

_AGAIN = "Run or download it again."
_STALE = (
    "the run compared with another baseline than this checkout has. CI shoots the merge commit, so merge "
    "the base branch first; if the baselines changed after the run, run again."
)


@dataclass(frozen=True)
class Write:
    change: Change
    image: bytes | None


class Checker:
    def __init__(
        self, results: Results, folder: ResultsFolder, store: BaselineStore, *, new_renderer: bool
    ) -> None:
        self._results = results
        self._folder = folder
        self._store = store
        self._renderers = None if new_renderer else KnownRenderers(store)

    def check(self, shot: Shot) -> Write | Refusal | None:
        """None for a shot that is accepted already."""
        if not shot.acceptable:
            return Refusal(key=shot.key, reason=_why_unacceptable(shot), exit_code=1 if shot.fails else 0)
        try:
            return self._write_for(shot)
        except StoryshotError as error:
            return Refusal(key=shot.key, reason=str(error))

    def _write_for(self, shot: Shot) -> Write | None:
        if self._results.verify_only:
            raise StoryshotError("these results come from a verify-only run. Accept on the pull request.")
        current = self._store.digests(shot.key)
        old = current.file if current else None
        if old == (None if shot.status == "removed" else shot.candidate_sha256 or ""):
            return None
        if shot.status == "removed":
            if old != shot.baseline_sha256:
                raise StoryshotError(_STALE)
            return Write(Change(key=shot.key, old_sha256=old, new_sha256=None), None)

        image, description = self._candidate(shot)
        if old != (None if shot.status == "new" else shot.baseline_sha256):
            if current and current.image == png.image_digest(image):
                return None
            raise StoryshotError(_STALE)
        self._check_renderer(shot, description.renderer or self._results.renderer)
        return Write(Change(key=shot.key, old_sha256=old, new_sha256=shot.candidate_sha256), image)

    def _candidate(self, shot: Shot) -> tuple[bytes, Description]:
        if not shot.candidate:
            raise StoryshotError(f"the results name no candidate. {_AGAIN}")
        image = self._folder.read_image(shot.candidate)
        if hashlib.sha256(image).hexdigest() != shot.candidate_sha256:
            raise StoryshotError(f"the candidate is not the one that the run recorded. {_AGAIN}")
        try:
            png.image_digest(image)
            width, height = png.size(image)
            description = read_description(image, shot.candidate)
        except StoryshotError as error:
            raise StoryshotError(
                f"the candidate is damaged, or comes from a newer storyshot. {_AGAIN}"
            ) from error
        if not 0 < width * height <= png.MAX_PIXELS:
            raise StoryshotError(f"the candidate claims a size of {width}x{height}. {_AGAIN}")
        if description is None or description.key != shot.key:
            raise StoryshotError(f"the candidate was not taken for this shot. {_AGAIN}")
        return image, description

    def _check_renderer(self, shot: Shot, renderer: Renderer | None) -> None:
        if self._renderers is None:
            return
        if renderer is None:
            raise StoryshotError("the candidate names no renderer. Pass --new-renderer to accept it anyway.")
        if rival := self._renderers.conflict(renderer, self._replaced_renderer(shot)):
            raise StoryshotError(
                f"shot on another renderer ({renderer}) than the baselines ({rival}). Accept the results "
                "of the baselines' machine with --from, or pass --new-renderer to move to this one."
            )

    def _replaced_renderer(self, shot: Shot) -> Renderer | None:
        if shot.status == "new":
            return None
        # The run's copy spares a fetch, where it really is the checkout's baseline.
        image = b"" if self._store.is_local(shot.key) else self._copy_of_baseline(shot)
        if hashlib.sha256(image).hexdigest() == shot.baseline_sha256:
            description = read_description(image, shot.key)
        else:
            self._store.fetch([shot.key])
            baseline = self._store.read(shot.key)
            description = baseline.description if baseline else None
        return description.renderer if description else None

    def _copy_of_baseline(self, shot: Shot) -> bytes:
        return self._folder.read_image(shot.baseline) if shot.baseline else b""


def name_clashes(writes: list[Write], store: BaselineStore) -> list[Refusal]:
    """The added shots that would share a file or a folder with another where letter case is ignored."""
    deleted = {key_stem(write.change.key) for write in writes if write.image is None}
    owners = {name.casefold(): name for stem in store.stems() if stem not in deleted for name in _names(stem)}
    refusals = []
    for key in (write.change.key for write in writes if write.change.action == "added"):
        for name in _names(key_stem(key)):
            if (owner := owners.setdefault(name.casefold(), name)) != name:
                reason = f"it would share a name with {owner!r} on macOS and Windows. Rename one."
                refusals.append(Refusal(key=key, reason=reason))
                break
    return refusals


def _names(stem: str) -> tuple[str, str]:
    return stem.partition("/")[0], stem


def _why_unacceptable(shot: Shot) -> str:
    if shot.status == "error":
        return "the story failed. Fix it and run again."
    if shot.status == "flaky":
        return "the takes disagree. Make the story hold still, or ignore the part that moves, and run again."
    rules = ", ".join(
        sorted({f"{finding.kind} {finding.rule}" for finding in shot.findings if finding.gates})
    )
    return f"a finding fails the shot ({rules}). Fix it and run again."
