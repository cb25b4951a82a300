"""What a changed shot says about itself, from pages in a real browser."""

import json
import zlib

import pytest

from storyshot.compare import compare
from storyshot.explain import explain

BUTTON = "<button class=primary style='border:0; padding:8px; color:#fff; background:#2563eb'>Save</button>"
CARD = "<div class=card style='padding:8px; background:#eee'>Title</div>"
SHADOW = (
    "<div id=host></div><script>host.attachShadow({mode: 'open'}).innerHTML = "
    "'<b class=inner style=\"color:#111111\"><slot></slot></b>'; host.append('Slotted')</script>"
)


def edited(html, old, new):
    assert old in html
    return html, html.replace(old, new)


@pytest.mark.parametrize(
    ("pages", "causes"),
    [
        (edited(BUTTON, "#2563eb", "#1d4ed8"), ["button.primary: background-color #2563eb → #1d4ed8"]),
        (
            edited(CARD + "<p>Row</p>" * 14, "8px", "10px"),
            ["div.card: padding 8px → 10px; 14 elements below moved 4 px"],
        ),
        (
            edited(
                "<main style='color:#111'><p>One <b>two</b><p style='border:1px solid'>Three", "#111", "#b00"
            ),
            ["main: color #111111 → #bb0000"],
        ),
        (
            edited("<h1 style='font-size:20px; line-height:1.5; padding:1em'>Title</h1>", "20px", "24px"),
            ["h1: font-size 20px → 24px"],
        ),
        (
            edited("<style>.tip::before { content:'*'; color:red }</style><p class=tip>Name", "red", "blue"),
            ["p.tip::before: color #ff0000 → #0000ff"],
        ),
        (
            edited("<style>::placeholder { color:red }</style><input placeholder=Name>", "red", "blue"),
            ["input::placeholder: color #ff0000 → #0000ff"],
        ),
        (
            edited(CARD, "8px", "8px 12px"),
            ["div.card: padding 8px → 12px (at right, left)"],
        ),
        (edited(SHADOW, "#111111", "#cc0000"), ["b.inner: color #111111 → #cc0000"]),
        (edited(BUTTON, "Save", "Send"), ["button.primary: text changed"]),
        (edited("<p>A<p>C", "<p>C", "<p class=b>B<p>C"), ["p.b: added; 1 element below moved 34 px"]),
        (edited("<p>A<p class=b>B", "<p class=b>B", ""), ["p.b: removed"]),
        (
            edited(
                "<p style='color:oklch(0.546 0.245 262.881)'>Wide",
                "0.546 0.245 262.881",
                "0.488 0.243 264.376",
            ),
            ["p: color #155dfc → #1447e6"],
        ),
        (
            edited("<p style='width:100px; margin:auto; background:#eee'>Centred", "100px", "120px"),
            ["p: width 100px → 120px"],
        ),
        (
            edited(
                "<svg class=icon width=20 height=20 color=red><path fill=currentColor d='M0 0L20 9L0 20'/>",
                "red",
                "tan",
            ),
            ["svg.icon: color #ff0000 → #d2b48c"],
        ),
    ],
    ids=lambda value: value[0] if isinstance(value, list) else "",
)
def test_names_the_cause(camera, pages, causes):
    assert camera.explain(*pages).causes == causes


def test_names_each_region_after_its_element(camera):
    page = f"{BUTTON}<div style='margin-top:60px'><a class=link style='color:#2563eb'>More</a></div>"
    regions = camera.explain(*edited(page, "#2563eb", "#1d4ed8")).regions
    assert [region.element for region in regions] == ["button.primary", "a.link"]


def test_distances_are_css_pixels_at_any_scale(retina_camera):
    explanation = retina_camera.explain(*edited(CARD + "<p>Row", "8px", "10px"))
    assert explanation.causes == ["div.card: padding 8px → 10px; 1 element below moved 4 px"]


def test_what_does_not_show_is_no_cause(camera):
    unseen = "<p style='visibility:hidden; color:#2563eb'>A<div style='height:9px; color:#2563eb'></div>"
    assert len(camera.explain(*edited(BUTTON + unseen, "#2563eb", "#1d4ed8")).causes) == 1


def test_ignored_text_is_no_cause(camera):
    clock = "<p style='position:absolute; top:100px; margin:0'>%s</p>"
    after = BUTTON.replace("#2563eb", "#1d4ed8") + clock % "10:45"
    assert len(camera.explain(BUTTON + clock % "09:30", after, ignore=[(0, 98, 360, 24)]).causes) == 1


