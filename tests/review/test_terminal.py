import os
import select
import subprocess
import sys
import time

import pytest

from tests.support.cli import storyshot
from tests.support.results import typical_run

pty = pytest.importorskip("pty", reason="Windows has no pseudo-terminals")
termios = pytest.importorskip("termios")


def review(project, keys):
    """Press each key at its prompt, and return all that was shown."""
    keyboard, terminal = pty.openpty()
    command = [sys.executable, "-m", "storyshot", "review", "--terminal"]
    process = subprocess.Popen(command, cwd=project, stdin=terminal, stdout=terminal, stderr=terminal)
    screen = b""
    deadline = time.monotonic() + 60

    def read_until(condition):
        nonlocal screen
        while not condition():
            assert time.monotonic() < deadline, screen.decode()
            while select.select([keyboard], [], [], 0.01)[0]:
                screen += os.read(keyboard, 4096)

    def awaits_a_key():
        # What is typed before the prompt takes over the terminal is dropped.
        return not termios.tcgetattr(terminal)[3] & termios.ICANON

    try:
        for number, key in enumerate(keys, 1):
            read_until(lambda number=number: screen.count(b"uit > ") == number and awaits_a_key())
            os.write(keyboard, key.encode())
        read_until(lambda: process.poll() is not None and not select.select([keyboard], [], [], 0)[0])
    finally:
        process.kill()
        os.close(terminal)
        os.close(keyboard)
    return screen.decode()


def accepted(run):
    held = {shot.key: run.store.digests(shot.key) for shot in run.shots if shot.candidate}
    return [
        shot.key for shot in run.shots if held.get(shot.key) and held[shot.key].file == shot.candidate_sha256
    ]


def test_decides_by_group_and_by_shot_with_undo(tmp_path):
    run = typical_run(tmp_path)
    # Skip two failures; accept a group, undo, and take its first shot alone; accept the next group; quit.
    screen = review(tmp_path, "ss" + "auo" + "asss" + "a" + "q")
    assert accepted(run) == ["dark/button--primary", "light/card--padded"]
    assert "button.primary: background-color #2563eb → #1d4ed8  (4 shots)" in screen
    assert "Cannot be accepted: the story failed" in screen


def test_ctrl_c_writes_nothing(tmp_path):
    run = typical_run(tmp_path)
    assert "Nothing was written" in review(tmp_path, "ssa\x03")
    assert accepted(run) == []


def test_without_a_terminal_it_names_what_works(tmp_path):
    typical_run(tmp_path)
    done = storyshot("review", "--terminal", cwd=tmp_path)
    assert done.returncode == 2
    assert "storyshot accept" in done.stderr
