"""HTK's alignment of two label sequences, and the figures that HResults draws from it."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from itertools import groupby
from math import log

import numpy as np

from diacritizer.errors import DiacritizerError
from diacritizer.scoring.pairing import Pair
from diacritizer.scoring.rates import Tally
from diacritizer.text.alphabet import Indices, shifted
from diacritizer.text.khorsheed import spoken_places, to_models

HTK_METRICS = ("correction_rate", "accuracy")
#: The cost of each kind of error.
SUBSTITUTION, DELETION, INSERTION = 10, 7, 7
#: The most cells that one sentence may need: its length, times about 1.4 for each label that is wrong.
MOST_CELLS = 2_000_000_000
# A cell of the edit-distance table packs three numbers into one integer. From the high bits down, they are the
# path's cost, the last move's rank (diagonal, deletion, insertion) and the path's number of insertions.
# So one minimum picks the cheapest move, breaks ties as HTK does, and carries the insertions along.
_RANK, _COST = 1 << 28, 1 << 30
_UNREACHED = 1 << 61


class TooLongToAlign(DiacritizerError):
    """A sentence would need more than `MOST_CELLS`."""


@dataclass(frozen=True)
class Alignment:
    """HTK's four counts, each (sentences,), and notes on any sentences that were left out."""

    hits: Indices
    deletions: Indices
    substitutions: Indices
    insertions: Indices
    notes: tuple[str, ...] = ()

    @property
    def tallies(self) -> dict[str, Tally]:
        """Each of `HTK_METRICS`."""
        labels = self.hits + self.deletions + self.substitutions
        return {"correction_rate": Tally(self.hits, labels), "accuracy": Tally(self.hits - self.insertions, labels)}

    def summary(self) -> str:
        """HResults' two lines."""
        H, D, S, inserted = (
            int(counts.sum()) for counts in (self.hits, self.deletions, self.substitutions, self.insertions)
        )
        sentences, right = len(self.hits), int((self.deletions + self.substitutions + self.insertions == 0).sum())
        rate, accuracy = (tally.percent for tally in self.tallies.values())
        return (
            f"SENT: %Correct={100 * right / max(sentences, 1):.2f} [H={right}, S={sentences - right}, N={sentences}]\n"
            f"WORD: %Corr={rate:.2f}, Acc={accuracy:.2f} [H={H}, D={D}, S={S}, I={inserted}, N={H + D + S}]"
        )


def align_labels(references: Sequence[Sequence[Hashable]], outputs: Sequence[Sequence[Hashable]]) -> Alignment:
    """Align each sentence's labels with the output's for it.

    >>> print(align_labels(["ab"], ["ba"]).summary())
    SENT: %Correct=0.00 [H=0, S=1, N=1]
    WORD: %Corr=50.00, Acc=0.00 [H=1, D=1, S=0, I=1, N=2]
    """
    numbers: dict[Hashable, int] = {}

    def numbered(sentences: Sequence[Sequence[Hashable]]) -> list[np.ndarray]:
        return [
            np.array([numbers.setdefault(label, len(numbers)) for label in labels], np.int32) for labels in sentences
        ]

    return align(numbered(references), numbered(outputs))


def align_pair(pair: Pair) -> Alignment:
    """Align each line as Khorsheed's labels: one for each letter, and one between each two words."""
    places = spoken_places(pair.codes)
    line_of = np.searchsorted(pair.line_starts, places, side="right") - 1
    within_line = pair.letters[places] | (line_of == shifted(line_of, 1))
    places, line_of = places[within_line], line_of[within_line]  # (labels,)
    gold, predicted = (to_models(pair.codes, labels)[places] for labels in (pair.gold, pair.predicted))

    # A line without an error is all hits, and needs no table.
    counts = np.zeros((4, len(pair.line_starts)), np.int64)  # hits, deletions, substitutions, insertions
    counts[0] = np.bincount(line_of, minlength=len(pair.line_starts))
    lines = np.unique(line_of[gold != predicted])
    spans = list(map(slice, np.searchsorted(line_of, lines), np.searchsorted(line_of, lines, side="right")))
    aligned = align([gold[span] for span in spans], [predicted[span] for span in spans], lines + 1)
    counts[:, lines] = aligned.hits, aligned.deletions, aligned.substitutions, aligned.insertions
    return Alignment(counts[0], counts[1], counts[2], counts[3])


