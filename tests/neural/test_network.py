from dataclasses import replace

import numpy as np
import pytest
from scipy.special import softmax

from diacritizer import DiacritizerError
from diacritizer.neural.backends import Fused, Scan
from diacritizer.neural.batches import make_batch, plan_batches
from diacritizer.neural.examples import Examples
from diacritizer.neural.export import export
from diacritizer.neural.learner import with_table_rows
from diacritizer.neural.mixing import mix
from diacritizer.neural.settings import NetworkSettings
from diacritizer.neural.vectors import letter_vectors
from diacritizer.runtime.loading import load_model
from diacritizer.text.normalization import normalize
from tests.neural.learners import WORD_NETWORK, trained_learner
from tests.support import MARKED

EXAMPLES = Examples.from_lines(MARKED.splitlines())


def test_whole_training_steps_agree_between_fused_and_scan():
    (fused, fused_losses), (scan, scan_losses) = (
        trained_learner(WORD_NETWORK, backend, 5, weight_decay=0.5) for backend in (Fused(), Scan())
    )
    assert fused_losses == pytest.approx(scan_losses, rel=1e-4)
    assert fused_losses[-1] < 0.95 * fused_losses[0]
    for name, value in fused.state().items():
        np.testing.assert_allclose(value, scan.state()[name], atol=2e-4, err_msg=name)


@pytest.mark.parametrize(
    ("settings", "storage", "tolerance"),
    [
        (NetworkSettings("gru", 7, 2, "both", 2, 3), {}, 1e-5),
        (NetworkSettings("gru", 7, 1, "backward", 0, 3, given_marks=True), {}, 1e-5),
        (NetworkSettings("lstm", 7, 1, "forward", 5, 3), {}, 1e-5),
        (WORD_NETWORK, {}, 1e-5),
        (WORD_NETWORK, {"int8": True}, 0.04),
        (WORD_NETWORK, {"packed_table": True}, 0.06),
    ],
)
def test_the_model_file_agrees_with_theano(tmp_path, settings, storage, tolerance):
    learner, _ = trained_learner(settings, Fused(), 15)
    (tmp_path / "model.onnx").write_bytes(export(learner.network, 1.25, {"note": "kept"}, **storage))
    model, normalized = load_model(tmp_path), normalize(MARKED)
    found = model.probabilities(normalized.codes, np.zeros_like(normalized.given), np.tile(normalized.lines(), 2))
    batch = make_batch(EXAMPLES, settings)
    expected = softmax(learner.logits(batch)[batch["mask"] > 0] / 1.25, axis=1)
    np.testing.assert_allclose(found[found.any(axis=1)], expected, atol=tolerance)
    assert (model.header["format"], model.header["provenance"], model.header["settings"]["cell"]) == (
        1,
        {"note": "kept"},
        settings.cell,
    )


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


def test_a_repeated_word_table_gives_the_same_answers():
    learner, _ = trained_learner(WORD_NETWORK, Fused(), 5)
    longer = replace(WORD_NETWORK, words=replace(WORD_NETWORK.words, table_rows=900))
    grown, _ = trained_learner(longer, Fused(), 0, state=with_table_rows(learner.state(), 900))
    before, after = learner.logits(make_batch(EXAMPLES, WORD_NETWORK)), grown.logits(make_batch(EXAMPLES, longer))
    np.testing.assert_allclose(after, before, atol=1e-6)
    with pytest.raises(DiacritizerError, match="multiple of the earlier 300"):
        with_table_rows(learner.state(), 450)


def test_batches_hold_every_line_once():
    batches = plan_batches(EXAMPLES.lengths, np.arange(len(EXAMPLES)), 100, np.random.default_rng(0))
    assert sorted(np.concatenate(batches)) == list(range(len(EXAMPLES)))
    assert max(EXAMPLES.lengths[lines].sum() for lines in batches) < 100 + EXAMPLES.lengths.max()


def test_a_mix_reads_a_source_through_before_repeating_it():
    half = EXAMPLES.lengths.sum() / 2
    _, epochs = mix({"a": EXAMPLES, "b": EXAMPLES}, [{"a": half}, {"a": half, "b": 6 * half}], seed=0)
    assert np.bincount(np.concatenate(epochs)).tolist() == [1] * len(EXAMPLES) + [3] * len(EXAMPLES)
