"""Edits and inspects the small project of `conftest.py`."""

import hashlib

from storyshot.results import ResultsFolder

STATIC, READABLE = "default/contract--static", "default/faults-contrast--readable"


def add_to_head(project, html):
    page = project / "storybook-static" / "iframe.html"
    page.write_bytes(page.read_bytes().replace(b"</head>", html.encode() + b"</head>", 1))


def statuses(folder):
    return {shot.key: shot.status for shot in ResultsFolder(folder).load().shots}


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path: hashlib.sha256(path.read_bytes()).hexdigest() for path in files}
