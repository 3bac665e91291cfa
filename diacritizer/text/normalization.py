"""The normalized text that every model reads, with the way back to the original."""

import re
from dataclasses import dataclass

import numpy as np

from diacritizer.text.alphabet import (
    LINE_FEED,
    MARKS,
    SPACE_CODE,
    Codes,
    Flags,
    Indices,
    Labels,
    is_letter,
    is_mark,
    is_one_of,
    shifted,
    to_codes,
)
from diacritizer.text.forms import COMBINING_HAMZAS, COMPOSED, FOREIGN, OTHER_MARKS, SYMBOL, plain_form
from diacritizer.text.marks import split_labels, write_labels

_JOINS_CLUSTER = np.isin(np.arange(0x0901), to_codes(MARKS + OTHER_MARKS + COMBINING_HAMZAS))
# Persian keyboards have one letter for ي and ى. In these words it can only be the second.
_STEMS = "|".join(f"[{MARKS}]*".join([*stem, ""]) for stem in ("عل", "إل", "ال", "حت", "مت", "لد"))
_PERSIAN_MAQSURA = re.compile(rf"(?<![\w{MARKS}])(?:و\u064e?)?(?:{_STEMS})ی(?![\w{MARKS}])")


@dataclass(frozen=True)
class NormalizedText:
    """Plain letters, single spaces and simple punctuation; every line ends in a line feed."""

    codes: Codes
    #: The diacritics that each letter already has.
    given: Labels
    #: Where in the original text each character comes from, and the code point that stands there.
    origin: Indices
    typed: Codes
    #: Where in the original text each character's new marks go: after any that it has.
    mark_place: Indices
    #: False for a letter with no room for a mark, such as the first of a ligature.
    writable: Flags
    #: True within a ligature that stands for several words, such as ﷺ.
    in_phrase: Flags
    has_two_marks: Flags
    #: False for a letter with a diacritic in another shape than the eight, which nothing ever removes.
    replaceable: Flags
    #: For each diacritic on a letter: its place in the original text, and its letter's place in `codes`.
    given_places: Indices
    given_letters: Indices

    def lines(self) -> Indices:
        """The start and end of each line, as rows."""
        ends = np.flatnonzero(self.codes == LINE_FEED)
        return np.stack([np.concatenate([[0], ends + 1])[:-1], ends], axis=1)


def clean(text: str) -> str:
    """The normalized text as a string, with its diacritics.

    >>> clean("ﻛَﺘـــﺐ  ٣")
    'كَتب 3\\n'
    """
    normalized = normalize(text)
    return write_labels(normalized.codes, normalized.given)


def normalize(text: str) -> NormalizedText:
    typed = to_codes(text + "\n")
    codes, origin = _plain_forms(_with_maqsuras(text, typed))
    codes, origin = _compose_hamzas(codes, origin)

    places, given = split_labels(codes)
    kept = _without_repeats(codes[places])
    places, given = places[kept], given[kept]
    marks = is_mark(codes)
    has_two_marks = (shifted(marks, 1) & shifted(marks, 2))[places]
    carriers = np.maximum.accumulate(np.where(marks, 0, np.arange(len(codes))))
    on_letters = np.flatnonzero(marks & is_letter(codes[carriers]))
    given_places, given_letters = origin[on_letters], np.searchsorted(places, carriers[on_letters])
    codes, origin = codes[places], origin[places]
    replaceable = np.ones(len(codes), bool)
    replaceable[given_letters[~is_mark(typed[given_places])]] = False

    cluster_ends = np.flatnonzero(~_JOINS_CLUSTER.take(typed, mode="clip"))
    mark_place = np.append(cluster_ends, len(typed))[np.searchsorted(cluster_ends, origin, side="right")]
    writable, in_phrase = _ligatures(codes, origin)
    return NormalizedText(
        codes,
        given,
        origin,
        typed[origin],
        mark_place,
        writable,
        in_phrase,
        has_two_marks,
        replaceable,
        given_places,
        given_letters,
    )


def _with_maqsuras(text: str, typed: Codes) -> Codes:
    if "ی" not in text:
        return typed
    codes = typed.copy()
    codes[[match.end() - 1 for match in _PERSIAN_MAQSURA.finditer(text)]] = ord("ى")
    return codes


def _plain_forms(typed: Codes) -> tuple[Codes, Indices]:
    present = np.flatnonzero(np.bincount(typed))
    forms = [plain_form(chr(code)) for code in present]
    length_of, end_of = np.zeros((2, present[-1] + 1), np.int64)
    length_of[present] = [len(form) for form in forms]
    end_of[present] = np.cumsum(length_of[present])
    lengths = length_of[typed]
    origin = np.repeat(np.arange(len(typed)), lengths)
    from_end = np.cumsum(lengths)[origin] - np.arange(len(origin))
    return to_codes("".join(forms))[end_of[typed][origin] - from_end], origin


def _compose_hamzas(codes: Codes, origin: Indices) -> tuple[Codes, Indices]:
    hamzas = is_one_of(codes, COMBINING_HAMZAS)
    if not hamzas.any():
        return codes, origin
    # Canonical order puts a letter's vowel between it and its hamza.
    bases = np.maximum.accumulate(np.where(hamzas | is_mark(codes), 0, np.arange(len(codes))))
    for (letter, hamza), composed in COMPOSED.items():
        carriers = bases[codes == ord(hamza)]
        codes[carriers[codes[carriers] == ord(letter)]] = ord(composed)
    return codes[~hamzas], origin[~hamzas]


def _without_repeats(codes: Codes) -> Indices:
    """One character for a run of spaces, foreign letters or symbols; no empty line or outer space."""
    kept = np.flatnonzero(~(is_one_of(codes, " " + FOREIGN + SYMBOL) & (codes == shifted(codes, -1))))
    within_line = codes[kept] != LINE_FEED
    kept = kept[(codes[kept] != SPACE_CODE) | (shifted(within_line, -1) & shifted(within_line, 1))]
    within_line = codes[kept] != LINE_FEED
    return kept[within_line | shifted(within_line, -1)]


def _ligatures(codes: Codes, origin: Indices) -> tuple[Flags, Flags]:
    """The letters with room for a label, and the characters of whole phrases.

    A ligature takes one label: its last letter's, or the lam's before an alef, which has none.
    """
    joined_to_next = np.append(origin[1:] == origin[:-1], False)[: len(origin)]
    if not joined_to_next.any():
        return is_letter(codes), joined_to_next
    joined_to_previous = shifted(joined_to_next, -1)
    silent_end = joined_to_previous & ~joined_to_next & is_one_of(codes, "اآى")
    in_phrase = np.isin(origin, origin[(codes == SPACE_CODE) & joined_to_next])
    return is_letter(codes) & ~in_phrase & ((~joined_to_next & ~silent_end) | shifted(silent_end, 1)), in_phrase
