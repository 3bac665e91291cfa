"""Write the report: our figures beside the papers'."""

from pathlib import Path
from typing import Any

from diacritizer.display.tables import markdown
from diacritizer.files import write_file, write_json
from diacritizer.scoring.mistakes import CATEGORIES
from diacritizer.scoring.significance import METHOD, Difference
from experiments.papers import claims as paper
from experiments.papers.claims import saving, shares, with_interval
from experiments.papers.figures import NETWORKS, draw_epoch_times, draw_learning_curves

Findings = dict[str, Any]


def write_report(folder: Path, findings: Findings, caveat: str) -> None:
    write_json(folder / "papers.json", findings)
    draw_epoch_times(findings, folder / "epoch_times.png")
    draw_learning_curves(findings, folder / "learning_curves.png")
    made = findings["provenance"]
    verdicts = [[claim, ours, "held" if held else "did not hold"] for claim, ours, held in paper.claims(findings)]
    sections = [
        "# Two papers, reproduced",
        *([f"**{caveat}**"] if caveat else []),
        f"Trained on {', '.join(findings['data']['sources'])}, on the {made['device']} of a machine with "
        f"{made['hardware']['processor']}, {made['threads']} threads, in float32. Figures are percentages. "
        f"Brackets hold intervals ({METHOD}). They cover the choice of text, and not of the training seed. "
        "`docs/choices.md` lists what the papers left open, and `papers.json` holds every figure with its signature.",
        "## The claims",
        markdown([["Claim, and our test of it", "Ours", "Verdict"], *verdicts]),
        "## Moumen et al.: GRU against LSTM",
        *_data(findings),
        *_error_rates(findings),
        *_categories(findings),
        *_epoch_times(findings),
        "### Learning curves",
        "![Training loss and dev error by epoch](learning_curves.png)",
        "## Khorsheed: one HMM for each diacritic",
        *_correction_rates(findings),
        "## All systems on one test set",
        markdown(one_test_set(findings)),
        "The correction rate counts spaces and lets labels slide to match, so it is kinder than 100 less DER.",
    ]
    write_file(folder / "report.md", "\n\n".join(sections) + "\n")


def one_test_set(findings: Findings) -> list[list[str]]:
    rows = [["System", "DER, letters", "WER", "DER, paper's count", "Last, paper's count", "Correction rate"]]
    for name, label in (NETWORKS | {"hmm": "HMM"}).items():
        test = findings[name]["test"]
        plain = [f"{test[metric]:.2f}" for metric in ("wer", "der_paper", "der_last_paper")]
        rows.append([label, with_interval(test, "der"), *plain, with_interval(test, "correction_rate")])
    return rows


def _data(findings: Findings) -> list[str]:
    parts = findings["data"]["parts"]
    rows = [
        ["Words", "Training", "Dev", "Test"],
        ["Paper", *(f"{words:,}" for words in paper.PAPER_WORDS.values())],
        ["Ours", *(f"{parts[part]['words']:,}" for part in paper.PAPER_WORDS)],
    ]
    return ["### Table II: data", markdown(rows)]


def _error_rates(findings: Findings) -> list[str]:
    rows = [["Network", "Paper, all / last", "Ours, all", "Ours, last", "Letters only, all / last"]]
    for name, label in NETWORKS.items():
        dev, published = findings[name]["dev"], " / ".join(f"{der:.2f}" for der in paper.PAPER_DER.get(name, ()))
        rows.append(
            [
                label,
                published,
                with_interval(dev, "der_paper"),
                with_interval(dev, "der_last_paper"),
                f"{dev['der']:.2f} / {dev['der_last']:.2f}",
            ]
        )
    gaps = [
        [where, *(str(Difference(**gap)) for gap in columns.values())]
        for where, columns in findings["gru_less_lstm"].items()
    ]
    return [
        "### Table III: DER on dev",
        markdown(rows),
        "The paper's count takes in every character of every token. The bidirectional rows are a second experiment "
        "of ours. Paired on the same lines, the GRU's DER less the LSTM's is:",
        markdown([["Networks and text", "All", "Last"], *gaps]),
    ]


def _categories(findings: Findings) -> list[str]:
    rows = [["Group", "Category", "GRU, paper", "GRU, ours", "LSTM, paper", "LSTM, ours"]]
    columns = [
        counts
        for cell, published in paper.PAPER_CATEGORIES.items()
        for counts in (dict(zip(CATEGORIES, published, strict=True)), findings[cell]["categories"])
    ]
    for category, group in CATEGORIES.items():
        rows.append(
            [group, category, *(f"{counts[category]:,} ({shares(counts)[category]:.0f}%)" for counts in columns)]
        )
    rows.append(["Overall", "", *(f"{sum(counts.values()):,}" for counts in columns)])
    method = "The paper sorted a sample by eye. We sort every wrong word on dev, by the rules in `docs/metrics.md`."
    return ["### Tables IV and V: errors by category", markdown(rows), method]


def _epoch_times(findings: Findings) -> list[str]:
    rows = [["Layers", "GRU, s", "LSTM, s", "The GRU saves"], ["Paper", "", "", f"{paper.PAPER_SAVING}%"]]
    for layers, timing in findings["timing"].items():
        rows.append(
            [
                f"{layers.capitalize()}, {timing['batches']} batches in turn",
                f"{timing['gru']:.1f}",
                f"{timing['lstm']:.1f}",
                saving(timing),
            ]
        )
    for label, suffix in (("The training runs", ""), ("The bidirectional runs", "_bidirectional")):
        gru, lstm = (findings[cell + suffix]["epoch_seconds"] for cell in ("gru", "lstm"))
        rows.append([f"{label}, whole epochs", f"{gru:.1f}", f"{lstm:.1f}", f"{100 * (1 - gru / lstm):.1f}%"])
    method = (
        "Both cells have the same width and threads. Where they took turns, they had the same batches, and the time is "
        "scaled to an epoch. No time includes word2vec, compiling or dev. "
        "The scan layers are the ones to set beside the paper's."
    )
    return ["### Figure 2: time for an epoch", "![Seconds an epoch](epoch_times.png)", markdown(rows), method]


def _correction_rates(findings: Findings) -> list[str]:
    sizes = [f"{findings[run]['settings']['hmm']['sentences']:,}" for run in paper.HMM_RUNS]
    rows = [
        [
            "Test sentences",
            "Paper, 10,000",
            f"Ours, {sizes[0]}",
            "Paper, 20,000",
            f"Ours, {sizes[1]}",
            f"DER, {sizes[1]}",
        ]
    ]
    for text, published in paper.PAPER_CORRECTION.items():
        pairs = [
            (f"{rate:.2f}", with_interval(findings[run][text], "correction_rate"))
            for rate, run in zip(published, paper.HMM_RUNS, strict=True)
        ]
        rows.append(
            [
                f"{findings['hmm'][text]['sentences']:,} {text}",
                *pairs[0],
                *pairs[1],
                f"{findings['hmm'][text]['der']:.2f}",
            ]
        )
    return [
        "### Table 2: correction rate by training sentences",
        markdown(rows),
        "On the unseen sentences, as HResults would put it:",
        f"```\n{findings['hmm']['unseen']['summary']}\n```",
    ]