def test_says_when_the_cause_is_unknown(camera):
    page = "<canvas id=chart></canvas><script>chart.getContext('2d').fillRect(0, 0, 20, 20)</script>"
    assert camera.explain(*edited(page, "20, 20", "20, 30")).causes == ["canvas#chart: cause unknown"]


def damaged(record, **fields):
    return json.dumps(json.loads(record) | fields)


@pytest.mark.parametrize(
    "spoil",
    [
        lambda record: None,
        lambda record: {"elements": 3},
        lambda record: record[:-9],
        lambda record: "[" * 100_000,
        lambda record: damaged(record, format=2),
        lambda record: damaged(record, scale=0),
        lambda record: damaged(record, elements=[]),
        lambda record: damaged(record, elements=[[-1, "html", 99, "", 0, 0, 1, 1]]),
        lambda record: damaged(record, elements=[[-1, "html", 0, "", 0, 0, float("nan"), 1]]),
        lambda record: damaged(
            record, elements=[[-1, "html", 0, "", 0, 0, 1, 1], [1, "p", 0, "", 0, 0, 1, 1]]
        ),
    ],
)
def test_a_damaged_record_leaves_the_cause_unknown(camera, spoil):
    old, new = map(camera.take, edited(BUTTON, "#2563eb", "#1d4ed8"))
    explanation = explain(
        spoil(old.record), new.record, compare(old.pixels, new.pixels), old.pixels, new.pixels
    )
    assert explanation.causes == ["cause unknown (the baseline has no record of its elements)"]
    assert [region.element for region in explanation.regions] == ["button.primary"]


@pytest.mark.parametrize(
    "value",
    ["", "#12", "#123456", "1e999px", "0px", "-3px 4px", "99999999999px", "url(", "\x1b[2J", "inset 50%"],
)
def test_nonsense_in_a_record_is_survived(camera, value):
    old, new = map(camera.take, edited(BUTTON + CARD, "8px", "12px"))
    record = json.loads(old.record)
    record["styles"] = [dict.fromkeys(record["base"] | style, value) for style in record["styles"]]
    record["elements"][-1][1:] = ["\x1b[2Jdiv", 0, f"image:{value}", -1e9, 5, 1e9, -4]
    difference = compare(old.pixels, new.pixels)
    for records in ((json.dumps(record), new.record), (new.record, json.dumps(record))):
        causes = explain(*records, difference, old.pixels, new.pixels).causes
        assert causes
        assert all(cause.isprintable() for cause in causes)


def test_the_record_holds_no_text_url_or_overlay(camera):
    record = camera.take(
        "<style>p::after { content:'secret' } p { background:url('a.png?token=secret') }</style>"
        "<p title=secret>secret</p><input value=secret><img src='secret.png?secret'>"
        "<aside data-storyshot><i>overlay</i></aside>"
    ).record
    assert "secret" not in record
    assert [row[1] for row in json.loads(record)["elements"]] == [
        "html",
        "body",
        "p",
        "::after",
        "input",
        "img",
    ]


def test_labels_leave_out_generated_names(camera):
    labels = {
        "_primary_1a2b3_12": "p.primary",
        "Button-module__primary___a1B2c": "p.primary",
        "Button-module__a1B2c3__primary": "p.primary",
        "Button_primary__xYz1q": "p.primary",
        "Button-sc-1a2b3c-0 kXyzab": "p.Button",
        "css-1x2y3z svelte-abc12d card": "p.card",
        "card_3fk9x2": "p.card",
        "card__title--large bg-blue-500 third": "p.card__title--large.bg-blue-500",
        "tab tab--active": "p.tab--active",
        "K3y_j2jT9KbY_OCJHx9e zgg_4QguafcFTTgLFYBe tfiv9aly5KABsCGmaxDD": "p",
        "MuiButton-root": "p.MuiButton-root",
    }
    record = camera.take("".join(f"<p class='{classes}'>" for classes in labels)).record
    assert [row[1] for row in json.loads(record)["elements"][2:]] == list(labels.values())


def test_a_huge_page_gets_a_small_partial_record(camera):
    page = "".join(f"<i style='color:#111'>{number} </i>" for number in range(2500))
    assert len(zlib.compress(camera.take(page).record.encode())) < 30_000
    causes = camera.explain(*edited(page, "#111", "#b00")).causes
    assert causes[0] == "i: color #111111 → #bb0000"
    assert len(causes) == 2
