"""The reproduction of Moumen et al. and of Khorsheed."""

from pathlib import Path
from typing import Any

HERE = Path(__file__).parent
CELLS: Any = ("gru", "lstm")
NETWORKS = {
    "gru": "GRU",
    "lstm": "LSTM",
    "gru_bidirectional": "GRU, bidirectional",
    "lstm_bidirectional": "LSTM, bidirectional",
}
#: With a number, this ends the name of each run of a network but the first.
SEED_SUFFIX = "_seed"
