"""HTK's observation and model files. Its label files are in `diacritizer.scoring.mlf`."""

import re
import struct
from collections.abc import Iterator, Sequence
from itertools import groupby

import numpy as np

from diacritizer.errors import DiacritizerError
from diacritizer.hmm.models import Array, ModelSet
from diacritizer.text.alphabet import Indices

_HEADER = struct.Struct(">iihh")
_FRAME_PERIOD, _FRAME_BYTES, _DISCRETE = 100_000, 2, 10
_LOG_SCALE, _IMPOSSIBLE, _SMALLEST = -2371.8, 32767, 1e-6
_TOKEN = re.compile(r'<[^>]*>|"[^"]*"|[^\s<"]+')


def pack_observations(symbols: Indices) -> bytes:
    """Our symbols count from 0, and HTK's from 1."""
    return _HEADER.pack(len(symbols), _FRAME_PERIOD, _FRAME_BYTES, _DISCRETE) + (symbols + 1).astype(">i2").tobytes()


def unpack_observations(content: bytes) -> Indices:
    frames, _, frame_bytes, kind = _HEADER.unpack_from(content.ljust(_HEADER.size, b"\0"))
    if (frame_bytes, kind) != (_FRAME_BYTES, _DISCRETE):
        raise DiacritizerError("This is not an HTK file of DISCRETE observations in one stream.")
    if len(content) != _HEADER.size + frames * _FRAME_BYTES:
        raise DiacritizerError(f"This HTK file should hold {frames} observations, and its size says otherwise.")
    return np.frombuffer(content, ">i2", offset=_HEADER.size).astype(np.int64) - 1


def format_mmf(names: Sequence[str], models: ModelSet) -> str:
    lines = ["~o <STREAMINFO> 1 1 <VECSIZE> 1 <DISCRETE>"]
    for name, transitions, emissions in zip(names, models.transitions, models.emissions, strict=True):
        lines += [f'~h "{name}"', "<BEGINHMM>", f"<NUMSTATES> {len(transitions)}"]
        for state, probabilities in enumerate(emissions, 2):
            lines += [f"<STATE> {state}", f"<NUMMIXES> {len(probabilities)}", f"<DPROB> {_scaled_logs(probabilities)}"]
        lines += [f"<TRANSP> {len(transitions)}", *(" ".join(f"{p:e}" for p in row) for row in transitions), "<ENDHMM>"]
    return "\n".join(lines) + "\n"


def parse_mmf(text: str) -> tuple[list[str], ModelSet]:
    """The models must all have the same number of states."""
    tokens = iter(_TOKEN.findall(text))
    names, transitions = [], []
    emissions: list[list[Array]] = []
    symbols = 0
    try:
        for token in map(str.upper, tokens):
            if token == "~H":
                names.append(next(tokens).strip('"'))
                emissions.append([])
            elif token == "<NUMMIXES>":
                symbols = int(next(tokens))
            elif token == "<DPROB>":
                emissions[-1].append(_probabilities(tokens, symbols))
            elif token == "<TRANSP>":
                size = int(next(tokens))
                transitions.append(np.reshape([float(next(tokens)) for _ in range(size * size)], (size, size)))
        models = ModelSet(np.stack(transitions), np.stack([np.stack(states) for states in emissions]))
    except (StopIteration, ValueError, IndexError) as error:
        raise DiacritizerError(
            "This is not a whole HTK file of discrete models with equal numbers of states."
        ) from error
    if models.entry.shape != models.emissions.shape[:2]:
        raise DiacritizerError("In this HTK model file the states and the transition matrices do not match.")
    return names, models


def _scaled_logs(probabilities: Array) -> str:
    values = np.where(probabilities > _SMALLEST, _LOG_SCALE * np.log(np.maximum(probabilities, _SMALLEST)), _IMPOSSIBLE)
    runs = [(value, len(list(run))) for value, run in groupby(values.astype(int))]
    return " ".join(f"{value}*{count}" if count > 1 else str(value) for value, count in runs)


def _probabilities(tokens: Iterator[str], count: int) -> Array:
    values: list[int] = []
    while len(values) < count:
        value, _, copies = next(tokens).partition("*")
        values += [int(value)] * min(int(copies or 1), count + 1)
    return np.where(np.equal(values, _IMPOSSIBLE), 0, np.exp(np.divide(values, _LOG_SCALE))).reshape(count)
