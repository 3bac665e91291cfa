"""Take a run's network through its stages, each on its own mix of text, and give the model file."""

from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from diacritizer.corpus.splits import Split
from diacritizer.display.progress import say
from diacritizer.errors import DiacritizerError
from diacritizer.files import CHECKPOINT, write_file
from diacritizer.neural.examples import Examples
from diacritizer.neural.export import export
from diacritizer.neural.learner import use_threads
from diacritizer.neural.mixing import mix
from diacritizer.neural.training import Trained, Trainer
from diacritizer.runs.data import dev_set_lines, input_checksums
from diacritizer.runs.fine_tuning import require_same_shape, starting_model
from diacritizer.runs.resuming import identity_of
from diacritizer.runs.settings import OWN_TEXT, RunSettings
from diacritizer.runs.sources import Sources
from diacritizer.runtime.loading import load_model
from diacritizer.runtime.model import Model
from diacritizer.text.alphabet import Indices


class StagedTraining:
    """`description` is what the run's record and its model's header will say of it. Training adds to it."""

    def __init__(
        self, settings: RunSettings, split: Split, folder: Path, device: str, description: dict[str, Any]
    ) -> None:
        self.settings, self._split, self._description = settings, split, description
        start = starting_model(settings.init_from) if settings.init_from else None
        if start:
            require_same_shape(settings.network, start)
        dev_lines = {"dev": split.dev} | dev_set_lines(settings.data)
        dev = {name: Examples.from_lines(lines, settings.data.convention) for name, lines in dev_lines.items()}
        self._trainer = Trainer(settings.network, settings.seed, dev, folder / CHECKPOINT, device, start)
        self._sources = Sources(settings, split.dev + split.test, folder)

    def run(self) -> tuple[bytes, Trained]:
        """Train the stages that are left, and return the model file."""
        schedule = self.settings.schedule
        for stage, training in enumerate(schedule, 1):
            if self._trainer.has_ended(stage):
                continue
            if len(schedule) > 1:
                say(f"Stage {stage} of {len(schedule)}")
            if stage > 1:
                self._model_before(stage)
            identity = identity_of(self.settings.through_stage(stage))
            self._trainer.run_stage(stage, training, *self._text_of(stage), identity)
        return self._exported(len(schedule))

    def _text_of(self, stage: int) -> tuple[Examples, list[Indices]]:
        settings, training = self.settings, self.settings.schedule[stage - 1]
        labeller, threads = partial(self._model_before, stage), use_threads(training.threads)
        sources = {
            name: Examples.from_lines(self._split.train, settings.data.convention)
            if name == OWN_TEXT
            else self._sources.examples(name, stage, labeller, threads)
            for name in settings.sources_of(training)
        }
        if not training.mix:
            examples = Examples.join(list(sources.values()))
            return examples, [np.arange(len(examples))] * training.epochs
        examples, epochs = mix(sources, training.mix, training.epochs, settings.seed + stage - 1)
        if not all(map(len, epochs)):
            raise DiacritizerError("The mix gives an epoch less than one line. Its amounts are in characters.")
        return examples, epochs

    def _model_before(self, stage: int) -> Model:
        """It labels that stage's text, and lets the user try the run so far."""
        path = self._sources.folder / f"stage-{stage - 1}.onnx"
        if not path.exists():
            path.parent.mkdir(exist_ok=True)
            write_file(path, self._exported(stage - 1)[0])
        return load_model(path)

    def _exported(self, stages: int) -> tuple[bytes, Trained]:
        settings, trainer, description = self.settings.through_stage(stages), self._trainer, self._description
        trained = trainer.result(self.settings.schedule[max(stages, 1) - 1])
        description["settings"], description["data"]["sources"] = settings.record(), input_checksums(settings)
        if counts := self._sources.word_counts():
            description["data"]["words"] = counts
        description["provenance"] |= {"device": trained.device, "threads": trained.threads}
        sample = Examples.join(list(trainer.dev.values()))
        return export(trained.network, trained.temperature, description, settings.training, sample), trained
