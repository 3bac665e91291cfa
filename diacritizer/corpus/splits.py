"""Cut a corpus into training, dev and test parts that share no text."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from diacritizer.corpus.cleaning import clean_lines, count_words, keep_marked, sentences, without_repeats
from diacritizer.corpus.overlap import OverlapFilter
from diacritizer.corpus.sources import read_corpus
from diacritizer.errors import DiacritizerError
from diacritizer.files import sha256, write_lines
from diacritizer.text.buckwalter import to_buckwalter
from diacritizer.text.marks import strip

SHORTEST_SENTENCE = 3


@dataclass(frozen=True)
class Split:
    train: list[str]
    dev: list[str]
    test: list[str]

    def parts(self) -> dict[str, list[str]]:
        return {name: lines for name, lines in vars(self).items() if lines}

    def describe(self) -> dict[str, dict]:
        return {
            name: {"lines": len(lines), "words": int(count_words(lines).sum()), "sha256": sha256("\n".join(lines))}
            for name, lines in self.parts().items()
        }

    def write_documents(self, folder: Path) -> None:
        """Each part as Moumen et al. kept it: two parallel documents in Buckwalter."""
        folder.mkdir(parents=True, exist_ok=True)
        for name, lines in self.parts().items():
            write_lines(folder / f"{name}.diacritized.txt", [to_buckwalter(line) for line in lines])
            write_lines(folder / f"{name}.undiacritized.txt", [to_buckwalter(strip(line)) for line in lines])


@cache
def split_corpus(corpus: str, words: tuple[int, int, int], seed: int) -> Split:
    """Fully marked sentences, drawn at random until each part has its number of words."""
    marked, _ = keep_marked(sentences(clean_lines(read_corpus(corpus))))
    return split_lines_by_words(
        [line for line, count in zip(marked, count_words(marked), strict=True) if count >= SHORTEST_SENTENCE],
        words,
        seed,
    )


def split_lines_by_words(lines: Sequence[str], words: tuple[int, int, int], seed: int) -> Split:
    pool = without_repeats(lines)
    random.Random(seed).shuffle(pool)
    test, pool = take_words(pool, words[2], "test")
    dev, pool = take_words(pool, words[1], "dev")
    train, _ = take_words(OverlapFilter(dev + test).apply(pool), words[0], "training")
    return Split(train, dev, test)


def take_words(lines: list[str], wanted: int, part: str) -> tuple[list[str], list[str]]:
    """The first lines that reach so many words, and the rest."""
    totals = np.concatenate([[0], np.cumsum(count_words(lines))])
    if totals[-1] < wanted:
        raise DiacritizerError(f"The {part} part wants {wanted:,} words, and {totals[-1]:,} are left. Ask for fewer.")
    count = int(np.searchsorted(totals, wanted))
    return lines[:count], lines[count:]
