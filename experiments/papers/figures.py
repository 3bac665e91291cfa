"""The report's two figures."""

from pathlib import Path
from typing import Any

from matplotlib.figure import Figure

COLOURS = {"gru": "#d9730d", "lstm": "#2563a8"}
NETWORKS = {
    "gru": "GRU",
    "lstm": "LSTM",
    "gru_bidirectional": "GRU, bidirectional",
    "lstm_bidirectional": "LSTM, bidirectional",
}


def draw_epoch_times(findings: dict[str, Any], path: Path) -> None:
    figure = Figure(figsize=(7, 3.6), layout="constrained")
    panels = figure.subplots(1, len(findings["timing"]), sharey=True, squeeze=False)[0]
    for axes, (layers, timing) in zip(panels, findings["timing"].items(), strict=True):
        bars = axes.bar(
            [cell.upper() for cell in COLOURS],
            [timing[cell] for cell in COLOURS],
            color=list(COLOURS.values()),
            width=0.6,
        )
        axes.bar_label(bars, fmt="%.1f s")
        axes.set_title(f"{layers.capitalize()} layers: the GRU saves {timing['saving']:.1f}%", fontsize=11)
        axes.margins(y=0.12)
        axes.spines[["top", "right"]].set_visible(False)
    panels[0].set_ylabel("Seconds an epoch")
    figure.savefig(path, dpi=130)


def draw_learning_curves(findings: dict[str, Any], path: Path) -> None:
    figure = Figure(figsize=(9, 3.6), layout="constrained")
    loss, error = figure.subplots(1, 2)
    for name, label in NETWORKS.items():
        curve, cell = findings[name]["curve"], name.split("_")[0]
        epochs = [entry["epoch"] for entry in curve]
        style: dict[str, Any] = {
            "label": label,
            "color": COLOURS[cell],
            "linestyle": "-" if name == cell else "--",
            "marker": ".",
        }
        loss.plot(epochs, [entry["loss"] for entry in curve], **style)
        error.plot(epochs, [entry["dev_error"]["dev"] for entry in curve], **style)
    for axes, title in ((loss, "Training loss"), (error, "DER on dev, letters only (%)")):
        axes.set(title=title, xlabel="Epoch")
        axes.locator_params(axis="x", integer=True)
        axes.spines[["top", "right"]].set_visible(False)
    error.legend(frameon=False)
    figure.savefig(path, dpi=130)
