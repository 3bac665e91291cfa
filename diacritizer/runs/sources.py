"""Prepare the text of a run's [sources]. What is made is kept in the run's folder, so that a resumed run skips it."""

import json
import math
import random
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from pathlib import Path

import numpy as np

from diacritizer.corpus.cleaning import clean_lines, count_words, keep_marked, without_repeats
from diacritizer.corpus.evaluation import all_evaluation_lines
from diacritizer.corpus.numbers import counting_lines, with_digits
from diacritizer.corpus.overlap import OverlapFilter
from diacritizer.corpus.passages import passages
from diacritizer.corpus.sources import read_corpus
from diacritizer.corpus.standoff import annotated
from diacritizer.display.progress import say
from diacritizer.errors import DiacritizerError
from diacritizer.files import atomic_file, join_lines, read_text, sha256, split_lines, write_file
from diacritizer.neural.examples import Examples
from diacritizer.runs.data import held_out_filter, input_checksums, read_lines
from diacritizer.runs.self_labelling import self_labelled
from diacritizer.runs.settings import RunSettings
from diacritizer.runtime.model import Model
from diacritizer.text.alphabet import in_blocks

PREPARED = "prepared"


class Sources:
    """`held_out` is the run's own dev and test text."""

    def __init__(self, settings: RunSettings, held_out: list[str], folder: Path) -> None:
        self.settings, self._held_out, self.folder = settings, held_out, folder / PREPARED
        self._checksums = input_checksums(settings)

    def examples(self, name: str, stage: int, labeller: Callable[[], Model], threads: int) -> Examples:
        """`labeller` gives the network as it stood before this stage."""
        source = self.settings.sources[name]
        if source.labels == "given":
            path = self._path(name, "npz")
            examples = _kept(path, lambda: Examples.from_lines(self._lines(name), self.settings.data.convention))
        else:
            training = self.settings.schedule[stage - 1]
            wanted = training.mix.get(name, math.inf) * training.epochs
            path = self._path(name, f"{stage}-{wanted:g}.npz")
            examples = _kept(path, lambda: self._labelled(name, stage, wanted, labeller(), threads))
        if not len(examples):
            raise DiacritizerError(f"No text of sources.{name} is left to use.")
        return examples

    def word_counts(self) -> dict[str, dict[str, int]]:
        """Each source's usable words, and how many of them were removed for sharing text with a dev or test set."""
        paths = {name: self._path(name, "json") for name in self.settings.sources}
        return {name: json.loads(path.read_bytes()) for name, path in paths.items() if path.exists()}

    def _labelled(self, name: str, stage: int, wanted: float, model: Model, threads: int) -> Examples:
        """Passages at random, until there are as many characters as the stage will read."""
        path, source = self._path(name, "txt"), self.settings.sources[name]
        corrected_only, marked_whole = source.labels == "self-corrected", bool(source.standoff)
        if not path.exists():
            write_file(path, join_lines(self._lines(name)))
        lines = split_lines(read_text(path))
        random.Random(self.settings.seed + stage).shuffle(lines)
        say(f"Labelling {name}")
        blocks, parts = list(in_blocks(lines)) or [[]], list[Examples]()
        with ThreadPoolExecutor(threads) as pool:
            while len(parts) < len(blocks) and sum(len(part.symbols) for part in parts) < wanted:
                coming = blocks[len(parts) : len(parts) + 2 * threads]
                parts += pool.map(lambda block: self_labelled(block, model, corrected_only, marked_whole), coming)
        # How many blocks were labelled past the last one needed depends on the threads, and the result must not.
        return Examples.join(parts[: np.searchsorted(np.cumsum([len(part.symbols) for part in parts]), wanted) + 1])

    def _lines(self, name: str) -> list[str]:
        say(f"Preparing {name}")
        source = self.settings.sources[name]
        lines = [line for corpus in source.corpus for line in read_corpus(corpus)] + read_lines(source.files)
        lines = clean_lines(counting_lines(lines) if source.digits else lines)
        lines = without_repeats(keep_marked(lines, source.gaps)[0]) if source.labels == "given" else passages(lines)
        if source.standoff:
            records = [record for record in read_lines(source.standoff) if record.strip()]
            lines = annotated(lines, records)
            say(f"{name}: found the sentences of {len(lines)} of {len(records)} stand-off records")
        overlaps, words = self._filter.overlaps(lines), count_words(lines)
        counts = {"words": int(words.sum()), "words_removed": int(words[overlaps].sum())}
        write_file(self._path(name, "json"), json.dumps(counts))
        lines, rng = [lines[number] for number in np.flatnonzero(~overlaps)], random.Random(self.settings.seed)
        return [with_digits(line, rng) for line in lines] if source.digits else lines

    @cached_property
    def _filter(self) -> OverlapFilter:
        """A public corpus may hold the text of any public test set."""
        public = all_evaluation_lines() if any(source.corpus for source in self.settings.sources.values()) else []
        return held_out_filter(self.settings.data, self._held_out + public)

    def _path(self, name: str, suffix: str) -> Path:
        """The name changes with the source, which may be edited until a stage reads it."""
        self.folder.mkdir(exist_ok=True)
        files = [checksum for key, checksum in self._checksums.items() if key.startswith(f"sources.{name}/")]
        return (
            self.folder / f"{name}.{sha256(json.dumps([self.settings.record()['sources'][name], files]))[:12]}.{suffix}"
        )


def _kept(path: Path, make: Callable[[], Examples]) -> Examples:
    if not path.exists():
        examples = make()
        with atomic_file(path) as stream:
            np.savez(stream, symbols=examples.symbols, targets=examples.targets, lengths=examples.lengths)
    with np.load(path) as stored:
        return Examples(**stored)
