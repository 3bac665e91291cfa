"""Reproduce both papers: `make reproduce`. A stage that has finished is skipped the next time."""

import json
from collections.abc import Callable, Sequence
from pathlib import Path

import click

from diacritizer.cli.main import run_command
from diacritizer.display.progress import say
from diacritizer.files import write_json
from diacritizer.runs import read_settings, train_run
from diacritizer.runs.data import load_split
from diacritizer.runs.settings import RunSettings
from experiments.papers import HERE
from experiments.papers.findings import gather
from experiments.papers.report import write_report


def paper_settings() -> dict[str, RunSettings]:
    forward, both, hmm = (read_settings(HERE / f"{name}.toml") for name in ("moumen", "bidirectional", "khorsheed"))
    return (
        forward
        | {f"{cell}_bidirectional": one for cell, one in both.items()}
        | dict(zip(("hmm_small", "hmm"), hmm.values(), strict=True))
    )


def reproduce(
    folder: Path, settings: dict[str, RunSettings], device: str, paths: Sequence[str], caveat: str = ""
) -> dict:
    """`paths` names the kinds of layers to time."""
    from diacritizer.neural.stack import use_device
    from experiments.papers.epoch_timing import time_cells

    use_device(device)
    say("Preparing the corpus.")
    split, _ = load_split(settings["gru"].data)
    split.write_documents(folder / "corpus")
    runs = {}
    for name, one in settings.items():
        say(f"Run {name}")
        runs[name] = train_run(one, folder / "runs" / name, "cpu" if one.hmm else device, resume=True)
    timing = {
        path: _kept(folder / f"timing-{path}.json", time_cells, settings["gru"], split.train, path, device)
        for path in paths
    }
    say("Scoring and writing the report.")
    findings = gather(runs, split, timing)
    write_report(folder, findings, caveat)
    say(f"The report is {folder / 'report.md'}.")
    return findings


def _kept(path: Path, make: Callable[..., dict], *arguments: object) -> dict:
    if not path.exists():
        write_json(path, make(*arguments))
    return json.loads(path.read_text())


@click.command()
@click.argument("folder", type=click.Path(path_type=Path))
@click.option("--device", default="cpu")
def main(folder: Path, device: str) -> None:
    reproduce(folder, paper_settings(), device, ["fused"] if device.startswith("opencl") else ["scan", "fused"])


if __name__ == "__main__":
    run_command(main)
