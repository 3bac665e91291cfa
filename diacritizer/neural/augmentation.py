"""How training varies its text: given marks, words made to look unseen, and misspellings."""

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
    Flags,
    Indices,
    Labels,
    run_ends,
    run_starts,
    shifted,
)
from diacritizer.text.features import ALPHABET, FIRST_DIGIT, FIRST_LETTER, Symbols
from diacritizer.text.labelsets import SHADDA_PART, VOWEL_PART, only_member

#: The share of training lines that are shown with some of their marks.
HINTED_LINES = 0.3
#: A network that knows a word seldom needs its given marks, and so is slow to learn to heed them. In a drill,
#: a line has some of its marks given and many of its words disguised. Each of these is a share.
DRILLED_LINES, DRILL_MARKS, DRILL_WORDS = 0.4, 0.35, 0.16
#: Writers put a lone damma on a first letter mostly to say that a verb is passive. This share of the lines
#: outside drills are marked so, with the damma of a few other words too.
WRITERS_LINES, OTHER_DAMMAS = 0.14, 0.04


def hints(examples: Examples, drilled: Flags, rng: np.random.Generator) -> Labels:
    """From a few marks to all of them. People often type a shadda without its vowel."""
    labels, lengths = only_member(examples.targets), examples.lengths
    shares = rng.uniform(0, 1.05, len(lengths)) ** 2 * (rng.random(len(lengths)) < HINTED_LINES)
    shown = rng.random(len(labels)) < np.repeat(np.where(drilled, DRILL_MARKS, shares), lengths)
    places, passive = first_dammas(examples)
    by_writer = np.repeat(~drilled & (rng.random(len(lengths)) < WRITERS_LINES), lengths)
    shown[places] |= by_writer[places] & (passive | (rng.random(len(places)) < OTHER_DAMMAS))
    shadda_alone = (rng.random(len(labels)) < 0.3) & (SHADDA_PART[labels] != BARE)
    return np.where(shadda_alone, SHADDA_PART[labels], labels) * shown


def first_dammas(examples: Examples) -> tuple[Indices, Flags]:
    """The dammas that open words, after any وَ or فَ, and whether each word is shaped like كُتِبَ or كُتِبَتْ."""
    vowels = VOWEL_PART[only_member(examples.targets)]
    firsts, lasts = map(np.flatnonzero, _word_edges(examples))
    firsts += _is_one_of(examples.symbols[firsts], "وف") & (vowels[firsts] == LABEL_OF[FATHA]) & (firsts < lasts)
    lasts -= _is_one_of(examples.symbols[lasts], "ت") & (vowels[lasts] != LABEL_OF[FATHA]) & (firsts < lasts)
    passive = (vowels[lasts - 1] == LABEL_OF[KASRA]) & (vowels[lasts] == LABEL_OF[FATHA])
    opened = vowels[firsts] == LABEL_OF[DAMMA]
    return firsts[opened], passive[opened]


def disguised(rows: Indices, words: WordSettings, drilled: Flags, rng: np.random.Generator) -> Indices:
    """An unseen word hashes to rows that other words have filled, so random rows stand for one."""
    feature = np.arange(rows.shape[1])
    chance = np.select([feature < WHOLE_WORD_FEATURES, feature < STEM_FEATURES], [1, 0.4])
    share = np.where(drilled, DRILL_WORDS, words.dropout)[:, None]
    unseen = (rng.random((len(rows), 1)) < share) & (rng.random(rows.shape) < chance)
    return np.where(unseen, rng.integers(words.table_rows, size=rows.shape), rows)


def misspelt(examples: Examples, share: float, rng: np.random.Generator) -> Examples:
    """This share of the lines lose hamzas, and confuse a last ي and ى."""
    before, (firsts, lasts) = examples.symbols, _word_edges(examples)
    chosen = np.repeat(rng.random(len(examples)) < share, examples.lengths) & (rng.random(len(before)) < 0.6)
    opening = firsts | shifted(_is_one_of(before, "لوبف"), -1) & ~lasts
    lost_hamza = chosen & opening & _is_one_of(before, "أإ")
    symbols = before.copy()
    symbols[lost_hamza] = ALPHABET.index("ا")
    symbols[chosen & lasts & _is_one_of(before, "ي")] = ALPHABET.index("ى")
    symbols[chosen & lasts & _is_one_of(before, "ى")] = ALPHABET.index("ي")
    return Examples(symbols, np.where(lost_hamza, 1 << BARE, examples.targets).astype(np.uint16), examples.lengths)


def _word_edges(examples: Examples) -> tuple[Flags, Flags]:
    """Each word's first and last letter. Nothing stands between lines, so their edges count too."""
    letters = (examples.symbols >= FIRST_LETTER) & (examples.symbols < FIRST_DIGIT)
    opens_line = np.zeros(len(letters), bool)
    opens_line[examples.starts] = True
    return run_starts(letters) | letters & opens_line, run_ends(letters) | letters & shifted(opens_line, 1)


def _is_one_of(symbols: Symbols, letters: str) -> Flags:
    return np.isin(symbols, [ALPHABET.index(letter) for letter in letters])
