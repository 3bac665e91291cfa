"""The two sweeps behind the report: `make learning-rates` and `make sweep`."""

from collections import defaultdict
from dataclasses import asdict
from pathlib import Path
from typing import Any

import click

from diacritizer.cli.main import run_command
from diacritizer.display.progress import say
from diacritizer.files import write_json
from diacritizer.runs import read_settings
from diacritizer.runs.folder import Run
from diacritizer.runs.training import claim_sweep, write_summary
from experiments.papers import CELLS, HERE
from experiments.papers.uncertainty import over_seeds
from experiments.papers.workers import processes, train_all, worker_count


def learning_rates(runs: list[Run]) -> list[dict[str, Any]]:
    """Each run's DER on dev, by the paper's count."""
    return [
        {
            "cell": run.record["settings"]["network"]["cell"],
            "learning_rate": run.record["settings"]["training"]["learning_rate"],
            "der_all": run.record["scores"]["dev"]["strict"]["der_paper"],
        }
        for run in runs
    ]


def leads(runs: list[Run]) -> list[dict[str, Any]]:
    """The GRU's DER on dev less the LSTM's, by the paper's count, for each corpus, width and length of training."""
    tallies: dict[tuple, dict[str, list]] = defaultdict(lambda: {cell: [] for cell in CELLS})
    for run in runs:
        data, network, training = (run.record["settings"][part] for part in ("data", "network", "training"))
        group = tallies[data["corpus"], network["width"], training["epochs"]]
        group[network["cell"]].append(run.score("dev").tally("der_paper"))
    return [
        dict(zip(("corpus", "width", "epochs"), key, strict=True))
        | {cell: [tally.percent for tally in seeds] for cell, seeds in group.items()}
        | {"gru_less_lstm": asdict(over_seeds(*group.values()))}
        for key, group in tallies.items()
    ]


FIGURES = {"learning_rates": learning_rates, "sweep": leads}


@click.command()
@click.argument("name", type=click.Choice(list(FIGURES)))
@click.argument("output", type=click.Path(path_type=Path))
@click.option("--device", default="cpu")
def main(name: str, output: Path, device: str) -> None:
    settings, folder = read_settings(HERE / f"{name}.toml"), output / name
    with claim_sweep(settings, folder, resume=True), processes(worker_count(device)) as pool:
        runs = list(train_all(pool, settings, folder, device).values())
        write_summary(folder, runs)
    write_json(output / f"{name}.json", FIGURES[name](runs))
    say(f"The figures are in {output / name}.json.")


if __name__ == "__main__":
    run_command(main)
