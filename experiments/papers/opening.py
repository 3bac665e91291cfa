"""What a run found, in the plain sentences that open its report."""

from experiments.papers import CELLS
from experiments.papers.claims import PAPER_CORRECTION, PAPER_DER, PAPER_SAVING, Findings, between_cells
from experiments.papers.uncertainty import FAILED, HELD, UNDECIDED


def opening(findings: Findings) -> str:
    gru, lstm = (findings[cell]["der_all"] for cell in CELLS)
    timing = next(iter(findings["timing"].values()))
    first, second = (one["saving"] for one in timing["rounds"])
    return (
        f"Our GRU gets {gru:.2f}% of characters wrong and our LSTM {lstm:.2f}%, where Moumen et al. report "
        f"{PAPER_DER['gru'][0]}% and {PAPER_DER['lstm'][0]}% on their own split. {_lead(findings)} "
        f"The GRU's epoch was {first:.0f}% shorter in one timing and {second:.0f}% in another, where the paper has "
        f"{PAPER_SAVING}% and the count of gates alone gives {timing['arithmetic_saving']:.0f}%. "
        f"Khorsheed's HMM has a correction rate of {findings['hmm']['correction_rate']:.1f}% against his "
        f"{PAPER_CORRECTION['unseen'][1]:.1f}%, but it gets {findings['hmm']['unseen']['der']:.0f}% of letters wrong."
    )


def _lead(findings: Findings) -> str:
    seeds, gap = len(findings["gru"]["seeds"]), findings["gru_less_lstm"]["forward, dev"]["der_all"]
    if seeds == 1:
        return "One seed cannot tell which cell is the more accurate."
    points = f"{abs(gap['points']):.2f} points"
    return {
        HELD: f"Over {seeds} seeds the LSTM leads, as in the paper, by {points}.",
        FAILED: f"Over {seeds} seeds it is the GRU that leads, unlike in the paper, by {points}.",
        UNDECIDED: f"Over {seeds} seeds the gap of {points} is within what another seed or text would change.",
    }[between_cells(findings, gap, low=0)]
