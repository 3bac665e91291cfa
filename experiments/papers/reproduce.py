"""Reproduce both papers: `make reproduce`. A stage that has finished is skipped the next time."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import click

from diacritizer.cli.main import run_command
from diacritizer.display.progress import say
from diacritizer.files import write_json
from diacritizer.runs import read_settings
from diacritizer.runs.data import load_split
from diacritizer.runs.settings import RunSettings
from experiments import RESULTS
from experiments.papers import HERE, SEED_SUFFIX
from experiments.papers.epoch_timing import Round, time_round, timed_settings, timing_figures
from experiments.papers.findings import gather
from experiments.papers.report import write_report
from experiments.papers.sweeps import FIGURES
from experiments.papers.workers import processes, train_all, worker_count

#: The second experiment is not the paper's, and more of it would leave little of the hour to spare.
MOST_BIDIRECTIONAL_SEEDS = 3


def paper_settings(seeds: int = 1) -> dict[str, RunSettings]:
    """By the name of each run's folder: `gru`, `gru_seed1` and so on."""
    forward, both, hmm = (read_settings(HERE / f"{name}.toml") for name in ("moumen", "bidirectional", "khorsheed"))
    networks = {cell: (one, seeds) for cell, one in forward.items()}
    networks |= {f"{cell}_bidirectional": (one, min(seeds, MOST_BIDIRECTIONAL_SEEDS)) for cell, one in both.items()}
    return {
        name + f"{SEED_SUFFIX}{number}" * bool(number): replace(one, seed=one.seed + number)
        for name, (one, count) in networks.items()
        for number in range(count)
    } | dict(zip(("hmm_small", "hmm"), hmm.values(), strict=True))


def reproduce(
    folder: Path, settings: dict[str, RunSettings], device: str, paths: Sequence[str], caveat: str = ""
) -> dict:
    """`paths` names the kinds of layers to time. They are timed before the training, and again after it."""
    timed, workers = timed_settings(settings, paths), worker_count(device)
    with processes(workers) as pool:
        say("Preparing the corpus.")
        (split, _), *_ = pool.map(load_split, [settings["gru"].data] * workers)  # each worker keeps it for its runs
        split.write_documents(folder / "corpus")
        first = _kept_round(folder / "timing-1.json", timed, split.train, device)
        runs = train_all(pool, settings, folder / "runs", device)
    second = _kept_round(folder / "timing-2.json", timed, split.train, device)
    timing = {name: timing_figures([first[name], second[name]], one.network, device) for name, one in timed.items()}
    say("Scoring and writing the report.")
    sweeps = {name: json.loads((RESULTS / f"{name}.json").read_bytes()) for name in FIGURES}
    findings = gather(runs, split, timing) | sweeps
    write_report(folder, findings, caveat)
    say(f"The report is {folder / 'report.md'}.")
    return findings


def _kept_round(path: Path, timed: Mapping[str, RunSettings], lines: list[str], device: str) -> dict[str, Round]:
    of_what = json.loads(json.dumps({"device": device} | {name: one.record() for name, one in timed.items()}))
    if not path.exists() or json.loads(path.read_bytes())["settings"] != of_what:
        write_json(path, {"settings": of_what, "seconds": time_round(timed, lines, device)})
    return json.loads(path.read_bytes())["seconds"]


@click.command()
@click.argument("folder", type=click.Path(path_type=Path))
@click.option("--device", default="cpu")
@click.option("--seeds", type=click.IntRange(1, 100), default=5)
def main(folder: Path, device: str, seeds: int) -> None:
    reproduce(folder, paper_settings(seeds), device, ["fused"] if device.startswith("opencl") else ["scan", "fused"])


if __name__ == "__main__":
    run_command(main)
