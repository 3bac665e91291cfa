"""Read a stretch's escapes and entities as the characters that they stand for."""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import cache

import numpy as np

from diacritizer.documents.stretch import Stretch


def unescaped(stretch: Stretch, pattern: str, decode: Callable[[str], str]) -> Stretch:
    """The stretch with each match of `pattern` in its prose read as the one character that `decode` gives.

    The pattern must have no groups that capture.

    >>> stretch = unescaped(Stretch.in_place("a%41b", "a%41b"), "%..", lambda escape: chr(int(escape[1:], 16)))
    >>> stretch.prose, stretch.ends.tolist()
    ('aAb', [1, 4, 5])
    """
    parts = re.split(f"({pattern})", stretch.prose)  # text and escapes in turn
    if len(parts) == 1:
        return stretch
    lengths = np.fromiter(map(len, parts), np.int64, len(parts))
    parts[1::2] = map(cache(decode), parts[1::2])
    is_escape = np.arange(len(parts)) % 2 == 1
    widths = np.repeat(np.where(is_escape, lengths, 1), np.where(is_escape, 1, lengths))
    ends = np.cumsum(widths)
    return replace(stretch, prose="".join(parts), starts=stretch.starts[ends - widths], ends=stretch.ends[ends - 1])
