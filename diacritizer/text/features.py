"""The numbers that stand for characters, and hashes of runs of them. Stored networks have learnt these very numbers."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from diacritizer.text.alphabet import LETTERS, Codes, Indices
from diacritizer.text.forms import FOREIGN, PUNCTUATION, SYMBOL

#: A symbol is an index into this. The line feed also stands for whatever lies beyond a line.
ALPHABET = "\n " + LETTERS + "0123456789" + PUNCTUATION + FOREIGN + SYMBOL
EDGE_SYMBOL, SPACE_SYMBOL, FIRST_LETTER = 0, 1, 2
FIRST_DIGIT = FIRST_LETTER + len(LETTERS)
FIRST_PUNCTUATION = FIRST_DIGIT + 10
Symbols = NDArray[np.uint8]
HASH_BASE = 0x9E3779B97F4A7C15


@cache
def _symbol_table(alphabet: str) -> Symbols:
    table = np.full(max(map(ord, alphabet)) + 2, alphabet.index(SYMBOL), np.uint8)
    table[[ord(character) for character in alphabet]] = np.arange(len(alphabet))
    return table


def to_symbols(codes: Codes, alphabet: str = ALPHABET) -> Symbols:
    return _symbol_table(alphabet).take(codes, mode="clip")


def hash_spans(symbols: Symbols, lows: Indices, highs: Indices) -> NDArray[np.uint64]:
    """A polynomial hash modulo 2^64 of each span, the same wherever the span stands."""
    powers = np.cumprod(np.full(len(symbols), HASH_BASE, np.uint64))
    inverses = np.cumprod(np.full(len(symbols), pow(HASH_BASE, -1, 2**64), np.uint64))
    sums = np.concatenate([np.zeros(1, np.uint64), np.cumsum(powers * symbols)])
    return (sums[highs] - sums[lows]) * inverses[lows]
