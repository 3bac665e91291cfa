"""A network with its optimiser, compiled by Theano into a training step and a forward pass."""

from functools import cached_property
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from diacritizer.display.progress import say
from diacritizer.neural.backends import Backend
from diacritizer.neural.batches import Batch
from diacritizer.neural.dropout import Dropout
from diacritizer.neural.fused.ops import THREADS
from diacritizer.neural.network import Network
from diacritizer.neural.settings import TrainingSettings, usable_cores
from diacritizer.neural.stack import T, Tensor, lasagne, theano
from diacritizer.text.alphabet import Floats

BETA1, BETA2, EPSILON = 0.9, 0.99, 1e-8
LARGEST_GRADIENT_NORM = 1.0


def use_threads(count: int) -> int:
    """Give the fused Ops and the BLAS the same number of threads; 0 for every core."""
    count = count or usable_cores()
    THREADS.set_value(count)
    threadpool_limits(count)
    return count


def partial_label_loss(logits: Tensor, targets: Tensor) -> Tensor:
    """The mean of -log P(the label is among the targets), over steps that rule some label out.

    With one target this is the cross-entropy. It is written as log-sum-exp, since OpenCL has no
    fused softmax.
    """
    weights = T.exp(logits - theano.gradient.zero_grad(logits.max(axis=2, keepdims=True))) + np.float32(1e-30)
    losses = T.log(weights.sum(axis=2, acc_dtype="float32")) - T.log(
        (weights * targets).sum(axis=2, acc_dtype="float32")
    )
    return losses.sum() / _at_least((1 - targets.min(axis=2)).sum(), 1)


def _at_least(value: Tensor, floor: float) -> Tensor:
    """`T.maximum` does not compile on OpenCL."""
    return T.switch(value < floor, np.float32(floor), value)


class Learner:
    def __init__(self, network: Network, training: TrainingSettings, backend: Backend) -> None:
        self.network, self.training, self.backend = network, training, backend
        #: Everything that a step changes, by name: the weights, and the optimiser's memory of them.
        self.variables = network.parameters()
        for name, weights in network.parameters(sparse=False).items():
            for moment in ("mean", "square"):
                self.variables[f"{moment}:{name}"] = theano.shared(np.zeros_like(weights.get_value()))
        if network.settings.words:
            self.variables["square:words.W"] = theano.shared(np.zeros((network.settings.table_rows, 1), np.float32))
        self.variables["steps"] = theano.shared(np.float32(0))
        self._dropout = Dropout(network, training.dropout, self.variables["steps"])

    def compile(self) -> None:
        if "step_function" not in vars(self):
            say("Compiling with Theano. The first time, this takes a minute or two.")
            self.step_function  # noqa: B018

    def step(self, batch: Batch, rate: float) -> float:
        """Learn from a batch at this share of the peak learning rate, and give its loss."""
        return float(self.step_function(*self._arguments(batch), batch["targets"], rate, *self._dropout.draw(batch)))

    def logits(self, batch: Batch) -> Floats:
        return np.asarray(self._forward_function(*self._arguments(batch)))

    def state(self) -> dict[str, np.ndarray]:
        return {name: np.asarray(variable.get_value()) for name, variable in self.variables.items()}

    def weights(self) -> dict[str, np.ndarray]:
        return {name: np.asarray(variable.get_value()) for name, variable in self.network.parameters().items()}

    def restore(self, values: dict[str, np.ndarray]) -> None:
        for name, value in values.items():
            self.variables[name].set_value(value)

    def _arguments(self, batch: Batch) -> list[np.ndarray]:
        return [batch[name] for name in self.network.inputs]

    @property
    def _inputs(self) -> list[Tensor]:
        return [layer.input_var for layer in self.network.inputs.values()]

    @cached_property
    def _forward_function(self) -> Any:
        return theano.function(self._inputs, lasagne.layers.get_output(self.network.logits, backend=self.backend))

    @cached_property
    def step_function(self) -> Any:
        targets, rate = T.ftensor3("targets"), T.fscalar("rate")
        table = [self.network.used_rows] if self.network.used_rows else []
        used_rows = lasagne.layers.get_output(table, backend=self.backend)
        logits = self._dropout.logits(dict(zip(table, used_rows, strict=True)), self.backend)
        loss = partial_label_loss(logits, targets)
        dense = self.network.parameters(sparse=False)
        gradients = theano.grad(loss, [*dense.values(), *used_rows])
        updates = self._adam(dict(zip(dense, gradients, strict=False)), rate)
        if used_rows:
            updates += self._row_adagrad(gradients[-1][0], rate)
        inputs = [*self._inputs, targets, theano.In(rate, allow_downcast=True), *self._dropout.noise.values()]
        return theano.function(inputs, loss, updates=updates, accept_inplace=True)

    def _adam(self, gradients: dict[str, Tensor], rate: Tensor) -> list[tuple[Tensor, Tensor]]:
        beta1, beta2, epsilon, peak = map(np.float32, (BETA1, BETA2, EPSILON, self.training.learning_rate))
        steps = self.variables["steps"] + 1
        norm = T.sqrt(sum(self.backend.sum_of_squares(gradient) for gradient in gradients.values()))
        size = rate * peak * T.sqrt(1 - beta2**steps) / (1 - beta1**steps)
        clipping = LARGEST_GRADIENT_NORM / _at_least(norm, LARGEST_GRADIENT_NORM)
        numbers = [size, beta1, beta2, epsilon, clipping, 1 - rate * peak * np.float32(self.training.weight_decay)]
        updates = [(self.variables["steps"], steps)]
        for name, gradient in gradients.items():
            w, m, v = (self.variables[prefix + name] for prefix in ("", "mean:", "square:"))
            updates += zip((w, m, v), self.backend.adam(w, m, v, gradient, numbers), strict=True)
        return updates

    def _row_adagrad(self, gradient: Tensor, rate: Tensor) -> list[tuple[Tensor, Tensor]]:
        """Adam would visit the whole word table at every step. This visits only the rows in use."""
        assert self.network.settings.words
        table, squares = self.variables["words.W"], self.variables["square:words.W"]
        rows = self.network.inputs["used_rows"].input_var[0]  # (used, 1)
        added = T.sqr(gradient).mean(axis=1, keepdims=True, acc_dtype="float32")
        total = T.addbroadcast(self.backend.sum_rows(squares, rows), 1) + added
        peak = np.float32(self.network.settings.words.learning_rate * self.training.table_rate)
        size = rate * peak / (T.sqrt(total) + np.float32(EPSILON))
        return [
            (table, self.backend.add_rows(table, rows, -size * gradient)),
            (squares, self.backend.add_rows(squares, rows, added)),
        ]
