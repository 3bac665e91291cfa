"""The reproduction of Moumen et al. and of Khorsheed."""

from pathlib import Path

HERE = Path(__file__).parent
