"""A few rows of benchmarks/reuse_soundness.py, chosen to need one rebuild for each bundler."""

import pytest

from benchmarks.reuse_soundness import BUNDLERS, FOUND, LOGO, STORY, TEAM, WORD, public, verdicts


def captured(results):
    return {
        shot.story.removeprefix("components-"): shot.captured_because
        for shot in results.shots
        if not shot.reused
    }


@pytest.mark.parametrize("fixture", BUNDLERS)
def test_an_edited_story_file_alone_is_captured_and_a_public_file_beside_it_is_seen(
    accepted, fixture, tmp_path
):
    project = accepted(fixture).copy(tmp_path / "project").built(STORY)
    results = project.run()
    assert captured(results).keys() == {"badge--neutral", "badge--tones"}
    assert all("Badge" in reason for reason in captured(results).values())
    assert results.counts == {"changed": 1, "passed": 7}

    results = project.built(STORY + LOGO).run()
    assert captured(results) == {
        "badge--tones": "it was changed last time",
        "card--brand": "logo.svg changed",
    }
    assert results.counts == {"changed": 2, "passed": 6}


def test_files_that_stories_and_their_workers_fetch_or_miss_count(project):
    project = project.built(TEAM + WORD + FOUND + public("cover.svg", "#312e81", "#065f46"))
    results = project.run()
    assert captured(results) == {
        "card--pricing": "cover.svg changed",
        "card--team": "team.json changed",
        "extras--assets": "later.svg is new",
        "extras--threaded": "word.txt changed",
    }
    assert verdicts(results) == verdicts(project.run(cache=False))
    assert results.counts["changed"] == 4


def test_what_a_service_worker_fetches_counts(project):
    options = {"stories": ["*-workers--*"], "offline": True}
    project.accept(project.run(**options))
    assert not captured(project.run(**options))
    results = project.built(WORD).run(**options)
    assert results.counts == {"changed": 1}
    assert set(captured(results).values()) == {"word.txt changed"}
