import itertools

import numpy as np
import pytest
from hmmlearn.hmm import CategoricalHMM

from diacritizer import DiacritizerError
from diacritizer.hmm.features import EDGE, FEATURES, SPACE, labelled_sentences
from diacritizer.hmm.htk import format_mmf, pack_observations, parse_mmf, unpack_observations
from diacritizer.hmm.models import ModelSet, Recogniser
from diacritizer.hmm.training import HmmSettings, expected_counts, flat_start, reestimate, train_hmm
from diacritizer.text.khorsheed import MODEL_NAMES
from tests.support import MARKED

SYMBOLS = 4


def normalised(values):
    return values / np.maximum(values.sum(axis=-1, keepdims=True), 1e-300)


def random_recogniser(seed, count=3, states=2):
    rng = np.random.default_rng(seed)
    transitions = flat_start(count, states, SYMBOLS, 0).transitions
    models = ModelSet(
        normalised(transitions * rng.random(transitions.shape)), normalised(rng.random((count, states, SYMBOLS)))
    )
    return Recogniser(models, normalised(rng.random((count + 1, count + 1))))


def test_features_and_labels():
    ((symbols, labels),) = labelled_sentences(["آمَنَ، وَ"])
    assert FEATURES == 110
    assert symbols.tolist() == [EDGE, 3 * 1, 3 * 30 + 1, 3 * 31 + 2, SPACE, 3 * 33, EDGE]
    assert [MODEL_NAMES[label] for label in labels] == ["Non", "Mmd", "Mfa", "Mfa", "Non", "Mfa", "Non"]


def enumerated_counts(models, symbols, labels):
    totals, likelihood = [np.zeros_like(models.transitions), np.zeros_like(models.emissions)], 0
    for advances in itertools.combinations(range(1, len(symbols)), len(labels) - 1):
        at = np.searchsorted(advances, range(len(symbols)), side="right")
        for states in itertools.product(range(models.entry.shape[1]), repeat=len(symbols)):
            emitted = [(labels[label], state, symbol) for label, state, symbol in zip(at, states, symbols, strict=True)]
            moves = [
                (model, *move)
                for label, model in enumerate(labels)
                for move in itertools.pairwise([0, *np.array(states)[at == label] + 1, -1])
            ]
            chance = np.prod([models.transitions[move] for move in moves] + [models.emissions[one] for one in emitted])
            likelihood += chance
            for total, events in zip(totals, (moves, emitted), strict=True):
                for event in events:
                    total[event] += chance
    return totals[0] / likelihood, totals[1] / likelihood, np.log(likelihood)


@pytest.mark.parametrize(
    ("states", "observations", "labels"), [(1, 4, 4), (1, 5, 2), (2, 5, 3), (3, 4, 1), (2, 1, 1), (2, 4, 4)]
)
def test_embedded_counts_equal_brute_force(states, observations, labels):
    rng, models = np.random.default_rng(1), random_recogniser(0, states=states).models
    sentences = [(rng.integers(SYMBOLS, size=observations), rng.integers(3, size=labels)) for _ in range(2)]
    counts, likelihood = expected_counts(models, sentences)
    expected = map(sum, zip(*(enumerated_counts(models, *sentence) for sentence in sentences), strict=True))
    for ours, theirs in zip((counts.transitions, counts.emissions, likelihood), expected, strict=True):
        np.testing.assert_allclose(ours, theirs, atol=1e-12)


def test_each_iteration_raises_the_likelihood():
    rng, models, likelihoods = np.random.default_rng(2), flat_start(3, 2, SYMBOLS, 0), []
    sentences = [(rng.integers(SYMBOLS, size=9), rng.integers(3, size=4)) for _ in range(20)]
    for _ in range(6):
        models, likelihood = reestimate(models, sentences)
        likelihoods.append(likelihood)
    assert (np.diff(likelihoods) > 0).all()


