from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from storyshot import StoryshotError, load_config
from storyshot.config import Config, Mode
from tests.config.laws import quick
from tests.support.cli import storyshot

CLEAN = """\
# Réglages
catalog: sites/café
modes:
  norsk: { locale: no, globals: { on: off, code: 007, day: 2027-01-02, size: 2, flag: true } }
  電話:
    viewport: 375x667
    device_scale_factor: 2
stories:
  "charts-*": { delay: 1.5s, ignore: .timestamp }
"""
BOMB = "a: &a0 [x, x]\n" + "".join(f"a{n}: &a{n} [*a{n - 1}, *a{n - 1}]\n" for n in range(1, 60))
MERGE_BOMB = "a: &a0 {x: 1}\n" + "".join(
    f"a{n}: &a{n} {{<<: [*a{n - 1}, *a{n - 1}]}}\n" for n in range(1, 60)
)


def load(folder, content):
    file = folder / "storyshot.yaml"
    file.write_bytes(content if isinstance(content, bytes) else content.encode())
    return load_config(file)


def test_scalars_mean_what_people_mean(tmp_path):
    config = load(tmp_path, CLEAN)
    assert config.modes["norsk"].locale == "no"
    assert config.modes["norsk"].globals == {
        "on": "off",
        "code": "007",
        "day": "2027-01-02",
        "size": 2,
        "flag": True,
    }
    assert config.modes["電話"].viewport.height == 667
    assert config.stories["charts-*"].delay == 1500
    assert config.stories["charts-*"].ignore[0].selector == ".timestamp"


@pytest.mark.parametrize(
    ("word", "skip"), [("no", False), ("Off", False), ("false", False), ("too slow", "too slow")]
)
def test_a_refusal_is_no_reason_to_skip(tmp_path, word, skip):
    assert load(tmp_path, f"stories: {{a: {{skip: {word}}}}}").stories["a"].skip == skip


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_encodings_and_line_ends(tmp_path, encoding, newline):
    assert load(tmp_path, CLEAN.replace("\n", newline).encode(encoding)) == load(tmp_path, CLEAN)


def test_camel_case_is_the_same_but_leaves_names_alone(tmp_path):
    camel = load(
        tmp_path, "compare: {maxDiffPixels: 3}\nmodes: {myMode: {colorScheme: dark, globals: {myKey: 1}}}"
    )
    assert camel.compare.max_diff_pixels == 3
    assert (camel.modes["myMode"].color_scheme, camel.modes["myMode"].globals) == ("dark", {"myKey": 1})


@pytest.mark.parametrize("text", ["", "# nothing\n", "---\n", "modes:\n  # dark: {}\nstories:\nignore:\n"])
def test_nothing_is_the_defaults(tmp_path, text):
    assert load(tmp_path, text).model_dump() == load(tmp_path, "{}").model_dump()


def test_anchors_and_merges_work(tmp_path):
    config = load(tmp_path, "modes:\n  a: &a {locale: de, has_touch: true}\n  b: {<<: *a, locale: fr}")
    assert (config.modes["b"].locale, config.modes["b"].has_touch) == ("fr", True)


def test_paths_start_at_the_file_and_overrides_at_the_working_folder(tmp_path):
    folder = tmp_path / "my app"
    folder.mkdir()
    config = load(folder, "catalog: dist\nbaselines: ../shots\nbrowser: bin/chrome")
    assert (config.catalog, config.baselines) == (str(folder / "dist"), folder / "../shots")
    assert (config.out, config.browser) == (folder / "storyshot-results", str(folder / "bin/chrome"))

    config = load_config(folder / "storyshot.yaml", catalog=Path("site"), out="here", baselines=None)
    assert (config.catalog, config.out, config.baselines) == ("site", Path("here"), folder / "../shots")
    assert load(folder, "catalog: https://sb.example/a").catalog == "https://sb.example/a"


def test_overrides_are_checked(in_tmp_path):
    with pytest.raises(StoryshotError, match="Did you mean 'workers'"):
        load_config(wrokers=2)


