"""Khorsheed's 15 model names (Table 1), and the sequence of them that a line stands for."""

import numpy as np

from diacritizer.text.alphabet import LABEL_NAMES, Codes, Indices, Labels, is_letter, shifted

_LABEL_OF_MODEL = {
    "Mfa": "fatha",
    "Msf": "shadda+fatha",
    "Mtf": "fathatan",
    "Stf": "shadda+fathatan",
    "Mda": "damma",
    "Msd": "shadda+damma",
    "Mtd": "dammatan",
    "Std": "shadda+dammatan",
    "Mka": "kasra",
    "Msk": "shadda+kasra",
    "Mtk": "kasratan",
    "Stk": "shadda+kasratan",
    "Mmd": "none",  # Unicode writes the madda as part of its letter, آ
    "Mso": "sukun",
    "Non": "none",
}
MODEL_NAMES = tuple(_LABEL_OF_MODEL)
MADDA, NON = MODEL_NAMES.index("Mmd"), MODEL_NAMES.index("Non")
LABEL_OF_MODEL = np.array([LABEL_NAMES.index(name) for name in _LABEL_OF_MODEL.values()], np.uint8)
# The table has no shadda alone. Where a text has one, a fatha is nearly always understood.
_MODEL_OF_NAME = {name: MODEL_NAMES.index(model) for model, name in _LABEL_OF_MODEL.items()} | {
    "shadda": MODEL_NAMES.index("Msf")
}
_MODEL_OF_LABEL = np.array([_MODEL_OF_NAME[name] for name in LABEL_NAMES], np.uint8)


def to_models(codes: Codes, labels: Labels) -> Labels:
    return np.where(codes == ord("آ"), MADDA, _MODEL_OF_LABEL[labels]).astype(np.uint8)


def spoken_places(line: Codes) -> Indices:
    """A line's letters, and one character between each two words, which counts as a space."""
    letters = is_letter(line)
    places = np.flatnonzero(letters | shifted(letters, -1))
    return places[:-1] if len(places) and not letters[places[-1]] else places
