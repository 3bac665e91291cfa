"""One folder for each job. The Makefile runs the scripts, and `results/` holds their committed output."""

from pathlib import Path

RESULTS = Path(__file__).with_name("results")
