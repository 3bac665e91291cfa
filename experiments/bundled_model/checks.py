"""The model card's figures on the dev sets: accuracy, confidence, hints, spelling, partial vowelling and seams."""

import json
import re
from pathlib import Path
from typing import Any

import click
import numpy as np

from diacritizer import Diacritizer, score, strip
from diacritizer.cli.main import run_command
from diacritizer.display.progress import say
from diacritizer.files import join_lines, write_json
from diacritizer.runtime.analysis import analyse
from diacritizer.runtime.decoding import BEAM
from diacritizer.runtime.partial import needed_labels
from diacritizer.runtime.pipeline import Prediction, predict
from diacritizer.scoring.calibration import errors_met, reliability
from diacritizer.scoring.pairing import pair_texts
from diacritizer.text.alphabet import BARE, LABEL_OF, SHADDA, Flags, Floats, is_letter, run_starts, to_codes
from diacritizer.text.marks import read_labels, write_labels
from diacritizer.text.spelling import conventional, unfinished
from experiments.bundled_model.dev_sets import dev_sets

GIVEN_SHARE = 0.3
CONFIDENCE_EDGES = (0, 0.5, 0.7, 0.85, 0.95, 0.99, 1)


def accuracy(gold: str, marked: str) -> dict[str, Any]:
    scores = {"relaxed": score(gold, marked, relaxed=True), "strict": score(gold, marked)}
    return {count: {"der": one.der, "wer": one.wer} for count, one in scores.items()}


def confidence(gold: str, prediction: Prediction) -> dict[str, Any]:
    """A word is right if the relaxed count finds no error in it.

    No reading can match a word whose gold has forgotten a diacritic, so the figures are also given without those.
    """
    said = np.array([word.confidence for word in analyse(prediction).words])
    right = np.array([_right_words(gold, prediction.edits(rank).apply(prediction.prose)) for rank in range(BEAM)])
    codes, labels = read_labels(gold)
    forgotten = _any_in_word(unfinished(codes, conventional(codes, labels)), is_letter(codes))
    return _calibration(said, right) | {"complete_gold": _calibration(said[~forgotten], right[:, ~forgotten])}


def _calibration(said: Floats, right_by_rank: Flags) -> dict[str, Any]:
    right, *others = right_by_rank
    return {
        "words": len(said),
        "bins": [vars(row) for row in reliability(said, right, CONFIDENCE_EDGES)],
        "errors_met": {f"{share:.0%}": errors_met(said, right, share) for share in (0.1, 0.2)},
        "right_among_alternatives": float(np.any(others, axis=0)[~right].mean()),
    }


def hints(diacritizer: Diacritizer, gold: str, unhinted: str) -> dict[str, Any]:
    """Errors on the letters that were not given, before and after giving some diacritics at random."""
    codes, labels = read_labels(gold)
    given = (np.random.default_rng(0).random(len(labels)) < GIVEN_SHARE) & (labels != BARE)
    hinted = diacritizer(write_labels(codes, labels * given))

    def fall(relaxed: bool) -> dict[str, float]:
        before, after = (int((pair_texts(gold, text, relaxed).wrong & ~given).sum()) for text in (unhinted, hinted))
        return {"errors_before": before, "errors_after": after, "fall_percent": 100 * (1 - after / before)}

    lost = pair_texts(gold, hinted).wrong & given & (labels != LABEL_OF[SHADDA])  # a given shadda may gain its vowel
    return {"lost": int(lost.sum()), "strict": fall(relaxed=False), "relaxed": fall(relaxed=True)}


