"""Archive an evaluation: of a model, or of another system's output."""

from pathlib import Path

from diacritizer.files import sha256
from diacritizer.runs.folder import Run, finish_run, require_unused
from diacritizer.runs.provenance import provenance
from diacritizer.runtime.diacritizer import Diacritizer
from diacritizer.runtime.hmm import HmmModel
from diacritizer.runtime.loading import HMM_FILE, NETWORK_FILE
from diacritizer.scoring.pairing import check_gold
from diacritizer.scoring.reading import undiacritized


def evaluate(gold: str, folder: str | Path, model: str | Path | None = None, predicted: str | None = None) -> Run:
    """Score `predicted` against the marked text `gold`; without it, a model's output, as `apply --lines` gives it."""
    require_unused(Path(folder), "Name another folder with -o.")
    files, settings = {}, {}
    if predicted is None:
        check_gold(gold)
        diacritizer = Diacritizer(model, format="text", wrapped=False)
        predicted = diacritizer(undiacritized(gold))
        files[HMM_FILE if isinstance(diacritizer.model, HmmModel) else NETWORK_FILE] = (
            diacritizer.model.path.read_bytes()
        )
        settings = diacritizer.model.header["provenance"].get("settings", {})
    description = {
        "settings": settings,
        "data": {"sources": {"gold": sha256(gold)}},
        "provenance": provenance(),
        "curve": [],
    }
    return finish_run(Path(folder), description, files, {"test": (gold, predicted)})
