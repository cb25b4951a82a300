import json
import shutil
import subprocess
import sys

import pytest

from storyshot import png
from storyshot.errors import StoryshotError
from storyshot.results import Finding, Scope
from storyshot.review.acceptance import accept, accept_decisions
from storyshot.review.decisions import Decision, Decisions, load_decisions
from storyshot.review.selection import select
from tests.support.cli import storyshot
from tests.support.results import GREEN, LINUX, MAC, ResultsBuilder, picture, sha256, typical_run

KEY = "light/button--primary"


@pytest.fixture
def run(tmp_path):
    return ResultsBuilder(tmp_path)


def tree(run):
    return {path: (path.read_bytes(), path.stat().st_mtime_ns) for path in run.store.root.rglob("*.png")}


def trail(run):
    files = sorted(run.store.root.glob(".audit/*.jsonl"))
    return [json.loads(line) for file in files for line in file.read_text().splitlines()]


def accept_all(run, **options):
    results = run.save()
    return accept(select(results, [], []), results, run.folder, run.store, **options)


def refusal(run):
    """The reason for which the run's one shot is refused, having checked that nothing was written."""
    before = tree(run)
    outcome = accept_all(run)
    assert (tree(run), trail(run), outcome.exit_code) == (before, [], 2)
    return outcome.refused[0].reason


def replace_candidate(run, shot, image):
    (run.folder.path / shot.candidate).write_bytes(image)
    shot.candidate_sha256 = sha256(image)


def test_accepts_what_it_can_and_lists_the_rest(tmp_path):
    run = typical_run(tmp_path)
    done = storyshot("accept", "--all", cwd=tmp_path)
    assert done.returncode == 1
    assert f"updated {KEY}" in done.stdout.splitlines()
    assert "- light/form--submit" in done.stderr
    assert done.stderr.splitlines()[-2:] == [
        "Accepted 10 shots: 5 updated, 3 added, 2 deleted. 2 shots not accepted.",
        "Commit the baselines with your change: git add storyshot-baselines",
    ]
    for shot in run.shots:
        if shot.candidate:
            assert run.store.read(shot.key).image == run.folder.read_image(shot.candidate)

    again = storyshot("accept", "--new", "--changed", "--removed", cwd=tmp_path)
    assert (again.returncode, again.stdout, again.stderr) == (0, "", "10 shots already accepted.\n")


@pytest.mark.parametrize(
    ("arguments", "environment", "message"),
    [
        ([], {}, "Say what to accept"),
        (["light/*", "button--primary"], {}, "Try '*/button--primary'."),
        (["--all", "--decisions", "d.json"], {}, "Leave out the globs"),
        (["--all"], {"CI": "true"}, "pass --allow-ci-write"),
        (["--all", "--allow-ci-write"], {"GITHUB_EVENT_NAME": "merge_group"}, "verify-only"),
    ],
)
def test_exits_with_2_and_writes_nothing(tmp_path, arguments, environment, message):
    run = typical_run(tmp_path)
    before = tree(run)
    done = storyshot("accept", *arguments, cwd=tmp_path, env=environment)
    assert (done.returncode, tree(run)) == (2, before)
    assert message in done.stderr


def test_touches_only_what_was_selected(tmp_path):
    run = typical_run(tmp_path)
    results, before = run.folder.load(), tree(run)
    accept(select(results, ["dark/*"], ["changed"]), results, run.folder, run.store)
    touched = {path for path, _ in tree(run).items() ^ before.items()}
    assert touched == {run.store.path("dark/button--primary"), run.store.path("dark/dialog--open")}


def test_a_dry_run_writes_nothing_and_works_in_ci(run, monkeypatch):
    monkeypatch.setenv("CI", "true")
    run.new(KEY)
    assert accept_all(run, dry_run=True).summary_lines(run.store.root) == ["Would accept 1 shot: 1 added."]
    assert not run.store.root.exists()


def test_one_shard_can_be_accepted_from_a_zip(tmp_path):
    run = ResultsBuilder(tmp_path / "ci")
    shot = run.new(KEY)
    run.save(scope=Scope(shard=(1, 3)))
    artifact = shutil.make_archive(tmp_path / "résultats 1", "zip", run.folder.path)
    done = storyshot("accept", "--all", "--from", artifact, "--baselines", "my shots", cwd=tmp_path)
    assert done.stderr.endswith("git add 'my shots'\n")
    assert sha256((tmp_path / "my shots" / f"{KEY}.png").read_bytes()) == shot.candidate_sha256


