import numpy as np
import pytest
from scipy.special import softmax

from diacritizer.neural.backends import Fused, Scan
from diacritizer.neural.batches import make_batch, plan_batches
from diacritizer.neural.examples import Examples
from diacritizer.neural.export import export
from diacritizer.neural.mixing import mix
from diacritizer.neural.settings import NetworkSettings
from diacritizer.neural.vectors import letter_vectors
from diacritizer.runtime.models import load_model
from diacritizer.text.view import view_of
from tests.neural.learners import WORD_NETWORK, trained_learner
from tests.support import MARKED

EXAMPLES = Examples.from_lines(MARKED.splitlines())


def test_whole_training_steps_agree_between_fused_and_scan():
    (fused, fused_losses), (scan, scan_losses) = (
        trained_learner(WORD_NETWORK, backend, 5) for backend in (Fused(), Scan())
    )
    assert fused_losses == pytest.approx(scan_losses, rel=1e-4)
    assert fused_losses[-1] < 0.95 * fused_losses[0]
    for name, value in fused.state().items():
        np.testing.assert_allclose(value, scan.state()[name], atol=2e-4, err_msg=name)


@pytest.mark.parametrize(
    ("settings", "int8", "tolerance"),
    [
        (NetworkSettings("gru", 7, 2, "both", 2, 3), False, 1e-5),
        (NetworkSettings("gru", 7, 1, "backward", 0, 3, given_marks=True), False, 1e-5),
        (NetworkSettings("lstm", 7, 1, "forward", 5, 3), False, 1e-5),
        (WORD_NETWORK, False, 1e-5),
        (WORD_NETWORK, True, 0.04),
    ],
)
def test_the_model_file_agrees_with_theano(tmp_path, settings, int8, tolerance):
    learner, _ = trained_learner(settings, Fused(), 15)
    (tmp_path / "model.onnx").write_bytes(export(learner.network, 1.25, int8, {"note": "kept"}))
    model, view = load_model(tmp_path), view_of(MARKED)
    found = model.probabilities(view.codes, np.zeros_like(view.given), np.tile(view.lines(), 2))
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


def test_drills_give_more_marks_and_leave_the_targets_alone():
    many = Examples.join([EXAMPLES] * 20)
    bare, plain, drilled = (
        make_batch(many, WORD_NETWORK, rng, drills=drills)
        for rng, drills in ((None, False), (np.random.default_rng(0), False), (np.random.default_rng(0), True))
    )
    given = [np.sum(batch["letter_tags"] != bare["letter_tags"]) for batch in (plain, drilled)]
    assert 0 < 1.4 * given[0] < given[1] and np.array_equal(drilled["targets"], bare["targets"])


def test_batches_hold_every_line_once():
    batches = plan_batches(EXAMPLES.lengths, np.arange(len(EXAMPLES)), 100, np.random.default_rng(0))
    assert sorted(np.concatenate(batches)) == list(range(len(EXAMPLES)))
    assert max(EXAMPLES.lengths[lines].sum() for lines in batches) < 100 + EXAMPLES.lengths.max()


def test_a_mix_reads_a_source_through_before_repeating_it():
    half = EXAMPLES.lengths.sum() / 2
    _, epochs = mix({"a": EXAMPLES, "b": EXAMPLES}, [{"a": half}, {"a": half, "b": 6 * half}], seed=0)
    assert np.bincount(np.concatenate(epochs)).tolist() == [1] * len(EXAMPLES) + [3] * len(EXAMPLES)
