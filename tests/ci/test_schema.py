import json

import jsonschema
import pytest
import yaml
from pydantic import ValidationError

from scripts.generate_docs import generated_files
from storyshot.config import Config
from storyshot.config.schema import config_schema
from tests.support.cli import storyshot

VALIDATOR = jsonschema.Draft7Validator(config_schema())


def test_the_committed_schema_and_option_reference_are_current():
    for path, text in generated_files().items():
        assert path.read_text(encoding="utf-8") == text, "Run `python scripts/generate_docs.py`."


def test_the_command_prints_a_valid_schema():
    printed = json.loads(storyshot("schema").stdout)
    jsonschema.Draft7Validator.check_schema(printed)
    assert printed == VALIDATOR.schema


@pytest.mark.parametrize(
    "text",
    [
        "",
        "modes: {light: {}, plain: null, kept: true, dropped: false}",
        "modes: {dark: {color_scheme: dark, globals: {theme: [1, {a: b}]}, stories: 'a-*'}}",
        "modes: {phone: {viewport: 375x667, deviceScaleFactor: 2, hasTouch: true}}",
        "{viewport: 375, delay: 1.5s, timeout: 300ms}",
        "{viewport: {width: 375}, delay: 200, skip: Not yet, waitFor: '#ready'}",
        "{ignore: .timestamp, redact: .email}",
        "ignore: [.timestamp, {x: 1, y: 2, width: 3, height: 4}]",
        "ignore: {selector: .ad, expires: '2030-01-01'}",
        "stories: {'charts-*': {compare: {maxDiffPixels: 3}}, empty: null}",
        "{network: {block: example.com, allow: [a, b]}, basicAuth: {username: a, password: 1234}}",
    ],
)
def test_the_schema_takes_what_the_config_takes(text):
    Config.model_validate(yaml.safe_load(text))
    VALIDATOR.validate(yaml.safe_load(text))


@pytest.mark.parametrize(
    "text",
    [
        "dealy: 200",
        "delay: -1",
        "delay: soon",
        "viewport: wide",
        "modes: {dark: {colorScheme: black}}",
        "compare: {threshold: 2}",
        "quarantine: {reason: Flaky}",
        "ignore: [{selecter: .ad}]",
    ],
)
def test_the_schema_refuses_what_the_config_refuses(text):
    with pytest.raises(ValidationError):
        Config.model_validate(yaml.safe_load(text))
    assert not VALIDATOR.is_valid(yaml.safe_load(text))
