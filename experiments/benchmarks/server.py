"""How quickly the server answers, alone and under load, and how soon the page shows a correction."""

import json
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.client import HTTPConnection
from itertools import cycle
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import click
import numpy as np

from diacritizer import strip
from diacritizer.cli.main import run_command
from diacritizer.corpus.evaluation import fadel_dev
from diacritizer.errors import DiacritizerError
from diacritizer.files import join_lines, write_json
from diacritizer.runs.provenance import hardware
from experiments.benchmarks.browser import chromium, open_file, served, wait_until_read

SENTENCE = "ذهب الطالب إلى المكتبة وقرأ كتابا عن تاريخ العلوم."
CLIENTS = 16
#: Gives the milliseconds from the next key to the frame after the one that shows the server's new reading.
_TIME_CORRECTION = """() => { window.correction = new Promise((resolve) => {
  const editor = document.getElementById("editor");
  addEventListener("keydown", ({ timeStamp }) => {
    new MutationObserver((_, observer) => {
      if (editor.ariaBusy === "true") return;
      observer.disconnect();
      requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - timeStamp)));
    }).observe(editor, { attributeFilter: ["aria-busy"] });
  }, { once: true, capture: true });
}); }"""


class Client(HTTPConnection):
    """One connection that is kept open."""

    def __init__(self, url: str) -> None:
        super().__init__(urlsplit(url).netloc)

    def post(self, path: str, body: bytes) -> bytes:
        self.request("POST", path, body, {"Content-Type": "application/json"})
        response = self.getresponse()
        content = response.read()
        if response.status != 200:
            raise DiacritizerError(f"{path} answered {response.status}: {content.decode()}")
        return content

    def diacritize(self, text: str) -> str:
        return json.loads(self.post("/api/diacritize", json.dumps({"text": text}).encode()))["marked"]

    def time_sentence(self) -> float:
        started = time.perf_counter()
        self.diacritize(SENTENCE)
        return 1000 * (time.perf_counter() - started)


def summary(milliseconds: Sequence[float]) -> dict[str, float]:
    figures = np.percentile(milliseconds, [50, 95, 100]).round(1).tolist()
    return dict(zip(["median_ms", "95th_percentile_ms", "longest_ms"], figures, strict=True)) | {"n": len(milliseconds)}


def with_words(lines: Sequence[str], count: int) -> list[str]:
    """Lines from the start, and round again if need be, until they hold `count` words."""
    taken = []
    for line in cycle(lines):
        taken.append(line)
        if (count := count - len(line.split())) <= 0:
            break
    return taken


def one_sentence(url: str) -> dict[str, float]:
    with closing(Client(url)) as client:
        return summary([client.time_sentence() for _ in range(320)][20:])


def many_clients(url: str, lines: Sequence[str]) -> dict[str, Any]:
    """Each client begins at another line, so that unlike texts are in the server together. An error stops it all."""

    def ask(first: int) -> dict[str, str]:
        with closing(Client(url)) as client:
            return {line: client.diacritize(line) for line in [*lines[first:], *lines[:first]]}

    alone, started = ask(0), time.perf_counter()
    with ThreadPoolExecutor(CLIENTS) as pool:
        together = list(pool.map(ask, range(CLIENTS)))
    return {
        "requests": CLIENTS * len(lines),
        "requests_a_second": round(CLIENTS * len(lines) / (time.perf_counter() - started)),
        "same_as_alone": all(answers == alone for answers in together),
    }


def during_upload(url: str, content: bytes) -> dict[str, float]:
    with closing(Client(url)) as large, closing(Client(url)) as small, ThreadPoolExecutor(1) as pool:
        upload, milliseconds = pool.submit(large.post, "/api/convert?name=book.txt", content), [small.time_sentence()]
        while not upload.done():
            milliseconds.append(small.time_sentence())
            time.sleep(0.02)
        upload.result()
    return summary(milliseconds) | {"upload_bytes": len(content)}


def corrections(url: str, content: bytes, count: int) -> dict[str, float]:
    with chromium() as browser:
        page = browser.new_page()
        page.set_default_timeout(600_000)
        page.goto(url)
        started = time.perf_counter()
        open_file(page, "book.txt", content)
        page.wait_for_selector("#sheet .word")
        first_words = time.perf_counter() - started
        wait_until_read(page)
        all_words = time.perf_counter() - started
        milliseconds: list[float] = []
        while len(milliseconds) < count:
            page.keyboard.press("n")
            if page.locator("#readings button").count() > 1:
                page.evaluate(_TIME_CORRECTION)
                page.keyboard.press("2")
                milliseconds.append(page.evaluate("window.correction"))
    return summary(milliseconds) | {"first_words_s": round(first_words, 2), "all_words_s": round(all_words, 2)}


@click.command()
@click.argument("folder", type=click.Path(path_type=Path))
@click.option("--words", type=click.IntRange(2000), default=50_000, help="The size of the document that is corrected.")
def main(folder: Path, words: int) -> None:
    lines = [strip(line) for line in fadel_dev()]
    document, results = with_words(lines, words), {}
    with served() as (url, _):
        for name, measure in {
            "one sentence": lambda: one_sentence(url),
            f"{CLIENTS} clients": lambda: many_clients(url, lines[: words // 1000]),
            "one sentence during an upload": lambda: during_upload(
                url, join_lines(with_words(lines, 10 * words)).encode()
            ),
            "a correction": lambda: corrections(url, "\n\n".join(document).encode(), words // 1000),
            "a correction, all on one line": lambda: corrections(url, " ".join(document).encode(), words // 1000),
        }.items():
            results[name] = measure()
            click.echo(f"{name:<32}{results[name]}")
    folder.mkdir(parents=True, exist_ok=True)
    write_json(folder / "server.json", {"words": words, "results": results, "hardware": hardware()})


if __name__ == "__main__":
    run_command(main)
