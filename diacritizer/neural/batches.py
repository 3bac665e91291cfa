"""Group lines of like length, and turn a group into a network's padded inputs."""

import numpy as np

from diacritizer.neural.examples import Examples
from diacritizer.neural.settings import NetworkSettings, WordSettings
from diacritizer.text.alphabet import BARE, Flags, Indices, Labels, run_ends, run_starts, shifted
from diacritizer.text.features import (
    ALPHABET,
    FIRST_DIGIT,
    FIRST_LETTER,
    STEM_FEATURES,
    WHOLE_WORD_FEATURES,
    Symbols,
    features_of,
)
from diacritizer.text.labelsets import ANY, SHADDA_PART, members, only_member

Batch = dict[str, np.ndarray]
#: The share of training lines that are shown with some of their marks.
HINTED_LINES = 0.3
#: A network that knows a word seldom needs its given marks, and so is slow to learn to heed them. In a drill,
#: a line has some of its marks given and many of its words disguised. Each of these is a share.
DRILLED_LINES, DRILL_MARKS, DRILL_WORDS = 0.4, 0.35, 0.16
_TARGET_ROWS = members(np.arange(ANY + 1, dtype=np.uint16)).astype(np.float32)


def plan_batches(lengths: Indices, lines: Indices, characters: int, rng: np.random.Generator) -> list[Indices]:
    """The given lines in shuffled groups, each of similar lengths and about `characters` long."""
    lines = rng.permutation(lines)
    lines = lines[np.argsort(lengths[lines], kind="stable")]
    group = (np.cumsum(lengths[lines]) - 1) // characters
    batches = np.split(lines, np.flatnonzero(np.diff(group)) + 1)
    return [batches[number] for number in rng.permutation(len(batches))]


def make_batch(
    examples: Examples,
    network: NetworkSettings,
    rng: np.random.Generator | None = None,
    misspelling: float = 0,
    drills: bool = False,
) -> Batch:
    """With an `rng`, some lines get given marks and misspellings, as in training."""
    symbols, targets, given = examples.symbols, examples.targets, np.zeros(len(examples.symbols), np.uint8)
    if rng and misspelling:
        symbols, changed = _misspell(symbols, np.repeat(rng.random(len(examples)) < misspelling, examples.lengths), rng)
        targets = np.where(changed & (symbols == ALPHABET.index("ا")), 1 << BARE, targets).astype(np.uint16)
    drilled = np.zeros(len(examples), bool)
    if rng and network.given_marks:
        drilled = rng.random(len(examples)) < DRILLED_LINES if drills else drilled
        given = _hints(only_member(targets), examples.lengths, drilled, rng)
    features = features_of(symbols, given, examples.lengths, network.window, network.table_rows)

    mask = _mask(features.step_bounds)
    batch = {name: _pad(values, mask) for name, values in features.per_step.items()}
    batch["mask"] = mask.astype(np.float32)
    batch["places"] = features.places
    batch["targets"] = _TARGET_ROWS[_pad(targets[features.places], mask, ANY)]  # (B, T, labels)
    if network.words:
        word_mask = _mask(features.word_bounds)
        rows = features.per_word["word_rows"]
        if rng:
            rows = _disguise(rows, network.words, np.repeat(drilled, np.diff(features.word_bounds)), rng)
        used, word_rows = np.unique(rows, return_inverse=True)
        batch["used_rows"] = used[None, :, None]
        batch["word_rows"] = _pad(word_rows.reshape(rows.shape), word_mask)
        batch["word_tags"] = _pad(features.per_word["word_tags"], word_mask)
        batch["word_mask"] = word_mask.astype(np.float32)
        batch["word_of"] += word_mask.shape[1] * np.arange(len(examples))[:, None, None]
    return batch


def _mask(bounds: Indices) -> Flags:
    lengths = np.diff(bounds)
    return np.arange(lengths.max()) < lengths[:, None]


def _pad(values: np.ndarray, mask: Flags, filler: int = 0) -> np.ndarray:
    padded = np.full(mask.shape + values.shape[1:], filler, values.dtype)
    padded[mask] = values
    return padded


def _hints(labels: Labels, lengths: Indices, drilled: Flags, rng: np.random.Generator) -> Labels:
    """From a few marks to all of them. People often type a shadda without its vowel."""
    shares = rng.uniform(0, 1.05, len(lengths)) ** 2 * (rng.random(len(lengths)) < HINTED_LINES)
    shown = rng.random(len(labels)) < np.repeat(np.where(drilled, DRILL_MARKS, shares), lengths)
    shadda_alone = (rng.random(len(labels)) < 0.3) & (SHADDA_PART[labels] != BARE)
    return np.where(shadda_alone, SHADDA_PART[labels], labels) * shown


def _disguise(rows: Indices, words: WordSettings, drilled: Flags, rng: np.random.Generator) -> Indices:
    """An unseen word hashes to rows that other words have filled, so random rows stand for one."""
    feature = np.arange(rows.shape[1])
    chance = np.select([feature < WHOLE_WORD_FEATURES, feature < STEM_FEATURES], [1, 0.4])
    share = np.where(drilled, DRILL_WORDS, words.dropout)[:, None]
    unseen = (rng.random((len(rows), 1)) < share) & (rng.random(rows.shape) < chance)
    return np.where(unseen, rng.integers(words.table_rows, size=rows.shape), rows)


def _misspell(symbols: Symbols, chosen: Flags, rng: np.random.Generator) -> tuple[Symbols, Flags]:
    def places_of(letters: str) -> Flags:
        return np.isin(symbols, [ALPHABET.index(letter) for letter in letters])

    letters = (symbols >= FIRST_LETTER) & (symbols < FIRST_DIGIT)
    chosen = chosen & (rng.random(len(symbols)) < 0.6)
    opening = run_starts(letters) | shifted(places_of("لوبف"), -1) & ~run_ends(letters)
    misspelt = symbols.copy()
    misspelt[chosen & opening & places_of("أإ")] = ALPHABET.index("ا")
    misspelt[chosen & run_ends(letters) & places_of("ي")] = ALPHABET.index("ى")
    misspelt[chosen & run_ends(letters) & places_of("ى")] = ALPHABET.index("ي")
    return misspelt, misspelt != symbols
