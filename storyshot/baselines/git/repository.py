"""Calls the `git` program."""

import os
import re
import subprocess
import threading
import weakref
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, cast

from storyshot.errors import StoryshotError
from storyshot.text import one_line

# Git sets these for a hook. Left in place, they would aim every call at the hook's repository and index.
_HOOK_VARIABLES = {
    "GIT_DIR",
    "GIT_COMMON_DIR",
    "GIT_WORK_TREE",
    "GIT_INDEX_FILE",
    "GIT_PREFIX",
    "GIT_OBJECT_DIRECTORY",
    "GIT_ALTERNATE_OBJECT_DIRECTORIES",
}
_CREDENTIALS = re.compile(r"(?<=://)[^/\s]*@")


class GitError(StoryshotError):
    """A git command failed. The message is what git said, for the caller to add the next step to."""


class Repository:
    def __init__(self, folder: Path, variables: Mapping[str, str] | None = None) -> None:
        self.folder = folder
        inherited = {name: value for name, value in os.environ.items() if name not in _HOOK_VARIABLES}
        self._environment = inherited | {"LC_ALL": "C"} | dict(variables or {})
        if not os.isatty(0):
            self._environment.setdefault("GIT_TERMINAL_PROMPT", "0")
        self._reader: subprocess.Popen[bytes] | None = None
        self._reading = threading.Lock()

    @classmethod
    def around(cls, path: Path) -> "Repository":
        """The repository whose work tree holds `path`, which need not exist yet."""
        path = path.resolve()
        folder = next(folder for folder in (path, *path.parents) if folder.is_dir())
        try:
            return cls(Path(cls(folder).run("rev-parse", "--show-toplevel")))
        except GitError as error:
            raise StoryshotError(
                f"`images: git` needs {path} to be in a git work tree ({error}). "
                "Work in a clone, or run `git init`."
            ) from error

    def run(self, *arguments: str, stdin: Iterable[bytes] = ()) -> str:
        # Through a file, since the input may be more images than fit in memory.
        with TemporaryFile() as source:
            source.writelines(stdin)
            source.seek(0)
            with self._start(arguments, source, subprocess.PIPE) as process:
                output, complaint = process.communicate()
        if process.returncode:
            lines = complaint.decode(errors="replace").splitlines()
            said = " ".join(line for line in lines if not line.startswith(("hint:", "warning:")))
            raise GitError(f"git says: {one_line(_CREDENTIALS.sub('', said)).rstrip('.')}")
        return os.fsdecode(output).removesuffix("\n")

    def lines(self, *arguments: str, stdin: Iterable[str] = ()) -> list[str]:
        return self.run(*arguments, stdin=(os.fsencode(f"{line}\n") for line in stdin)).splitlines()

    def tip(self, ref: str) -> str | None:
        return self.run("for-each-ref", "--format=%(objectname)", ref) or None

    def settings(self) -> list[tuple[str, str]]:
        """The configuration in force, in the order in which git reads it."""
        entries = (entry.partition("\n") for entry in self.run("config", "--list", "-z").split("\0") if entry)
        return [(name, value if has_value else "true") for name, has_value, value in entries]

    def read(self, object_id: str) -> bytes | None:
        """An object's content. One process answers every call, from any thread."""
        with self._reading:
            if self._reader is None:
                self._reader = self._start(("cat-file", "--batch"), subprocess.PIPE, subprocess.DEVNULL)
                self._stop_reader = weakref.finalize(self, _stop, self._reader)
            requests, answers = cast("IO[bytes]", self._reader.stdin), cast("IO[bytes]", self._reader.stdout)
            requests.write(f"{object_id}\n".encode())
            requests.flush()
            match answers.readline().split():
                case [_, _, size]:
                    return answers.read(int(size) + 1)[:-1]
                case [_, b"missing"]:
                    return None
        self.close()
        raise StoryshotError(f"git cannot read the object {object_id}. Check the repository with `git fsck`.")

    def close(self) -> None:
        with self._reading:
            if self._reader is not None:
                self._stop_reader()
                self._reader = None

    def _start(
        self, arguments: Iterable[str], stdin: IO[bytes] | int, stderr: int
    ) -> subprocess.Popen[bytes]:
        try:
            return subprocess.Popen(
                ["git", *arguments],
                cwd=self.folder,
                env=self._environment,
                stdin=stdin,
                stdout=subprocess.PIPE,
                stderr=stderr,
            )
        except FileNotFoundError as error:
            raise StoryshotError("`images: git` needs the git program. Install git 2.32 or later.") from error


def _stop(reader: subprocess.Popen[bytes]) -> None:
    with suppress(OSError), reader:
        reader.kill()