def spelling(diacritizer: Diacritizer, gold: str) -> dict[str, Any]:
    """A third of the lines each lose every hamza on an alef, write every last ة as ه, and write every last ي as ى.

    The others stay as they are. The last two figures are of the text with no such misspellings.
    """
    right, rng, lines = strip(gold), np.random.default_rng(0), strip(gold).splitlines()
    for pattern, typed in (("[أإآ]", "ا"), (r"ة\b", "ه"), (r"ي\b", "ى")):
        lines = [re.sub(pattern, typed, line) if rng.random() < 1 / 3 else line for line in lines]
    wrong = join_lines(lines)
    meant, typed_codes, fixed, harmed = (
        to_codes(text)
        for text in (right, wrong, *(strip(diacritizer(one, fix_spelling=True)) for one in (wrong, right)))
    )
    mended = int(((fixed != typed_codes) & (fixed == meant)).sum())
    return {
        "precision": mended / (fixed != typed_codes).sum(),
        "recall": mended / (typed_codes != meant).sum(),
        "der_misspelt": score(gold, write_labels(meant, read_labels(diacritizer(wrong))[1]), relaxed=True).der,
        "changed_in_right_text": int((harmed != meant).sum()),
        "words": int(run_starts(is_letter(meant)).sum()),
    }


def partial_vowelling(diacritizer: Diacritizer, gold: str, prediction: Prediction) -> dict[str, Any]:
    """The rule picks from the gold's diacritics, and the model, as a reader, restores the rest of each stem.

    The controls give it no diacritics, and as many at random.
    """
    codes, labels = read_labels(gold)
    labels, letters = conventional(codes, labels), is_letter(codes)
    sure = np.ones(len(codes), np.float32)
    sure[letters] = prediction.readings.probabilities[0, is_letter(prediction.text.codes)]
    needed = needed_labels(codes, labels, sure)
    chance = np.count_nonzero(needed) / np.count_nonzero(labels)
    shown = {
        "rule": needed,
        "random": labels * (np.random.default_rng(0).random(len(labels)) < chance),
        "none": np.zeros_like(labels),
    }
    written = read_labels(diacritizer(strip(gold), partial=True))[1]
    return {
        "share_of_letters": np.count_nonzero(written) / letters.sum(),
        "stem_wer": {
            name: score(gold, diacritizer(write_labels(codes, marks)), relaxed=True).wer_no_ending
            for name, marks in shown.items()
        },
    }


def seams(diacritizer: Diacritizer, lines: list[str]) -> dict[str, float]:
    """Relaxed DER. Joining lines also hides where they end, so the control keeps the joins and has few seams."""
    pairs = "\n".join(" ".join(lines[start : start + 2]) for start in range(0, len(lines), 2))
    texts = {"one_line": " ".join(lines), "joined_in_pairs": pairs}
    return {name: score(lines, diacritizer(strip(text)), relaxed=True).der for name, text in texts.items()}


def _right_words(gold: str, marked: str) -> Flags:
    pair = pair_texts(gold, marked, relaxed=True)
    return ~_any_in_word(pair.wrong, pair.letters)


def _any_in_word(flags: Flags, letters: Flags) -> Flags:
    return np.logical_or.reduceat(flags, np.flatnonzero(run_starts(letters)))


@click.command()
@click.argument("folder", type=click.Path(path_type=Path))
@click.option("--model")
def main(folder: Path, model: str | None) -> None:
    diacritizer, sets = Diacritizer(model, threads=2, format="text", wrapped=False), dev_sets()
    figures: dict[str, Any] = {"model": diacritizer.model.checksum}
    for name, lines in sets.items():
        say(f"Checking {name}")
        gold = join_lines(lines)
        prediction = predict(strip(gold), diacritizer.model, diacritizer.options(), BEAM)
        figures[name] = accuracy(gold, prediction.marked) | {
            "confidence": confidence(gold, prediction),
            "hints": hints(diacritizer, gold, prediction.marked),
        }
        if name != "classical-dev":
            figures[name]["partial"] = partial_vowelling(diacritizer, gold, prediction)
            figures[name]["spelling"] = spelling(diacritizer, gold) if diacritizer.model.reads_spelling else None
    figures["seams"] = seams(diacritizer, sets["classical-dev"])
    folder.mkdir(parents=True, exist_ok=True)
    write_json(folder / "model_checks.json", figures)
    click.echo(json.dumps(figures, indent=2))


if __name__ == "__main__":
    run_command(main)
