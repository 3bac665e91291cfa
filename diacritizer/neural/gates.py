"""Look inside a trained network: how far its gates open at each character."""

import numpy as np
from scipy.special import expit

from diacritizer.display.html import Shaded
from diacritizer.neural.backends import Fused
from diacritizer.neural.batches import make_batch
from diacritizer.neural.examples import Examples
from diacritizer.neural.network import Network
from diacritizer.neural.stack import lasagne, theano
from diacritizer.text.alphabet import shifted
from diacritizer.text.features import ALPHABET

_SIGMOID_GATES = {"z": "update", "r": "reset", "f": "forget", "i": "input", "o": "output"}


def gates_over(network: Network, sentence: str) -> Shaded:
    """For each gate of the first layer over the letters, in its first direction, the unit that varies most."""
    layer = next(layer for layer in lasagne.layers.get_all_layers(network.logits) if layer.name == "letter_layer0")
    example = Examples.from_lines([sentence]).take(np.array([0]))
    batch = make_batch(example, network.settings)
    outputs = lasagne.layers.get_output([layer.input_layers[0], layer], backend=Fused())
    forward = theano.function([given.input_var for given in network.inputs.values()], outputs)
    (x,), (h,) = forward(*(batch[name] for name in network.inputs))

    h_before = shifted(h[:, : layer.width], 1 if layer.reads_backward[0] else -1)
    W, U, b = (parameter.get_value()[0] for parameter in (layer.W, layer.U, layer.b))
    opened = np.split(expit(x @ W + h_before @ U + b), len(layer.gates), axis=1)
    rows = {}
    for gate, values in zip(layer.gates, opened, strict=True):
        if gate in _SIGMOID_GATES:
            unit = values.std(axis=0).argmax()
            shades = np.zeros(len(example.symbols))
            shades[batch["places"]] = values[:, unit]
            rows[f"{_SIGMOID_GATES[gate]} gate, unit {unit}"] = shades.tolist()
    return Shaded("".join(ALPHABET[symbol] for symbol in example.symbols), rows)
