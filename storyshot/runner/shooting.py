"""The part of a run that needs a server and a browser. It is slow to import."""

import asyncio
import math
import os
from contextlib import aclosing, suppress
from importlib import import_module
from pathlib import Path

import psutil
from playwright.async_api import async_playwright

from storyshot.capture.browsers import BrowserChoice, Browsers
from storyshot.config import Engine
from storyshot.results import Renderer
from storyshot.reuse.requests import Requests
from storyshot.reuse.reuser import Reuser
from storyshot.runner.crew import Crew
from storyshot.runner.job import Backlog, Job
from storyshot.runner.network import network_policy

_MEMORY_PER_WORKER = 400 * 2**20
_MAX_WORKERS = 32


def default_workers() -> int:
    """More than the CPUs, since a page also waits for frames and for the driver."""
    cpus = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    with suppress(OSError, ValueError):  # A container's quota is far below the CPUs that it can see.
        quota, period = Path("/sys/fs/cgroup/cpu.max").read_text().split()
        cpus = min(cpus, math.ceil(int(quota) / int(period)))
    return max(1, min(cpus + 1, psutil.virtual_memory().available // _MEMORY_PER_WORKER, _MAX_WORKERS))


def shoot(job: Job, backlog: Backlog, base: str) -> Renderer:
    return asyncio.run(_shoot(job, backlog, base))


async def _shoot(job: Job, backlog: Backlog, base: str) -> Renderer:
    config, options, reuser = job.config, job.options, job.reuser
    choice = BrowserChoice.of(config, headed=options.headed, servers=options.connect)
    workers = config.workers or default_workers() * max(1, len(options.connect))
    # The web server's library loads while Playwright's driver starts; each takes a good part of a second.
    serving = asyncio.create_task(asyncio.to_thread(import_module, "storyshot.hosting.serving"))
    async with (
        async_playwright() as playwright,
        (await serving).open_site(job.source, base) as site,
        aclosing(Browsers(playwright, choice, network_policy(job, site))) as browsers,
    ):
        if reuser:
            # The hosts of `pages` stay within reach offline.
            offline = options.offline and not config.pages
            reuser.requests = Requests(site.url, site.log, job.index.catalog.index_files, offline)
            # On another CI runner the files have new dates, but the renderer may well be the same.
            while await _probe(reuser, browsers, reuser.doubted_engines()):
                backlog = job.settle(backlog)
        await Crew(job, browsers, workers).shoot(backlog)
        if archive := browsers.network.archive:
            job.ledger.warn(*archive.finish())
        if reuser:
            await _probe(reuser, browsers, reuser.unknown_engines() | {job.main_engine})
        return await browsers.renderer(job.main_engine)


async def _probe(reuser: Reuser, browsers: Browsers, engines: set[Engine]) -> bool:
    for engine in engines:
        reuser.cache.learn_renderer(engine, await browsers.renderer(engine))
    return bool(engines)
