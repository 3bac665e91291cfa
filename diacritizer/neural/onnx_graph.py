"""Build an ONNX graph a node at a time."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import onnx
from onnx import helper, numpy_helper

OPSET, IR_VERSION = 17, 8
MICROSOFT = "com.microsoft"


class GraphBuilder:
    """Values go by their names. Wherever a node takes a value, it also takes an array."""

    def __init__(self, prefix: str = "") -> None:
        #: A subgraph's names must differ from those of the graph around it.
        self._prefix = prefix
        self._nodes: list[onnx.NodeProto] = []
        self._inputs: dict[str, onnx.ValueInfoProto] = {}
        self._constants: list[onnx.TensorProto] = []

    def input(self, name: str, dtype: type, axes: int) -> str:
        self._inputs.setdefault(name, _described(name, dtype, axes))
        return name

    def constant(self, values: Any, name: str = "") -> str:
        """Weights are named, so that they can be read back."""
        name = name or f"{self._prefix}constant{len(self._constants)}"
        self._constants.append(numpy_helper.from_array(np.asarray(values), name))
        return name

    def node(self, operator: str, *inputs: Any, **attributes: Any) -> str:
        return self.nodes(1, operator, *inputs, **attributes)[0]

    def nodes(self, outputs: int, operator: str, *inputs: Any, **attributes: Any) -> list[str]:
        """A node with several outputs."""
        given = [value if isinstance(value, str) else self.constant(value) for value in inputs]
        results = [f"{self._prefix}value{len(self._nodes)}.{number}" for number in range(outputs)]
        self._nodes.append(helper.make_node(operator, given, results, **attributes))
        return results

    def named(self, value: str, name: str) -> str:
        self._nodes.append(helper.make_node("Identity", [value], [name]))
        return name

    def graph(self, outputs: dict[str, type], axes: int) -> onnx.GraphProto:
        described = [_described(name, dtype, axes) for name, dtype in outputs.items()]
        inputs = list(self._inputs.values())
        return helper.make_graph(self._nodes, self._prefix or "diacritizer", inputs, described, self._constants)

    def model(self, outputs: list[str]) -> onnx.ModelProto:
        """Its outputs are float32 matrices."""
        opsets = [helper.make_opsetid("", OPSET), helper.make_opsetid(MICROSOFT, 1)]
        graph = self.graph(dict.fromkeys(outputs, np.float32), 2)
        return helper.make_model(graph, opset_imports=opsets, ir_version=IR_VERSION)


def constants_of(graph: onnx.GraphProto) -> Iterator[tuple[str, np.ndarray]]:
    """Those of its subgraphs too."""
    yield from ((constant.name, numpy_helper.to_array(constant)) for constant in graph.initializer)
    for attribute in (attribute for node in graph.node for attribute in node.attribute):
        yield from constants_of(attribute.g)


def _described(name: str, dtype: type, axes: int) -> onnx.ValueInfoProto:
    return helper.make_tensor_value_info(name, helper.np_dtype_to_tensor_dtype(np.dtype(dtype)), [None] * axes)
