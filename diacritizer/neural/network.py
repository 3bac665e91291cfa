"""Lay out a network from its settings. The papers' networks and the bundled model are both this one."""

import numpy as np

from diacritizer.modelspec.inputs import HISTORY, HISTORY_ROWS, LETTER_TAGS, WORD_FEATURES, WORD_TAGS
from diacritizer.neural.layers import CELLS, AffineLayer, EmbeddingLayer, GatherLayer, Layer, relu
from diacritizer.neural.settings import NetworkSettings, WordSettings
from diacritizer.neural.stack import T, Tensor, lasagne
from diacritizer.text.alphabet import LABELS, Floats

L = lasagne.layers


class Network:
    """`logits` is the last Lasagne layer, and `inputs` holds the first ones by their names in a batch."""

    def __init__(self, settings: NetworkSettings, letter_vectors: Floats, seed: int) -> None:
        self.settings = settings
        self.inputs: dict[str, Layer] = {}
        #: The rows of the word table that a batch uses: the only ones with a gradient.
        self.used_rows: Layer | None = None
        #: In a whole-word network, the last layer that does not depend on the labels chosen so far.
        self.context: Layer | None = None
        #: The layers whose outputs dropout applies to, lowest first, each with the name of its level's mask.
        self.dropped_out: dict[Layer, str] = {}
        self._rng = np.random.default_rng(seed)

        parts = [
            EmbeddingLayer(self._numbers("symbols", 2 * settings.window + 1), letter_vectors, "letters", joined=True)
        ]
        if settings.given_marks or settings.words:
            tags = self._table(self._numbers("letter_tags", None), LETTER_TAGS, parts[0].size, "letter_tags")
            parts = [L.ElemwiseSumLayer([parts[0], tags])]
        if settings.words:
            words, word_of = self._word_level(settings.words), self._numbers("word_of", 1)
            summaries = AffineLayer(words, settings.words.summary_size, self._rng, "summary")
            parts.append(GatherLayer([summaries, word_of]))
        top = L.ConcatLayer(parts, axis=2) if len(parts) > 1 else parts[0]
        top = self._recurrent(top, "mask", settings.width, settings.depth, settings.direction, "letter_layer")
        if settings.hidden:
            top = AffineLayer(top, settings.hidden, self._rng, "hidden")
            if settings.words:
                shortcut = AffineLayer(words, settings.hidden, self._rng, "shortcut")
                top = L.ElemwiseSumLayer([top, GatherLayer([shortcut, word_of])])
            if settings.whole_words:
                self.context, table = top, np.zeros((HISTORY_ROWS, settings.hidden))
                top = L.ElemwiseSumLayer([top, EmbeddingLayer(self._numbers("history", HISTORY), table, "history")])
            top = L.NonlinearityLayer(top, relu)
        self.logits = AffineLayer(top, len(LABELS) * (1 + settings.spelling), self._rng, "output")

    def parameters(self, **tags: bool) -> dict[str, Tensor]:
        """Theano's shared variables, by names such as `output.W`."""
        return {
            f"{layer.name}.{parameter.name.split('.')[-1]}": parameter
            for layer in L.get_all_layers(self.logits)
            for parameter in layer.get_params(**tags)
        }

    def _word_level(self, words: WordSettings) -> Layer:
        table = np.zeros((words.table_rows, words.vector_size), np.float32)
        self.used_rows = EmbeddingLayer(self._numbers("used_rows", 1), table, "words", sparse=True)
        hashed = GatherLayer([self.used_rows, self._numbers("word_rows", WORD_FEATURES)])
        tags = self._table(self._numbers("word_tags", None), WORD_TAGS, words.vector_size, "word_tags")
        vectors = L.ElemwiseSumLayer([hashed, tags])
        self.dropped_out[vectors] = "word_mask"
        states = self._recurrent(vectors, "word_mask", words.width, words.depth, "both", "word_layer")
        return L.ConcatLayer([vectors, states], axis=2)

    def _recurrent(self, below: Layer, mask: str, width: int, depth: int, direction: str, name: str) -> Layer:
        self.inputs[mask] = L.InputLayer((None, None), T.fmatrix(mask), name=mask)
        for level in range(depth):
            below = CELLS[self.settings.cell](below, self.inputs[mask], width, direction, self._rng, f"{name}{level}")
            self.dropped_out[below] = mask
        return below

    def _numbers(self, name: str, count: int | None) -> Layer:
        self.inputs[name] = L.InputLayer((None, None, count), T.ltensor3(name), name=name)
        return self.inputs[name]

    def _table(self, rows: Layer, count: int, size: int, name: str) -> Layer:
        return EmbeddingLayer(rows, self._rng.normal(0, 0.1, (count, size)), name)
