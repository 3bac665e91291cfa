"""What reading a document costs beside plain text: in errors, in time and in memory."""

import os
import tempfile
from collections.abc import Sequence
from itertools import cycle
from pathlib import Path
from statistics import median

import click

from diacritizer import Diacritizer, score, strip
from diacritizer.cli.main import run_command
from diacritizer.corpus.evaluation import fadel_dev
from diacritizer.documents.passages import read_passages
from diacritizer.files import write_json
from diacritizer.runs.provenance import hardware
from experiments.benchmarks.processes import APPLY, Cost, run_filter
from experiments.benchmarks.sample_documents import WRITERS, as_bytes, wrapped_text
from experiments.bundled_model.dev_sets import dev_sets

#: In characters of prose.
PAGE = 1_800
SPEED_SIZES = {"page": PAGE, "book": 300 * PAGE}
MEMORY_SIZES = (500_000, 2_000_000)
PLAIN = "plain.txt"
STREAMED = [name for name in WRITERS if name.endswith((".txt", ".srt", ".vtt", ".ass", ".po", ".jsonl", "sv"))]
DEV_LINES = 500
WIDTHS = (42, 60, 72)


def error_rates(gold: Sequence[str], scratch: Path) -> dict[str, dict[str, float]]:
    """The relaxed DER of the text in each format and wrapped at each width, and its ratio to that line by line."""
    diacritizer, bare = Diacritizer(), [strip(line) for line in gold]
    files = {name: write(bare) for name, write in WRITERS.items() if name != "wrapped.txt"}
    for width in WIDTHS:
        files[f"{width} columns.txt"] = wrapped_text(bare, width)
        files[f"{width} columns, no blank lines.txt"] = wrapped_text(bare, width, "\n")
    line_by_line, rates = score(gold, diacritizer(bare), relaxed=True).der, {}
    for name, content in files.items():
        (path := scratch / name).write_bytes(as_bytes(content))
        diacritizer.diacritize_file(path, path)
        der = score(gold, read_passages(path.read_bytes(), name), relaxed=True).der
        rates[name] = {"der": round(der, 3), "ratio": round(der / line_by_line, 3)}
    return rates


def speeds(paragraphs: Sequence[str], rounds: int, scratch: Path) -> dict[str, float]:
    """Each format's speed as a share of plain text's. All take turns, so that a busy spell slows them alike."""
    files = _write(paragraphs, list(WRITERS), scratch)
    turns = [{name: _apply(path).cpu_seconds for name, path in files.items()} for _ in range(rounds)]
    plain = median(turn[PLAIN] for turn in turns)
    return {name: round(plain / median(turn[name] for turn in turns), 2) for name in files if name != PLAIN}


def peak_megabytes(paragraphs: Sequence[str], scratch: Path) -> dict[str, float]:
    return {name: _apply(path).megabytes for name, path in _write(paragraphs, STREAMED, scratch).items()}


def _write(paragraphs: Sequence[str], names: Sequence[str], scratch: Path) -> dict[str, Path]:
    for name in names:
        (scratch / name).write_bytes(as_bytes(WRITERS[name](paragraphs)))
    return {name: scratch / name for name in names}


def _apply(path: Path) -> Cost:
    return run_filter([*APPLY, str(path)], Path(os.devnull), path.with_name("output"))


def _prose(characters: int) -> list[str]:
    """Undiacritized paragraphs of Fadel's dev text, repeated to this length."""
    paragraphs, lines = [], cycle(map(strip, fadel_dev()))
    while characters > 0:
        paragraphs.append(next(lines))
        characters -= len(paragraphs[-1]) + 1
    return paragraphs


@click.command()
@click.argument("folder", type=click.Path(path_type=Path))
@click.option("--rounds", default=3, help="How many times each format is timed.")
def main(folder: Path, rounds: int) -> None:
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        results: dict[str, dict] = {
            "errors": {name: error_rates(lines[:DEV_LINES], scratch) for name, lines in dev_sets().items()},
            "speed": {size: speeds(_prose(length), rounds, scratch) for size, length in SPEED_SIZES.items()},
            "peak_megabytes": {str(length): peak_megabytes(_prose(length), scratch) for length in MEMORY_SIZES},
        }
    for title, tables in results.items():
        for case, figures in tables.items():
            click.echo("\n".join([f"{title}, {case}", *(f"  {name:<32} {value}" for name, value in figures.items())]))
    folder.mkdir(parents=True, exist_ok=True)
    write_json(folder / "documents.json", results | {"rounds": rounds, "hardware": hardware()})


if __name__ == "__main__":
    run_command(main)
