from pathlib import PurePosixPath, PureWindowsPath
from unicodedata import normalize

import pytest
from hypothesis import given
from hypothesis import strategies as st

from storyshot import StoryshotError
from storyshot.keys import KeyRegistry, key_stem, matches_any, safe_name
from tests.config.laws import quick

_PARTS = st.sampled_from([*'./\\ :|*"<\0\u0338\u0301\ud800e', "..", "con", "NUL", "語" * 41]) | st.text(
    max_size=3
)
NAMES = st.lists(_PARTS, max_size=5).map("".join)


@quick
@given(NAMES)
def test_a_safe_name_is_portable_and_stays_as_it_is(name):
    safe = safe_name(name)
    assert safe_name(safe) == safe
    assert 0 < len(safe.encode()) <= 120
    assert PureWindowsPath(safe).parts == PurePosixPath(safe).parts == (safe,)
    assert safe == safe.strip(". ")
    assert not set(safe) & set('<>:"|?*\0')


@quick
@given(NAMES, NAMES)
def test_different_names_stay_different(one, other):
    assert (safe_name(one) == safe_name(other)) == (normalize("NFC", one) == normalize("NFC", other))


@pytest.mark.parametrize("name", ["con", "NUL.a", "com1", "aux .b"])
def test_windows_devices_are_renamed(name):
    assert "~" in safe_name(name)
    assert "." not in safe_name(name)


def test_ordinary_keys_are_their_own_paths():
    assert key_stem("dark 2x/forms-café--日本語") == "dark 2x/forms-café--日本語"
    assert key_stem("../../../etc").count("/") == 1


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Dark/a", "dark/b"),
        ("m/Card", "m/card"),
        ("m/\u00e9", "m/e\u0301"),
        ("m/a|b", f"m/{safe_name('a|b')}"),
    ],
)
def test_keys_that_share_a_file_are_refused(one, other):
    keys = KeyRegistry()
    for key in (one, one, "m/a:b"):
        keys.claim(key)
    with pytest.raises(StoryshotError, match="would share one baseline"):
        keys.claim(other)


def test_globs_are_case_sensitive_and_an_id_matches_itself():
    assert matches_any("a[1]", ["a[1]"])
    assert matches_any("button--a", ["x", "button-*"])
    assert not matches_any("Button--a", ["button-*"])
