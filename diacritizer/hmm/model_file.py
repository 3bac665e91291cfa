"""A trained HMM as a model file: JSON, with the header that every model has."""

import json
from dataclasses import asdict
from typing import Any

import numpy as np

from diacritizer.hmm.models import ModelSet, Recogniser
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


def import_hmm(stored: dict[str, Any]) -> Recogniser:
    return Recogniser(
        ModelSet(np.array(stored["transitions"]), np.array(stored["emissions"])), np.array(stored["bigram"])
    )
