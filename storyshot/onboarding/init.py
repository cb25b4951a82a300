"""Writes a project's first config and workflow."""

import os
import re
import shutil
import subprocess
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import yaml
from jinja2 import Environment, PackageLoader, StrictUndefined

from storyshot import catalogs
from storyshot.checkout import checkout_root, place_in_checkout
from storyshot.config import Config, find_config, load_config
from storyshot.errors import StoryshotError
from storyshot.onboarding.project import Build, find_build, find_package_manager
from storyshot.onboarding.workflows import PLACEHOLDER, find_workflows, workflows_folder


def set_up(catalog: str | None = None, action: str | None = None) -> Iterator[str]:
    """Set up the working folder, and say what was done and what is left to do."""
    if action and not re.fullmatch(r"[\w.-]+/[\w./-]+@[\w./-]+", action):
        raise StoryshotError(f"--action is {action!r}. Write it as OWNER/REPO@REF.")
    project = Path.cwd().resolve()
    root, place = checkout_root(project), place_in_checkout(project)
    manager, packages = find_package_manager(project)
    build = find_build(project, manager)
    config = load_config(catalog=catalog)
    catalog = _find_catalog(config, build)

    yield _create(find_config() or Path("storyshot.yaml"), _render("storyshot.yaml", catalog=catalog))

    # Each project of a monorepo gets a workflow, a check and an artifact of its own.
    name = "storyshot" if place == "." else "storyshot-" + re.sub(r"\W+", "-", place, flags=re.ASCII)
    existing = [file for file, text in find_workflows(root).items() if place == "." or place in text]
    workflow = existing[0] if existing else workflows_folder(root) / f"{name}.yml"
    is_new = not workflow.exists()
    text = _render(
        "workflow.yml",
        name=name,
        branch=_main_branch(project),
        node_file=next((file for file in (".nvmrc", ".node-version") if (root / file).exists()), None),
        install=manager.install,
        install_in=place_in_checkout(packages),
        build=build and build.command,
        place=place,
        action=action or PLACEHOLDER,
        is_placeholder=not action,
    )
    yield _create(workflow, text)

    steps = [f"Build the catalog: {build.command}"] if build else []
    steps.append("Try it: storyshot run, then storyshot review")
    if is_new and not action:
        steps.append(
            f"Fill in {PLACEHOLDER} in the workflow. It is a placeholder for storyshot's repository."
        )
    if is_new and not build:
        steps.append("Add the step that builds or deploys the catalog to the workflow.")
    steps.append("Open a pull request, and accept its first run's shots with the commands in the summary.")
    steps.append(f"Make the `{name}` check required.")
    yield "\nNext:"
    yield from (f"{number}. {step}" for number, step in enumerate(steps, 1))


def _find_catalog(config: Config, build: Build | None) -> str:
    if config.server:
        return config.server.url
    if config.catalog:
        return config.catalog
    if build and build.output_is_stated:
        return build.output
    with suppress(StoryshotError):
        return Path(os.path.relpath(catalogs.locate(config))).as_posix()
    if build:
        return build.output
    raise StoryshotError(
        "Found no Storybook, Ladle or Histoire here. "
        "Run `storyshot init` beside its package.json, or name its built folder or URL."
    )


def _main_branch(project: Path) -> str:
    if git := shutil.which("git"):
        refs = ["refs/remotes/origin/HEAD", "refs/heads/main", "refs/heads/master"]
        for ref in refs:
            query = [git, "rev-parse", "--verify", "--quiet", "--abbrev-ref", ref]
            answer = subprocess.run(query, cwd=project, capture_output=True, encoding="utf-8", check=False)
            if answer.returncode == 0:
                return answer.stdout.strip().removeprefix("origin/")
    return "main"


def _scalar(value: str) -> str:
    """YAML for a string, quoted only if it must be."""
    return yaml.safe_dump([value], default_flow_style=True, allow_unicode=True, width=2**16).strip()[1:-1]


def _render(template: str, **values: object) -> str:
    # Workflows have their own use for {{ }}.
    templates = Environment(
        loader=PackageLoader("storyshot.onboarding"),
        variable_start_string="<<",
        variable_end_string=">>",
        finalize=_scalar,
        undefined=StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    return templates.get_template(f"{template}.jinja").render(values)


def _create(path: Path, text: str) -> str:
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        with path.open("x", encoding="utf-8", newline="\n") as file:
            file.write(text)
    except FileExistsError:
        return f"Kept {os.path.relpath(path)}, which exists."
    return f"Wrote {os.path.relpath(path)}."
