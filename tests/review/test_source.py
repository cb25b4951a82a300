import shutil
import stat
from zipfile import ZIP_BZIP2, ZIP_DEFLATED, ZipFile, ZipInfo

import pytest

from storyshot.errors import StoryshotError
from storyshot.review import source
from storyshot.review.source import open_results
from tests.support.results import ResultsBuilder


def load(path):
    with open_results(path) as folder:
        return folder.load()


def zipped(folder, entries, method=ZIP_DEFLATED):
    with ZipFile(folder / "results.zip", "w", method) as archive:
        for name, content in entries.items():
            archive.writestr(name, content)
    return folder / "results.zip"


def symlink_entry():
    entry = ZipInfo("results.json")
    entry.external_attr = stat.S_IFLNK << 16
    return entry


@pytest.mark.parametrize("root", ["project", "project/storyshot-results"])
def test_opens_a_folder_or_a_zip_with_or_without_the_outer_folder(tmp_path, root):
    run = ResultsBuilder(tmp_path / "project")
    run.new("light/a")
    results = run.save()
    shutil.make_archive(tmp_path / "artifact", "zip", tmp_path / root)
    with open_results(tmp_path / "artifact.zip") as folder:
        assert folder.load() == load(tmp_path / root) == results
    assert not folder.path.exists()


@pytest.mark.parametrize(
    ("entries", "message"),
    [
        ({"../escaped": ""}, "leads out of the folder"),
        ({"/escaped": ""}, "leads out of the folder"),
        ({"a\\..\\..\\escaped": ""}, "leads out of the folder"),
        ({"C:escaped": ""}, "leads out of the folder"),
        ({symlink_entry(): "../outside.json"}, "symbolic link"),
        ({"a": "", "a/b": ""}, "a file and a folder"),
        ({"notes.txt": ""}, "holds no results.json"),
        ({"one/results.json": "", "two/results.json": ""}, "storyshot merge"),
        ({"results.json": "{"}, "not a storyshot results file"),
        ({"results.json": '{"version": 1, "shots": [{}]}'}, "is damaged"),
    ],
)
def test_refuses_a_bad_zip(tmp_path, entries, message):
    with pytest.raises(StoryshotError, match=message):
        load(zipped(tmp_path, entries))


@pytest.mark.parametrize("limit", ["MAX_UNPACKED_BYTES", "MAX_FILE_BYTES", "MAX_ENTRIES"])
def test_refuses_a_zip_over_a_limit(tmp_path, monkeypatch, limit):
    monkeypatch.setattr(source, limit, 1)
    with pytest.raises(StoryshotError, match=r"is refused: .* over"):
        load(zipped(tmp_path, {"results.json": "{}", "b": ""}))


def test_refuses_packing_that_cannot_be_limited(tmp_path):
    with pytest.raises(StoryshotError, match="cannot be limited"):
        load(zipped(tmp_path, {"results.json": "{}"}, ZIP_BZIP2))


def test_names_a_cut_off_download(tmp_path):
    path = zipped(tmp_path, {"results.json": "{}"})
    path.write_bytes(path.read_bytes()[:-30])
    with pytest.raises(StoryshotError, match="Download it again"):
        load(path)


def test_results_json_may_not_link_out_of_its_folder(tmp_path):
    run = ResultsBuilder(tmp_path)
    run.save()
    file = run.folder.path / "results.json"
    file.symlink_to(file.rename(tmp_path / "outside.json"))
    with pytest.raises(StoryshotError, match="is not a file in"):
        load(run.folder.path)
