"""What every model file says of itself, whether it holds a network or an HMM. docs/formats.md describes it."""

import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from diacritizer.errors import DiacritizerError
from diacritizer.files import check_format
from diacritizer.schema import from_table
from diacritizer.text.alphabet import LABELS
from diacritizer.text.features import ALPHABET

MODEL_FORMAT = 2
#: Raise this if `inputs.py` or `hmm/features.py` would compute anything else for the same text.
FEATURES_VERSION = 1
#: A line network is a graph that reads one line at a time. Format 1 stored every network so.
NETWORK, LINE_NETWORK, HMM = "network", "line-network", "hmm"
#: Names among an ONNX file's metadata.
HEADER_KEY, HEAD_KEY, CHECKSUM_KEY = "diacritizer", "head", "crc32"
CHECKSUM_DIGITS = 8


@dataclass(frozen=True)
class Header:
    format: int
    kind: str
    features: int
    labels: tuple[str, ...]
    settings: dict[str, Any]
    provenance: dict[str, Any]
    alphabet: str = ALPHABET
    temperature: float = 1.0
    #: Whether a network multiplies in integers, so that lines in a batch cannot sway each other.
    quantized: bool = False


def model_header(kind: str, settings: dict[str, Any], provenance: dict[str, Any]) -> dict[str, Any]:
    return {
        "format": MODEL_FORMAT,
        "kind": kind,
        "features": FEATURES_VERSION,
        "labels": list(LABELS),
        "settings": settings,
        "provenance": provenance,
    }


def read_header(path: Path, stored: Any) -> dict[str, Any]:
    """A stored header of any released format, checked, with the keys of the present one."""
    check_format(path, "model", stored.get("format") if isinstance(stored, dict) else None, MODEL_FORMAT)
    if stored["format"] == 1:
        stored = {"kind": HMM if "emissions" in stored else LINE_NETWORK, "features": 1} | stored
    try:
        header = from_table(Header, stored, stored=True)
    except DiacritizerError as error:
        raise DiacritizerError(f"{path} has a damaged header: {error} Copy it again.") from error
    if (header.labels, header.alphabet) != (LABELS, ALPHABET):
        raise DiacritizerError(f"{path} has other labels or another alphabet than its format allows. Copy it again.")
    return stored


def with_checksum(content: bytes) -> bytes:
    """A network's file, with its last bytes replaced by the CRC-32 of all the others."""
    body = memoryview(content)[:-CHECKSUM_DIGITS]
    return bytes(body) + _checksum(body)


def has_right_checksum(content: bytes) -> bool:
    return content.endswith(_checksum(memoryview(content)[:-CHECKSUM_DIGITS]))


def _checksum(body: memoryview) -> bytes:
    return b"%08x" % zlib.crc32(body)
