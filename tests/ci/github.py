"""A stand-in for GitHub: it runs action.yml's own scripts, and plays the API and the actions that it uses."""

import json
import os
import re
import shutil
import subprocess
import sys
import threading
from contextlib import contextmanager
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from tempfile import mkdtemp
from urllib.parse import parse_qs, urlsplit

import yaml

ROOT = Path(__file__).parents[2]
ACTION = yaml.safe_load((ROOT / "action.yml").read_bytes())
SHA, TOKEN = "4f9a1c" + "0" * 34, "token-for-the-test"
# Without a named browser, the Action would download one and install system packages.
BROWSER = os.environ.get("STORYSHOT_BROWSER", "chromium-headless-shell")


def pull_request(branch="feature", *, fork=False):
    head = {
        "ref": branch,
        "sha": "b" * 40,
        "repo": {"full_name": "guest/ui" if fork else "acme/ui", "fork": fork},
    }
    payload = {"action": "synchronize", "number": 7, "pull_request": {"number": 7, "head": head}}
    return (
        "pull_request",
        payload,
        {"GITHUB_REF": "refs/pull/7/merge", "GITHUB_HEAD_REF": branch, "GITHUB_BASE_REF": "main"},
    )


def merge_group():
    ref = f"refs/heads/gh-readonly-queue/main/pr-7-{'c' * 40}"
    group = {"head_sha": SHA, "head_ref": ref, "base_sha": "c" * 40, "base_ref": "refs/heads/main"}
    return "merge_group", {"action": "checks_requested", "merge_group": group}, {"GITHUB_REF": ref}


def push():
    return "push", {"ref": "refs/heads/main", "after": SHA}, {"GITHUB_REF": "refs/heads/main"}


def evaluate(expression, context):
    """The few kinds of expression that action.yml holds. Any other is an error."""
    if " || " in expression:
        first, rest = expression.split(" || ", 1)
        return evaluate(first, context) or evaluate(rest, context)
    if " && " in expression:
        return all(evaluate(part, context) for part in expression.split(" && "))
    if expression.endswith(" != ''"):
        return evaluate(expression.removesuffix(" != ''"), context) != ""
    if literal := re.fullmatch(r"'([^']*)'", expression):
        return literal[1]
    return context.get(expression, "") if re.fullmatch(r"steps\.[\w.-]+", expression) else context[expression]


def expand(value, context):
    return re.sub(r"\$\{\{ (.*?) \}\}", lambda found: evaluate(found[1], context), str(value))


@dataclass
class Outcome:
    code: int = 0
    log: str = ""
    summary: str = ""
    outputs: dict = field(default_factory=dict)


