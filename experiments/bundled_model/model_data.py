"""Prepare the bundled model's training text. Each shard is kept once made, so the work resumes."""

import json
import subprocess
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import cache, partial
from pathlib import Path

import numpy as np

from diacritizer.corpus.cleaning import MOSTLY_MARKED, clean_lines, count_words, keep_marked, without_repeats
from diacritizer.corpus.evaluation import all_evaluation_lines
from diacritizer.corpus.openings import opened_by_a_verb, opened_by_and, without_conjunction
from diacritizer.corpus.overlap import OverlapFilter
from diacritizer.corpus.sources import catalogue, read_corpus, read_file
from diacritizer.corpus.teachers import aligned_lines, consensus
from diacritizer.corpus.wikipedia import passages
from diacritizer.display.progress import say
from diacritizer.files import atomic_file, read_text, write_file
from diacritizer.neural.examples import Examples
from experiments.bundled_model import HERE

TEACHERS = ("text2tashkeel", "libtashkeel")
PASSAGES_A_SHARD = 5000
#: In the classical books a line with gaps often lacks its shaddas too, and that cannot be seen.
GAPS_ALLOWED = {"tashkeela-books": 0.1, "tashkeela-modern": 0.1, "tashkeela-news": MOSTLY_MARKED}
Shard = tuple[Examples, dict[str, int]]


def training_text(folder: Path, wikipedia_shards: range, baselines_python: Path) -> dict[str, Examples]:
    shards = _shards(folder, wikipedia_shards, baselines_python)
    return {source: Examples.join([part for part, _ in parts]) for source, parts in shards.items()}


def word_counts(folder: Path, wikipedia_shards: range, baselines_python: Path) -> dict[str, dict[str, int]]:
    """Each source's words, and how many of them the overlap filter removed."""
    shards = _shards(folder, wikipedia_shards, baselines_python)
    return {
        source: {key: sum(part[key] for _, part in parts) for key in parts[0][1]} for source, parts in shards.items()
    }


def _shards(folder: Path, wikipedia_shards: range, baselines_python: Path) -> dict[str, list[Shard]]:
    folder.mkdir(parents=True, exist_ok=True)
    shards: dict[str, list[Shard]] = {}
    for source, name, make in _recipes(folder, wikipedia_shards, baselines_python):
        shards.setdefault(source, []).append(_kept(folder / f"{source}.{name}.npz", make))
    return shards


def _recipes(
    folder: Path, wikipedia_shards: range, baselines_python: Path
) -> Iterator[tuple[str, str, Callable[[], Shard]]]:
    for corpus in GAPS_ALLOWED:
        yield corpus, "all", partial(_paragraphs, corpus)
    for name in catalogue()["tashkeela-clauses"]:
        yield "tashkeela-clauses", Path(name).stem, partial(_clauses, name)
    for number in wikipedia_shards:
        yield "wikipedia", f"{number:03}", partial(_model_labelled, number, folder, baselines_python)
    yield "openings", "all", partial(_openings, opened_by_and)
    yield "verb-openings", "all", partial(_openings, opened_by_a_verb)


def _kept(path: Path, make: Callable[[], Shard]) -> Shard:
    if not path.exists():
        say(f"Preparing {path.stem}")
        examples, counts = make()
        with atomic_file(path) as stream:
            np.savez(
                stream,
                symbols=examples.symbols,
                targets=examples.targets,
                lengths=examples.lengths,
                counts=json.dumps(counts),
            )
    with np.load(path) as stored:
        return Examples(stored["symbols"], stored["targets"], stored["lengths"]), json.loads(str(stored["counts"]))


@cache
def _overlap_filter() -> OverlapFilter:
    return OverlapFilter(all_evaluation_lines())


def _filtered(lines: list[str]) -> tuple[list[int], dict[str, int]]:
    overlaps, words = _overlap_filter().overlaps(lines), count_words(lines)
    return np.flatnonzero(~overlaps).tolist(), {"words": int(words.sum()), "words_removed": int(words[overlaps].sum())}


def _gold(lines: list[str]) -> Shard:
    kept, counts = _filtered(lines)
    return Examples.from_lines([lines[number] for number in kept], convention=True), counts


def _paragraphs(corpus: str) -> Shard:
    return _gold(without_repeats(keep_marked(clean_lines(read_corpus(corpus)), GAPS_ALLOWED[corpus])[0]))


def _clauses(name: str) -> Shard:
    return _gold(clean_lines(read_file("tashkeela-clauses", name)))


def _openings(choose: Callable[[list[str]], list[str]]) -> Shard:
    """The overlap filter sees each clause both with its first word whole and without its conjunction."""
    clauses = _overlap_filter().apply(clean_lines(choose(read_corpus("tashkeela-clauses"))))
    return _gold([without_conjunction(clause) for clause in clauses])


@cache
def _passages() -> list[str]:
    return passages(read_corpus("wikipedia"), seed=0)


def _model_labelled(number: int, folder: Path, baselines_python: Path) -> Shard:
    bare = _passages()[number * PASSAGES_A_SHARD : (number + 1) * PASSAGES_A_SHARD]

    def ask(teacher: str) -> list[str]:
        path = folder / f"{number:03}.{teacher}"
        if not path.exists():
            command = [str(baselines_python), str(HERE.parent / "benchmarks" / "run_baseline.py"), teacher]
            write_file(
                path, subprocess.run(command, input="\n".join(bare).encode(), stdout=subprocess.PIPE, check=True).stdout
            )
        return read_text(path).split("\n")[:-1]

    with ThreadPoolExecutor() as pool:
        outputs = list(pool.map(ask, TEACHERS))
    aligned = aligned_lines(bare, outputs)
    kept, counts = _filtered([" ".join(clean_lines([bare[line]])) for line in aligned])
    bare_text, *marked = ("\n".join(lines[aligned[line]] for line in kept) for lines in (bare, *outputs))
    normalized, targets = consensus(bare_text, marked)
    return Examples.from_view(normalized.codes, targets, normalized.lines()), counts
