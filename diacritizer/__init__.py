"""Restore the marks of Arabic text, and score the result."""

from diacritizer.errors import DiacritizerError
from diacritizer.runtime.diacritizer import Diacritizer, diacritize
from diacritizer.scoring.score import score
from diacritizer.text.buckwalter import from_buckwalter, to_buckwalter
from diacritizer.text.marks import strip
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