class GitHub:
    """One repository. Artifacts, caches and comments last from job to job."""

    def __init__(self, folder):
        self.folder = folder
        self.artifacts, self.caches = {}, {}
        self.comments, self.requests = [], []
        self.api_url = None
        self.read_only_token = False
        self.run_id = 42

    def run(self, workspace, event, inputs=None, *, install=False):
        """Without `install`, the tests' own environment stands in for the one that the Action would make."""
        temp = Path(mkdtemp(dir=self.folder))
        variables = self._variables(workspace, event, temp)
        context = {"github.token": TOKEN}
        for name, declared in ACTION["inputs"].items():
            context[f"inputs.{name}"] = (inputs or {}).get(name, expand(declared["default"], context))

        outcome = Outcome()
        for step in ACTION["runs"]["steps"]:
            if outcome.code or ("if" in step and not evaluate(step["if"], context)):
                continue
            if "uses" in step:
                given = {name: expand(value, context) for name, value in step["with"].items()}
                outputs = self._use(step["uses"].partition("@")[0], given)
            elif step.get("id") == "install" and not install:
                outputs = {"python": sys.executable}
            else:
                outputs = self._script(step, context, variables, outcome)
            context |= {f"steps.{step.get('id')}.outputs.{name}": value for name, value in outputs.items()}
        outcome.summary = (temp / "summary").read_text(encoding="utf-8")
        outcome.outputs = {
            name: expand(output["value"], context) for name, output in ACTION["outputs"].items()
        }
        return outcome

    def _variables(self, workspace, event, temp):
        name, payload, variables = event
        (temp / "event.json").write_text(json.dumps(payload))
        (temp / "summary").touch()
        return {
            **os.environ,
            "CI": "true",
            "GITHUB_ACTIONS": "true",
            "GITHUB_ACTION_PATH": str(ROOT),
            "GITHUB_API_URL": self.api_url,
            "GITHUB_EVENT_NAME": name,
            "GITHUB_EVENT_PATH": str(temp / "event.json"),
            "GITHUB_HEAD_REF": "",
            "GITHUB_OUTPUT": str(temp / "output"),
            "GITHUB_REPOSITORY": "acme/ui",
            "GITHUB_RUN_ATTEMPT": "1",
            "GITHUB_RUN_ID": str(self.run_id),
            "GITHUB_SERVER_URL": "https://github.com",
            "GITHUB_SHA": SHA,
            "GITHUB_STEP_SUMMARY": str(temp / "summary"),
            "GITHUB_WORKSPACE": str(workspace),
            "RUNNER_ARCH": "X64",
            "RUNNER_OS": "Windows" if sys.platform == "win32" else "Linux",
            "RUNNER_TEMP": str(temp),
            "STORYSHOT_BROWSER": BROWSER,
            **variables,
        }

    def _script(self, step, context, variables, outcome):
        output = Path(variables["GITHUB_OUTPUT"])
        output.write_text("")
        done = subprocess.run(
            [step["shell"], "--noprofile", "--norc", "-eo", "pipefail", "-c", step["run"]],
            cwd=Path(variables["GITHUB_WORKSPACE"], expand(step.get("working-directory", "."), context)),
            env=variables | {name: expand(value, context) for name, value in step["env"].items()},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            timeout=600,
        )
        outcome.log += done.stdout
        assert "Traceback" not in done.stdout, done.stdout
        if not step.get("continue-on-error"):
            outcome.code = done.returncode
        entries = re.finditer(
            r"([\w-]+)(?:=([^\n]*)|<<(\w+)\n(.*?)\n\3)\n", output.read_text("utf-8"), re.DOTALL
        )
        return {entry[1]: entry[2] or entry[4] or "" for entry in entries}

    def _keep(self, path):
        return shutil.copytree(path, mkdtemp(dir=self.folder), dirs_exist_ok=True)

    def _use(self, action, given):
        match action:
            case "actions/setup-python":
                return {"python-path": sys.executable}
            case "actions/cache/save":
                # The real one only warns of a missing folder.
                self.caches[given["key"]] = (
                    self._keep(given["path"]) if Path(given["path"]).exists() else None
                )
            case "actions/cache/restore":
                self.requests.append(("RESTORE", given["key"]))
                kept = [copy for key, copy in self.caches.items() if key.startswith(given["restore-keys"])]
                if kept and kept[-1]:
                    shutil.copytree(kept[-1], given["path"], dirs_exist_ok=True)
            case "actions/upload-artifact":
                self.artifacts[given["name"]] = Path(self._keep(given["path"]))
                return {"artifact-url": f"https://github.com/acme/ui/actions/runs/{self.run_id}/artifacts/1"}
            case "actions/download-artifact":
                names = [name for name in self.artifacts if Path(name).match(given["pattern"])]
                for name in names:
                    shutil.copytree(self.artifacts[name], Path(given["path"], name if names[1:] else ""))
            case _:
                raise NotImplementedError(action)
        return {}

    def answer(self, method, url, token, body):
        """The status and content with which the API answers."""
        self.requests.append((method, url.path))
        if token != f"Bearer {TOKEN}":
            return 401, {"message": "Bad credentials"}
        if method != "GET" and self.read_only_token:
            return 403, {"message": "Resource not accessible by integration"}
        match method, url.path.removeprefix("/repos/acme/ui/issues/").split("/"):
            case "GET", ["7", "comments"]:
                size, page = (int(parse_qs(url.query)[name][0]) for name in ("per_page", "page"))
                return 200, self.comments[(page - 1) * size : page * size]
            case "POST", ["7", "comments"]:
                self.comments.append({"id": len(self.comments) + 1, "user": {"type": "Bot"}, **body})
                return 201, self.comments[-1]
            case "PATCH", ["comments", number]:
                self.comments[int(number) - 1] |= body
                return 200, self.comments[int(number) - 1]
        return 404, {"message": "Not Found"}

    @contextmanager
    def serving(self):
        github = self

        class Handler(BaseHTTPRequestHandler):
            def respond(self):
                body = json.loads(self.rfile.read(int(self.headers["Content-Length"] or 0)) or "{}")
                status, content = github.answer(
                    self.command, urlsplit(self.path), self.headers["Authorization"], body
                )
                self.send_response_only(status)
                self.end_headers()
                self.wfile.write(json.dumps(content).encode())

            do_GET = do_POST = do_PATCH = respond  # noqa: N815

        with HTTPServer(("127.0.0.1", 0), Handler) as server:
            self.api_url = f"http://127.0.0.1:{server.server_port}"
            threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
            try:
                yield self
            finally:
                server.shutdown()
