"""From a reading to edits of the original text: diacritics to insert at offsets, in the style that was asked for."""

import numpy as np

from diacritizer.runtime import endings
from diacritizer.runtime.constraints import Constraints
from diacritizer.runtime.decoding import Readings
from diacritizer.runtime.options import Options
from diacritizer.runtime.partial import needed_labels
from diacritizer.text.alphabet import BARE, LABEL_OF, SHADDA, Codes, Flags, Labels, is_one_of, shifted
from diacritizer.text.edits import Edits
from diacritizer.text.labelsets import SHADDA_PART, VOWEL_PART
from diacritizer.text.marks import label_insertions
from diacritizer.text.misspellings import meant_letters
from diacritizer.text.normalization import NormalizedText
from diacritizer.text.spelling import typed_on_next_alef


def render(text: NormalizedText, constraints: Constraints, readings: Readings, rank: int, options: Options) -> Edits:
    """The edits that write each word's reading of this rank."""
    labels, respelt = readings.labels[rank], np.flatnonzero(readings.misspelt[rank])
    codes = text.codes.copy()
    if len(respelt):
        codes[respelt] = meant_letters(codes[respelt], labels[respelt])

    styled = _styled(codes, labels, options)
    if options.partial:
        needed = needed_labels(codes, labels, readings.probabilities[rank])
        styled = np.where(constraints.settled | (needed == labels), styled, SHADDA_PART[needed])
    room = text.writable & (constraints.replaced | ~text.has_two_marks) & ~_ligature_is_full(text, constraints.kept)
    added = _marks_to_add(text.codes, constraints.kept, styled) * room
    offsets, marks = label_insertions(text.mark_place, added)
    removed = text.given_places[constraints.replaced[text.given_letters]]
    if not len(respelt):
        return Edits(offsets, marks, removed)
    # At one offset, the diacritics of the letter before come first.
    letter_offsets = text.origin[respelt]
    after = np.searchsorted(offsets, letter_offsets, side="right")
    return Edits(
        np.insert(offsets, after, letter_offsets),
        np.insert(marks, after, codes[respelt]),
        np.union1d(removed, letter_offsets),
    )


def _styled(codes: Codes, labels: Labels, options: Options) -> Labels:
    styled = labels if options.case_endings else endings.without_endings(codes, labels)
    if options.pausal:
        styled = np.where(endings.before_pause(codes), endings.pausal(codes, labels), styled)
    return styled


def _ligature_is_full(text: NormalizedText, kept: Labels) -> Flags:
    """The lam of ﻻ shares its place with the alef. A diacritic there fills it, unless it is the lam's vowel."""
    shares_place = (text.mark_place == shifted(text.mark_place, 1)) & (shifted(kept, 1) != BARE)
    return shares_place & ~typed_on_next_alef(text.codes, kept) if shares_place.any() else shares_place


def _marks_to_add(codes: Codes, given: Labels, labels: Labels) -> Labels:
    """What is left of each label once the diacritics that the text already has are taken from it."""
    if not given.any():
        return labels
    added = np.where(given == LABEL_OF[SHADDA], VOWEL_PART[labels] * ~is_one_of(codes, "اآ"), labels * (given == BARE))
    shadda_typed = (SHADDA_PART[given] | SHADDA_PART[shifted(given, 1)]) != BARE
    return np.where(typed_on_next_alef(codes, given), SHADDA_PART[added] * ~shadda_typed, added)
