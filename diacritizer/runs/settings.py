"""A settings file: one run, or a sweep of them. docs/training.md lists every setting."""

import copy
import itertools
import re
from collections.abc import Iterator
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from diacritizer import tomlfiles
from diacritizer.corpus.evaluation import CLASSICAL_WORDS
from diacritizer.errors import DiacritizerError
from diacritizer.files import SAVE_AS_UTF8, known_encoding, read_text
from diacritizer.hmm.training import HmmSettings
from diacritizer.neural.settings import NetworkSettings, TrainingSettings
from diacritizer.schema import at_least, from_table

PARTS = ("train", "dev", "test")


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
    #: A line of the user's is left out if more than this share of its letters lack a needed mark.
    gaps: float = at_least(0, 0.1)
    #: Teach a network the bundled model's spelling convention, and not the text's own.
    convention: bool = False


@dataclass(frozen=True)
class RunSettings:
    seed: int = at_least(0, 0)
    data: DataSettings = DataSettings()
    network: NetworkSettings = NetworkSettings()
    training: TrainingSettings = TrainingSettings()
    hmm: HmmSettings | None = None

    def record(self) -> dict[str, Any]:
        """The settings that apply, for storing. Files go by name alone, so a record gives away no folder."""
        data = asdict(self.data)
        if self.data.corpus:
            data = {name: data[name] for name in ("corpus", "split_seed", "convention")} | {
                "words": list(self.data.words)
            }
        else:
            data = {name: value for name, value in data.items() if name not in ("corpus", "words")}
            data |= {part: [Path(file).name for file in data[part]] for part in PARTS}
        system = (
            {"hmm": asdict(self.hmm)}
            if self.hmm
            else {"network": asdict(self.network), "training": asdict(self.training)}
        )
        return {"seed": self.seed, "data": data, **system}


def read_settings(path: str | Path) -> dict[str, RunSettings]:
    """The file's runs by name. Without a [sweep] there is one, and its name is empty."""
    path = Path(path)
    text = read_text(path, remedy=SAVE_AS_UTF8)
    try:
        return {name: _run_settings(table, path.parent) for name, table in _sweep(tomlfiles.loads(text)).items()}
    except (tomlfiles.TOMLDecodeError, DiacritizerError) as error:
        raise DiacritizerError(f"{path}: {error}") from error


def flattened(table: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in table.items():
        yield from flattened(value, f"{prefix}{key}.") if isinstance(value, dict) else [(prefix + key, value)]


def _run_settings(table: dict[str, Any], folder: Path) -> RunSettings:
    settings = from_table(RunSettings, table)
    data = settings.data
    if bool(data.corpus) == bool(data.train):
        raise DiacritizerError("Give one of data.corpus (a public corpus) and data.train (your own files).")
    unused = [
        f"data.{key}"
        for key in table["data"]
        if key in (("dev", "test", "encoding", "gaps") if data.corpus else ("words",))
    ]
    unused += [key for key in ("network", "training") if settings.hmm and key in table]
    if unused:
        raise DiacritizerError(f"{unused[0]} would have no effect beside the other settings. Remove it.")
    if min(data.words[:2]) < 1 or data.words[2] < 0:
        raise DiacritizerError("data.words must give training and dev at least one word each.")
    known_encoding(data.encoding)
    files: Any = {part: tuple(str(folder / Path(file).expanduser()) for file in getattr(data, part)) for part in PARTS}
    return replace(settings, data=replace(data, **files))


def _sweep(table: dict[str, Any]) -> dict[str, dict[str, Any]]:
    sweep = table.pop("sweep", {})
    axes = dict(flattened(sweep)) if isinstance(sweep, dict) else {"": None}
    for key, values in axes.items():
        if not isinstance(values, list) or not values:
            raise DiacritizerError(f"sweep.{key} must be a list of values, in a [sweep] table.")
    runs: dict[str, dict[str, Any]] = {}
    for values in itertools.product(*axes.values()):
        run = copy.deepcopy(table)
        for key, value in zip(axes, values, strict=True):
            *parents, last = key.split(".")
            within = run
            for parent in parents:
                within = within.setdefault(parent, {})
                if not isinstance(within, dict):
                    raise DiacritizerError(f"There is no setting {key} to sweep.")
            within[last] = {**within.get(last, {}), **value} if isinstance(value, dict) else value
        name = "_".join(map(_label, axes, values))
        if runs.setdefault(name, run) is not run:
            raise DiacritizerError(f"Two runs of the sweep would both be called {name}. Make its values differ.")
    return runs


def _label(key: str, value: Any) -> str:
    while isinstance(value, dict | list) and value:
        value = next(iter(value.values() if isinstance(value, dict) else value))
    label = Path(value).stem if isinstance(value, str) else f"{key.split('.')[-1]}{value}"
    return re.sub(r"[^\w.-]", "-", label)
