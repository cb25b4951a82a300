from storyshot.results import Finding
from storyshot.review.groups import group_shots
from tests.support.results import ResultsBuilder, typical_run


def test_a_run_becomes_a_few_decisions_worst_first(tmp_path):
    groups = group_shots(typical_run(tmp_path).folder.load())
    assert [(group.status, group.title, len(group.keys)) for group in groups] == [
        ("error", "The play function failed: expected 2 to be 3", 1),
        ("flaky", "spinner--endless", 1),
        ("changed", "button.primary: background-color #2563eb → #1d4ed8", 4),
        ("changed", "div.card: padding 8px → 12px; 14 elements below moved 8 px", 1),
        ("new", "Badge", 2),
        ("moved", "Renamed, with the same pixels", 1),
        ("removed", "Banner", 1),
    ]
    assert groups[2].keys[:2] == ["dark/button--primary", "light/button--primary"]


def test_a_token_is_named_without_its_elements(tmp_path):
    run = ResultsBuilder(tmp_path)
    run.changed("light/a", signature="s", causes=["button: background-color #2563eb → #1d4ed8"])
    run.changed("light/b", signature="s", causes=["a, b and 2 more: color #2563eb → #1d4ed8"])
    run.changed("light/c", signature="t", causes=["p: padding 8px → 12px; 2 elements below moved 8 px"])
    run.changed(
        "light/d", signature="t", causes=["p: gap 8px → 12px", "b: gap 8px → 12px", "3 elements moved 4 px"]
    )
    assert [group.title for group in group_shots(run.save())] == [
        "background-color, color #2563eb → #1d4ed8",
        "gap, padding 8px → 12px",
    ]


def test_a_shot_without_a_signature_or_with_more_to_it_stands_alone(tmp_path):
    run = ResultsBuilder(tmp_path)
    run.changed("light/a")
    run.changed("light/b")
    run.changed("light/c", signature="s")
    run.changed("light/d", signature="s", findings=[Finding(kind="a11y", rule="label", gates=True)])
    run.changed("light/e", signature="s", aria_diff='- button "Save"\n+ button')
    assert [len(group.keys) for group in group_shots(run.save())] == [1] * 5
