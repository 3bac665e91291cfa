"""What the pipeline asks of a model, whatever its kind."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Protocol

import numpy as np

from diacritizer.files import sha256
from diacritizer.modelspec.windows import windows
from diacritizer.text.alphabet import Codes, Floats, Indices, Labels, is_letter, spans_to_places
from diacritizer.text.normalization import NormalizedText

LONGEST_WINDOW, WINDOW_CONTEXT = 1000, 100


class Scores(Protocol):
    """A model's opinion on the steps of some lines. Both methods take N step numbers and their (N, 4) histories."""

    def probabilities(self, steps: Indices, history: Labels) -> Floats:
        """(N, labels): each label's probability, after the earlier letters of the word have taken these labels."""

    def misspelling(self, steps: Indices, history: Labels) -> Floats:
        """(N, labels): the probability that the letter is misspelt, if it has this label."""


@dataclass(frozen=True)
class IndependentScores:
    """From a model that labels each letter without regard to the labels before it."""

    label_probabilities: Floats
    misspelling_probabilities: Floats | None = None

    def probabilities(self, steps: Indices, history: Labels) -> Floats:
        return self.label_probabilities[steps]

    def misspelling(self, steps: Indices, history: Labels) -> Floats:
        assert self.misspelling_probabilities is not None
        return self.misspelling_probabilities[steps]


@dataclass(frozen=True)
class ScoredLetters:
    """Letters of the normalized text at `places`, which are these `steps` of `scores`."""

    places: Indices
    steps: Indices
    scores: Scores


class Model(ABC):
    """A loaded model file. It may be shared by threads."""

    #: Whether it can tell a misspelt letter.
    reads_spelling = False

    def __init__(self, path: Path, content: bytes, header: dict[str, Any]) -> None:
        self.path, self.content = path, content
        #: The format version, kind, labels, settings and provenance.
        self.header = header

    @cached_property
    def checksum(self) -> str:
        """The SHA-256 of the model's file."""
        return sha256(self.content)

    def predict(self, text: NormalizedText, hints: Labels) -> Iterator[ScoredLetters]:
        """Score every letter once, a batch of lines at a time. A long line is read in overlapping windows."""
        spans = windows(text.codes, text.lines(), LONGEST_WINDOW, WINDOW_CONTEXT)
        for batch in self.batches(spans[:, 1] - spans[:, 0]):
            starts, ends, core_starts, core_ends = spans[batch].T
            lengths = ends - starts
            places = spans_to_places(starts, lengths)
            in_core = (places >= np.repeat(core_starts, lengths)) & (places < np.repeat(core_ends, lengths))
            codes = text.codes[places]
            scored, scores = self.read(codes, hints[places], lengths)
            steps = np.flatnonzero((in_core & is_letter(codes))[scored])
            yield ScoredLetters(places[scored[steps]], steps, scores)

    def batches(self, lengths: Indices) -> list[Indices]:
        """The numbers of the lines to read together."""
        return [np.arange(len(lengths))] if len(lengths) else []

    @abstractmethod
    def read(self, codes: Codes, hints: Labels, lengths: Indices) -> tuple[Indices, Scores]:
        """For lines of these lengths that lie end to end: the character of each step, and the steps' scores."""
