"""Partial vowelling: only the diacritics that a reader might otherwise get wrong. docs/text.md states the rule."""

from functools import cache
from pathlib import Path

import numpy as np

from diacritizer.text.alphabet import (
    DAMMA,
    FATHA,
    KASRA,
    LABEL_OF,
    SUKUN,
    WORD,
    Codes,
    Flags,
    Floats,
    Labels,
    from_codes,
    is_letter,
    is_one_of,
    run_ends,
    shifted,
)
from diacritizer.text.labelsets import SHADDA_PART, VOWEL_PART
from diacritizer.text.marks import read_labels
from diacritizer.text.spelling import ARTICLES, PARTICLES

#: The commonest words of today's prose, each in its commonest reading. `make usual-readings` writes it.
USUAL_READINGS = Path(__file__).with_name("usual_readings.txt")
#: A letter that the model is less sure of than this gets its diacritic.
DOUBTFUL = 0.8
_SHORTEST_STEM = 3


def needed_labels(codes: Codes, labels: Labels, probabilities: Floats) -> Labels:
    """Each letter's label, or its shadda alone, where a reader needs it; and no label elsewhere."""
    stems = stem_labels(codes, labels)
    usual, rare = _usual_labels(codes, stems)
    in_doubt = (probabilities < DOUBTFUL) & (stems == labels)
    return stems * ((stems != usual) | in_doubt | (rare & ~_goes_without_saying(codes, stems)))


def stem_labels(codes: Codes, labels: Labels) -> Labels:
    """The labels without case endings. The vowel of a last ك or ت stays, since it may say who is meant."""
    last, before = run_ends(is_letter(codes)), shifted(codes, -1)
    helping = (shifted(codes, 2) == ord("ا")) & (labels == LABEL_OF[KASRA])
    pronoun = (codes == ord("ك")) | ((codes == ord("ت")) & ~is_one_of(before, "اوي"))
    labels = np.where(last & (codes == ord("ت")) & helping, np.uint8(LABEL_OF[SUKUN]), labels)
    is_vowel = np.isin(VOWEL_PART[labels], [LABEL_OF[mark] for mark in ("", FATHA, DAMMA, KASRA, SUKUN)])
    return np.where((last & ~pronoun) | ~is_vowel, SHADDA_PART[labels], labels)


def _usual_labels(codes: Codes, stems: Labels) -> tuple[Labels, Flags]:
    """Each letter's usual label, which for a prefix or a rare word is its own; and the letters of rare stems."""
    usual, rare, readings = stems.copy(), np.zeros(len(codes), bool), _readings()
    for word in WORD.finditer(from_codes(codes)):
        start, end = word.span()
        prefixes = [prefix for prefix in PARTICLES + ARTICLES if word[0].startswith(prefix)]
        for prefix in prefixes:
            stem = word[0][len(prefix) :]
            if stem in readings and (not prefix or len(stem) >= _SHORTEST_STEM):
                first = start + len(prefix)
                usual[first:end] = readings[stem]
                if prefix in ARTICLES and VOWEL_PART[stems[first]] == usual[first]:
                    usual[first] = stems[first]  # the article doubles a sun letter
                break
        else:
            article = max((len(prefix) for prefix in prefixes if prefix in ARTICLES), default=0)
            rare[start + article : end] = True
    return usual, rare


def _goes_without_saying(codes: Codes, labels: Labels) -> Flags:
    """A sukun, the vowel before its own long vowel, and what the spelling of إ or ة fixes."""
    following, lengthened = shifted(codes, 1), shifted(labels, 1) == 0
    return (
        (labels == LABEL_OF[SUKUN])
        | (codes == ord("إ"))
        | ((labels == LABEL_OF[FATHA]) & is_one_of(following, "اىة"))
        | ((labels == LABEL_OF[DAMMA]) & (following == ord("و")) & lengthened)
        | ((labels == LABEL_OF[KASRA]) & (following == ord("ي")) & lengthened)
    )


@cache
def _readings() -> dict[str, Labels]:
    codes, labels = read_labels(USUAL_READINGS.read_text("utf-8"))
    return {word[0]: labels[word.start() : word.end()] for word in WORD.finditer(from_codes(codes))}
