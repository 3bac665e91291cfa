"""One spelling convention for the marks on which editions differ. docs/model-card.md lists its rules."""

import numpy as np

from diacritizer.text.alphabet import (
    BARE,
    DAMMA,
    FATHA,
    FATHATAN,
    KASRA,
    LABEL_OF,
    SHADDA,
    SUKUN,
    Codes,
    Flags,
    Labels,
    from_codes,
    is_letter,
    is_one_of,
    run_ends,
    run_starts,
    shifted,
)
from diacritizer.text.labelsets import (
    ANY,
    JOINED,
    SHADDA_PART,
    SHADDA_WITH_VOWEL,
    VOWEL_PART,
    WITH_SHADDA,
    WITH_TANWEEN,
    LabelSets,
    exactly,
    is_in,
    set_of,
    set_where,
)

SUN_LETTERS = "تثدذرزسشصضطظلن"
#: What may be written onto the front of a word: conjunctions and prepositions, and each with the article.
PARTICLES = ("", "و", "ف", "ب", "ل", "ك", "وب", "ول", "وك", "فب", "فل")
ARTICLES = tuple(particle + ("ل" if particle.endswith("ل") else "ال") for particle in PARTICLES)
_ABBREVIATIONS = ("اه", "سم", "حج", "ثنا", "نا")
_WITH_FATHATAN = set_where(lambda marks: FATHATAN in marks)


def ends_word(codes: Codes, *words: str) -> Flags:
    """True on the last letter of each occurrence of one of the words."""
    matches, text = np.zeros(len(codes), bool), from_codes(codes)
    if not any(word in text for word in words):
        return matches
    letters = is_letter(codes)
    ends = np.flatnonzero(run_ends(letters))
    lengths = ends - np.flatnonzero(run_starts(letters)) + 1
    for word in words:
        matching = ends[lengths == len(word)]
        for back, letter in enumerate(reversed(word)):
            matching = matching[codes[matching - back] == ord(letter)]
        matches[matching] = True
    return matches


def before_final_alef(codes: Codes) -> Flags:
    """The letters that carry their word's fathatan."""
    letters = is_letter(codes)
    return letters & shifted(is_one_of(codes, "اى") & run_ends(letters), 1)


def typed_on_next_alef(codes: Codes, labels: Labels) -> Flags:
    """The letters whose vowel was typed on the alef after them, as in كتاباً and لاَ."""
    next_vowel = VOWEL_PART[shifted(labels, 1)]
    tanween = before_final_alef(codes) & (next_vowel == LABEL_OF[FATHATAN])
    typed = is_in(next_vowel, set_of(FATHA, KASRA)) | (shifted(labels, 1) == LABEL_OF[SHADDA])
    after_lam = (codes == ord("ل")) & is_one_of(shifted(codes, 1), "اآ") & typed
    return tanween | (after_lam & (VOWEL_PART[labels] == BARE))


def move_off_alef(codes: Codes, labels: Labels) -> Labels:
    moved = typed_on_next_alef(codes, labels)
    on_alef = shifted(labels, 1)
    joined = JOINED[np.maximum(SHADDA_PART[labels], SHADDA_PART[on_alef]), VOWEL_PART[on_alef]]
    return np.where(moved, joined, labels * ~shifted(moved, -1))


def drop_needless(codes: Codes, labels: Labels) -> Labels:
    """Tanween before its alef; no mark on an alef or a long vowel."""
    labels = move_off_alef(codes, labels)
    # With any other mark, a dotless ya stands for ي.
    maqsura = (codes == ord("ى")) & is_in(labels, set_of(FATHA, SUKUN))
    long_vowel = _after_its_vowel(codes, labels) & (labels == LABEL_OF[SUKUN])
    return labels * ~(is_one_of(codes, "اآ") | maqsura | long_vowel)


def conventional(codes: Codes, labels: Labels) -> Labels:
    """The labels of fully diacritized text, in the convention."""
    labels = _with_helping_vowels(codes, regularized(codes, labels))
    labels[_opens_ibn(codes) & (labels == BARE)] = LABEL_OF[SUKUN]
    return labels


def regularized(codes: Codes, labels: Labels) -> Labels:
    """The labels with the diacritics that an edition may leave for granted, and none that it may add needlessly."""
    labels = drop_needless(codes, labels)
    labels[(codes == ord("إ")) & ~is_in(labels, WITH_TANWEEN)] = LABEL_OF[KASRA]
    following = shifted(codes, 1)
    before_moon = is_letter(following) & ~is_one_of(following, SUN_LETTERS + "ا")
    labels[_article_lam(codes) & before_moon & (labels == BARE)] = LABEL_OF[SUKUN]

    helped = _before_connecting_alef(codes, labels) & is_in(labels, set_of("", SUKUN))
    helped &= ends_word(codes, "من", "عن", "ومن", "وعن", "فمن", "فعن")
    min_al = (shifted(labels, -1) == LABEL_OF[KASRA]) & (shifted(codes, 3) == ord("ل"))
    labels[helped] = np.where(min_al, LABEL_OF[FATHA], LABEL_OF[KASRA])[helped]
    return labels


