"""SARIF 2.1.0: a result for each shot that needs attention, and one for each finding."""

import hashlib
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any
from urllib.parse import quote

from storyshot.report import facts
from storyshot.report.facts import Context
from storyshot.results import Results, Shot
from storyshot.text import count

# GitHub shows 5,000 results of a run, and refuses a file over 10 MB after gzip.
MAX_RESULTS = 5_000
MAX_RESULT_BYTES = 9_000_000

# In a message, braces mark a placeholder and brackets a link.
_MESSAGE_ESCAPES = str.maketrans({"{": "{{", "}": "}}", "[": "\\[", "]": "\\]", "\\": "\\\\"})


@dataclass(frozen=True)
class _Problem:
    shot: Shot
    rule: str
    summary: str
    message: str
    gates: bool
    element: str | None = None
    help_url: str | None = None


def render(results: Results, context: Context) -> str:
    problems = [problem for shot in facts.by_urgency(results) for problem in _problems(shot)]
    problems.sort(key=lambda problem: not problem.gates)

    rules: dict[str, dict[str, Any]] = {}
    kept: list[dict[str, Any]] = []
    room = MAX_RESULT_BYTES
    for problem in problems[:MAX_RESULTS]:
        result, rule = _result(problem, context), _rule(problem)
        room -= len(json.dumps([result, rule]))
        if room < 0:
            break
        rules.setdefault(problem.rule, rule)
        kept.append(result)

    warnings = results.warnings[:50]
    if left_out := len(problems) - len(kept):
        warnings.append(f"{count(left_out, 'more result')} did not fit. They are in results.json.")
    notifications = [{"level": "warning", "message": _message(warning)} for warning in warnings]
    run = {
        "tool": {"driver": {"name": "storyshot", "version": results.storyshot, "rules": [*rules.values()]}},
        "invocations": [{"executionSuccessful": True, "toolExecutionNotifications": notifications}],
        "results": kept,
    }
    schema = "https://json.schemastore.org/sarif-2.1.0.json"
    return json.dumps({"$schema": schema, "version": "2.1.0", "runs": [run]}) + "\n"


def _problems(shot: Shot) -> Iterator[_Problem]:
    if shot.status not in ("passed", "skipped"):
        message = " ".join(facts.describe_status(shot))
        yield _Problem(shot, f"visual/{shot.status}", facts.MEANINGS[shot.status], message, shot.fails)
    for finding in shot.findings:
        rule = facts.plain(f"{finding.kind}/{finding.rule}", 200)
        gates = finding.gates and shot.fails
        message = facts.describe_finding(finding)
        yield _Problem(shot, rule, rule, message, gates, finding.element, finding.help_url)


def _message(text: str) -> dict[str, str]:
    return {"text": facts.plain(text, 1000).translate(_MESSAGE_ESCAPES)}


def _rule(problem: _Problem) -> dict[str, Any]:
    rule: dict[str, Any] = {"id": problem.rule, "shortDescription": _message(problem.summary)}
    if problem.help_url and re.fullmatch(r"https://[\w./?=&%-]+", problem.help_url, re.ASCII):
        rule["helpUri"] = problem.help_url
    return rule


def _result(problem: _Problem, context: Context) -> dict[str, Any]:
    shot = problem.shot
    # GitHub refuses a result without a file. A story that is gone may have none, but had a project.
    file = context.source(shot) or f"{context.project}/package.json".removeprefix("./")
    identity = json.dumps([shot.key, problem.rule, problem.element]).encode()
    result: dict[str, Any] = {
        "ruleId": problem.rule,
        "level": "error" if problem.gates else "warning",
        "message": _message(f"{shot.key}: {problem.message}"),
        "locations": [
            {
                "physicalLocation": {
                    "artifactLocation": {"uri": quote(file)},
                    "region": {"startLine": max(shot.line or 1, 1)},
                }
            }
        ],
        # The one fingerprint that GitHub reads. Left to itself it would take a line's modes for one alert.
        "partialFingerprints": {"primaryLocationLineHash": hashlib.sha256(identity).hexdigest()[:32]},
    }
    if shot.quarantine is not None:
        result["suppressions"] = [{"kind": "external", "justification": facts.plain(shot.quarantine)}]
    return result
