"""Build the catalogs in fixtures/ with their real tools, and cache the results.

Usage: python scripts/build_fixtures.py [NAME ...]
"""

import argparse
import hashlib
import os
import shutil
import subprocess
import sys
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock

FIXTURES = Path(__file__).resolve().parent.parent / "fixtures"
BUILDS = FIXTURES / ".builds"

Edits = Mapping[str, tuple[str, str] | str]
Sources = dict[str, bytes]


@dataclass(frozen=True)
class Fixture:
    """A project whose package.json has a `build` script that writes to dist/, and a `dev` script."""

    folder: str
    overlay: str = ""
    """The subfolder whose files are laid over the shared ones."""


CATALOGS = {
    **{f"storybook-{major}": Fixture("storybook-7-11", f"v{major}") for major in range(7, 12)},
    "ladle": Fixture("ladle"),
    "histoire": Fixture("histoire"),
}
OVERLAYS = {fixture.overlay for fixture in CATALOGS.values()}
MANIFESTS = ("package.json", "package-lock.json")
QUIET = {"STORYBOOK_DISABLE_TELEMETRY": "1", "npm_config_update_notifier": "false", "CI": "1"}


def build(
    name: str, *, base: str | None = None, design_only: bool = False, edits: Edits | None = None
) -> Path:
    """Return the folder of a built catalog. Callers share it, so copy it before changing it.

    `base` is the path that a Ladle or Histoire build will be served under. `design_only` keeps a
    Storybook's Components/* stories alone. `edits` maps a path in the fixture to an (old, new)
    replacement, or to the file's whole content.
    """
    is_storybook = name.startswith("storybook")
    if base is not None and is_storybook:
        raise ValueError("A Storybook build works under any path and takes no base")
    if design_only and not is_storybook:
        raise ValueError(f"{name} has no design system to build alone")

    sources = _read_sources(name, edits or {})
    if design_only:
        sources = {
            p: data for p, data in sources.items() if not p.startswith(("src/faults/", "src/contract/"))
        }
    built = BUILDS / f"{name}-{_digest({**sources, '<base>': (base or '/').encode()})}"
    if not built.exists():
        with _lock(name):
            if not built.exists():
                project = _stage(name, "build", sources)
                _run(_npm("run", "build"), project, FIXTURE_BASE=base or "/")
                (project / "dist").rename(built)
    return built


def dev_command(name: str, port: int) -> tuple[list[str], Path]:
    """Return the arguments and working folder of a dev server on 127.0.0.1, over a copy of the sources."""
    with _lock(name):
        project = _stage(name, f"dev-{port}", _read_sources(name, {}))
    # Vite serves only files inside the workspace, and the packages lie one folder up.
    (project.parent / "pnpm-workspace.yaml").touch()
    return _npm("run", "dev", "--", "--port", str(port)), project


def _read_sources(name: str, edits: Edits) -> Sources:
    fixture = CATALOGS[name]
    root = FIXTURES / fixture.folder
    files = {
        path.relative_to(root).as_posix(): path.read_bytes() for path in root.rglob("*") if path.is_file()
    }
    for path, edit in edits.items():
        files[path] = edit.encode() if isinstance(edit, str) else _replace(path, files[path], *edit)

    prefix = f"{fixture.overlay}/"
    shared = {path: data for path, data in files.items() if path.split("/")[0] not in OVERLAYS}
    return shared | {
        path.removeprefix(prefix): data for path, data in files.items() if path.startswith(prefix)
    }


def _replace(path: str, data: bytes, old: str, new: str) -> bytes:
    if old.encode() not in data:
        raise ValueError(f"{path} does not contain {old!r}, so the edit would change nothing")
    return data.replace(old.encode(), new.encode())


def _digest(sources: Sources) -> str:
    digest = hashlib.sha256()
    for path, data in sorted(sources.items()):
        digest.update(f"{path}\0{len(data)}\0".encode() + data)
    return digest.hexdigest()[:12]


def _lock(name: str) -> FileLock:
    return FileLock(BUILDS / f"{name}.lock")


def _stage(name: str, purpose: str, sources: Sources) -> Path:
    """Write a project just below the fixture's node_modules, where Node finds the packages without links."""
    home = BUILDS / name
    _install(home, {path: sources[path] for path in MANIFESTS})
    project = home / purpose
    if project.exists():
        shutil.rmtree(project)
    _write(project, sources)
    return project


def _install(home: Path, manifests: Sources) -> None:
    stamp = home / "node_modules" / f".installed-{_digest(manifests)}"
    if not stamp.exists():
        _write(home, manifests)
        _run(_npm("ci", "--no-audit", "--no-fund"), home)
        stamp.touch()


def _write(folder: Path, sources: Sources) -> None:
    for path, data in sources.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(data)


def _npm(*arguments: str) -> list[str]:
    npm = shutil.which("npm")
    if npm is None:
        raise RuntimeError(
            "The fixtures are built with npm, which is not on PATH. Install Node 20.19 or later."
        )
    return [npm, *arguments]


def _run(command: list[str], folder: Path, **variables: str) -> None:
    result = subprocess.run(
        command,
        cwd=folder,
        env=os.environ | QUIET | variables,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
    )
    if result.returncode:
        raise RuntimeError(f"`{' '.join(command)}` failed in {folder}:\n{result.stdout}{result.stderr}")


def main() -> None:
    parser = argparse.ArgumentParser(description="Build fixture catalogs and print their folders.")
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"{', '.join(CATALOGS)}; all by default")
    names = parser.parse_args().names or list(CATALOGS)
    if unknown := [name for name in names if name not in CATALOGS]:
        parser.error(f"no fixture is called {unknown[0]}; choose from {', '.join(CATALOGS)}")
    try:
        for name in names:
            print(build(name), flush=True)
    except RuntimeError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