def _with_helping_vowels(codes: Codes, labels: Labels) -> Labels:
    """Before a connecting alef a last sukun is spoken as a kasra, or as a damma in هُمْ, كُمْ, تُمْ and a verb's وْا."""
    last, silent = _before_connecting_alef(codes, labels), labels == LABEL_OF[SUKUN]
    before, vowel_before = shifted(codes, -1), VOWEL_PART[shifted(labels, -1)]
    pronoun = (is_one_of(before, "هكت") & (vowel_before == LABEL_OF[DAMMA])) | (
        (before == ord("ه")) & (vowel_before == LABEL_OF[KASRA])
    )
    plural = (last & pronoun & (codes == ord("م"))) | ((codes == ord("و")) & shifted(last & (codes == ord("ا")), 1))
    return np.select([silent & plural, silent & last], [LABEL_OF[DAMMA], LABEL_OF[KASRA]], labels).astype(np.uint8)


def _before_connecting_alef(codes: Codes, labels: Labels) -> Flags:
    """A connecting alef opens a closed syllable. Any other first alef has lost its hamza."""
    closed_syllable = (shifted(codes, 3) == ord("ل")) | is_in(shifted(labels, 3), set_of(SUKUN) | WITH_SHADDA)
    return (shifted(codes, 1) == ord(" ")) & (shifted(codes, 2) == ord("ا")) & closed_syllable


def _opens_ibn(codes: Codes) -> Flags:
    """Between two names ابْن loses its alef, so that it is the one word to open on a sukun."""
    return shifted(ends_word(codes, "بن"), 1)


def unfinished(codes: Codes, labels: Labels) -> Flags:
    """The letters that a fully marked text would give a vowel or a sukun, and this one does not."""
    letters, ends = is_letter(codes), run_ends(is_letter(codes))
    next_has_shadda = is_in(shifted(labels, 1), WITH_SHADDA)
    silent = (
        is_one_of(codes, "اآى")
        | _after_its_vowel(codes, labels)
        | ((codes == ord("ل")) & next_has_shadda)
        | ((codes == ord("و")) & ends_word(codes, "عمرو", "وعمرو", "لعمرو"))
        | (ends & ~shifted(letters, -1) & (codes != ord("و")))
    )
    for word in _ABBREVIATIONS:
        matches = ends_word(codes, word) & (shifted(labels, 1 - len(word)) == BARE)
        for back in range(len(word)):
            silent |= shifted(matches, back)
    return letters & ((labels == LABEL_OF[SHADDA]) | ((labels == BARE) & ~silent))


def known_labels(codes: Codes, labels: Labels) -> LabelSets:
    """What the labels say of each letter. A forgotten diacritic could be any."""
    open_to = np.where(labels == BARE, ANY, SHADDA_WITH_VOWEL).astype(np.uint16)
    return np.where(unfinished(codes, labels), open_to, exactly(labels))


def legal_labels(codes: Codes) -> LabelSets:
    """No tanween inside a word, no shadda without a vowel, and no sukun or shadda on a first letter, but in بْن."""
    letters = is_letter(codes)
    legal = np.where(run_ends(letters), ANY, ANY & ~WITH_TANWEEN).astype(np.uint16)
    legal[before_final_alef(codes)] |= _WITH_FATHATAN
    legal[shifted(ends_word(codes, "عمرو", "وعمرو", "لعمرو"), 1)] = ANY
    legal[shifted(before_final_alef(codes), -1)] &= ANY & ~_WITH_FATHATAN
    legal[run_starts(letters)] &= ANY & ~(set_of(SUKUN) | WITH_SHADDA)
    legal[_opens_ibn(codes)] |= set_of(SUKUN)
    legal &= ANY & ~set_of(SHADDA)
    legal[~letters] = set_of("")
    return legal


def _after_its_vowel(codes: Codes, labels: Labels) -> Flags:
    before = VOWEL_PART[shifted(labels, -1)]
    return ((codes == ord("و")) & (before == LABEL_OF[DAMMA])) | ((codes == ord("ي")) & (before == LABEL_OF[KASRA]))


def _article_lam(codes: Codes) -> Flags:
    starts = run_starts(is_letter(codes))
    after_conjunction = starts | shifted(starts & is_one_of(codes, "وفأ"), -1)
    after_preposition = after_conjunction | shifted(after_conjunction & is_one_of(codes, "بك"), -1)
    opens_article = (after_preposition & (codes == ord("ا"))) | (after_conjunction & (codes == ord("ل")))
    return (codes == ord("ل")) & shifted(opens_article, -1)