def align(
    references: Sequence[np.ndarray], outputs: Sequence[np.ndarray], line_numbers: Indices | None = None
) -> Alignment:
    """Align each sentence's array of label numbers with the output's. Memory is linear in a sentence's length.

    Raises:
        TooLongToAlign: Before any work is done. It names the sentence by `line_numbers`, or by its place from 1.
    """
    reach = np.array([_reach(*pair) for pair in zip(references, outputs, strict=True)], np.int64)
    n, m = (np.array([len(labels) for labels in side], np.int64) for side in (references, outputs))
    for sentence in np.flatnonzero((n + m) * reach > MOST_CELLS)[:1]:
        line = sentence + 1 if line_numbers is None else line_numbers[sentence]
        raise TooLongToAlign(
            f"Line {line} has too many labels ({n[sentence]:,}) and errors for HTK's alignment, "
            f"which stops at {MOST_CELLS:,} cells. Split it into shorter lines."
        )

    def size_class(sentence: int) -> tuple[int, int]:
        """Sentences of about one length and band width are aligned together, with little padding."""
        return int(log(n[sentence] + m[sentence] + 1, 1.5)), int(log(reach[sentence] + 1, 3))

    cells = np.zeros(len(n), np.int64)
    for _, alike in groupby(sorted(np.flatnonzero(reach).tolist(), key=size_class), size_class):
        group = list(alike)
        cells[group] = _last_cells([references[i] for i in group], [outputs[i] for i in group], int(reach[group].max()))
    insertions = cells % _RANK
    deletions = insertions + n - m
    substitutions = (cells // _COST - DELETION * deletions - INSERTION * insertions) // SUBSTITUTION
    return Alignment(n - deletions - substitutions, deletions, substitutions, insertions)


def _reach(reference: np.ndarray, output: np.ndarray) -> int:
    """How far from the main diagonal a best path can stray; 0 only for equal sequences."""
    shared, surplus = min(len(reference), len(output)), abs(len(reference) - len(output))
    mismatches = np.count_nonzero(reference[:shared] != output[:shared])
    return surplus - (-SUBSTITUTION * mismatches // (DELETION + INSERTION))


def _last_cells(references: list[np.ndarray], outputs: list[np.ndarray], reach: int) -> Indices:
    """(sentences,): the last cell of each sentence's table.

    Only the band of cells (i, j) with |j - i| <= reach is filled, one anti-diagonal i + j at a time.
    """
    n, m = (np.array([len(labels) for labels in side]) for side in (references, outputs))
    steps, margin = int((n + m).max()), reach + 1
    reference, output = np.zeros((2, steps + 2 * margin + 1, len(n)), np.int32)  # (places, sentences)
    for column, (expected, recognised) in enumerate(zip(references, outputs, strict=True)):
        reference[margin + 1 : margin + 1 + len(expected), column] = expected
        output[margin + 1 : margin + 1 + len(recognised), column] = recognised

    band = np.full((2 * margin + 1, len(n)), _UNREACHED)  # (diagonals, sentences); (i, j) is in row margin + j - i
    band[margin] = 0
    last = np.zeros(len(n), np.int64)
    finishing = {step: np.flatnonzero(n + m == step) for step in set((n + m).tolist())}
    for step in range(1, steps + 1):
        k = reach - (step + reach) % 2  # this step's cells have j - i = -k, -k + 2, ... k
        low, high = margin + (step - k) // 2, margin + (step + k) // 2 + 1
        best = (reference[low:high][::-1] != output[low:high]) * (SUBSTITUTION * _COST)
        best += band[margin - k : margin + k + 1 : 2]
        np.minimum(best, band[margin - k + 1 : margin + k + 2 : 2] + (DELETION * _COST + _RANK), out=best)
        np.minimum(best, band[margin - k - 1 : margin + k : 2] + (INSERTION * _COST + 2 * _RANK + 1), out=best)
        np.bitwise_and(best, ~(3 * _RANK), out=band[margin - k : margin + k + 1 : 2])
        if (done := finishing.get(step)) is not None:
            last[done] = band[margin + m[done] - n[done], done]
    return last
