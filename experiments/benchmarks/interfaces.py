"""The speed of each way to call the tool, on a sentence, a page and a book of today's Arabic."""

import statistics
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import click

from diacritizer import Diacritizer, score, strip
from diacritizer.cli.main import run_command
from diacritizer.display.tables import plain
from diacritizer.files import join_lines, write_file, write_json
from diacritizer.runs.data import read_lines
from diacritizer.runs.provenance import hardware
from diacritizer.text.alphabet import WORD
from experiments.benchmarks.processes import APPLY, run_filter
from experiments.bundled_model import EVERYDAY

#: About so many words, and how many turns each interface takes on them.
SIZES = {"sentence": (10, 101), "page": (400, 21), "book": (40_000, 3)}
COMMAND_TURNS, LISTED_WORDS = 3, 2000


def calls(gold: list[str], listed: Diacritizer, scratch: Path) -> dict[str, Callable[[], object]]:
    tool, lines = Diacritizer(), [strip(line) for line in gold]
    text, source, target = join_lines(lines), scratch / "bare.txt", scratch / "marked.txt"
    write_file(source, text)
    return {
        "Python, a string": partial(tool, text),
        "Python, a list": partial(tool, lines),
        "Python, a call for each line": lambda: list(map(tool, lines)),
        "analyze": partial(tool.analyze, text),
        "A word list": partial(listed, text),
        "partial": partial(tool, text, partial=True),
        "fix_spelling": partial(tool, text, fix_spelling=True),
        "score": partial(score, gold, tool(lines)),
        "The command": partial(run_filter, APPLY, source, target),
        "The command, --json": partial(run_filter, [*APPLY, "--json"], source, target),
    }


def timed_in_turns(work: dict[str, Callable[[], object]], turns: int) -> dict[str, float]:
    """Median milliseconds."""
    times: dict[str, list[float]] = {name: [] for name in work}
    for turn in range(turns):
        for name, call in work.items():
            if turn < COMMAND_TURNS or not name.startswith("The command"):
                started = time.perf_counter()
                call()
                times[name].append(1000 * (time.perf_counter() - started))
    return {name: statistics.median(values) for name, values in times.items()}


def first_words(lines: list[str], count: int) -> list[str]:
    taken = []
    for line in lines:
        taken.append(" ".join(words := line.split()[:count]))
        if not (count := count - len(words)):
            break
    return taken


@click.command()
@click.argument("folder", type=click.Path(path_type=Path))
def main(folder: Path) -> None:
    lines = read_lines([str(EVERYDAY / "dev.txt"), str(EVERYDAY / "train")])
    entries = {strip(word): word for word in WORD.findall(join_lines(lines)) if len(word) > 12}
    listed = Diacritizer(words=list(entries.values())[:LISTED_WORDS])
    with tempfile.TemporaryDirectory() as scratch:
        times = {
            size: timed_in_turns(calls(first_words(lines, words), listed, Path(scratch)), turns)
            for size, (words, turns) in SIZES.items()
        }
    folder.mkdir(parents=True, exist_ok=True)
    write_json(folder / "interfaces.json", {"milliseconds": times, "hardware": hardware()})
    rows = [[name, *(f"{times[size][name]:,.1f}" for size in SIZES)] for name in times["book"]]
    click.echo(plain([["Milliseconds", *SIZES], *rows]))


if __name__ == "__main__":
    run_command(main)
