"""How much time the GRU saves. The two cells take turns on the same batches, so a busy machine slows both."""

import time
from dataclasses import replace
from typing import Any

import numpy as np

from diacritizer.display.progress import say
from diacritizer.neural.backends import backend_for
from diacritizer.neural.batches import make_batch, plan_batches
from diacritizer.neural.examples import Examples
from diacritizer.neural.learner import Learner, use_threads
from diacritizer.neural.network import Network
from diacritizer.neural.vectors import letter_vectors
from diacritizer.runs.settings import RunSettings
from diacritizer.scoring.rates import Tally
from diacritizer.scoring.significance import interval

BATCHES = 40
CELLS: Any = ("gru", "lstm")


def time_cells(settings: RunSettings, lines: list[str], path: Any, device: str) -> dict[str, Any]:
    say(f"Timing both cells on the {path} layers.")
    training = replace(settings.training, layers=path)
    threads = use_threads(training.threads)
    examples = Examples.from_lines(lines)
    vectors = letter_vectors(examples, settings.network.vector_size, settings.seed)
    learners = [
        Learner(
            Network(replace(settings.network, cell=cell), vectors, settings.seed),
            training,
            backend_for(training, device),
        )
        for cell in CELLS
    ]
    plan = plan_batches(examples.lengths, np.arange(len(examples)), training.batch_characters, np.random.default_rng(0))

    for learner in learners:
        learner.compile()

    def nanoseconds(learner: Learner, chosen: np.ndarray) -> int:
        started = time.perf_counter_ns()
        learner.step(make_batch(examples.take(chosen), settings.network), rate=0.1)
        return time.perf_counter_ns() - started

    _warm_up, *turns = ([nanoseconds(learner, chosen) for learner in learners] for chosen in plan[: BATCHES + 1])
    gru, lstm = np.transpose(turns)
    saving = Tally(lstm - gru, lstm)
    return {
        "gru": gru.mean() * len(plan) / 1e9,
        "lstm": lstm.mean() * len(plan) / 1e9,
        "saving": saving.percent,
        "saving_interval": interval(saving),
        "batches": len(gru),
        "threads": threads,
    }
