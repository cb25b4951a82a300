"""Wherever a build is served from, its stories give the same pixels."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from storyshot import StoryshotError
from tests.hosting.shooting import shoot
from tests.support.catalogs import plant, subset
from tests.support.server import serve


@pytest.mark.parametrize("name", ["ladle", "histoire"])
def test_a_build_made_for_a_base_path_is_served_there(tmp_path, static_pixels, name):
    catalog = subset(name, ["contract--static"], tmp_path / "my café", base="/sub/")
    assert shoot(tmp_path, catalog).digests == static_pixels(name)


@pytest.mark.parametrize(("name", "page"), [("storybook-11", "iframe"), ("histoire", "__sandbox")])
def test_a_sub_path_on_a_server_with_clean_urls(tmp_path, static_pixels, name, page):
    subset(name, ["contract--static"], tmp_path / "sub", base="/sub/" if name == "histoire" else None)

    def clean_urls(request):
        """As `npx serve` does it, losing the query."""
        path = request.path.partition("?")[0]
        if path == f"/sub/{page}.html":
            return 301, b"", {"Location": f"/sub/{page}"}
        if path == f"/sub/{page}":
            return 200, (tmp_path / "sub" / f"{page}.html").read_bytes(), {"Content-Type": "text/html"}
        return None

    with serve(tmp_path) as server:
        server.intercept = clean_urls
        run = shoot(tmp_path, server.url + "sub")

    assert run.digests == static_pixels(name)
    assert any(f"/{page}?" in url and "chromatic=true" in url for url, _ in server.requests)
    assert run.results.shots[0].url.startswith(f"{server.url}sub/")


def test_two_runs_at_once_see_their_own_catalogs_under_one_origin(tmp_path, static_pixels):
    def run_in(name):
        catalog = subset(name, ["contract--static"], tmp_path / name / "site")
        plant(
            catalog, "if (origin !== 'http://storyshot.localhost' || !isSecureContext) window.PLANTED = true"
        )
        return shoot(tmp_path / name, catalog).digests

    with ThreadPoolExecutor() as pool:
        both = list(pool.map(run_in, ["ladle", "histoire"]))
    assert both == [static_pixels("ladle"), static_pixels("histoire")]


def test_a_page_that_reloads_itself_is_taken_again(tmp_path, ladle, static_pixels):
    """As Vite makes it do, once it has found a new dependency."""
    plant(
        ladle,
        """new MutationObserver((_, watcher) => {
            if (!document.body?.innerText.includes("Static")) return;
            watcher.disconnect();
            fetch("api/counter").then((answer) => answer.text()).then((n) => n === "1" && location.reload());
        }).observe(document, { childList: true, subtree: true })""",
    )
    with serve(ladle) as server:
        assert shoot(tmp_path, server.url).digests == static_pixels("ladle")
    assert next(server.counter) > 3


@pytest.mark.parametrize("missing", ["index.html", "assets/index-*.js"])
def test_a_half_built_catalog_is_refused(tmp_path, ladle, missing):
    for file in ladle.glob(missing):
        file.unlink()
    with pytest.raises(StoryshotError, match=r"it has no (index\.html|assets/index-).*unfinished"):
        shoot(tmp_path, ladle)
