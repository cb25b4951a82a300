"""Records what stories fetch from other hosts, and answers from that record.

Only the method, the address, the status, the content type and some bodies are kept. No other header and no
request body is ever read, so none can reach the file.
"""

import asyncio
import hashlib
import json
import re
from base64 import b64decode, b64encode
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

from playwright.async_api import BrowserContext, Request, Route
from playwright.async_api import Error as PlaywrightError

from storyshot._version import __version__
from storyshot.capture.network import MOCK_HEADER
from storyshot.errors import StoryshotError
from storyshot.files import write_atomically
from storyshot.secrets import Secrets, without_tokens
from storyshot.text import count, some

_TEXT_TYPE = re.compile(r"^text/|json|xml|javascript")
# Anything shorter is likely to be a word of the style sheet too.
_SHORTEST_IN_BODY = 8


@dataclass(frozen=True)
class _Answer:
    method: str
    url: str
    status: int
    content_type: str
    body: bytes | None


def _identity(method: str, url: str) -> str:
    """The same whichever token the address carries, since tokens differ between runs and machines."""
    return hashlib.sha256(f"{method} {without_tokens(url)}".encode()).hexdigest()[:16]


def _read(path: Path) -> dict[str, _Answer]:
    answers = {}
    try:
        for entry in json.loads(path.read_bytes())["log"]["entries"]:
            request, content = entry["request"], entry["response"]["content"]
            text = content.get("text")
            decode = b64decode if content.get("encoding") == "base64" else str.encode
            answer = _Answer(
                request["method"],
                request["url"],
                int(entry["response"]["status"]),
                content.get("mimeType", ""),
                None if text is None else decode(text),
            )
            answers[entry.get("_identity") or _identity(answer.method, answer.url)] = answer
    except OSError as error:
        raise StoryshotError(
            f"Cannot read {path}: {error.strerror}. Record it with `storyshot run --record-har`."
        ) from error
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        raise StoryshotError(f"{path} is no HAR file. Delete it and run with --record-har.") from error
    return answers


def _elsewhere(own_origins: Sequence[str]) -> str:
    return f"^(?!(?:{'|'.join(map(re.escape, own_origins))})/)https?:"


class Replay:
    """Nothing leaves for another host: what the file lacks fails as it would offline."""

    def __init__(self, path: Path, own_origins: Sequence[str]) -> None:
        self._path = path
        self._answers = _read(path)
        self._unanswered: set[str] = set()
        self._elsewhere = re.compile(_elsewhere(own_origins))
        # Routes never see the later hops of a redirect, so one that left the site is answered at its start.
        paths = {answer.url.partition("?")[0] for answer in self._answers.values()}
        leaving = [rf"^{re.escape(path)}(\?|$)" for path in sorted(paths) if not self._elsewhere.match(path)]
        self._routed = re.compile("|".join([self._elsewhere.pattern, *leaving]))

    async def attach(self, context: BrowserContext) -> None:
        await context.route(self._routed, self._answer)

    async def catch_up(self, context: BrowserContext) -> None:
        pass

    def finish(self) -> list[str]:
        missing = some(sorted(self._unanswered))
        advice = "Run with --record-har, and list their types in `har.content_types`."
        return [f"{self._path} has no answer for {missing}. {advice}"] if missing else []

    async def _answer(self, route: Route) -> None:
        request = route.request
        answer = self._answers.get(_identity(request.method, request.url))
        with suppress(PlaywrightError):  # The page that asked has gone.
            if answer and answer.body is not None:
                await route.fulfill(status=answer.status, content_type=answer.content_type, body=answer.body)
            elif answer or self._elsewhere.match(request.url):
                self._unanswered.add(request.url.partition("?")[0])
                await route.abort("internetdisconnected")
            else:
                await route.fallback()


