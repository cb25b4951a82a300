import json
import re
import shutil
from pathlib import Path
from xml.etree import ElementTree

import jsonschema
import pytest
import xmlschema
from hypothesis import example, given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from storyshot.report import annotations, junit, markdown, sarif
from storyshot.report.facts import Artifact, Context
from storyshot.results import Finding, Results, Shot
from tests.support.cli import storyshot
from tests.support.results import typical_run

SCHEMAS = Path(__file__).parent / "schemas"
JUNIT = xmlschema.XMLSchema(SCHEMAS / "junit-10.xsd")
SARIF = jsonschema.Draft4Validator(json.loads((SCHEMAS / "sarif-2.1.0-rtm.5.json").read_bytes()))
HERE = Context()


def shot(key, status, **fields):
    mode, _, story = key.partition("/")
    return Shot(key=key, story=story, mode=mode, status=status, **{"file": "./src/A.stories.tsx"} | fields)


CONTRAST = Finding(kind="a11y", rule="color-contrast", message="Too faint", element="p", gates=True)
OVERFLOW = Finding(kind="overflow", rule="horizontal", message="40 px too wide")
RUN = Results(
    storyshot="1.0",
    warnings=["The mode dark changes nothing."],
    shots=[
        shot("light/button", "changed", causes=["color #000 → #111"], diff_pixels=1200, line=7),
        shot("dark/button", "changed", causes=["color #000 → #111"], diff_pixels=1),
        shot("light/form", "error", error="Play failed"),
        shot("light/gone", "removed", file=None),
        shot("light/spinner", "flaky", quarantine="Never rests"),
        shot("light/faint", "passed", findings=[CONTRAST]),
        shot("light/wide", "passed", findings=[OVERFLOW]),
        shot("light/map", "skipped"),
        shot("light/input", "passed"),
    ],
)


def test_markdown_gives_causes_findings_quarantines_and_the_way_to_review():
    artifact = Artifact("shots", "https://github.com/acme/ui/artifacts/9", "github.com/acme/ui", "42", "1")
    assert markdown.render(RUN, Context("my ui", artifact, ("--config=a.yaml",))) == (
        "## storyshot: 5 shots need a person\n\n"
        "1 error, 1 flaky, 2 changed, 1 removed, 1 skipped, 3 passed.\n\n"
        "To review them, download [the results](https://github.com/acme/ui/artifacts/9) "
        "into your checkout:\n\n"
        "```sh\n"
        "cd 'my ui'\n"
        "gh run download 42 --repo github.com/acme/ui --name shots --dir shots-42-1\n"
        "storyshot review --config=a.yaml --from shots-42-1\n"
        "```\n\n"
        "### Needs a person\n\n"
        "- **Error**: `light/form`\n  - `Play failed`\n"
        "- **Changed**: `dark/button` (1 pixel), `light/button` (1,200 pixels)\n  - `color #000 → #111`\n"
        "- **Removed**: `light/gone`\n"
        "- `a11y`: `light/faint`\n  - `a11y/color-contrast at p: Too faint`\n\n"
        "### In quarantine\n\n"
        "- **Flaky**: `light/spinner`\n  - `Never rests`\n\n"
        "### Findings that do not gate\n\n"
        "- `overflow`: `light/wide`\n  - `overflow/horizontal: 40 px too wide`\n\n"
        "### Warnings\n\n"
        "- `The mode dark changes nothing.`\n"
    )


def test_markdown_of_a_green_run_is_two_lines():
    results = Results(shots=[shot("light/input", "passed")])
    assert markdown.render(results, HERE) == "## storyshot: passed\n\n1 passed.\n"


def test_junit_fails_exactly_the_shots_that_fail_the_run():
    text = junit.render(RUN, HERE)
    JUNIT.validate(text)
    root = ElementTree.fromstring(text)
    assert {case.get("name"): [part.tag for part in case] for case in root.iter("testcase")} == {
        "light/button": ["failure"],
        "dark/button": ["failure"],
        "light/form": ["error"],
        "light/gone": ["failure"],
        "light/spinner": ["skipped"],
        "light/faint": ["failure"],
        "light/wide": ["system-out"],
        "light/map": ["skipped"],
        "light/input": [],
    }
    assert (root.get("tests"), root.get("failures"), root.get("errors")) == ("9", "4", "1")
    assert "color #000 → #111" in text


def test_sarif_holds_shots_and_findings_on_their_story_files():
    log = json.loads(sarif.render(RUN, Context("my ui")))
    SARIF.validate(log)
    results = log["runs"][0]["results"]
    assert [(result["ruleId"], result["level"], "suppressions" in result) for result in results] == [
        ("visual/error", "error", False),
        ("visual/changed", "error", False),
        ("visual/changed", "error", False),
        ("visual/removed", "error", False),
        ("a11y/color-contrast", "error", False),
        ("visual/flaky", "warning", True),
        ("overflow/horizontal", "warning", False),
    ]
    assert results[2]["locations"][0]["physicalLocation"] == {
        "artifactLocation": {"uri": "my%20ui/src/A.stories.tsx"},
        "region": {"startLine": 7},
    }
    assert len({result["partialFingerprints"]["primaryLocationLineHash"] for result in results}) == 7