@pytest.mark.parametrize("seed", range(5))
def test_viterbi_equals_brute_force(seed):
    recogniser, symbols = random_recogniser(seed), np.random.default_rng(seed).integers(SYMBOLS, size=4)
    start, moves, end, emissions = recogniser.joined
    assert moves.sum(axis=1) + end == pytest.approx(1)
    best = max(
        map(np.array, itertools.product(range(6), repeat=4)),
        key=lambda path: (
            start[path[0]] * moves[path[:-1], path[1:]].prod() * emissions[path, symbols].prod() * end[path[-1]]
        ),
    )
    assert (
        recogniser.viterbi(symbols).tolist()
        == recogniser.best_path_shares(symbols).argmax(axis=1).tolist()
        == (best // 2).tolist()
    )


def test_sentences_are_decoded_together_as_they_are_alone():
    recogniser, rng = random_recogniser(0), np.random.default_rng(0)
    sentences = [rng.integers(SYMBOLS, size=length) for length in rng.integers(2, 12, size=150)]
    alone = np.concatenate([recogniser.best_path_shares(symbols) for symbols in sentences])
    np.testing.assert_array_equal(recogniser.best_path_shares(*sentences), alone)


def oracle(start, moves, end, emissions):
    """hmmlearn has no end state, so it gets one more state, with a symbol of its own."""
    model = CategoricalHMM(len(start) + 1, n_features=SYMBOLS + 1)
    model.startprob_ = np.append(normalised(start), 0)
    model.transmat_ = np.block([[moves, end[:, None]], [np.zeros(len(start)), 1]])
    model.emissionprob_ = np.block([[emissions, np.zeros((len(start), 1))], [np.zeros(SYMBOLS), 1]])
    return model


@pytest.mark.parametrize("seed", range(3))
def test_against_hmmlearn(seed):
    recogniser, symbols = random_recogniser(seed), np.random.default_rng(seed).integers(SYMBOLS, size=60)
    ended, models = np.append(symbols, SYMBOLS)[:, None], recogniser.models
    assert recogniser.viterbi(symbols).tolist() == (oracle(*recogniser.joined).decode(ended)[1][:-1] // 2).tolist()
    likelihood, posteriors = oracle(
        models.entry[0], models.within[0], models.exit[0], models.emissions[0]
    ).score_samples(ended)
    counts, ours = expected_counts(models, [(symbols, np.array([0]))])
    assert ours == pytest.approx(likelihood)
    np.testing.assert_allclose(counts.emissions[0], posteriors[:-1, :-1].T @ np.eye(SYMBOLS)[symbols], atol=1e-9)


@pytest.mark.parametrize("states", [1, 3])
def test_it_learns_and_survives_htks_model_file(states):
    sentences = labelled_sentences(MARKED.splitlines())
    recogniser, _ = train_hmm(sentences, HmmSettings(states), seed=0)
    assert np.concatenate([recogniser.viterbi(symbols) == labels for symbols, labels in sentences]).mean() > 0.6
    names, models = parse_mmf(format_mmf(MODEL_NAMES, recogniser.models))
    assert tuple(names) == MODEL_NAMES
    np.testing.assert_allclose(models.emissions, recogniser.models.emissions, rtol=1e-3)
    np.testing.assert_allclose(models.transitions, recogniser.models.transitions, rtol=1e-5)


def test_htks_model_file_by_the_letter():
    text = """~o <STREAMINFO> 1 1 <VECSIZE> 1 <DISCRETE> ~h "Mfa" <BeginHMM><NumStates> 3
        <State> 2 <NumMixes> 3 <DProb> 1644*2 32767 <TransP> 3 0 1 0 0 .5 .5 0 0 0 <EndHMM>"""
    names, models = parse_mmf(text)
    np.testing.assert_allclose(models.emissions, [[[0.5, 0.5, 0]]], atol=1e-4)
    assert "<DPROB> 1644*2 32767" in format_mmf(names, ModelSet(models.transitions, np.array([[[0.5, 0.5, 1e-6]]])))
    with pytest.raises(DiacritizerError, match="not a whole"):
        parse_mmf(text[:-25])


def test_htks_observation_file_by_the_byte():
    content = pack_observations(np.array([0, 109]))
    assert content.hex(" ", 2) == "0000 0002 0001 86a0 0002 000a 0001 006e"
    assert unpack_observations(content).tolist() == [0, 109]
    for broken in (content[:-1], b""):
        with pytest.raises(DiacritizerError):
            unpack_observations(broken)
