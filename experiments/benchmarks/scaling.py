"""Time and peak memory of `diacritizer apply` as its input grows."""

import tempfile
from pathlib import Path

import click

from diacritizer import strip
from diacritizer.cli.main import run_command
from diacritizer.corpus.evaluation import fadel_dev
from diacritizer.files import write_json
from diacritizer.runs.provenance import hardware
from experiments.benchmarks.processes import APPLY, run_filter

CASES = {"1 MB": (1, "\n"), "10 MB": (10, "\n"), "10 MB, one line": (10, " "), "100 MB": (100, "\n")}


@click.command()
@click.argument("folder", type=click.Path(path_type=Path))
def main(folder: Path) -> None:
    costs = {}
    with tempfile.TemporaryDirectory() as scratch:
        source, target = Path(scratch, "bare.txt"), Path(scratch, "marked.txt")
        for name, (megabytes, separator) in CASES.items():
            text = (strip(separator.join(fadel_dev())) + separator).encode()
            repeated = text * (megabytes * 10**6 // len(text) + 1)
            source.write_bytes(repeated[: repeated.rindex(b" ", 0, megabytes * 10**6)])
            cost = run_filter([*APPLY, "--threads", "2"], source, target)
            costs[name] = vars(cost) | {
                "text_kept": strip(target.read_bytes().decode()).encode() == source.read_bytes()
            }
            click.echo(f"{name:<16} {cost.seconds:7.1f} s {cost.megabytes:5.0f} MB")
    folder.mkdir(parents=True, exist_ok=True)
    write_json(folder / "scaling.json", {"threads": 2, "inputs": costs, "hardware": hardware()})


if __name__ == "__main__":
    run_command(main)
