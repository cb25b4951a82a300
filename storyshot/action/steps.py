"""Prepare, run, publish. The exit code is only recorded here, so that the results are uploaded first."""

import os
import subprocess
import sys
from pathlib import Path
from urllib.parse import urlsplit

from storyshot.action import runner
from storyshot.action.comment import update_comment
from storyshot.action.job import Job
from storyshot.checkout import place_in_checkout
from storyshot.config import Config, load_config
from storyshot.environment import verify_only_sign
from storyshot.errors import StoryshotError
from storyshot.report import annotations, junit, markdown, sarif
from storyshot.report.facts import Artifact, Context
from storyshot.results import RESULTS_FILE, STATUSES, Results, ResultsFolder

_VERDICTS = ("passed", "failed", "error")


def prepare() -> None:
    job = Job.from_inputs()
    config = _config(job)
    outputs: dict[str, object] = {"job": job.save(), "artifact": job.artifact}
    if job.merge:
        outputs["shards"] = job.shards
    elif job.cache and not (job.verify_only or verify_only_sign()):
        # A cache entry cannot be replaced, so each run saves its own and restores the latest.
        prefix = "storyshot/{RUNNER_OS}/{RUNNER_ARCH}/{}/".format(job.artifact, **os.environ)
        key = prefix + "{GITHUB_RUN_ID}-{GITHUB_RUN_ATTEMPT}".format_map(os.environ)
        outputs |= {"cache": config.cache.resolve(), "cache-prefix": prefix, "cache-key": key}
    runner.set_outputs(outputs)

    if not (job.merge or job.connect or config.browser or os.environ.get("STORYSHOT_BROWSER")):
        modes = [mode for rule in (config, *config.stories.values()) for mode in rule.modes.values() if mode]
        engines = sorted({"chromium", *(mode.browser for mode in modes)})
        code, error = _storyshot(job, "install", "--with-deps", *engines)
        if code:
            raise StoryshotError(error)


def run() -> None:
    job = Job.load()
    code, error = _storyshot(job, *job.command())
    results = _results(job)
    # A crash also ends with 1, and `--help` with 0. Only the results make either a verdict.
    if results is None or code != results.exit_code:
        code, job.error = 2, error
        job.save()
    runner.set_outputs({"exit-code": code, "verdict": _VERDICTS[code]})
    if results:
        context = Context(project=place_in_checkout(_config(job).root))
        (job.out / "junit.xml").write_bytes(junit.render(results, context).encode())
        (job.out / "storyshot.sarif").write_bytes(sarif.render(results, context).encode())
        counts = results.counts
        runner.set_outputs({"results": job.out, **{status: counts.get(status, 0) for status in STATUSES}})


def publish() -> None:
    job = Job.load()
    results = _results(job)
    if job.error:
        runner.log(annotations.command("error", job.error))
    if results is None:
        summary = markdown.render_error(job.error or "There are no results.")
    else:
        here = Context(place_in_checkout(Path()), _artifact(job), job.project_options)
        summary = markdown.render(results, here, error=job.error)
        # The merge annotates and comments for all its shards.
        if not job.shard:
            runner.log(annotations.render(results, Context(place_in_checkout(_config(job).root))))
    runner.add_summary(summary)

    if job.comment and not job.shard and (number := runner.pull_request_number()):
        passed = results is not None and not (results.exit_code or job.error)
        update_comment(number, job.name, summary, create=not passed)


def _config(job: Job) -> Config:
    return load_config(job.config or None)


def _results(job: Job) -> Results | None:
    return ResultsFolder(job.out).load() if (job.out / RESULTS_FILE).exists() else None


def _artifact(job: Job) -> Artifact | None:
    if not (url := os.environ["ARTIFACT_URL"]):
        return None
    repository = f"{urlsplit(os.environ['GITHUB_SERVER_URL']).netloc}/{os.environ['GITHUB_REPOSITORY']}"
    return Artifact(
        job.artifact, url, repository, os.environ["GITHUB_RUN_ID"], os.environ["GITHUB_RUN_ATTEMPT"]
    )


def _storyshot(job: Job, *arguments: str) -> tuple[int, str]:
    """Run the command line with its output in the log. Gives its exit code, and what to say if it failed."""
    variables = os.environ | ({"STORYSHOT_VERIFY_ONLY": "1"} if job.verify_only else {})
    command = [sys.executable, "-P", "-m", "storyshot", *arguments]
    error = ""
    with subprocess.Popen(
        command, env=variables, stderr=subprocess.PIPE, encoding="utf-8", errors="replace"
    ) as process:
        for line in process.stderr or ():
            runner.log(line)
            if line.startswith("Error: "):
                error = line.removeprefix("Error: ")
            elif error:
                error += line
    unexplained = (
        f"`storyshot {arguments[0]}` ended with code {process.returncode} and no verdict. See the log."
    )
    return process.returncode, error.strip() or unexplained
