from contextlib import contextmanager
from datetime import timedelta

import pytest

from storyshot.baselines.git import remote as remotes
from storyshot.baselines.git import tree
from storyshot.baselines.git.pruning import prune
from storyshot.baselines.git.publishing import publish
from storyshot.baselines.git.remote import IMAGES_REF
from storyshot.errors import StoryshotError
from tests.baselines.repositories import A, B, image, name_of
from tests.support.cli import storyshot


@contextmanager
def long_ago():
    """Yields the variables that date a commit."""
    day = tree.today() - timedelta(90)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(tree, "today", lambda: day)
        yield {"GIT_COMMITTER_DATE": f"{day}T12:00:00Z"}


def names(*labels):
    return {name_of(image(label)) for label in labels}


@pytest.fixture
def history(author):
    with long_ago() as then:
        author.share({A: image("unused")}, env=then)
        author.share({A: image("current")}, env=then)


def test_only_what_nothing_points_to_is_dropped(remote, author):
    with long_ago() as then:
        for label, ref in [("tag", "tags/v1"), ("branch", "heads/topic"), ("pull", "pull/7/head")]:
            author.git("switch", "--orphan", label)
            (author.path / "storyshot.yaml").write_text(f"images: git\nbaselines: packages/{label}\n")
            author.accept({A: image(label)}, then)
            author.git("push", "origin", f"HEAD:refs/{ref}")
        author.git("switch", "--orphan", "main")
        (author.path / "storyshot.yaml").write_text("images: git\n")
        author.share({A: image("unused")}, env=then)
        author.share({A: image("revertible")}, env=then)
        author.store().write({A: image("recent commit")})
        author.commit()
        author.share({A: image("current")})
    author.store().write({B: image("just pushed")})
    publish(author.store())
    before = remote.images()
    clone = remote.clone("maintainer")

    dry = storyshot("baselines", "prune", cwd=clone.path, env={"CI": "true"})
    assert (dry.returncode, set(dry.stdout.split())) == (0, names("unused"))
    assert "--apply" in dry.stderr
    assert remote.images() == before

    assert storyshot("baselines", "prune", "--apply", cwd=clone.path).returncode == 0
    assert remote.images() == before - names("unused")
    assert remote.git("rev-list", "--count", IMAGES_REF) == "1"
    remote.git("fsck", "--strict")
    assert prune(clone.store(), keep_days=30, apply=True).dropped == []
    assert clone.images() == {A: image("current")}


@pytest.mark.usefixtures("history")
def test_pushing_and_pruning_download_no_image(remote, author, monkeypatch):
    push, held = remotes.Snapshot.push, []

    def push_and_look(seen, *arguments, **options):
        push(seen, *arguments, **options)
        held.append({name for name, _ in seen.download([])})

    monkeypatch.setattr(remotes.Snapshot, "push", push_and_look)
    author.share({B: image("b")})
    prune(author.store(), keep_days=30, apply=True)
    author.share({B: image("b2")})
    assert held == [set(), set(), set()]


@pytest.mark.usefixtures("history")
def test_a_later_push_does_not_bring_dropped_images_back(remote, author):
    prune(author.store(), keep_days=30, apply=True)
    author.share({B: image("b")})
    assert remote.images() == names("current", "b")


@pytest.mark.usefixtures("history")
@pytest.mark.parametrize(("option", "fix"), [("--depth=1", "--unshallow"), ("--filter=blob:none", "partial")])
def test_an_incomplete_clone_is_refused(remote, option, fix):
    with pytest.raises(StoryshotError, match=fix):
        prune(remote.clone("incomplete", option).store(), keep_days=30, apply=True)


@pytest.mark.usefixtures("history")
def test_a_stale_clone_is_refused(remote, author):
    stale = remote.clone("stale")
    author.share({B: image("b")}, "topic")
    with pytest.raises(StoryshotError, match=r"behind origin on refs/heads/topic.*git fetch"):
        prune(stale.store(), keep_days=30, apply=True)
    assert names("unused") < remote.images()


@pytest.mark.usefixtures("history")
@pytest.mark.parametrize("label", ["fresh", "unused"], ids=["a new image", "an old image accepted again"])
def test_a_push_during_a_prune_is_kept(remote, author, monkeypatch, label):
    colleague = remote.clone("colleague")
    colleague.store().write({B: image(label)})
    push = remotes.Snapshot.push

    def overtaken(seen, *arguments, **options):
        monkeypatch.setattr(remotes.Snapshot, "push", push)
        publish(colleague.store())
        push(seen, *arguments, **options)

    monkeypatch.setattr(remotes.Snapshot, "push", overtaken)
    prune(author.store(), keep_days=30, apply=True)
    assert remote.images() == names("current", label)
