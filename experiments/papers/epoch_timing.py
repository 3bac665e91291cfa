"""How much time the GRU saves. The cells take turns on the same batches, in one new process after another."""

import statistics
import time
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from diacritizer.display.progress import say
from diacritizer.neural.batches import make_batch, plan_batches
from diacritizer.neural.examples import Examples
from diacritizer.neural.settings import NetworkSettings
from diacritizer.runs.settings import RunSettings
from diacritizer.text.alphabet import LABELS
from diacritizer.text.features import ALPHABET
from experiments.papers import CELLS
from experiments.papers.uncertainty import rerun_interval
from experiments.papers.workers import processes

#: A round has so many processes, and each times so many batches after one to warm up.
PROCESSES, BATCHES = 4, 8
GATES = {"gru": 3, "lstm": 4}
#: An epoch's seconds for each cell, as each process of a round found them.
Round = list[dict[str, float]]


def timed_settings(settings: Mapping[str, RunSettings], paths: Sequence[Any]) -> dict[str, RunSettings]:
    """The forward network on each kind of layers, and the bidirectional one on the last. The paper's are float32."""
    timed = {path: (settings["gru"], path) for path in paths}
    timed[f"{paths[-1]}_bidirectional"] = settings["gru_bidirectional"], paths[-1]
    return {
        name: replace(one, training=replace(one.training, layers=path, precision="float32", threads=1))
        for name, (one, path) in timed.items()
    }


def time_round(timed: Mapping[str, RunSettings], lines: list[str], device: str) -> dict[str, Round]:
    examples, training = Examples.from_lines(lines), next(iter(timed.values())).training
    found = []
    for number in range(PROCESSES):
        say(f"Timing both cells in process {number + 1} of {PROCESSES}.")
        rng = np.random.default_rng(number)
        plan = plan_batches(examples.lengths, np.arange(len(examples)), training.batch_characters, rng)
        batches = [examples.take(chosen) for chosen in plan[: BATCHES + 1]]
        with processes(1) as pool:
            found.append(
                {
                    name: pool.submit(_epoch_seconds, one, batches, len(plan), device).result()
                    for name, one in timed.items()
                }
            )
    return {name: [process[name] for process in found] for name in timed}


def timing_figures(rounds: Sequence[Round], network: NetworkSettings, device: str) -> dict[str, Any]:
    every = [process for one in rounds for process in one]
    return _savings(every, every) | {
        "arithmetic_saving": arithmetic_saving(network),
        "batches": BATCHES,
        "threads": 1,
        "clock": "CPU" if device == "cpu" else "wall",
        "rounds": [_savings(one, every) | {"processes": one} for one in rounds],
    }


def arithmetic_saving(network: NetworkSettings) -> float:
    """The share of the LSTM's multiplications that the GRU does without. Only the output layer is the same in both.

    >>> round(arithmetic_saving(NetworkSettings(width=250, window=5, vector_size=10)), 1)
    24.7
    """
    inputs = (2 * network.window + 1) * network.vector_size
    gru, lstm = (GATES[cell] * (inputs + network.width) + len(LABELS) for cell in CELLS)
    return 100 * (1 - gru / lstm)


def _savings(measured: Round, every: Round) -> dict[str, Any]:
    savings, alike = ([100 * (1 - seconds["gru"] / seconds["lstm"]) for seconds in some] for some in (measured, every))
    return {cell: statistics.mean(seconds[cell] for seconds in measured) for cell in CELLS} | {
        "saving": statistics.mean(savings),
        "saving_interval": rerun_interval(savings, alike),
    }


def _epoch_seconds(settings: RunSettings, batches: list[Examples], in_epoch: int, device: str) -> dict[str, float]:
    from diacritizer.neural.backends import backend_for
    from diacritizer.neural.learner import Learner, use_threads
    from diacritizer.neural.network import Network
    from diacritizer.neural.stack import use_device

    use_device(device)
    network, training = settings.network, settings.training
    use_threads(training.threads)
    vectors = np.random.default_rng(0).standard_normal((len(ALPHABET), network.vector_size), np.float32)
    learners = [
        Learner(Network(replace(network, cell=cell), vectors, settings.seed), training, backend_for(training, device))
        for cell in CELLS
    ]
    # CPU time leaves out what other programs take. It would also leave out a GPU's work.
    clock = time.process_time if device == "cpu" else time.perf_counter
    seconds = np.zeros((len(batches), len(CELLS)))
    for turn, lines in enumerate(batches):
        for cell in np.roll(range(len(CELLS)), turn):  # each goes first as often as the other
            started = clock()
            learners[cell].step(make_batch(lines, network), rate=0.1)
            seconds[turn, cell] = clock() - started
    return dict(zip(CELLS, (seconds[1:].mean(axis=0) * in_epoch).tolist(), strict=True))
