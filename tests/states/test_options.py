"""How steps, mocks and audits are written and combined. No browser runs here."""

import re
import subprocess
import sys
from datetime import date

import pytest
from pydantic import ValidationError

from storyshot.capture import emulation
from storyshot.capture.mocks import hanging_patterns
from storyshot.config import Config, describe
from storyshot.plan import PlanError, plan_story
from storyshot.secrets import Secrets, without_tokens
from storyshot_discovery import Story

STORY = Story("button--primary", "Button", "Primary", "Button.stories.tsx")


def settings(config, **parameters):
    plan = plan_story(Config.model_validate(config), STORY, {"parameters": parameters}, date(2030, 1, 1))
    return plan.shots[0].settings


def test_the_steps_of_a_mode_come_after_the_story_s_own():
    config = {"steps": {"click": "#consent"}, "modes": {"hover": {"steps": {"hover": "button"}}}}
    steps = settings(config, storyshot={"steps": [{"waitFor": ".menu"}]}).steps
    assert [*map(str, steps)] == ["click #consent", "wait_for .menu", "hover button"]


def test_storycap_s_parameters_become_steps():
    steps = settings({}, screenshot={"hover": ".a", "click": ".b", "focus": ""}).steps
    assert [*map(str, steps)] == ["hover .a", "click .b"]


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ({"steps": [{"hover": "a", "click": "a"}]}, "exactly one of"),
        ({"steps": [{"hovr": "a"}]}, "Did you mean 'hover'?"),
        ({"steps": [{"click": {"name": "Save"}}]}, "`name` goes with `role`"),
        ({"steps": [{"fill": {"value": "a"}}]}, "give a selector"),
        ({"steps": [{"use": "logon"}], "step_lists": {"login": []}}, "Did you mean 'login'?"),
        ({"step_lists": {"a": [{"use": "a"}]}}, "uses itself"),
        ({"mocks": [{"url": "/a", "json": [], "hang": True}]}, "only one of"),
        ({"pages": {"paths": {"/about": "/about"}}}, "hold a slash"),
    ],
)
def test_a_mistake_is_named(config, message):
    with pytest.raises(ValidationError) as caught:
        Config.model_validate(config)
    assert message in describe(caught.value)


def test_a_story_cannot_read_the_environment():
    with pytest.raises(PlanError, match="cannot read"):
        settings({}, storyshot={"steps": [{"navigate": "/?stolen=${HOME}"}]})


def test_audits_merge_and_can_be_turned_off_and_on():
    config = {"a11y": {"impact": "serious", "accept": "label"}}
    audit = settings(config, storyshot={"a11y": {"accept": "list"}}).audit
    assert (audit.impact, [one.rule for one in audit.accept]) == ("serious", ["label", "list"])
    assert settings(config, storyshot={"a11y": False}).audit is None
    assert settings({"a11y": False}, storyshot={"a11y": {}}).audit


def test_a_baseline_cannot_tell_what_was_typed():
    one, other = (settings({"steps": {"fill": {"label": "PIN", "value": pin}}}) for pin in ("123", "456"))
    assert emulation.description(one) == emulation.description(other) != emulation.description(settings({}))


def test_a_url_that_a_later_mock_answers_does_not_hang():
    mocks = settings({"mocks": [{"url": "/api/*", "hang": True}, {"url": "/api/me", "json": {}}]}).mocks
    [pattern] = hanging_patterns(mocks)
    assert re.search(pattern, "http://host/api/users")
    assert not re.search(pattern, "http://host/api/me?full=1")


def test_only_tokens_leave_an_address():
    url = "/css?family=Inter:wght@400&author=ann&apiKey=abc&X-Amz-Signature=def"
    assert without_tokens(url) == "/css?family=Inter:wght@400&author=ann&apiKey=hidden&X-Amz-Signature=hidden"


def test_one_shot_s_secrets_do_not_change_another_s_baseline():
    run = Secrets()
    run.add(["credential"])
    run.for_shot().add(["admin"])
    assert run.for_shot().scrub("admin credential") == "admin [hidden]"
    assert run.scrub("admin credential") == "[hidden] [hidden]"


def test_json_stays_json():
    secrets = Secrets()
    secrets.add(["1280"])
    assert secrets.scrub_json('[1280,"p.1280"]') == '[1280,"p.[hidden]"]'


def test_a_run_without_these_features_imports_none_of_them():
    code = "import sys, storyshot.runner.shooting; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert "storyshot.capture.camera" in loaded
    assert not re.findall(
        r"capture\.(?:steps|mocks|har|inspecting)|accessibility|storyshot\S*\.pages", loaded
    )
