"""The cases that a bundler cannot be made to produce on demand, as small folders."""

from datetime import date

import pytest

from storyshot.config import Config
from storyshot.plan import plan_story
from storyshot.reuse.build import Build, ChangedError
from storyshot.reuse.inputs import Inputs
from storyshot_discovery import Story

A, B, C, D = (f"index-{letter * 8}.js" for letter in "ABCD")


@pytest.fixture
def follow(tmp_path):
    def build(name, files):
        (tmp_path / name).mkdir()
        for path, text in files.items():
            (tmp_path / name / path).write_text(text)
        return Build(tmp_path / name, {"a.stories.js", "b.stories.js"})

    def follow(before, after, loaded):
        old = build("before", before)
        return build("after", after).follow(
            [old.file(path) for path in ["page.html", *loaded]], "a.stories.js"
        )

    return follow


def page(*names):
    return {"page.html": ";".join(f'import("./{name}")' for name in names)}


def test_a_chunk_is_found_by_its_place_among_namesakes(follow):
    before = page(A, B) | {A: f'"one";import("./{B}")', B: '"two"'}
    after = page(C, D) | {C: f'"one";import("./{D}")', D: '"edited"'}
    assert follow(before, after, [A]) == {"page.html", C}


@pytest.mark.parametrize(
    ("after", "loaded"),
    [
        pytest.param(page(B, A) | {A: "1", B: "2"}, [A], id="the names swap"),
        pytest.param(page(C, D) | {C: "2", D: "1"}, [A, B], id="the contents swap"),
        pytest.param(page(A, B) | {A: "2", B: "2"}, [A], id="the hash stays"),
        pytest.param(page(A, B) | {B: "2"}, [A], id="the chunk is gone"),
        pytest.param(page(A, B) | {A: "1", B: "2", f"{A}.gz": "3"}, [A], id="a compressed twin appears"),
        pytest.param(page(C, B) | {A: "1", B: "2", C: "1"}, [A], id="the old name still exists"),
    ],
)
def test_a_doubtful_rename_is_a_change(follow, after, loaded):
    with pytest.raises(ChangedError):
        follow(page(A, B) | {A: "1", B: "2"}, after, loaded)


def test_two_equal_modules_may_not_become_one(follow):
    with pytest.raises(ChangedError, match="became one"):
        follow(page(A, B) | {A: "1", B: "1"}, page(C, C) | {C: "1"}, [A, B])


def importers(table, **lookups):
    entries = ",".join(
        f'"./{name}.stories.js":async()=>t(()=>import("./{table[at[0]]}"),'
        f"__vite__mapDeps([{','.join(map(str, at))}]),import.meta.url)"
        for name, at in lookups.items()
    )
    names = ",".join(f'"./{name}"' for name in table)
    text = f"const __vite__mapDeps=(i,m=__vite__mapDeps,d=(m.f||(m.f=[{names}])))=>0;x={{{entries}}}"
    return {"page.html": text} | {name: name[-4] for name in table}


def test_another_story_files_imports_do_not_count(follow):
    after = importers([B, "new-EEEEEEEE.css", A], b=[0, 1], a=[2])
    assert follow(importers([B, A], b=[0], a=[1]), after, [A]) == {"page.html", A}


def test_a_style_sheet_that_the_importer_adds_counts(follow):
    with pytest.raises(ChangedError):
        follow(importers([B, A], b=[0], a=[1]), importers([B, A, "new-EEEEEEEE.css"], b=[0], a=[1, 2]), [A])


def test_the_keys_of_a_projects_own_glob_count(follow):
    with pytest.raises(ChangedError):
        follow(importers([A, B], a=[0], icon=[1]), importers([A, B], a=[0], other=[1]), [A])


def inputs(today=date(2030, 1, 1), **settings):
    config = Config.model_validate(settings)
    [shot] = plan_story(config, Story("a--b", "A", "B", "a.js"), None, today).shots
    known = Inputs(config, today, offline=False)
    return known.obstacle(shot) or known.of(shot)


def test_the_date_counts_only_where_something_expires():
    expiring = {"a11y": {"accept": {"rule": "label", "expires": "2030-01-01"}}}
    assert inputs() == inputs(date(2030, 1, 2))
    assert inputs(**expiring) != inputs(date(2030, 1, 2), **expiring)


def test_what_options_name_counts(tmp_path, monkeypatch):
    har = {"har": "one.har", "root": tmp_path}
    before = inputs(**har)
    (tmp_path / "one.har").write_text("{}")
    assert inputs(**har) != before
    assert inputs(mocks={"url": "/a"}) != inputs(mocks={"url": "/a", "json": None})
    steps = {"steps": {"use": "x"}}
    assert inputs(**steps, step_lists={"x": [{"press": "a"}]}) != inputs(
        **steps, step_lists={"x": [{"press": "b"}]}
    )
    monkeypatch.setenv("PASSWORD", "canary")
    assert inputs(steps={"type": "${PASSWORD}"}) == "its options read an environment variable"
