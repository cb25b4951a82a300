"""The command line. Commands parse, call and print; each imports what it needs only when it runs."""

import gc
import signal
import sys
from typing import Annotated

import typer

from storyshot._version import __version__
from storyshot.cli.accept import accept
from storyshot.cli.baselines import baselines_app
from storyshot.cli.diff import diff
from storyshot.cli.doctor import doctor
from storyshot.cli.init import init
from storyshot.cli.install import install
from storyshot.cli.listing import list_stories
from storyshot.cli.mcp import mcp
from storyshot.cli.merge import merge
from storyshot.cli.report import report
from storyshot.cli.review import review
from storyshot.cli.run import run
from storyshot.cli.schema import schema
from storyshot.errors import StoryshotError

app = typer.Typer(
    no_args_is_help=True, add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False
)


def _print_version(wanted: bool) -> None:
    if wanted:
        typer.echo(f"storyshot {__version__}")
        raise typer.Exit


@app.callback()
def _storyshot(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    """Visual tests for Storybook, Ladle and Histoire.

    Exit codes: 0 all is well, 1 the catalog needs a person, 2 storyshot could not do the job.
    """


app.command()(run)
app.command("list")(list_stories)
app.command()(review)
app.command()(accept)
app.command()(merge)
app.command()(report)
app.command()(diff)
app.add_typer(baselines_app)
app.command()(init)
app.command()(doctor)
app.command()(install)
app.command()(schema)
app.command()(mcp)


def main() -> None:
    # Imports and browser messages make objects by the million, and few of them are garbage cycles.
    gc.set_threshold(50_000)
    for stream in (sys.stdout, sys.stderr):
        # Redirected output on Windows is not UTF-8, and story names may be in any script.
        stream.reconfigure(encoding="utf-8", errors="replace")  # type: ignore[union-attr]
    # Being told to stop must close browsers and servers, as Ctrl-C does.
    # A script's background job starts with SIGINT ignored.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    signal.signal(signal.SIGTERM, lambda *_: signal.raise_signal(signal.SIGINT))
    if sys.platform != "win32" and signal.getsignal(signal.SIGHUP) is signal.SIG_DFL:
        signal.signal(signal.SIGHUP, signal.getsignal(signal.SIGTERM))
    try:
        app(prog_name="storyshot")
    except StoryshotError as error:
        _fail(str(error))
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        _fail(f"{place}{error.strerror or error}. Check the permissions and the free disk space.")
    except Exception:
        # Python's own exit code for this is 1, which would read as "a story changed".
        import traceback

        traceback.print_exc()
        _fail("This is a fault in storyshot. Please report it with the lines above.")


def _fail(message: str) -> None:
    from storyshot.text import for_log

    typer.echo(f"Error: {for_log(message)}", err=True)
    sys.exit(2)
