"""The bundled model's recipe, and the figures of its card."""

from pathlib import Path

HERE = Path(__file__).parent
EVERYDAY = HERE.parents[1] / "corpora" / "everyday"
