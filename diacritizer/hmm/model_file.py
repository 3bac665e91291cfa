"""A trained HMM as a model file: JSON, with the header that every model has."""

import json
from dataclasses import asdict
from typing import Any

import numpy as np

from diacritizer.errors import DiacritizerError
from diacritizer.hmm.features import FEATURES
from diacritizer.hmm.models import Array, ModelSet, Recogniser, are_distributions
from diacritizer.hmm.training import HmmSettings
from diacritizer.modelspec.header import HMM, model_header
from diacritizer.text.khorsheed import MODEL_NAMES


def export_hmm(recogniser: Recogniser, settings: HmmSettings, provenance: dict[str, Any]) -> bytes:
    arrays = {
        "transitions": recogniser.models.transitions,
        "emissions": recogniser.models.emissions,
        "bigram": recogniser.bigram,
    }
    stored = model_header(HMM, asdict(settings), provenance) | {"models": MODEL_NAMES}
    return json.dumps(stored | {name: array.tolist() for name, array in arrays.items()}, ensure_ascii=False).encode()


def import_hmm(stored: dict[str, Any], source: str = "The HMM") -> Recogniser:
    """The recogniser in a model file's parsed JSON.

    Raises:
        DiacritizerError: If a table is missing, has the wrong shape or does not hold probabilities.
            The message calls the file `source`.
    """

    def damaged(problem: str) -> DiacritizerError:
        return DiacritizerError(f"{source} is damaged: {problem}. Copy the model file again.")

    def table(name: str) -> Array:
        cells = np.array(stored.get(name), object)  # ragged rows stay lists, which are not numbers
        if not all(type(cell) in (int, float) and 0 <= cell <= 1 for cell in cells.ravel()):
            raise damaged(f"{name!r} is not a whole table of probabilities")
        return cells.astype(np.float64)

    if stored.get("models") != list(MODEL_NAMES):
        raise damaged("'models' does not name Khorsheed's 15 models in order")
    transitions, emissions, bigram = table("transitions"), table("emissions"), table("bigram")
    count, states = len(MODEL_NAMES), emissions.shape[1] if emissions.ndim == 3 else 1
    for name, values, shape in (
        ("emissions", emissions, (count, states, FEATURES)),
        ("transitions", transitions, (count, states + 2, states + 2)),
        ("bigram", bigram, (count + 1, count + 1)),
    ):
        if values.shape != shape:
            raise damaged(f"{name!r} has the shape {values.shape}, not {shape}")
        # Nothing leaves a model's last state.
        if not are_distributions(values[:, :-1] if name == "transitions" else values):
            raise damaged(f"a row of {name!r} does not sum to 1")
    return Recogniser(ModelSet(transitions, emissions), bigram)
