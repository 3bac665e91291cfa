"""What the papers report, and whether each claim held in a run."""

from collections.abc import Iterator
from typing import Any

from diacritizer.scoring.mistakes import CATEGORIES
from diacritizer.scoring.significance import Difference

PAPER_WORDS = {"train": 560_000, "dev": 90_000, "test": 80_000}
PAPER_DER = {"lstm": (7.15, 10.50), "gru": (7.31, 10.79)}
PAPER_CATEGORIES = {"gru": (8, 11, 4, 5, 2, 1, 0), "lstm": (6, 10, 3, 5, 1, 1, 0)}
PAPER_SAVING = 18.82
#: The rows of Khorsheed's Table 2, at 10,000 and 20,000 sentences.
PAPER_CORRECTION = {"seen": (72.76, 72.80), "unseen": (72.50, 72.67)}
HMM_RUNS = ("hmm_small", "hmm")


def with_interval(figures: dict[str, Any], metric: str) -> str:
    low, high = figures["intervals"][metric]
    return f"{figures[metric]:.2f} [{low:.2f}, {high:.2f}]"


def saving(timing: dict[str, Any]) -> str:
    return "{:.1f}% [{:.1f}, {:.1f}]".format(timing["saving"], *timing["saving_interval"])


def shares(counts: dict[str, int]) -> dict[str, float]:
    return {category: 100 * count / max(sum(counts.values()), 1) for category, count in counts.items()}


def claims(findings: dict[str, Any]) -> Iterator[tuple[str, str, bool]]:
    """Each claim with its test, our figure, and whether it held."""
    for cell, (everywhere, last) in PAPER_DER.items():
        ours = " / ".join(with_interval(findings[cell]["dev"], metric) for metric in ("der_paper", "der_last_paper"))
        held = findings[cell]["der_all"] <= everywhere and findings[cell]["der_last"] <= last
        yield f"The {cell.upper()} reaches {everywhere:.2f} / {last:.2f} on dev, or better", ours, held
    for column, where in (("der_all", "over all characters"), ("der_last", "on last characters")):
        gap = Difference(**findings["gru_less_lstm"]["forward, dev"][column])
        yield f"The LSTM leads {where} (p under 0.05)", f"GRU less LSTM: {gap}", gap.points > 0 and gap.p_value < 0.05
    gap = Difference(**findings["gru_less_lstm"]["forward, dev"]["der_all"])
    yield (
        "The GRU is comparable (the interval lies under half a point)",
        f"at most {gap.interval[1]:+.2f}",
        gap.interval[1] < 0.5,
    )

    path, timing = next(iter(findings["timing"].items()))
    ours = f"{saving(timing)} on the {path} layers"
    yield "The GRU's epoch is shorter (the interval lies above zero)", ours, timing["saving_interval"][0] > 0
    yield f"It is {PAPER_SAVING}% shorter (within 5 points)", ours, abs(timing["saving"] - PAPER_SAVING) <= 5

    gru, lstm = (shares(findings[cell]["categories"]) for cell in ("gru", "lstm"))
    apart = max(abs(gru[category] - lstm[category]) for category in CATEGORIES)
    yield "Both make the same kinds of error (shares within 3 points)", f"at most {apart:.1f} apart", apart <= 3
    spelling = sum(share for category, share in gru.items() if CATEGORIES[category] == "Form/spelling")
    yield "Most errors are of shadda and tanween", f"{spelling:.0f}% of the GRU's", spelling > 50

    rates = {(run, text): findings[run][text]["correction_rate"] for run in HMM_RUNS for text in PAPER_CORRECTION}
    ours = " and ".join(with_interval(findings[run]["unseen"], "correction_rate") for run in HMM_RUNS)
    yield (
        "The HMM's correction rate is 72.8 at both sizes (within 3 points)",
        ours,
        all(abs(rates[run, "unseen"] - 72.8) <= 3 for run in HMM_RUNS),
    )
    seen = rates["hmm", "seen"] - rates["hmm", "unseen"]
    yield "It is the same on seen and unseen sentences (within a point)", f"{seen:+.2f} on seen", abs(seen) <= 1
    doubled = rates["hmm", "unseen"] - rates["hmm_small", "unseen"]
    yield "Twice the sentences add nothing (within half a point)", f"{doubled:+.2f}", abs(doubled) <= 0.5
