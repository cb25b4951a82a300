"""Plants small edits in the fixture's sources, rebuilds it, and counts how many a default run catches."""

import tempfile
from pathlib import Path

import typer

from benchmarks.harness.tables import markdown
from benchmarks.steadiness import record
from scripts.build_fixtures import build
from storyshot.config import Config
from storyshot.runner import RunOptions, run

TOKENS, STYLES = "src/tokens.css", "src/components.css"
LIGHT, DARK, BOTH = {"light"}, {"dark"}, {"light", "dark"}
# The file, the old and the new text, and the modes that must change.
EDITS = {
    "A token step": (TOKENS, "#2563eb", "#1d4ed8", LIGHT),
    "A faint token step": (TOKENS, "#f8fafc", "#f1f5f9", LIGHT),
    "1 px of padding": (STYLES, "padding: 9px 12px", "padding: 9px 13px", BOTH),
    "1 px of radius": (TOKENS, "--radius: 8px", "--radius: 9px", BOTH),
    "A glyph": ("src/components/index.jsx", "<strong>{title}</strong>", "<strong>{title}.</strong>", BOTH),
    "A hairline": (TOKENS, "--color-hairline: #e2e8f0", "--color-hairline: #cbd5e1", LIGHT),
    "An icon": ("src/components/index.jsx", "M12 11v5", "M12 11v4", BOTH),
    "A font weight": (TOKENS, "--weight-strong: 600", "--weight-strong: 400", BOTH),
    "One mode only": (TOKENS, "#60a5fa", "#3b82f6", DARK),
}


def main() -> None:
    """An edit is caught when shots change in exactly the modes that it touches."""
    rows = []
    with tempfile.TemporaryDirectory() as temporary:
        config = Config.model_validate(
            {
                "catalog": str(build("storybook-11", design_only=True)),
                "baselines": Path(temporary) / "baselines",
                "out": Path(temporary) / "results",
                "modes": {"light": {}, "dark": {"globals": {"theme": "dark"}}},
            }
        )
        record(config)
        for name, (file, old, new, modes) in EDITS.items():
            edited = build("storybook-11", design_only=True, edits={file: (old, new)})
            results = run(
                config.model_copy(update={"catalog": str(edited)}), RunOptions(offline=True, cache=False)
            )
            changed = [shot for shot in results.shots if shot.status == "changed"]
            fewest = min((shot.diff_pixels or 0 for shot in changed), default=0)
            caught = "yes" if {shot.mode for shot in changed} == modes else "NO"
            rows.append(
                {"Edit": name, "Caught": caught, "Changed shots": len(changed), "Fewest pixels": fewest}
            )
    typer.echo(markdown(rows))
    typer.echo(f"\nCaught {sum(row['Caught'] == 'yes' for row in rows)} of {len(rows)}.")


if __name__ == "__main__":
    typer.run(main)
