"""One system's training step, timed on request: `python training_steps.py SYSTEM CELL DEPTH WIDTH DEVICE`.

For each thread count on standard input it takes a step, and prints the seconds and its peak memory. Every
system has the same embedding, bidirectional layers, softmax, loss and Adam, in float32.
"""

import re
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

BATCH, STEPS, INPUTS, SYMBOLS, LABELS = 32, 200, 64, 66, 15
PRODUCT_SIZE = 1536
rng = np.random.default_rng(0)
x, y = rng.integers(SYMBOLS, size=(BATCH, STEPS)), rng.integers(LABELS, size=(BATCH, STEPS))
mask = np.ones((BATCH, STEPS), np.float32)
matrix = rng.random((PRODUCT_SIZE, PRODUCT_SIZE), np.float32)
#: Sets the threads, and takes a step.
System = tuple[Callable[[int], Any], Callable[[], Any]]


def ours(layers: Any, cell: Any, depth: int, width: int, device: str) -> System:
    from diacritizer.neural.backends import Fused, backend_for
    from diacritizer.neural.learner import Learner, use_threads
    from diacritizer.neural.network import Network
    from diacritizer.neural.settings import NetworkSettings, TrainingSettings
    from diacritizer.neural.stack import T, theano, use_device

    use_device(device)
    if cell == "product":
        given = T.fmatrix()
        product = theano.function([given], Fused().affine(given, given, given[0]))
        return use_threads, lambda: product(matrix)
    settings = NetworkSettings(cell, width, depth, "both", window=0, vector_size=INPUTS)
    network = Network(settings, rng.normal(size=(SYMBOLS, INPUTS)).astype(np.float32), 0)
    training = TrainingSettings(layers=layers)
    learner = Learner(network, training, backend_for(training, device))
    batch = {"symbols": x[:, :, None], "mask": mask, "targets": np.eye(LABELS, dtype=np.float32)[y]}

    def step() -> None:
        learner.step(batch, rate=0.2)
        if device != "cpu":
            from diacritizer.neural.gpu.launching import zeros

            np.asarray(zeros(1))  # waits for the updates, which are queued before it

    return use_threads, step


def lasagne(cell: str, depth: int, width: int, device: str) -> System:
    """Lasagne's own layers, as they come. They are timed on the CPU only."""
    from diacritizer.neural.learner import use_threads
    from diacritizer.neural.stack import T, lasagne, theano

    L, symbols, labels = lasagne.layers, T.lmatrix(), T.lmatrix()
    masks = L.InputLayer((None, None), T.fmatrix())
    top = L.EmbeddingLayer(L.InputLayer((None, None), symbols), SYMBOLS, INPUTS)
    layer, options = (L.GRULayer, {"learn_init": False}) if cell == "gru" else (L.LSTMLayer, {"peepholes": False})
    for _ in range(depth):
        top = L.ConcatLayer(
            [layer(top, width, mask_input=masks, backwards=backwards, **options) for backwards in (False, True)], axis=2
        )
    top = L.DenseLayer(L.ReshapeLayer(top, (-1, 2 * width)), LABELS, nonlinearity=lasagne.nonlinearities.softmax)
    loss = T.nnet.categorical_crossentropy(L.get_output(top), labels.flatten()).mean()
    updates = lasagne.updates.adam(loss, L.get_all_params(top, trainable=True))
    step = theano.function([symbols, masks.input_var, labels], loss, updates=updates)
    return use_threads, lambda: step(x, mask, y)


def pytorch(cell: str, depth: int, width: int, device: str) -> System:
    import torch
    from torch import nn

    if cell == "product":
        return torch.set_num_threads, lambda: torch.from_numpy(matrix) @ torch.from_numpy(matrix)
    embed, output = nn.Embedding(SYMBOLS, INPUTS), nn.Linear(2 * width, LABELS)
    recurrent = (nn.GRU if cell == "gru" else nn.LSTM)(INPUTS, width, depth, batch_first=True, bidirectional=True)
    place = torch.device(re.sub(r"(\d+)$", r":\1", device))
    torch.backends.cudnn.allow_tf32 = False  # or cuDNN would multiply with 10-bit mantissas
    adam = torch.optim.Adam(nn.ModuleList([embed, recurrent, output]).to(place).parameters())

    def step() -> None:
        adam.zero_grad()
        logits = output(recurrent(embed(torch.from_numpy(x).to(place)))[0])
        nn.functional.cross_entropy(logits.flatten(0, 1), torch.from_numpy(y).to(place).flatten()).backward()
        adam.step()
        if device != "cpu":
            torch.cuda.synchronize(place)

    return torch.set_num_threads, step


def main() -> None:
    system, cell, depth, width, device = sys.argv[1:]
    build: Any = {"lasagne": lasagne, "pytorch": pytorch}.get(system, partial(ours, system))
    set_threads, step = build(cell, int(depth), int(width), device)
    for line in sys.stdin:
        set_threads(int(line))
        started = time.perf_counter()
        step()
        seconds = time.perf_counter() - started
        print(seconds, re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[0], flush=True)


if __name__ == "__main__":
    main()
