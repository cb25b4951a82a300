"""How Chromium is started."""

import shutil
import sys
from pathlib import Path

from playwright.async_api import CDPSession

_ENOUGH_SHARED_MEMORY = 4 * 2**30

# One way of drawing, whatever the machine's GPU, screen and load.
_STEADY = [
    "--disable-gpu",
    "--disable-lcd-text",
    "--font-render-hinting=none",
    "--disable-partial-raster",
    "--disable-skia-runtime-opts",
    "--disable-checker-imaging",
    "--disable-threaded-animation",
    "--disable-smooth-scrolling",
    "--hide-scrollbars",
    # Policy 2 keeps animated images on their first frame. The rest is the mouse that Playwright sets up here.
    "--blink-settings=imageAnimationPolicy=2,"
    "primaryHoverType=2,availableHoverTypes=2,primaryPointerType=4,availablePointerTypes=4",
    # Frames of other origins are then painted with the page.
    "--disable-site-isolation-trials",
]

# Our lists of features replace Playwright's, so they repeat what a run needs of those.
_OFF_IN_PLAYWRIGHT = [
    "AimEnabled",
    "AvoidCorsURLLoaderRestartOnRedirect",
    "AvoidUnnecessaryBeforeUnloadCheckSync",
    "DestroyProfileOnBrowserClose",
    "HttpsFirstBalancedModeAutoEnable",
    "HttpsUpgrades",
    "MediaRouter",
    "NetworkTimeServiceQuerying",
    "OptimizationHints",
    "PaintHolding",
    "PreconnectToSearch",
    "TcpPortRandomizationWin",
    "ThirdPartyStoragePartitioning",
]
_ON_IN_PLAYWRIGHT = ["SkipListAccountsWithoutGaiaCookies"]

# Every CPU is busy and documents are short-lived, so more threads, processes and compilers only add work.
_OFF_FOR_SPEED = [
    "BackgroundResourceFetch",
    "RenderDocument",
    "ScriptStreaming",
    "SpareRendererForSitePerProcess",
]
_FRUGAL = [
    "--in-process-gpu",
    "--js-flags=--single-threaded-gc --no-maglev",
    f"--disable-features={','.join([*_OFF_IN_PLAYWRIGHT, *_OFF_FOR_SPEED])}",
    # Playwright would also turn on CDPScreenshotNewSurface, which allocates new buffers for every shot.
    f"--enable-features={','.join([*_ON_IN_PLAYWRIGHT, 'NetworkServiceInProcess2'])}",
]

ARGUMENTS = [*_STEADY, *_FRUGAL]

# A shot beyond the viewport puts the headless shell's generic fonts back to these, over the ones that
# Playwright sets. Starting from them keeps a tall story from restyling itself and the stories after it.
_SHELL_FONTS = {
    "standard": "Times New Roman",
    "serif": "Times New Roman",
    "sansSerif": "Arial",
    "fixed": "Menlo" if sys.platform == "darwin" else "Courier New",
    "cursive": "Script",
    "fantasy": "Impact",
}


async def pin_fonts(session: CDPSession) -> None:
    if (await session.send("Browser.getVersion"))["product"].startswith("HeadlessChrome"):
        await session.send("Page.setFontFamilies", {"fontFamilies": _SHELL_FONTS})


def unwanted_defaults() -> list[str]:
    """Playwright keeps Chromium off /dev/shm, which is tiny in containers. Where it is not, it is faster."""
    memory = Path("/dev/shm")
    has_room = memory.is_dir() and shutil.disk_usage(memory).free >= _ENOUGH_SHARED_MEMORY
    return ["--disable-dev-shm-usage"] if has_room else []
