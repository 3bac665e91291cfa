"""Changes to a text as offsets into it, so that they can be carried to the document that the text came from."""

from dataclasses import dataclass, field

import numpy as np

from diacritizer.text.alphabet import MARKS, Codes, Indices, from_codes, is_mark, to_codes


def _no_offsets() -> Indices:
    return np.zeros(0, np.int64)


@dataclass(frozen=True)
class Edits:
    """Insertions and removals. Offsets count the code points of the text before any edit, and ascend.

    A letter is replaced by removing it and inserting another at its offset.

    >>> Edits(np.array([1, 1, 3]), to_codes("xyz"), removed=np.array([1])).apply("abc")
    'axycz'
    """

    #: `inserted[n]` goes before the character at `offsets[n]`. Insertions at one offset keep their order.
    offsets: Indices = field(default_factory=_no_offsets)
    inserted: Codes = field(default_factory=lambda: to_codes(""))
    removed: Indices = field(default_factory=_no_offsets)

    def apply(self, text: str) -> str:
        kept, offsets = to_codes(text), self.offsets
        if len(self.removed):
            kept, offsets = np.delete(kept, self.removed), offsets - self.removed.searchsorted(offsets)
        # np.insert would sort the offsets, which already ascend.
        is_old = np.ones(len(kept) + len(offsets), bool)
        is_old[offsets + np.arange(len(offsets))] = False
        edited = np.empty(len(is_old), np.uint32)
        edited[is_old], edited[~is_old] = kept, self.inserted
        return from_codes(edited)

    def within(self, start: int, end: int) -> "Edits":
        """The edits of `text[start:end]`, counted from `start`. A diacritic goes with the letter before it."""
        first, last = self._count_before(start), self._count_before(end)
        removed = self.removed[slice(*self.removed.searchsorted([start, end]))]
        return Edits(self.offsets[first:last] - start, self.inserted[first:last], removed - start)

    def _count_before(self, place: int) -> int:
        if not place:
            return 0
        first, last = self.offsets.searchsorted([place, place + 1]).tolist()
        return next((number for number in range(first, last) if chr(self.inserted[number]) not in MARKS), last)

    def moved(self, places: Indices) -> Indices:
        """Where places between characters lie after the edits. Diacritics inserted at a place stay before it."""
        marks = is_mark(self.inserted)
        before = np.searchsorted(self.offsets[marks], places, side="right") + np.searchsorted(
            self.offsets[~marks], places
        )
        return places + before - np.searchsorted(self.removed, places)
