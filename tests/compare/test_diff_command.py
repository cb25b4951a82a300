import json
from inspect import signature
from pathlib import Path

import pytest
from PIL import Image

from storyshot.cli.diff import diff
from storyshot.compare import DEFAULT_THRESHOLD
from tests.support.cli import storyshot


@pytest.fixture(autouse=True)
def _images(in_tmp_path):
    page = Image.new("RGB", (40, 30), "white")
    page.save("before.png")
    page.convert("P").save("même palette.png")
    page.resize((40, 32)).save("taller.png")
    page.paste("#f3f4f6", (5, 6, 15, 10))
    page.save("after.png")
    Path("text.png").write_text("not an image")


@pytest.mark.parametrize(
    ("arguments", "exit_code", "line"),
    [
        (["même palette.png"], 0, "Same."),
        (["after.png"], 1, "Different: 40 pixels."),
        (["after.png", "--threshold", "0.1"], 0, "Same."),
        (["after.png", "--window-size", "3"], 1, "Different: 40 pixels, 9 in the densest window."),
        (["taller.png", "--ignore-antialiasing"], 1, "Different: 80 pixels, size 40x30 → 40x32."),
    ],
)
def test_the_verdict_is_printed_and_is_the_exit_code(arguments, exit_code, line):
    result = storyshot("diff", "before.png", *arguments)
    assert (result.returncode, result.stdout.strip(), result.stderr) == (exit_code, line, "")


def test_json_and_the_diff_image_show_where_the_change_is():
    result = storyshot("diff", "before.png", "after.png", "--json", "--out", "new folder/diff.png")
    assert json.loads(result.stdout) == {
        "diff_pixels": 40,
        "total_pixels": 40,
        "size_changed": False,
        "before": {"width": 40, "height": 30},
        "after": {"width": 40, "height": 30},
        "regions": [[5, 6, 10, 4]],
    }
    with Image.open("new folder/diff.png") as image:
        assert (40, (255, 0, 0, 255)) in image.getcolors()


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        (["missing.png"], "missing.png"),
        (["text.png"], "text.png"),
        (["after.png", "--threshold", "nan"], "--threshold"),
        (["after.png", "--window-size", "0"], "--window-size"),
        (["after.png", "--out", "before.png"], "--out"),
    ],
)
def test_bad_input_is_named_and_harms_nothing(arguments, named):
    original = Path("before.png").read_bytes()
    result = storyshot("diff", "before.png", *arguments)
    assert (result.returncode, result.stdout) == (2, "")
    assert named in result.stderr
    assert "Traceback" not in result.stderr
    assert Path("before.png").read_bytes() == original


def test_the_default_threshold_is_the_comparators():
    # The command repeats the number so that `--help` need not import NumPy.
    assert signature(diff).parameters["threshold"].default == DEFAULT_THRESHOLD
