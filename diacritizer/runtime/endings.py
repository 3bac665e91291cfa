"""Other ways to end a word: as it is spoken before a pause, or with no case ending."""

import numpy as np

from diacritizer.text.alphabet import (
    FATHA,
    FATHATAN,
    LABEL_OF,
    SHADDA,
    SUKUN,
    TANWEENS,
    Codes,
    Flags,
    Labels,
    is_letter,
    is_one_of,
    run_ends,
    run_starts,
    shifted,
)
from diacritizer.text.forms import SYMBOL
from diacritizer.text.labelsets import SHADDA_PART, VOWEL_PART, is_in, relabelling, set_of
from diacritizer.text.spelling import drop_needless, move_off_alef

PAUSES = "\n.،؛:؟!"
_UNSPOKEN = ' "()[]{}-' + SYMBOL
_SILENCED = relabelling(lambda marks: SHADDA if SHADDA in marks else marks and SUKUN)
_LENGTHENED = relabelling(lambda marks: marks.replace(FATHATAN, FATHA))


def ending_places(codes: Codes, labels: Labels) -> Flags:
    """The last letter of each word of several, and a tanween that stands just before a silent one."""
    letters = is_letter(codes)
    last = run_ends(letters) & ~run_starts(letters)
    return last | (shifted(last, 1) & is_in(VOWEL_PART[labels], set_of(*TANWEENS)))


def without_endings(codes: Codes, labels: Labels) -> Labels:
    """A shadda belongs to the stem, and stays."""
    return np.where(ending_places(codes, labels), SHADDA_PART[labels], labels)


def before_pause(codes: Codes) -> Flags:
    """The last two letters of each word that punctuation or the line's end follows."""
    spoken = np.flatnonzero(~is_one_of(codes, _UNSPOKEN))
    last = np.zeros(len(codes), bool)
    last[spoken] = is_letter(codes[spoken]) & is_one_of(shifted(codes[spoken], 1), PAUSES)
    return last | (shifted(last, 1) & is_letter(codes))


def pausal(codes: Codes, labels: Labels) -> Labels:
    """Every word as it would be before a pause: a final vowel falls silent, and -an becomes -ā."""
    labels = move_off_alef(codes, labels)
    lengthens = (VOWEL_PART[labels] == LABEL_OF[FATHATAN]) & (codes != ord("ة"))
    ending = ending_places(codes, labels)
    paused = np.where(lengthens, _LENGTHENED[labels], _SILENCED[labels])
    return np.where(ending, drop_needless(codes, np.where(ending, paused, labels)), labels)
