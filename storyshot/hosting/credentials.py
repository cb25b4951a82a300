"""What a protected catalog needs to let storyshot in."""

import json
import re
from base64 import b64encode
from dataclasses import dataclass, field
from typing import Any

import httpx

from storyshot.config import Config
from storyshot.errors import StoryshotError
from storyshot.secrets import Secrets


@dataclass(frozen=True, repr=False)
class Credentials:
    """All of it is for the catalog's origin alone."""

    headers: dict[str, str] = field(default_factory=dict)
    cookies: list[dict[str, Any]] = field(default_factory=list)
    storage: dict[str, str] = field(default_factory=dict)

    def __bool__(self) -> bool:
        return bool(self.headers or self.cookies or self.storage)

    def request_headers(self) -> dict[str, str]:
        """For a client that has no cookie jar of its own."""
        cookie = "; ".join(f"{one['name']}={one['value']}" for one in self.cookies)
        return ({"Cookie": cookie} if cookie else {}) | self.headers


def origin_of(url: httpx.URL) -> str:
    return f"{url.scheme}://{url.netloc.decode()}"


def is_loopback(host: str) -> bool:
    """A browser never sends these through HTTP_PROXY, so nothing else may."""
    return bool(re.fullmatch(r"(.+\.)?localhost|127(\.\d+){3}|::1", host))


def _storage_state(
    config: Config, url: httpx.URL, secrets: Secrets
) -> tuple[list[dict[str, Any]], dict[str, str]]:
    if not config.storage_state:
        return [], {}
    # Expanded apart, since the file's name is no secret.
    file = config.root / Secrets().expand(config.storage_state)
    try:
        state = json.loads(file.read_bytes())
        cookies = [
            {"name": one["name"], "value": one["value"], "httpOnly": one.get("httpOnly", False)}
            for one in state.get("cookies", [])
            if url.host == one["domain"].lstrip(".")
            or (one["domain"][0] == "." and url.host.endswith(one["domain"]))
        ]
        storage = {
            item["name"]: item["value"]
            for one in state.get("origins", [])
            if one["origin"] == origin_of(url)
            for item in one["localStorage"]
        }
    except (OSError, ValueError, LookupError, TypeError, AttributeError) as error:
        raise StoryshotError(
            f"{file} is missing or is no Playwright storage state. "
            "Save one with `playwright open --save-storage`."
        ) from error
    if not cookies and not storage:
        raise StoryshotError(f"{file} holds nothing for {origin_of(url)}. Sign in there, and save it again.")
    # Short values here are settings such as `dark`, not tokens.
    secrets.add(value for value in [*(one["value"] for one in cookies), *storage.values()] if len(value) >= 8)
    return cookies, storage


def read_credentials(config: Config, url: httpx.URL, secrets: Secrets) -> Credentials:
    headers = {name: secrets.expand(value).strip() for name, value in config.headers.items()}
    for name, value in headers.items():
        if not re.fullmatch(r"[\w!#$%&'*+.^`|~-]+", name, re.ASCII):
            raise StoryshotError("A key of `headers` is no header name. Write each as `Name: value`.")
        if not value.isascii() or not value.isprintable():
            raise StoryshotError(f"The header {name} holds a line break or a non-ASCII character. Remove it.")
    login = f"{url.username}:{url.password}" if url.userinfo else None
    if config.basic_auth:
        login = f"{Secrets().expand(config.basic_auth.username)}:{secrets.expand(config.basic_auth.password)}"
    if login:
        token = b64encode(login.encode()).decode()
        secrets.add([token, url.password])
        headers["Authorization"] = f"Basic {token}"
    return Credentials(headers, *_storage_state(config, url, secrets))
