"""Write the report: our figures beside the papers'."""

from pathlib import Path

from diacritizer.display.tables import markdown
from diacritizer.files import write_file, write_json
from diacritizer.scoring.significance import RESAMPLES
from experiments.papers import NETWORKS, moumen_sections
from experiments.papers import claims as paper
from experiments.papers.claims import Findings, with_interval
from experiments.papers.figures import draw_figures
from experiments.papers.findings import HMM_RUNS
from experiments.papers.opening import opening


def write_report(folder: Path, findings: Findings, caveat: str) -> None:
    write_json(folder / "papers.json", findings)
    draw_figures(findings, folder)
    sections = [
        "# Two papers, reproduced",
        *([f"**{caveat}**"] if caveat else []),
        opening(findings),
        "## The claims",
        markdown([["Claim, and our test of it", "Ours", "Verdict"], *map(list, paper.claims(findings))]),
        *_method(findings),
        "## Moumen et al.: GRU against LSTM",
        *moumen_sections.sections(findings),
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


def _method(findings: Findings) -> list[str]:
    made, precision = findings["provenance"], findings["gru"]["settings"]["training"]["precision"]
    return [
        "Figures are percentages, and brackets hold 95% intervals. A claim held if its whole interval meets the test, "
        "did not hold if none of it does, and is otherwise undecided. A network's figure is the mean over its seeds. "
        f"Each of {RESAMPLES:,} draws resamples the lines and adds the seeds' error from Student's t, so the interval "
        "covers both. With one seed it covers the text alone, and every comparison of the cells' errors is undecided.",
        f"The systems trained on {', '.join(findings['data']['sources'])}, on the {made['device']} of a machine with "
        f"{made['hardware']['processor']}, in {precision} precision. `docs/choices.md` lists what the papers left "
        "open, and `papers.json` holds every figure with its signature.",
    ]


def _correction_rates(findings: Findings) -> list[str]:
    sizes = [f"{findings[run]['settings']['hmm']['sentences']:,}" for run in HMM_RUNS]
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
            for rate, run in zip(published, HMM_RUNS, strict=True)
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
