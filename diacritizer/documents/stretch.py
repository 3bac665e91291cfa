"""A stretch of a document's source with its prose, and the way from the prose back to the source."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

import numpy as np

from diacritizer.text.alphabet import Indices, is_mark, spans_to_places, to_codes
from diacritizer.text.edits import Edits

#: Takes a character to insert and the source's spelling of the letter that it belongs to, such as `\u0630` or
#: `&#1584;`, and returns the character spelled likewise. It is not called for a letter that stands as itself.
Escape = Callable[[str, str], str]

_WRAPS = str.maketrans("\n\r\t\f", "    ")


@dataclass(frozen=True)
class Stretch:
    """Part of a document, as it is stored and as a person reads it.

    A format's stretches, joined, are the whole source. Their prose, joined, has one passage on each line. A
    passage is diacritized as one text, and may go on in the next stretch. Addresses, paths, placeholders and
    inline tags may be left in it: `markup.py` finds those in every format.
    """

    source: str
    prose: str
    #: `prose[n]` stands for `source[starts[n] : ends[n]]`. Passages need not be in the order of the source.
    starts: Indices
    ends: Indices
    escape: Escape | None = None

    @classmethod
    def in_place(cls, source: str, prose: str) -> "Stretch":
        """A stretch whose prose is as long as its source, character for character."""
        starts = np.arange(len(source))
        return cls(source, prose, starts, starts + 1)

    def to_source(self, edits: Edits) -> Edits:
        """Carry edits of the prose to the source.

        A diacritic goes straight after its letter, before any markup that follows. A letter that replaces
        another takes its place.
        """
        offsets, removed, before = edits.offsets, edits.removed, edits.offsets == 0
        if len(removed):
            replaces = ~is_mark(edits.inserted) & np.isin(offsets, removed)
            last_replacement = np.maximum.accumulate(np.where(replaces, np.arange(len(offsets)), -1))
            before |= (last_replacement >= 0) & (offsets[last_replacement] == offsets)
            removed = np.unique(spans_to_places(self.starts[removed], self.ends[removed] - self.starts[removed]))
        anchors = np.where(before, offsets, offsets - 1)
        starts, ends = self.starts[anchors], self.ends[anchors]
        places, inserted = np.where(before, starts, ends), edits.inserted
        if self.escape and (ends - starts > 1).any():
            escape = cache(self.escape)
            spelled = [
                escape(chr(code), self.source[start:end]) if end - start > 1 else chr(code)
                for code, start, end in zip(inserted.tolist(), starts.tolist(), ends.tolist(), strict=True)
            ]
            places, inserted = np.repeat(places, list(map(len, spelled))), to_codes("".join(spelled))
        order = places.argsort(kind="stable")
        return Edits(places[order], inserted[order], removed)

    def source_spans(self, spans: list[tuple[int, int]]) -> list[tuple[int, int]]:
        """Where these spans of the prose lie in the source. One that runs past the stretch is cut short."""
        starts, ends = np.array(spans, np.int64).reshape(-1, 2).T
        return list(zip(self.starts[starts].tolist(), self.ends.take(ends - 1, mode="clip").tolist(), strict=True))

    def edited(self, edits: Edits) -> str:
        """The source, after these edits of its prose."""
        return self.to_source(edits).apply(self.source)


class StretchBuilder:
    r"""Collects the prose of `source`, a run at a time. Markup is skipped by not adding it.

    >>> builder = StretchBuilder("<p>a&amp;<b>b\nc</b></p>")
    >>> builder.add(3, 4); builder.add_as(4, 9, "&"); builder.add_wrapped(12, 15); builder.end_passage()
    >>> stretch = builder.build()
    >>> stretch.prose
    'a&b c\n'
    >>> stretch.edited(Edits(np.array([2, 5]), to_codes("12")))
    '<p>a&amp;1<b>b\nc2</b></p>'
    """

    def __init__(self, source: str, escape: Escape | None = None) -> None:
        self.source, self._escape = source, escape
        #: For each run: its prose, where it starts, the step from one character to the next, and each one's width.
        self._runs: list[tuple[str, int, int, int]] = []

    def add(self, start: int, end: int) -> None:
        """`source[start:end]` is prose as it stands. A line end or a tab in it ends the passage."""
        if end > start:
            self._runs.append((self.source[start:end], start, 1, 1))

    def add_wrapped(self, start: int, end: int) -> None:
        """`source[start:end]` is prose whose line ends and tabs are only spaces."""
        if end > start:
            text = self.source[start:end]
            self._runs.append((text if text.isprintable() else text.translate(_WRAPS), start, 1, 1))

    def add_as(self, start: int, end: int, text: str) -> None:
        """`source[start:end]` reads as `text`: an entity or an escape as its character, or a wrap as a space."""
        if text:
            self._runs.append((text, start, 0, end - start))

    def add_escapes(self, start: int, text: str, width: int) -> None:
        """From `start` on, each character of `text` is spelled with `width` characters. One call does a whole word."""
        if text:
            self._runs.append((text, start, width, width))

    def add_context(self, text: str) -> None:
        """Prose that takes no diacritic and has no source, such as the space that a picture makes."""
        self._runs.append((text, self._runs[-1][1] if self._runs else 0, 0, 0))

    def end_passage(self) -> None:
        """What is added next is another text. Calling this twice, or before any prose, does nothing more."""
        if self._runs and not self._runs[-1][0].endswith("\n"):
            self.add_context("\n")

    def add_passages(self, other: "StretchBuilder") -> None:
        """Add what another builder has collected from the same source, such as a note inside a sentence."""
        self.end_passage()
        self._runs += other._runs
        self.end_passage()

    def build(self, end: int | None = None) -> Stretch:
        """The stretch for `source[:end]`, which must hold all that was added. It does not end the open passage."""
        texts = [run[0] for run in self._runs]
        lengths = np.fromiter(map(len, texts), np.int64, len(texts))
        layout = np.array([run[1:] for run in self._runs], np.int64).reshape(-1, 3)
        first, step, width = np.repeat(layout, lengths, axis=0).T
        starts = first + step * spans_to_places(np.zeros_like(lengths), lengths)
        return Stretch(self.source[:end], "".join(texts), starts, starts + width, self._escape)
