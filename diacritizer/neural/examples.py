"""Training text as flat arrays: a symbol, and the labels that count as right, for each character."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from diacritizer.documents.markup import hide_markup
from diacritizer.modelspec.windows import windows
from diacritizer.text.alphabet import Codes, Indices, in_blocks, is_letter, spans_to_places
from diacritizer.text.features import Symbols, to_symbols
from diacritizer.text.labelsets import ANY, LabelSets, exactly
from diacritizer.text.normalization import normalize
from diacritizer.text.spelling import known_labels

LONGEST_LINE = 600


@dataclass(frozen=True)
class Examples:
    symbols: Symbols
    targets: LabelSets
    lengths: Indices

    @classmethod
    def from_lines(cls, lines: Sequence[str], convention: bool = False) -> "Examples":
        """With `convention`, marks are respelled and a forgotten one is not learnt as a bare letter."""
        parts = []
        for block in in_blocks(lines):
            normalized = normalize(hide_markup("\n".join(block)))
            targets = known_labels(normalized.codes, normalized.given) if convention else exactly(normalized.given)
            parts.append(cls.from_view(normalized.codes, targets, normalized.lines()))
        return cls.join(parts)

    @classmethod
    def from_view(cls, codes: Codes, targets: LabelSets, lines: Indices) -> "Examples":
        starts, ends = windows(codes, lines, LONGEST_LINE, context=0)[:, :2].T
        places = spans_to_places(starts, ends - starts)
        targets = np.where(is_letter(codes), targets, ANY).astype(np.uint16)
        return cls(to_symbols(codes[places]), targets[places], ends - starts)

    @classmethod
    def join(cls, parts: Sequence["Examples"]) -> "Examples":
        return cls(
            *(np.concatenate([getattr(part, name) for part in parts]) for name in ("symbols", "targets", "lengths"))
        )

    def __len__(self) -> int:
        return len(self.lengths)

    @cached_property
    def starts(self) -> Indices:
        return np.cumsum(self.lengths) - self.lengths

    def line(self, number: int) -> Symbols:
        return self.symbols[self.starts[number] : self.starts[number] + self.lengths[number]]

    def take(self, lines: Indices) -> "Examples":
        places = spans_to_places(self.starts[lines], self.lengths[lines])
        return Examples(self.symbols[places], self.targets[places], self.lengths[lines])
