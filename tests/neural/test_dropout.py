import numpy as np
import pytest

from diacritizer.neural.backends import Fused
from diacritizer.neural.batches import make_batch
from diacritizer.neural.dropout import Dropout
from diacritizer.neural.examples import Examples
from diacritizer.neural.settings import NetworkSettings
from diacritizer.neural.stack import theano
from tests.neural.learners import WORD_NETWORK, trained_learner
from tests.support import MARKED

EXAMPLES = Examples.from_lines(MARKED.splitlines())


def test_each_step_drops_other_outputs_and_a_restored_learner_drops_the_same():
    learner, batch = trained_learner(WORD_NETWORK, Fused(), 2, dropout=0.3)[0], make_batch(EXAMPLES, WORD_NETWORK)
    state, logits = learner.state(), learner.logits(batch)
    # At rate 0 the weights stay, so only dropout can change the loss.
    losses = [learner.step(batch, rate=0) for _ in range(3)]
    assert len(set(losses)) == 3
    np.testing.assert_array_equal(learner.logits(batch), logits)
    learner.restore(state)
    assert [learner.step(batch, rate=0) for _ in range(3)] == losses


def test_the_outputs_that_are_kept_make_up_for_the_dropped_share():
    settings = NetworkSettings("gru", 20, 1, "both", 1, 3)
    learner, batch = trained_learner(settings, Fused(), 0)[0], make_batch(EXAMPLES, settings)
    network, dropout = learner.network, Dropout(learner.network, 0.25, learner.variables["steps"])
    # The output layer passes its first inputs on, so the logits show the recurrent layer's outputs.
    learner.restore({"output.W": np.eye(*network.logits.W.get_value().shape, dtype=np.float32)})
    inputs = [*(layer.input_var for layer in network.inputs.values()), *dropout.noise.values()]
    forward = theano.function(inputs, dropout.logits({}, Fused()))
    steps = batch["mask"] > 0
    dropped = forward(*(batch[name] for name in network.inputs), *dropout.draw(batch))[steps]
    whole, kept = learner.logits(batch)[steps], dropped != 0
    assert kept.mean() == pytest.approx(0.75, abs=0.02)
    np.testing.assert_allclose(dropped[kept], whole[kept] / 0.75, rtol=1e-5)
