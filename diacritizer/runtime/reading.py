"""One piece of text on its way: characters → view → probabilities → labels → characters with marks."""

from dataclasses import dataclass

import numpy as np

from diacritizer.modelspec.windows import windows
from diacritizer.runtime import endings
from diacritizer.runtime.choosing import allowed_labels, hints, marks_to_add, restricted, without_doubled_tanween
from diacritizer.runtime.models import Model
from diacritizer.runtime.pieces import Piece
from diacritizer.runtime.wordlist import WordList
from diacritizer.text.alphabet import BARE, Codes, Indices, Labels, from_codes, to_codes
from diacritizer.text.marks import LABEL_LENGTHS, insert_labels
from diacritizer.text.normalization import NormalizedText, normalize

LONGEST_WINDOW, WINDOW_CONTEXT = 1000, 100


@dataclass(frozen=True)
class Options:
    overwrite: bool = False
    case_endings: bool = True
    pausal: bool = False
    words: WordList | None = None


class Reading:
    def __init__(self, piece: Piece, model: Model, options: Options) -> None:
        self.piece, self.options = piece, options
        self.normalized = normalized = normalize(piece.text)
        self.given = np.zeros_like(normalized.given) if options.overwrite else normalized.given
        wanted = self.given
        if options.words:
            wanted, stays_bare = options.words.pin(normalized.codes, self.given)
        allowed = allowed_labels(normalized.codes, wanted)
        if options.words:
            allowed[stays_bare] = 1 << BARE
        found = model.probabilities(normalized.codes, hints(normalized.codes, wanted), _windows(normalized, piece))
        self.probabilities = without_doubled_tanween(restricted(found, normalized.codes, allowed))
        self.labels = self.probabilities.argmax(axis=1).astype(np.uint8)

    def marked(self) -> str:
        return from_codes(self.write(self.labels)[0])

    def styled(self, labels: Labels) -> Labels:
        """The labels with their endings as the options ask."""
        codes = self.normalized.codes
        styled = labels if self.options.case_endings else endings.without_endings(codes, labels)
        if self.options.pausal:
            styled = np.where(endings.before_pause(codes), endings.pausal(codes, labels), styled)
        return styled

    def write(self, labels: Labels) -> tuple[Codes, Indices]:
        """The piece with these labels, and where each of its characters, and its end, has moved to."""
        normalized, start, end = self.normalized, self.piece.start, self.piece.end
        room = normalized.writable & (self.options.overwrite | ~normalized.has_two_marks)
        added = marks_to_add(normalized.codes, self.given, self.styled(labels)) * room
        added *= (normalized.mark_place > start) & (normalized.mark_place <= end)
        places, added = normalized.mark_place[added != BARE] - start, added[added != BARE]
        codes = to_codes(self.piece.text[start:end])
        kept = np.ones(len(codes) + 1, bool)
        if self.options.overwrite:
            kept[
                normalized.given_places[(normalized.given_places >= start) & (normalized.given_places < end)] - start
            ] = False
        kept_before = np.cumsum(kept) - kept
        moved = kept_before + np.cumsum(np.bincount(places, LABEL_LENGTHS[added], len(kept))).astype(np.int64)
        return insert_labels(codes[kept[:-1]], kept_before[places], added), moved


def likeliest_marks(model: Model, bare: str) -> str:
    """Bare text marked by the model alone, with no rule applied: what the papers scored."""
    normalized = normalize(bare)
    labels = model.probabilities(
        normalized.codes, normalized.given, _windows(normalized, Piece(bare, 0, len(bare)))
    ).argmax(axis=1)
    return from_codes(
        insert_labels(to_codes(bare), normalized.mark_place[normalized.writable], labels[normalized.writable])
    )


def _windows(normalized: NormalizedText, piece: Piece) -> Indices:
    found = windows(normalized.codes, normalized.lines(), LONGEST_WINDOW, WINDOW_CONTEXT)
    return found[(normalized.mark_place[found[:, 3] - 1] > piece.start) & (normalized.origin[found[:, 2]] < piece.end)]