BAD = {
    "misspelt": (
        "modes: {dark: {colour_scheme: dark}}",
        "modes.dark: unknown key.*Did you mean 'color_scheme'",
    ),
    "repeated": ("delay: 1\nmodes: {}\ndelay: 2", "line 3: 'delay' is given twice"),
    "two spellings": ("full_page: true\nfullPage: false", "'full_page' is given twice"),
    "type": ("workers: many", "workers: Input should be a valid integer"),
    "list": ("modes: [light, dark]", "modes: Input should be a valid dictionary"),
    "choice": ("modes: {a: {color_scheme: black}}", "should be 'light' or 'dark'"),
    "viewport": ("viewport: large", "WIDTHxHEIGHT"),
    "seconds": ("timeout: 30", "write 30s"),
    "slash": ("modes: {a/b: {}}", "slash"),
    "engine": ("browser: firefox", "in a mode"),
    "no mapping": ("- a", "holds no settings"),
    "tab": ("modes:\n\tdark: {}", "line 2.*Indent with spaces"),
    "bare glob": ("stories:\n  *-dark: {}", "line 2.*quote text"),
    "python": ("catalog: !!python/name:os.getcwd", "line 1"),
    "tag": ("catalog: !!timestamp x", "tag"),
    "latin-1": (b"catalog: caf\xe9\n", "Save it as UTF-8"),
    "aliases": (BOMB, "aliases expand"),
    "merges": (MERGE_BOMB, "aliases expand"),
    "cycle": ("modes: &a {b: *a}", "aliases expand"),
    "depth": ("- " * 2000, "nested too deeply"),
    "size": ("#" * (2**20 + 1), "limit of 1 MiB"),
}


@pytest.mark.parametrize(("content", "message"), BAD.values(), ids=BAD)
def test_bad_input_names_the_file_and_the_cause(tmp_path, content, message):
    with pytest.raises(StoryshotError, match=message) as caught:
        load(tmp_path, content)
    assert str(caught.value).startswith(str(tmp_path / "storyshot.yaml"))


def test_the_command_exits_2_with_one_line(tmp_path):
    (tmp_path / "storyshot.yaml").write_text("dealy: 200")
    result = storyshot("list", cwd=tmp_path)
    assert (result.returncode, result.stdout) == (2, "")
    assert result.stderr == "Error: storyshot.yaml: unknown key 'dealy'. Did you mean 'delay'?\n"


def test_a_missing_or_doubled_file(in_tmp_path):
    with pytest.raises(StoryshotError, match=r"Cannot read nowhere\.yaml"):
        load_config("nowhere.yaml")
    for name in ("storyshot.yaml", "storyshot.yml"):
        Path(name).touch()
    with pytest.raises(StoryshotError, match="Keep one"):
        load_config()


def test_a_wrong_secret_is_not_echoed(tmp_path):
    with pytest.raises(StoryshotError) as caught:
        load(tmp_path, "basic_auth: {username: a, password: [hunter22]}")
    assert "hunter22" not in str(caught.value)


_KEYS = st.sampled_from(sorted({*Config.model_fields, *Mode.model_fields, "<<", "width", "x"}))
_VALUES = st.recursive(
    st.sampled_from(
        ["", "~", "no", "true", "-1", "1.5", "1.2.3s", "9" * 400 + "s", "3x4", "*a", "!!int a", '"\\0"']
    ),
    lambda inner: (
        st.lists(inner, max_size=2).map(lambda items: f"[{', '.join(items)}]")
        | st.builds("{{{}: {} }}".format, _KEYS, inner)
    ),
    max_leaves=4,
)


@quick
@given(
    st.lists(st.builds("{}: {}".format, _KEYS, _VALUES).map(str.encode) | st.binary(), min_size=5, max_size=5)
)
def test_any_file_loads_or_is_refused_by_name(tmp_path_factory, contents):
    folder = tmp_path_factory.getbasetemp()
    for content in contents:
        with suppress(StoryshotError):
            assert isinstance(load(folder, content), Config)
