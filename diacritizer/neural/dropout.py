"""Dropout, as a part of the training step alone. The network's layers, and so the model file, know nothing of it."""

import math

import numpy as np

from diacritizer.neural.backends import Backend
from diacritizer.neural.batches import Batch
from diacritizer.neural.layers import Layer
from diacritizer.neural.network import Network
from diacritizer.neural.stack import T, Tensor, lasagne


class Dropout:
    """Each output has a random byte, and is dropped if that is low.

    Lasagne's `DropoutLayer` draws from a generator with a state of its own. These bytes follow from the number of
    `steps` taken, so a resumed run drops the same outputs, on any device.
    """

    def __init__(self, network: Network, share: float, steps: Tensor) -> None:
        self._network, self._steps, self._least_kept = network, steps, np.uint8(round(256 * share))
        self.noise = {layer: T.tensor3(dtype="uint8") for layer in network.dropped_out if self._least_kept}

    def logits(self, known: dict[Layer, Tensor], backend: Backend) -> Tensor:
        """`known` holds the outputs of the layers that are already in the graph."""
        known, scale = dict(known), np.float32(256 / (256 - int(self._least_kept)))
        for layer, noise in self.noise.items():
            output = lasagne.layers.get_output(layer, known, backend=backend)
            known[layer] = output * (noise >= self._least_kept) * scale
        return lasagne.layers.get_output(self._network.logits, known, backend=backend)

    def draw(self, batch: Batch) -> list[np.ndarray]:
        """The values of `noise` for the next step."""
        if not self.noise:
            return []
        rng = np.random.default_rng(int(np.asarray(self._steps.get_value())))
        shapes = [(*batch[self._network.dropped_out[layer]].shape, layer.output_shape[-1]) for layer in self.noise]
        return [np.frombuffer(rng.bytes(math.prod(shape)), np.uint8).reshape(shape) for shape in shapes]
