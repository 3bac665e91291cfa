"""Whole training steps on our fused layers, Lasagne's and PyTorch's, taking turns in one run.

With `--device cuda` the systems are our fused layers, our scan layers and PyTorch's cuDNN. That has never been run
on a real card.
"""

import re
import statistics
import subprocess
import sys
import time
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import click
from threadpoolctl import threadpool_info

from diacritizer.cli.main import run_command
from diacritizer.display.progress import say
from diacritizer.display.tables import plain
from diacritizer.errors import DiacritizerError
from diacritizer.files import write_json
from diacritizer.neural import requirements
from diacritizer.runs.provenance import hardware
from experiments.benchmarks import HERE
from experiments.benchmarks.training_steps import BATCH, INPUTS, LABELS, PRODUCT_SIZE, STEPS

GATES = {"gru": 3, "lstm": 4}
#: Long enough for the last system's idle threads to stop spinning.
PAUSE = 0.15


def time_steps(
    pythons: dict[str, str], cell: str, depth: int, width: int, rounds: int, device: str = "cpu"
) -> dict[str, dict[str, float]]:
    """Each system's median seconds on one thread and on two, and its peak megabytes."""
    say(f"Timing {cell}, {depth} x {width}")
    times: dict[str, dict[int, list[float]]] = {system: {1: [], 2: []} for system in pythons}
    memory = {}
    with ExitStack() as stack:
        workers: dict[str, Any] = {}
        for system, python in pythons.items():
            command = [python, "-m", "experiments.benchmarks.training_steps", system, cell, str(depth), str(width)]
            command.append(device)
            workers[system] = stack.enter_context(
                subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, cwd=HERE.parents[1])
            )
        for _ in range(1 + rounds):
            for system, worker in workers.items():
                for threads, taken in times[system].items():
                    print(threads, file=worker.stdin, flush=True)
                    if not (answer := worker.stdout.readline()):
                        raise DiacritizerError(f"The {system} system failed on {device}; its own message is above.")
                    seconds, memory[system] = map(float, answer.split())
                    taken.append(seconds)
                time.sleep(PAUSE)
    return {
        system: {
            "one": statistics.median(taken[1][1:]),
            "two": statistics.median(taken[2][1:]),
            "megabytes": memory[system] * 1024 / 1e6,
        }
        for system, taken in times.items()
    }


def operations(cell: str, depth: int, width: int) -> int:
    """The floating-point operations in a step's matrix products: a third forward, two thirds backward."""
    inputs = INPUTS + (depth - 1) * 2 * width
    return 6 * BATCH * STEPS * (2 * GATES[cell] * width * (inputs + depth * width) + 2 * width * LABELS)


def measure(pythons: dict[str, str], cell: str, depth: int, width: int, rounds: int, peak: float) -> dict[str, Any]:
    speeds = time_steps(pythons, cell, depth, width, rounds)
    return {system: round(BATCH * STEPS / one["one"]) for system, one in speeds.items()} | {
        "two_threads": {system: round(BATCH * STEPS / one["two"]) for system, one in speeds.items()},
        "peak_megabytes": {system: round(one["megabytes"]) for system, one in speeds.items()},
        "percent_of_peak": {
            system: round(100 * operations(cell, depth, width) / one["one"] / peak) for system, one in speeds.items()
        },
    }


def on_the_cpu(folder: Path, torch: str) -> None:
    pythons = {"fused": sys.executable, "lasagne": sys.executable, "pytorch": torch}
    products = time_steps({system: pythons[system] for system in ("fused", "pytorch")}, "product", 0, 0, rounds=9)
    peak = 2 * PRODUCT_SIZE**3 / min(one["one"] for one in products.values())
    small = {cell: measure(pythons, cell, 1, 200, 15, peak) for cell in GATES}
    large = {cell: measure(pythons, cell, 3, 256, 3, peak) for cell in GATES}

    import scipy.linalg  # noqa: F401  Loads the BLAS that Theano links, so that it can be named.

    blas = [
        f"{one['internal_api']} {one['version']} {one.get('architecture')}"
        for one in threadpool_info()
        if "scipy" in one["filepath"]
    ]
    shape = f"one bidirectional layer of 200, {INPUTS} inputs, batch {BATCH} x {STEPS}, float32, one thread"
    about = {
        "unit": "characters a second",
        "shape": shape,
        "peak_gflops": round(peak / 1e9),
        "lasagne_blas": blas,
        "hardware": hardware(),
    }
    folder.mkdir(parents=True, exist_ok=True)
    write_json(folder / "training_speed.json", small | {"3x256": large} | about)

    rows = [["Network", "System", "Characters/s", "Two threads", "Peak MB", f"% of {peak / 1e9:.0f} GFLOP/s"]]
    for size, cells in (("1 x 200", small), ("3 x 256", large)):
        for cell, speeds in cells.items():
            columns = (speeds, speeds["two_threads"], speeds["peak_megabytes"], speeds["percent_of_peak"])
            rows += [[f"{cell} {size}", system, *(f"{column[system]:,}" for column in columns)] for system in pythons]
    click.echo(plain(rows))


def on_a_gpu(folder: Path, torch: str, device: str) -> None:
    """Time the three systems on one card, and report each one's speed and what its GRU saves over its LSTM."""
    findings = requirements.gpu(device)
    requirements.require(findings, f"time {device}")
    pythons = {"fused": sys.executable, "scan": sys.executable, "pytorch": torch}
    results: dict[str, Any] = {}
    rows = [["Network", "System", "GRU, characters/s", "LSTM, characters/s", "The GRU saves, %"]]
    for depth, width in ((1, 200), (3, 256)):
        times = {cell: time_steps(pythons, cell, depth, width, 15, device) for cell in GATES}
        size = results[f"{depth}x{width}"] = {}
        for system in pythons:
            gru, lstm = (times[cell][system]["one"] for cell in GATES)
            size[system] = {
                "gru": round(BATCH * STEPS / gru),
                "lstm": round(BATCH * STEPS / lstm),
                "gru_saving_percent": round(100 * (1 - gru / lstm), 1),
            }
            rows.append([f"{depth} x {width}", system, *(f"{figure:,}" for figure in size[system].values())])
    shape = f"bidirectional layers, {INPUTS} inputs, batch {BATCH} x {STEPS}, float32"
    about = {"unit": "characters a second", "shape": shape, "device": findings[-1].detail, "hardware": hardware()}
    folder.mkdir(parents=True, exist_ok=True)
    write_json(folder / "training_speed_gpu.json", results | about)
    click.echo(plain(rows))


@click.command()
@click.argument("folder", type=click.Path(path_type=Path))
@click.option("--torch", required=True, help="The Python that has PyTorch.")
@click.option("--device", default="cpu", help="cpu, cuda or cudaN.")
def main(folder: Path, torch: str, device: str) -> None:
    if not re.fullmatch(r"cpu|cuda\d*", device):
        raise click.BadParameter("scan and PyTorch run only on cpu, cuda or cudaN.", param_hint="--device")
    if device == "cpu":
        on_the_cpu(folder, str(Path(torch).absolute()))
    else:
        on_a_gpu(folder, str(Path(torch).absolute()), device)


if __name__ == "__main__":
    run_command(main)
