"""The settings of a network and of its training. The defaults are our reading of Moumen et al."""

from dataclasses import dataclass
from typing import Literal

from diacritizer.schema import at_least


@dataclass(frozen=True)
class WordSettings:
    """A level of bidirectional layers over whole words, below the letters."""

    width: int = at_least(1, 128)
    depth: int = at_least(1, 2)
    vector_size: int = at_least(1, 64)
    table_rows: int = at_least(1, 131072)
    #: How much of its word each letter is handed.
    summary_size: int = at_least(1, 96)
    learning_rate: float = at_least(0, 0.08)
    #: The share of training words that are made to look like words never seen.
    dropout: float = at_least(0, 0.04)


@dataclass(frozen=True)
class NetworkSettings:
    cell: Literal["gru", "lstm"] = "gru"
    width: int = at_least(1, 250)
    depth: int = at_least(1, 1)
    direction: Literal["forward", "backward", "both"] = "forward"
    #: How many characters on each side join a step's input.
    window: int = at_least(0, 5)
    vector_size: int = at_least(1, 10)
    #: The width of a ReLU layer before the softmax; 0 for none.
    hidden: int = at_least(0, 0)
    given_marks: bool = False
    words: WordSettings | None = None

    @property
    def table_rows(self) -> int:
        return self.words.table_rows if self.words else 0


@dataclass(frozen=True)
class TrainingSettings:
    epochs: int = at_least(1, 10)
    #: Stop after this many epochs without a better dev score.
    patience: int = at_least(1, 3)
    batch_characters: int = at_least(1, 4000)
    #: Adam's rate at its peak. It falls linearly to nothing by the last epoch's end.
    learning_rate: float = at_least(0, 0.005)
    #: The share of lines shown with common misspellings: dropped hamzas, ى for ي and back.
    misspelling: float = at_least(0, 0.0)
    layers: Literal["fused", "scan"] = "fused"
    #: "half" multiplies in 16 bits: bfloat16 with AVX-512 BF16, scaled integers with AVX2.
    precision: Literal["float32", "half"] = "float32"
    #: 0 for every core.
    threads: int = at_least(0, 0)
    #: Store the word table and LSTM weights in 8 bits.
    int8: bool = False