def test_a_story_gets_one_annotation_at_the_level_of_its_worst_shot():
    lines = annotations.render(RUN, Context("ui")).splitlines()
    assert [line.split()[0] for line in lines] == ["::error"] * 4 + ["::warning", "::notice"]
    assert lines[1] == (
        "::error file=ui/src/A.stories.tsx,line=1,title=changed%3A dark/button::"
        "The shot differs from its baseline (1 pixel).%0Acolor #000 → #111%0AAlso: light (changed)."
    )
    assert lines[2].startswith("::error title=removed%3A light/gone::")


@pytest.mark.parametrize("file", ["../../a.tsx", "/src/a.tsx", r"C:\src\a.tsx"])
def test_a_file_outside_the_repository_is_not_named(file):
    assert Context("ui").source(shot("light/a", "new", file=file)) is None


def test_ten_thousand_failures_stay_within_githubs_limits():
    long = "界" * 600
    shots = [shot(f"light/{number}", "error", error=f"{number} {long}") for number in range(10_000)]
    shots += [shot(f"dark/{number}", "flaky", quarantine=f"{number} {long}") for number in range(50)]
    shots += [shot(f"rtl/{number}{long}", "passed", findings=[OVERFLOW]) for number in range(50)]
    results = Results(shots=shots, warnings=[long] * 100)

    summary = markdown.render(results, HERE)
    assert len(summary.encode()) < markdown.MAX_BYTES
    listed, left = summary.count("**Error**"), re.search(r"([\d,]+) more shots", summary)[1]
    assert listed + int(left.replace(",", "")) == 10_000
    assert "### Warnings" in summary

    errors = [line for line in annotations.render(results, HERE).splitlines() if line.startswith("::error")]
    assert len(errors) == 10
    assert errors[-1].endswith("9,991 more stories. See the summary.")

    text = sarif.render(results, HERE)
    run = json.loads(text)["runs"][0]
    assert len(text) < 10_000_000
    assert 1000 < len(run["results"]) <= 5000
    assert "did not fit" in run["invocations"][0]["toolExecutionNotifications"][-1]["message"]["text"]

    assert ElementTree.fromstring(junit.render(results, HERE)).get("errors") == "10000"


PIECES = ["`", "```", "\n", "\r", "\n::error::", "##[error]", "@octocat", "#12", "<b>", "](", "[a](b)", "]]>"]
PIECES += ["**", "|", "\\", "%0A", ",", "::", "\x00", "\x1b[31m", "\uffff", "\u2028", "{0}", " ", "-->"]


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=8).map("".join))
@example("".join(PIECES))
def test_text_from_a_story_stays_text(text):
    finding = Finding(kind=text, rule=text, message=text, element=text, help_url=text, gates=True)
    fields = {"key": text, "story": text, "mode": text, "title": text, "file": text, "notes": [text]}
    results = Results(
        warnings=[text],
        shots=[
            Shot(status="error", error=text, causes=[text], moved_from=text, **fields),
            Shot(status="passed", findings=[finding], quarantine=text, **fields),
        ],
    )
    reports = [report.render(results, HERE) for report in (markdown, junit, sarif, annotations)]
    assert not any("##[" in report for report in reports)
    assert not any(re.search(r"^\s*::", report, re.MULTILINE) for report in reports[:3])

    blocks = MarkdownIt().parse(reports[0])
    spans = [span for block in blocks for span in block.children or []]
    assert {span.type for span in spans} <= {"text", "code_inline", "strong_open", "strong_close"}
    assert re.fullmatch(r"[A-Za-z1 :,.]*", "".join(span.content for span in spans if span.type == "text"))
    assert [block.type for block in blocks if block.content and not block.children] == ["fence"]

    JUNIT.validate(reports[1])
    SARIF.validate(json.loads(reports[2]))
    command = r"::(error|warning) (file=[^:,\n]+,line=1,)?title=[^:,\n]+::[^\r\n]*\n"
    assert re.fullmatch(f"({command}){{2}}", reports[3])


def test_the_command_reads_a_folder_or_a_zip_and_writes_to_stdout_or_a_file(tmp_path):
    run = typical_run(tmp_path)
    printed = storyshot("report", cwd=tmp_path)
    assert (printed.returncode, printed.stderr) == (0, "")
    assert "background-color #2563eb → #1d4ed8" in printed.stdout

    archive = shutil.make_archive(tmp_path / "artifact", "zip", run.folder.path)
    written = storyshot("report", "--format=junit", "--from", archive, "--output=out/a.xml", cwd=tmp_path)
    assert (written.returncode, written.stdout) == (0, "")
    JUNIT.validate(tmp_path / "out/a.xml")


def test_the_command_writes_over_no_baseline(tmp_path):
    baseline = typical_run(tmp_path).store.path("light/input--empty")
    before = baseline.read_bytes()
    assert storyshot("report", "--output", baseline, cwd=tmp_path).returncode == 2
    assert baseline.read_bytes() == before
