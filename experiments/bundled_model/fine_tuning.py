"""What fine-tuning the bundled model gains on a new kind of text, and costs elsewhere: `make benchmark-fine-tuning`."""

import time
from pathlib import Path

import click

from diacritizer import Diacritizer, score, strip
from diacritizer.cli.main import run_command
from diacritizer.corpus.evaluation import fadel_dev
from diacritizer.corpus.sources import read_file
from diacritizer.corpus.splits import take_words
from diacritizer.display.tables import plain
from diacritizer.files import write_file, write_json, write_lines
from diacritizer.runs import read_settings, train_run
from diacritizer.runs.provenance import hardware

#: The bundled model has not read this corpus.
CORPUS, WORDS = "bible-vandyck", 20_000
#: By their numbers: Genesis, 1 Samuel, Proverbs, Matthew and Romans; and Judges, Esther, Amos, Acts and James.
TRAINING_BOOKS, HELD_OUT_BOOKS = (1, 9, 20, 40, 45), (7, 17, 30, 44, 59)
SETTINGS = 'init_from = "bundled"\n\n[data]\ntrain = "mine.txt"\n'


def verses(book: int) -> list[str]:
    return read_file(CORPUS, f"{book:03}.usfm")


@click.command()
@click.argument("folder", type=click.Path(path_type=Path))
def main(folder: Path) -> None:
    work, share = folder / "fine-tuning", WORDS // len(TRAINING_BOOKS)
    work.mkdir(parents=True, exist_ok=True)
    write_lines(
        work / "mine.txt", [line for book in TRAINING_BOOKS for line in take_words(verses(book), share, "training")[0]]
    )
    write_file(work / "mine.toml", SETTINGS)
    started = time.perf_counter()
    run = train_run(read_settings(work / "mine.toml")[""], work / "run")
    seconds = time.perf_counter() - started

    sets = {"held-out books": [line for book in HELD_OUT_BOOKS for line in verses(book)], "classical-dev": fadel_dev()}
    tools = {"before": Diacritizer(threads=2), "after": Diacritizer(run.folder, threads=2)}
    errors = {
        part: {name: score(gold, tool(map(strip, gold)), relaxed=True).der for name, tool in tools.items()}
        for part, gold in sets.items()
    }
    write_json(folder / "fine_tuning.json", {"relaxed_der": errors, "seconds": seconds, "hardware": hardware()})
    rows = [[part, *(f"{der:.2f}" for der in figures.values())] for part, figures in errors.items()]
    click.echo(f"{plain([['Relaxed DER', *tools], *rows])}\nFine-tuning took {seconds:.0f} s.")


if __name__ == "__main__":
    run_command(main)
