import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from storyshot.baselines import Digests, GitStore
from storyshot.baselines.git import remote as remotes
from storyshot.baselines.git import tree
from storyshot.baselines.git.pointer import format_pointer
from storyshot.baselines.git.publishing import publish
from storyshot.errors import StoryshotError
from tests.baselines.repositories import A, B, C, Remote, image, name_of, snapshot

IMAGES = {A: image("a"), B: image("b"), C: image("c")}


@pytest.fixture
def ci(remote, author):
    author.share(IMAGES)
    remote.refuse_pushes()
    return remote.clone("ci", "--depth=1")


def downloaded(clone):
    return {path.name for path in clone.path.glob(".storyshot-cache/images/*.png")}


def test_a_clone_holds_no_image_and_digests_call_no_git(ci, git_calls):
    assert ci.store().digests(A) == Digests.of(IMAGES[A], A)
    assert git_calls == []
    assert not ci.store().is_local(A)


def test_a_pointer_may_have_crlf_and_a_bom(ci):
    path = ci.store().path(A)
    path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))
    assert ci.store().read(A).image == IMAGES[A]


@pytest.mark.parametrize("depth", [["--depth=1"], []])
def test_a_fetch_takes_only_what_is_lacking_and_leaves_the_repository_alone(remote, author, depth):
    author.share(IMAGES)
    clone = remote.clone("clone", *depth)
    before = snapshot(clone.path / ".git")
    store = clone.store()
    store.fetch([A, B, "light/absent"])
    assert snapshot(clone.path / ".git") == before
    assert downloaded(clone) == {name_of(IMAGES[A]), name_of(IMAGES[B])}
    assert [store.is_local(key) for key in IMAGES] == [True, True, False]
    assert clone.git("status", "--porcelain") == ""


@pytest.mark.parametrize("setting", [("uploadpack.allowFilter", "false"), ("protocol.version", "0")])
def test_a_server_that_cannot_send_single_images_sends_all(remote, ci, setting):
    remote.git("config", *setting)
    ci.git("config", *setting)
    assert ci.store().read(A).image == IMAGES[A]


def test_many_images_cost_no_more_processes_than_one(remote, author, git_calls):
    images = {f"light/story--{number}": image(str(number)) for number in range(60)}
    author.share(images)
    clone = remote.clone("clone", "--depth=1")
    first, *others = images

    def processes(store, keys):
        git_calls.clear()
        store.fetch([key for key in keys if not store.is_local(key)])
        with ThreadPoolExecutor(8) as pool:
            assert [baseline.image for baseline in pool.map(store.read, keys)] == [
                images[key] for key in keys
            ]
        return len(git_calls)

    assert processes(clone.store(), [first]) == processes(clone.store(), others)
    assert processes(author.store(), [first]) == processes(author.store(), others)


def test_a_cache_that_cannot_be_written_is_done_without(ci):
    # A file in the folder's place stops even root.
    (ci.path / ".storyshot-cache").touch()
    before = snapshot(ci.path)
    assert ci.images() == IMAGES
    assert snapshot(ci.path) == before


def test_a_damaged_download_is_fetched_again(ci):
    ci.images()
    (ci.path / ".storyshot-cache/images" / name_of(IMAGES[A])).write_bytes(IMAGES[B])
    assert not ci.store().is_local(A)
    assert ci.images() == IMAGES


def test_the_clones_own_settings_reach_the_remote(remote, ci):
    ci.git("remote", "set-url", "origin", "alias:")
    ci.git("config", f"url.../{remote.path.name}.insteadOf", "alias:")
    assert ci.images() == IMAGES


def test_an_unpublished_image_is_an_error_that_names_the_fix(remote, author):
    author.accept(IMAGES)
    author.git("push", "origin", "main")
    with pytest.raises(StoryshotError, match=r"button--a.*not published on origin.*storyshot baselines push"):
        remote.clone("clone").store().read(A)


def test_an_unreachable_remote_is_an_error(remote, ci):
    remote.path.rename(remote.path.with_name("gone"))
    with pytest.raises(StoryshotError, match="origin cannot be read"):
        ci.store().fetch([A])


@pytest.mark.parametrize("which", [0, 1], ids=["accepted file", "stand-in"])
def test_an_image_that_does_not_match_its_pointer_is_refused(author, which):
    store = author.store()
    pointer = Digests.of(IMAGES[A], A)
    store.path(A).parent.mkdir(parents=True)
    store.path(A).write_bytes(format_pointer(pointer))
    wrong = [tree.add(tree.names(pointer)[which], IMAGES[B])]
    remotes.update(store.repository, "origin", lambda seen: seen.push("Add a wrong image", wrong))
    with pytest.raises(StoryshotError, match="does not match"):
        store.read(A)


def test_accepted_images_outlive_the_cache_and_garbage_collection(remote, author):
    author.share({A: IMAGES[A]})
    author.accept({B: IMAGES[B]})
    author.git("gc", "--prune=now")
    author.git("remote", "remove", "origin")
    shutil.rmtree(author.path / ".storyshot-cache", ignore_errors=True)
    assert author.images() == {A: IMAGES[A], B: IMAGES[B]}
    assert author.store().unpublished() == [B]
    with pytest.raises(StoryshotError, match="no remote named 'origin'"):
        publish(author.store())


def test_a_repository_may_use_sha256(tmp_path):
    remote = Remote.create(tmp_path / "remote.git", "--object-format=sha256")
    author = remote.clone("author")
    shutil.rmtree(author.path / ".git")
    author.git("init", "--object-format=sha256")
    author.git("remote", "add", "origin", remote.path)
    author.share(IMAGES)
    assert remote.clone("clone").images() == IMAGES


def test_a_folder_outside_git_is_refused(tmp_path):
    with pytest.raises(StoryshotError, match="git work tree"):
        GitStore(tmp_path / "baselines", tmp_path / "cache").write(IMAGES)
    assert not (tmp_path / "baselines").exists()
