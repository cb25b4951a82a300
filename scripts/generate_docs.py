"""Write storyshot.schema.json and docs/options.md from the config's models.

Usage: python scripts/generate_docs.py
"""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from storyshot.config import Config, Mode, ShotOptions, StoryOptions
from storyshot.config.schema import config_schema, config_schema_text

ROOT = Path(__file__).resolve().parent.parent

Schema = dict[str, Any]

INTRODUCTION = """\
# Options

<!-- Made from storyshot/config by scripts/generate_docs.py. Edit the models, then run that script. -->

Every key of `storyshot.yaml` and of a story's `parameters.storyshot` (`meta.storyshot` in Ladle and
Histoire). Keys may be in snake_case or camelCase. An unknown key is an error. A duration is a number of
milliseconds, or text such as `2s`.

For completion in an editor that uses the YAML language server, save the schema with
`storyshot schema > storyshot.schema.json` and start the config with this line:

```yaml
# yaml-language-server: $schema=storyshot.schema.json
```
"""
SHARED = "It also takes the [shot options](#shot-options)."


def long_form(model: Schema) -> Schema:
    return next((form for form in model.get("anyOf", [model]) if "properties" in form), {})


def heading(model: str) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z])", " ", model).capitalize()


def describe_type(schema: Schema, models: dict[str, Schema]) -> str:
    """What a value may be, in words."""
    if "$ref" in schema:
        name = schema["$ref"].rpartition("/")[2]
        link = f"[{heading(name).lower()}](#{heading(name).lower().replace(' ', '-')})"
        return link if long_form(models[name]) else "any value"
    if forms := schema.get("anyOf") or schema.get("oneOf"):
        forms = [form for form in forms if form and form.get("type") != "null"]
        if len(forms) == 2 and forms[0].get("items") == forms[1]:
            return f"{describe_type(forms[1], models)}, or a list of them"
        if any(form.get("title") == "duration" for form in forms):
            return "duration"
        words = (describe_type(form, models) for form in forms)
        return " or ".join(dict.fromkeys(words))
    if values := schema.get("enum") or ([schema["const"]] if "const" in schema else []):
        return ", ".join(f"`{value}`" for value in values)
    if schema.get("type") == "array":
        return f"list of {describe_type(schema.get('items', {}), models)}"
    if isinstance(values := schema.get("additionalProperties"), dict):
        return f"map of names to {describe_type(values, models)}"
    kinds = schema.get("type", "any value")
    kind: str = kinds[0] if isinstance(kinds, list) else kinds
    name = "date" if schema.get("format") == "date" else "text" if kind == "string" else kind
    low, high = schema.get("minimum"), schema.get("maximum")
    return name + ("" if low is None else f" from {low:g}") + ("" if high is None else f" to {high:g}")


def table(model: Schema, names: list[str], models: dict[str, Schema]) -> str:
    rows = [["Key", "Value", "Default", "Meaning"], ["---"] * 4]
    for name in names:
        field = model["properties"][name]
        default = field.get("default")
        shown = (
            ""
            if default in (None, [], {})
            else f"`{default if isinstance(default, str) else json.dumps(default)}`"
        )
        meaning = " ".join(field.get("description", "").split())
        required = name in model.get("required", [])
        rows.append([f"`{name}`", describe_type(field, models), "required" if required else shown, meaning])
    return "\n".join("| " + " | ".join(cell.replace("|", "\\|") for cell in row) + " |" for row in rows)


def sections() -> Iterator[str]:
    schema = config_schema()
    models, top = schema["$defs"], long_form(schema)
    shot, story, mode, project = (
        [field.alias or name for name, field in model.model_fields.items()]
        for model in (ShotOptions, StoryOptions, Mode, Config)
    )
    yield "## Project\n\nOnly at the top of the file. Paths are relative to the file."
    yield table(top, [name for name in project if name not in story], models)
    yield "## Shot options\n\nAt the top of the file, in a mode, in a rule or in a story."
    yield table(top, shot, models)
    yield f"## Story options\n\nWhat the top of the file, a rule or a story says. {SHARED}"
    yield table(top, [name for name in story if name not in shot], models)
    yield f"## Mode\n\nOne way to show a story. {SHARED}"
    yield table(long_form(models["Mode"]), [name for name in mode if name not in shot], models)

    for name, model in models.items():
        if name not in ("Mode", "StoryOptions") and (form := long_form(model)):
            yield f"## {heading(name)}"
            if description := form.get("description"):
                yield " ".join(description.split())
            others = [
                other for other in model.get("anyOf", []) if other.get("type") not in (None, "null", "object")
            ]
            if others:
                words = (other.get("title") or describe_type(other, models) for other in others)
                yield f"Short form: {' or '.join(words)}."
            inherited = story if set(story) <= set(form["properties"]) else []
            yield table(form, [key for key in form["properties"] if key not in inherited], models)


def generated_files() -> dict[Path, str]:
    return {
        ROOT / "storyshot.schema.json": config_schema_text(),
        ROOT / "docs" / "options.md": "\n\n".join([INTRODUCTION.strip(), *sections()]) + "\n",
    }


if __name__ == "__main__":
    for path, text in generated_files().items():
        path.write_text(text, encoding="utf-8", newline="\n")
