"""The files and streams through which a step speaks to the GitHub Actions runner."""

import json
import os
import secrets
import sys
from collections.abc import Mapping
from pathlib import Path


def log(text: str) -> None:
    # The runner reads UTF-8, whatever the code page of Windows says.
    sys.stdout.buffer.write(text.removesuffix("\n").encode() + b"\n")
    sys.stdout.buffer.flush()


def set_outputs(outputs: Mapping[str, object]) -> None:
    end = secrets.token_hex(16)
    _append("GITHUB_OUTPUT", "".join(f"{name}<<{end}\n{value}\n{end}\n" for name, value in outputs.items()))


def add_summary(markdown: str) -> None:
    _append("GITHUB_STEP_SUMMARY", markdown + "\n")


def pull_request_number() -> int | None:
    event = json.loads(Path(os.environ["GITHUB_EVENT_PATH"]).read_bytes())
    return int(event["pull_request"]["number"]) if "pull_request" in event else None


def _append(variable: str, text: str) -> None:
    with Path(os.environ[variable]).open("a", encoding="utf-8", newline="\n") as file:
        file.write(text)
