"""The Action's inputs, checked once and handed from step to step in a file."""

import os
import re
import shlex
from pathlib import Path
from tempfile import mkdtemp
from typing import Self

from pydantic import BaseModel

from storyshot.errors import StoryshotError
from storyshot.results import RESULTS_FILE

# The Action must know of these, to cache, name and upload the right things.
_OWN_OPTIONS = ("--out", "--config", "--baselines", "--shard", "--verify-only", "--connect")


class Job(BaseModel):
    folder: Path
    """A new temporary folder, so that nothing from an earlier run or the checkout can pass for results."""
    name: str
    catalog: str
    config: str
    baselines: str
    shard: str
    connect: list[str]
    args: list[str]
    verify_only: bool
    merge: bool
    cache: bool
    comment: bool
    error: str | None = None
    """Why the run exited with 2."""

    @classmethod
    def from_inputs(cls) -> Self:
        job = cls(
            folder=Path(mkdtemp(prefix="storyshot-", dir=os.environ["RUNNER_TEMP"])),
            name=_matching("artifact-name", r"\w[\w.-]*", "Use letters, digits, dots and dashes."),
            catalog=_input("catalog"),
            config=_input("config"),
            baselines=_input("baselines"),
            shard=_matching("shard", r"(\d+/\d+)?", "Write it as I/N, such as 2/4."),
            connect=_input("connect").split(),
            args=_arguments(),
            verify_only=_switch("verify-only"),
            merge=_switch("merge"),
            cache=_switch("cache"),
            comment=_switch("comment"),
        )
        if job.merge and job.shard:
            raise StoryshotError("The inputs `shard` and `merge` are both set. Merge in a job of its own.")
        return job

    @classmethod
    def load(cls) -> Self:
        return cls.model_validate_json(Path(os.environ["STORYSHOT_JOB"]).read_bytes())

    def save(self) -> Path:
        file = self.folder / "job.json"
        file.write_text(self.model_dump_json(), encoding="utf-8")
        return file

    @property
    def out(self) -> Path:
        return self.folder / "results"

    @property
    def shards(self) -> Path:
        return self.folder / "shards"

    @property
    def artifact(self) -> str:
        return f"{self.name}-shard-{self.shard.replace('/', '-of-')}" if self.shard else self.name

    @property
    def project_options(self) -> tuple[str, ...]:
        given = {"--config": self.config, "--baselines": self.baselines}
        return tuple(f"{option}={value}" for option, value in given.items() if value)

    def command(self) -> list[str]:
        """The arguments of `storyshot`."""
        options = [f"--out={self.out}", *self.project_options]
        if self.merge:
            # download-artifact makes a folder for each artifact, unless there is only one.
            files = [*self.shards.glob(RESULTS_FILE), *sorted(self.shards.glob(f"*/{RESULTS_FILE}"))]
            if not files:
                raise StoryshotError(
                    f"No artifact matches {self.name}-shard-*. "
                    "Check that the shards' jobs ran, and that this job `needs` them."
                )
            return ["merge", *options, *(str(file.parent) for file in files)]
        options += [f"--connect={url}" for url in self.connect]
        if self.shard:
            options.append(f"--shard={self.shard}")
        return ["run", *options, *self.args, *(["--", self.catalog] if self.catalog else [])]


def _input(name: str) -> str:
    return os.environ[f"INPUT_{name.upper().replace('-', '_')}"].strip()


def _matching(name: str, pattern: str, advice: str) -> str:
    value = _input(name)
    if not re.fullmatch(pattern, value, re.ASCII):
        raise StoryshotError(f"The input `{name}` is {value!r}. {advice}")
    return value


def _switch(name: str) -> bool:
    return _matching(name, "(?i)true|false", "Write true or false.").lower() == "true"


def _arguments() -> list[str]:
    try:
        arguments = shlex.split(_input("args"))
    except ValueError as error:
        raise StoryshotError(f"The input `args` cannot be read: {error}. Check its quotes.") from error
    for option in (argument.partition("=")[0] for argument in arguments):
        if option in _OWN_OPTIONS:
            instead = "Read the output `results`" if option == "--out" else f"Use the input `{option[2:]}`"
            raise StoryshotError(f"The input `args` holds {option}. {instead} instead.")
    return arguments
