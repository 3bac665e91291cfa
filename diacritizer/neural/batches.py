"""Group lines of like length, and turn a group into a network's padded inputs."""

import numpy as np

from diacritizer.modelspec.inputs import features_of
from diacritizer.neural.augmentation import DRILLED_LINES, disguised, hints, misspelt
from diacritizer.neural.examples import Examples
from diacritizer.neural.settings import NetworkSettings
from diacritizer.text.alphabet import Flags, Indices
from diacritizer.text.labelsets import ANY, members

Batch = dict[str, np.ndarray]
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
    if rng and misspelling:
        examples = misspelt(examples, misspelling, rng)
    given, drilled = np.zeros(len(examples.symbols), np.uint8), np.zeros(len(examples), bool)
    if rng and network.given_marks:
        drilled = rng.random(len(examples)) < DRILLED_LINES if drills else drilled
        given = hints(examples, drilled, rng)
    features = features_of(examples.symbols, given, examples.lengths, network.window, network.table_rows)

    mask = _mask(features.step_bounds)
    batch = {name: _pad(values, mask) for name, values in features.per_step.items()}
    batch["mask"] = mask.astype(np.float32)
    batch["places"] = features.places
    batch["targets"] = _TARGET_ROWS[_pad(examples.targets[features.places], mask, ANY)]  # (B, T, labels)
    if network.words:
        word_mask = _mask(features.word_bounds)
        rows = features.per_word["word_rows"]
        if rng:
            rows = disguised(rows, network.words, np.repeat(drilled, np.diff(features.word_bounds)), rng)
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
