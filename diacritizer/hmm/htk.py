"""HTK's observation and model files. Its label files are in `diacritizer.scoring.mlf`."""

import struct
from collections.abc import Sequence
from itertools import groupby

import numpy as np

from diacritizer.errors import DiacritizerError
from diacritizer.files import BYTE_ORDER_MARK
from diacritizer.hmm.mmf_parser import IMPOSSIBLE, LOG_SCALE, MmfParser
from diacritizer.hmm.models import Array, ModelSet
from diacritizer.scoring.htk_strings import quote
from diacritizer.text.alphabet import Indices

_HEADER = struct.Struct(">iihh")  # frames, frame period, bytes in a frame, kind
_FRAME_PERIOD, _FRAME_BYTES, _DISCRETE = 100_000, 2, 10
_HAS_CHECKSUM, _CHECKSUM_BYTES = 0x1000, 2
_SMALLEST_PROBABILITY = 1e-6


def pack_observations(symbols: Indices) -> bytes:
    """The bytes of a DISCRETE observation file, for symbols (T,) that count from 0. HTK's count from 1."""
    return _HEADER.pack(len(symbols), _FRAME_PERIOD, _FRAME_BYTES, _DISCRETE) + (symbols + 1).astype(">i2").tobytes()


def unpack_observations(content: bytes) -> Indices:
    """The symbols (T,) of a DISCRETE observation file, counted from 0.

    The checksum that HTK appends by default is passed over, not verified.

    Raises:
        DiacritizerError: If the file is of another kind, of the wrong size, or has a symbol below 1.
    """
    frames, _, frame_bytes, kind = _HEADER.unpack_from(content.ljust(_HEADER.size, b"\0"))
    if (frame_bytes, kind & ~_HAS_CHECKSUM) != (_FRAME_BYTES, _DISCRETE):
        raise DiacritizerError("This is not an HTK file of DISCRETE observations in one stream.")
    checksum_bytes = _CHECKSUM_BYTES if kind & _HAS_CHECKSUM else 0
    if frames < 0 or len(content) != _HEADER.size + frames * _FRAME_BYTES + checksum_bytes:
        raise DiacritizerError(f"This HTK file should hold {frames} observations, and its size says otherwise.")
    symbols = np.frombuffer(content, ">i2", frames, _HEADER.size).astype(np.int64) - 1
    if (symbols < 0).any():
        raise DiacritizerError("This HTK file has an observation below 1, where HTK's symbols count from 1.")
    return symbols


def format_mmf(names: Sequence[str], models: ModelSet) -> str:
    """The text of a master macro file (MMF) that defines the models, one under each name."""
    lines = ["~o <STREAMINFO> 1 1 <VECSIZE> 1 <DISCRETE>"]
    for name, transitions, emissions in zip(names, models.transitions, models.emissions, strict=True):
        lines += [f"~h {quote(name)}", "<BEGINHMM>", f"<NUMSTATES> {len(transitions)}"]
        for state, probabilities in enumerate(emissions, 2):
            lines += [f"<STATE> {state}", f"<NUMMIXES> {len(probabilities)}", f"<DPROB> {_scaled_logs(probabilities)}"]
        lines += [f"<TRANSP> {len(transitions)}", *(" ".join(f"{p:e}" for p in row) for row in transitions), "<ENDHMM>"]
    return "\n".join(lines) + "\n"


def parse_mmf(text: str) -> tuple[list[str], ModelSet]:
    """The names and models of a master macro file. Each model gets a copy of a tied state (~s) or transitions (~t).

    Raises:
        DiacritizerError: If the file is damaged, has a macro of another kind, or has models that are not all
            discrete with the same numbers of states and symbols.
    """
    return MmfParser(text.removeprefix(BYTE_ORDER_MARK)).parse()


def _scaled_logs(probabilities: Array) -> str:
    """DPROB values, with `v*n` for n copies of v."""
    logs = LOG_SCALE * np.log(np.maximum(probabilities, _SMALLEST_PROBABILITY))
    values = np.where(probabilities > _SMALLEST_PROBABILITY, logs, IMPOSSIBLE)
    runs = [(value, len(list(run))) for value, run in groupby(values.astype(int))]
    return " ".join(f"{value}*{count}" if count > 1 else str(value) for value, count in runs)
