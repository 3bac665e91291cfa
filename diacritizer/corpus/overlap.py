"""Keep evaluation text out of training text, even where the two are cut into lines differently."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from diacritizer.text.alphabet import (
    LINE_FEED,
    Flags,
    Indices,
    in_blocks,
    is_letter,
    is_mark,
    run_ends,
    run_starts,
    shifted,
    to_codes,
)
from diacritizer.text.features import SPACE_SYMBOL, SpanHashes, to_symbols

RUN = 8
#: One or two words are vocabulary, and no sentence to keep out.
SHORTEST_SENTENCE = 3


@dataclass(frozen=True)
class _Words:
    """Bare words with one space after each."""

    spans: SpanHashes
    starts: Indices
    ends: Indices
    line: Indices

    def runs(self, length: int) -> Indices:
        """The first word of each run of so many words within a line."""
        first = np.arange(len(self.line) - length + 1)
        return first[self.line[first] == self.line[first + length - 1]]

    def hashes(self, first: Indices, length: int | Indices) -> NDArray[np.uint64]:
        return self.spans(self.starts[first], self.ends[first + length - 1])


def _blocks(lines: Sequence[str]) -> Iterator[tuple[int, _Words]]:
    first = 0
    for block in in_blocks(lines):
        codes = to_codes("\n".join(block) + "\n")
        codes = codes[~is_mark(codes)]
        letters = is_letter(codes)
        line = np.cumsum(codes == LINE_FEED)[run_starts(letters)]
        kept = letters | shifted(letters, -1)
        symbols, letters = np.where(letters, to_symbols(codes), SPACE_SYMBOL).astype(np.uint8)[kept], letters[kept]
        yield (
            first,
            _Words(
                SpanHashes(symbols), np.flatnonzero(run_starts(letters)), np.flatnonzero(run_ends(letters)) + 1, line
            ),
        )
        first += len(block)


class OverlapFilter:
    """Finds the lines that share a run of 8 bare words with an evaluation line, or are a run inside one.

    Runs are compared by 64-bit hashes; a collision could only drop a line too many. Give it cleaned lines.

    Args:
        sentences: more lines to keep out. One that is shorter than 8 words may not stand inside a line either.
    """

    def __init__(self, evaluation: Sequence[str], sentences: Sequence[str] = ()) -> None:
        evaluation = [*evaluation, *sentences]
        #: The hashes of the short sentences, by their number of words.
        self._sentences: dict[int, list[np.uint64]] = {}
        for _, words in _blocks(sentences):
            _, openers, counts = np.unique(words.line, return_index=True, return_counts=True)
            for count, value in zip(counts.tolist(), words.hashes(openers, counts), strict=True):
                if SHORTEST_SENTENCE <= count < RUN:
                    self._sentences.setdefault(count, []).append(value)
        runs = [words.hashes(words.runs(n), n) for _, words in _blocks(evaluation) for n in range(1, RUN + 1)]
        self._runs = np.unique(np.concatenate([np.zeros(1, np.uint64), *runs]))

    def overlaps(self, lines: Sequence[str]) -> Flags:
        overlapping = np.zeros(len(lines), bool)
        for offset, words in _blocks(lines):
            _, openers, counts = np.unique(words.line, return_index=True, return_counts=True)
            long_runs, short = words.runs(RUN), counts < RUN
            first = np.concatenate([long_runs, openers[short]])
            hashes = words.hashes(first, np.concatenate([np.full(len(long_runs), RUN), counts[short]]))
            seen = self._runs.take(np.searchsorted(self._runs, hashes), mode="clip") == hashes
            overlapping[offset + words.line[first[seen]]] = True
            for count, sentences in self._sentences.items():
                first = words.runs(count)
                overlapping[offset + words.line[first[np.isin(words.hashes(first, count), sentences)]]] = True
        return overlapping

    def apply(self, lines: Sequence[str]) -> list[str]:
        return [line for line, overlaps in zip(lines, self.overlaps(lines), strict=True) if not overlaps]
