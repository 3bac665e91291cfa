"""The numbers that stand for characters, and hashes of runs of them. Stored networks have learnt these very numbers."""

from functools import cache, lru_cache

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


class SpanHashes:
    """Called with the starts and ends of spans, gives a polynomial hash modulo 2^64 of each.

    A span's hash is the same wherever it stands.
    """

    def __init__(self, symbols: Symbols) -> None:
        powers, self._inverses = _powers(1 << len(symbols).bit_length())
        self._sums = np.zeros(len(symbols) + 1, np.uint64)
        np.cumsum(powers[: len(symbols)] * symbols, out=self._sums[1:])

    def __call__(self, starts: Indices, ends: Indices) -> NDArray[np.uint64]:
        return (self._sums.take(ends) - self._sums.take(starts)) * self._inverses.take(starts)


@lru_cache(maxsize=16)
def _powers(count: int) -> list[np.ndarray]:
    return [np.cumprod(np.full(count, base, np.uint64)) for base in (HASH_BASE, pow(HASH_BASE, -1, 2**64))]
