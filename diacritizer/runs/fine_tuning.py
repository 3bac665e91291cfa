"""Start a run from a trained network's weights. docs/fine-tuning.md says how the defaults were chosen."""

from dataclasses import asdict
from typing import Any

from diacritizer.errors import DiacritizerError
from diacritizer.identity import flattened
from diacritizer.neural.settings import STORAGE, NetworkSettings
from diacritizer.runs.settings import BUNDLED
from diacritizer.runtime.hmm import HmmModel
from diacritizer.runtime.loading import load_model
from diacritizer.runtime.model import Model
from diacritizer.schema import from_table

#: Gentle enough to leave the rest of what the network knows alone.
TRAINING = {"epochs": 3, "batch_characters": 1000, "learning_rate": 0.0002, "hint_curriculum_from": 1}
WORDS = {"learning_rate": 0.06, "dropout": 0}
#: Enough that a network which reads misspellings does not forget how.
MISSPELLING = 0.03
_FREE_TO_CHANGE = ("words.learning_rate", "words.dropout")
_FREE_TO_ADD = ("whole_words", "spelling")


def starting_model(init_from: str) -> Model:
    model = load_model(None if init_from == BUNDLED else init_from)
    if isinstance(model, HmmModel):
        raise DiacritizerError(f"init_from must name a network, and {model.path} is an HMM.")
    return model


def fine_tuning_defaults(model: Model) -> dict[str, Any]:
    """The settings that a file need not give: the model's shape, spelling and storage, and gentle training."""
    network, origin = model.header["settings"], model.header["provenance"].get("settings", {})
    # The bundled model of format 1 had a table of its own for storage, and did not record its convention.
    stored = origin.get("storage") or origin.get("training", {})
    storage = {name: bool(stored.get(name)) for name in STORAGE}
    storage["int4_table"] |= bool(stored.get("packed_table"))
    training = TRAINING | storage | {"misspelling": MISSPELLING * model.reads_spelling}
    network = network | ({"words": network["words"] | WORDS} if network.get("words") else {})
    return {
        "network": network,
        "training": training,
        "data": {"convention": origin.get("data", {}).get("convention", True)},
    }


def require_same_shape(network: NetworkSettings, model: Model) -> None:
    """The network may add to the model, and repeat its word table, but change nothing that has weights."""
    ours = dict(flattened(asdict(network)))
    theirs = dict(flattened(asdict(from_table(NetworkSettings, model.header["settings"], stored=True))))
    for name, value in theirs.items():
        grows = name == "words.table_rows" and ours.get(name, 1) % value == 0 or name in _FREE_TO_ADD and not value
        if ours.get(name, "another") != value and name not in _FREE_TO_CHANGE and not grows:
            raise DiacritizerError(f"network.{name} must stay {value}, as it is in the model of init_from.")
