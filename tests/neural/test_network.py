from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
import pytest
from scipy.special import softmax

from diacritizer import DiacritizerError
from diacritizer.modelspec.inputs import NO_LABEL
from diacritizer.neural.backends import Fused, Scan
from diacritizer.neural.batches import make_batch, plan_batches
from diacritizer.neural.examples import Examples
from diacritizer.neural.export import export
from diacritizer.neural.importing import import_weights
from diacritizer.neural.mixing import mix
from diacritizer.neural.network import Network
from diacritizer.neural.quantization import quantize_matrix
from diacritizer.neural.settings import NetworkSettings, TrainingSettings
from diacritizer.neural.vectors import letter_vectors
from diacritizer.runtime.loading import load_model, parse_model
from diacritizer.text.alphabet import to_codes
from diacritizer.text.features import ALPHABET
from tests.neural.learners import WHOLE_WORD_NETWORK, WORD_NETWORK, trained_learner
from tests.support import MARKED, STORED

EXAMPLES = Examples.from_lines(MARKED.splitlines())


def test_whole_training_steps_agree_between_fused_and_scan():
    (fused, fused_losses), (scan, scan_losses) = (
        trained_learner(WHOLE_WORD_NETWORK, backend, 5, weight_decay=0.5) for backend in (Fused(), Scan())
    )
    assert fused_losses == pytest.approx(scan_losses, rel=1e-4)
    assert fused_losses[-1] < 0.95 * fused_losses[0]
    for name, value in fused.state().items():
        np.testing.assert_allclose(value, scan.state()[name], atol=2e-4, err_msg=name)


def exported(network, storage, temperature=1.25):
    content = export(network, temperature, {"note": "kept"}, TrainingSettings(**storage), EXAMPLES)
    return parse_model(Path("model.onnx"), content)


def probabilities(model, batch):
    """Of each step of the examples, after its word's true labels."""
    codes = to_codes(ALPHABET)[EXAMPLES.symbols]
    steps, scores = model.read(codes, np.zeros(len(codes), np.uint8), EXAMPLES.lengths)
    history = batch["history"][batch["mask"] > 0] % (NO_LABEL + 1) if "history" in batch else None
    return scores.probabilities(np.arange(len(steps)), history)


STORAGES = [
    (NetworkSettings("gru", 7, 2, "both", 2, 3), {}, 1e-5),
    (NetworkSettings("gru", 7, 1, "backward", 0, 3, given_marks=True), {}, 1e-5),
    (NetworkSettings("lstm", 7, 1, "forward", 5, 3), {}, 1e-5),
    (NetworkSettings("lstm", 7, 1, "forward", 5, 3), {"int8": True}, 0.04),
    (WORD_NETWORK, {}, 1e-5),
    (WORD_NETWORK, {"int8": True}, 0.04),
    (WORD_NETWORK, {"int4_table": True}, 0.06),
    (WHOLE_WORD_NETWORK, {}, 1e-5),
    (WHOLE_WORD_NETWORK, {"int8": True, "int4_table": True}, 0.06),
]


@cache
def learnt(settings):
    return trained_learner(settings, Fused(), 15)[0]


@pytest.mark.parametrize(("settings", "storage", "tolerance"), STORAGES)
def test_the_model_file_agrees_with_theano(settings, storage, tolerance):
    learner, batch = learnt(settings), make_batch(EXAMPLES, settings)
    model = exported(learner.network, storage)
    expected = softmax(learner.logits(batch)[batch["mask"] > 0] / 1.25, axis=1)
    np.testing.assert_allclose(
        probabilities(model, batch), expected.reshape(len(expected), -1, 15).sum(1), atol=tolerance
    )
    assert [model.header[key] for key in ("format", "kind", "provenance")] == [2, "network", {"note": "kept"}]


def imported(model, settings):
    network = Network(settings, np.zeros((len(ALPHABET), settings.vector_size), np.float32), seed=1)
    import_weights(model, network)
    return network


@pytest.mark.parametrize(("settings", "storage", "tolerance"), STORAGES)
def test_a_model_file_gives_its_weights_back(settings, storage, tolerance):
    model, batch = exported(learnt(settings).network, storage), make_batch(EXAMPLES, settings)
    again = exported(imported(model, settings), {})
    np.testing.assert_allclose(probabilities(again, batch), probabilities(model, batch), atol=tolerance)


@pytest.mark.parametrize(("kind", "tolerance"), [("window", 1e-5), ("network", 0.02)])
def test_a_network_of_format_1_gives_its_weights_back(kind, tolerance):
    model = load_model(STORED / kind)
    again = exported(imported(model, model.settings), {}, model.header["temperature"])
    np.testing.assert_allclose(probabilities(again, {}), probabilities(model, {}), atol=tolerance)


def test_a_network_answers_as_before_with_a_longer_table_and_new_outputs():
    model = exported(learnt(WORD_NETWORK).network, {})
    grown = replace(WHOLE_WORD_NETWORK, words=replace(WORD_NETWORK.words, table_rows=900))
    after = probabilities(exported(imported(model, grown), {}), make_batch(EXAMPLES, grown))
    np.testing.assert_allclose(after, probabilities(model, {}), atol=1e-5)


def test_a_changed_byte_of_the_weights_is_found():
    content = bytearray(exported(learnt(WORD_NETWORK).network, {}).content)
    content[content.index(learnt(WORD_NETWORK).weights()["output.b"].tobytes())] ^= 1
    with pytest.raises(DiacritizerError, match="checksum"):
        parse_model(Path("model.onnx"), bytes(content))


def test_rounding_with_feedback_beats_plain_rounding():
    rng = np.random.default_rng(0)
    inputs, matrix = rng.normal(size=(500, 8)) @ rng.normal(size=(8, 40)), rng.normal(size=(40, 30))
    whole, scales = quantize_matrix(matrix, inputs)
    errors = [np.abs(inputs @ (rounded * scales - matrix)).mean() for rounded in (whole, np.rint(matrix / scales))]
    assert errors[0] < errors[1] / 2 and np.abs(whole).max() <= 63


def test_letter_vectors_follow_the_seed():
    first, again, other = (letter_vectors(EXAMPLES, 5, seed) for seed in (1, 1, 2))
    assert np.array_equal(first, again) and not np.array_equal(first, other)


def test_weight_decay_shrinks_the_dense_weights_by_its_share_of_the_rate():
    start, plain, decayed = (
        trained_learner(WORD_NETWORK, Fused(), steps, weight_decay=decay)[0].weights()
        for steps, decay in ((0, 0), (1, 0), (1, 0.5))
    )
    np.testing.assert_allclose(plain["output.W"] - decayed["output.W"], 0.02 * 0.5 * start["output.W"], atol=1e-6)
    assert np.array_equal(plain["words.W"], decayed["words.W"])


def test_batches_hold_every_line_once():
    batches = plan_batches(EXAMPLES.lengths, np.arange(len(EXAMPLES)), 100, np.random.default_rng(0))
    assert sorted(np.concatenate(batches)) == list(range(len(EXAMPLES)))
    assert max(EXAMPLES.lengths[lines].sum() for lines in batches) < 100 + EXAMPLES.lengths.max()


def test_a_mix_reads_a_source_through_before_repeating_it():
    half = EXAMPLES.lengths.sum() / 2
    _, epochs = mix({"a": EXAMPLES, "b": EXAMPLES}, {"a": half, "b": 3 * half}, 2, seed=0)
    assert np.bincount(np.concatenate(epochs)).tolist() == [1] * len(EXAMPLES) + [3] * len(EXAMPLES)
