"""A server in a process of its own, and headless Chromium to drive its page. The page's tests use these too."""

import os
import re
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from playwright.sync_api import Browser, Page, sync_playwright

from diacritizer.errors import DiacritizerError

_FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost",
]


@contextmanager
def chromium() -> Iterator[Browser]:
    """The browser that $CHROMIUM names, or else `chromium` on the PATH. Playwright downloads nothing."""
    if not (path := shutil.which(os.environ.get("CHROMIUM") or "chromium")):
        raise DiacritizerError("Chromium is missing. Run `apt-get install chromium`, or set CHROMIUM to its path.")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=_FLAGS)


@contextmanager
def served() -> Iterator[tuple[str, subprocess.Popen[str]]]:
    """Run `diacritizer serve` on a free port, and give its address and its process."""
    command = [sys.executable, "-m", "diacritizer", "serve", "--no-browser", "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, encoding="utf-8") as process:
        try:
            assert process.stderr
            if not (address := re.search(r"http://\S+", first_line := process.stderr.readline())):
                raise DiacritizerError(f"The server did not start: {first_line}")
            yield address[0], process
        finally:
            process.terminate()


def wait_until_read(page: Page) -> None:
    """Wait until a document is open, and all of it is as the server last read it."""
    page.wait_for_selector("#editor[aria-busy=false]")


def open_file(page: Page, name: str, content: bytes) -> None:
    page.wait_for_selector("#start")
    page.set_input_files("#file", {"name": name, "mimeType": "application/octet-stream", "buffer": content})
