"""Sets of labels, one bit a label: what a letter may be, where its label is not known exactly."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from diacritizer.text.alphabet import LABEL_OF, LABELS, SHADDA, SUKUN, TANWEENS, Flags, Labels

LabelSets = NDArray[np.uint16]


def set_where(test: Callable[[str], bool]) -> int:
    """The set of the labels whose marks pass a test."""
    return sum(1 << label for label, marks in enumerate(LABELS) if test(marks))


def set_of(*marks: str) -> int:
    return sum(1 << LABEL_OF[one] for one in set(marks))


def relabelling(change: Callable[[str], str]) -> Labels:
    """A table from each label to the label of its changed marks."""
    return np.array([LABEL_OF[change(marks)] for marks in LABELS], np.uint8)


ANY = set_where(lambda marks: True)
SHADDA_WITH_VOWEL = set_where(lambda marks: len(marks) == 2)
WITH_SHADDA = set_where(lambda marks: SHADDA in marks)
WITH_TANWEEN = set_where(lambda marks: any(tanween in marks for tanween in TANWEENS))
SHADDA_PART = relabelling(lambda marks: SHADDA if SHADDA in marks else "")
VOWEL_PART = relabelling(lambda marks: marks.replace(SHADDA, ""))
#: Indexed by a shadda part and a vowel part.
JOINED = np.array(
    [
        [LABEL_OF.get(shadda + vowel, LABEL_OF[shadda] if vowel == SUKUN else 0) for vowel in LABELS]
        for shadda in LABELS
    ],
    np.uint8,
)
_BITS = (1 << np.arange(len(LABELS))).astype(np.uint16)
#: (sets, labels): 1 where the set holds the label.
MEMBERS = np.unpackbits(np.arange(ANY + 1, dtype="<u2").view(np.uint8).reshape(-1, 2), 1, len(LABELS), "little")
_ONLY_MEMBER = np.zeros(ANY + 1, np.uint8)
_ONLY_MEMBER[_BITS] = np.arange(len(LABELS))


def exactly(labels: Labels) -> LabelSets:
    return _BITS[labels]


def is_in(labels: Labels | np.uint8, allowed: int | LabelSets) -> Flags:
    return (_BITS[labels] & allowed) != 0


def only_member(sets: LabelSets) -> Labels:
    """Each set's one label, or the bare label where it holds several."""
    return _ONLY_MEMBER[sets]
