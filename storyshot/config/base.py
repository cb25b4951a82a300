"""What every part of the configuration shares: spelling, strictness and error messages."""

from difflib import get_close_matches
from typing import Any

from pydantic import BaseModel, ConfigDict, ValidationError, model_validator
from pydantic.alias_generators import to_snake


class Settings(BaseModel):
    """Takes keys in snake_case or camelCase, and refuses an unknown one by naming the nearest."""

    model_config = ConfigDict(
        extra="forbid",
        frozen=True,
        defer_build=True,
        use_attribute_docstrings=True,
        hide_input_in_errors=True,
        coerce_numbers_to_str=True,
        serialize_by_alias=True,
        allow_inf_nan=False,
    )

    @classmethod
    def expand(cls, value: Any) -> Any:
        """Turn a short form, such as `375x667`, into the keys it stands for."""
        return {} if value is None else value

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, value: Any) -> Any:
        value = cls.expand(value)
        if not isinstance(value, dict):
            return value
        known = [field.alias or name for name, field in cls.model_fields.items()]
        spelt: dict[str, Any] = {}
        for key, item in value.items():
            name = key if key in known else to_snake(str(key))
            if name not in known:
                near = get_close_matches(name, known, n=1, cutoff=0.5)
                hint = f"Did you mean {near[0]!r}?" if near else f"The keys are {', '.join(known)}."
                raise ValueError(f"unknown key {key!r}. {hint}")
            if name in spelt:
                raise ValueError(f"{name!r} is given twice. Keep one.")
            spelt[name] = item
        # YAML reads `modes:` as null once all below it is commented out.
        collections = {name for name, field in cls.model_fields.items() if field.default in ([], {})}
        return {name: item for name, item in spelt.items() if item is not None or name not in collections}


def describe(error: ValidationError) -> str:
    """Each problem with its place, in one line. Values are left out, since they may be secret."""
    problems = []
    for problem in error.errors():
        place = ".".join(str(part) for part in problem["loc"])
        message = problem["msg"].removeprefix("Value error, ").split(" or instance of ")[0].rstrip(".?")
        problems.append((f"{place}: " if place else "") + message + ("?" if "Did you" in message else "."))
    return " ".join(dict.fromkeys(problems))
