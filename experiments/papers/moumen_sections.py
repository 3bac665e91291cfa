"""The report's sections on Moumen et al."""

import statistics
from collections import defaultdict
from typing import Any

from diacritizer.display.tables import markdown
from diacritizer.runs.sweeps import mean_and_spread
from diacritizer.scoring.mistakes import CATEGORIES
from diacritizer.scoring.significance import Difference
from experiments.papers import CELLS, NETWORKS
from experiments.papers import claims as paper
from experiments.papers.claims import Findings, saving, signed, with_interval
from experiments.papers.figures import layers_label
from experiments.papers.uncertainty import FAILED, HELD, UNDECIDED, verdict

_LEADER = {HELD: "LSTM", FAILED: "GRU", UNDECIDED: UNDECIDED}


def sections(findings: Findings) -> list[str]:
    parts = _data, _error_rates, _categories, _epoch_times, _training, _sweep
    return [paragraph for part in parts for paragraph in part(findings)]


def _data(findings: Findings) -> list[str]:
    parts = findings["data"]["parts"]
    rows = [
        ["Words", "Training", "Dev", "Test"],
        ["Paper", *(f"{words:,}" for words in paper.PAPER_WORDS.values())],
        ["Ours", *(f"{parts[part]['words']:,}" for part in paper.PAPER_WORDS)],
    ]
    return ["### Table II: data", markdown(rows)]


def _error_rates(findings: Findings) -> list[str]:
    rows = [["Network", "Paper, all / last", "Seeds", "Ours, all", "Ours, last", "Letters only, all / last"]]
    for name, label in NETWORKS.items():
        dev, published = findings[name]["dev"], " / ".join(f"{der:.2f}" for der in paper.PAPER_DER.get(name, ()))
        ours = with_interval(dev, "der_paper"), with_interval(dev, "der_last_paper")
        rows.append(
            [label, published, str(len(findings[name]["seeds"])), *ours, f"{dev['der']:.2f} / {dev['der_last']:.2f}"]
        )
    gaps = [
        [where, *(str(Difference(**gap)) for gap in columns.values())]
        for where, columns in findings["gru_less_lstm"].items()
    ]
    return [
        "### Table III: DER on dev",
        markdown(rows),
        "![DER on dev: a dot for each seed, and a line at their mean](seeds.png)",
        "The paper's count takes in every character of every token. The bidirectional rows are a second experiment "
        "of ours. Paired on the same lines and seeds, the GRU's DER less the LSTM's is:",
        markdown([["Networks and text", "All", "Last"], *gaps]),
    ]


def _categories(findings: Findings) -> list[str]:
    rows = [["Group", "Category", "GRU, paper", "GRU, ours", "LSTM, paper", "LSTM, ours"]]
    columns = [
        counts
        for cell, published in paper.PAPER_CATEGORIES.items()
        for counts in (dict(zip(CATEGORIES, published, strict=True)), findings[cell]["categories"])
    ]
    totals = [sum(counts.values()) for counts in columns]
    for category, group in CATEGORIES.items():
        shown = zip((counts[category] for counts in columns), totals, strict=True)
        rows.append([group, category, *(f"{count:,.0f} ({count / max(total, 1):.0%})" for count, total in shown)])
    rows.append(["Overall", "", *(f"{total:,.0f}" for total in totals)])
    method = "The paper sorted a sample by eye. We sort every wrong word on dev, by the rules in `docs/metrics.md`."
    return ["### Tables IV and V: errors by category", markdown(rows), method]