def test_failures_need_a_person(run):
    run.error("light/a")
    run.flaky("light/b")
    run.changed("light/c", findings=[Finding(kind="a11y", rule="color-contrast", gates=True)])
    outcome = accept_all(run)
    assert (outcome.accepted, len(outcome.refused), outcome.exit_code) == ([], 3, 1)
    assert "a11y color-contrast" in outcome.refused[2].reason


def test_refuses_a_candidate_that_was_swapped(run):
    (run.folder.path / run.changed(KEY).candidate).write_bytes(run.image(KEY, picture(GREEN)))
    assert "not the one that the run recorded" in refusal(run)


def test_refuses_another_shots_candidate(run):
    replace_candidate(run, run.new(KEY), run.image("light/other", picture()))
    assert "not taken for this shot" in refusal(run)


@pytest.mark.parametrize("image", [b"<script>", png.encode(picture()), png.encode(picture())[:-20]], ids=len)
def test_refuses_what_no_run_made(run, image):
    replace_candidate(run, run.new(KEY), image)
    assert "Run or download it again" in refusal(run)


@pytest.mark.parametrize("status", ["new", "changed", "removed"])
def test_refuses_a_shot_compared_with_another_baseline(run, status):
    getattr(run, status)(KEY)
    run.baseline(KEY, picture(GREEN))
    assert "merge the base branch first" in refusal(run)


def test_the_same_pixels_from_another_run_are_accepted_already(run):
    run.changed(KEY, after=picture(GREEN))
    run.baseline(KEY, picture(GREEN), storyshot="9.9")
    assert accept_all(run).done == [KEY]


def test_refuses_a_verify_only_run(run):
    run.changed(KEY)
    outcome = accept([KEY], run.save(verify_only=True), run.folder, run.store)
    assert (outcome.accepted, outcome.exit_code) == ([], 2)


@pytest.mark.parametrize("status", ["new", "changed"])
def test_another_renderer_needs_consent(tmp_path, status):
    run = ResultsBuilder(tmp_path, renderer=MAC, baseline_renderer=LINUX)
    run.passed("dark/input--empty")
    getattr(run, status)(KEY)
    assert "--new-renderer" in refusal(run)
    assert accept_all(run, new_renderer=True).accepted


def test_unreadable_baselines_do_not_let_another_renderer_in(run):
    run.passed("light/input--empty")
    run.store.path("light/input--empty").write_text("version https://git-lfs.github.com/spec/v1")
    run.new(KEY)
    run.new("dark/button--primary")
    assert "git lfs pull" in refusal(run)


def test_renderers_are_compared_within_one_engine(tmp_path):
    firefox = LINUX.model_copy(update={"browser": "firefox 150.0"})
    run = ResultsBuilder(tmp_path, renderer=firefox, baseline_renderer=LINUX)
    run.passed(KEY)
    run.new("firefox/button--primary")
    assert accept_all(run).accepted


def test_a_browser_upgrade_needs_consent_once(tmp_path):
    run = ResultsBuilder(
        tmp_path, renderer=LINUX.model_copy(update={"browser": "chromium 157"}), baseline_renderer=LINUX
    )
    run.changed(KEY)
    accept_all(run, new_renderer=True)
    run.changed("dark/input--empty")
    assert accept_all(run).accepted


@pytest.mark.parametrize("way", ["dots", "absolute", "link"])
def test_reads_nothing_outside_the_results(run, tmp_path, way):
    shot = run.new(KEY)
    inside, outside = run.folder.path / shot.candidate, tmp_path / "outside.png"
    inside.rename(outside)
    if way == "link":
        inside.symlink_to(outside)
    else:
        shot.candidate = "../outside.png" if way == "dots" else str(outside)
    assert "is not a file in" in refusal(run)


def test_writes_nothing_outside_the_baselines(run):
    for key in ("../escaped", "light/../../escaped", "/escaped", ".audit/forged", "light/..\\..\\escaped"):
        run.new(key)
    assert len(accept_all(run).accepted) == len(run.store.stems()) == 5
    assert not list(run.store.root.glob(".audit/*.png"))


