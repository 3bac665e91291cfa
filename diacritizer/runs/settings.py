"""The settings of one run. docs/training.md lists them all."""

from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any, Literal

from diacritizer.corpus.evaluation import CLASSICAL_WORDS
from diacritizer.hmm.training import HmmSettings
from diacritizer.neural.settings import STORAGE, NetworkSettings, TrainingSettings
from diacritizer.schema import at_least, share

PARTS = ("train", "dev", "test")
#: What `init_from` calls the bundled model, and what a mix calls the text of `data.train` or `data.corpus`.
BUNDLED, OWN_TEXT = "bundled", "train"
_FILE_LISTS = (*PARTS, "exclude", "files", "standoff")


@dataclass(frozen=True)
class DataSettings:
    """Either a public corpus, cut to so many words, or the user's own files."""

    corpus: str = ""
    words: tuple[int, int, int] = CLASSICAL_WORDS
    split_seed: int = at_least(0, 0)
    train: tuple[str, ...] = ()
    dev: tuple[str, ...] = ()
    test: tuple[str, ...] = ()
    encoding: str = "utf-8"
    #: A line of the user's is left out if more than this share of its letters lack a needed diacritic.
    gaps: float = share(0.1)
    #: Teach a network the bundled model's spelling convention, and not the text's own.
    convention: bool = False
    #: Public dev sets to watch and score as well.
    dev_sets: tuple[Literal["classical-dev", "news-dev", "stories-dev"], ...] = ()
    #: Files of sentences that no training line may hold.
    exclude: tuple[str, ...] = ()


@dataclass(frozen=True)
class SourceSettings:
    """More training text, for a mix to draw on."""

    corpus: tuple[str, ...] = ()
    #: UTF-8 files, or folders of `.txt` files.
    files: tuple[str, ...] = ()
    gaps: float = share(0.1)
    #: "self" has the network label the text around what diacritics it has, as each stage begins. "self-corrected"
    #: keeps only the passages in which those diacritics contradict what the network would have written.
    labels: Literal["given", "self", "self-corrected"] = "given"
    #: Keep only the lines in which a number counts a noun, and write it in digits.
    digits: bool = False
    #: Files of stand-off records. Only the sentences that they name are kept, and the network labels the other words.
    standoff: tuple[str, ...] = ()


@dataclass(frozen=True)
class RunSettings:
    """One run: an HMM if `hmm` is given, and otherwise a network."""

    seed: int = at_least(0, 0)
    data: DataSettings = DataSettings()
    network: NetworkSettings = NetworkSettings()
    training: TrainingSettings = TrainingSettings()
    hmm: HmmSettings | None = None
    #: "bundled", a run's folder or a model file, whose weights the network starts from.
    init_from: str = ""
    sources: dict[str, SourceSettings] = field(default_factory=dict)
    #: Each goes on from the one before. With none, `training` is the only stage.
    stages: tuple[TrainingSettings, ...] = ()

    @property
    def schedule(self) -> tuple[TrainingSettings, ...]:
        return self.stages or (self.training,)

    def sources_of(self, stage: TrainingSettings) -> list[str]:
        names = [OWN_TEXT] * bool(self.data.train or self.data.corpus) + list(self.sources)
        return [name for name in names if name in stage.mix or not stage.mix]

    def through_stage(self, count: int) -> "RunSettings":
        """The run as far as this stage, without the sources that only later stages read."""
        used = {name for stage in self.schedule[:count] for name in self.sources_of(stage)}
        sources = {name: source for name, source in self.sources.items() if name in used}
        return replace(self, stages=self.stages[:count], sources=sources)

    def tables(self) -> dict[str, Any]:
        """The parts that apply, by the names under which they are recorded."""
        if self.hmm:
            return {"data": self.data, "hmm": self.hmm}
        stages = {str(number): stage for number, stage in enumerate(self.stages, 1)}
        tables = {"data": self.data, "network": self.network, "training": self.training}
        return tables | {name: part for name, part in (("sources", self.sources), ("stages", stages)) if part}

    def record(self) -> dict[str, Any]:
        """The settings that apply, for storing. Files go by name alone, so a record gives away no folder."""
        record: dict[str, Any] = {"seed": self.seed} | {name: _recorded(part) for name, part in self.tables().items()}
        for unused in (*PARTS, "encoding", "gaps") if self.data.corpus else ("corpus", "words"):
            del record["data"][unused]
        if self.stages:  # each of which records all the rest
            record["training"] = {name: record["training"][name] for name in STORAGE}
        return record | ({"init_from": Path(self.init_from).name} if self.init_from else {})


def _recorded(settings: Any) -> Any:
    if isinstance(settings, dict):
        return {name: _recorded(part) for name, part in settings.items()}
    table = {name: list(value) if isinstance(value, tuple) else value for name, value in asdict(settings).items()}
    return table | {name: [Path(file).name for file in table[name]] for name in _FILE_LISTS if name in table}
