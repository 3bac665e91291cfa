"""The dev sets on which the bundled model is tuned and described."""

from diacritizer.corpus.cleaning import clean_lines
from diacritizer.corpus.evaluation import DEV_SETS
from diacritizer.runs.data import read_lines
from experiments.bundled_model import EVERYDAY


def dev_sets() -> dict[str, list[str]]:
    everyday = read_lines([str(EVERYDAY / "dev.txt")])
    return {name: clean_lines(read()) for name, read in DEV_SETS.items()} | {"everyday-dev": clean_lines(everyday)}
