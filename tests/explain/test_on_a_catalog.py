from storyshot.results import ResultsFolder
from storyshot.review.groups import group_shots
from tests.support.catalogs import plant, subset
from tests.support.cli import storyshot

STORIES = ["components-button--primary", "components-button--disabled", "components-alert--info"]
EDITS = ":root:root { --color-primary: #7c3aed } .button:disabled { font-style: italic }"


def test_a_token_edit_is_one_decision_and_a_further_change_another(tmp_path):
    catalog = subset("storybook-10", STORIES, tmp_path / "catalog")
    storyshot("run", catalog, cwd=tmp_path)
    assert storyshot("accept", "--new", cwd=tmp_path).returncode == 0
    plant(catalog, f"document.write('<style>{EDITS}</style>')")
    assert storyshot("run", catalog, cwd=tmp_path).returncode == 1

    token, further = group_shots(ResultsFolder(tmp_path / "storyshot-results").load())
    assert token.keys == ["default/components-alert--info", "default/components-button--primary"]
    assert "#2563eb → #7c3aed" in token.title
    assert "font-style normal → italic" in further.title
