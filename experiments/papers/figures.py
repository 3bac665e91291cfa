"""The report's figures. Each shows the seeds or processes behind its means."""

from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from experiments.papers import CELLS, NETWORKS
from experiments.papers.claims import Findings, saving

COLOURS = {"gru": "#d9730d", "lstm": "#2563a8"}


def layers_label(name: str) -> str:
    return name.capitalize().replace("_", ", ")


def draw_figures(findings: Findings, folder: Path) -> None:
    drawings = {"seeds": _seeds, "epoch_times": _epoch_times, "learning_curves": _learning_curves, "sweep": _sweep}
    for name, draw in drawings.items():
        figure = Figure(figsize=(9, 3.6), layout="constrained")
        draw(figure, findings)
        for axes in figure.axes:
            axes.spines[["top", "right"]].set_visible(False)
        figure.savefig(folder / f"{name}.png", dpi=130)


def _dots(axes: Any, place: float, values: list[float], colour: str) -> None:
    axes.scatter(place + np.linspace(-0.15, 0.15, len(values) + 2)[1:-1], values, s=14, color=colour, zorder=3)


def _seeds(figure: Figure, findings: Findings) -> None:
    for axes, column, title in zip(figure.subplots(1, 2), ("der_all", "der_last"), ("all", "last"), strict=True):
        for place, name in enumerate(NETWORKS):
            colour = COLOURS[name.split("_")[0]]
            _dots(axes, place, [seed[column] for seed in findings[name]["seeds"]], colour)
            axes.hlines(findings[name][column], place - 0.25, place + 0.25, color=colour)
        axes.set_xticks(range(len(NETWORKS)), [label.replace(" ", "\n") for label in NETWORKS.values()])
        axes.set_title(f"DER on dev, {title} characters (%)")


def _epoch_times(figure: Figure, findings: Findings) -> None:
    panels = figure.subplots(1, len(findings["timing"]), squeeze=False)[0]
    for axes, (layers, timing) in zip(panels, findings["timing"].items(), strict=True):
        for place, cell in enumerate(CELLS):
            axes.bar(cell.upper(), timing[cell], color=COLOURS[cell], width=0.6)
            _dots(axes, place, [process[cell] for one in timing["rounds"] for process in one["processes"]], "black")
        axes.set_title(f"{layers_label(layers)}\nThe GRU saves {saving(timing)}", fontsize=10)
    panels[0].set_ylabel("Seconds an epoch")


def _learning_curves(figure: Figure, findings: Findings) -> None:
    loss, error = figure.subplots(1, 2)
    for axes, title, value_of in (
        (loss, "Training loss", lambda entry: entry["loss"]),
        (error, "DER on dev, letters only (%)", lambda entry: entry["dev_error"]["dev"]),
    ):
        for name, label in NETWORKS.items():
            cell, epochs = name.split("_")[0], [entry["epoch"] for entry in findings[name]["curve"]]
            values = np.array([list(map(value_of, seed["curve"][: len(epochs)])) for seed in findings[name]["seeds"]])
            axes.plot(epochs, values.mean(axis=0), "-" if name == cell else "--", color=COLOURS[cell], label=label)
            axes.fill_between(epochs, values.min(axis=0), values.max(axis=0), color=COLOURS[cell], alpha=0.2, lw=0)
        axes.set(title=title, xlabel="Epoch")
        axes.locator_params(axis="x", integer=True)
    error.legend(frameon=False)


def _sweep(figure: Figure, findings: Findings) -> None:
    corpora, lengths = (list(dict.fromkeys(row[key] for row in findings["sweep"])) for key in ("corpus", "epochs"))
    panels = figure.subplots(1, len(corpora), sharey=True, squeeze=False)[0]
    for axes, corpus in zip(panels, corpora, strict=True):
        for epochs in lengths:
            rows = [row for row in findings["sweep"] if (row["corpus"], row["epochs"]) == (corpus, epochs)]
            points, ends = (np.array([row["gru_less_lstm"][key] for row in rows]) for key in ("points", "interval"))
            widths = [str(row["width"]) for row in rows]
            axes.errorbar(widths, points, abs(ends.T - points), marker="o", capsize=4, label=f"{epochs} epochs")
        axes.axhline(0, color="grey", lw=0.8)
        axes.set(title=corpus, xlabel="Width")
        axes.margins(x=0.2)
    panels[0].set_ylabel("GRU less LSTM, points of DER")
    panels[0].legend(frameon=False)
