"""The 110 observation symbols: 36 letters in three positions, the space and the sentence's edge."""

from collections.abc import Sequence

import numpy as np

from diacritizer.text.alphabet import LETTERS, Codes, Indices, is_letter, run_ends, run_starts, to_codes
from diacritizer.text.khorsheed import NON, spoken_places, to_models
from diacritizer.text.normalization import normalize

POSITIONS = START, MIDDLE, END = range(3)
SPACE = len(LETTERS) * len(POSITIONS)
EDGE = SPACE + 1
FEATURES = EDGE + 1
#: A sentence's observations, and the models that it passes through.
Sentence = tuple[Indices, Indices]


def observe(line: Codes) -> tuple[Indices, Indices]:
    """A line's symbols, between two edges, and the place in the line of each but the edges.

    A word of one letter is at its start. Whatever lies between two words is one space.
    """
    places = spoken_places(line)
    letters = is_letter(line[places])
    position = np.where(run_starts(letters), START, np.where(run_ends(letters), END, MIDDLE))
    symbols = np.where(letters, np.searchsorted(to_codes(LETTERS), line[places]) * len(POSITIONS) + position, SPACE)
    return np.concatenate([[EDGE], symbols, [EDGE]]), places


def labelled_sentences(lines: Sequence[str]) -> list[Sentence]:
    """Spaces and edges are labelled `Non`."""
    normalized = normalize("\n".join(lines))
    models = to_models(normalized.codes, normalized.given)
    observed = ((start, *observe(normalized.codes[start:end])) for start, end in normalized.lines())
    return [(symbols, np.concatenate([[NON], models[start + places], [NON]])) for start, symbols, places in observed]
