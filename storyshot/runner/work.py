"""Hands story files, and then batches of their shots, to the workers."""

import asyncio
from collections import defaultdict, deque
from collections.abc import Iterable

from storyshot.capture.emulation import document_key
from storyshot.plan import PlannedShot
from storyshot_discovery import Story

Batch = deque[PlannedShot]
"""Shots that can share a document."""

# Joining another worker's batch costs a document, which so few shots would not repay.
_WORTH_JOINING = 4


def batches_of(shots: Iterable[PlannedShot], first: PlannedShot | None = None) -> list[Batch]:
    """The batch that can use the document of `first` leads."""
    batches: defaultdict[str, Batch] = defaultdict(deque)
    if first:
        batches[document_key(first)] = deque()
    for shot in shots:
        batches[document_key(shot)].append(shot)
    return [batch for batch in batches.values() if batch]


class WorkQueue:
    def __init__(self, files: Iterable[list[Story]], batches: Iterable[Batch]) -> None:
        self._files = deque(files)
        self._waiting = deque(batches)
        self._started: list[Batch] = []
        self._planning = 0
        self._changed = asyncio.Event()

    async def next(self) -> list[Story] | Batch | None:
        """A file to plan, which `planned` must follow; a batch to shoot; or None when all is handed out."""
        while True:
            if self._waiting:
                return self._start(self._waiting.popleft())
            if self._files:
                self._planning += 1
                return self._files.popleft()
            longest = max(self._started, key=len, default=None)
            if longest and len(longest) >= _WORTH_JOINING:
                return longest
            if not self._planning:
                return None
            self._changed.clear()
            await self._changed.wait()

    def planned(self, batches: list[Batch]) -> Batch:
        """Returns the batch that the planning worker keeps for itself."""
        self._planning -= 1
        self._waiting.extend(batches[1:])
        self._changed.set()
        return self._start(batches[0]) if batches else deque()

    def _start(self, batch: Batch) -> Batch:
        self._started = [*filter(None, self._started), batch]
        return batch
