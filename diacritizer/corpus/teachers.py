"""Turn other models' output into training targets on our own letters."""

from collections.abc import Sequence

import numpy as np

from diacritizer.text.alphabet import BARE, Indices, Labels, from_codes, is_letter, run_ends, to_codes
from diacritizer.text.labelsets import ANY, LabelSets, exactly, is_in
from diacritizer.text.marks import insert_labels
from diacritizer.text.normalization import NormalizedText, normalize
from diacritizer.text.spelling import conventional, legal_labels, unfinished


def consensus(bare: str, outputs: Sequence[str]) -> tuple[NormalizedText, LabelSets]:
    """The view of `bare`, and for each letter the labels that the teachers gave it.

    A student is right with any of them, so where they disagree it follows what gold text has taught it.
    Marks are carried over by position, since a teacher may change a letter, such as ا to أ.
    """
    normalized = normalize(bare)
    codes, letters = normalized.codes, is_letter(normalized.codes)
    votes = np.zeros(len(codes), np.uint16)
    for output in outputs:
        labels = np.zeros(len(codes), np.uint8)
        labels[letters] = _letter_labels(output)
        labels = conventional(codes, labels)
        # A bare last letter is a real vote: foreign names take no ending.
        abstains = unfinished(codes, labels) & ~(run_ends(letters) & (labels == BARE))
        votes |= exactly(labels) * (~abstains & is_in(labels, legal_labels(codes)))
    return normalized, np.where(votes == 0, ANY, votes).astype(np.uint16)


def aligned_lines(bare: Sequence[str], outputs: Sequence[Sequence[str]]) -> list[int]:
    """The numbers of the lines in which every teacher kept the count of letters."""
    counts = np.array([_letter_counts(lines) for lines in (bare, *outputs)])
    return np.flatnonzero((counts == counts[0]).all(axis=0)).tolist()


def project_marks(bare: Sequence[str], output: Sequence[str]) -> list[str]:
    """Another system's marks on our letters, for scoring. A line whose letters it added to or dropped stays bare."""
    projected = list(bare)
    for line in aligned_lines(bare, [output]):
        normalized = normalize(bare[line])
        places = normalized.mark_place[is_letter(normalized.codes)]
        projected[line] = from_codes(insert_labels(to_codes(bare[line]), places, _letter_labels(output[line])))
    return projected


def _letter_counts(lines: Sequence[str]) -> Indices:
    normalized = normalize("\n".join(lines))
    ends = np.cumsum([len(line) + 1 for line in lines])
    return np.bincount(
        np.searchsorted(ends, normalized.origin[is_letter(normalized.codes)], side="right"), minlength=len(lines)
    )


def _letter_labels(text: str) -> Labels:
    normalized = normalize(text)
    return normalized.given[is_letter(normalized.codes)]
