"""What both stores promise."""

import hashlib

import pytest

from storyshot import png
from storyshot.baselines import Digests
from storyshot.errors import StoryshotError
from storyshot.keys import key_stem
from tests.baselines.repositories import A, B, C, image, snapshot


@pytest.fixture(params=["files", "git"])
def project(request, author):
    (author.path / "storyshot.yaml").write_text(f"images: {request.param}\n")
    return author


def test_a_missing_baseline_is_none(project):
    store = project.store()
    store.fetch([A])
    assert (store.stems(), store.digests(A), store.read(A), store.is_local(A)) == ([], None, None, True)
    assert store.unpublished() == []


def test_a_baseline_comes_back_byte_for_byte(project):
    data = image("a", key=A)
    project.store().write({A: data, C: image("c")})
    store = project.store()
    assert store.stems() == [C, A]
    assert store.is_local(A)
    assert store.digests(A) == Digests(png.image_digest(data), hashlib.sha256(data).hexdigest())
    baseline = store.read(A)
    assert (baseline.image, baseline.description.key, baseline.sha256) == (data, A, store.digests(A).file)


def test_a_baseline_needs_no_description(project):
    project.store().write({A: png.with_text(image("a"), None)})
    assert project.store().read(A).description is None


def test_one_write_replaces_and_deletes(project):
    store = project.store()
    store.write({A: image("a", aria="- button"), B: image("b", aria="- link")})
    assert store.read(A).image == image("a", aria="- button")
    assert store.path(A, ".aria.yml").read_text() == "- button"
    store.write({A: image("new"), B: None, C: None})
    assert store.read(A).image == image("new")
    assert [store.root / path for path in snapshot(store.root)] == [store.path(A)]


def test_unsafe_ids_get_safe_names_inside_the_folder(project):
    keys = ["light/../../out", "../x", "light/con", 'light/a:b*"c', "light/" + "é" * 200, "light/ボタン 1"]
    store = project.store()
    store.write({key: image(key) for key in keys})
    assert store.stems() == sorted(map(key_stem, keys))
    assert len(snapshot(store.root)) == len(keys)
    for key in keys:
        assert store.read(key).image == store.read(key_stem(key)).image == image(key)


@pytest.mark.parametrize(
    ("variables", "allow_ci_write", "reason"),
    [
        ({"CI": "true"}, False, "--allow-ci-write"),
        ({"STORYSHOT_VERIFY_ONLY": "1"}, True, "verify-only"),
        ({"CI": "true", "GITHUB_EVENT_NAME": "merge_group"}, True, "verify-only"),
    ],
)
def test_the_guard_refuses_writes_and_deletions(project, monkeypatch, variables, allow_ci_write, reason):
    project.store().write({A: image("a")})
    before = snapshot(project.path)
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    store = project.store(allow_ci_write=allow_ci_write)
    for changes in ({B: image("b")}, {A: None}):
        with pytest.raises(StoryshotError, match=reason):
            store.write(changes)
    assert snapshot(project.path) == before
    assert store.read(A).image == image("a")


def test_ci_may_write_when_told_to(project, monkeypatch):
    monkeypatch.setenv("CI", "true")
    project.store(allow_ci_write=True).write({A: image("a")})
    assert project.store().stems() == [A]


def test_a_truncated_image_is_refused_before_anything_is_written(project):
    before = snapshot(project.path)
    with pytest.raises(StoryshotError, match=f"{B} is a truncated PNG"):
        project.store().write({A: image("a"), B: image("b")[:-20]})
    assert snapshot(project.path) == before


@pytest.mark.parametrize(
    ("damage", "advice"),
    [
        (lambda data: data[:-20], "Restore it from git"),
        (lambda data: b"", "Restore it from git"),
        (lambda data: b"version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 1\n", "git lfs pull"),
    ],
    ids=["truncated", "empty", "lfs"],
)
def test_a_damaged_baseline_is_an_error_that_names_the_file(project, damage, advice):
    store = project.store()
    store.write({A: image("a")})
    store.path(A).write_bytes(damage(store.path(A).read_bytes()))
    for ask in (store.digests, store.read):
        with pytest.raises(StoryshotError, match=advice) as raised:
            ask(A)
        assert str(store.path(A)) in str(raised.value)
