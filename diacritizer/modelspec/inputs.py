"""A network's inputs. Training and the runtime both compute them here.

These functions are part of the model format: a stored network has learnt these very hashes.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from diacritizer.modelspec.lanes import layout
from diacritizer.text.alphabet import LABELS, LETTERS, Flags, Indices, Labels, shifted
from diacritizer.text.features import (
    ALPHABET,
    EDGE_SYMBOL,
    FIRST_DIGIT,
    FIRST_LETTER,
    FIRST_PUNCTUATION,
    HASH_BASE,
    SpanHashes,
    Symbols,
)

#: Letters cut from the front and the back of a word, for each feature that names most of it.
_FRONT, _BACK = np.array([(0, 0), (0, 0), (1, 0), (2, 0), (3, 0), (0, 1), (0, 2), (1, 1), (2, 2)]).T
_PREFIX, _SUFFIXES = 2, np.array([2, 3])
#: Those, a prefix, the suffixes, and the word's pattern.
WORD_FEATURES = len(_FRONT) + 1 + len(_SUFFIXES) + 1
#: The first two features hash the whole word, and the first nine most or all of it.
WHOLE_WORD_FEATURES, STEM_FEATURES = 2, len(_FRONT)
_FROM_START, _FROM_END = 8, 4
#: Rows of the small table that tags a letter with its given label and its place in the word.
LETTER_TAGS = len(LABELS) + _FROM_START * _FROM_END
#: Rows of the small table that tags a word with the labels given on its first two and last two letters.
WORD_TAGS = 4 * len(LABELS)

#: A whole-word network sees so many earlier labels. Each is a label, "unknown" or "none", in a table of its own.
HISTORY, UNKNOWN_LABEL, NO_LABEL = 4, len(LABELS), len(LABELS) + 1
HISTORY_ROWS = HISTORY * (NO_LABEL + 1)

# A word's pattern keeps the letters that affixes and long vowels are made of, and hides its root.
_PATTERN = np.array(
    [n if c not in LETTERS or c in "اأإآىءئةتسلمنهوي" else 255 for n, c in enumerate(ALPHABET)], np.uint8
)


@dataclass(frozen=True)
class Features:
    """The inputs for several lines, end to end.

    A step is a character, or only a letter in a network that has a word level.
    """

    #: The character that each step stands for.
    places: Indices
    #: Where each line's steps, and its words, begin; the last entry is their total.
    step_bounds: Indices
    word_bounds: Indices
    per_step: dict[str, Indices]
    per_word: dict[str, Indices]

    def alone(self, line: int) -> "Features":
        """The features of one of the lines."""
        step_bounds, word_bounds = self.step_bounds[line : line + 2], self.word_bounds[line : line + 2]
        per_step = {name: values[slice(*step_bounds)] for name, values in self.per_step.items()}
        per_word = {name: values[slice(*word_bounds)] for name, values in self.per_word.items()}
        places = self.places[slice(*step_bounds)]
        return Features(places, step_bounds - step_bounds[0], word_bounds - word_bounds[0], per_step, per_word)

    def batch(self, shared_lanes: bool = False) -> dict[str, np.ndarray]:
        """The inputs of a graph that reads all the lines at once. Only a quantized graph can share lanes."""
        inputs = self.per_step | self.per_word | layout("step", self.step_bounds, shared_lanes)
        if self.per_word:
            first_words = np.repeat(self.word_bounds[:-1], np.diff(self.step_bounds))
            inputs["word_of"] = inputs["word_of"] + first_words[:, None]
            inputs["type_rows"], inputs["word_types"] = _types(inputs["word_rows"])
            inputs |= layout("word", self.word_bounds, shared_lanes)
        return inputs


def features_of(
    symbols: Symbols, given: Labels, lengths: Sequence[int] | Indices, window: int, table_rows: int
) -> Features:
    """`symbols` holds lines of these `lengths` end to end. With no `table_rows` there is no word level."""
    bounds = np.concatenate([[0], np.cumsum(lengths)]).astype(np.int64)
    line_of = np.repeat(np.arange(len(bounds) - 1), lengths)
    letters = (symbols >= FIRST_LETTER) & (symbols < FIRST_DIGIT)
    places = np.flatnonzero(letters) if table_rows else np.arange(len(symbols))

    around = places[:, None] + np.arange(-window, window + 1)
    inside = (around >= bounds[line_of[places], None]) & (around < bounds[line_of[places] + 1, None])
    per_step = {"symbols": np.where(inside, symbols.take(around, mode="clip"), EDGE_SYMBOL).astype(np.int64)}
    step_bounds = np.searchsorted(places, bounds)
    if not table_rows:
        per_step["letter_tags"] = given[:, None].astype(np.int64)
        return Features(places, step_bounds, np.zeros_like(bounds), per_step, {})

    # A word is a run of letters, a run of digits, or one character of anything else but space.
    kind = np.searchsorted([FIRST_LETTER, FIRST_DIGIT, FIRST_PUNCTUATION], symbols, side="right")
    begins = (kind != shifted(kind, -1)) | (kind == 3) | (line_of != shifted(line_of, -1))
    starts = np.flatnonzero(begins & (kind > 0))
    ends = np.flatnonzero(~shifted(~begins, 1) & (kind > 0)) + 1
    word_bounds = np.searchsorted(starts, bounds)
    word_of = np.searchsorted(starts, places, side="right") - 1
    position = np.minimum(places - starts[word_of], _FROM_START - 1) * _FROM_END
    position += np.minimum(ends[word_of] - 1 - places, _FROM_END - 1)
    per_step["letter_tags"] = np.stack([given[places], len(LABELS) + position], axis=1)
    per_step["word_of"] = (word_of - word_bounds[line_of[places]])[:, None]
    tagged = np.stack([starts, np.minimum(starts + 1, ends - 1), np.maximum(ends - 2, starts), ends - 1], axis=1)
    per_word = {
        "word_rows": _word_rows(symbols, starts, ends, table_rows),
        "word_tags": given[tagged] + len(LABELS) * np.arange(4),
    }
    return Features(places, step_bounds, word_bounds, per_step, per_word)


def label_history(labels: Labels, opens_word: Flags) -> Labels:
    """For each of N letters, the labels of the letters before it in its word, nearest first: (N, HISTORY)."""
    places = np.arange(len(labels))
    earlier = places[:, None] - np.arange(1, HISTORY + 1)
    in_word = earlier >= np.maximum.accumulate(places * opens_word)[:, None]
    return np.where(in_word, labels.take(earlier, mode="clip"), np.uint8(NO_LABEL))


def history_pairs(history: Labels) -> Indices:
    """(HISTORY / 2, N): the labels two by two. A model file sums the embeddings of each pair in advance."""
    labels = history.T.astype(np.int64)
    return labels[0::2] * (NO_LABEL + 1) + labels[1::2]


def history_rows(history: Labels) -> Indices:
    return history.astype(np.int64) + (NO_LABEL + 1) * np.arange(HISTORY)


def _word_rows(symbols: Symbols, starts: Indices, ends: Indices, table_rows: int) -> Indices:
    first, last = starts[:, None], ends[:, None]
    # A part too short to say much gives way to the whole word, which then has several rows.
    fits = last - first - _FRONT - _BACK >= 2
    lows = np.concatenate([first + _FRONT * fits, first, np.maximum(last - _SUFFIXES, first)], axis=1)
    highs = np.concatenate([last - _BACK * fits, np.minimum(first + _PREFIX, last), *[last] * len(_SUFFIXES)], axis=1)
    hashes = np.concatenate([SpanHashes(symbols)(lows, highs), SpanHashes(_PATTERN[symbols])(first, last)], axis=1)
    hashes += np.arange(WORD_FEATURES, dtype=np.uint64) << np.uint64(40)
    for _ in range(2):
        hashes = (hashes ^ (hashes >> np.uint64(31))) * np.uint64(HASH_BASE)
    return ((hashes >> np.uint64(32)) % np.uint64(table_rows)).astype(np.int64)


def _types(word_rows: Indices) -> tuple[Indices, Indices]:
    """The distinct words' rows, and each word's number among them. The table is then read once for each."""
    keys = word_rows.view(np.uint64) @ np.full(WORD_FEATURES, HASH_BASE, np.uint64).cumprod()
    _, firsts, types = np.unique(keys, return_index=True, return_inverse=True)
    return word_rows[firsts], types
