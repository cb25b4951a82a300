"""Deciding in the page, as `report.html` opened from disk."""

from playwright.sync_api import expect

from storyshot.results import Finding
from tests.support.cli import storyshot
from tests.support.results import GREEN, ResultsBuilder, picture
from tests.viewer.driving import button, heading, open_shot, press, save_decisions, verdicts

TOKEN_GROUP = ["dark/button--primary", "light/button--primary", "dark/dialog--open", "light/dialog--open"]


def test_a_designer_decides_by_mouse_and_accept_applies_the_file(report, run, tmp_path):
    expect(heading(report)).to_have_text("9 shots to review, in 5 decisions")
    report.locator(".card", has_text="#2563eb").get_by_role("button", name="Accept").click()
    report.locator(".card", has_text="div.card").click()
    report.get_by_label("Your note").fill("Zu groß, a bit")
    button(report, "Reject").click()
    expect(heading(report)).to_have_text("Badge")
    press(report, "f")
    report.get_by_label("Your name").fill("Dana")

    applied = storyshot("accept", "--decisions", save_decisions(report), cwd=tmp_path)

    assert sorted(applied.stdout.splitlines()) == sorted(f"updated {key}" for key in TOKEN_GROUP)
    assert "rejected in review: Zu groß, a bit" in applied.stderr
    expect(report.locator("pre")).to_contain_text("storyshot accept --decisions storyshot-decisions.json")


def test_a_decision_on_a_group_leaves_single_decisions_standing(report):
    press(report, "j j Enter ArrowRight x a")
    assert verdicts(report) == dict.fromkeys(TOKEN_GROUP, "accept") | {"light/button--primary": "reject"}


def test_shots_advance_one_by_one_and_a_capital_takes_the_rest(report):
    press(report, "j j Enter Enter r")
    expect(report.locator(".position")).to_have_text("2 of 4")
    press(report, "Shift+A")
    expect(heading(report)).to_have_text("Card / Padded")
    assert verdicts(report) == dict.fromkeys(TOKEN_GROUP, "accept") | {"dark/button--primary": "reject"}


def test_decisions_notes_place_and_undo_survive_a_reload(report):
    press(report, "j j Enter a c")
    report.keyboard.type("a rare case")
    report.reload()
    expect(report.get_by_label("Your note")).to_have_value("a rare case")
    expect(report.locator(".progress")).to_have_text("4 of 9 decided")
    press(report, "u")
    expect(report.locator(".progress")).to_have_text("0 of 9 decided")
    expect(heading(report)).to_contain_text("button.primary")


def test_decisions_do_not_carry_over_to_other_images(report, run, open_report):
    press(report, "j j a")
    run.shots.pop(0)
    run.changed("light/button--primary", after=picture(GREEN))
    expect(open_report(run).locator(".progress")).to_have_text("0 of 9 decided")


def test_a_held_key_decides_once(report):
    press(report, "j j")
    for _ in range(4):
        report.keyboard.down("a")
    assert list(verdicts(report)) == TOKEN_GROUP


def test_a_decision_covers_only_what_the_filter_shows(report):
    report.get_by_label("Filter by mode").select_option("dark")
    report.get_by_label("Filter by status").select_option("changed")
    report.get_by_label("Filter by text").fill("nothing like it")
    expect(report.get_by_text("No shot matches the filter.")).to_be_visible()
    report.get_by_label("Filter by text").fill("DIALOG background")
    press(report, "Enter a")
    expect(heading(report)).to_have_text("The filter hides 8 shots to review")
    assert verdicts(report) == {"dark/dialog--open": "accept"}


def test_all_modes_show_side_by_side_and_are_decided_together(report):
    open_shot(report, "light/dialog--open")
    press(report, "m")
    expect(report.locator(".column h2")).to_have_text(["dark", "light"])
    button(report, "Accept 2 modes").click()
    assert list(verdicts(report)) == TOKEN_GROUP[2:]


def test_what_cannot_be_accepted_says_why_and_shows_its_evidence(tmp_path, open_report):
    run = ResultsBuilder(tmp_path)
    run.error("light/form--submit")
    run.flaky("light/spinner--endless")
    finding = Finding(kind="a11y", rule="color-contrast", message="Too faint", element="p.hint", gates=True)
    run.changed(
        "light/hint--faint", findings=[finding], aria_diff="-button Save\n+link Save", notes=["Tall."]
    )
    page = open_report(run)
    facts, labels = page.locator(".facts"), page.locator(".labels span")

    press(page, "Enter a")
    expect(page.get_by_role("status")).to_have_text("The story failed. Fix it and run again.")
    expect(facts).to_contain_text("expected 2 to be 3")
    expect(labels).to_have_text(["On screen320×180"])
    press(page, "j a")
    expect(facts).to_contain_text("What moves")
    expect(labels).to_contain_text(["Take 1", "Take 2"])
    press(page, "j a")
    for text in ("A finding fails the shot", "color-contrast", "p.hint", "+link Save", "Tall."):
        expect(facts).to_contain_text(text)
    assert verdicts(page) == {}


def test_a_group_names_the_causes_that_its_title_leaves_out(tmp_path, open_report):
    run = ResultsBuilder(tmp_path)
    causes = [f"p: {name} 1px → {size}px" for size, name in enumerate(("gap", "margin", "padding"), 2)]
    for mode in ("light", "dark"):
        run.changed(f"{mode}/a--b", causes=causes, signature="spacing")
    page = open_report(run)
    press(page, "Enter")
    for cause in causes:
        expect(page.locator(".heading")).to_contain_text(cause.removeprefix("p: "))


def test_a_moved_pair_is_one_decision(report):
    open_shot(report, "light/tag--new-name")
    expect(report.locator(".facts")).to_contain_text("Moved fromlight/tag--old-name")
    expect(report.locator(".labels span")).to_contain_text(["Before", "After"])
    press(report, "a")
    assert verdicts(report) == {"light/tag--new-name": "accept"}
