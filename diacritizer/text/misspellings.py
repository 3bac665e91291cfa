"""The common misspellings that a model reads through, and the way back to the letter that was meant."""

import numpy as np

from diacritizer.text.alphabet import (
    BARE,
    FATHA,
    FATHATAN,
    KASRA,
    KASRATAN,
    LABEL_OF,
    SUKUN,
    Codes,
    Labels,
    is_letter,
    shifted,
)
from diacritizer.text.labelsets import VOWEL_PART, is_in, set_of

_MEANT = {"ه": "ة", "ى": "ي", "ي": "ى", "إ": "ا"}
#: The letters that may stand for another.
CONFUSABLE = "ا" + "".join(_MEANT)


def meant_letters(codes: Codes, labels: Labels) -> Codes:
    """What each letter stands for, if it is misspelt. An alef's vowel says which hamza it has lost.

    >>> from diacritizer.text.alphabet import from_codes
    >>> from diacritizer.text.marks import read_labels
    >>> from_codes(meant_letters(*read_labels("اَ اِ ا هٌ ى")))
    'أ إ آ ة ي'
    """
    hamzas = np.select(
        [labels == BARE, is_in(VOWEL_PART[labels], set_of(KASRA, KASRATAN))], [ord("آ"), ord("إ")], ord("أ")
    )
    meant = np.where(codes == ord("ا"), hamzas, codes).astype(np.uint32)
    for typed, right in _MEANT.items():
        meant[codes == ord(typed)] = ord(right)
    return meant


def with_dotted_ya(codes: Codes, labels: Labels) -> Codes:
    """Diacritized text with ي wherever its labels show that a ى stands for one."""
    follows_kasra = VOWEL_PART[shifted(labels, -1)] == LABEL_OF[KASRA]
    is_ya = follows_kasra | is_letter(shifted(codes, 1)) | ~is_in(labels, set_of("", FATHA, FATHATAN, SUKUN))
    return np.where((codes == ord("ى")) & is_ya, np.uint32(ord("ي")), codes)
