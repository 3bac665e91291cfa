"""Khorsheed's HMMs as a model of the pipeline."""

from pathlib import Path
from typing import Any

import numpy as np

from diacritizer.hmm.features import EDGE, observe
from diacritizer.hmm.model_file import import_hmm
from diacritizer.runtime.model import IndependentScores, Model, Scores
from diacritizer.text.alphabet import LABELS, Codes, Indices, Labels
from diacritizer.text.khorsheed import LABEL_OF_MODEL


class HmmModel(Model):
    def __init__(self, path: Path, content: bytes, header: dict[str, Any]) -> None:
        super().__init__(path, content, header)
        self.recogniser = import_hmm(header, str(path))

    def read(self, codes: Codes, hints: Labels, lengths: Indices) -> tuple[Indices, Scores]:
        starts = np.cumsum(lengths) - lengths
        observed = [observe(codes[start : start + length]) for start, length in zip(starts, lengths, strict=True)]
        sentences = [symbols for symbols, _ in observed]
        shares = self.recogniser.best_path_shares(*sentences)[np.concatenate(sentences) != EDGE]  # (steps, models)
        # Two models stand for no diacritic. The better one counts, so that the likeliest label is still Viterbi's.
        values = np.stack(
            [shares[:, label == LABEL_OF_MODEL].max(axis=1, initial=0) for label in range(len(LABELS))], axis=1
        )
        places = np.concatenate([start + places for start, (_, places) in zip(starts, observed, strict=True)])
        return places, IndependentScores((values / values.sum(axis=1, keepdims=True)).astype(np.float32))
