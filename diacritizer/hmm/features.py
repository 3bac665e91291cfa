"""The 110 observation symbols: 36 letters in three positions, the space and the sentence's edge."""

from collections.abc import Sequence

import numpy as np

from diacritizer.documents.markup import hide_markup
from diacritizer.text.alphabet import LETTERS, Codes, Indices, is_letter, run_ends, run_starts, to_codes
from diacritizer.text.khorsheed import NON, spoken_places, to_models
from diacritizer.text.normalization import normalize

POSITIONS = START, MIDDLE, END = range(3)
#: Symbols below this one are a letter's index times three, plus its position in the word.
SPACE = len(LETTERS) * len(POSITIONS)
#: The start or end of a sentence.
EDGE = SPACE + 1
FEATURES = EDGE + 1
#: A sentence's observations (T,), and the models (L,) that it passes through.
Sentence = tuple[Indices, Indices]


def observe(line: Codes) -> tuple[Indices, Indices]:
    """A line's symbols (T,), of which the first and last are `EDGE`, and the others' places in the line (T - 2,).

    A word of one letter counts as a word's start. Whatever lies between two words is one space.
    """
    places = spoken_places(line)
    letters = is_letter(line[places])
    position = np.where(run_starts(letters), START, np.where(run_ends(letters), END, MIDDLE))
    symbols = np.where(letters, np.searchsorted(to_codes(LETTERS), line[places]) * len(POSITIONS) + position, SPACE)
    return np.concatenate([[EDGE], symbols, [EDGE]]), places


def labelled_sentences(lines: Sequence[str]) -> list[Sentence]:
    """Diacritized lines as training sentences, with a model for each observation. Spaces and edges get `Non`."""
    normalized = normalize(hide_markup("\n".join(lines)))
    models = to_models(normalized.codes, normalized.given)
    observed = ((start, *observe(normalized.codes[start:end])) for start, end in normalized.lines())
    return [(symbols, np.concatenate([[NON], models[start + places], [NON]])) for start, symbols, places in observed]
