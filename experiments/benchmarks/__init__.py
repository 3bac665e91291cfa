"""Speed and accuracy, beside other systems."""

from pathlib import Path

HERE = Path(__file__).parent
