"""Time a command, and account for every process that it starts. Linux only."""

import ctypes
import multiprocessing
import os
import resource
import signal
import subprocess
import threading
import time
from collections.abc import Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

_PR_SET_CHILD_SUBREAPER = 36
_SHORTEST_PAUSE = 0.2
# Reading PSS walks page tables, so the sampler pauses in proportion and takes 2% of one core at most.
_PAUSE_PER_SAMPLING_SECOND = 50


@dataclass(frozen=True)
class Usage:
    seconds: float
    cpu_seconds: float
    peak_megabytes: float
    exit_code: int


def measure(command: Sequence[str | Path], *, cwd: Path, env: Mapping[str, str], log: Path) -> Usage:
    """Run `command` with `env` added to the environment. Nothing it started is left running."""
    # In a process of its own, every descendant is the command's: safe to count, and safe to kill.
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), max_tasks_per_child=1) as supervisor:
        return supervisor.submit(_supervise, command, cwd, {**os.environ, **env}, log).result()


def _supervise(command: Sequence[str | Path], cwd: Path, env: Mapping[str, str], log: Path) -> Usage:
    # Adopt orphans: a browser that outlives its tool would otherwise escape with its CPU time.
    ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # So that the clean-up below still runs.
    finished = threading.Event()
    samples = [0]
    sampler = threading.Thread(target=_sample_memory, args=(finished, samples))
    sampler.start()
    try:
        with log.open("wb") as output:
            start = time.perf_counter()
            exit_code = subprocess.call(
                command, cwd=cwd, env=env, stdin=subprocess.DEVNULL, stdout=output, stderr=output
            )
            seconds = time.perf_counter() - start
    finally:
        finished.set()
        sampler.join()
        _reap_descendants()
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    return Usage(seconds, used.ru_utime + used.ru_stime, max(samples) / 1e6, exit_code)


def _sample_memory(finished: threading.Event, samples: list[int]) -> None:
    """PSS shares a page among the processes that map it, so a browser's code is counted once."""
    pause = _SHORTEST_PAUSE
    while not finished.wait(pause):
        start = time.thread_time()
        total = 0
        for process in psutil.Process().children(recursive=True):
            with suppress(psutil.NoSuchProcess, psutil.AccessDenied):
                total += process.memory_full_info().pss
        samples.append(total)
        pause = max(_SHORTEST_PAUSE, (time.thread_time() - start) * _PAUSE_PER_SAMPLING_SECOND)


def _reap_descendants() -> None:
    # A generation at a time: each killed child hands its own children over to this process.
    while children := psutil.Process().children():
        for child in children:
            child.kill()
            child.wait()
