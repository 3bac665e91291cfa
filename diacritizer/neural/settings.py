"""The settings of a network's training. The defaults are our reading of Moumen et al."""

import os
from dataclasses import dataclass, field
from typing import Literal

from diacritizer.modelspec.network import NetworkSettings, WordSettings
from diacritizer.schema import at_least, between, share

__all__ = ["NetworkSettings", "TrainingSettings", "WordSettings"]
#: The settings that say how the finished model is stored.
STORAGE = ("int8", "int4_table")


@dataclass(frozen=True)
class TrainingSettings:
    epochs: int = between(1, 100_000, 10)
    #: Stop after this many epochs without a better dev score.
    patience: int = at_least(1, 3)
    batch_characters: int = at_least(1, 4000)
    #: Adam's rate at its peak. It falls linearly to nothing by the last epoch's end.
    learning_rate: float = at_least(0, 0.005)
    #: The word table's rate is `network.words.learning_rate` times this.
    table_rate: float = at_least(0, 1.0)
    #: At each step the dense weights shrink by this share of the learning rate.
    weight_decay: float = at_least(0, 0.0)
    #: The share of the word vectors' and the recurrent layers' outputs that each step sets to zero.
    dropout: float = between(0, 0.9, 0.0)
    #: How many characters an epoch takes from each source. By default it takes all of each, once.
    mix: dict[str, float] = field(default_factory=dict)
    #: The share of lines shown with common misspellings.
    misspelling: float = share(0.0)
    #: The share of lines in which a word such as عبد or لا is typed with no space after it.
    joined_words: float = share(0.0)
    #: The share of lines that are cut down to their first one or two words.
    fragments: float = share(0.0)
    #: The hint curriculum begins after this share of training, once the network knows the words.
    hint_curriculum_from: float = share(0.5)
    layers: Literal["fused", "scan"] = "fused"
    #: "half" multiplies in 16 bits: bfloat16 with AVX-512 BF16, scaled integers with AVX2 or AVX-512 VNNI.
    precision: Literal["float32", "half"] = "float32"
    #: 0 for every core.
    threads: int = between(0, 1024, 0)
    #: Store the word table, and all the matrices of an LSTM network, in 8 bits.
    int8: bool = False
    #: Store the word table in 4 bits.
    int4_table: bool = False


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
