"""The training loop."""

import time
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np

from diacritizer.display.progress import progress_bar, say
from diacritizer.errors import DiacritizerError
from diacritizer.files import sha256
from diacritizer.identity import Identity, defaults_of, flattened
from diacritizer.neural.augmentation import fragmented, with_joined_words
from diacritizer.neural.backends import backend_for
from diacritizer.neural.batches import make_batch, plan_batches
from diacritizer.neural.checkpoint import (
    Arrays,
    TrainingState,
    format_1_fingerprint,
    load_checkpoint,
    require_own,
    save_checkpoint,
)
from diacritizer.neural.evaluation import dev_error, fit_temperature
from diacritizer.neural.examples import Examples
from diacritizer.neural.importing import import_weights
from diacritizer.neural.learner import Learner, use_threads
from diacritizer.neural.network import Network
from diacritizer.neural.settings import NetworkSettings, TrainingSettings
from diacritizer.neural.stack import use_device
from diacritizer.neural.vectors import letter_vectors
from diacritizer.runtime.model import Model
from diacritizer.text.alphabet import Indices
from diacritizer.text.features import ALPHABET

SECONDS_BETWEEN_CHECKPOINTS = 300
WARM_UP_SHARE = 0.01
#: A model file has no optimiser's memory. It is gathered over up to so many batches, and counted as so many more.
PRIMING_BATCHES, PRIMED_BATCHES = 100, 1500


@dataclass(frozen=True)
class Trained:
    """The network holds the weights of the best epoch on dev."""

    network: Network
    curve: list[dict]
    #: Logits are divided by this, so that probabilities match how often they come true on dev.
    temperature: float
    device: str
    threads: int


