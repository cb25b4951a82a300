import subprocess

import pytest

from tests.baselines.repositories import Remote


@pytest.fixture(autouse=True)
def git_config(tmp_path, monkeypatch):
    """The machine's own git settings stay out, and git may reach nothing but local folders."""
    config = tmp_path / "gitconfig"
    config.write_text("[user]\nname = Test\nemail = test@example.com\n[init]\ndefaultBranch = main\n")
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(config))
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    monkeypatch.setenv("GIT_ALLOW_PROTOCOL", "file")
    monkeypatch.setenv("GIT_CEILING_DIRECTORIES", str(tmp_path.parent))
    return config


@pytest.fixture
def remote(tmp_path):
    return Remote.create(tmp_path / "rémote repository.git")


@pytest.fixture
def author(remote):
    return remote.clone("author's clône")


@pytest.fixture
def git_calls(monkeypatch):
    """The arguments of every process started from here on."""
    calls = []

    class Recorded(subprocess.Popen):
        def __init__(self, arguments, **options):
            calls.append(arguments)
            super().__init__(arguments, **options)

    monkeypatch.setattr(subprocess, "Popen", Recorded)
    return calls
