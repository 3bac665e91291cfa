"""What fine-tuning the bundled model gains on a new kind of text, and costs elsewhere: `make benchmark-fine-tuning`."""

import tempfile
import time
from dataclasses import replace
from pathlib import Path
from typing import Any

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
SETTINGS = "init_from = '{start}'\n\n[data]\ntrain = 'mine.txt'\n"
#: Both learning rates are multiplied by these.
STRENGTHS = (0.3, 1, 3)


def verses(book: int) -> list[str]:
    return read_file(CORPUS, f"{book:03}.usfm")


@click.command()
@click.argument("folder", type=click.Path(path_type=Path))
@click.option("--start", default="bundled", help="Another model to start from.")
def main(folder: Path, start: str) -> None:
    model = None if start == "bundled" else Path(start).resolve()
    sets = {"held-out books": [line for book in HELD_OUT_BOOKS for line in verses(book)], "classical-dev": fadel_dev()}

    def errors(path: Path | None) -> dict[str, float]:
        tool = Diacritizer(path, threads=2)
        return {part: score(gold, tool(map(strip, gold)), relaxed=True).der for part, gold in sets.items()}

    curve = {"before": errors(model)}
    with tempfile.TemporaryDirectory() as scratch:
        work, share = Path(scratch), WORDS // len(TRAINING_BOOKS)
        lines = [line for book in TRAINING_BOOKS for line in take_words(verses(book), share, "training")[0]]
        write_lines(work / "mine.txt", lines)
        write_file(work / "mine.toml", SETTINGS.format(start=model or start))
        settings = read_settings(work / "mine.toml")[""]
        for strength in STRENGTHS:
            rates: dict[str, Any] = {
                "learning_rate": strength * settings.training.learning_rate,
                "table_rate": strength,
            }
            started = time.perf_counter()
            run = train_run(replace(settings, training=replace(settings.training, **rates)), work / str(strength))
            curve[f"{strength} times the rates"] = {"seconds": time.perf_counter() - started} | errors(run.folder)
    folder.mkdir(parents=True, exist_ok=True)
    figures = {"start": run.record["data"]["sources"]["init_from"], "relaxed_der": curve, "hardware": hardware()}
    write_json(folder / ("fine_tuning.json" if model is None else f"fine_tuning_{model.stem}.json"), figures)
    rows = [[name, *(f"{point.get(column, 0):.2f}" for column in (*sets, "seconds"))] for name, point in curve.items()]
    click.echo(plain([["Relaxed DER", *sets, "Seconds"], *rows]))


if __name__ == "__main__":
    run_command(main)
