"""Reads how a Node project installs its packages and builds its catalog."""

import json
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from storyshot.checkout import checkout_root
from storyshot.errors import StoryshotError
from storyshot_discovery import CATALOGS, Catalog


@dataclass(frozen=True)
class PackageManager:
    install: tuple[str, ...]
    run: str
    execute: str


@dataclass(frozen=True)
class Build:
    command: str
    output: str
    output_is_stated: bool
    """False where `output` is only the tool's default."""


_COREPACK = ("npm install --global corepack", "corepack enable")
_MANAGERS = {
    "pnpm-lock.yaml": PackageManager((*_COREPACK, "pnpm install --frozen-lockfile"), "pnpm run", "pnpm exec"),
    ".yarnrc.yml": PackageManager((*_COREPACK, "yarn install --immutable"), "yarn run", "yarn run"),
    "yarn.lock": PackageManager(("yarn install --frozen-lockfile",), "yarn run", "yarn run"),
    "bun.lock*": PackageManager(
        ("npm install --global bun", "bun install --frozen-lockfile"), "bun run", "bunx"
    ),
    "package-lock.json": PackageManager(("npm ci",), "npm run", "npx"),
}
_OUTPUT_FLAG = re.compile(r"""\s(?:-o|--output-dir|--outDir)[ =](?:"([^"]+)"|'([^']+)'|([^\s;&|]+))""")
_OUTPUT_SETTING = re.compile(r"""\boutDir:\s*(?:"([^"]+)"|'([^']+)')""")


def find_package_manager(project: Path) -> tuple[PackageManager, Path]:
    """The manager of the nearest lock file, and that file's folder, which in a monorepo is further up."""
    root = checkout_root(project)
    for folder in (project, *project.parents):
        for lock, manager in _MANAGERS.items():
            if folder.is_relative_to(root) and any(folder.glob(lock)):
                return manager, folder
    return PackageManager(("npm install",), "npm run", "npx"), project


def find_build(project: Path, manager: PackageManager) -> Build | None:
    manifest = _read_manifest(project / "package.json")
    for tool in CATALOGS:
        for name, script in manifest["scripts"].items():
            found = re.search(rf"(?<![\w:-])({tool.kind} build|(?<!run )build-{tool.kind})\b.*", str(script))
            if found:
                return _build(f"{manager.run} {name}", found[0], tool, project)
    for tool in CATALOGS:
        is_installed = any(package.lstrip("@").split("/")[0] == tool.kind for package in manifest["packages"])
        if is_installed or _settings(tool, project):
            return _build(f"{manager.execute} {tool.kind} build", "", tool, project)
    return None


def _settings(tool: Catalog, project: Path) -> list[Path]:
    return sorted([*project.glob(f"{tool.kind}.config.*"), *project.glob(f".{tool.kind}/config.*")])


def _build(command: str, script: str, tool: Catalog, project: Path) -> Build:
    settings = "".join(
        file.read_text(encoding="utf-8", errors="replace") for file in _settings(tool, project)
    )
    found = _OUTPUT_FLAG.search(script) or _OUTPUT_SETTING.search(settings)
    output = next(filter(None, found.groups())) if found else tool.output_folder
    return Build(command, output, output_is_stated=found is not None)


def _read_manifest(path: Path) -> dict[str, dict[str, Any]]:
    try:
        manifest = json.loads(path.read_bytes()) if path.exists() else {}
        return {
            "scripts": {**manifest.get("scripts", {})},
            "packages": {**manifest.get("dependencies", {}), **manifest.get("devDependencies", {})},
        }
    except (ValueError, TypeError, AttributeError) as error:
        raise StoryshotError(f"{path} is not a valid package.json ({error}). Fix it first.") from error
