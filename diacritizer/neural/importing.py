"""Read a model file's weights back into a network, to go on training from them."""

import base64

import numpy as np
import onnx

from diacritizer.modelspec import header as spec
from diacritizer.neural.conversion import direction_names, reorder_gates, values_of
from diacritizer.neural.layers import AffineLayer, RecurrentLayer
from diacritizer.neural.network import Network
from diacritizer.neural.onnx_graph import constants_of
from diacritizer.neural.quantization import unpack_table
from diacritizer.neural.stack import lasagne
from diacritizer.runtime.model import Model

Arrays = dict[str, np.ndarray]
#: A network that gains the spelling outputs starts by thinking a misspelling this unlikely, as a logarithm.
_MISSPELLING_PRIOR = -7.0
_EMBEDDING_OF_INPUT = {
    "symbols": "letters",
    "letter_tags": "letter_tags",
    "word_tags": "word_tags",
    "word_rows": "words",
}


def import_weights(model: Model, network: Network) -> None:
    """Set the network's weights to the model's. It then answers as the model does, but for rounding.

    The network may have more than the model: `whole_words`, `spelling`, or a word table some times as long.
    """
    file, layers = onnx.load_from_string(model.content), lasagne.layers.get_all_layers(network.logits)
    stored = _line_network_arrays(file, layers) if model.header["kind"] == spec.LINE_NETWORK else _arrays(file)
    for layer in layers:
        if isinstance(layer, RecurrentLayer):
            matrix, b = (np.stack([stored[f"{name}.{part}"] for name in direction_names(layer)]) for part in "Wb")
            parts = matrix[:, : -layer.width], matrix[:, -layer.width :], b
            for name, values in zip("WUb", parts, strict=True):
                stored[f"{layer.name}.{name}"] = reorder_gates(layer, values, to_onnx=False)
    if "words.W" in stored:
        # A feature's row is its hash modulo the table's length, so a repeated table gives every feature its old row.
        stored["words.W"] = np.tile(stored["words.W"], (network.settings.table_rows // len(stored["words.W"]), 1))
    if len(stored["output.b"]) < network.logits.width:
        stored["output.W"] = np.tile(stored["output.W"], 2)
        stored["output.b"] = np.concatenate([stored["output.b"], stored["output.b"] + _MISSPELLING_PRIOR])
    for name, parameter in network.parameters().items():
        parameter.set_value(np.ascontiguousarray(stored.get(name, values_of(parameter)), np.float32))


def _arrays(file: onnx.ModelProto) -> Arrays:
    arrays = dict(constants_of(file.graph))
    for entry in file.metadata_props:
        if entry.key == spec.HEAD_KEY:
            arrays |= constants_of(onnx.load_from_string(base64.b64decode(entry.value)).graph)
    for name in [name for name in arrays if f"{name}.scales" in arrays]:
        if name == "words.W":
            arrays[name] = unpack_table(arrays[name], arrays[f"{name}.scales"])
        else:
            arrays[name] = arrays[name] * arrays[f"{name}.scales"] / arrays[f"{name}.input_scales"][:, None]
    return arrays


def _line_network_arrays(file: onnx.ModelProto, layers: list) -> Arrays:
    """Format 1 did not name its weights. An embedding is known by its input, and any other layer by its turn."""
    constants, arrays = dict(constants_of(file.graph)), Arrays()
    affine, recurrent = (
        iter([one for one in layers if isinstance(one, kind)]) for kind in (AffineLayer, RecurrentLayer)
    )
    for node in file.graph.node:
        given = [constants[name] for name in node.input if name in constants]
        if node.op_type == "Gather" and given:
            name = f"{_EMBEDDING_OF_INPUT[node.input[1]]}.W"
            arrays[name] = unpack_table(arrays[name], given[0]) if name in arrays else given[0]
        elif node.op_type == "Gemm":
            name = next(affine).name
            arrays[f"{name}.W"], arrays[f"{name}.b"] = given
        elif node.op_type in ("GRU", "LSTM", "DynamicQuantizeLSTM"):
            W, U, biases, *scales = given
            W, U = (W * scales[0][:, None], U * scales[2][:, None]) if scales else (W.swapaxes(1, 2), U.swapaxes(1, 2))
            for d, name in enumerate(direction_names(next(recurrent))):
                arrays[f"{name}.W"], arrays[f"{name}.b"] = np.vstack([W[d], U[d]]), biases[d, : W.shape[2]]
    return arrays
