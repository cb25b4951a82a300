"""The workers: each has a camera, and turns what the queue gives it into entries of the ledger."""

import asyncio
import math
import os
from contextlib import aclosing, suppress
from dataclasses import dataclass, field
from pathlib import Path

import psutil

from storyshot.baselines import BaselineStore
from storyshot.capture.browsers import Browsers
from storyshot.capture.camera import Camera
from storyshot.capture.take import MishapError, TakeError
from storyshot.judging.recording import Recorder
from storyshot.judging.verdict import NeedsFetchError, Trial
from storyshot.plan import PlannedShot
from storyshot.runner.ledger import Ledger
from storyshot.runner.work import Batch, WorkQueue, batches_of
from storyshot_discovery import Catalog, Story

_MEMORY_PER_WORKER = 400 * 2**20
_MAX_WORKERS = 32


def default_workers() -> int:
    """More than the CPUs, since a page also waits for frames and for the driver."""
    cpus = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    with suppress(OSError, ValueError):  # A container's quota is far below the CPUs that it can see.
        quota, period = Path("/sys/fs/cgroup/cpu.max").read_text().split()
        cpus = min(cpus, math.ceil(int(quota) / int(period)))
    return max(1, min(cpus + 1, psutil.virtual_memory().available // _MEMORY_PER_WORKER, _MAX_WORKERS))


@dataclass
class Crew:
    browsers: Browsers
    catalog: Catalog
    store: BaselineStore
    ledger: Ledger
    recorder: Recorder
    workers: int
    isolate: bool
    _unfetched: list[PlannedShot] = field(default_factory=list)

    async def shoot(self, files: list[list[Story]], shots: list[PlannedShot]) -> None:
        """`files` still need planning; `shots` are planned already."""
        await self._drain(WorkQueue(files, batches_of(shots)))
        if self._unfetched:
            await asyncio.to_thread(self.store.fetch, [shot.key for shot in self._unfetched])
            await self._drain(WorkQueue([], batches_of(self._unfetched)))

    async def _drain(self, queue: WorkQueue) -> None:
        try:
            async with asyncio.TaskGroup() as group:
                for number in range(self.workers):
                    group.create_task(self._work(number, queue))
        except ExceptionGroup as failures:
            raise failures.exceptions[0] from None

    async def _work(self, number: int, queue: WorkQueue) -> None:
        async with aclosing(Camera(self.browsers, self.catalog, self.recorder.secrets, number)) as camera:
            while (work := await queue.next()) is not None:
                batch = queue.planned(await self._plan(work, camera)) if isinstance(work, list) else work
                while batch:
                    await self._decide(batch.popleft(), camera)

    async def _plan(self, stories: list[Story], camera: Camera) -> list[Batch]:
        guess = self.ledger.guess(stories[0])
        try:
            try:
                declared = await camera.describe(stories, guess)
            except MishapError:
                declared = await camera.describe(stories, guess)
        except TakeError as error:
            for story in stories:
                self.ledger.fail(story, self.recorder.secrets.scrub(str(error)))
            return []
        shots = [
            shot
            for story, its in zip(stories, declared, strict=True)
            for shot in self.ledger.plan(story, its)
        ]
        return batches_of(shots, guess)

    async def _decide(self, shot: PlannedShot, camera: Camera) -> None:
        try:
            verdict = await Trial(shot, camera, self.store).decide(isolate=self.isolate)
        except NeedsFetchError:
            self._unfetched.append(shot)
            return
        if verdict.status == "passed":
            entry = self.recorder.record(shot, verdict, None)
        else:
            renderer = await self.browsers.renderer(shot.settings.browser)
            entry = await asyncio.to_thread(self.recorder.record, shot, verdict, renderer)
            recorded = verdict.baseline and verdict.baseline.description
            if recorded and recorded.renderer and recorded.renderer != renderer:
                self.ledger.other_renderers[recorded.renderer, renderer] += 1
        self.ledger.add(entry, verdict.take and verdict.take.digest)
