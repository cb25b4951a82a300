from hypothesis import given
from hypothesis import strategies as st

from storyshot.text import count, for_log, one_line, some
from tests.config.laws import quick

_PARTS = [
    "::",
    ":",
    "#",
    "##[",
    "##vso[",
    "\n",
    "\r",
    "\x1b[31m",
    "\x1b",
    "\x85",
    "\u2028",
    "\u202e",
    "\ud800",
    " ",
]
HOSTILE = st.lists(st.sampled_from(_PARTS) | st.text(max_size=2)).map("".join)


def test_counts_and_lists():
    assert [count(1, "shot"), count(0, "shot"), count(1200, "story", "stories")] == [
        "1 shot",
        "0 shots",
        "1,200 stories",
    ]
    assert [some("abc"), some("abcde")] == ["a, b, c", "a, b, c and 2 more"]


def test_ordinary_text_survives():
    assert one_line("\x1b[31mcafé\x1b[0m\r\nمرحبا ") == "café مرحبا"


@quick
@given(HOSTILE, st.integers(1, 20))
def test_one_line_is_one_short_encodable_line(text, limit):
    line = one_line(text, limit)
    assert len(line) <= limit
    assert len(line.splitlines()) <= 1
    assert b"\x1b" not in line.encode()


@quick
@given(HOSTILE)
def test_no_log_line_is_a_ci_command(text):
    log = for_log(text)
    assert not any(line.lstrip().startswith("::") for line in log.splitlines())
    assert "##[" not in log
    assert "##vso[" not in log
