"""The training loop."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from scipy.optimize import minimize_scalar
from scipy.special import logsumexp

from diacritizer.display.progress import progress_bar, say
from diacritizer.errors import DiacritizerError
from diacritizer.files import sha256
from diacritizer.neural.backends import backend_for
from diacritizer.neural.batches import make_batch, plan_batches
from diacritizer.neural.checkpoint import TrainingState, load_checkpoint, save_checkpoint
from diacritizer.neural.examples import Examples
from diacritizer.neural.learner import Learner, use_threads, with_table_rows
from diacritizer.neural.network import Network
from diacritizer.neural.settings import NetworkSettings, TrainingSettings
from diacritizer.neural.stack import use_device
from diacritizer.neural.vectors import letter_vectors
from diacritizer.text.alphabet import Floats, Indices

SECONDS_BETWEEN_CHECKPOINTS = 300
WARM_UP_SHARE = 0.01
#: Drills on given marks begin after this share of training, once the network knows the words.
DRILLS_FROM = 0.5


@dataclass(frozen=True)
class Trained:
    """The network holds the weights of the best epoch on dev."""

    network: Network
    curve: list[dict]
    #: Logits are divided by this, so that probabilities match how often they come true on dev.
    temperature: float
    device: str
    threads: int


@dataclass(frozen=True)
class WarmStart:
    """Go on from where an earlier training ended, with a new schedule, other text or a longer word table."""

    checkpoint: Path
    #: Over a long run Adam's noise piles up in the weights. They shrink by this share of the learning rate.
    weight_decay: float = 0


def train(
    network: NetworkSettings,
    training: TrainingSettings,
    seed: int,
    examples: Examples,
    dev: dict[str, Examples],
    checkpoint: Path,
    device: str = "cpu",
    epochs: Sequence[Indices] | None = None,
    warm_start: WarmStart | None = None,
) -> Trained:
    """Train, or go on from `checkpoint` if it exists. `epochs` may name each epoch's lines; by default all."""
    use_device(device)
    threads = use_threads(training.threads)
    epochs = epochs or [np.arange(len(examples))] * training.epochs
    learner = Learner(
        Network(network, letter_vectors(examples, network.vector_size, seed), seed),
        training,
        backend_for(training, device),
        warm_start.weight_decay if warm_start else 0,
    )
    identity = repr((network, replace(training, threads=0, layers="fused", int8=False), seed)).encode()
    if warm_start:
        earlier, state, _ = load_checkpoint(warm_start.checkpoint)
        learner.restore(with_table_rows(state, network.table_rows))
        identity += repr((earlier.fingerprint, warm_start.weight_decay)).encode()
    position, best = _resume(
        learner, checkpoint, sha256(identity + examples.symbols.tobytes() + examples.targets.tobytes())
    )

    sizes = [int(examples.lengths[lines].sum()) for lines in epochs]
    while len(position.curve) < len(epochs) and _epochs_since_best(position.curve) < training.patience:
        learner.compile()
        epoch, saved = len(position.curve), time.monotonic()
        batches = plan_batches(
            examples.lengths, epochs[epoch], training.batch_characters, np.random.default_rng([seed, epoch])
        )
        with progress_bar(f"Epoch {epoch + 1} of {len(epochs)}", len(batches) - position.batch) as advance:
            while position.batch < len(batches):
                started = time.monotonic()
                done = (sum(sizes[:epoch]) + sizes[epoch] * (position.batch + 0.5) / len(batches)) / sum(sizes)
                rng = np.random.default_rng([seed, epoch, position.batch + 1])
                lines = examples.take(batches[position.batch])
                drills = warm_start is not None or done >= DRILLS_FROM
                batch = make_batch(lines, network, rng, training.misspelling, drills)
                position.loss_sum += learner.step(batch, rate=min(done / WARM_UP_SHARE, 1 - done))
                position.batch += 1
                position.seconds += time.monotonic() - started
                if not np.isfinite(position.loss_sum):
                    raise DiacritizerError("Training diverged: the loss is not finite. Lower training.learning_rate.")
                if time.monotonic() - saved > SECONDS_BETWEEN_CHECKPOINTS:
                    save_checkpoint(checkpoint, position, learner.state(), best)
                    saved = time.monotonic()
                advance(1)

        errors = {name: dev_error(learner, part) for name, part in dev.items()}
        entry = {
            "epoch": epoch + 1,
            "loss": position.loss_sum / len(batches),
            "seconds": position.seconds,
            "characters": sizes[epoch],
            "dev_error": errors,
        }
        position = TrainingState(position.fingerprint, [*position.curve, entry])
        if _epochs_since_best(position.curve) == 0:
            best = learner.weights()
        save_checkpoint(checkpoint, position, learner.state(), best)
        shown = ", ".join(f"{name} error {error:.2f}%" for name, error in errors.items())
        say(f"Epoch {epoch + 1} of {len(epochs)}: loss {entry['loss']:.4f}, {shown}, {entry['seconds']:.0f} s")

    learner.restore(best)
    return Trained(
        learner.network, position.curve, fit_temperature(learner, Examples.join(list(dev.values()))), device, threads
    )


def dev_error(learner: Learner, examples: Examples) -> float:
    """The percentage of letters whose likeliest label is not among their targets."""
    right = [
        targets[np.arange(len(logits)), logits.argmax(axis=1)] for logits, targets in _counted_steps(learner, examples)
    ]
    return float(100 * (1 - np.concatenate(right).mean(dtype=float)))


def fit_temperature(learner: Learner, examples: Examples) -> float:
    logits, targets = map(np.concatenate, zip(*_counted_steps(learner, examples), strict=True))

    def loss(temperature: float) -> float:
        return np.mean(logsumexp(logits / temperature, axis=1) - logsumexp(logits / temperature, axis=1, b=targets))

    return round(float(minimize_scalar(loss, bounds=(0.5, 3), method="bounded", options={"xatol": 0.005}).x), 3)


def _counted_steps(learner: Learner, examples: Examples) -> Iterator[tuple[Floats, Floats]]:
    for lines in plan_batches(examples.lengths, np.arange(len(examples)), 16000, np.random.default_rng(0)):
        batch = make_batch(examples.take(lines), learner.network.settings)
        counted = batch["targets"].min(axis=2) == 0
        yield learner.logits(batch)[counted], batch["targets"][counted]


def _epochs_since_best(curve: list[dict]) -> int:
    errors = [sum(entry["dev_error"].values()) for entry in curve]
    return len(errors) - 1 - errors.index(min(errors)) if errors else 0


def _resume(learner: Learner, checkpoint: Path, fingerprint: str) -> tuple[TrainingState, dict[str, np.ndarray]]:
    if not checkpoint.exists():
        return TrainingState(fingerprint), {}
    position, state, best = load_checkpoint(checkpoint)
    if position.fingerprint != fingerprint:
        raise DiacritizerError(
            f"{checkpoint} was made with other settings or text. Restore them, or train into another folder."
        )
    learner.restore(state)
    say(f"Resuming after {len(position.curve)} epochs and {position.batch} batches.")
    return position, best
