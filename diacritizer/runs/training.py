"""Train whatever a settings file describes, and leave a run's folder."""

import json
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TYPE_CHECKING, Any

from diacritizer.corpus.cleaning import short_clauses
from diacritizer.corpus.splits import Split
from diacritizer.display.progress import say
from diacritizer.errors import DiacritizerError
from diacritizer.files import join_lines, write_file
from diacritizer.hmm.features import labelled_sentences
from diacritizer.hmm.htk import format_mmf
from diacritizer.hmm.model_file import export_hmm
from diacritizer.hmm.training import HmmSettings, train_hmm
from diacritizer.neural.examples import Examples
from diacritizer.runs.data import load_split
from diacritizer.runs.folder import Run, finish_run, is_finished, open_run, require_unused
from diacritizer.runs.provenance import provenance
from diacritizer.runs.settings import RunSettings
from diacritizer.runtime.loading import HMM_FILE, NETWORK_FILE, load_model
from diacritizer.runtime.pipeline import predict_unconstrained
from diacritizer.text.alphabet import in_blocks
from diacritizer.text.khorsheed import MODEL_NAMES
from diacritizer.text.marks import strip

if TYPE_CHECKING:
    from diacritizer.neural.training import Trained

CHECKPOINT = "checkpoint.npz"


def train_run(settings: RunSettings, folder: str | Path, device: str = "cpu", resume: bool = False) -> Run:
    """With `resume`, go on from the folder's checkpoint, or give back its run if that is finished."""
    folder = Path(folder)
    if resume and is_finished(folder):
        return finished_as_asked(folder, settings.record())
    if not (resume and any((folder / name).exists() for name in (CHECKPOINT, HMM_FILE))):
        require_unused(folder, "Name another folder with -o, or if it holds a stopped run, add --resume.")
    if settings.hmm and device != "cpu":
        raise DiacritizerError(f"An HMM trains on the CPU only. Leave out --device {device}.")
    if not settings.hmm:
        from diacritizer.neural.stack import use_device

        use_device(device)
    split, data = load_split(settings.data)
    description = {"settings": settings.record(), "data": data, "provenance": provenance()}
    folder.mkdir(parents=True, exist_ok=True)
    held_out = {part: lines for part, lines in split.parts().items() if part != "train"}
    if settings.hmm:
        return _train_hmm(settings.hmm, settings.seed, split, folder, description, held_out)

    from diacritizer.neural.training import train

    examples, dev = (Examples.from_lines(lines, settings.data.convention) for lines in (split.train, split.dev))
    trained = train(
        settings.network, settings.training, settings.seed, examples, {"dev": dev}, folder / CHECKPOINT, device
    )
    run = finish_network(trained, folder, description, held_out, int8=settings.training.int8)
    (folder / CHECKPOINT).unlink()
    return run


def finished_as_asked(folder: Path, settings: dict[str, Any]) -> Run:
    run = open_run(folder)
    if run.record["settings"] != json.loads(json.dumps(settings)):
        raise DiacritizerError(f"{folder} holds a finished run with other settings. Name another folder.")
    say(f"{folder} is already finished.")
    return run


def finish_network(
    trained: "Trained", folder: Path, description: dict[str, Any], held_out: Mapping[str, list[str]], **storage: bool
) -> Run:
    """`storage` says how `export` is to hold the weights."""
    from diacritizer.neural.export import export

    description["provenance"] |= {"device": trained.device, "threads": trained.threads}
    model = export(trained.network, trained.temperature, description, **storage)
    return _finish(folder, description | {"curve": trained.curve}, {NETWORK_FILE: model}, held_out, trained.threads)


def _train_hmm(
    settings: HmmSettings,
    seed: int,
    split: Split,
    folder: Path,
    description: dict[str, Any],
    held_out: Mapping[str, list[str]],
) -> Run:
    lines = short_clauses(split.train)[: settings.sentences] if settings.sentences else split.train
    if len(lines) < settings.sentences:
        raise DiacritizerError(f"hmm.sentences is {settings.sentences:,}, and the training text has {len(lines):,}.")
    recogniser, likelihoods = train_hmm(labelled_sentences(lines), settings, seed)
    curve = [{"epoch": epoch, "loss": -likelihood} for epoch, likelihood in enumerate(likelihoods, 1)]
    files = {
        HMM_FILE: export_hmm(recogniser, settings, description),
        "hmmdefs.mmf": format_mmf(MODEL_NAMES, recogniser.models).encode(),
    }
    return _finish(folder, description | {"curve": curve}, files, held_out)


def _finish(
    folder: Path,
    description: dict[str, Any],
    files: dict[str, bytes],
    held_out: Mapping[str, list[str]],
    threads: int = 1,
) -> Run:
    """The predictions come from the stored model, so that the scores are that file's."""
    for name, content in files.items():
        write_file(folder / name, content)
    model = load_model(folder)
    texts = {}
    with ThreadPoolExecutor(threads) as pool:
        for part, lines in held_out.items():
            blocks = [strip(join_lines(block)) for block in in_blocks(lines, 50_000)]
            texts[part] = (
                join_lines(lines),
                "".join(pool.map(lambda block: predict_unconstrained(block, model).marked, blocks)),
            )
    return finish_run(folder, description, files, texts)
