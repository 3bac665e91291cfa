"""Training text as flat arrays: a symbol, and the labels that count as right, for each character."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from diacritizer.documents.markup import hide_markup
from diacritizer.modelspec.windows import windows
from diacritizer.text.alphabet import Codes, Flags, Indices, Labels, in_blocks, is_letter, spans_to_places
from diacritizer.text.features import Symbols, to_symbols
from diacritizer.text.labelsets import ANY, LabelSets, exactly
from diacritizer.text.misspellings import with_dotted_ya
from diacritizer.text.normalization import normalize
from diacritizer.text.spelling import conventional, known_labels

LONGEST_LINE = 600


@dataclass(frozen=True)
class Examples:
    """Lines end to end. `symbols` and `targets` have an entry for each character, and `lengths` for each line."""

    symbols: Symbols
    targets: LabelSets
    lengths: Indices

    @classmethod
    def from_lines(cls, lines: Sequence[str], convention: bool = False) -> "Examples":
        """With `convention`, diacritics are respelled, and a forgotten one is not learnt as a bare letter."""
        return cls.labelled(lines, _in_convention if convention else lambda codes, given: (codes, exactly(given)))

    @classmethod
    def labelled(cls, lines: Sequence[str], targets: Callable[[Codes, Labels], tuple[Codes, LabelSets]]) -> "Examples":
        """`targets` takes normalized characters with their diacritics, and gives what the network should learn."""
        texts = (normalize(hide_markup("\n".join(block))) for block in in_blocks(lines))
        return cls.join([cls.from_arrays(*targets(text.codes, text.given), text.lines()) for text in texts])

    @classmethod
    def from_arrays(cls, codes: Codes, targets: LabelSets, lines: Indices) -> "Examples":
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

    def without(self, dropped: Flags) -> "Examples":
        """The same lines, without the flagged characters."""
        lengths = np.add.reduceat(~dropped, self.starts, dtype=np.int64)
        return Examples(self.symbols[~dropped], self.targets[~dropped], lengths)

    def to_bytes(self) -> bytes:
        return self.symbols.tobytes() + self.targets.tobytes()


def _in_convention(codes: Codes, given: Labels) -> tuple[Codes, LabelSets]:
    codes = with_dotted_ya(codes, given)
    return codes, known_labels(codes, conventional(codes, given))
