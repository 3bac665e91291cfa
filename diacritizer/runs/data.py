"""The training, dev and test text that a run's [data] asks for, and the checksums of all its inputs."""

import random
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

from diacritizer.corpus.cleaning import clean_lines, count_words, keep_marked, without_repeats
from diacritizer.corpus.evaluation import DEV_SETS
from diacritizer.corpus.overlap import OverlapFilter
from diacritizer.corpus.sources import corpus_checksum
from diacritizer.corpus.splits import Split, split_corpus, take_words
from diacritizer.display.progress import say
from diacritizer.errors import DiacritizerError
from diacritizer.files import read_text, sha256, split_lines
from diacritizer.runs.fine_tuning import starting_model
from diacritizer.runs.settings import PARTS, DataSettings, RunSettings

#: Without dev files, this share of the training text is held out, up to so many words.
DEV_SHARE, MOST_DEV_WORDS = 0.1, 20_000
_REMEDY = "If it is text, name its encoding as data.encoding in the settings, such as cp1256 or utf-16."


def input_checksums(settings: RunSettings) -> dict[str, str]:
    """Of every corpus, file and model that the run reads, by a name that gives away no folder."""
    data, sources = settings.data, settings.sources
    corpora = [data.corpus] * bool(data.corpus) + [corpus for source in sources.values() for corpus in source.corpus]
    checksums = {corpus: corpus_checksum(corpus) for corpus in corpora}
    file_lists = {part: getattr(data, part) for part in (*PARTS, "exclude")}
    file_lists |= {f"sources.{name}": source.files + source.standoff for name, source in sources.items()}
    for part, paths in file_lists.items():
        for number, file in enumerate(files_in(paths), 1):
            checksums[f"{part}/{number}/{file.name}"] = sha256(file.read_bytes())
    return checksums | ({"init_from": starting_model(settings.init_from).checksum} if settings.init_from else {})


def files_in(paths: Iterable[str]) -> list[Path]:
    """A folder stands for its `.txt` files, in the order of their names."""
    return [file for path in map(Path, paths) for file in (sorted(path.glob("*.txt")) if path.is_dir() else [path])]


def read_lines(paths: Iterable[str], encoding: str = "utf-8") -> list[str]:
    return [line for file in files_in(paths) for line in split_lines(read_text(file, encoding, _REMEDY))]


def dev_set_lines(data: DataSettings) -> dict[str, list[str]]:
    return {name: clean_lines(DEV_SETS[name]()) for name in data.dev_sets}


def held_out_filter(data: DataSettings, lines: list[str]) -> OverlapFilter:
    """Finds training lines that share text with `lines`, the public dev sets that are named, or `data.exclude`."""
    public = [line for part in dev_set_lines(data).values() for line in part]
    return OverlapFilter(lines + public, clean_lines(read_lines(data.exclude, data.encoding)))


def load_split(data: DataSettings) -> tuple[Split, dict[str, Any]]:
    """The split, and its description: sizes, checksums, and what was left out."""
    if data.corpus:
        split = split_corpus(data.corpus, data.words, data.split_seed)
        if data.dev_sets or data.exclude:
            split = replace(split, train=held_out_filter(data, []).apply(split.train))
        return split, {"parts": split.describe()}

    left_out: dict[str, Counter[str]] = {part: Counter() for part in PARTS}
    train, dev, test = (_marked_lines(getattr(data, part), data, left_out[part]) for part in PARTS)
    distinct = without_repeats(train)
    left_out["train"]["repeated"] = len(train) - len(distinct)
    if not data.dev and distinct:
        random.Random(data.split_seed).shuffle(distinct)
        dev, distinct = take_words(
            distinct, min(max(1, int(DEV_SHARE * count_words(distinct).sum())), MOST_DEV_WORDS), "dev"
        )
    split = Split(held_out_filter(data, dev + test).apply(distinct), dev, test)
    left_out["train"]["sharing text with dev or test"] = len(distinct) - len(split.train)

    for part in PARTS:
        reasons = ", ".join(f"{count} {reason}" for reason, count in (+left_out[part]).items())
        report = (
            f"{part}: kept {len(getattr(split, part))} lines, left out {left_out[part].total()}"
            + f" ({reasons})" * bool(reasons)
        )
        if getattr(split, part):
            say(report)
        elif getattr(data, part):
            raise DiacritizerError(
                f"No text is left to use. {report}. Give more fully marked lines, or raise data.gaps."
            )
    return split, {"parts": split.describe(), "left_out": {part: dict(+counts) for part, counts in left_out.items()}}


def _marked_lines(files: tuple[str, ...], data: DataSettings, left_out: Counter[str]) -> list[str]:
    kept, reasons = keep_marked(clean_lines(read_lines(files, data.encoding)), data.gaps)
    left_out.update(reasons)
    return kept
