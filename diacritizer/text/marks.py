"""Take marks apart from their text, and put them back."""

import re

import numpy as np

from diacritizer.text.alphabet import (
    LABEL_OF,
    LABELS,
    MARKS,
    Codes,
    Indices,
    Labels,
    from_codes,
    is_letter,
    is_mark,
    shifted,
    to_codes,
)

_NOT_A_MARK = re.compile(f"([^{MARKS}])")

# Indexed by a letter's first two marks, each counted from 1, with 0 for none.
_LABEL_OF_PAIR = np.array(
    [
        [LABEL_OF.get(first + second, LABEL_OF.get(second + first, LABEL_OF[first])) for second in ("", *MARKS)]
        for first in ("", *MARKS)
    ],
    np.uint8,
)
_CODES_OF_LABEL = np.array([to_codes(marks.ljust(2, "\0")) for marks in LABELS])
_LABEL_LENGTHS = np.array([len(marks) for marks in LABELS])


def strip(text: str) -> str:
    """Remove the eight marks U+064B to U+0652, and nothing else.

    >>> strip("كَتَبَ Ali")
    'كتب Ali'
    """
    codes = to_codes(text)
    return from_codes(codes[~is_mark(codes)])


def take_apart(text: str) -> tuple[str, list[str]]:
    """The bare text, and the marks exactly as typed before it and after each of its characters."""
    pieces = _NOT_A_MARK.split(text)
    return "".join(pieces[1::2]), pieces[0::2]


def put_together(bare: str, marks: list[str]) -> str:
    """The inverse of `take_apart`, for any text."""
    return "".join(character + after for character, after in zip(("", *bare), marks, strict=True))


def split_labels(codes: Codes) -> tuple[Indices, Labels]:
    """The places of the characters that are not marks, and the label of each.

    Shadda and its vowel may come in either order; any other pair counts as its first mark.
    Only letters have labels: a stray mark is passed over.
    """
    marks = is_mark(codes)
    numbers = np.where(marks, codes - (ord(MARKS[0]) - 1), 0).astype(np.uint8)
    places = np.flatnonzero(~marks)
    first = shifted(numbers, 1)[places] * is_letter(codes[places])
    second = shifted(numbers, 2)[places] * (first > 0)
    return places, _LABEL_OF_PAIR[first, second]


def read_labels(text: str) -> tuple[Codes, Labels]:
    """The bare text, and one label for each of its characters."""
    codes = to_codes(text)
    places, labels = split_labels(codes)
    return codes[places], labels


def label_insertions(places: Indices, labels: Labels) -> tuple[Indices, Codes]:
    """The labels' diacritics one by one, each with its label's place."""
    marks = _CODES_OF_LABEL.take(labels, axis=0)
    return np.repeat(places, _LABEL_LENGTHS[labels]), marks[marks != 0]


def insert_labels(codes: Codes, before: Indices, labels: Labels) -> Codes:
    """Insert each label's diacritics before the character at the matching place."""
    return np.insert(codes, *label_insertions(before, labels))


def write_labels(bare: Codes, labels: Labels) -> str:
    """The inverse of `read_labels`, for text whose marks are in the order of `LABELS`."""
    return from_codes(insert_labels(bare, np.arange(1, len(bare) + 1), labels))
