import json
from base64 import b64encode

import pytest

from storyshot import StoryshotError
from storyshot.catalogs import discover
from tests.hosting.shooting import configure
from tests.support.catalogs import plant, subset
from tests.support.cli import storyshot
from tests.support.server import serve

TOKEN, PASSWORD, SESSION, STORED = "token-5d1c77", "pässword-90ab31", "session-c41f02", "stored-77e0d9"
BASIC = b64encode(f"ada:{PASSWORD}".encode()).decode()
SECRETS = [TOKEN, PASSWORD, BASIC, SESSION, STORED]


def state_for(origin):
    cookies = [
        {"name": "session", "value": SESSION, "domain": "127.0.0.1", "path": "/"},
        {"name": "bank", "value": "not-for-the-catalog", "domain": "bank.example", "path": "/"},
    ]
    return {
        "cookies": cookies,
        "origins": [{"origin": origin, "localStorage": [{"name": "jwt", "value": STORED}]}],
    }


@pytest.fixture(scope="module")
def protected(tmp_path_factory):
    """A run on a catalog that wants all three credentials, with stories that call out and spill them."""
    project = tmp_path_factory.mktemp("protected")
    catalog = subset("ladle", ["contract--static", "contract--render-error"], project / "site")
    with serve(catalog) as server:

        def guard(request):
            headers = request.headers
            if headers["Host"] not in server.url:
                return None
            given = (headers["X-Token"], headers["Authorization"], headers["Cookie"])
            if given != (TOKEN, f"Basic {BASIC}", f"session={SESSION}"):
                return 401, b"", {}
            if request.path == "/index.json":
                return 302, b"", {"Location": f"{server.other_url}redirected-index"}
            if request.path == "/socket":
                return 302, b"", {"Location": f"{server.other_url}redirected-socket"}
            return request.path == "/echo" and (200, " ".join([*given, PASSWORD]).encode(), {})

        server.intercept = guard
        plant(
            catalog,
            f"""
            for (const url of ["{server.other_url}direct", "other-origin/redirected"]) {{
              fetch(url + "-fetch", {{ mode: "no-cors", credentials: "include" }}).catch(() => {{}});
              new Image().src = url + "-image";
            }}
            new WebSocket(`ws://${{location.host}}/socket`);
            const echo = new XMLHttpRequest();
            echo.open("GET", "echo", false);
            echo.send();
            const spilt = `${{echo.responseText}} ${{localStorage.jwt}}`;
            const construct = (kind, [text]) => new kind(`${{text}} ${{spilt}}`);
            window.Error = new Proxy(Error, {{ construct }});
            """,
        )
        (project / "state.json").write_text(json.dumps(state_for(server.url.rstrip("/"))))
        configure(
            project,
            catalog=server.url,
            headers={"X-Token": "${TOKEN}"},
            basic_auth={"username": "ada", "password": "${PASSWORD}"},
            storage_state="state.json",
        )
        result = storyshot("run", cwd=project, env={"TOKEN": TOKEN, "PASSWORD": PASSWORD})
    return project / "storyshot-results", server, result


def test_credentials_serve_discovery_and_browser(protected):
    folder, _, result = protected
    assert result.returncode == 1, result.stderr
    failed, shot = json.loads((folder / "results.json").read_bytes())["shots"]
    assert shot["status"] == "new"
    assert (
        "Planned render failure [hidden] Basic [hidden] session=[hidden] [hidden] [hidden]" in failed["error"]
    )


def test_credentials_reach_no_other_origin_and_follow_no_redirect(protected):
    _, server, _ = protected
    elsewhere = [(url, headers) for url, headers in server.requests if url.startswith(server.other_url)]
    paths = {url.removeprefix(server.other_url) for url, _ in elsewhere}
    assert paths == {
        "direct-fetch",
        "direct-image",
        "redirected-fetch",
        "redirected-image",
        "redirected-index",
    }
    assert not [secret for secret in SECRETS if secret in str(elsewhere)]
    assert "not-for-the-catalog" not in str(server.requests)


def test_credentials_reach_no_output(protected):
    folder, _, result = protected
    files = [file.read_bytes() for file in folder.parent.glob("*storyshot-*/**/*") if file.is_file()]
    output = b"".join([*files, (result.stdout + result.stderr).encode()])
    assert b"Planned render failure" in output
    assert not [secret for secret in SECRETS if secret.encode() in output]


def test_a_login_in_the_url_is_sent_and_never_shown(tmp_path):
    with serve(tmp_path) as server:
        server.intercept = lambda _: (401, b"", {})
        with pytest.raises(StoryshotError, match="answers 401") as caught:
            discover(configure(tmp_path, catalog=server.url.replace("//", f"//ada:{PASSWORD}@")))
    assert server.requests[0][1]["Authorization"] == f"Basic {BASIC}"
    assert "90ab31" not in str(caught.value)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"headers": {"X-Token": "${STORYSHOT_UNSET}"}}, "environment variable STORYSHOT_UNSET"),
        ({"headers": {"X-Token": f"{TOKEN}\nHost: a"}}, "X-Token holds a line break"),
        ({"headers": {f"Bearer {TOKEN}": "a"}}, "no header name"),
        ({"storage_state": "missing.json"}, "missing.json is missing"),
        ({"storage_state": "empty.json"}, "empty.json holds nothing for http://127.0.0.1"),
    ],
)
def test_bad_credentials_are_refused_before_any_request(tmp_path, settings, message):
    (tmp_path / "empty.json").write_text("{}")
    with serve(tmp_path) as server, pytest.raises(StoryshotError, match=message) as caught:
        discover(configure(tmp_path, catalog=server.url, **settings))
    assert TOKEN not in str(caught.value)
    assert server.requests == []
