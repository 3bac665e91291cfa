"""The letters, the marks and the 15 labels that a letter can take."""

import re
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

LETTERS = "".join(map(chr, [*range(0x0621, 0x063B), *range(0x0641, 0x064B)]))
MARKS = "".join(map(chr, range(0x064B, 0x0653)))
FATHATAN, DAMMATAN, KASRATAN, FATHA, DAMMA, KASRA, SHADDA, SUKUN = tuple(MARKS)
TANWEENS = FATHATAN + DAMMATAN + KASRATAN
VOWELS = FATHA + DAMMA + KASRA
TATWEEL = "\u0640"
SPACE_CODE, LINE_FEED = ord(" "), ord("\n")

#: A label is an index into this table, which also fixes the order of new marks: shadda first.
LABELS = ("", *VOWELS, *TANWEENS, SUKUN, SHADDA, *(SHADDA + mark for mark in VOWELS + TANWEENS))
LABEL_OF = {marks: label for label, marks in enumerate(LABELS)}
BARE = LABEL_OF[""]
LABEL_NAMES = (
    "none",
    *(_NAMES := ("fatha", "damma", "kasra", "fathatan", "dammatan", "kasratan")),
    "sukun",
    "shadda",
    *(f"shadda+{name}" for name in _NAMES),
)

#: A run of letters, with whatever marks they carry.
WORD = re.compile(f"[{LETTERS}][{LETTERS}{MARKS}]*")

Codes = NDArray[np.uint32]
Labels = NDArray[np.uint8]
Flags = NDArray[np.bool_]
Indices = NDArray[np.int64]
Floats = NDArray[np.float32]


def to_codes(text: str) -> Codes:
    """Code points as an array, so that text is handled without a Python loop over characters."""
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), "<u4")


def from_codes(codes: Codes) -> str:
    return codes.astype("<u4", copy=False).tobytes().decode("utf-32-le", "surrogatepass")


def in_blocks(lines: Sequence[str], characters: int = 200_000) -> Iterator[Sequence[str]]:
    """Lines in groups whose arrays fit the processor's cache."""
    first = size = 0
    for end, line in enumerate(lines, 1):
        size += len(line) + 1
        if size >= characters or end == len(lines):
            yield lines[first:end]
            first, size = end, 0


def is_letter(codes: Codes) -> Flags:
    return ((codes >= 0x0621) & (codes <= 0x063A)) | ((codes >= 0x0641) & (codes <= 0x064A))


def is_mark(codes: Codes) -> Flags:
    return (codes >= 0x064B) & (codes <= 0x0652)


def is_one_of(codes: Codes, characters: str) -> Flags:
    matches = np.zeros(len(codes), bool)
    for character in characters:
        matches |= codes == ord(character)
    return matches


def shifted(values: NDArray, by: int) -> NDArray:
    """At each place, the value `by` places ahead (behind, if negative); zero past the ends.

    >>> shifted(np.array([1, 2, 3]), 1).tolist()
    [2, 3, 0]
    """
    result = np.zeros(values.shape, values.dtype)
    if by > 0:
        result[:-by] = values[by:]
    else:
        result[-by:] = values[: by or None]
    return result


def run_starts(inside: Flags) -> Flags:
    return inside & ~shifted(inside, -1)


def run_ends(inside: Flags) -> Flags:
    return inside & ~shifted(inside, 1)


def spans_to_places(starts: Indices, lengths: Indices) -> Indices:
    """Every place in each span, in order."""
    places = (starts - lengths.cumsum() + lengths).repeat(lengths)
    return places + np.arange(len(places))
