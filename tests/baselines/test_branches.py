"""Baselines follow the code through git, and publishing loses nobody's images."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from storyshot import png
from storyshot.baselines import Digests
from storyshot.baselines.git import remote as remotes
from storyshot.baselines.git.publishing import publish
from storyshot.errors import StoryshotError
from tests.baselines.repositories import A, B, C, Remote, image, name_of, snapshot
from tests.support.cli import storyshot
from tests.support.results import ResultsBuilder, picture

FIRST = {A: image("a"), B: image("b")}


@pytest.fixture
def colleague(remote, author):
    author.share(FIRST)
    return remote.clone("colleague")


def on_main(remote):
    return remote.clone("checkout", "--depth=1").images()


@pytest.mark.parametrize(
    "land", [("merge", "--no-edit"), ("rebase",), ("merge", "--squash")], ids=["merge", "rebase", "squash"]
)
def test_two_pull_requests_that_accept_different_shots_both_land(remote, author, colleague, land):
    colleague.accept({B: image("draft")})
    colleague.share({B: image("b2")}, "second")
    author.share({A: image("a2")})
    if land == ("rebase",):
        colleague.git("pull", "--rebase", "origin", "main")
        colleague.git("push", "origin", "main")
    else:
        author.git("fetch")
        author.git(*land, "origin/second")
        author.commit()
        author.git("push", "origin", "main", ":second")
    assert on_main(remote) == {A: image("a2"), B: image("b2")}


def test_two_pull_requests_that_accept_one_shot_conflict(author, colleague):
    colleague.share({A: image("theirs"), B: image("same")}, "second")
    author.share({A: image("ours"), B: image("same")})
    with pytest.raises(RuntimeError, match="CONFLICT"):
        author.git("pull", "--no-rebase", "origin", "second")
    with pytest.raises(StoryshotError, match="merge conflict"):
        author.store().digests(A)
    author.git("checkout", "--theirs", author.store().path(A))
    assert author.images() == {A: image("theirs"), B: image("same")}


def test_a_revert_brings_the_old_baselines_back(remote, colleague):
    colleague.share({A: image("a2"), B: None, C: image("c")})
    colleague.git("revert", "--no-edit", "HEAD")
    colleague.git("push")
    assert on_main(remote) == FIRST


def test_a_push_covers_other_branches_and_clears_the_reminder(remote, author, colleague):
    author.git("switch", "--create", "topic")
    author.accept({C: image("c")})
    assert author.store().unpublished() == [C]
    assert "storyshot baselines push" in author.store().next_steps()[0]
    author.git("switch", "main")
    assert publish(author.store()).images == 1
    assert publish(author.store()).images == 0
    author.git("switch", "topic")
    assert name_of(image("c")) in remote.images()
    assert author.store().unpublished() == []
    assert author.store().next_steps() == []


def test_the_work_tree_index_and_branch_are_untouched_even_in_a_hook(remote, colleague, monkeypatch):
    (colleague.path / "staged.txt").write_text("staged")
    colleague.git("add", "staged.txt")

    def state():
        files = snapshot(colleague.path).items()
        ours = ("storyshot-baselines", ".git/objects", ".git/refs/storyshot")
        return {path: content for path, content in files if not path.as_posix().startswith(ours)}

    before = state()
    with monkeypatch.context() as hook:
        hook.setenv("GIT_DIR", ".git")
        hook.setenv("GIT_INDEX_FILE", ".git/index")
        colleague.store().write({C: image("c")})
        publish(colleague.store())
    assert state() == before
    assert name_of(image("c")) in remote.images()


def test_people_who_push_at_once_all_succeed(remote):
    clones = [remote.clone(f"clone {number}") for number in range(4)]
    for clone in clones:
        clone.store().write({A: image(clone.path.name)})
    with ThreadPoolExecutor(len(clones)) as pool:
        assert [sent.images for sent in pool.map(lambda clone: publish(clone.store()), clones)] == [1] * 4
    assert remote.images() == {name_of(image(clone.path.name)) for clone in clones}


def test_accepts_at_once_in_one_repository_all_keep_their_images(author):
    images = {f"light/story--{number}": image(str(number)) for number in range(4)}
    with ThreadPoolExecutor(len(images)) as pool:
        list(pool.map(lambda key: author.store().write({key: images[key]}), images))
    assert author.images() == images


def test_an_accept_during_a_push_waits_for_the_next(remote, author, monkeypatch):
    author.accept({A: image("a")})
    push = remotes.Snapshot.push

    def accept_then_push(*arguments):
        push(*arguments)
        author.store().write({B: image("b")})

    with monkeypatch.context() as patch:
        patch.setattr(remotes.Snapshot, "push", accept_then_push)
        publish(author.store())
    assert name_of(image("b")) in author.store().accepted.unpublished()[1]
    assert publish(author.store()).images == 1


@pytest.mark.parametrize(
    ("variables", "options", "reason"),
    [
        ({"CI": "1"}, [], "--allow-ci-write"),
        ({"STORYSHOT_VERIFY_ONLY": "1"}, ["--allow-ci-write"], "verify-only"),
    ],
)
@pytest.mark.parametrize("command", [["push"], ["prune", "--apply"], ["migrate", "--to", "files"]])
def test_every_command_is_behind_the_guard(tmp_path, author, command, variables, options, reason):
    author.accept(FIRST)
    before = snapshot(tmp_path)
    done = storyshot("baselines", *command, *options, cwd=author.path, env=variables)
    assert (done.returncode, reason in done.stderr) == (2, True)
    assert snapshot(tmp_path) == before


def test_a_fork_reads_upstreams_images(remote, colleague, tmp_path):
    fork = Remote.create(tmp_path / "fork.git")
    colleague.git("remote", "rename", "origin", "upstream")
    colleague.git("remote", "add", "origin", fork.path)
    assert colleague.images() == FIRST


def test_a_forks_images_are_supplied_after_the_merge(remote, author, colleague, tmp_path):
    pixels = {key: picture(label=f"fork {key}") for key in (A, B, C)}
    main_run = ResultsBuilder(tmp_path / "main run")
    accepted = {key: main_run.image(key, pixels[key]) for key in (A, C)}
    accepted[B] = main_run.image(B, pixels[B], storyshot="the fork's version")
    colleague.accept(accepted)
    refusal = remote.refuse_pushes()
    with pytest.raises(StoryshotError, match="right to push"):
        publish(colleague.store())
    refusal.unlink()
    author.git("pull", colleague.path, "main")
    author.git("push")

    ci = remote.clone("ci", "--depth=1")
    assert ci.store().digests(B) == Digests.of(accepted[B], B)
    assert ci.store().unpublished() == [C, A, B]
    main_run.new(A, pixels[A])
    main_run.new(B, pixels[B])
    main_run.new(C, picture(label="not what the pointer names"))
    main_run.new("light/no--pointer")
    main_run.save()
    push = ("baselines", "push", "--from", main_run.folder.path, "--allow-ci-write")
    done = storyshot(*push, cwd=ci.path, env={"CI": "true"})
    assert done.returncode == 1
    assert "Published 2 images" in done.stderr
    assert f"1 baseline ({C})" in done.stderr
    assert len(remote.images()) == len(FIRST) + 2

    store = author.store()
    assert store.unpublished() == [C]
    assert store.read(A).image == accepted[A]
    stand_in = store.read(B)
    assert stand_in.image != accepted[B]
    assert Digests(png.image_digest(stand_in.image), stand_in.sha256) == store.digests(B)


def test_accept_says_that_the_images_need_a_push(author):
    run = ResultsBuilder(author.path)
    run.new(A)
    run.save()
    done = storyshot("accept", "--all", cwd=author.path)
    assert done.returncode == 0
    assert "storyshot baselines push" in done.stderr
    assert author.store().unpublished() == [A]
