"""A run's folder: its settings, provenance, predictions and scores, and comparisons between runs."""

from diacritizer.runs.comparing import compare
from diacritizer.runs.evaluating import evaluate
from diacritizer.runs.folder import open_run
from diacritizer.runs.settings_file import read_settings
from diacritizer.runs.training import train_run

__all__ = ["compare", "evaluate", "open_run", "read_settings", "train_run"]