def test_refuses_names_that_differ_by_case_alone(run):
    run.passed(KEY)
    run.new("Light/card--plain")
    assert "macOS and Windows" in refusal(run)


def test_a_move_writes_the_new_and_deletes_the_old(run):
    run.moved("light/old", KEY)
    accept([KEY], run.save(), run.folder, run.store)
    assert run.store.stems() == [KEY]


def test_a_refused_move_keeps_the_old(run):
    run.moved("light/old", KEY).candidate_sha256 = "0" * 64
    assert "not the one" in refusal(run)


def test_a_move_deletes_only_what_the_run_called_removed(run):
    run.passed("light/kept")
    run.new(KEY, moved_from="light/kept")
    accept_all(run)
    assert run.store.stems() == [KEY, "light/kept"]


def test_each_acceptance_has_its_own_audit_file(run):
    shot = run.changed(KEY)
    accept_all(run)
    (line,) = trail(run)
    assert line.pop("who")
    assert line.pop("when").endswith("Z")
    assert line == {"key": KEY, "old_sha256": shot.baseline_sha256, "new_sha256": shot.candidate_sha256}
    run.new("light/card--plain")
    accept_all(run)
    assert len(list(run.store.root.glob(".audit/*"))) == 2


def test_the_trail_names_what_a_failed_write_did_change(run):
    run.new(KEY)
    run.new("dark/button--primary")
    run.store.root.mkdir()
    (run.store.root / "dark").write_text("a file where a folder should be")
    with pytest.raises(FileExistsError):
        accept_all(run)
    assert [line["key"] for line in trail(run)] == [KEY]


def test_two_accepts_at_once_write_each_shot_once(run, tmp_path):
    for number in range(40):
        run.changed(f"light/story--{number}")
    run.save()
    command = [sys.executable, "-m", "storyshot", "accept", "--all"]
    racers = [subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.DEVNULL) for _ in range(2)]
    assert [racer.wait() for racer in racers] == [0, 0]
    assert len(trail(run)) == 40
    assert sorted(entry.name for entry in run.store.root.iterdir()) == [".audit", "light"]


def test_decisions_are_bound_to_the_images(run, tmp_path):
    def decide(name, verdict, **fields):
        hashes = run.changed(f"light/{name}").model_dump(
            include={"key", "candidate_sha256", "baseline_sha256"}
        )
        return Decision(verdict=verdict, **hashes | fields)

    decisions = [
        decide("good", "accept"),
        decide("stale", "accept", candidate_sha256="0" * 64),
        decide("bad", "reject", note="Too dark"),
        decide("later", "skip"),
    ]
    file = tmp_path / "decisions.json"
    file.write_text(Decisions(reviewer="Zoë", decisions=decisions).model_dump_json(), encoding="utf-8-sig")
    outcome = accept_decisions(load_decisions(file), run.save(), run.folder, run.store)
    assert [(line["key"], line["reviewer"]) for line in trail(run)] == [("light/good", "Zoë")]
    assert [(left.key, left.exit_code) for left in outcome.refused] == [("light/stale", 2), ("light/bad", 1)]
    assert outcome.refused[1].reason == "rejected in review: Too dark"


@pytest.mark.parametrize(
    "content", [b"", b"\xff\xfe", b"[]", b'{"decisions": [{"key": 1}]}', b'{"version": 2}']
)
def test_a_damaged_decisions_file_is_named(tmp_path, content):
    (tmp_path / "d.json").write_bytes(content)
    with pytest.raises(StoryshotError, match=r"d\.json is not a decisions file"):
        load_decisions(tmp_path / "d.json")


def test_images_kept_in_git_are_accepted_with_the_same_checks(tmp_path):
    subprocess.run(["git", "init", "--quiet"], cwd=tmp_path, check=True)
    (tmp_path / "storyshot.yaml").write_text("images: git")
    first = ResultsBuilder(tmp_path)
    first.new(KEY)
    first.save()
    assert "storyshot baselines push" in storyshot("accept", "--all", cwd=tmp_path).stderr
    second = ResultsBuilder(tmp_path, renderer=MAC)
    second.new("dark/button--primary")
    second.save()
    assert "another renderer" in storyshot("accept", "--all", cwd=tmp_path).stderr
