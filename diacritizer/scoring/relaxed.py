"""The relaxed count, which overlooks the diacritics that editions disagree on. docs/metrics.md lists its steps."""

import numpy as np

from diacritizer.text.alphabet import (
    DAMMA,
    FATHA,
    FATHATAN,
    KASRA,
    LABEL_OF,
    SUKUN,
    Codes,
    Flags,
    Labels,
    is_letter,
    is_one_of,
    run_ends,
    shifted,
)
from diacritizer.text.labelsets import JOINED, SHADDA_PART, VOWEL_PART, relabelling
from diacritizer.text.spelling import ends_word

_WITHOUT_SUKUN = relabelling(lambda marks: marks.replace(SUKUN, ""))
_WITHOUT_FATHA = relabelling(lambda marks: marks.replace(FATHA, ""))
#: What may stand between two words that are spoken without a pause.
_NO_PAUSE = " \t\xa0\u2009\u202f\"'«»“”‘’()[]{}﴿﴾"


def relax(codes: Codes, labels: Labels) -> Labels:
    """The labels without the diacritics that a reader does not need. All arrays are (characters,)."""
    labels = _WITHOUT_SUKUN[labels]
    before_alef = is_letter(codes) & is_one_of(shifted(codes, 1), "اى")
    labels = np.where(before_alef, _WITHOUT_FATHA[labels], labels)
    takes_tanween = before_alef & (VOWEL_PART[shifted(labels, 1)] == LABEL_OF[FATHATAN])
    labels = np.where(takes_tanween, JOINED[SHADDA_PART[labels], LABEL_OF[FATHATAN]], labels)
    labels = labels * ~is_one_of(codes, "اإآى")
    return np.where(ends_word(codes, "من", "عن", "ومن", "وعن"), SHADDA_PART[labels], labels)


def before_connecting_alef(codes: Codes) -> Flags:
    """True on the last letter of a word that runs on into one that opens with ا."""
    spoken = np.flatnonzero(~is_one_of(codes, _NO_PAUSE))
    before_alef = np.zeros(len(codes), bool)
    before_alef[spoken[:-1]] = codes[spoken[1:]] == ord("ا")
    return before_alef & run_ends(is_letter(codes))


def is_helping_vowel(codes: Codes, gold: Labels, predicted: Labels) -> Flags:
    """True where the prediction has the vowel that the gold's sukun becomes, if a connecting alef follows."""
    damma = (predicted == LABEL_OF[DAMMA]) & is_one_of(codes, "مو")
    return (gold == LABEL_OF[SUKUN]) & ((predicted == LABEL_OF[KASRA]) | damma)
