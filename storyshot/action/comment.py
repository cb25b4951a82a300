"""One comment on the pull request, kept up to date. It is a courtesy: failing to write it is a warning."""

import os
from itertools import count

import httpx

from storyshot.action import runner
from storyshot.report import annotations

_PAGE_SIZE = 100


def update_comment(pull_request: int, name: str, markdown: str, *, create: bool) -> None:
    """Without `create`, only a comment that exists is changed, so that a quiet pull request stays quiet."""
    marker = f"<!-- storyshot: {name} -->"
    content = {"body": f"{marker}\n{markdown}"}
    try:
        with httpx.Client(
            base_url="{GITHUB_API_URL}/repos/{GITHUB_REPOSITORY}/issues".format_map(os.environ),
            headers={
                "Authorization": f"Bearer {os.environ['COMMENT_TOKEN']}",
                "Accept": "application/vnd.github+json",
            },
            timeout=20,
        ) as api:
            if existing := _find(api, pull_request, marker):
                api.patch(f"comments/{existing}", json=content).raise_for_status()
            elif create:
                api.post(f"{pull_request}/comments", json=content).raise_for_status()
    except httpx.HTTPStatusError as error:
        _warn(
            f"GitHub answered {error.response.status_code}. "
            "The job needs `pull-requests: write`, which a pull request from a fork never has."
        )
    except httpx.HTTPError as error:
        _warn(f"GitHub did not answer ({type(error).__name__}).")


def _find(api: httpx.Client, pull_request: int, marker: str) -> int | None:
    for page in count(1):
        response = api.get(f"{pull_request}/comments", params={"per_page": _PAGE_SIZE, "page": page})
        comments = response.raise_for_status().json()
        for comment in comments:
            # Anyone can type the marker, and a person's comment is not ours to replace.
            if (comment["user"] or {}).get("type") == "Bot" and comment["body"].startswith(marker):
                return int(comment["id"])
        if len(comments) < _PAGE_SIZE:
            break
    return None


def _warn(cause: str) -> None:
    runner.log(annotations.command("warning", f"The comment was not written, but the summary is. {cause}"))
