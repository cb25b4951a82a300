"""The config file's JSON Schema, made from the models.

pydantic describes the long form of each value. This adds what the validators also take: short forms and
camelCase. A validator that is not listed here is assumed to take anything, so that an editor never marks a
good config as wrong.
"""

import json
from collections.abc import Callable
from inspect import ismethod
from typing import Any

from pydantic.alias_generators import to_camel
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue
from pydantic_core import core_schema

from storyshot.config.base import Settings
from storyshot.config.project import Config

_BOUNDS = {"ge": "minimum", "le": "maximum", "gt": "exclusiveMinimum", "lt": "exclusiveMaximum"}
_TEXT = {"type": "string"}
_SIZE = {"type": "string", "pattern": r"^\s*\d+(px)?\s*([xX×]\s*\d+(px)?)?\s*$", "title": "`WIDTHxHEIGHT`"}
_DURATION = {"type": "string", "pattern": r"^\s*[\d.]+\s*m?s\s*$", "title": "duration"}

_SHORT_FORMS: dict[str, Callable[[JsonSchemaValue], list[JsonSchemaValue]]] = {
    "Settings.expand": lambda _: [{"type": "null"}],
    "Viewport.expand": lambda _: [_SIZE, {"type": "integer", "title": "a width"}],
    "Ignore.expand": lambda _: [_TEXT | {"title": "a selector"}],
    "Target.expand": lambda _: [_TEXT | {"title": "a selector"}],
    "Typing.expand": lambda _: [_TEXT | {"title": "the value"}],
    "Har.expand": lambda _: [_TEXT | {"title": "the path"}],
    "Page.expand": lambda _: [_TEXT | {"title": "the path"}],
    "Audit.expand": lambda _: [{"type": "boolean"}],
    "AcceptedViolation.expand": lambda _: [_TEXT | {"title": "the rule"}],
    "_as_list": lambda long: [long["items"]],
    "_as_milliseconds": lambda _: [_DURATION],
    "_as_mode": lambda _: [{"type": "boolean"}],
}


class _Generator(GenerateJsonSchema):
    def field_title_should_be_set(self, schema: Any) -> bool:
        return False

    def generate_inner(self, schema: Any) -> JsonSchemaValue:
        # pydantic leaves a bound that follows a validator under its Python name.
        return {_BOUNDS.get(key, key): value for key, value in super().generate_inner(schema).items()}

    def str_schema(self, schema: core_schema.StringSchema) -> JsonSchemaValue:
        text = super().str_schema(schema)
        # The models read a number as text, since YAML makes one of `password: 1234`.
        return {"type": ["string", "number"]} if text == _TEXT else text

    def function_before_schema(self, schema: core_schema.BeforeValidatorFunctionSchema) -> JsonSchemaValue:
        long = super().function_before_schema(schema)
        function = schema["function"]["function"]
        if ismethod(function) and function.__name__ == "_known_keys":
            return long  # It calls `expand`, which `model_schema` describes.
        return self._with_short_forms(long, function, {})

    def model_schema(self, schema: core_schema.ModelSchema) -> JsonSchemaValue:
        long, model = super().model_schema(schema), schema["cls"]
        if not issubclass(model, Settings):
            return long
        camel = {name: to_camel(name) for name in long["properties"] if "_" in name}
        if camel:
            # As patterns, so that editors check this spelling but suggest only the other.
            long["patternProperties"] = {f"^{camel[name]}$": long["properties"][name] for name in camel}
        for name in [name for name in long.get("required", []) if name in camel]:
            long["required"].remove(name)
            long.setdefault("allOf", []).append({"anyOf": [{"required": [n]} for n in (name, camel[name])]})
        return self._with_short_forms(long, model.expand, {"not": {"type": "object"}})

    def _with_short_forms(
        self, long: JsonSchemaValue, validator: Callable[..., Any], unknown: JsonSchemaValue
    ) -> JsonSchemaValue:
        forms = _SHORT_FORMS.get(validator.__qualname__)
        return self.get_union_of_schemas([long, *(forms(long) if forms else [unknown])])


def config_schema() -> JsonSchemaValue:
    schema = Config.model_json_schema(schema_generator=_Generator)
    return {"$schema": "http://json-schema.org/draft-07/schema#", **schema, "title": "storyshot.yaml"}


def config_schema_text() -> str:
    return json.dumps(config_schema(), indent=2, ensure_ascii=False) + "\n"
