"""Carry another system's diacritics onto the input's letters, since some systems change letters."""

from collections.abc import Sequence

from diacritizer.text.alphabet import from_codes, is_letter, to_codes
from diacritizer.text.marks import insert_labels
from diacritizer.text.normalization import normalize


def project_marks(bare: Sequence[str], output: Sequence[str]) -> list[str]:
    """By position. A line whose letters the system added to or dropped stays undiacritized."""
    return [_projected(*lines) for lines in zip(bare, output, strict=True)]


def _projected(bare: str, output: str) -> str:
    ours, theirs = normalize(bare), normalize(output)
    places, labels = ours.mark_place[is_letter(ours.codes)], theirs.given[is_letter(theirs.codes)]
    return from_codes(insert_labels(to_codes(bare), places, labels)) if len(places) == len(labels) else bare