class Recording:
    def __init__(
        self,
        path: Path,
        own_origins: Sequence[str],
        content_types: Sequence[str],
        secrets: Secrets,
        *,
        extend: bool,
    ) -> None:
        """With `extend`, what the file holds for other requests stays."""
        self._path = path
        self._elsewhere = re.compile(_elsewhere(own_origins))
        self._content_types = content_types
        self._secrets = secrets
        self._earlier = _read(path) if extend and path.exists() else {}
        self._answers: dict[str, _Answer] = {}
        self._reading: dict[asyncio.Task[None], BrowserContext] = {}

    async def attach(self, context: BrowserContext) -> None:
        context.on("requestfinished", lambda request: self._finished(request, context))

    async def catch_up(self, context: BrowserContext) -> None:
        """A body can be read only while its document is open."""
        if tasks := [task for task, owner in self._reading.items() if owner is context]:
            await asyncio.wait(tasks)

    def _finished(self, request: Request, context: BrowserContext) -> None:
        if self._elsewhere.match(request.url):
            task = asyncio.create_task(self._keep(request))
            self._reading[task] = context
            task.add_done_callback(self._reading.pop)

    async def _keep(self, request: Request) -> None:
        first = request
        while first.redirected_from:
            first = first.redirected_from
        self._secrets.add_tokens_of(first.url)
        self._secrets.add_tokens_of(request.url)
        identity = _identity(first.method, first.url)
        with suppress(PlaywrightError):  # Its document has gone.
            response = await request.response()
            if not response or MOCK_HEADER in response.headers or 300 <= response.status < 400:
                return
            if identity in self._answers and self._answers[identity].status < 400:
                return
            content_type = response.headers.get("content-type", "")
            kind = content_type.partition(";")[0].strip().lower()
            # Servers often call a font an octet stream.
            kinds = [kind, *(["font/"] if request.resource_type == "font" and response.ok else [])]
            listed = any(fnmatchcase(one, glob) for one in kinds for glob in self._content_types)
            body = await response.body() if listed else None if response.ok else b""
            self._answers[identity] = _Answer(first.method, first.url, response.status, content_type, body)

    def finish(self) -> list[str]:
        """Writes the file, now that every secret of the run is known."""
        answers = self._earlier | self._answers
        entries = [self._entry(identity, answer) for identity, answer in answers.items()]
        entries.sort(key=lambda entry: (entry["request"]["url"], entry["_identity"]))
        log = {"version": "1.2", "creator": {"name": "storyshot", "version": __version__}, "entries": entries}
        try:
            write_atomically(self._path, (json.dumps({"log": log}, indent=1) + "\n").encode())
        except OSError as error:
            raise StoryshotError(f"Cannot write {self._path}: {error.strerror}. Check `har`.") from error
        bare = [answer for answer in answers.values() if answer.body is None]
        types = sorted({answer.content_type.partition(";")[0] or "no type" for answer in bare})
        return [
            f"{self._path} holds no body for {count(len(bare), 'answer')} ({some(types)}), which will "
            "fail in a replay. If they are fit to commit, add their types to `har.content_types`."
        ] * bool(bare)

    def _entry(self, identity: str, answer: _Answer) -> dict[str, Any]:
        content: dict[str, Any] = {"size": len(answer.body or b""), "mimeType": answer.content_type}
        if answer.body is not None:
            content |= self._text(answer.body, answer.content_type)
        blank = {"httpVersion": "HTTP/1.1", "cookies": [], "headers": [], "headersSize": -1, "bodySize": -1}
        url = self._secrets.hide(without_tokens(answer.url, by_shape=True))
        # Times are fixed, so that recording the same answers again changes nothing.
        return {
            "_identity": identity,
            "startedDateTime": "1970-01-01T00:00:00.000Z",
            "time": 0,
            "request": {"method": answer.method, "url": url, "queryString": [], **blank},
            "response": {
                "status": answer.status,
                "statusText": "",
                "redirectURL": "",
                "content": content,
                **blank,
            },
            "cache": {},
            "timings": {"send": 0, "wait": 0, "receive": 0},
        }

    def _text(self, body: bytes, content_type: str) -> dict[str, str]:
        if _TEXT_TYPE.search(content_type):
            with suppress(UnicodeDecodeError):
                return {"text": self._secrets.hide(without_tokens(body.decode()), _SHORTEST_IN_BODY)}
        return {"encoding": "base64", "text": b64encode(body).decode()}
