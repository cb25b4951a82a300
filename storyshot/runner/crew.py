"""The workers: each has a camera, and turns what the queue gives it into entries of the ledger."""

import asyncio
from contextlib import aclosing

from storyshot.capture.browsers import Browsers
from storyshot.capture.camera import Camera
from storyshot.capture.take import MishapError, TakeError
from storyshot.judging.recording import Recorder
from storyshot.judging.verdict import NeedsFetchError, Trial, Verdict
from storyshot.plan import PlannedShot
from storyshot.results import Shot
from storyshot.reuse.records import Outcome
from storyshot.runner.job import Backlog, Job
from storyshot.runner.work import Batch, WorkQueue, batches_of
from storyshot_discovery import Story


class Crew:
    def __init__(self, job: Job, browsers: Browsers, workers: int) -> None:
        self._job = job
        self._browsers = browsers
        self._workers = workers
        self._recorder = Recorder(job.folder, job.secrets)
        self._keeps_passed = job.store.wants_passed_shots() and not job.options.verify_only
        self._unfetched: list[PlannedShot] = []

    async def shoot(self, backlog: Backlog) -> None:
        await self._drain(WorkQueue(backlog.files, batches_of(backlog.shots)))
        if self._unfetched:
            await asyncio.to_thread(self._job.store.fetch, [shot.key for shot in self._unfetched])
            await self._drain(WorkQueue([], batches_of(self._unfetched)))

    async def _drain(self, queue: WorkQueue) -> None:
        try:
            async with asyncio.TaskGroup() as group:
                for number in range(self._workers):
                    group.create_task(self._work(number, queue))
        except ExceptionGroup as failures:
            raise failures.exceptions[0] from None

    async def _work(self, number: int, queue: WorkQueue) -> None:
        job = self._job
        async with aclosing(Camera(self._browsers, job.index.catalog, job.secrets, number)) as camera:
            while (work := await queue.next()) is not None:
                batch = queue.planned(await self._plan(work, camera)) if isinstance(work, list) else work
                while batch:
                    await self._decide(batch.popleft(), camera)
        # The results need it, and the first worker to run out of shots leaves a CPU free.
        await self._browsers.renderer(job.main_engine)

    async def _plan(self, stories: list[Story], camera: Camera) -> list[Batch]:
        job = self._job
        guess = job.ledger.guess(stories[0])
        try:
            try:
                declared = await camera.describe(stories, guess)
            except MishapError:
                declared = await camera.describe(stories, guess)
        except TakeError as error:
            for story in stories:
                job.ledger.fail(story, job.secrets.scrub(str(error)))
            return []
        if job.reuser:
            answers = dict(zip(stories, declared, strict=True))
            job.reuser.remember_declared(answers, guess, camera.traffic)
        return batches_of(job.enter_repeats(job.ledger.plan_file(stories, declared)), guess)

    async def _decide(self, shot: PlannedShot, camera: Camera) -> None:
        job = self._job
        isolate = job.options.isolate or bool(job.reuser and job.reuser.needs_fresh_document(shot))
        trial = Trial(shot, camera, job.store)
        try:
            verdict = await trial.decide(isolate=isolate)
        except NeedsFetchError:
            self._unfetched.append(shot)
            return
        entry = await self._record(shot, verdict)
        if job.reuser:
            document = camera.traffic if verdict.status == "skipped" else verdict.take
            job.reuser.remember(shot, self._outcome(shot, trial, verdict, entry), document)
        # After the cache has its copy of the entry, which must name no file of this run.
        if self._keeps_passed and verdict.status == "passed" and not entry.outdated:
            renderer = await self._browsers.renderer(shot.settings.browser)
            entry.candidate = self._recorder.keep(shot, verdict, renderer)
        entry.captured_because = job.reason_to_capture(shot)
        job.ledger.add(entry, verdict.take.digest if verdict.take else None)

    async def _record(self, shot: PlannedShot, verdict: Verdict) -> Shot:
        if verdict.status == "passed":
            return self._recorder.record(shot, verdict, None)
        renderer = await self._browsers.renderer(shot.settings.browser)
        recorded = verdict.baseline and verdict.baseline.description
        if recorded and recorded.renderer and recorded.renderer != renderer:
            self._job.ledger.other_renderers[recorded.renderer, renderer] += 1
        return await asyncio.to_thread(self._recorder.record, shot, verdict, renderer)

    def _outcome(self, shot: PlannedShot, trial: Trial, verdict: Verdict, entry: Shot) -> Outcome:
        take, audit = verdict.take, verdict.assessment
        outcome = Outcome(
            story=shot.story.id,
            status=entry.status,
            image=take.digest if take else None,
            fresh=take is None or take.fresh,
            needs_fresh=trial.shortcut_failed and entry.status == "passed",
        )
        if audit and not audit.finished:
            return outcome
        if entry.status in ("passed", "skipped") and not entry.candidate:
            outcome.repeatable = entry.model_copy(deep=True)
            outcome.baseline = trial.digests.file if trial.digests else None
        elif entry.status in ("changed", "new") and not (audit and audit.findings):
            # A candidate passes against itself, once it is accepted. Only its violations read otherwise.
            outcome.repeatable = self._recorder.record(shot, Verdict("passed", take), None)
            outcome.baseline = entry.candidate_sha256
        return outcome
