"""Data augmentation: hints, word dropout, misspellings, words typed joined, and fragments."""

import numpy as np

from diacritizer.modelspec.inputs import STEM_FEATURES, WHOLE_WORD_FEATURES
from diacritizer.neural.examples import Examples
from diacritizer.neural.settings import WordSettings
from diacritizer.text.alphabet import (
    BARE,
    DAMMA,
    FATHA,
    KASRA,
    LABEL_OF,
    LINE_FEED,
    SPACE_CODE,
    SUKUN,
    Flags,
    Indices,
    Labels,
    run_ends,
    run_starts,
    shifted,
    to_codes,
)
from diacritizer.text.features import ALPHABET, FIRST_DIGIT, FIRST_LETTER, Symbols
from diacritizer.text.labelsets import ANY, SHADDA_PART, VOWEL_PART, only_member, set_of
from diacritizer.text.spelling import ends_word

#: The share of training lines that are shown with some of their marks.
HINTED_LINES = 0.3
#: A network that knows a word seldom needs its hints, and so is slow to learn to heed them. In the hint curriculum,
#: this share of the lines show this share of their diacritics, and have this much word dropout.
CURRICULUM_LINES, CURRICULUM_HINTS, CURRICULUM_DROPOUT = 0.4, 0.35, 0.16
#: Writers put a lone damma on a first letter mostly to say that a verb is passive. This share of the lines
#: outside the curriculum are marked so, with the damma of a few other words too.
WRITERS_LINES, OTHER_DAMMAS = 0.14, 0.04
#: Writers often leave out the space after these.
_OFTEN_JOINED = ("عبد", "وعبد", "لعبد", "أبو", "يا", "لا", "ما", "ولا", "وما")


def hints(examples: Examples, in_curriculum: Flags, rng: np.random.Generator) -> Labels:
    """From a few marks to all of them. People often type a shadda without its vowel."""
    labels, lengths = only_member(examples.targets), examples.lengths
    shares = rng.uniform(0, 1.05, len(lengths)) ** 2 * (rng.random(len(lengths)) < HINTED_LINES)
    shown = rng.random(len(labels)) < np.repeat(np.where(in_curriculum, CURRICULUM_HINTS, shares), lengths)
    places, passive = first_dammas(examples)
    by_writer = np.repeat(~in_curriculum & (rng.random(len(lengths)) < WRITERS_LINES), lengths)
    shown[places] |= by_writer[places] & (passive | (rng.random(len(places)) < OTHER_DAMMAS))
    shadda_alone = (rng.random(len(labels)) < 0.3) & (SHADDA_PART[labels] != BARE)
    return np.where(shadda_alone, SHADDA_PART[labels], labels) * shown


def first_dammas(examples: Examples) -> tuple[Indices, Flags]:
    """The dammas that open words, after any وَ or فَ, and whether each word is shaped like كُتِبَ or كُتِبَتْ."""
    vowels = VOWEL_PART[only_member(examples.targets)]
    firsts, lasts = map(np.flatnonzero, word_edges(examples))
    firsts += _is_one_of(examples.symbols[firsts], "وف") & (vowels[firsts] == LABEL_OF[FATHA]) & (firsts < lasts)
    lasts -= _is_one_of(examples.symbols[lasts], "ت") & (vowels[lasts] != LABEL_OF[FATHA]) & (firsts < lasts)
    passive = (vowels[lasts - 1] == LABEL_OF[KASRA]) & (vowels[lasts] == LABEL_OF[FATHA])
    opened = vowels[firsts] == LABEL_OF[DAMMA]
    return firsts[opened], passive[opened]


def with_word_dropout(rows: Indices, words: WordSettings, in_curriculum: Flags, rng: np.random.Generator) -> Indices:
    """An unseen word hashes to rows that other words have filled, so random rows stand for one."""
    feature = np.arange(rows.shape[1])
    chance = np.select([feature < WHOLE_WORD_FEATURES, feature < STEM_FEATURES], [1, 0.4])
    share = np.where(in_curriculum, CURRICULUM_DROPOUT, words.dropout)[:, None]
    unseen = (rng.random((len(rows), 1)) < share) & (rng.random(rows.shape) < chance)
    return np.where(unseen, rng.integers(words.table_rows, size=rows.shape), rows)


