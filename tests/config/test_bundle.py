import subprocess

from storyshot.bundle import bundle

MODULES = {
    "count.js": "const state = { n: 0 };\nexport function next() {\n  return ++state.n;\n}\n",
    "deep/é.js": 'import { next } from "../count.js";\n'
    'const state = "é\\n";\nexport const first = state + next();\n',
    "main.js": (
        'import {\n  next as again,\n} from "./count.js";\nimport { first } from "./deep/é.js";\n'
        "export const both = [first, again()];\nexport class Shape {}\nexport async function later() {}\n"
    ),
}


def test_modules_keep_their_own_scope_and_run_once(tmp_path):
    (tmp_path / "deep").mkdir()
    for name, source in MODULES.items():
        (tmp_path / name).write_text(source, encoding="utf-8", newline="\r\n")
    script = (
        f"const m = {bundle(tmp_path / 'main.js')}; console.log(JSON.stringify([Object.keys(m), m.both]))"
    )
    printed = subprocess.check_output(["node"], input=script, encoding="utf-8")
    assert printed.strip() == '[["both","Shape","later"],["é\\n1",2]]'
