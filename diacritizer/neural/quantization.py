"""Weights in 8 or 4 bits, and back."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from diacritizer.text.alphabet import Floats

#: Without VNNI, x86 adds pairs of 8-bit products in 16 bits. Weights of 7 bits cannot overflow that.
LARGEST_WEIGHT = 63
#: For 16 even levels and normal values, this step in standard deviations has the least squared error.
LEVELS, LEVEL_STEP = 16, 0.335
#: An activation's range leaves this much room above the largest value in the sample.
_HEADROOM = 1.1
#: Keeps the inputs' covariance invertible, as a share of its mean variance.
_DAMPING = 0.01


@dataclass(frozen=True)
class Scales:
    """How a layer's output is held in unsigned bytes: column d is (byte - zero) × steps[d]."""

    steps: Floats
    zero: int = 128

    @classmethod
    def fitting(cls, sample: Floats, signed: bool = True) -> "Scales":
        largest = np.abs(sample).max(axis=0)
        # A unit that the sample never used may still fire.
        largest = np.maximum(largest, 0.25 * largest.mean() + 1e-6) * _HEADROOM
        return cls((largest / (127 if signed else 255)).astype(np.float32), 128 * signed)

    @classmethod
    def of_states(cls, width: int) -> "Scales":
        """A recurrent layer's state lies between -1 and 1."""
        return cls(np.full(width, 1 / 127, np.float32))

    @classmethod
    def join(cls, parts: list["Scales"]) -> "Scales":
        return cls(np.concatenate([part.steps for part in parts]))


def quantize_matrix(matrix: Floats, inputs: Floats) -> tuple[NDArray[np.int8], Floats]:
    """A (D, K) matrix as whole numbers, with a scale for each column.

    Rows are rounded one by one, and each row's error is passed on to the rows still to come, in the way that
    changes the product with the sample `inputs` (N, D) least. This is Frantar et al.'s GPTQ.
    """
    scales = np.maximum(np.abs(matrix).max(axis=0), 1e-12) / LARGEST_WEIGHT
    covariance = inputs.T.astype(np.float64) @ inputs
    covariance += np.eye(len(matrix)) * (_DAMPING * covariance.diagonal().mean() + 1e-9)
    spread = np.linalg.cholesky(np.linalg.inv(covariance))  # (D, D), lower triangular
    exact, whole = (matrix / scales).astype(np.float64), np.zeros(matrix.shape, np.int8)
    spread /= spread.diagonal().copy()
    errors = np.zeros_like(exact)
    for row in range(len(matrix)):
        wanted = exact[row] - spread[row, :row] @ errors[:row]
        whole[row] = np.rint(wanted).clip(-LARGEST_WEIGHT, LARGEST_WEIGHT)
        errors[row] = wanted - whole[row]
    return whole, scales.astype(np.float32)


def quantize_table(table: Floats) -> tuple[NDArray[np.int8], Floats]:
    """A byte for each weight, and a scale (rows, 1) for each row."""
    scales = np.maximum(np.abs(table).max(axis=1, keepdims=True), 1e-8) / np.float32(127)
    return np.rint(table / scales).astype(np.int8), scales


def pack_table(table: Floats) -> tuple[NDArray[np.uint8], NDArray[np.float16]]:
    """Each row's first half in the high bits of its bytes and its second half in the low bits; and its scale."""
    scales = LEVEL_STEP * np.sqrt(np.square(table).mean(axis=1, keepdims=True))
    # Rounding and fitting the scale take turns. A table that was unpacked is packed again with little loss.
    for _ in range(4):
        centred = np.clip(np.floor(table / (scales + 1e-12)), -LEVELS // 2, LEVELS // 2 - 1) + 0.5
        scales = (centred * table).sum(axis=1, keepdims=True) / np.square(centred).sum(axis=1, keepdims=True)
    high, low = np.split((centred + (LEVELS - 1) / 2).astype(np.uint8), 2, axis=1)
    return high * np.uint8(LEVELS) + low, scales.astype(np.float16)


def unpack_table(stored: np.ndarray, scales: np.ndarray) -> Floats:
    """The inverse of `pack_table` for unsigned bytes, and of `quantize_table` for signed ones."""
    if stored.dtype == np.uint8:
        stored = np.hstack(np.divmod(stored, LEVELS)) - np.float32((LEVELS - 1) / 2)
    return stored.astype(np.float32) * scales.astype(np.float32)
