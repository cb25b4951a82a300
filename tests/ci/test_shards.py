import shutil

from storyshot.results import ResultsFolder
from tests.ci.projects import READABLE, STATIC, statuses
from tests.support.catalogs import plant
from tests.support.cli import storyshot


def test_shards_and_their_merge_give_the_verdict_of_one_run(project):
    plant(project / "storybook-static")
    baselines = project / "storyshot-baselines"
    shutil.copy(baselines / f"{STATIC}.png", baselines / "default/gone--story.png")
    whole = storyshot("run", "--verify-only", "--out=whole", cwd=project)

    names = ["1", "2", "3"]
    shards = [storyshot("run", "--verify-only", f"--shard={n}/3", f"--out={n}", cwd=project) for n in names]
    assert sorted(done.returncode for done in shards) == [0, 0, 1]
    assert sorted(list(statuses(project / name)) for name in names) == [[], [STATIC], [READABLE]]

    merged = storyshot("merge", *names, "--out=merged", cwd=project)
    assert merged.returncode == whole.returncode == 1
    assert statuses(project / "merged") == {
        STATIC: "changed",
        READABLE: "passed",
        "default/gone--story": "removed",
    }
    one, joined = (ResultsFolder(project / name).load() for name in ("whole", "merged"))
    assert joined.scope == one.scope
    assert [shot.model_dump(exclude={"url"}) for shot in joined.shots] == [
        shot.model_dump(exclude={"url"}) for shot in one.shots
    ]
