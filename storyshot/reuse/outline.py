"""Reads a bundler's output so that a chunk's new name alone is no change to the files that name it.

Whatever is not recognised here stays in the digest, so an unknown bundler costs reuse and never soundness.
"""

import json
import re
from collections import defaultdict
from collections.abc import Collection, Iterable
from contextlib import suppress
from posixpath import basename

from storyshot.reuse.records import Part, digest

BODY = ""
"""The name of the part that is left when the entries of a file's tables are taken out."""

# Images and fonts name no other file, so their hashes do not cascade and are left alone.
_CHUNK_TYPES = (".js", ".mjs", ".css")
_HASH = re.compile(r"[-.]([\w-]{8}(?=\.(?:m?js|css)\b)|[0-9a-f]{8,32}(?=\.))", re.ASCII)

_VITE_TABLE = re.compile(r"(?:\(m\.f=|\.viteFileDeps = |__vite__fileDeps=)(\[[^\]]*\])")
_VITE_LOOKUP = re.compile(r"__vite__mapDeps\((\[[\d,]*\])\)")
_IMPORTER = re.compile(
    r"""(?P<entry>"(?P<key>\.\.?/[^"]+)":(?:
        (?:async)?\(\)=>[\w$]+\(\(\)=>import\([^()]+\),(?:\[[^\]]*\]|void\ 0)(?:,import\.meta\.url)?\)  # Vite
        | \["(?P<module>\.\.?/[^"]+)"(?:,[\de]+|,\[[\de,]*\])*\]  # webpack
    )),?""",
    re.VERBOSE,
)
_WEBPACK_TABLE = re.compile(r'\{(?:__proto__:null,)?((?:\w+:"[^"]+",?)+)\}(?=\)?\[)')
_WEBPACK_ROW = re.compile(r'(\w+):"([^"]+)"')


def is_chunk(path: str) -> bool:
    return path.endswith(_CHUNK_TYPES) and _HASH.search(basename(path)) is not None


def stable_name(path: str) -> str:
    name = basename(path)
    return path.removesuffix(name) + _HASH.sub("", name, count=1) if is_chunk(path) else path


def _unique(pairs: Iterable[tuple[str, str]]) -> dict[str, str]:
    found = defaultdict(list)
    for key, value in pairs:
        found[key].append(value)
    return {key: values[0] for key, values in found.items() if len(values) == 1}


def _spell_out_vite_lists(text: str) -> str:
    """Vite numbers the files to preload, so one more import would renumber those of every later story."""
    tables = list(_VITE_TABLE.finditer(text)) if "__vite__mapDeps" in text else []
    if len(tables) == 1:
        start, end = tables[0].span(1)
        with suppress(ValueError, IndexError):
            names = json.loads(text[start:end])
            return _VITE_LOOKUP.sub(
                lambda found: json.dumps([names[number] for number in json.loads(found[1])]),
                text[:start] + text[end:],
            )
    return text


class Outliner:
    def __init__(self, paths: Iterable[str], story_files: Collection[str]) -> None:
        self._story_files = story_files
        hashes = {path: found for path in filter(is_chunk, paths) if (found := _HASH.search(basename(path)))}
        self._by_hash = _unique((found[1], path) for path, found in hashes.items())
        by_name = _unique((basename(path)[: found.start()], path) for path, found in hashes.items())
        self._by_hash_or_name = by_name | self._by_hash

    def parts(self, path: str, data: bytes) -> dict[str, Part]:
        """The body, each story file's entry in the importer map, and each row of webpack's chunk tables."""
        if not path.endswith((*_CHUNK_TYPES, ".html")):
            return {}
        text, importers = self._take_importers(_spell_out_vite_lists(data.decode("latin-1")))
        parts = {file: self._part(entry) for file, entry in importers.items()}
        if basename(path).startswith("runtime~"):
            text, rows = self._take_webpack_tables(text)
            parts |= rows
        return {BODY: self._part(text), **parts}

    def _take_importers(self, text: str) -> tuple[str, dict[str, str]]:
        importers: defaultdict[str, str] = defaultdict(str)

        def take(found: re.Match[str]) -> str:
            file = (found["module"] or found["key"]).encode("latin-1").decode(errors="replace")
            file = file.removeprefix("./")
            if file not in self._story_files:
                return found[0]
            importers[file] += found["entry"]
            return ""

        return _IMPORTER.sub(take, text), importers

    def _take_webpack_tables(self, text: str) -> tuple[str, dict[str, Part]]:
        rows: dict[str, Part] = {}
        tables: list[str] = []

        def take(table: re.Match[str]) -> str:
            tables.append(table[0])
            kept = []
            for chunk_id, value in _WEBPACK_ROW.findall(table[1]):
                if chunk := self._by_hash_or_name.get(value):
                    rows[f"table {len(tables)}, row {chunk_id}"] = Part(digest="", links=[chunk])
                else:
                    kept.append((chunk_id, value))
            return json.dumps(kept)

        return _WEBPACK_TABLE.sub(take, text), rows

    def _part(self, text: str) -> Part:
        links = []

        def blank(found: re.Match[str]) -> str:
            if found[1] not in self._by_hash:
                return found[0]
            links.append(self._by_hash[found[1]])
            return "\u0100"  # Beyond Latin-1, so no file holds it.

        return Part(digest=digest(_HASH.sub(blank, text).encode()), links=links)
