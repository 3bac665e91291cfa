"""What the model card says beyond accuracy: given marks, calibration, seams, and where the time goes."""

import cProfile
import json
import pstats
from pathlib import Path
from typing import Any

import click
import numpy as np
from diacritizer.runtime.pieces import pieces_of
from diacritizer.runtime.reading import Options, Reading

from diacritizer import Diacritizer, score, strip
from diacritizer.cli.main import run_command
from diacritizer.corpus.evaluation import fadel_dev, fadel_test, modern_dev, wikinews
from diacritizer.files import write_json
from diacritizer.scoring.pairing import pair_texts
from diacritizer.text.alphabet import BARE, LABEL_OF, SHADDA, is_letter
from diacritizer.text.labelsets import ANY, is_in
from diacritizer.text.marks import read_labels, write_labels
from diacritizer.text.spelling import known_labels, legal_labels

GIVEN_SHARE = 0.3
CONFIDENCE_BINS = (0, 0.5, 0.7, 0.9, 0.99, 1.01)


def given_marks(diacritizer: Diacritizer, gold: str) -> dict[str, Any]:
    """Relaxed errors on the letters that were not given, before and after giving some marks."""
    codes, labels = read_labels(gold.rstrip() + "\n")
    given = (np.random.default_rng(0).random(len(labels)) < GIVEN_SHARE) & (labels != BARE)
    alone, helped = (diacritizer(text) for text in (strip(gold), write_labels(codes, labels * given)))
    before, after = (int((pair_texts(gold, text, relaxed=True).wrong & ~given).sum()) for text in (alone, helped))
    # A given shadda may gain its vowel.
    lost = int((pair_texts(gold, helped).wrong & given & (labels != LABEL_OF[SHADDA])).sum())
    return {
        "given": int(given.sum()),
        "lost": lost,
        "errors_before": before,
        "errors_after": after,
        "fall_percent": 100 * (1 - after / before),
    }


def calibration(diacritizer: Diacritizer, gold: str) -> dict[str, Any]:
    """How often a letter is right at each level of confidence, with the gold brought to the convention."""
    confidences, rights = [], []
    for pieces in pieces_of([gold + "\n"]):
        for piece in pieces:
            reading = Reading(piece, diacritizer.model, Options(overwrite=True))
            codes = reading.normalized.codes
            known = known_labels(codes, reading.normalized.given)
            counted = is_letter(codes) & (known != ANY) & ((known & legal_labels(codes)) != 0)
            confidences.append(reading.probabilities.max(axis=1)[counted])
            rights.append(is_in(reading.labels, known)[counted])
    confidence, right = np.concatenate(confidences), np.concatenate(rights)
    bins = np.digitize(confidence, CONFIDENCE_BINS) - 1
    rows = [
        {
            "from": low,
            "share": float(np.mean(bins == n)),
            "confidence": float(confidence[bins == n].mean()),
            "right": float(right[bins == n].mean()),
        }
        for n, low in enumerate(CONFIDENCE_BINS[:-1])
    ]
    return {
        "bins": rows,
        "expected_error_points": 100 * sum(row["share"] * abs(row["confidence"] - row["right"]) for row in rows),
    }


def seams(diacritizer: Diacritizer, lines: list[str]) -> dict[str, float]:
    """Relaxed DER. Joining lines also hides where they end, so the last figure keeps the joins and has no seams."""
    gold = "\n".join(lines)
    short_runs = "\n".join(" ".join(lines[start : start + 2]) for start in range(0, len(lines), 2))
    texts = {"line_by_line": gold, "one_line": " ".join(lines), "joined_in_pairs": short_runs}
    return {name: score(gold, diacritizer(strip(text)), relaxed=True).der for name, text in texts.items()}


def network_share(diacritizer: Diacritizer, bare: str) -> float:
    with cProfile.Profile() as profile:
        diacritizer(bare)
    measured = pstats.Stats(profile).get_stats_profile()
    return 100 * measured.func_profiles["run"].cumtime / measured.total_tt


@click.command()
@click.argument("folder", type=click.Path(path_type=Path))
@click.option("--model")
def main(folder: Path, model: str | None) -> None:
    diacritizer = Diacritizer(model, wrapped=False)
    sets = {"fadel_dev": fadel_dev(), "modern_dev": modern_dev(), "fadel_test": fadel_test(), "wikinews": wikinews()}
    found = {
        "given_marks": {name: given_marks(diacritizer, "\n".join(sets[name])) for name in ("fadel_dev", "modern_dev")},
        "calibration": {name: calibration(diacritizer, "\n".join(lines)) for name, lines in sets.items()},
        "seams": seams(diacritizer, sets["fadel_dev"]),
        "percent_of_time_in_network": network_share(diacritizer, strip("\n".join(sets["fadel_dev"]))),
    }
    folder.mkdir(parents=True, exist_ok=True)
    write_json(folder / "model_checks.json", found)
    click.echo(json.dumps(found, indent=2))


if __name__ == "__main__":
    run_command(main)
