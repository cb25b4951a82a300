"""JUnit XML: a suite for each mode, a test case for each shot."""

from collections import defaultdict
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from storyshot.report import facts
from storyshot.report.facts import Context
from storyshot.results import Results, Shot


def render(results: Results, context: Context) -> str:
    modes: dict[str, list[Shot]] = defaultdict(list)
    for shot in results.shots:
        modes[shot.mode].append(shot)

    root = Element("testsuites", name="storyshot", time=f"{results.seconds:.0f}")
    for mode, shots in modes.items():
        suite = SubElement(root, "testsuite", name=facts.plain(mode))
        suite.extend(_case(shot, context) for shot in shots)
        suite.attrib |= _totals(suite) | {"skipped": str(len(suite.findall("*/skipped")))}
    root.attrib |= _totals(root)
    indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(root, encoding="unicode")}\n'


def _totals(parent: Element) -> dict[str, str]:
    tags = {"tests": "testcase", "failures": "failure", "errors": "error"}
    return {name: str(len(parent.findall(f".//{tag}"))) for name, tag in tags.items()}


def _case(shot: Shot, context: Context) -> Element:
    group = context.source(shot) or facts.plain(shot.title) or "storyshot"
    case = Element("testcase", name=facts.plain(shot.key), classname=group)
    lines = facts.describe_shot(shot)
    if shot.fails:
        tag = "error" if shot.status == "error" else "failure"
        message = " ".join(lines[:2])
        SubElement(case, tag, type=facts.label(shot), message=message).text = "\n".join(lines)
    elif shot.needs_attention or shot.status == "skipped":
        # A quarantined shot did not pass, and must not fail whatever reads this file.
        SubElement(case, "skipped").text = "\n".join(lines)
    elif len(lines) > 1:
        SubElement(case, "system-out").text = "\n".join(lines)
    return case
