import itertools

import pytest

from tests.support.catalogs import subset
from tests.support.projects import Project

REPORT = "faults-environment--report"
DISTINCT = {
    "plain": {},
    "dark": {"color_scheme": "dark"},
    "norwegian": {"locale": "no"},
    "forced": {"forced_colors": "active"},
    "contrast": {"contrast": "more"},
    "calm": {"reduced_motion": "reduce"},
    "print": {"media": "print"},
    "cairo": {"timezone": "Africa/Cairo"},
    "rtl": {"direction": "rtl"},
    "touch": {"has_touch": True},
    "phone": {"viewport": "500x667", "device_scale_factor": 2},
    # Storybook drops both of these from a URL.
    "dotted": {"globals": {"brand": "v1.2"}},
    "umlaut": {"globals": {"brand": "my:ü"}},
}
OTHERS = {
    "same": {"stories": [REPORT]},
    "misspelt": {"globals": {"thme": "dark"}, "stories": [REPORT]},
    "light": {"globals": {"theme": "light"}, "stories": ["faults-pinned--theme"]},
}


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = tmp_path_factory.mktemp("modes")
    catalog = subset("storybook-11", [REPORT, "faults-pinned--theme"], folder / "catalog")
    modes = {name: mode | {"stories": [REPORT]} for name, mode in DISTINCT.items()}
    return Project(folder, catalog=catalog, modes=modes | OTHERS)


@pytest.fixture(scope="module")
def run(project):
    return project.run()


def test_every_setting_reaches_the_page(run):
    alike = [
        pair for pair in itertools.combinations(DISTINCT, 2) if run.same(*(f"{m}/{REPORT}" for m in pair))
    ]
    assert alike == []
    assert run[f"phone/{REPORT}"].size == (1000, 1334)


def test_an_unknown_global_is_an_error_and_not_a_shot(run):
    assert "no global thme" in run[f"misspelt/{REPORT}"].error


def test_a_pinned_global_wins_with_a_note(run):
    assert run["light/faults-pinned--theme"].notes == [
        "The story pins the global theme, which wins over the mode."
    ]


def test_two_modes_that_look_alike_are_warned_of(run):
    [warning] = run.results.warnings
    assert warning.startswith("The modes plain and same look the same")


def test_neither_the_host_nor_the_order_of_modes_reaches_the_page(project, run):
    project.accept(run)
    again = project.run("--workers", "1", env={"TZ": "Asia/Tokyo", "LANG": "de_DE.UTF-8", "LANGUAGE": "de"})
    assert again.keys_with("passed") == run.keys_with("new")
