"""List the commonest words of today's prose, each in its commonest reading: `make usual-readings`."""

import random
from collections import Counter
from pathlib import Path

import click

from diacritizer import Diacritizer, strip
from diacritizer.cli.main import run_command
from diacritizer.corpus.sources import read_corpus
from diacritizer.files import write_lines
from diacritizer.runs.data import read_lines
from diacritizer.runtime.partial import stem_labels
from diacritizer.text.alphabet import WORD, in_blocks
from diacritizer.text.marks import read_labels, write_labels
from experiments.bundled_model import EVERYDAY

WORDS = 40_000


@click.command()
@click.argument("target", type=click.Path(path_type=Path))
@click.option("--characters", default=5_000_000, help="How much of Wikipedia, and of Hindawi's prose, to label.")
def main(target: Path, characters: int) -> None:
    diacritizer = Diacritizer(threads=2, format="text")
    lines = read_lines(str(path) for path in sorted(EVERYDAY.glob("*/*.txt")))
    for corpus in ("wikipedia", "hindawi-prose"):
        paragraphs = read_corpus(corpus)
        random.Random(0).shuffle(paragraphs)
        lines += diacritizer(map(strip, next(in_blocks(paragraphs, characters))))
    readings: Counter[str] = Counter()
    for block in in_blocks(lines):
        codes, labels = read_labels("\n".join(block))
        readings.update(WORD.findall(write_labels(codes, stem_labels(codes, labels))))
    words: Counter[str] = Counter()
    usual: dict[str, str] = {}
    for reading, count in readings.most_common():
        words[bare := strip(reading)] += count
        usual.setdefault(bare, reading)
    write_lines(target, sorted(usual[word] for word, _ in words.most_common(WORDS)))


if __name__ == "__main__":
    run_command(main)
