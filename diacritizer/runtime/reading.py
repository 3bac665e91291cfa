"""One piece of text on its way: characters → view → probabilities → labels → characters with marks."""

from dataclasses import dataclass

import numpy as np

from diacritizer.runtime import endings
from diacritizer.runtime.choosing import allowed_labels, hints, marks_to_add, restricted, without_doubled_tanween
from diacritizer.runtime.models import Model
from diacritizer.runtime.pieces import Piece
from diacritizer.runtime.wordlist import WordList
from diacritizer.text.alphabet import BARE, Codes, Indices, Labels, from_codes, to_codes
from diacritizer.text.marks import LABEL_LENGTHS, insert_labels
from diacritizer.text.view import View, view_of
from diacritizer.text.windows import windows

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
        self.view = view = view_of(piece.text)
        self.given = np.zeros_like(view.given) if options.overwrite else view.given
        wanted = self.given
        if options.words:
            wanted, stays_bare = options.words.pin(view.codes, self.given)
        allowed = allowed_labels(view.codes, wanted)
        if options.words:
            allowed[stays_bare] = 1 << BARE
        found = model.probabilities(view.codes, hints(view.codes, wanted), _windows(view, piece))
        self.probabilities = without_doubled_tanween(restricted(found, view.codes, allowed))
        self.labels = self.probabilities.argmax(axis=1).astype(np.uint8)

    def marked(self) -> str:
        return from_codes(self.write(self.labels)[0])

    def styled(self, labels: Labels) -> Labels:
        """The labels with their endings as the options ask."""
        codes = self.view.codes
        styled = labels if self.options.case_endings else endings.without_endings(codes, labels)
        if self.options.pausal:
            styled = np.where(endings.before_pause(codes), endings.pausal(codes, labels), styled)
        return styled

    def write(self, labels: Labels) -> tuple[Codes, Indices]:
        """The piece with these labels, and where each of its characters, and its end, has moved to."""
        view, start, end = self.view, self.piece.start, self.piece.end
        room = view.writable & (self.options.overwrite | ~view.has_two_marks)
        added = marks_to_add(view.codes, self.given, self.styled(labels)) * room
        added *= (view.mark_place > start) & (view.mark_place <= end)
        places, added = view.mark_place[added != BARE] - start, added[added != BARE]
        codes = to_codes(self.piece.text[start:end])
        kept = np.ones(len(codes) + 1, bool)
        if self.options.overwrite:
            kept[view.given_places[(view.given_places >= start) & (view.given_places < end)] - start] = False
        kept_before = np.cumsum(kept) - kept
        moved = kept_before + np.cumsum(np.bincount(places, LABEL_LENGTHS[added], len(kept))).astype(np.int64)
        return insert_labels(codes[kept[:-1]], kept_before[places], added), moved


def likeliest_marks(model: Model, bare: str) -> str:
    """Bare text marked by the model alone, with no rule applied: what the papers scored."""
    view = view_of(bare)
    labels = model.probabilities(view.codes, view.given, _windows(view, Piece(bare, 0, len(bare)))).argmax(axis=1)
    return from_codes(insert_labels(to_codes(bare), view.mark_place[view.writable], labels[view.writable]))


def _windows(view: View, piece: Piece) -> Indices:
    found = windows(view.codes, view.lines(), LONGEST_WINDOW, WINDOW_CONTEXT)
    return found[(view.mark_place[found[:, 3] - 1] > piece.start) & (view.origin[found[:, 2]] < piece.end)]