def misspelt(examples: Examples, share: float, rng: np.random.Generator) -> Examples:
    """This share of the lines get misspellings. The labels stay those of the words that were meant.

    A writer has habits, so each line takes some kinds of mistake, and makes each at a rate of its own.
    """
    before, (firsts, lasts) = examples.symbols, word_edges(examples)
    after_prefix = firsts | shifted(_is_one_of(before, "لوبفكس"), -1) & ~lasts
    hamzas, closed = _is_one_of(before, "أإآ"), shifted(examples.targets, 1) == set_of(SUKUN)
    connecting = firsts & _is_one_of(before, "ا") & ~shifted(_is_one_of(before, "ل"), 1) & ~lasts
    # The letter typed, the share of such lines whose writers type it, and where it stands for another.
    mistakes = [
        ("ا", 0.75, hamzas & (after_prefix | (rng.random(len(before)) < 0.4))),
        ("ه", 0.5, lasts & _is_one_of(before, "ة")),
        ("ى", 0.35, lasts & _is_one_of(before, "ي")),
        ("ي", 0.15, lasts & _is_one_of(before, "ى")),
        ("إ", 0.15, connecting & (closed | shifted(_is_one_of(before, "ت"), 1))),
    ]
    symbols, chosen = before.copy(), rng.random(len(examples)) < share
    for typed, writers, places in mistakes:
        rates = rng.uniform(0.3, 1.5, len(examples)) * chosen * (rng.random(len(examples)) < writers)
        symbols[places & (rng.random(len(before)) < np.repeat(rates, examples.lengths))] = ALPHABET.index(typed)
    return Examples(symbols, examples.targets, examples.lengths)


def with_joined_words(examples: Examples, share: float, rng: np.random.Generator) -> Examples:
    """عبد is joined to its name in this share of the lines, and the others a tenth as often."""
    codes, (firsts, _) = to_codes(ALPHABET)[examples.symbols], word_edges(examples)
    chances = share * np.where(codes == ord("د"), 1, 0.1)
    # With a gap between lines, a word that opens one is found too.
    gaps = examples.starts + np.arange(len(examples))
    ends = np.delete(ends_word(np.insert(codes, examples.starts, LINE_FEED), *_OFTEN_JOINED), gaps)
    joins = ends & (rng.random(len(codes)) < chances) & shifted(codes == SPACE_CODE, 1) & shifted(firsts, 2)
    return examples.without(shifted(joins, -1))


def fragmented(examples: Examples, share: float, rng: np.random.Generator) -> Examples:
    """Users send lone words and headings, and running text has few. A last damma or kasra may have needed the rest."""
    lasts = word_edges(examples)[1]
    words_before: Indices = np.cumsum(lasts, dtype=np.int64) - lasts
    words_before -= np.repeat(words_before[examples.starts], examples.lengths)
    kept_words = np.where(rng.random(len(examples)) < share, rng.integers(1, 3, len(examples)), len(lasts))
    cut = words_before >= np.repeat(kept_words, examples.lengths)
    open_ending = (
        shifted(cut, 1) & ~cut & np.isin(VOWEL_PART[only_member(examples.targets)], [LABEL_OF[DAMMA], LABEL_OF[KASRA]])
    )
    targets = np.where(open_ending, np.uint16(ANY), examples.targets)
    return Examples(examples.symbols, targets, examples.lengths).without(cut)


def word_edges(examples: Examples) -> tuple[Flags, Flags]:
    """Each word's first and last letter. Nothing stands between lines, so their edges count too."""
    letters = (examples.symbols >= FIRST_LETTER) & (examples.symbols < FIRST_DIGIT)
    opens_line = np.zeros(len(letters), bool)
    opens_line[examples.starts] = True
    return run_starts(letters) | letters & opens_line, run_ends(letters) | letters & shifted(opens_line, 1)


def _is_one_of(symbols: Symbols, letters: str) -> Flags:
    return np.isin(symbols, [ALPHABET.index(letter) for letter in letters])
