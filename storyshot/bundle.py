"""Joins ES modules into one classic script, for init scripts and file: pages, which cannot load modules.

Only what storyshot's own scripts use is understood: `import { a, b } from "./x.js"`, and `export` before a
`const`, `function` or `class`. Imports may not form a cycle.
"""

import re
from pathlib import Path

_IMPORT = re.compile(r'^import (\{[^}]*\}) from "(\.[^"]+)";$', re.MULTILINE)
_EXPORT = re.compile(r"^export (?=(?:const|class|(?:async )?function\*?) (\w+))", re.MULTILINE)


def bundle(entry: Path) -> str:
    """A JavaScript expression whose value is the entry module's exports."""
    names: dict[Path, str] = {}
    parts: list[str] = []

    def include(path: Path) -> str:
        if path not in names:
            source = _IMPORT.sub(
                lambda found: (
                    f"const {found[1].replace(' as ', ': ')} = {include((path.parent / found[2]).resolve())};"
                ),
                path.read_text(encoding="utf-8"),
            )
            names[path] = f"module{len(names)}"
            exports = ", ".join(_EXPORT.findall(source))
            parts.append(
                f"const {names[path]} = (() => {{\n{_EXPORT.sub('', source)}return {{ {exports} }};\n}})();"
            )
        return names[path]

    result = include(entry.resolve())
    return "\n".join(['(() => {\n"use strict";', *parts, f"return {result};\n}})()"])
