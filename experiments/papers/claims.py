"""What the papers report, and the verdict of a run on each claim."""

import math
from collections.abc import Iterator
from typing import Any

from diacritizer.scoring.significance import Difference
from experiments.papers.findings import HMM_RUNS, PAPER_METRICS
from experiments.papers.uncertainty import UNDECIDED, agreed, all_of, verdict

Findings = dict[str, Any]
#: The claim with its test, our figure, and the verdict.
Claim = tuple[str, str, str]

PAPER_WORDS = {"train": 560_000, "dev": 90_000, "test": 80_000}
PAPER_DER = {"lstm": (7.15, 10.50), "gru": (7.31, 10.79)}
PAPER_CATEGORIES = {"gru": (8, 11, 4, 5, 2, 1, 0), "lstm": (6, 10, 3, 5, 1, 1, 0)}
PAPER_SAVING = 18.82
#: The rows of Khorsheed's Table 2, at 10,000 and 20,000 sentences.
PAPER_CORRECTION = {"seen": (72.76, 72.80), "unseen": (72.50, 72.67)}


def with_interval(figures: dict[str, Any], metric: str) -> str:
    low, high = figures["intervals"][metric]
    return f"{figures[metric]:.2f} [{low:.2f}, {high:.2f}]"


def signed(difference: dict[str, Any]) -> str:
    return "{:+.2f} [{:+.2f}, {:+.2f}]".format(difference["points"], *difference["interval"])


def saving(timing: dict[str, Any]) -> str:
    return "{:.1f}% [{:.1f}, {:.1f}]".format(timing["saving"], *timing["saving_interval"])


def claims(findings: Findings) -> list[Claim]:
    return [*_error_rates(findings), *_epoch_times(findings), *_kinds_of_error(findings), *_correction_rates(findings)]


def between_cells(findings: Findings, gap: dict[str, Any], low: float, high: float = math.inf) -> str:
    """One seed says nothing of how far seeds differ, and they differ about as much as the cells do."""
    return verdict(gap["interval"], low, high) if len(findings["gru"]["seeds"]) > 1 else UNDECIDED


def saving_verdicts(timing: dict[str, Any]) -> tuple[str, str]:
    """On whether the GRU's epoch is shorter, and on whether it is as much shorter as the paper's."""
    interval = timing["saving_interval"]
    return verdict(interval, low=0), verdict(interval, PAPER_SAVING - 5, PAPER_SAVING + 5)


def _error_rates(findings: Findings) -> Iterator[Claim]:
    for cell, published in PAPER_DER.items():
        dev, limits = findings[cell]["dev"], dict(zip(PAPER_METRICS.values(), published, strict=True))
        yield (
            "The {} reaches {:.2f} / {:.2f} on dev, or better".format(cell.upper(), *published),
            " / ".join(with_interval(dev, metric) for metric in limits),
            all_of(verdict(dev["intervals"][metric], high=limit) for metric, limit in limits.items()),
        )
    gaps = findings["gru_less_lstm"]["forward, dev"]
    for column, where in (("der_all", "over all characters"), ("der_last", "on last characters")):
        ours = f"GRU less LSTM: {Difference(**gaps[column])}"
        yield f"The LSTM leads {where}", ours, between_cells(findings, gaps[column], low=0)
    gap = gaps["der_all"]
    yield "The GRU is comparable (within half a point)", signed(gap), between_cells(findings, gap, -0.5, 0.5)


def _epoch_times(findings: Findings) -> Iterator[Claim]:
    path, timing = next(iter(findings["timing"].items()))
    ours = f"{' and then '.join(map(saving, timing['rounds']))} on the {path} layers"
    shorter, as_published = map(agreed, zip(*map(saving_verdicts, timing["rounds"]), strict=True))
    yield "The GRU's epoch is shorter", ours, shorter
    yield f"It is {PAPER_SAVING}% shorter (within 5 points)", ours, as_published


def _kinds_of_error(findings: Findings) -> Iterator[Claim]:
    gaps, spelling = findings["error_shares"]["gru_less_lstm"].values(), findings["error_shares"]["gru_spelling"]
    yield (
        "Both make the same kinds of error (shares within 3 points)",
        f"the widest gap is {signed(max(gaps, key=lambda gap: abs(gap['points'])))}",
        all_of(between_cells(findings, gap, -3, 3) for gap in gaps),
    )
    ours = "{:.1f}% [{:.1f}, {:.1f}] of the GRU's".format(spelling["points"], *spelling["interval"])
    yield "Most errors are of shadda and tanween", ours, verdict(spelling["interval"], low=50)


def _correction_rates(findings: Findings) -> Iterator[Claim]:
    unseen = [findings[run]["unseen"] for run in HMM_RUNS]
    yield (
        "The HMM's correction rate is 72.8 at both sizes (within 3 points)",
        " and ".join(with_interval(figures, "correction_rate") for figures in unseen),
        all_of(verdict(figures["intervals"]["correction_rate"], 72.8 - 3, 72.8 + 3) for figures in unseen),
    )
    texts = [findings["hmm"][text] for text in PAPER_CORRECTION]
    points = texts[0]["correction_rate"] - texts[1]["correction_rate"]
    # The two texts are independent, so their margins add in squares.
    margin = math.hypot(*((high - low) / 2 for low, high in (text["intervals"]["correction_rate"] for text in texts)))
    seen = {"points": points, "interval": (points - margin, points + margin)}
    claim = "It is the same on seen and unseen sentences (within a point)"
    yield claim, f"{signed(seen)} on seen", verdict(seen["interval"], -1, 1)
    doubled = findings["hmm_less_hmm_small"]
    claim = "Twice the sentences add nothing (within half a point)"
    yield claim, signed(doubled), verdict(doubled["interval"], -0.5, 0.5)
