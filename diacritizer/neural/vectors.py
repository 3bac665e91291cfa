"""Letter vectors from gensim's word2vec, with characters for words and lines for sentences."""

import numpy as np
from gensim.models import Word2Vec

from diacritizer.neural.examples import Examples
from diacritizer.text.alphabet import Floats
from diacritizer.text.features import ALPHABET

#: With so few distinct characters, more text than this changes little.
MOST_CHARACTERS = 1_000_000


def letter_vectors(examples: Examples, size: int, seed: int) -> Floats:
    """One row for each symbol of the alphabet, with columns of mean 0 and deviation 1."""
    order = np.random.default_rng(seed).permutation(len(examples))
    chosen = order[: np.searchsorted(np.cumsum(examples.lengths[order]), MOST_CHARACTERS) + 1]
    sentences = [[ALPHABET[symbol] for symbol in examples.line(line)] + ["\n"] for line in chosen]
    # A second worker would make the result depend on timing.
    model = Word2Vec(sentences, vector_size=size, window=2, min_count=1, sg=1, sample=0, epochs=2, seed=seed, workers=1)
    seen = model.wv.vectors
    vectors = np.zeros((len(ALPHABET), size), np.float32)
    vectors[[ALPHABET.index(key) for key in model.wv.index_to_key]] = (seen - seen.mean(axis=0)) / (
        seen.std(axis=0) + 1e-6
    )
    return vectors
