"""From published text to lines that can teach a model."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np

from diacritizer.documents.markup import hide_markup
from diacritizer.text.alphabet import LINE_FEED, WORD, Indices, in_blocks, is_letter, run_starts, to_codes
from diacritizer.text.marks import read_labels, strip
from diacritizer.text.normalization import clean
from diacritizer.text.spelling import regularized, unfinished

#: A fully marked line lacks a needed mark on at most this share of its letters.
FULLY_MARKED = 0.04
_PAGE_NUMBER = re.compile(r"\( ?\d+ ?/ ?\d+ ?\)")
_SENTENCE_END = re.compile(r"(?<=[.؟!]) ")
_CLAUSE_END = re.compile(r"[.؟!،؛:]")


def clean_lines(lines: Sequence[str]) -> list[str]:
    """The lines normalized, without markup and page numbers. Empty lines go."""
    texts = (hide_markup(_PAGE_NUMBER.sub(" ", "\n".join(block))) for block in in_blocks(lines))
    return [line for text in texts for line in clean(text).splitlines()]


def sentences(lines: Iterable[str]) -> list[str]:
    return [sentence for line in lines for sentence in _SENTENCE_END.split(line)]


def short_clauses(lines: Iterable[str]) -> list[str]:
    """The stretches between punctuation that are about as long as Khorsheed's sentences, as words alone."""
    clauses = (WORD.findall(clause) for line in lines for clause in _CLAUSE_END.split(line))
    return [" ".join(words) for words in clauses if 5 <= len(words) <= 15]


def count_words(lines: Sequence[str]) -> Indices:
    counts = [np.zeros(0, np.int64)]
    for block in in_blocks(lines):
        codes = to_codes("\n" + strip("\n".join(block)))
        counts.append(np.add.reduceat(run_starts(is_letter(codes)), np.flatnonzero(codes == LINE_FEED), dtype=int))
    return np.concatenate(counts)


def keep_marked(lines: Sequence[str], tolerance: float = FULLY_MARKED) -> tuple[list[str], Counter[str]]:
    """The cleaned lines that are marked well enough, and how many were left out for each reason."""
    kept: list[str] = []
    left_out: Counter[str] = Counter()
    for block in in_blocks(lines):
        codes, labels = read_labels("\n" + "\n".join(block))
        starts = np.flatnonzero(codes == LINE_FEED)
        counted = is_letter(codes), labels > 0, unfinished(codes, regularized(codes, labels))
        for line, letters, marked, missing in zip(
            block, *(np.add.reduceat(flags, starts, dtype=int) for flags in counted), strict=True
        ):
            if marked and missing <= tolerance * letters:
                kept.append(line)
            else:
                left_out["only partly marked" if marked else "without marks" if letters else "without Arabic"] += 1
    return kept, left_out


def without_repeats(lines: Sequence[str]) -> list[str]:
    """The first of the lines that have the same bare words."""
    first: dict[str, str] = {}
    for block in in_blocks(lines):
        for line, bare in zip(block, strip("\n".join(block)).split("\n"), strict=True):
            first.setdefault(" ".join(WORD.findall(bare)), line)
    return list(first.values())