class Trainer:
    """Takes a network through one stage after another, and goes on from `checkpoint` if that exists.

    The network starts from the weights of `start`, if it is given, and otherwise at random.
    """

    def __init__(
        self,
        network: NetworkSettings,
        seed: int,
        dev: dict[str, Examples],
        checkpoint: Path,
        device: str = "cpu",
        start: Model | None = None,
    ) -> None:
        use_device(device)
        self.seed, self.dev, self.checkpoint, self.device = seed, dev, checkpoint, device
        self.network = Network(network, np.zeros((len(ALPHABET), network.vector_size), np.float32), seed)
        self._pretrained = start is not None
        self._learner: Learner | None = None
        self.state, self._variables, self._best = TrainingState(), Arrays(), Arrays()
        if checkpoint.exists():
            self.state, self._variables, self._best = load_checkpoint(checkpoint)
            for name, parameter in self.network.parameters().items():
                parameter.set_value(self._variables[name])
            say(f"Resuming after {len(self.state.curve)} epochs and {self.state.batch} batches.")
        elif start:
            import_weights(start, self.network)

    def has_ended(self, stage: int) -> bool:
        return (self.state.stage, self.state.stage_ended) >= (stage, True)

    def run_stage(
        self, stage: int, training: TrainingSettings, examples: Examples, epochs: Sequence[Indices], identity: Identity
    ) -> None:
        """`epochs` holds each epoch's lines. The learning rate rises and falls once, and the best epoch is kept."""
        seed, is_new = self.seed + stage - 1, not self.checkpoint.exists()
        if is_new and not self._pretrained:
            vectors = letter_vectors(examples, self.network.settings.vector_size, seed)
            self.network.parameters()["letters.W"].set_value(vectors)
        learner = self.learner(training)
        if stage != self.state.stage:
            self.state = TrainingState(stage=stage, curve=self.state.curve)
        self.state.identity, self.state.fingerprint = identity, ""
        if is_new and self._pretrained:
            self._prime(learner, examples, epochs[0], seed)

        sizes = [int(examples.lengths[lines].sum()) for lines in epochs]
        while (epoch := len(self._errors())) < len(epochs) and self._epochs_since_best() < training.patience:
            batches = plan_batches(
                examples.lengths, epochs[epoch], training.batch_characters, np.random.default_rng([seed, epoch])
            )
            self._run_epoch(learner, examples, batches, sizes, epoch, seed)
            self._end_epoch(learner, len(batches), sizes[epoch], f"Epoch {epoch + 1} of {len(epochs)}")
        learner.restore(self._best)
        self.state.stage_ended, self._best = True, {}
        self._save(learner)

    def learner(self, training: TrainingSettings) -> Learner:
        """For these settings, with the optimiser's memory so far."""
        self.threads = use_threads(training.threads)
        if self._learner is None or self._learner.training != training:
            variables = self._learner.state() if self._learner else self._variables
            self._learner, self._variables = Learner(self.network, training, backend_for(training, self.device)), {}
            self._learner.restore(variables)
        return self._learner

    def result(self, training: TrainingSettings) -> Trained:
        temperature = fit_temperature(self.learner(training), Examples.join(list(self.dev.values())))
        return Trained(self.network, list(self.state.curve), temperature, self.device, self.threads)

    def _run_epoch(
        self, learner: Learner, examples: Examples, batches: list[Indices], sizes: list[int], epoch: int, seed: int
    ) -> None:
        state, training, saved = self.state, learner.training, time.monotonic()
        learner.compile()
        with progress_bar(f"Epoch {epoch + 1} of {len(sizes)}", len(batches) - state.batch) as advance:
            while state.batch < len(batches):
                started = time.monotonic()
                done = (sum(sizes[:epoch]) + sizes[epoch] * (state.batch + 0.5) / len(batches)) / sum(sizes)
                rng = np.random.default_rng([seed, epoch, state.batch + 1])
                lines, curriculum = examples.take(batches[state.batch]), done >= training.hint_curriculum_from
                for augment, share in ((with_joined_words, training.joined_words), (fragmented, training.fragments)):
                    lines = augment(lines, share, rng) if share else lines
                batch = make_batch(lines, self.network.settings, rng, training.misspelling, curriculum)
                state.loss_sum += learner.step(batch, rate=min(done / WARM_UP_SHARE, 1 - done))
                state.batch += 1
                state.seconds += time.monotonic() - started
                if not np.isfinite(state.loss_sum):
                    raise DiacritizerError("Training diverged: the loss is not finite. Lower training.learning_rate.")
                if time.monotonic() - saved > SECONDS_BETWEEN_CHECKPOINTS:
                    self._save(learner)
                    saved = time.monotonic()
                advance(1)

    def _end_epoch(self, learner: Learner, batches: int, characters: int, title: str) -> None:
        state, errors = self.state, {name: dev_error(learner, part) for name, part in self.dev.items()}
        entry = {"epoch": len(state.curve) + 1, "stage": state.stage, "loss": state.loss_sum / batches}
        entry |= {"seconds": state.seconds, "characters": characters, "dev_error": errors}  # type: ignore[dict-item]
        self.state = TrainingState(state.identity, stage=state.stage, curve=(*state.curve, entry))
        if self._epochs_since_best() == 0:
            self._best = learner.weights()
        self._save(learner)
        shown = ", ".join(f"{name} error {error:.2f}%" for name, error in errors.items())
        say(f"{title}: loss {entry['loss']:.4f}, {shown}, {state.seconds:.0f} s")

    def _prime(self, learner: Learner, examples: Examples, lines: Indices, seed: int) -> None:
        """With no memory, Adagrad's first step on each row of the word table would wipe out what the row has learnt."""
        learner.compile()
        rng = np.random.default_rng(seed)
        batches = plan_batches(examples.lengths, lines, learner.training.batch_characters, rng)[:PRIMING_BATCHES]
        for batch in batches:
            learner.step(make_batch(examples.take(batch), self.network.settings, rng), rate=0)
        if self.network.settings.words:
            sums = learner.state()["square:words.W"] * np.float32(PRIMED_BATCHES / len(batches))
            learner.restore({"square:words.W": sums + np.median(sums[sums > 0])})

    def _errors(self) -> list[float]:
        """Of each epoch of this stage, summed over the dev sets."""
        entries = [entry for entry in self.state.curve if entry.get("stage", 1) == self.state.stage]
        return [sum(entry["dev_error"].values()) for entry in entries]

    def _epochs_since_best(self) -> int:
        errors = self._errors()
        return len(errors) - 1 - errors.index(min(errors)) if errors else 0

    def _save(self, learner: Learner) -> None:
        save_checkpoint(self.checkpoint, self.state, learner.state(), self._best)


def train(
    network: NetworkSettings,
    training: TrainingSettings,
    seed: int,
    examples: Examples,
    dev: dict[str, Examples],
    checkpoint: Path,
    device: str = "cpu",
) -> Trained:
    """Train a new network in one stage, on text that is already in memory. `diacritizer.runs.train_run` does more.

    Raises:
        DiacritizerError: if `checkpoint` exists, and is of other settings or text.
    """
    parts = {"network": network, "training": training}
    identity = Identity(
        dict(flattened({"seed": seed} | {name: asdict(part) for name, part in parts.items()})),  # type: ignore[call-overload]
        {name: sha256(part.to_bytes()) for name, part in {"training text": examples, **dev}.items()},
        dict(flattened(defaults_of(parts))),
    )
    if checkpoint.exists():
        require_own(checkpoint, identity, lambda: format_1_fingerprint(network, training, seed, examples))
    trainer = Trainer(network, seed, dev, checkpoint, device)
    if not trainer.has_ended(1):
        trainer.run_stage(1, training, examples, [np.arange(len(examples))] * training.epochs, identity)
    return trainer.result(training)
