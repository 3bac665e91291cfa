"""The settings of a network and of its training. The defaults are our reading of Moumen et al."""

from dataclasses import dataclass
from typing import Literal

from diacritizer.modelspec.network import NetworkSettings, WordSettings
from diacritizer.schema import at_least

__all__ = ["NetworkSettings", "TrainingSettings", "WordSettings"]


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
