"""Group lines of like length, and turn a group into a network's padded inputs."""

import numpy as np

from diacritizer.modelspec.inputs import UNKNOWN_LABEL, features_of, history_rows, label_history
from diacritizer.neural.augmentation import CURRICULUM_LINES, hints, misspelt, with_word_dropout, word_edges
from diacritizer.neural.examples import Examples
from diacritizer.neural.settings import NetworkSettings
from diacritizer.text.alphabet import Flags, Indices
from diacritizer.text.labelsets import ANY, MEMBERS, exactly, only_member

Batch = dict[str, np.ndarray]
_TARGET_ROWS = MEMBERS.astype(np.float32)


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
    hint_curriculum: bool = False,
) -> Batch:
    """B lines, padded to T steps and W words. With an `rng`, they are augmented as in training."""
    meant = examples.symbols
    if rng and misspelling:
        examples = misspelt(examples, misspelling, rng)
    given, in_curriculum = np.zeros(len(examples.symbols), np.uint8), np.zeros(len(examples), bool)
    if rng and network.given_marks:
        in_curriculum = rng.random(len(examples)) < CURRICULUM_LINES if hint_curriculum else in_curriculum
        given = hints(examples, in_curriculum, rng)
    features = features_of(examples.symbols, given, examples.lengths, network.window, network.table_rows)

    mask = _mask(features.step_bounds)
    batch = {name: _pad(values, mask) for name, values in features.per_step.items()}
    batch["mask"] = mask.astype(np.float32)
    batch["places"] = features.places
    batch["targets"] = _TARGET_ROWS[_pad(examples.targets[features.places], mask, ANY)]  # (B, T, labels)
    if network.spelling:
        # Each label has two outputs: for a letter that is spelt right, and for one that is not.
        wrong = _pad((examples.symbols != meant)[features.places], mask)[:, :, None]
        batch["targets"] = np.concatenate(
            [batch["targets"] * ~wrong, batch["targets"] * (wrong | ~mask[:, :, None])], 2
        )
    if network.whole_words:
        labels = only_member(examples.targets)
        labels[exactly(labels) != examples.targets] = UNKNOWN_LABEL
        batch["history"] = _pad(history_rows(label_history(labels, word_edges(examples)[0])[features.places]), mask)
    if network.words:
        word_mask = _mask(features.word_bounds)
        rows = features.per_word["word_rows"]
        if rng:
            rows = with_word_dropout(rows, network.words, np.repeat(in_curriculum, np.diff(features.word_bounds)), rng)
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
