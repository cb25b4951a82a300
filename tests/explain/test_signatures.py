"""One edit is one decision, and nothing else hides in it."""

import pytest

from storyshot.compare import compare
from storyshot.explain import explain

TOKENS = {
    "brand": ("#2563eb", "#1d4ed8"),
    "ink": ("#111827", "#6b7280"),
    "veil": ("#0000001a", "#00000033"),
    "space": ("8px", "12px"),
    "radius": ("4px", "10px"),
    "size": ("14px", "17px"),
}
STYLE = """
    body { color: var(--ink); font-size: var(--size) }
    .button { display: inline-flex; align-items: center; gap: var(--space);
              padding: var(--space) 16px;
              border-radius: var(--radius); background: var(--brand); color: #fff }
    .card { padding: var(--space); border: 1px solid var(--brand); border-radius: var(--radius); width: 240px;
            box-shadow: 0 2px 6px var(--veil) }
    .badge { margin-left: var(--space); padding: 2px; border-radius: var(--radius); background: var(--veil) }
    .badge::before { content: "•"; color: var(--brand) }
    ul.card { background: color-mix(in srgb, var(--brand) 20%, white) }
    a { color: var(--brand); text-decoration: underline }
"""
DOT = "<script>{ const c = dot.getContext('2d'); c.fillStyle = '#fde047'; c.fillRect(2, 2, 8, 8) }</script>"
IMAGE = "data:image/svg+xml,<svg xmlns='http://www.w3.org/2000/svg'><circle r='12' fill='red'/></svg>"
RICH = f"""<div class=card><p>Some <a>linked</a> words<span class=badge>3</span></p>
    <div class=button><canvas id=dot width=16 height=16></canvas><span>Save</span></div>
    <img width=16 height=16 src="{IMAGE}">
    <p class=last>Last <progress value=1 max=3></progress></p></div>{DOT}"""
COMPONENTS = [
    RICH,
    "<div class=card><b>Title</b><div class=button>OK</div></div><p>Below",
    "<ul class=card style='margin:auto'><li>One<li><span class=badge>Two</span></ul>",
]


def page(html, token=None):
    values = "".join(f"--{name}: {pair[name == token]};" for name, pair in TOKENS.items())
    return f"<style>:root {{ {values} }} {STYLE}</style>{html}"


def token_edit(camera, token, html, edited_html=None):
    return camera.explain(page(html), page(edited_html or html, token))


@pytest.mark.parametrize("token", TOKENS)
def test_one_token_is_one_signature_across_components(camera, token):
    explanations = [token_edit(camera, token, html) for html in COMPONENTS]
    assert len({explanation.signature for explanation in explanations}) == 1, explanations
    assert "unknown" not in str([explanation.causes for explanation in explanations])


def test_other_tokens_have_other_signatures(camera):
    assert len({token_edit(camera, token, RICH).signature for token in TOKENS}) == len(TOKENS)


FURTHER_CHANGES = {
    "another property": ("<span>Save", "<span style='font-style:italic'>Save"),
    "a faint colour": ("class=last", "class=last style='background:#f9fafb'"),
    "text": ("Save", "Sane"),
    "an image": ("fill='red'", "fill='tan'"),
    "a new element": ("Last ", "Last <hr>"),
    "a canvas in the same element": ("2, 2, 8, 8", "2, 2, 8, 9"),
}


@pytest.mark.parametrize("token", ["brand", "space", "radius", "size"])
@pytest.mark.parametrize("change", FURTHER_CHANGES)
def test_a_further_change_leaves_the_group(camera, token, change):
    further = token_edit(camera, token, RICH, RICH.replace(*FURTHER_CHANGES[change]))
    assert further.signature != token_edit(camera, token, RICH).signature


@pytest.mark.parametrize("token", ["brand", "ink", "space", "radius"])
@pytest.mark.parametrize("label", ["div.button", "img", "p.last"])
def test_pixels_that_no_record_explains_leave_the_group(camera, token, label):
    old, new = camera.take(page(RICH)), camera.take(page(RICH, token))
    camera.page.set_content(f"<!doctype html><body style='font-family: sans-serif'>{page(RICH, token)}")
    box = camera.page.locator(label).bounding_box()
    x, y = int(box["x"] + box["width"] * 0.55), int(box["y"] + box["height"] / 2)
    pixels = new.pixels.copy()
    pixels[y : y + 2, x : x + 2, :3] = (0, 200, 0)
    explanation = explain(old.record, new.record, compare(old.pixels, pixels), old.pixels, pixels)
    assert explanation.causes[-1].endswith("further change, cause unknown")
    assert explanation.signature != token_edit(camera, token, RICH).signature


def test_generated_class_names_do_not_matter(camera):
    html = "<p class='%s' style='color:var(--brand)'>Text</p>"
    rebuilt = token_edit(camera, "brand", html % "_a_1a2b3_1 qwerty", html % "_a_9z8y7_1 asdfgh")
    assert rebuilt.signature == token_edit(camera, "brand", RICH).signature


def test_without_records_only_the_same_pixels_group(camera):
    def signature(left, colour):
        html = f"<p style='margin-left:{left}px; width:20px; height:20px; background:%s'>"
        old, new = camera.take(html % "red"), camera.take(html % colour)
        return explain(None, None, compare(old.pixels, new.pixels), old.pixels, new.pixels).signature

    assert signature(0, "blue") == signature(40, "blue") != signature(0, "green")


def test_an_unseen_tooltip_that_follows_its_anchor_does_not_split_the_group(camera):
    tip = RICH + "<p style='position:absolute; top:0; clip-path:inset(50%%); translate:%s'>Tip</p>"
    followed = token_edit(camera, "space", tip % "10px", tip % "14px")
    assert followed.signature == token_edit(camera, "space", RICH).signature


def test_a_list_scrolled_elsewhere_leaves_the_group(camera):
    html = (
        "<div id=list class=card style='height:40px; overflow:hidden'><p>One<p>Two<p>Three</div>"
        "<script>list.scrollTop = %d</script>"
    )
    assert (
        token_edit(camera, "space", html % 0, html % 30).signature
        != token_edit(camera, "space", html % 0).signature
    )
