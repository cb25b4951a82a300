"""How takes become a status. Only fresh takes vote; one in a reused document can only confirm a pass."""

from __future__ import annotations

import asyncio
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from storyshot.baselines import Baseline, BaselineStore, Description
from storyshot.capture.camera import Camera
from storyshot.capture.take import MishapError, NoTargetError, StoryError, Take, TakeError
from storyshot.judging import matching, resources
from storyshot.judging.matching import Mismatch
from storyshot.plan import PlannedShot
from storyshot.results import Status
from storyshot.text import some

if TYPE_CHECKING:
    from storyshot.judging.accessibility import Assessment


class NeedsFetchError(Exception):
    """The take differs from a baseline whose image is not on this machine yet."""


@dataclass
class Verdict:
    status: Status
    take: Take | None = None
    baseline: Baseline | None = None
    mismatch: Mismatch | None = None
    """Against the baseline; for a flaky shot, between its takes."""
    error: str | None = None
    screens: list[bytes] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    assessment: Assessment | None = None


class Trial:
    """Decides one shot."""

    def __init__(self, shot: PlannedShot, camera: Camera, store: BaselineStore) -> None:
        self._shot = shot
        self._camera = camera
        self._store = store
        self.digests = store.digests(shot.key)
        self._baseline: Baseline | None = None
        self._compared: dict[str, Mismatch | None] = {}
        self._may_retry = True
        self.shortcut_failed = False

    async def decide(self, *, isolate: bool) -> Verdict:
        try:
            first = None if isolate or not self.digests else await self._shortcut()
            first = first or await self._fresh_take()
            if not await self._matches(first):
                return await self._confirm(first)
            verdict = await self._assessed(Verdict("passed", first))
            if not first.fresh and verdict.assessment and not verdict.assessment.confirms_baseline:
                self.shortcut_failed = True
                return await self.decide(isolate=True)
            return verdict
        except NoTargetError as error:
            return Verdict("skipped", notes=[str(error)])
        except TakeError as error:
            screen = error.screen if isinstance(error, MishapError) else None
            return Verdict("error", error=str(error), screens=[screen] if screen else [])

    async def _assessed(self, verdict: Verdict) -> Verdict:
        """With the audit and the ARIA tree of the scene that is still on screen, where they are asked for."""
        shot = self._shot
        if not (shot.settings.audit or shot.settings.aria_snapshot):
            return verdict
        from storyshot.judging import accessibility

        found = await self._camera.inspect(shot)
        recorded = None
        if self.digests and (
            self._store.is_local(shot.key) or accessibility.needs_baseline(found, self._store, shot.key)
        ):
            verdict.baseline = self._read_baseline()
            recorded = verdict.baseline.description or Description()
        verdict.assessment = accessibility.assess(shot, found, recorded)
        return verdict

    def _read_baseline(self) -> Baseline:
        if not self._store.is_local(self._shot.key):
            raise NeedsFetchError
        self._baseline = self._baseline or self._store.read(self._shot.key)
        assert self._baseline
        return self._baseline

    async def _shortcut(self) -> Take | None:
        """A take that counts, without insisting on a fresh document."""
        try:
            take = await self._camera.take(self._shot, fresh=False)
            if take.fresh or await self._matches(take):
                return await self._with_its_resources(take)
        except StoryError:
            if self._camera.last_was_fresh:
                raise
        except MishapError:
            self._may_retry = False
        self.shortcut_failed = True
        return None

    async def _fresh_take(self) -> Take:
        try:
            return await self._with_its_resources(await self._camera.take(self._shot, fresh=True))
        except MishapError:
            if not self._may_retry:
                raise
            self._may_retry = False
            return await self._fresh_take()

    async def _with_its_resources(self, take: Take) -> Take:
        if not resources.failed_visuals(take) or await self._matches(take) or not self._baseline:
            return take
        if lost := resources.newly_failed(take, self._baseline.description):
            raise MishapError(
                "What loaded for the baseline failed to load: "
                f"{some(resources.describe_failures(take, lost))}. "
                "If that is meant, delete the baseline and accept the new shot.",
                take.image,
            )
        return take

    async def _matches(self, take: Take) -> bool:
        if self.digests is None:
            return False
        if take.digest == self.digests.image:
            return True
        if take.digest not in self._compared:
            self._compared[take.digest] = await asyncio.to_thread(
                matching.against_baseline,
                self._read_baseline(),
                str(self._store.path(self._shot.key)),
                take,
                self._shot.settings.compare,
            )
        return self._compared[take.digest] is None

    async def _disagreement(self, first: Take, second: Take) -> Verdict | None:
        mismatch = await asyncio.to_thread(matching.between_takes, first, second, self._shot.settings.compare)
        if mismatch is None:
            return None
        return Verdict("flaky", second, mismatch=mismatch, screens=[first.image, second.image])

    async def _confirm(self, first: Take) -> Verdict:
        second = await self._fresh_take()
        if self._may_retry and first.failed.keys() - second.failed.keys():
            # A file that failed only once spoilt the first take; it says nothing of the story.
            self._may_retry = False
            if await self._matches(second):
                return await self._assessed(Verdict("passed", second))
            return await self._confirm(second)
        if flaky := await self._disagreement(first, second):
            flaky.notes.append("Two takes in fresh documents differ.")
            return flaky
        # Of two takes that agree within the tolerance, the one that fails is the one to show.
        take = first if await self._matches(second) else second
        verdict = Verdict(
            "changed" if self.digests else "new", take, self._baseline, self._compared.get(take.digest)
        )
        with suppress(TakeError):  # The record only explains.
            await self._camera.record_elements(self._shot, take)
        await self._assessed(verdict)
        if second.animating:
            later, endless = await self._camera.watch_motion(self._shot)
            if flaky := await self._disagreement(second, replace(second, image=later)):
                if endless:
                    flaky.notes.append(
                        "A script keeps the story moving for ever. Stop it, or `ignore` the element."
                    )
                    return flaky
                verdict.notes.append(
                    "A script's animation is still under way in the shot. A `delay` would show its end."
                )
        return verdict
