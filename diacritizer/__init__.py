"""Restore the marks of Arabic text, and score the result."""

import os

# onnxruntime reads this once, as it is imported. Without it, it stores a device id, calls home, and hangs
# a forked child at exit. It is set here so that it also covers a program that imports onnxruntime after us.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

from diacritizer.documents.stripping import strip
from diacritizer.errors import DiacritizerError
from diacritizer.runtime.diacritizer import Diacritizer, diacritize
from diacritizer.scoring.score import score
from diacritizer.text.buckwalter import from_buckwalter, to_buckwalter
from diacritizer.version import __version__

__all__ = [
    "Diacritizer",
    "DiacritizerError",
    "__version__",
    "diacritize",
    "from_buckwalter",
    "score",
    "strip",
    "to_buckwalter",
]
