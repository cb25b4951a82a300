"""`storyshot review`: the page with its server behind it."""

import shutil
import socket
import sys
from pathlib import Path

import httpx
import pytest
from playwright.sync_api import expect

from tests.support.cli import storyshot
from tests.support.results import GREEN, MAC, ResultsBuilder, picture
from tests.viewer.driving import button, heading, open_shot, press, save_decisions


def files(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*.png")}


def test_a_whole_review_of_a_zip_by_keyboard(page, run, start_review, tmp_path):
    archive = shutil.make_archive(tmp_path / "artifact", "zip", run.folder.path)
    before, candidates = files(run.store.root), files(run.folder.path / "candidates")
    shutil.rmtree(run.folder.path)
    process, url = start_review("--from", archive)
    requests = []
    page.on("response", lambda response: requests.append((response.url, response.ok)))
    page.goto(url)

    press(page, "j j Enter a c")
    page.keyboard.type("Too roomy")
    press(page, "Escape r s a a")
    expect(heading(page)).to_have_text("All is decided")
    assert files(run.store.root) == before
    press(page, "Enter")

    expect(page.locator(".command")).to_have_text("git add storyshot-baselines")
    _, messages = process.communicate(timeout=30)
    assert process.returncode == 1
    assert "rejected in review: Too roomy" in messages
    assert messages.endswith("git add storyshot-baselines\n")
    del before["light/tag--old-name.png"], before["light/banner--legacy.png"]
    accepted = {
        name: image for name, image in candidates.items() if "card" not in name and "badge" not in name
    }
    assert files(run.store.root) == before | accepted
    assert all(address.startswith(url) and ok for address, ok in requests)


def test_the_page_knows_what_is_refused_or_done_before_anyone_decides(page, start_review, tmp_path):
    run = ResultsBuilder(tmp_path)
    run.changed("light/a--stale")
    run.baseline("light/a--stale", picture(GREEN))
    done = run.changed("light/b--done")
    shutil.copy(run.folder.path / done.candidate, run.store.path(done.key))
    run.save()
    page.goto(start_review()[1])

    expect(page.locator(".mark")).to_have_text(["!cannot be accepted", "✓already accepted"])
    press(page, "Enter")
    expect(page.locator(".obstacle")).to_contain_text("merge the base branch first")


def test_new_renderer_lets_the_page_accept_another_machines_shots(page, start_review, tmp_path):
    run = ResultsBuilder(tmp_path, baseline_renderer=MAC)
    run.changed("light/a--b")
    run.save()
    process, url = start_review("--new-renderer")
    page.goto(url)
    button(page, "Start reviewing").click()
    button(page, "Accept").click()
    button(page, "Write 1 baseline").click()
    assert process.wait(30) == 0
    assert files(run.store.root) == files(run.folder.path / "candidates")


def test_decisions_can_be_saved_after_the_server_has_stopped(page, run, start_review):
    process, url = start_review()
    page.goto(url)
    open_shot(page, "light/card--padded")
    process.kill()
    process.wait()
    press(page, "a f Enter")
    expect(page.get_by_role("alert")).to_contain_text("storyshot review has stopped")
    assert "light/card--padded" in save_decisions(page).read_text(encoding="utf-8")


def test_the_server_answers_its_own_page_alone_and_serves_only_images(run, start_review, tmp_path):
    shot = run.shots[0]
    outside = Path(shutil.copy(run.folder.path / shot.candidate, tmp_path / "outside.png"))
    (run.folder.path / "link.png").symlink_to(outside)
    (run.folder.path / "page.png").write_text("<script></script>")
    shutil.copy(outside, run.folder.path / "unnamed.png")
    run.new("light/odd--paths", baseline="../outside.png", diff="link.png", takes=["page.png"])
    run.save()
    before = files(run.store.root)
    _, url = start_review()
    origin = url.rsplit("/", 2)[0]
    body = {"decisions": [shot.model_dump() | {"verdict": "accept"}]}

    with httpx.Client(base_url=url, trust_env=False) as client:
        assert client.get(shot.candidate).headers["content-type"] == "image/png"
        for path in ("results.json", "unnamed.png", "link.png", "page.png", "%2e%2e%2foutside.png"):
            assert client.get(path).status_code == 404, path
        refused = [
            client.get(origin),
            client.get(f"{origin}/wrong/{shot.candidate}"),
            client.get("", headers={"Host": "other.test"}),
            client.post("decisions", json=body),
            client.post("decisions", json=body, headers={"Origin": "http://other.test"}),
            client.post(
                "decisions", json=body, headers={"Origin": "http://other.test", "Host": "other.test"}
            ),
            client.post(f"{origin}/wrong/decisions", json=body, headers={"Origin": origin}),
        ]
        assert {response.status_code for response in refused} == {403}
        assert client.post("decisions", content="{", headers={"Origin": origin}).status_code == 400
        assert files(run.store.root) == before
        assert client.post("decisions", json=body, headers={"Origin": origin}).status_code == 200


def test_it_refuses_at_once_where_no_baseline_may_be_written(run, tmp_path):
    refused = storyshot("review", "--no-open", cwd=tmp_path, env={"CI": "true"})
    assert refused.returncode == 2
    assert "--allow-ci-write" in refused.stderr


@pytest.mark.skipif(sys.platform != "linux", reason="macOS and Windows always have a browser")
@pytest.mark.parametrize("options", [[], ["--terminal"]])
def test_with_no_browser_and_no_terminal_it_names_the_commands_that_work(run, tmp_path, options):
    nothing = dict.fromkeys(("DISPLAY", "WAYLAND_DISPLAY", "TERM", "BROWSER"), "")
    refused = storyshot("review", *options, cwd=tmp_path, env=nothing)
    assert (refused.returncode, refused.stdout) == (2, "")
    assert "storyshot accept --decisions FILE" in refused.stderr


def test_a_busy_port_is_named(run, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        refused = storyshot("review", "--no-open", "--port", port, cwd=tmp_path)
    assert refused.returncode == 2
    assert f"Cannot listen on port {port}" in refused.stderr


def test_a_green_run_has_nothing_to_review(tmp_path):
    run = ResultsBuilder(tmp_path)
    run.passed("light/a--b")
    run.save()
    done = storyshot("review", cwd=tmp_path)
    assert (done.returncode, done.stderr) == (0, "Nothing to review: every shot passed or was skipped.\n")
