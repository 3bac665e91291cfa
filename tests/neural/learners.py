from dataclasses import replace

import numpy as np

from diacritizer.neural.batches import make_batch
from diacritizer.neural.examples import Examples
from diacritizer.neural.learner import Learner
from diacritizer.neural.network import Network
from diacritizer.neural.settings import NetworkSettings, TrainingSettings, WordSettings
from diacritizer.text.features import ALPHABET
from tests.support import MARKED

WORD_NETWORK = NetworkSettings("lstm", 9, 1, "both", 0, 4, 6, True, WordSettings(5, 1, 4, 300, 4))
WHOLE_WORD_NETWORK = replace(WORD_NETWORK, whole_words=True, spelling=True)


def trained_learner(settings, backend, steps, lines=None, state=None, **training):
    """The learner and its losses, after some steps on one batch."""
    vectors = np.random.default_rng(0).normal(size=(len(ALPHABET), settings.vector_size)).astype(np.float32)
    learner = Learner(Network(settings, vectors, 0), TrainingSettings(learning_rate=0.02, **training), backend)
    learner.restore(state or {})
    batch = make_batch(Examples.from_lines(lines or MARKED.splitlines()), settings, np.random.default_rng(0))
    return learner, [learner.step(batch, 1.0) for _ in range(steps)]
