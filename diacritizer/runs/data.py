"""The text that a run's settings ask for."""

import random
from collections import Counter
from pathlib import Path
from typing import Any

from diacritizer.corpus.cleaning import clean_lines, count_words, keep_marked, without_repeats
from diacritizer.corpus.overlap import OverlapFilter
from diacritizer.corpus.sources import corpus_checksum
from diacritizer.corpus.splits import Split, split_corpus, take_words
from diacritizer.display.progress import say
from diacritizer.errors import DiacritizerError
from diacritizer.files import read_text, sha256, split_lines
from diacritizer.runs.settings import PARTS, DataSettings

#: Without dev files, this share of the training text is held out, up to so many words.
DEV_SHARE, MOST_DEV_WORDS = 0.1, 20_000
_REMEDY = "If it is text, name its encoding as data.encoding in the settings, such as cp1256 or utf-16."


def load_split(data: DataSettings) -> tuple[Split, dict[str, Any]]:
    """The split, and its description: sizes, checksums, and what was left out."""
    if data.corpus:
        split = split_corpus(data.corpus, data.words, data.split_seed)
        return split, {"sources": {data.corpus: corpus_checksum(data.corpus)}, "parts": split.describe()}

    left_out: dict[str, Counter[str]] = {part: Counter() for part in PARTS}
    train, dev, test = (_marked_lines(getattr(data, part), data, left_out[part]) for part in PARTS)
    distinct = without_repeats(train)
    left_out["train"]["repeated"] = len(train) - len(distinct)
    if not data.dev and distinct:
        random.Random(data.split_seed).shuffle(distinct)
        dev, distinct = take_words(
            distinct, min(max(1, int(DEV_SHARE * count_words(distinct).sum())), MOST_DEV_WORDS), "dev"
        )
    split = Split(OverlapFilter(dev + test).apply(distinct), dev, test)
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
    sources = {
        f"{part}/{number}/{Path(file).name}": sha256(Path(file).read_bytes())
        for part in PARTS
        for number, file in enumerate(getattr(data, part), 1)
    }
    return split, {
        "sources": sources,
        "parts": split.describe(),
        "left_out": {part: dict(+counts) for part, counts in left_out.items()},
    }


def _marked_lines(files: tuple[str, ...], data: DataSettings, left_out: Counter[str]) -> list[str]:
    lines = [line for file in files for line in split_lines(read_text(Path(file), data.encoding, _REMEDY))]
    kept, reasons = keep_marked(clean_lines(lines), data.gaps)
    left_out.update(reasons)
    return kept
