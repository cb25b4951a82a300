from pathlib import Path

import pytest

from storyshot.baselines import both_stores, migration
from storyshot.config import load_config
from storyshot.errors import StoryshotError
from tests.baselines.repositories import A, B, image, snapshot
from tests.support.cli import storyshot

IMAGES = {A: image("a", aria="- button"), B: image("b"), "dark/un:safe": image("c")}


def choose(clone, images):
    (clone.path / "storyshot.yaml").write_text(f"images: {images}\n")


def stores(clone, to):
    files, git = both_stores(load_config(clone.path / "storyshot.yaml"))
    return (files, git) if to == "git" else (git, files)


def test_there_and_back_in_another_clone_is_byte_for_byte(remote, author):
    choose(author, "files")
    author.accept(IMAGES)
    before = snapshot(author.store().root)
    done = storyshot("baselines", "migrate", "--to", "git", cwd=author.path)
    assert done.returncode == 0
    for sentence in ("Converted 3 baselines", "Set `images: git`", "storyshot baselines push"):
        assert sentence in done.stderr
    choose(author, "git")
    author.share({})

    clone = remote.clone("clone", "--depth=1")
    assert not list(clone.path.rglob("*.png"))
    assert storyshot("baselines", "migrate", "--to", "files", cwd=clone.path).returncode == 0
    assert snapshot(clone.path / "storyshot-baselines") == before


@pytest.mark.parametrize("finish", ["git", "files"])
@pytest.mark.parametrize("to", ["git", "files"])
def test_an_interrupted_migration_stops_runs_and_can_be_finished_either_way(author, monkeypatch, to, finish):
    source, target = stores(author, to)
    source.write(IMAGES)
    unlink = Path.unlink

    def interrupt(path, **options):
        if path == source.path(A):
            raise KeyboardInterrupt
        unlink(path, **options)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "unlink", interrupt)
        with pytest.raises(KeyboardInterrupt):
            migration.migrate(source, target)
    choose(author, finish)
    with pytest.raises(StoryshotError, match=f"Run `storyshot baselines migrate --to {finish}`"):
        author.store()
    migration.migrate(*stores(author, finish))
    assert {key: author.store().read(key).image for key in IMAGES} == IMAGES


@pytest.mark.parametrize("setting", ["git", "files"])
def test_a_folder_in_the_other_form_is_refused(author, setting):
    stores(author, setting)[0].write(IMAGES)
    choose(author, setting)
    done = storyshot("accept", "--all", cwd=author.path)
    assert done.returncode == 2
    assert f"storyshot baselines migrate --to {setting}" in done.stderr


def test_two_baselines_for_one_shot_are_left_to_a_person(author):
    files, git = stores(author, "git")
    files.write(IMAGES)
    git.write({B: image("other")})
    before = snapshot(author.path)
    with pytest.raises(StoryshotError, match="different baselines for one shot"):
        migration.migrate(files, git)
    assert snapshot(author.path) == before


def test_one_damaged_file_converts_nothing(author):
    files, git = stores(author, "git")
    files.write(IMAGES)
    files.path(B).write_bytes(IMAGES[B][:-20])
    with pytest.raises(StoryshotError, match="truncated"):
        migration.migrate(files, git)
    assert git.stems() == []
