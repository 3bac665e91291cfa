"""One script for each paper, model or benchmark. The Makefile runs them."""

from pathlib import Path

HERE = Path(__file__).parent
