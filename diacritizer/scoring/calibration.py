"""Whether a system's confidence in each word can be trusted, and how much proofreading it saves."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike, NDArray

from diacritizer.errors import DiacritizerError
from diacritizer.text.alphabet import Flags

#: Narrower towards 1, where most words lie.
EDGES = (0.0, 0.5, 0.7, 0.9, 0.99, 1.0)


@dataclass(frozen=True)
class Bin:
    """The words whose confidence is at least `low`, and below `high` (or equal to it, in the last bin).

    Attributes:
        words: How many they are.
        said: Their mean confidence, from 0 to 1.
        right: The share of them that were right. In a calibrated system it is near `said`.
        share: Their share of all words.
    """

    low: float
    high: float
    words: int
    said: float
    right: float
    share: float


def reliability(confidence: ArrayLike, right: ArrayLike, edges: Sequence[float] = EDGES) -> list[Bin]:
    """A reliability table, from the least confident bin to the most. An empty bin is left out.

    Args:
        confidence: (words,): the probability that the system gave to each word's reading.
        right: (words,): whether each reading was right.
        edges: The bins' bounds, rising from 0 to 1.

    Raises:
        DiacritizerError: If there are no words, the lengths differ, or a value is out of range.

    >>> reliability([0.5, 1.0, 0.5, 1.0], [False, True, True, True])[0]
    Bin(low=0.5, high=0.7, words=2, said=0.5, right=0.5, share=0.5)
    """
    said, is_right = _checked(confidence, right)
    if len(edges) < 2 or (edges[0], edges[-1]) != (0, 1) or not (np.diff(edges) > 0).all():
        raise DiacritizerError("The edges of the bins must rise from 0 to 1.")
    bin_of = np.digitize(said, edges[1:-1])  # (words,)
    return [
        Bin(
            low, high, int(inside.sum()), *(float(values.mean()) for values in (said[inside], is_right[inside], inside))
        )
        for number, (low, high) in enumerate(pairwise(edges))
        if (inside := bin_of == number).any()
    ]


def errors_met(confidence: ArrayLike, right: ArrayLike, checked: float) -> float:
    """The share of the wrong words that a proofreader meets by checking only the most doubtful words.

    Words of equal confidence share their errors evenly, so the order of the text plays no part.

    Args:
        confidence: As for `reliability`.
        right: As for `reliability`.
        checked: The share of all words that is checked: 0.1 for the most doubtful 10%.

    Returns:
        A share from 0 to 1. It is 1 if no word is wrong.

    Raises:
        DiacritizerError: If there are no words, the lengths differ, or a value is out of range.

    >>> errors_met([0.2, 0.9, 0.6, 0.99], [False, False, True, True], checked=0.25)
    0.5
    """
    said, is_right = _checked(confidence, right)
    if not 0 <= checked <= 1:
        raise DiacritizerError(f"The share of words to check must be from 0 to 1, not {checked}.")
    if is_right.all():
        return 1.0
    _, level, words = np.unique(said, return_inverse=True, return_counts=True)  # levels of rising confidence
    errors = np.bincount(level[~is_right], minlength=len(words))
    words_so_far, errors_so_far = (np.cumsum(np.append(0, counts)) / counts.sum() for counts in (words, errors))
    return float(np.interp(checked, words_so_far, errors_so_far))


def _checked(confidence: ArrayLike, right: ArrayLike) -> tuple[NDArray[np.float64], Flags]:
    said, is_right = np.asarray(confidence, np.float64), np.asarray(right, bool)
    if said.ndim != 1 or said.shape != is_right.shape or not len(said):
        raise DiacritizerError("Give one confidence and one verdict for each word, for at least one word.")
    if not ((said >= 0) & (said <= 1)).all():
        raise DiacritizerError("Each confidence must be a probability, from 0 to 1.")
    return said, is_right
