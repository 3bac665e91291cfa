"""What every model file says of itself, whether it holds a network or an HMM."""

from typing import Any

from diacritizer.text.alphabet import LABELS

MODEL_FORMAT = 1
#: The name of the header among an ONNX file's metadata.
HEADER_KEY = "diacritizer"


def model_header(settings: dict[str, Any], provenance: dict[str, Any]) -> dict[str, Any]:
    return {"format": MODEL_FORMAT, "labels": list(LABELS), "settings": settings, "provenance": provenance}
