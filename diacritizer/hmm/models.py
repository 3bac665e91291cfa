"""A set of small HMMs, and the network that joins them into one."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from diacritizer.text.alphabet import Indices

Array = NDArray[np.float64]


@dataclass(frozen=True)
class ModelSet:
    """M models of S emitting states each, over F symbols. As in HTK, each has a silent first and last state."""

    transitions: Array  # (M, S + 2, S + 2)
    emissions: Array  # (M, S, F)

    @property
    def entry(self) -> Array:
        return self.transitions[:, 0, 1:-1]

    @property
    def within(self) -> Array:
        return self.transitions[:, 1:-1, 1:-1]

    @property
    def exit(self) -> Array:
        return self.transitions[:, 1:-1, -1]


@dataclass(frozen=True)
class Recogniser:
    """The models in a bigram network. Its last row is a sentence's start, and its last column the end."""

    models: ModelSet
    bigram: Array  # (M + 1, M + 1)

    @cached_property
    def joined(self) -> tuple[Array, Array, Array, Array]:
        """The whole as one HMM of M * S states: start, transition, end and emission probabilities."""
        models, count = self.models, self.models.entry.size
        moves = np.einsum("as,ab,bt->asbt", models.exit, self.bigram[:-1, :-1], models.entry)
        moves += np.einsum("ast,ab->asbt", models.within, np.eye(len(models.entry)))
        start, end = self.bigram[-1, :-1, None] * models.entry, models.exit * self.bigram[:-1, -1:]
        return start.ravel(), moves.reshape(count, count), end.ravel(), models.emissions.reshape(count, -1)

    @cached_property
    def _logs(self) -> list[Array]:
        with np.errstate(divide="ignore"):
            return [np.log(part) for part in self.joined]

    def viterbi(self, symbols: Indices) -> Indices:
        """The model that each observation falls in, on the likeliest path through the states."""
        _, moves, end, _ = self._logs
        best = self._best_so_far(symbols)
        path = [np.argmax(best[-1] + end)]
        for scores in best[-2::-1]:
            path.append(np.argmax(scores + moves[:, path[-1]]))
        return np.array(path[::-1]) // self.models.entry.shape[1]

    def best_path_shares(self, symbols: Indices) -> Array:
        """(T, M): the best path through each model at each step, as a share. Viterbi's choice is the largest."""
        _, moves, ahead, emissions = self._logs
        best = self._best_so_far(symbols)
        for t in reversed(range(len(symbols))):
            best[t] += ahead
            ahead = (moves + emissions[:, symbols[t]] + ahead).max(axis=1)
        scores = best.reshape(len(symbols), *self.models.entry.shape).max(axis=2)
        shares = np.exp(scores - scores.max(axis=1, keepdims=True))
        return shares / shares.sum(axis=1, keepdims=True)

    def _best_so_far(self, symbols: Indices) -> Array:
        start, moves, _, emissions = self._logs
        best = emissions.T[symbols]  # (T, states)
        best[0] += start
        for t in range(1, len(symbols)):
            best[t] += (best[t - 1][:, None] + moves).max(axis=0)
        return best
