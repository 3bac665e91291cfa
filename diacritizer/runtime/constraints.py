"""What each letter may become, given the spelling rules, the text's own diacritics and the user's choices."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from diacritizer.errors import DiacritizerError
from diacritizer.runtime.options import Options
from diacritizer.text.alphabet import BARE, FATHATAN, LABEL_OF, SHADDA, SUKUN, Codes, Flags, Labels, is_letter, shifted
from diacritizer.text.labelsets import ANY, JOINED, SHADDA_WITH_VOWEL, VOWEL_PART, LabelSets, exactly, is_in, set_of
from diacritizer.text.normalization import NormalizedText, normalize
from diacritizer.text.spelling import before_final_alef, drop_needless, legal_labels, move_off_alef, typed_on_next_alef

#: For each vowel part, the set of it with a shadda.
_DOUBLED = exactly(JOINED[LABEL_OF[SHADDA], VOWEL_PART])


@dataclass(frozen=True)
class Constraints:
    """Each array has an entry for each character of the normalized text."""

    allowed: LabelSets
    #: What the model is shown.
    hints: Labels
    #: The text's own diacritics that stay, and the letters whose own diacritics go.
    kept: Labels
    replaced: Flags
    #: The letters of the words whose readings the user has chosen.
    settled: Flags
    #: False takes the model's likeliest labels as they are, as the papers did.
    spelling_rules: bool = True


def unconstrained(text: NormalizedText) -> Constraints:
    nowhere, bare = np.zeros(len(text.codes), bool), np.zeros_like(text.given)
    return Constraints(np.full(len(bare), ANY, np.uint16), bare, text.given, nowhere, nowhere, spelling_rules=False)


def constrain(text: NormalizedText, options: Options, readings: Mapping[int, str] | None = None) -> Constraints:
    """`readings` gives whole words with their diacritics, by where each begins in the original text."""
    chosen, settled = _chosen_labels(text, readings or {})
    replaced = (settled | options.overwrite) & text.replaceable
    kept = wanted = text.given * ~replaced
    stays_bare = text.typed == ord("ٱ")
    if options.words:
        wanted, listed_bare = options.words.pin(text.codes, kept)
        stays_bare |= listed_bare
    wanted = np.where(settled, chosen, wanted)
    allowed = allowed_labels(text.codes, wanted)
    allowed[stays_bare & (wanted == BARE)] = set_of("")
    allowed[settled] = exactly(chosen[settled])
    return Constraints(allowed, hints(text.codes, wanted), kept, replaced, settled)


def allowed_labels(codes: Codes, given: Labels) -> LabelSets:
    """A given vowel settles its letter. A given shadda waits for a vowel."""
    legal = legal_labels(codes)
    if not given.any():
        return legal
    meant = move_off_alef(codes, given)
    with_shadda = np.zeros_like(legal)
    for vowel in np.unique(VOWEL_PART):
        if vowel not in (BARE, LABEL_OF[SUKUN]):
            with_shadda |= _DOUBLED[vowel] * is_in(vowel, legal)
    allowed = np.where(meant == LABEL_OF[SHADDA], with_shadda & SHADDA_WITH_VOWEL, exactly(meant))
    allowed |= _DOUBLED[meant] * _shadda_unsaid(codes, given)
    return np.where((meant == BARE) & (given == BARE), legal, allowed)


def hints(codes: Codes, given: Labels) -> Labels:
    """The given diacritics as a network is shown them. It takes a vowel for the whole of a letter's label."""
    return drop_needless(codes, given) * ~_shadda_unsaid(codes, given) if given.any() else given


def _shadda_unsaid(codes: Codes, given: Labels) -> Flags:
    """Whoever types قوياً has said nothing about a shadda before the alef."""
    tanween_alone = move_off_alef(codes, given) == LABEL_OF[FATHATAN]
    return typed_on_next_alef(codes, given) & before_final_alef(codes) & tanween_alone


def _chosen_labels(text: NormalizedText, readings: Mapping[int, str]) -> tuple[Labels, Flags]:
    labels, settled = np.zeros_like(text.given), np.zeros(len(text.codes), bool)
    if not readings:
        return labels, settled
    letters = is_letter(text.codes) & ~text.in_phrase
    inside_word = letters & shifted(letters, -1)
    for offset, reading in readings.items():
        word = normalize(reading)
        first, length = int(np.searchsorted(text.origin, offset)), len(word.codes) - 1
        span = slice(first, first + length)
        if (
            length < 1
            or not letters[span].all()
            or first + length >= len(letters)
            or inside_word[[first, span.stop]].any()
        ):
            raise DiacritizerError(f"{reading} is not a reading of a whole word at offset {offset}.")
        labels[span], settled[span] = word.given[:-1], True
    return labels, settled
