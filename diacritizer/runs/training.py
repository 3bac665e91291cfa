"""Train whatever a settings file describes, and leave a run's folder."""

import shutil
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager
from functools import partial
from pathlib import Path
from typing import Any

from diacritizer.corpus.cleaning import short_clauses
from diacritizer.corpus.splits import Split
from diacritizer.display import tables
from diacritizer.display.progress import say
from diacritizer.errors import DiacritizerError
from diacritizer.files import CHECKPOINT, join_lines, write_file
from diacritizer.hmm.features import labelled_sentences
from diacritizer.hmm.htk import format_mmf
from diacritizer.hmm.model_file import export_hmm
from diacritizer.hmm.training import HmmSettings, train_hmm
from diacritizer.runs.claiming import claim, contents
from diacritizer.runs.data import dev_set_lines, input_checksums, load_split
from diacritizer.runs.folder import Run, finish_run, is_finished, open_run
from diacritizer.runs.provenance import provenance
from diacritizer.runs.resuming import MARKER, identity_of, mark_as_begun, recorded_identity, require_own_folder
from diacritizer.runs.settings import RunSettings
from diacritizer.runs.settings_file import check_settings
from diacritizer.runs.sources import PREPARED
from diacritizer.runs.sweeps import seed_summary
from diacritizer.runtime.loading import HMM_FILE, NETWORK_FILE, parse_model
from diacritizer.runtime.model import Model
from diacritizer.runtime.pipeline import predict_unconstrained
from diacritizer.text.alphabet import in_blocks
from diacritizer.text.khorsheed import MODEL_NAMES
from diacritizer.text.marks import strip

SUMMARY = "summary.md"


def train_run(settings: RunSettings, folder: str | Path, device: str = "cpu", resume: bool = False) -> Run:
    """Train one network or HMM, score it, and archive both.

    Args:
        settings: from `read_settings`.
        folder: a new or empty folder.
        device: `cpu`, `cuda`, `cudaN` or `openclP:D`.
        resume: go on with this run if it was stopped in `folder`, or give it back if it has finished there.

    Raises:
        DiacritizerError: if the settings or the text cannot be used, or the folder holds anything else.
    """
    folder = Path(folder)
    check_settings(settings)
    if resume and is_finished(folder):
        run = open_run(folder)
        identity_of(settings).require_same(recorded_identity(run.record), f"The finished run in {folder}")
        say(f"{folder} is already finished.")
        return run
    with claim(folder, partial(require_own_folder, folder, settings) if resume else None, resumable=True):
        _use_device(settings, device)
        split, data = load_split(settings.data)
        data = {"sources": input_checksums(settings)} | data
        description = {"settings": settings.record(), "data": data, "provenance": provenance()}
        mark_as_begun(folder, settings)
        try:
            run = _train(settings, split, folder, device, description)
            (folder / CHECKPOINT).unlink(missing_ok=True)
            shutil.rmtree(folder / PREPARED, ignore_errors=True)
        finally:
            if is_finished(folder) or not contents(folder):
                (folder / MARKER).unlink()
        return run


def train_sweep(runs: Mapping[str, RunSettings], folder: Path, device: str, resume: bool) -> list[list[list[str]]]:
    """Train each run in a folder of its name, and write and return the tables of their summary."""
    with claim_sweep(runs, folder, resume):
        finished = []
        for name, settings in runs.items():
            say(f"Run {name}")
            finished.append(train_run(settings, folder / name, device, resume))
        return write_summary(folder, finished)


def claim_sweep(runs: Mapping[str, RunSettings], folder: Path, resume: bool) -> AbstractContextManager[None]:
    def require_own() -> None:
        others = contents(folder) - set(runs)
        if others - {SUMMARY} or others == contents(folder):
            raise DiacritizerError(
                f"{folder} holds {min(others)}, which is not of this sweep. Name another folder with -o."
            )

    return claim(folder, require_own if resume else None, resumable=True)


def write_summary(folder: Path, runs: Sequence[Run]) -> list[list[list[str]]]:
    summaries = summary_tables(runs)
    write_file(folder / SUMMARY, "\n\n".join(map(tables.markdown, summaries)) + "\n")
    return summaries


def summary_tables(runs: Sequence[Run]) -> list[list[list[str]]]:
    return [seed_summary(runs, part) for part in runs[0].parts if all(part in run.parts for run in runs)]


def _use_device(settings: RunSettings, device: str) -> None:
    if settings.hmm and device != "cpu":
        raise DiacritizerError(f"An HMM trains on the CPU only. Leave out --device {device}.")
    if not settings.hmm:
        from diacritizer.neural.backends import backend_for
        from diacritizer.neural.stack import use_device

        use_device(device)
        for stage in settings.schedule:
            backend_for(stage, device)  # which refuses layers that the device cannot run


def _train(settings: RunSettings, split: Split, folder: Path, device: str, description: dict[str, Any]) -> Run:
    if settings.hmm:
        (files, curve), threads = _train_hmm(settings.hmm, settings.seed, split.train, description), 1
    else:
        from diacritizer.runs.stages import StagedTraining

        content, trained = StagedTraining(settings, split, folder, device, description).run()
        files, curve, threads = {NETWORK_FILE: content}, trained.curve, trained.threads
    # The predictions come from the stored model, so that the scores are that file's.
    name = HMM_FILE if settings.hmm else NETWORK_FILE
    model = parse_model(folder / name, files[name])
    held_out = {part: lines for part, lines in split.parts().items() if part != "train"} | dev_set_lines(settings.data)
    texts = {part: (join_lines(lines), _predicted(lines, model, threads)) for part, lines in held_out.items()}
    return finish_run(folder, description | {"curve": curve}, files, texts)


def _train_hmm(
    settings: HmmSettings, seed: int, lines: list[str], description: dict[str, Any]
) -> tuple[dict[str, bytes], list[dict]]:
    lines = short_clauses(lines)[: settings.sentences] if settings.sentences else lines
    if len(lines) < settings.sentences:
        raise DiacritizerError(f"hmm.sentences is {settings.sentences:,}, and the training text has {len(lines):,}.")
    recogniser, likelihoods = train_hmm(labelled_sentences(lines), settings, seed)
    files = {
        HMM_FILE: export_hmm(recogniser, settings, description),
        "hmmdefs.mmf": format_mmf(MODEL_NAMES, recogniser.models).encode(),
    }
    return files, [{"epoch": epoch, "loss": -likelihood} for epoch, likelihood in enumerate(likelihoods, 1)]


def _predicted(lines: list[str], model: Model, threads: int) -> str:
    blocks = [strip(join_lines(block)) for block in in_blocks(lines, 50_000)]
    with ThreadPoolExecutor(threads) as pool:
        return "".join(pool.map(lambda block: predict_unconstrained(block, model).marked, blocks))
