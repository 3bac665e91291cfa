"""The shape of a network, as its settings file and its header both state it."""

from dataclasses import dataclass
from typing import Literal

from diacritizer.schema import at_least, between, share

# Far beyond what trains in memory, and low enough that a slip of the keyboard is named at once.
_MOST_UNITS, _MOST_LAYERS, _MOST_ROWS = 8192, 32, 100_000_000


@dataclass(frozen=True)
class WordSettings:
    """A level of bidirectional layers over whole words, below the letters."""

    width: int = between(1, _MOST_UNITS, 128)
    depth: int = between(1, _MOST_LAYERS, 2)
    vector_size: int = between(1, _MOST_UNITS, 64)
    table_rows: int = between(1, _MOST_ROWS, 131072)
    #: The size of the vector that a word passes to each of its letters.
    summary_size: int = between(1, _MOST_UNITS, 96)
    learning_rate: float = at_least(0, 0.08)
    #: Word dropout: the share of training words that are made to look like words never seen.
    dropout: float = share(0.04)


@dataclass(frozen=True)
class NetworkSettings:
    """The defaults are our reading of Moumen et al."""

    cell: Literal["gru", "lstm"] = "gru"
    width: int = between(1, _MOST_UNITS, 250)
    depth: int = between(1, _MOST_LAYERS, 1)
    direction: Literal["forward", "backward", "both"] = "forward"
    #: How many characters on each side join a step's input.
    window: int = between(0, 100, 5)
    vector_size: int = between(1, _MOST_UNITS, 10)
    #: The width of a ReLU layer before the softmax; 0 for none.
    hidden: int = between(0, _MOST_UNITS, 0)
    #: Read the diacritics that the input already has, as hints.
    given_marks: bool = False
    words: WordSettings | None = None
    #: Show the hidden layer the labels of the letters before this one in the word, so that words are decoded whole.
    whole_words: bool = False
    #: Also predict whether each letter is misspelt.
    spelling: bool = False

    @property
    def table_rows(self) -> int:
        return self.words.table_rows if self.words else 0
