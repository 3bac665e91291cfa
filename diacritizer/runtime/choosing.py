"""From a model's probabilities to one legal label a letter, with respect for the marks already there."""

import numpy as np

from diacritizer.text.alphabet import (
    BARE,
    FATHATAN,
    LABEL_OF,
    SHADDA,
    SUKUN,
    TANWEENS,
    Codes,
    Flags,
    Floats,
    Labels,
    is_letter,
    is_one_of,
    run_starts,
    shifted,
)
from diacritizer.text.labelsets import JOINED, SHADDA_PART, VOWEL_PART, LabelSets, exactly, is_in, members, set_of
from diacritizer.text.spelling import before_final_alef, drop_needless, legal_labels, move_off_alef, typed_on_next_alef


def allowed_labels(codes: Codes, given: Labels) -> LabelSets:
    """A given vowel settles its letter. A given shadda waits for a vowel."""
    legal = legal_labels(codes)
    meant = move_off_alef(codes, given)
    with_shadda = np.zeros_like(legal)
    for vowel in np.unique(VOWEL_PART):
        if vowel not in (BARE, LABEL_OF[SUKUN]):
            with_shadda |= exactly(JOINED[LABEL_OF[SHADDA], vowel]) * is_in(vowel, legal)
    allowed = np.where(meant == LABEL_OF[SHADDA], with_shadda, exactly(meant))
    allowed |= exactly(JOINED[LABEL_OF[SHADDA], VOWEL_PART[meant]]) * _shadda_unsaid(codes, given)
    return np.where((meant == BARE) & (given == BARE), legal, allowed)


def hints(codes: Codes, given: Labels) -> Labels:
    """The given marks as a network is shown them. It takes a vowel for the whole of a letter's label."""
    return drop_needless(codes, given) * ~_shadda_unsaid(codes, given)


def _shadda_unsaid(codes: Codes, given: Labels) -> Flags:
    """Whoever types قوياً has said nothing about a shadda before the alef."""
    tanween_alone = move_off_alef(codes, given) == LABEL_OF[FATHATAN]
    return typed_on_next_alef(codes, given) & before_final_alef(codes) & tanween_alone


def restricted(probabilities: Floats, codes: Codes, allowed: LabelSets) -> Floats:
    """The probabilities of the allowed labels, adding up to one for each character."""
    weights = probabilities + np.float32(1e-20)
    weights[:, BARE] += np.float32(1e-20)
    # Sources write بْنُ. The sukun cannot stand there, but neither should a vowel take its place.
    weights[:, BARE] += weights[:, LABEL_OF[SUKUN]] * run_starts(is_letter(codes))
    weights *= members(allowed)
    return weights / weights.sum(axis=1, keepdims=True)


def without_doubled_tanween(probabilities: Floats) -> Floats:
    """A model that has seen tanween both before a silent last letter and on it may put it in both places.

    The second one's probability goes to the bare letter, so that the likeliest label is the one written.
    """
    is_tanween = is_in(VOWEL_PART, set_of(*TANWEENS))
    has_tanween = is_tanween[probabilities.argmax(axis=1)]
    doubled = probabilities * ((has_tanween & shifted(has_tanween, -1))[:, None] & is_tanween)
    mended = probabilities - doubled
    mended[:, BARE] += doubled.sum(axis=1)
    return mended


def marks_to_add(codes: Codes, given: Labels, labels: Labels) -> Labels:
    """What is left of each label once the marks that the text already has are taken from it."""
    added = np.where(given == LABEL_OF[SHADDA], VOWEL_PART[labels] * ~is_one_of(codes, "اآ"), labels * (given == BARE))
    shadda_typed = (SHADDA_PART[given] | SHADDA_PART[shifted(given, 1)]) != BARE
    return np.where(typed_on_next_alef(codes, given), SHADDA_PART[added] * ~shadda_typed, added)
