"""Copies of the fixture builds with only the stories that a test needs."""

import json
import shutil

from scripts.build_fixtures import build
from storyshot.keys import matches_any


def subset(name, globs, destination, *, planted=False, **build_options):
    """With `planted`, the stories that can change without a rebuild do."""
    shutil.copytree(
        build(name, **build_options), destination, ignore=shutil.ignore_patterns("sb-manager", "sb-addons")
    )
    (destination / "stories.json").unlink(missing_ok=True)
    [file] = [
        path
        for path in map(destination.joinpath, ("index.json", "meta.json", "histoire.json"))
        if path.exists()
    ]
    index = json.loads(file.read_bytes())
    if file.name == "histoire.json":
        for story in index["stories"]:
            story["variants"] = [
                one for one in story["variants"] if matches_any(f"{story['id']}--{one['id']}", globs)
            ]
    else:
        field = "entries" if "entries" in index else "stories"
        index[field] = {key: entry for key, entry in index[field].items() if matches_any(key, globs)}
    file.write_text(json.dumps(index))
    if planted:
        plant(destination)
    return destination


def plant(catalog, script="window.PLANTED = true"):
    for page in catalog.glob("*.html"):
        html = page.read_text(encoding="utf-8")
        page.write_text(html.replace("<head>", f"<head><script>{script}</script>", 1), encoding="utf-8")
