"""Train many runs at once. Runs of one thread each, side by side, finish sooner than the same runs in turn."""

import io
import multiprocessing
import signal
import sys
from collections.abc import Iterator, Mapping
from concurrent.futures import Executor, ProcessPoolExecutor, as_completed
from contextlib import contextmanager, redirect_stderr
from dataclasses import replace
from pathlib import Path

from diacritizer.neural.settings import usable_cores
from diacritizer.runs import train_run
from diacritizer.runs.folder import Run, is_finished
from diacritizer.runs.settings import RunSettings

MOST_WORKERS = 8


def worker_count(device: str) -> int:
    return min(usable_cores(), MOST_WORKERS) if device == "cpu" else 1


@contextmanager
def processes(count: int) -> Iterator[Executor]:
    """New processes, which are stopped at once if this one fails or is interrupted."""
    ignore_interrupts = signal.SIGINT, signal.SIG_IGN
    with ProcessPoolExecutor(count, multiprocessing.get_context("spawn"), signal.signal, ignore_interrupts) as pool:
        try:
            yield pool
        except BaseException:
            for child in multiprocessing.active_children():
                child.terminate()
            raise


def train_all(pool: Executor, runs: Mapping[str, RunSettings], folder: Path, device: str) -> dict[str, Run]:
    """Each run in a folder of its name. Finished ones are skipped, and stopped ones go on."""
    done = {
        name: train_run(one, folder / name, resume=True) for name, one in runs.items() if is_finished(folder / name)
    }
    begun = {pool.submit(_train, one, folder / name, device): name for name, one in runs.items() if name not in done}
    done |= {begun[future]: future.result() for future in as_completed(begun)}
    return {name: done[name] for name in runs}


def _train(settings: RunSettings, folder: Path, device: str) -> Run:
    settings = replace(settings, training=replace(settings.training, threads=1))
    with redirect_stderr(_Labelled(folder.name)):
        return train_run(settings, folder, "cpu" if settings.hmm else device, resume=True)


class _Labelled(io.StringIO):
    """Standard error, with the run's name before each line."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self._name, self._stream = name, sys.stderr

    def write(self, text: str) -> int:
        self._stream.writelines(f"{self._name}: {line}\n" for line in text.splitlines() if line)
        return len(text)
