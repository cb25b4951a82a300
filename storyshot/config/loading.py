"""Finds, reads and checks the config file."""

import re
from pathlib import Path
from typing import Any

import yaml
from pydantic import ValidationError

from storyshot.config.base import describe
from storyshot.config.project import Config
from storyshot.errors import StoryshotError

CONFIG_NAMES = ("storyshot.yaml", "storyshot.yml")
MAX_BYTES = 2**20
MAX_VALUES = 200_000

_YAML = "tag:yaml.org,2002:"


class _Loader(yaml.SafeLoader):
    """Reads scalars as YAML 1.2 does: `no` is Norwegian, `0x600` and `007` are text, dates stay text."""


_Loader.yaml_implicit_resolvers = {}
for _tag, _pattern in {
    "null": r"~|null|Null|NULL|",
    "bool": r"true|True|TRUE|false|False|FALSE",
    "int": r"-?(0|[1-9]\d*)",
    "float": r"-?(\d+\.\d*|\.\d+)",
    "merge": r"<<",
}.items():
    _Loader.add_implicit_resolver(_YAML + _tag, re.compile(rf"({_pattern})\Z"), None)


def _check_nodes(root: yaml.Node) -> None:
    """Refuse repeated keys, and aliases that multiply into more than any real config holds."""
    waiting = [root]
    for _ in range(MAX_VALUES):
        if not waiting:
            return
        node = waiting.pop()
        if isinstance(node, yaml.SequenceNode):
            waiting += node.value
        elif isinstance(node, yaml.MappingNode):
            seen: set[str] = set()
            for key, value in node.value:
                if not isinstance(key, yaml.ScalarNode) or key.value in seen:
                    problem = f"{key.value!r} is given twice" if key.id == "scalar" else "a key must be text"
                    raise yaml.MarkedYAMLError(problem=problem, problem_mark=key.start_mark)
                seen.add(key.value)
                if key.tag != _YAML + "merge":
                    key.tag = _YAML + "str"
                waiting.append(value)
        if len(waiting) > MAX_VALUES:
            break
    raise yaml.YAMLError(f"its aliases expand to over {MAX_VALUES:,} values")


def _parse(path: Path) -> Any:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise StoryshotError(f"{path} is over the limit of 1 MiB. Check that it is the config file.")
        loader = _Loader(path.read_bytes())
        node = loader.get_single_node()
        if node is None:
            return {}
        _check_nodes(node)
        return loader.construct_document(node)
    except OSError as error:
        raise StoryshotError(f"Cannot read {path}: {error.strerror}. Check the path.") from error
    except yaml.reader.ReaderError as error:
        raise StoryshotError(f"{path} is not plain UTF-8 text. Save it as UTF-8.") from error
    except yaml.MarkedYAMLError as error:
        line = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
        raise StoryshotError(
            f"{path}{line}: {error.problem}. Indent with spaces, quote text that starts with a sign, "
            "and give each key once."
        ) from error
    except (ValueError, LookupError, AttributeError) as error:
        raise StoryshotError(f"{path} has a value that does not fit its `!!` tag. Remove the tag.") from error
    except RecursionError as error:
        raise StoryshotError(f"{path} is nested too deeply. Simplify it.") from error
    except yaml.YAMLError as error:
        raise StoryshotError(f"{path} cannot be read as YAML: {error}. Simplify it.") from error


def find_config(folder: Path = Path()) -> Path | None:
    found = [folder / name for name in CONFIG_NAMES if (folder / name).exists()]
    if len(found) > 1:
        raise StoryshotError(f"Both {found[0]} and {found[1]} exist. Keep one, or choose with --config.")
    return found[0] if found else None


def _validate(content: Any, source: object) -> Config:
    if not isinstance(content, dict | None):
        raise StoryshotError(f"{source} holds no settings. Write each as `key: value`.")
    try:
        config = Config.model_validate(content)
    except ValidationError as error:
        raise StoryshotError(f"{source}: {describe(error)}") from error
    if config.browser in ("firefox", "webkit"):
        raise StoryshotError(
            f"{source}: at the top, `browser` names a Chromium executable. "
            f"Put `browser: {config.browser}` in a mode."
        )
    return config


def load_config(path: Path | str | None = None, **overrides: Any) -> Config:
    """Read `path`, else the config in the working folder, else nothing.

    Paths in the file are relative to the file. Overrides that are not None win, with paths as they are.
    """
    file = Path(path) if path else find_config()
    config = _validate(_parse(file) if file else {}, file)
    root = (file.parent if file else Path()) / config.root
    placed: dict[str, Any] = {name: root / getattr(config, name) for name in ("baselines", "out", "cache")}
    if config.catalog and "://" not in config.catalog:
        placed["catalog"] = str(root / config.catalog)
    if config.browser and Path(config.browser).name != config.browser:
        placed["browser"] = str((root / config.browser).absolute())
    given = {
        name: str(value) if isinstance(value, Path) else value
        for name, value in overrides.items()
        if value is not None
    }
    checked = _validate(given, "The overrides")
    winning = {name: getattr(checked, name) for name in checked.model_fields_set}
    return config.model_copy(update=placed | {"root": root} | winning)
