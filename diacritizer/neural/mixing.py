"""Draw epochs from several sources in set proportions."""

from collections.abc import Mapping

import numpy as np

from diacritizer.neural.examples import Examples
from diacritizer.text.alphabet import Indices


def mix(
    sources: Mapping[str, Examples], amounts: Mapping[str, float], epoch_count: int, seed: int
) -> tuple[Examples, list[Indices]]:
    """All the examples, and each epoch's lines, which hold `amounts` characters of each source.

    A source is read through in a random order before any of its lines comes again.
    """
    rng = np.random.default_rng(seed)
    epochs: list[list[Indices]] = [[] for _ in range(epoch_count)]
    offset = 0
    for name, examples in sources.items():
        totals = amounts[name] * np.arange(1, epoch_count + 1)
        passes = int(totals[-1] // examples.lengths.sum()) + 1
        order = np.concatenate([rng.permutation(len(examples)) for _ in range(passes)])
        shares = np.split(order, np.searchsorted(np.cumsum(examples.lengths[order]), totals, side="right"))
        for epoch, lines in zip(epochs, shares, strict=False):
            epoch.append(offset + lines)
        offset += len(examples)
    return Examples.join(list(sources.values())), [np.concatenate(epoch) for epoch in epochs]