def _epoch_times(findings: Findings) -> list[str]:
    timings = {layers_label(name): timing for name, timing in findings["timing"].items()}
    rows = [["Layers", "Round", "GRU, s", "LSTM, s", "The GRU saves", "Shorter", f"By {paper.PAPER_SAVING}%"]]
    rows += [
        [label, str(number), *(f"{one[cell]:.1f}" for cell in CELLS), saving(one), *paper.saving_verdicts(one)]
        for label, timing in timings.items()
        for number, one in enumerate(timing["rounds"], 1)
    ]
    parts = [["Layers", "Both rounds", "Arithmetic", "The machine and the code"]]
    parts += [
        [label, saving(one), f"{one['arithmetic_saving']:.1f}%", f"{one['saving'] - one['arithmetic_saving']:+.1f}"]
        for label, one in timings.items()
    ]
    first = next(iter(timings.values()))
    return [
        "### Figure 2: time for an epoch",
        "![Seconds an epoch: a dot for each process](epoch_times.png)",
        markdown(rows),
        f"One round is timed before the training and one after it. A round is {len(first['rounds'][0]['processes'])} "
        f"new processes. In each, the cells take turns on the same {first['batches']} batches, in float32 on one "
        f"thread, and their {first['clock']} time is scaled to an epoch. No time includes word2vec, compiling or dev. "
        "An interval says where the mean of as many new processes should fall on this machine, from the spread of "
        "both rounds. A verdict counts only if both rounds give it. The scan layers are the ones to set beside the "
        "paper's.",
        "Three gates against four save a fixed share of the multiplications on any machine. The rest depends on the "
        "machine and the code: on the overhead that both cells pay at each step, on the GRU's two recurrent products "
        "where the LSTM has one, and on whether the weights fit the cache.",
        markdown(parts),
    ]


def _training(findings: Findings) -> list[str]:
    rows = [["Network", "Learning rate", "Epochs", "Best epoch, by seed", "The last epoch changed dev error by"]]
    for name, label in NETWORKS.items():
        training = findings[name]["settings"]["training"]
        errors = [[entry["dev_error"]["dev"] for entry in seed["curve"]] for seed in findings[name]["seeds"]]
        best = ", ".join(str(curve.index(min(curve)) + 1) for curve in errors)
        change = statistics.mean(curve[-1] - curve[-2:][0] for curve in errors)
        rows.append([label, f"{training['learning_rate']:g}", str(training["epochs"]), best, f"{change:+.2f}"])
    tried: dict[float, dict[str, str]] = defaultdict(dict)
    for run in findings["learning_rates"]:
        tried[run["learning_rate"]][run["cell"]] = f"{run['der_all']:.2f}"
    rates = [[f"{rate:g}", *(tried[rate].get(cell, "") for cell in CELLS)] for rate in sorted(tried)]
    return [
        "### Training",
        "![Training loss and dev error by epoch: the mean, and the range over seeds](learning_curves.png)",
        markdown(rows),
        "The project chose each cell's learning rate by DER on dev, with another seed (`make learning-rates`):",
        markdown([["Learning rate", "GRU", "LSTM"], *rates]),
    ]


def _sweep(findings: Findings) -> list[str]:
    sweep, settings = findings["sweep"], findings["gru"]["settings"]
    rows = [["Corpus", "Width", "Epochs", "GRU", "LSTM", "GRU less LSTM", "Leader"]]
    for row in sweep:
        spreads = (mean_and_spread(row[cell]) for cell in CELLS)
        gap = row["gru_less_lstm"]
        leader = _LEADER[verdict(gap["interval"], low=0)]
        rows.append([row["corpus"], str(row["width"]), str(row["epochs"]), *spreads, signed(gap), leader])
    return [
        "### How the lead moves with width and training length",
        f"These figures are the project's sweep (`make sweep`): DER on dev, with the standard deviation over "
        f"{len(sweep[0]['gru'])} seeds. Averaged over the other settings, the GRU's DER less the LSTM's is "
        f"{_trend(sweep, 'width', 'at a width of {}')}. It is {_trend(sweep, 'epochs', 'after {} epochs')}. "
        f"In this report's own runs, at a width of {settings['network']['width']} and "
        f"{settings['training']['epochs']} epochs, it is "
        f"{findings['gru_less_lstm']['forward, dev']['der_all']['points']:+.2f}. The sweep keeps each cell's learning "
        "rate, which was chosen for the paper's width and the longer training.",
        "![The GRU's DER less the LSTM's, by width and epochs](sweep.png)",
        markdown(rows),
    ]


def _trend(sweep: list[dict[str, Any]], setting: str, phrase: str) -> str:
    gaps = defaultdict(list)
    for row in sweep:
        gaps[row[setting]].append(row["gru_less_lstm"]["points"])
    *others, last = (f"{statistics.mean(points):+.2f} {phrase.format(value)}" for value, points in gaps.items())
    return f"{', '.join(others)} and {last}" if others else last
