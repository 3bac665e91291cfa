"""Archive an evaluation: of a model, or of another system's output."""

from pathlib import Path

from diacritizer.files import sha256
from diacritizer.runs.claiming import claim
from diacritizer.runs.folder import Run, finish_run
from diacritizer.runs.provenance import provenance
from diacritizer.runtime.diacritizer import Diacritizer
from diacritizer.runtime.hmm import HmmModel
from diacritizer.runtime.loading import HMM_FILE, NETWORK_FILE
from diacritizer.scoring.pairing import check_gold
from diacritizer.scoring.reading import undiacritized


def evaluate(gold: str, folder: str | Path, model: str | Path | None = None, predicted: str | None = None) -> Run:
    """Score a model, or another system's output, and keep the result as a run.

    Args:
        gold: the diacritized text.
        folder: a new or empty folder for the run.
        model: a model file or a run's folder; by default the bundled model. It reads the text as `apply --lines` does.
        predicted: another system's output, to score in place of a model's.

    Raises:
        DiacritizerError: if the folder is in use, or the texts cannot be scored.
    """
    files, settings = {}, {}
    with claim(Path(folder)):
        if predicted is None:
            check_gold(gold)
            diacritizer = Diacritizer(model, format="text", wrapped=False)
            predicted = diacritizer(undiacritized(gold))
            files[HMM_FILE if isinstance(diacritizer.model, HmmModel) else NETWORK_FILE] = diacritizer.model.content
            settings = diacritizer.model.header["provenance"].get("settings", {})
        data = {"sources": {"gold": sha256(gold)}}
        description = {"settings": settings, "data": data, "provenance": provenance(), "curve": []}
        return finish_run(Path(folder), description, files, {"test": (gold, predicted)})
